//! Whole runs of a build of the program, in a folder of their own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use hbs_benches::timing::Times;
use tempfile::TempDir;

pub struct Program {
    path: PathBuf,
    folder: TempDir,
}

/// What one run took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The most memory that it had at once.
    pub mib: f64,
}

impl Program {
    pub fn new(path: &Path) -> Result<Self> {
        // The temporary folder may be in memory, where a sync costs nothing.
        let folder = tempfile::tempdir_in(env!("CARGO_MANIFEST_DIR"))?;
        Ok(Self { path: path.canonicalize()?, folder })
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, contents)?;
        // Otherwise the first run that syncs would pay for this file.
        Ok(std::fs::File::open(path)?.sync_all()?)
    }

    pub fn remove(&self, name: &str) {
        _ = std::fs::remove_file(self.folder.path().join(name));
    }

    /// Its standard output, and what it cost. Words are split at spaces.
    fn output(&self, line: &str) -> Result<(Vec<u8>, Cost)> {
        let mut command = Command::new("time");
        command.arg("--format=%M").arg(&self.path).args(line.split(' ')).current_dir(&self.folder);
        let start = Instant::now();
        let output = command.output().context("running GNU time")?;
        let (seconds, said) = (start.elapsed().as_secs_f64(), String::from_utf8(output.stderr)?);
        ensure!(output.status.success(), "{line:.80}: {said}");
        let kib: f64 = said.lines().last().unwrap_or_default().parse()?;
        Ok((output.stdout, Cost { seconds, mib: kib / 1024.0 }))
    }

    pub fn run(&self, line: &str) -> Result<Cost> {
        Ok(self.output(line)?.1)
    }

    /// The quickest of some runs.
    pub fn best(&self, runs: usize, line: &str) -> Result<Cost> {
        let costs = (0..runs).map(|_| self.run(line)).collect::<Result<Vec<_>>>()?;
        costs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("no run")
    }

    /// Makes a key, and gives the stem of its files with the cost.
    pub fn keygen(&self, set: &str, options: &str) -> Result<(String, Cost)> {
        let stem = set.replace(['/', ':'], "-");
        let line = format!("keygen --set {set} --out {stem} --max-disk 64GiB {options}");
        let cost = self.run(line.trim_end())?;
        Ok((stem, cost))
    }

    /// What `hbsig speed` measures on one thread, in milliseconds.
    pub fn speed(&self, set: &str, backend: &str) -> Result<Times> {
        let json = self.output(&format!("speed --set {set} --backend {backend} --json"))?.0;
        let json: serde_json::Value = serde_json::from_slice(&json)?;
        let row = json.get(0).unwrap_or(&json);
        let time = |name: &str| row[name].as_f64().with_context(|| format!("no {name}"));
        Ok([time("keygen_ms")?, time("sign_ms")?, time("verify_ms")?])
    }
}
