//! The PostgreSQL store, against real servers.

#![cfg(unix)]

mod deposits;
mod replication;
mod restores;
mod server;
#[allow(dead_code)]
#[path = "../../examples/service.rs"]
mod service;

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use hbsig::store::{PostgresStore, Store, hazmat::assume_unused};
use hbsig::{Error, ErrorKind, KeyFile, Options, SecretKey, Settings, Signer};
use server::Server;

const SET: &str = "XMSSMT-SHA2_20/4_192";

fn store(address: &str) -> PostgresStore {
    PostgresStore::open(address).unwrap()
}

impl Server {
    fn store(&self) -> PostgresStore {
        store(&self.address("test"))
    }
}

/// A key file in a folder of its own.
struct Root(tempfile::TempDir, KeyFile);

impl Root {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file =
            KeyFile::generate(&SET.parse().unwrap(), folder.path().join("a"), &Settings::new());
        Self(folder, file.unwrap())
    }

    fn signer(&self, store: PostgresStore, block: u64) -> Signer {
        let file =
            KeyFile::open(self.0.path().join("a.key"), &Settings::new().reserve_blocks(block));
        file.unwrap().into_signer_with(store).unwrap()
    }

    /// How many indices the file has given up.
    fn gone(&self) -> u64 {
        (1 << 20) - self.1.usage().unwrap().unwrap().remaining
    }
}

/// The index of a new signature, counted down from the key's last, which is 1.
fn sign(signer: &Signer) -> Result<u64, Error> {
    Ok((1 << 20) - signer.set().index_of(&signer.sign(b"m", &Options::new())?).unwrap())
}

#[test]
fn signers_share_an_hss_key() {
    let (server, folder) = (Server::new(""), tempfile::tempdir().unwrap());
    let set = "HSS-SHA256_M24_H10_W2+H10_W2".parse().unwrap();
    let file = KeyFile::generate(&set, folder.path().join("a"), &Settings::new()).unwrap();
    file.deposit(4, &mut server.store()).unwrap();
    let root = Root(folder, file);
    let signers = [root.signer(server.store(), 1), root.signer(server.store(), 1)];
    assert_eq!([0, 1, 1, 0].map(|i| sign(&signers[i]).unwrap()), [4, 3, 2, 1]);
    assert_eq!(sign(&signers[0]).unwrap_err().kind(), ErrorKind::Exhausted);
}

#[test]
fn a_row_is_made_once_and_runs_out() {
    let server = Server::new("");
    let mut store = server.store();
    store.reserve(b"key", 1).unwrap_err();
    let top = 1 << 60;
    store.deposit(assume_unused(b"key", top - 5..top)).unwrap();
    store.deposit(assume_unused(b"key", 0..top)).unwrap_err();
    store.reserve(b"other", 1).unwrap_err();
    assert_eq!(store.reserve(b"key", 3).unwrap(), top - 5..top - 2);
    assert_eq!(store.remaining(b"key").unwrap(), 2);
    assert_eq!(store.reserve(b"key", u64::MAX).unwrap(), top - 2..top);
    assert!(store.reserve(b"key", 1).unwrap().is_empty());
    assert_eq!(store.remaining(b"key").unwrap(), 0);
}

#[test]
fn replicas_never_repeat_an_index_while_the_server_crashes() {
    let server = Server::new("");
    let mut key = SecretKey::generate(&SET.parse().unwrap(), &Settings::new()).unwrap();
    server.store().deposit(key.take_indices().unwrap()).unwrap();
    let (pem, public) = (key.to_pem().unwrap(), key.public_key().unwrap());
    let indices = Mutex::new(Vec::new());
    let replica = |block| {
        let key =
            SecretKey::decode(pem.as_bytes(), &Settings::new().reserve_blocks(block)).unwrap();
        key.into_signer_with(server.store()).unwrap()
    };
    let replicas = [1, 1, 1, 1, 1, 1, 3, 7].map(replica);
    for _ in 0..4 {
        let before = indices.lock().unwrap().len();
        std::thread::scope(|scope| {
            for signer in &replicas {
                scope.spawn(|| {
                    while let Ok(signature) = signer.sign(b"m", &Options::new()) {
                        public.verify(b"m", &signature, &Options::new()).unwrap();
                        indices.lock().unwrap().push(signature[..3].to_vec());
                    }
                });
            }
            for _ in (0..3000).take_while(|_| indices.lock().unwrap().len() < before + 200) {
                std::thread::sleep(Duration::from_millis(10));
            }
            assert!(server.crash());
        });
        assert!(indices.lock().unwrap().len() >= before + 200, "the replicas went on signing");
        server.start();
    }
    let indices = indices.into_inner().unwrap();
    assert_eq!(indices.iter().collect::<BTreeSet<_>>().len(), indices.len());
}

