//! Moving indices from a key file to the database.

use std::fs;

use hbsig::store::{Store, hazmat::assume_unused};
use hbsig::{Error, ErrorKind};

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
        hex::encode(public.as_bytes()),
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
    let state = fs::read(root.0.path().join("a.key.state")).unwrap();
    let fails = |user: &str| {
        let first = root.1.deposit(5, &mut store(&server.address(user)));
        let second = store(&server.address(user)).deposit(root.1.take_indices(5).unwrap());
        for error in [first, second].map(Result::unwrap_err) {
            assert!(
                matches!(error, Error::Scheme(_)) && error.kind() == ErrorKind::Store,
                "{error}"
            );
        }
        assert!(fs::read(root.0.path().join("a.key.state")).unwrap() == state);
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

#[test]
fn a_source_that_was_restored_is_refused_for_good() {
    for used in [0, 3] {
        let (server, root) = (Server::new(""), Root::new());
        let path = root.0.path().join("a.key.state");
        let backup = fs::read(&path).unwrap();
        root.1.deposit(3, &mut server.store()).unwrap();
        let signer = root.signer(server.store(), 1);
        (0..used).for_each(|_| _ = sign(&signer).unwrap());
        fs::write(&path, backup).unwrap();
        assert!(matches!(root.1.deposit(1, &mut server.store()), Err(Error::Refused(_))));
        assert_eq!(root.1.usage().unwrap_err().kind(), ErrorKind::RolledBack);
        assert_eq!(signer.remaining().unwrap(), Some(3 - used));
    }
}

#[test]
fn deposits_at_once_all_arrive() {
    let (server, root) = (Server::new(""), Root::new());
    std::thread::scope(|scope| {
        (0..6).for_each(|_| _ = scope.spawn(|| root.1.deposit(10, &mut server.store()).unwrap()));
    });
    let public = root.1.secret_key().public_key().unwrap();
    assert_eq!((server.store().remaining(public.as_bytes()).unwrap(), root.gone()), (60, 60));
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
