//! The shell blocks of the manual's page on other tools.

use std::{env, fs};

use anyhow::{Result, ensure};

use super::trial::{Trial, finish};

pub const PAGE: &str = "docs/interop.md";

pub fn run(t: &Trial) -> Result<()> {
    // Links, since the programs may have other names, or neighbours that would hide `botan`.
    fs::create_dir(t.path("bin"))?;
    for (name, program) in [("bin/hbsig", &t.tools.hbsig), ("bin/openssl", &t.tools.openssl)] {
        finish(t.command("ln -s").arg(program).arg(name), 0)?;
    }
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([t.path("bin")].into_iter().chain(env::split_paths(&inherited)))?;
    fs::create_dir(t.path("reader"))?;
    t.write("reader/app.tar", t.read("msg")?)?;

    let page = fs::read_to_string(crate::root().join(PAGE))?;
    let blocks: Vec<_> = page.split("```").filter_map(|part| part.strip_prefix("sh\n")).collect();
    ensure!(!blocks.is_empty(), "the page has no shell block");
    for block in blocks {
        let mut shell = t.command("bash -euo pipefail -c");
        shell.arg(block).current_dir(t.path("reader")).env("PATH", &path);
        t.check(block.lines().next().unwrap_or_default(), finish(&mut shell, 0));
    }
    Ok(())
}
