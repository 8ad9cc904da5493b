//! A group of checks in a temporary folder, and the count of their results.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use base64ct::{Base64, Encoding};
use tempfile::TempDir;

use super::tools::Tools;

#[derive(Default)]
pub struct Tally {
    passed: AtomicUsize,
    failed: AtomicUsize,
}

impl Tally {
    pub fn conclude(self) -> bool {
        let (passed, failed) = (self.passed.into_inner(), self.failed.into_inner());
        println!("{passed} passed, {failed} failed");
        failed == 0
    }
}

/// Its folder starts with a message `msg` and a file `pass` that holds the passphrase `test`.
pub struct Trial<'a> {
    name: String,
    folder: TempDir,
    pub tools: &'a Tools,
    tally: &'a Tally,
}

impl<'a> Trial<'a> {
    pub fn new(name: String, tools: &'a Tools, tally: &'a Tally) -> Result<Self> {
        let trial = Self { name, folder: tempfile::tempdir()?, tools, tally };
        // Every byte value, and several blocks of any hash.
        trial.write("msg", (0..=255).cycle().take(1000).collect::<Vec<u8>>())?;
        trial.write("pass", "test\n")?;
        Ok(trial)
    }

    /// An error from `work` means that its later checks did not run, so it counts as a failure.
    pub fn conduct(self, work: impl FnOnce(&Self) -> Result<()>) {
        match work(&self) {
            Ok(()) => println!("ran {}", self.name),
            error => self.check("stopped early", error),
        }
    }

    pub fn check<T>(&self, what: &str, result: Result<T>) {
        let count = if result.is_ok() { &self.tally.passed } else { &self.tally.failed };
        count.fetch_add(1, Relaxed);
        if let Err(error) = result {
            println!("FAILED {}: {what}: {error:#}", self.name);
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.path(name)).context(name.to_owned())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        fs::write(self.path(name), contents).context(name.to_owned())
    }

    pub fn same_files(&self, a: &str, b: &str) -> Result<()> {
        ensure!(self.read(a)? == self.read(b)?, "{a} and {b} differ");
        Ok(())
    }

    /// Writes `NAME.bad` with one bit changed. Its length stays, so only the hashes can refuse it.
    pub fn damage(&self, name: &str) -> Result<()> {
        let mut bytes = self.read(name)?;
        let middle = bytes.len() / 2;
        *bytes.get_mut(middle).context("an empty signature")? ^= 1;
        self.write(&format!("{name}.bad"), bytes)
    }

    /// Words are split at spaces, which is safe since files have plain names within the folder.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(match words.next().unwrap_or_default() {
            "hbsig" => &self.tools.hbsig,
            "openssl" => &self.tools.openssl,
            "example" => &self.tools.example,
            other => Path::new(other),
        });
        command.args(words).current_dir(&self.folder).env("CLASSPATH", &self.tools.class_path);
        command
    }

    /// The output of a command that must succeed.
    pub fn run(&self, line: &str) -> Result<String> {
        finish(&mut self.command(line), 0).context(line.to_owned())
    }

    /// A command that must end with `status` and give `reason`, so that no other fault passes.
    pub fn refuse(&self, line: &str, status: i32, reason: &str) -> Result<()> {
        let said = finish(&mut self.command(line), status).context(line.to_owned())?;
        ensure!(said.contains(reason), "{line}: {reason:?} is not in {said:?}");
        Ok(())
    }

    /// `hbsig verify` with these arguments must find the signature not valid.
    pub fn invalid(&self, args: &str) -> Result<()> {
        self.refuse(&format!("hbsig verify {args}"), 1, "not valid")
    }
}

/// Standard output, and after it standard error if `status` is that of a failure.
pub fn finish(command: &mut Command, status: i32) -> Result<String> {
    let Output { status: found, stdout, stderr } = command.output()?;
    let (out, err) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    ensure!(found.code() == Some(status), "{found}, not {status}: {out}{}", err.trim_end());
    Ok(if status == 0 { out.into() } else { format!("{out}{err}") })
}

pub fn from_base64(text: &str) -> Result<Vec<u8>> {
    Base64::decode_vec(&text.split_whitespace().collect::<String>()).map_err(anyhow::Error::msg)
}
