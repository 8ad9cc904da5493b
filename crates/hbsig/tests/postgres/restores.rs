//! A database that has gone back in time, or that could.

use hbsig::store::{PostgresStore, Store, hazmat::assume_unused};
use hbsig::{Error, ErrorKind, KeyFile, Settings};

use crate::server::Server;
use crate::{Root, sign};

const BACK_UP: &str = "CREATE TABLE backup AS SELECT * FROM hbsig_state_v1";
const LOAD: &str = "INSERT INTO hbsig_state_v1 SELECT * FROM backup";

/// A server whose key has the deposits `20..30` and `10..20`, and has used index 20.
fn server() -> Server {
    let server = Server::new("");
    for range in [20..30, 10..20] {
        server.store().deposit(assume_unused(b"key", range)).unwrap();
    }
    assert_eq!(take(&mut server.store()).unwrap(), 20);
    server
}

fn take(store: &mut PostgresStore) -> Result<u64, Error> {
    Ok(store.reserve(b"key", 1)?.start)
}

fn assert_refused(server: &Server) {
    let errors = [
        take(&mut server.store()).err(),
        server.store().deposit(assume_unused(b"key", 0..5)).err(),
    ];
    for error in errors.map(Option::unwrap) {
        assert!(
            error.kind() == ErrorKind::RolledBack && error.to_string().contains("hbsig claim"),
            "{error}"
        );
    }
}

#[test]
fn a_loaded_dump_gives_no_index_until_it_is_claimed() {
    for (before, next) in
        [("TRUNCATE hbsig_state_v1", 21), ("DELETE FROM hbsig_state_v1", 21), ("", 22)]
    {
        let server = server();
        server.sql(BACK_UP);
        assert_eq!(take(&mut server.store()).unwrap(), 21);
        server.sql(&format!("{before}; {LOAD}"));
        assert_refused(&server);
        assert_eq!(server.store().claim(b"key", 0).unwrap(), 40 - next);
        assert_eq!(take(&mut server.store()).unwrap(), next);
    }
}

#[test]
fn upkeep_and_a_crash_are_no_restore() {
    let server = server();
    server.sql("VACUUM (FULL, FREEZE) hbsig_state_v1");
    assert!(server.crash());
    server.start();
    assert_eq!(take(&mut server.store()).unwrap(), 21);
}

#[test]
fn a_promoted_replica_gives_no_index_until_it_is_claimed() {
    let primary = server();
    let replica = primary.replica();
    assert_eq!(take(&mut primary.store()).unwrap(), 21);
    replica.take_over_from(&primary);
    assert_refused(&replica);
    // The setting is for standbys that commits wait for, and there was none.
    replica.sql("ALTER DATABASE postgres SET hbsig.synchronous_failover = on");
    assert_refused(&replica);
    replica.store().claim(b"key", 22).unwrap();
    assert_eq!(take(&mut replica.store()).unwrap(), 22);
}

#[test]
fn a_synchronous_standby_needs_the_setting_too() {
    let primary = server();
    let standby = primary.standby();
    assert!(
        take(&mut primary.store()).is_ok()
            && standby.store().remaining(b"key").is_ok()
            && standby.crash()
    );
    standby.take_over_from(&primary);
    assert_refused(&standby);
}

#[test]
fn a_claim_gives_up_all_that_may_have_signed() {
    let server = server();
    server.sql(BACK_UP);
    let claim = |from| {
        server.sql(&format!("TRUNCATE hbsig_state_v1; {LOAD}"));
        server.store().claim(b"key", from)
    };
    for (from, left) in [(0, 19), (25, 5), (30, 0), (99, 0), (10, 10), (15, 5), (20, 0)] {
        assert_eq!(claim(from).unwrap(), left, "{from}");
    }
    let error = claim(5).unwrap_err().to_string();
    assert!(error.contains("in no deposit"), "{error}");

    // A claim from 0 gives up nothing, even where a later deposit starts there.
    claim(0).and_then(|_| server.store().deposit(assume_unused(b"key", 0..5))).unwrap();
    assert_eq!(server.store().claim(b"key", 0).unwrap(), 24);
}

#[test]
fn a_claim_goes_past_what_a_log_of_version_1_has_seen() {
    let (server, root) = (Server::new(""), Root::new());
    root.1.deposit(10, &mut server.store()).unwrap();
    let (journal, public) = (root.0.path().join("j"), root.1.secret_key().public_key().unwrap());
    let line =
        format!(r#"{{"key":"{}","index":{}}}"#, public.fingerprint().unwrap(), (1 << 20) - 4);
    std::fs::create_dir(&journal)
        .and_then(|()| std::fs::write(journal.join("log.jsonl"), line))
        .unwrap();
    let key =
        KeyFile::open(root.0.path().join("a.key"), &Settings::new().journal(journal)).unwrap();
    assert_eq!(key.claim_in(&mut server.store(), 0).unwrap(), 3);
}

#[test]
fn a_server_that_could_forget_gives_no_index() {
    for (change, undo, cause) in [
        (
            "ALTER TABLE hbsig_state_v1 SET UNLOGGED",
            "ALTER TABLE hbsig_state_v1 SET LOGGED",
            "unlogged",
        ),
        ("ALTER SYSTEM SET fsync = off", "ALTER SYSTEM RESET fsync", "fsync"),
    ] {
        let server = server();
        let apply = |statement| {
            server.sql(statement);
            assert!(server.run("pg_ctl", &["stop", "-w"]));
            server.start();
        };
        apply(change);
        for error in [
            take(&mut server.store()).err(),
            server.store().deposit(assume_unused(b"key", 0..5)).err(),
        ] {
            assert!(error.unwrap().to_string().contains(cause));
        }
        apply(undo);
        assert_eq!(server.store().claim(b"key", 0).unwrap(), 19);
    }
}

/// A copy of the server's files has the same cluster and timeline, so the rows cannot tell.
#[test]
fn a_running_signer_or_a_named_journal_notices_a_snapshot() {
    for names_a_journal in [false, true] {
        let (server, root) = (Server::new(""), Root::new());
        let shell = |script| {
            assert!(
                server.crash()
                    && server.command("sh").args(["-ec", script]).status().unwrap().success()
            );
            server.start();
        };
        let open = || {
            KeyFile::open(
                root.0.path().join("a.key"),
                &Settings::new().journal(root.0.path().join("j")),
            )
            .unwrap()
        };
        let start = || match names_a_journal {
            true => open().into_signer_with(server.store()).unwrap(),
            false => root.signer(server.store(), 1),
        };
        root.1.deposit(10, &mut server.store()).unwrap();
        shell("cp -a data snapshot");
        let signer = start();
        assert_eq!([(); 3].map(|()| sign(&signer).unwrap()), [10, 9, 8]);
        shell("rm -r data; mv snapshot data");
        assert_eq!(sign(&signer).unwrap_err().kind(), ErrorKind::Store);
        let witness = if names_a_journal { start() } else { signer };
        for signer in [&witness, &root.signer(server.store(), 1)] {
            assert_eq!(sign(signer).unwrap_err().kind(), ErrorKind::RolledBack);
        }
        if names_a_journal {
            assert_eq!(
                (open().claim_in(&mut server.store(), 0).unwrap(), sign(&start()).unwrap()),
                (7, 7)
            );
        }
    }
}
