//! The `sh` blocks of each page, in order, in a folder that holds `app.tar`.

use std::path::{Path, PathBuf};

use crate::Folder;

/// These need other programs. The ignored tests here, `cargo xtask interop` and `.ci/targets` run them.
const ELSEWHERE: [&str; 3] = ["certificates.md", "interop.md", "embedded.md"];

const OPENSSL: &str = r#"openssl() { "${HBSIG_OPENSSL:?}" "$@"; }"#;

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

fn blocks(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

/// Runs the blocks of a page after `setup`, and says how many there were.
fn run(page: &Path, setup: &str) -> usize {
    let blocks = blocks(page);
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
    assert_eq!(run(&docs().join("certificates.md"), OPENSSL), 3);
}

#[test]
#[ignore = "needs HBSIG_OPENSSL, the path of an openssl with SLH-DSA"]
fn the_recipe_for_certificates_accepts_no_uncertified_key() {
    let guide = blocks(&docs().join("certificates.md"));
    let check = guide[1].split_once('\n').unwrap().1;
    let script = format!(
        r#"{OPENSSL}; {}
        check() {{ {check} }}
        hbsig keygen --set SLH-DSA-SHA2-128f --out thief; hbsig sign --key thief.key app.tar
        openssl req -x509 -new -key thief.key -subj /CN=Signer -out thief.crt
        cp signer.crt good.crt; sed 's/ CERT/ X.509 CERT/' thief.crt > old.crt; sed '1s/^/# /' thief.crt > noted.crt
        for first in thief.pub thief.crt old.crt noted.crt; do
            cat $first good.crt > signer.crt; if check; then exit 9; fi
        done
        cp good.crt signer.crt; rm app.tar.sig; hbsig sign --key signer.key app.tar; check"#,
        guide[0],
    );
    let folder = Folder::new();
    folder.write("app.tar", "an archive");
    folder.script(0, &script);
}
