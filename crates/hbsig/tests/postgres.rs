//! The PostgreSQL store, against a server of its own on a local socket.
//!
//! `HBSIG_POSTGRES_BIN` names the folder of `initdb` and `pg_ctl`. The server refuses to run as
//! root, so root runs it as the user `postgres`.

#![cfg(unix)]

use std::collections::BTreeSet;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use hbsig::store::{PostgresStore, Store, client, hazmat::assume_unused};
use hbsig::{Options, SecretKey, Settings};

struct Server(tempfile::TempDir);

impl Server {
    fn new() -> Self {
        let server = Self(tempfile::tempdir().unwrap());
        std::fs::set_permissions(server.0.path(), PermissionsExt::from_mode(0o777)).unwrap();
        assert!(server.run("initdb", &["-U", "test", "--no-sync", "-A", "trust"]));
        server.start();
        server
    }

    fn run(&self, program: &str, args: &[&str]) -> bool {
        let folder = std::env::var("HBSIG_POSTGRES_BIN").expect("HBSIG_POSTGRES_BIN is not set");
        let root = self.0.path().metadata().unwrap().uid() == 0;
        let prefix = if root { &["runuser", "-u", "postgres", "--"][..] } else { &["env"] };
        let mut command = Command::new(prefix[0]);
        command
            .args(&prefix[1..])
            .arg(format!("{folder}/{program}"))
            .args(["-D", "data"])
            .args(args);
        command.current_dir(self.0.path()).output().unwrap().status.success()
    }

    /// Commits are asynchronous by default and flushed rarely, so that a crash loses every one that
    /// the store does not make synchronous.
    fn start(&self) {
        let options = format!(
            "-c listen_addresses= -k {} -c synchronous_commit=off -c wal_writer_delay=10s",
            self.0.path().display()
        );
        assert!(self.run("pg_ctl", &["start", "-w", "-l", "log", "-o", &options]));
    }

    /// Ends every server process at once, with no checkpoint and no flush.
    fn crash(&self) -> bool {
        self.run("pg_ctl", &["stop", "-w", "-m", "immediate"])
    }

    fn store(&self) -> PostgresStore {
        let config = format!("host={} user=test dbname=postgres", self.0.path().display());
        PostgresStore::new(move || client::Client::connect(&config, client::NoTls))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.crash();
    }
}

#[test]
fn a_row_is_made_once_and_runs_out() {
    let server = Server::new();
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
    let server = Server::new();
    let mut key =
        SecretKey::generate(&"XMSSMT-SHA2_20/4_192".parse().unwrap(), &Settings::new()).unwrap();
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
