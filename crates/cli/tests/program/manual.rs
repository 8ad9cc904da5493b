//! The `sh` blocks of each page, in order, in a folder that holds `app.tar`.

use std::path::Path;

use crate::Folder;

/// These need other programs: `cargo xtask interop` and `.ci/targets` run them.
const ELSEWHERE: [&str; 2] = ["interop.md", "embedded.md"];

#[test]
fn every_command_runs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut blocks = 0;
    for page in pages
        .chain([root.join("README.md")])
        .filter(|page| !ELSEWHERE.iter().any(|name| page.ends_with(name)))
    {
        let text = std::fs::read_to_string(&page).unwrap();
        let script: Vec<_> =
            text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
        let folder = Folder::new();
        folder.write("app.tar", "an archive");
        let output = folder.shell(&script.concat());
        assert!(output.status.success(), "{page:?}: {}", String::from_utf8_lossy(&output.stderr));
        blocks += script.len();
    }
    assert!(blocks >= 10);
}
