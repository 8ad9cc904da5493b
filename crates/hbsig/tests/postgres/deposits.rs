//! Moving indices from a key file to the database.

use std::fs;

use hbsig::store::{Store, hazmat::assume_unused};
use hbsig::{Error, ErrorKind, KeyFile, Settings};

use crate::server::Server;
use crate::{Root, sign, store};

/// The table as version 1 made it.
const TABLE: &str = "CREATE TABLE hbsig_state_v1 (
    public_key bytea PRIMARY KEY, last_start bigint NOT NULL,
    next_index bigint NOT NULL, end_index bigint NOT NULL,
    CHECK (0 <= last_start AND last_start <= next_index AND next_index <= end_index))";

#[test]
fn a_running_signer_goes_on_from_one_deposit_to_the_next() {
    let (server, root) = (Server::new(""), Root::new());
    root.1.deposit(2, &mut server.store()).unwrap();
    let signer = root.signer(server.store(), 5);
    assert_eq!([(); 2].map(|()| sign(&signer).unwrap()), [2, 1]);
    assert_eq!(sign(&signer).unwrap_err().kind(), ErrorKind::Exhausted);
    root.1.deposit(1, &mut server.store()).unwrap();
    server.store().deposit(root.1.take_indices(9).unwrap()).unwrap();
    assert_eq!(signer.remaining().unwrap(), Some(10));
    assert_eq!([(); 3].map(|()| sign(&signer).unwrap()), [3, 12, 11]);

    assert_eq!(signer.finish().unwrap(), 0);
    let signer = root.signer(server.store(), 1);
    assert_eq!((sign(&signer).unwrap(), signer.remaining().unwrap()), (10, Some(6)));
}

#[test]
fn a_return_to_an_earlier_deposit_is_a_rollback() {
    let (server, root) = (Server::new(""), Root::new());
    (0..2).for_each(|_| root.1.deposit(2, &mut server.store()).unwrap());
    server.sql("CREATE TABLE backup AS SELECT * FROM hbsig_state_v1");
    let signer = root.signer(server.store(), 1);
    assert_eq!([(); 3].map(|()| sign(&signer).unwrap()), [2, 1, 4]);
    server.sql("TRUNCATE hbsig_state_v1; INSERT INTO hbsig_state_v1 SELECT * FROM backup");
    assert_eq!(sign(&signer).unwrap_err().kind(), ErrorKind::RolledBack);
}

#[test]
fn a_row_of_version_1_is_used_and_topped_up_by_a_role_with_rights_on_the_table_alone() {
    let (server, root) = (Server::new(""), Root::new());
    let range = root.1.take_indices(4).unwrap().range();
    let public = root.1.secret_key().public_key().unwrap();
    server.sql(&format!(
        "{TABLE}; INSERT INTO hbsig_state_v1 VALUES ('\\x{}', {}, {}, {});
         REVOKE CREATE ON SCHEMA public FROM PUBLIC;
         CREATE ROLE clerk LOGIN; GRANT SELECT, INSERT, UPDATE ON hbsig_state_v1 TO clerk",
        hex::encode(public.as_bytes().unwrap()),
        range.start + 2,
        range.start + 3,
        range.end
    ));
    root.1.deposit(2, &mut store(&server.address("clerk"))).unwrap();
    let signer = root.signer(store(&server.address("clerk")), 1);
    assert_eq!([(); 3].map(|()| sign(&signer).unwrap()), [1, 6, 5]);
}

#[test]
fn a_deposit_that_cannot_work_leaves_the_source_as_it_was() {
    let (server, root) = (Server::new(""), Root::new());
    let fails = |user: &str| {
        let first = root.1.deposit(5, &mut store(&server.address(user)));
        let second = store(&server.address(user)).deposit(root.1.take_indices(5).unwrap());
        for error in [first, second].map(Result::unwrap_err) {
            assert!(
                matches!(error, Error::Scheme(_)) && error.kind() == ErrorKind::Store,
                "{error}"
            );
        }
        assert_eq!(root.gone(), 0);
    };
    server.sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC; CREATE ROLE clerk LOGIN");
    fails("nobody");
    fails("clerk");
    server.sql(&format!("{TABLE}; GRANT SELECT, UPDATE ON hbsig_state_v1 TO clerk"));
    fails("clerk");
    server.sql("ALTER ROLE test SET default_transaction_read_only = on");
    fails("test");
    assert!(server.sql("SELECT 1 FROM hbsig_state_v1").is_empty() && server.crash());
    fails("test");
}

/// Here the journal goes back too, so that only the database knows.
#[test]
fn a_source_that_was_restored_is_refused_and_learns_what_it_had_deposited() {
    let (server, root) = (Server::new(""), Root::new());
    let path = |name| root.0.path().join(name);
    // The source is a spare, and the deposit just below it is no business of its own.
    root.1.split(50, path("spare")).unwrap();
    let key = KeyFile::open(path("spare.key"), &Settings::new().journal(path("j"))).unwrap();
    key.claim(0).unwrap();
    let entry = path("j/keys").read_dir().unwrap().next().unwrap().unwrap().path();
    let backup = [entry, path("spare.key.state")].map(|path| (fs::read(&path).unwrap(), path));
    key.deposit(20, &mut server.store()).unwrap();
    root.1.deposit(5, &mut server.store()).unwrap();
    let signer = root.signer(server.store(), 1);
    (0..12).for_each(|_| _ = sign(&signer).unwrap());
    backup.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
    drop(key.take_indices(10).unwrap());
    assert_eq!(key.deposit(1, &mut server.store()).unwrap_err().kind(), ErrorKind::RolledBack);
    assert!(key.usage().unwrap().unwrap().needs_claim);
    assert_eq!((key.claim(0).unwrap().remaining, signer.remaining().unwrap()), (30, Some(13)));
}

