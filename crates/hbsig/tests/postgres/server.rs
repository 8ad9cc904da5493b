//! PostgreSQL servers and poolers of a test's own, on sockets in a temporary folder.
//!
//! `HBSIG_POSTGRES_BIN` names the folder of `initdb` and `pg_ctl`, and `pgbouncer` is on the path.
//! Both refuse to run as root, so root runs them as the user `postgres`.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

/// Commits are asynchronous by default and flushed rarely, so that a crash loses every one that the
/// store does not make synchronous.
const SETTINGS: &str = "listen_addresses = ''\nsynchronous_commit = off\nwal_writer_delay = 10s\n";

pub struct Server(tempfile::TempDir);

impl Server {
    /// A running server with these lines in its configuration.
    pub fn new(settings: &str) -> Self {
        let server = Self::folder();
        assert!(server.run("initdb", &["-U", "test", "--no-sync", "-A", "trust"]));
        server.configure(&format!("{SETTINGS}{settings}"));
        server.start();
        server
    }

    fn folder() -> Self {
        let server = Self(tempfile::tempdir().unwrap());
        std::fs::set_permissions(server.path(), PermissionsExt::from_mode(0o777)).unwrap();
        server
    }

    /// A standby as of now, which is not running.
    pub fn replica(&self) -> Self {
        let standby = Self::folder();
        assert!(
            standby.run(
                "pg_basebackup",
                &["-R", "--no-sync", "-c", "fast", "-d", &self.address("test")]
            )
        );
        standby
    }

    /// Takes the place of `primary`, which has crashed.
    pub fn take_over_from(&self, primary: &Self) {
        assert!(primary.crash());
        self.start();
        assert!(self.run("pg_ctl", &["promote", "-w"]));
    }

    /// A running standby, for which every synchronous commit here waits from now on.
    pub fn standby(&self) -> Self {
        let standby = self.replica();
        standby.start();
        self.sql("ALTER SYSTEM SET synchronous_standby_names = '*'");
        self.sql("SELECT pg_reload_conf()");
        eventually(|| self.sql("SELECT sync_state FROM pg_stat_replication") == ["sync"]);
        standby
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn configure(&self, settings: &str) {
        let path = self.path().join("data/postgresql.conf");
        let before = std::fs::read_to_string(&path).unwrap();
        std::fs::write(path, format!("{before}\n{settings}\n")).unwrap();
    }

    /// A command that runs in the server's folder, as its user.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        if self.path().metadata().unwrap().uid() == 0 {
            let id = |flag| Command::new("id").args([flag, "postgres"]).output().unwrap().stdout;
            let [user, group] = ["-u", "-g"].map(|flag| String::from_utf8(id(flag)).unwrap());
            command.uid(user.trim().parse().unwrap()).gid(group.trim().parse().unwrap());
        }
        command.current_dir(self.path());
        command
    }

    pub fn run(&self, program: &str, args: &[&str]) -> bool {
        let folder = std::env::var("HBSIG_POSTGRES_BIN").expect("HBSIG_POSTGRES_BIN is not set");
        let mut command = self.command(&format!("{folder}/{program}"));
        command.args(["-D", "data"]).args(args).output().unwrap().status.success()
    }

    pub fn start(&self) {
        let options = format!("-k {} -p {}", self.path().display(), self.port());
        assert!(self.run("pg_ctl", &["start", "-w", "-l", "log", "-o", &options]));
    }

    /// The port that `configure` was last given, or else the usual one.
    fn port(&self) -> u16 {
        let settings = std::fs::read_to_string(self.path().join("data/postgresql.conf")).unwrap();
        let port =
            settings.lines().rev().find_map(|line| line.strip_prefix("port = ")?.parse().ok());
        port.unwrap_or(5432)
    }

    /// Ends every server process at once, with no checkpoint and no flush.
    pub fn crash(&self) -> bool {
        self.run("pg_ctl", &["stop", "-w", "-m", "immediate"])
    }

    /// A connection string.
    pub fn address(&self, user: &str) -> String {
        format!("host={} port={} user={user} dbname=postgres", self.path().display(), self.port())
    }

    /// Runs statements as the owner, and gives their rows.
    pub fn sql(&self, statements: &str) -> Vec<String> {
        let output = psql(&self.address("test"), statements);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
    }

    /// A PgBouncer that gives each transaction either of two connections.
    pub fn pooler(&self) -> Pooler {
        let folder = self.path().display();
        let settings = format!(
            "[databases]\npostgres = host={folder} user=test\n[pgbouncer]\nunix_socket_dir = {folder}\n\
             listen_port = 6432\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n"
        );
        std::fs::write(self.path().join("pooler.ini"), settings).unwrap();
        let child = self.command("pgbouncer").arg("pooler.ini").stderr(Stdio::null()).spawn();
        let address = format!("host={folder} port=6432 user=test dbname=postgres");
        let pooler = Pooler { child: child.expect("pgbouncer is not on the path"), address };
        eventually(|| psql(&pooler.address, "").status.success());
        pooler
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.crash();
    }
}

fn psql(address: &str, statements: &str) -> Output {
    let program = format!("{}/psql", std::env::var("HBSIG_POSTGRES_BIN").unwrap());
    Command::new(program).args(["-XAtq", "-d", address, "-c", statements]).output().unwrap()
}

pub struct Pooler {
    child: Child,
    pub address: String,
}

impl Drop for Pooler {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Waits for something that another process is about to bring about.
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let held = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    });
    assert!(held, "it never came about");
}