#[test]
fn no_reservation_fails_behind_a_pooler_or_under_strict_isolation() {
    for level in ["serializable", "repeatable read"] {
        let server = Server::new(&format!("default_transaction_isolation = '{level}'"));
        let pooler = server.pooler();
        for start in [200, 0, 400] {
            store(&pooler.address).deposit(assume_unused(b"key", start..start + 200)).unwrap();
        }
        let all = [&pooler.address, &pooler.address, &server.address("test")]
            .map(|at| [store(at), store(at)]);
        let mut indices: Vec<_> = std::thread::scope(|scope| {
            let drain = |mut store: PostgresStore| {
                scope.spawn(move || [(); 100].map(|()| store.reserve(b"key", 1).unwrap()))
            };
            let threads: Vec<_> = all.into_iter().flatten().map(drain).collect();
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).flatten().collect()
        });
        indices.sort_unstable();
        assert!(indices.into_iter().eq(0..600));
    }
}

#[test]
fn a_lost_connection_is_another_error_and_passes() {
    let (server, root) = (Server::new(""), Root::new());
    root.1.deposit(10, &mut server.store()).unwrap();
    let signer = root.signer(server.store(), 1);
    assert!(sign(&signer).is_ok() && server.crash());
    let error = sign(&signer).unwrap_err();
    assert!(error.kind() == ErrorKind::Store, "{error}");
    server.start();
    assert_eq!(sign(&signer).unwrap(), 9);
}

#[test]
fn each_host_and_each_answer_has_its_own_time() {
    let (server, silent) = (Server::new(""), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let (port, folder) = (silent.local_addr().unwrap().port(), server.path().display());
    let hosts = format!("host=127.0.0.1,{folder} port={port},5432 user=test dbname=postgres");
    let mut store = store(&format!("{hosts} connect_timeout=2"));
    store.deposit(assume_unused(b"key", 0..9)).unwrap();

    server.sql(
        "CREATE FUNCTION nap() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); END';
         CREATE TRIGGER nap AFTER UPDATE ON hbsig_state_v1 EXECUTE FUNCTION nap()",
    );
    for mut store in [store, server.store().timeout(Duration::from_millis(100))] {
        let error = Error::from(store.reserve(b"key", 1).unwrap_err());
        assert_eq!(error.find::<std::io::Error>().unwrap().kind(), std::io::ErrorKind::TimedOut);
    }
}

#[test]
fn a_store_can_be_used_and_dropped_within_tokio() {
    let (server, root) = (Server::new(""), Root::new());
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let (path, address) =
        (root.0.path().join("a.key").display().to_string(), server.address("test"));
    let mut indices = runtime.block_on(async {
        for mut store in [store(&address), store(&address)] {
            root.1.deposit(3, &mut store).unwrap();
            sign(&root.signer(store, 1)).unwrap();
        }
        service::serve(path, &address, vec!["message".into(); 4]).await.unwrap()
    });
    indices.sort_unstable();
    assert_eq!(indices, [6, 5, 4, 1].map(|from_top| (1 << 20) - from_top));
}

#[test]
fn only_the_end_of_the_last_reservation_is_taken_back() {
    let server = Server::new("");
    let mut store = server.store();
    store.deposit(assume_unused(b"key", 0..20)).unwrap();
    assert_eq!([5, 5].map(|count| store.reserve(b"key", count).unwrap()), [0..5, 5..10]);
    let offers = [1..5, 6..9, 3..10, 10..10, 6..10];
    assert_eq!(
        offers.map(|range| store.take_back(b"key", range).unwrap()),
        [false, false, false, true, true]
    );
    // Signers have moved on from a row that was used up.
    assert_eq!(store.reserve(b"key", 99).unwrap(), 6..20);
    assert!(!store.take_back(b"key", 7..20).unwrap());
}

#[test]
fn a_table_that_is_dropped_is_a_lost_state_and_one_that_is_closed_is_not() {
    let server = Server::new("");
    server.store().deposit(assume_unused(b"key", 0..20)).unwrap();
    server.sql("CREATE ROLE clerk LOGIN; GRANT ALL ON hbsig_state_v1 TO clerk");
    let mut store = store(&server.address("clerk"));
    store.reserve(b"key", 1).unwrap();
    for (change, kind) in [
        ("REVOKE UPDATE ON hbsig_state_v1 FROM clerk", ErrorKind::Store),
        ("DROP TABLE hbsig_state_v1", ErrorKind::State),
    ] {
        server.sql(change);
        assert_eq!(Error::from(store.reserve(b"key", 1).unwrap_err()).kind(), kind);
        if kind == ErrorKind::Store {
            server.sql("REVOKE SELECT ON hbsig_state_v1 FROM clerk");
            assert_eq!(Error::from(store.remaining(b"key").unwrap_err()).kind(), kind);
        }
    }
}

#[test]
fn a_forked_child_leaves_the_connection_to_its_parent() {
    let server = Server::new("");
    let mut store = server.store();
    store.deposit(assume_unused(b"key", 0..20)).unwrap();
    let fork::Fork::Parent(child) = fork::fork().unwrap() else {
        drop(store);
        std::process::exit(0);
    };
    fork::waitpid(child).unwrap();
    assert_eq!(store.reserve(b"key", 1).unwrap(), 0..1);
}
