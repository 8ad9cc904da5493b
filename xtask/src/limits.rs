//! The program at its limits: within 256 MiB of address space, or without random bytes.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use hbsig::{Message, Stream};
use rayon::prelude::*;
use sha2::Digest;

/// A set of each family, and each way to hash a message. The slowest come first.
const SETS: [&str; 12] = [
    "Ascon-Sign-128f-simple",
    "K-XMSS-CHAM_10_256",
    "K-XMSS-LEA_10_256",
    "SLH-DSA-Streebog-128f",
    "SLH-DSA-Kupyna-128f",
    "SLH-DSA-SHAKE-128f",
    "HBSS-Multi-SHA256-m16",
    "HBSS-SHA256-m16",
    "SPHINCS-Haraka-128f-simple",
    "SLH-DSA-SHA2-128f",
    "K-SPHINCS-LSH-128f-simple",
    "XMSS-SHA2_10_256",
];

struct Folder {
    program: PathBuf,
    folder: tempfile::TempDir,
}

impl Folder {
    /// With the key `k`.
    fn new(program: &Path, set: &str) -> Result<Self> {
        let folder = Self { program: program.into(), folder: tempfile::tempdir()? };
        folder.run(0, &format!("keygen --set {set} --out k"))?;
        Ok(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Makes the file `huge`: 4 GiB of zeros that take no room, and then `last`.
    fn write_huge(&self, last: u8) -> Result<()> {
        let mut file = File::create(self.path("huge"))?;
        file.seek(SeekFrom::Start(4 << 30))?;
        Ok(file.write_all(&[last])?)
    }

    /// Expects the exit status, and gives the seconds taken and the output.
    fn run(&self, status: i32, words: &str) -> Result<(f64, String)> {
        let mut command = Command::new("prlimit");
        command.arg(format!("--as={}", 256 << 20)).arg(&self.program);
        self.expect(status, command, words)
    }

    fn expect(&self, status: i32, mut command: Command, words: &str) -> Result<(f64, String)> {
        let start = Instant::now();
        let output = command.args(words.split(' ')).current_dir(&self.folder).output();
        let output = output.with_context(|| format!("running {:?}", command.get_program()))?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code() == Some(status), "{words:.60}: {}: {errors}", output.status);
        Ok((start.elapsed().as_secs_f64(), String::from_utf8(output.stdout)?))
    }
}

pub fn run(program: &Path) -> Result<()> {
    let program = &program.canonicalize().with_context(|| program.display().to_string())?;
    no_randomness(program)?;
    huge_files_are_refused(program)?;
    for set in ["XMSSMT-SHA2_20/2_256", "SLH-DSA-SHA2-128f"] {
        many_files(program, set)?;
    }
    SETS.iter().par_bridge().try_for_each(|set| huge_message(program, set).context(*set))?;
    // A signer and a verifier that both miscounted the length would still agree.
    let (streebog, kupyna) = rayon::join(
        || huge_digest::<streebog::Streebog512>(program, "Streebog-512"),
        || huge_digest::<kupyna::Kupyna256>(program, "Kupyna-256"),
    );
    streebog.and(kupyna)
}

/// Every `getrandom` fails. What needs none goes on.
fn no_randomness(program: &Path) -> Result<()> {
    let folder = Folder::new(program, "SLH-DSA-SHA2-128f")?;
    for (status, words) in [
        (2, "keygen --out new"),
        (2, "sign --key k.key k.pub"),
        (2, "inspect k.pub"),
        (0, "sign --key k.key k.pub --deterministic"),
        (0, "verify --pub k.pub k.pub"),
    ] {
        let mut command = Command::new("strace");
        command.args(["-fqq", "-o/dev/null", "-einject=getrandom:error=EIO"]).arg(program);
        folder.expect(status, command, words)?;
    }
    ensure!(!folder.path("new.key").exists(), "a key was made without random bytes");
    println!("a failing random source is an error");
    Ok(())
}

fn huge_files_are_refused(program: &Path) -> Result<()> {
    let folder = Folder::new(program, "HBSS-Multi-SHA256-m16 --extendable")?;
    folder.write_huge(1)?;
    let mut slowest: f64 = 0.0;
    for (status, words) in [
        (2, "sign --key huge k.pub"),
        (2, "verify --pub huge k.pub"),
        (1, "verify --pub k.pub k.pub --sig huge"),
        (2, "verify --pub k.pub k.pub --chain huge"),
        (2, "inspect huge"),
        (2, "import --set SLH-DSA-SHA2-128f --public huge --out new"),
        (2, "keygen --seed-file huge --out new"),
        (2, "sign --key k.key k.pub --passphrase-file huge"),
    ] {
        slowest = slowest.max(folder.run(status, words)?.0);
    }
    fs::hard_link(folder.path("huge"), folder.path("link"))?;
    fs::rename(folder.path("link"), folder.path("k.key.cache"))?;
    folder.run(0, "sign --key k.key k.pub")?;
    fs::rename(folder.path("huge"), folder.path("k.key.state"))?;
    slowest = slowest.max(folder.run(2, "sign --key k.key k.pub")?.0);
    println!("4 GiB as a key, signature, chain, seed or state: refused in {slowest:.3} s at most");
    ensure!(slowest < 1.0, "that is too slow");
    Ok(())
}

fn many_files(program: &Path, set: &str) -> Result<()> {
    let seconds = |count: usize| {
        let folder = Folder::new(program, set)?;
        let names: Vec<_> = (0..count).map(|i| i.to_string()).collect();
        names.iter().try_for_each(|name| fs::write(folder.path(name), name))?;
        let signing = folder.run(0, &format!("sign --key k.key {}", names.join(" ")))?.0;
        folder.run(0, &format!("verify --pub k.pub {}", names.join(" "))).map(|_| signing)
    };
    let (few, many) = (seconds(1000)?, seconds(10_000)?);
    println!("{set}: 1,000 files in {few:.2} s, 10,000 in {many:.2} s: {:.1} times", many / few);
    // Work that grew with the square would give 100.
    ensure!(many < 15.0 * few, "that is more than the files account for");
    Ok(())
}

fn huge_message(program: &Path, set: &str) -> Result<()> {
    let folder = Folder::new(program, set)?;
    folder.write_huge(1)?;
    let signing = folder.run(0, "sign --key k.key huge")?.0;
    let verifying = folder.run(0, "verify --pub k.pub huge")?.0;
    folder.write_huge(2)?;
    folder.run(1, "verify --pub k.pub huge")?;
    println!("{set}: 4 GiB + 1 signed in {signing:.0} s, verified in {verifying:.0} s");
    Ok(())
}

fn huge_digest<D: Digest>(program: &Path, name: &str) -> Result<()> {
    let (folder, mut theirs) = (Folder::new(program, "SLH-DSA-SHA2-128f")?, D::new());
    folder.write_huge(1)?;
    Stream::new(File::open(folder.path("huge"))?).feed(&mut |piece| theirs.update(piece))?;
    let ours = folder.run(0, &format!("hash --alg {name} huge"))?.1;
    ensure!(ours.starts_with(&hex::encode(theirs.finalize())), "{name} differs from its crate's");
    println!("{name}: the digest of 4 GiB + 1 is that of another library");
    Ok(())
}
