//! The `sh` blocks of each page, in order, in a folder that holds `app.tar`.

use std::path::{Path, PathBuf};

use crate::Folder;

/// These need other programs. The last test here, `cargo xtask interop` and `.ci/targets` run them.
const ELSEWHERE: [&str; 3] = ["certificates.md", "interop.md", "embedded.md"];

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

/// Runs the blocks of a page after `setup`, and says how many there were.
fn run(page: &Path, setup: &str) -> usize {
    let text = std::fs::read_to_string(page).unwrap();
    let blocks: Vec<_> =
        text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let folder = Folder::new();
    folder.write("app.tar", "an archive");
    // Where a page shows a refusal, the command must be refused.
    let script = blocks.concat().replace(" || echo ", " && exit 9 || echo ");
    let output = folder.shell(&format!("{setup}\n{script}"));
    assert!(output.status.success(), "{page:?}: {}", String::from_utf8_lossy(&output.stderr));
    blocks.len()
}

#[test]
fn every_command_runs() {
    let pages = docs().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| !ELSEWHERE.iter().any(|name| page.ends_with(name)));
    let blocks = pages.chain([docs().join("../README.md")]).map(|page| run(&page, ""));
    assert!(blocks.sum::<usize>() >= 25);
}

#[test]
#[ignore = "needs HBSIG_OPENSSL, the path of an openssl with SLH-DSA"]
fn the_guide_to_certificates_runs() {
    let setup = r#"openssl() { "${HBSIG_OPENSSL:?}" "$@"; }"#;
    assert!(run(&docs().join("certificates.md"), setup) >= 4);
}
