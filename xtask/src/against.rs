//! Release builds of the program, from this tree and from another commit, to time side by side.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

/// The last release.
pub const RELEASED: &str = "269912e";

fn run(command: &mut Command) -> Result<()> {
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(())
}

fn build_in(tree: &Path) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "hbsig-cli", "--target-dir", "target"]);
    run(cargo.current_dir(tree))?;
    Ok(tree.join("target/release/hbsig"))
}

pub fn build_ours() -> Result<PathBuf> {
    build_in(crate::root())
}

/// The commit is unpacked under `target/`. Its files keep their dates, so it is built only once.
pub fn build(commit: &str) -> Result<PathBuf> {
    let tree = crate::root().join("target/against").join(commit.replace(['/', '.'], "-"));
    let archive = tree.join("source.tar");
    std::fs::create_dir_all(&tree)?;
    let mut git = Command::new("git");
    run(git.args(["archive", "--output"]).arg(&archive).arg(commit).current_dir(crate::root()))?;
    run(Command::new("tar").arg("-xf").arg(&archive).current_dir(&tree))?;
    build_in(&tree)
}
