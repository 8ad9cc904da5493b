//! The program, as a user runs it.

#![cfg(unix)]

mod boot_loaders;
mod commands;
#[cfg(feature = "postgres")]
mod database;
mod edges;
mod faults;
#[path = "../../../../fuzz/src/foreign_keys.rs"]
mod foreign_keys;
mod hbss;
mod histories;
mod import;
mod indices;
mod journal;
mod lists;
mod lms;
mod manual;
mod many;
mod numbers;
mod outputs;
mod pipelines;
mod rotation;
mod samples;
mod scarcity;
mod search;
mod secrets;
mod signing;

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_hbsig");
const FAST: &str = "SLH-DSA-SHA2-128f";
const STATEFUL: &str = "XMSSMT-SHA2_20/4_192";

/// A folder with the file `m` in it, and the home of whoever works there.
struct Folder(tempfile::TempDir, tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        folder.write("m", "message");
        folder
    }

    /// With the key `k` too.
    fn with_key(set: &str) -> Self {
        let folder = Self::new();
        folder.ok(&format!("keygen --set {set} --out k"));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn command(&self, program: impl AsRef<OsStr>, words: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(words.split_whitespace())
            .current_dir(self.0.path())
            .env("HOME", self.1.path())
            .env_remove("XDG_STATE_HOME")
            .env_remove("HBSIG_JOURNAL");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn pipe(&self, words: &str, input: &[u8]) -> Output {
        let mut child = self.command(PROGRAM, words).stdin(Stdio::piped()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input);
        child.wait_with_output().unwrap()
    }

    /// Runs a script in which `hbsig` is the program.
    fn shell(&self, script: &str) -> Output {
        let folder = std::path::Path::new(PROGRAM).parent().unwrap().display().to_string();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        self.command("bash", "-e -o pipefail -c").arg(script).env("PATH", path).output().unwrap()
    }

    /// Runs a script that must end with `status`, and gives its standard error.
    fn script(&self, status: i32, script: &str) -> String {
        let output = self.shell(script);
        let text = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "{script}\n{text}");
        text
    }

    /// Runs the program as one whom permissions bind. For root, that is a stranger with a copy of
    /// it, who gets all the files of the folder.
    fn as_user(&self, words: &str) -> Output {
        use std::os::unix::{fs::MetadataExt, process::CommandExt};
        if self.shell("id -u").stdout != b"0\n" {
            return self.pipe(words, b"");
        }
        self.script(0, &format!("[ -e hbsig ] || cp {PROGRAM} hbsig; chown -hR 65534 . ~"));
        let owner = self.path("hbsig").metadata().unwrap().uid();
        self.command(self.path("hbsig"), words).uid(owner).output().unwrap()
    }

    /// The names in a folder, in order.
    fn names(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// How many of its indices the key `k` no longer has.
    fn gone(&self) -> u64 {
        let key = self.json("inspect k.key");
        key["capacity"].as_u64().unwrap() - key["remaining"].as_u64().unwrap()
    }

    /// Standard output, then standard error.
    fn expect(&self, status: i32, words: &str) -> String {
        let output = self.pipe(words, b"");
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(status), "hbsig {words}\n{text}");
        text
    }

    fn ok(&self, words: &str) -> String {
        self.expect(0, words)
    }

    /// One line, which has `cause` in it.
    fn fails(&self, status: i32, words: &str, cause: &str) {
        let text = self.expect(status, words);
        assert!(text.contains(cause) && text.lines().count() == 1, "hbsig {words}\n{text}");
    }

    /// The lines of standard error from a command that succeeds.
    fn warnings(&self, words: &str) -> Vec<String> {
        self.script(0, &format!("hbsig {words}")).lines().map(String::from).collect()
    }

    /// Success with one warning, which has `cause` in it.
    fn warns(&self, words: &str, cause: &str) {
        let lines = self.warnings(words);
        assert!(matches!(&lines[..], [line] if line.contains(cause)), "hbsig {words}\n{lines:?}");
    }

    fn json(&self, words: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{words} --json"))).unwrap()
    }
}