/// Such an error may come from a pooler, after the server has committed.
#[test]
fn a_deposit_whose_connection_fails_does_not_go_back() {
    let (server, root) = (Server::new(""), Root::new());
    server.sql(TABLE);
    for failure in ["RAISE connection_failure", "PERFORM pg_terminate_backend(pg_backend_pid())"] {
        server.sql(&format!(
            "CREATE OR REPLACE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN {failure}; END';
             CREATE OR REPLACE TRIGGER fail AFTER INSERT ON hbsig_state_v1 EXECUTE FUNCTION fail()"
        ));
        let gone = root.gone();
        root.1.deposit(5, &mut server.store()).unwrap_err();
        assert_eq!(root.gone(), gone, "the trial takes no index");
        let error = server.store().deposit(root.1.take_indices(5).unwrap()).unwrap_err();
        assert!(matches!(error, Error::IndicesLost { count: 5, .. }), "{error}");
    }
}

#[test]
fn a_role_with_a_schema_of_its_own_uses_the_one_table() {
    let server = Server::new("");
    server.store().deposit(assume_unused(b"key", 10..20)).unwrap();
    server.sql(
        "CREATE ROLE clerk LOGIN; CREATE SCHEMA AUTHORIZATION clerk;
         ALTER ROLE clerk SET search_path = clerk; GRANT ALL ON hbsig_state_v1 TO clerk",
    );
    let clerk = || store(&server.address("clerk"));
    clerk().deposit(assume_unused(b"key", 10..20)).unwrap_err();
    assert_eq!(clerk().reserve(b"key", 1).unwrap(), 10..11);
    server.sql(&format!("SET search_path = clerk; {TABLE}"));
    let error = clerk().reserve(b"key", 1).unwrap_err().to_string();
    assert!(error.contains("clerk.hbsig_state_v1") && error.contains("several"), "{error}");
}

#[test]
fn deposits_at_once_all_arrive() {
    let (server, root) = (Server::new(""), Root::new());
    std::thread::scope(|scope| {
        (0..6).for_each(|_| _ = scope.spawn(|| root.1.deposit(10, &mut server.store()).unwrap()));
    });
    let public = root.1.secret_key().public_key().unwrap();
    assert_eq!(
        (server.store().remaining(public.as_bytes().unwrap()).unwrap(), root.gone()),
        (60, 60)
    );
}

/// A frozen sample: a first row that is used up, and a top-up with the indices from 7 to 9.
#[test]
fn the_rows_of_a_top_up_keep_their_form() {
    let server = Server::new("");
    let top_up = "6b657900686273696720746f702d75700000000000000000010000000000000005";
    server.sql(&format!(
        "{TABLE}; INSERT INTO hbsig_state_v1 VALUES ('key', 19, 20, 20), ('\\x{top_up}', 6, 7, 10)"
    ));
    let mut store = server.store();
    store.deposit(assume_unused(b"key", 4..6)).unwrap_err();
    assert_eq!((store.reserve(b"key", 9).unwrap(), store.deposit_number()), (7..10, 1));
}

/// A frozen sample of a row that version 1 saw go backward.
#[test]
fn a_refused_row_of_version_1_is_emptied_by_a_claim() {
    let (server, wiped) = (Server::new(""), i64::MAX);
    server.sql(&format!(
        "{TABLE}; INSERT INTO hbsig_state_v1 VALUES ('key', {wiped}, {wiped}, {wiped})"
    ));
    let mut store = server.store();
    assert_eq!(Error::from(store.reserve(b"key", 1).unwrap_err()).kind(), ErrorKind::RolledBack);
    assert_eq!(store.claim(b"key", 0).unwrap(), 0);
    store.deposit(assume_unused(b"key", 4..6)).unwrap();
    assert_eq!(store.reserve(b"key", 9).unwrap(), 4..6);
}

/// A frozen sample of version 2: deposit 3, of the indices from 5 to 9, from some other cluster.
#[test]
fn a_row_of_version_2_keeps_its_form() {
    let server = Server::new("");
    let head = "6b657900686273696720726f77000200000000000000030000000000000005";
    let stamp = "6954b2f1c03a77e2000002d50100000001";
    server
        .sql(&format!("{TABLE}; INSERT INTO hbsig_state_v1 VALUES ('\\x{head}{stamp}', 6, 7, 10)"));
    let mut store = server.store();
    store.reserve(b"key", 1).unwrap_err();
    assert_eq!(store.claim(b"key", 0).unwrap(), 3);
    store.deposit(assume_unused(b"key", 4..6)).unwrap_err();
    assert_eq!((store.reserve(b"key", 9).unwrap(), store.deposit_number()), (7..10, 3));
    let name = server.sql("SELECT encode(public_key, 'hex') FROM hbsig_state_v1").remove(0);
    assert!(name.starts_with(head) && name.len() == head.len() + stamp.len());
}
