//! A primary with a synchronous standby: whatever was handed out is on the standby.

use std::time::Duration;

use hbsig::Error;
use hbsig::store::{PostgresStore, Store, hazmat::assume_unused};

use crate::server::{Server, eventually};
use crate::{Root, store};

const CANCEL: &str =
    "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

/// A primary with the key `key` and the role `clerk`, who has rights on the table alone.
fn primary(settings: &str) -> (Server, Server) {
    let primary = Server::new(settings);
    primary.store().deposit(assume_unused(b"key", 0..1000)).unwrap();
    primary.sql("CREATE ROLE clerk LOGIN; GRANT ALL ON hbsig_state_v1 TO clerk");
    let standby = primary.standby();
    (primary, standby)
}

/// A store as each role.
fn all_stores(server: &Server) -> Vec<PostgresStore> {
    ["test", "clerk"].into_iter().map(|user| store(&server.address(user))).collect()
}

fn hurried(store: PostgresStore) -> PostgresStore {
    store.timeout(Duration::from_millis(700))
}

/// The first index that a standby, which is down, hands out once it has replaced the primary.
fn fail_over(primary: &Server, standby: &Server) -> u64 {
    standby.take_over_from(primary);
    standby.sql("SET synchronous_commit = local; ALTER DATABASE postgres SET hbsig.synchronous_failover = on");
    standby.store().reserve(b"key", 1).unwrap().start
}

#[test]
fn a_weaker_synchronous_commit_is_raised() {
    let (primary, standby) = primary("");
    primary.sql(
        "CREATE TABLE levels (level text); GRANT ALL ON levels TO clerk;
         CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             INSERT INTO levels VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;
         CREATE TRIGGER note AFTER UPDATE ON hbsig_state_v1 EXECUTE FUNCTION note()",
    );
    for level in ["off", "local", "remote_write", "on", "remote_apply"] {
        primary.sql(&format!("TRUNCATE levels; ALTER ROLE ALL SET synchronous_commit = {level}"));
        all_stores(&primary).iter_mut().for_each(|store| _ = store.reserve(b"key", 1).unwrap());
        let used = primary.sql("SELECT DISTINCT level FROM levels");
        assert_eq!(used, [if level == "remote_apply" { level } else { "on" }]);
    }

    primary.sql("ALTER ROLE ALL SET synchronous_commit = local");
    assert!(standby.crash());
    all_stores(&primary)
        .into_iter()
        .for_each(|store| _ = hurried(store).reserve(b"key", 1).unwrap_err());
    assert_eq!(fail_over(&primary, &standby), 10);
}

#[test]
fn a_cancelled_wait_for_the_standby_gives_no_index() {
    let (primary, standby) = primary("client_min_messages = error");
    let mut all = all_stores(&primary);
    all.iter_mut().for_each(|store| _ = store.reserve(b"key", 1).unwrap());
    assert!(standby.crash());
    for store in all {
        let waiting =
            std::thread::spawn(|| store.timeout(Duration::from_secs(3)).reserve(b"key", 1));
        eventually(|| !primary.sql(CANCEL).is_empty());
        let error = waiting.join().unwrap().unwrap_err().to_string();
        assert!(error.contains("standby did not confirm"), "{error}");
    }
    assert_eq!(primary.sql("SELECT next_index FROM hbsig_state_v1"), ["4"]);
    assert_eq!(fail_over(&primary, &standby), 2, "no signer was given it");
}

#[test]
fn a_standby_that_is_connected_and_silent_gives_no_index() {
    let (primary, standby) = primary("");
    let receiver = standby.sql("SELECT pid FROM pg_stat_wal_receiver").remove(0);
    let signal =
        |name| standby.command("sh").args(["-c", &format!("kill -{name} {receiver}")]).status();
    assert!(signal("STOP").unwrap().success());
    let outcomes = all_stores(&primary).into_iter().map(|store| {
        let waiting =
            std::thread::spawn(|| store.timeout(Duration::from_secs(3)).reserve(b"key", 1));
        eventually(|| !primary.sql(CANCEL).is_empty());
        waiting.join().unwrap().is_ok()
    });
    let outcomes: Vec<_> = outcomes.collect();
    assert!(signal("CONT").unwrap().success());
    assert_eq!(outcomes, [false; 2]);
}

#[test]
fn a_deposit_finds_a_missing_standby_beforehand_and_counts_what_may_be_lost() {
    let ((primary, standby), root) = (primary(""), Root::new());
    assert!(standby.crash());
    root.1.deposit(5, &mut hurried(primary.store())).unwrap_err();
    assert_eq!(root.gone(), 0);

    eventually(|| primary.sql(CANCEL).is_empty());
    let outcome = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| primary.store().deposit(root.1.take_indices(5).unwrap()));
        eventually(|| !primary.sql(CANCEL).is_empty());
        waiting.join().unwrap()
    });
    assert!(matches!(outcome, Err(Error::IndicesLost { count: 5, .. })), "{outcome:?}");
    assert_eq!(root.gone(), 5);
}
