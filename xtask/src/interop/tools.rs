//! Finding the other tools, and building our own programs.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub struct Tools {
    pub hbsig: PathBuf,
    /// The example that prints a certificate.
    pub example: PathBuf,
    pub openssl: PathBuf,
    pub class_path: OsString,
}

const OPENSSL: &str = "install OpenSSL 3.5 or later, which has SLH-DSA, and set HBSIG_OPENSSL to \
                       the path of its program (.ci/install-peers does both)";
const BOUNCY_CASTLE: &str = "fetch org.bouncycastle:bcprov-jdk18on with Maven, and set \
                             HBSIG_BOUNCY_CASTLE to the jar's path (.ci/install-peers does both)";

impl Tools {
    /// The other tools come first, so that a missing one is reported before a long build.
    pub fn find(program: Option<&Path>, example: Option<&Path>) -> Result<Self> {
        // Paths are absolute because every command runs in a temporary folder.
        let openssl = absolute(env::var_os("HBSIG_OPENSSL").context(OPENSSL)?).context(OPENSSL)?;
        let algorithms = ask(&openssl, &["list", "-signature-algorithms"]).context(OPENSSL)?;
        ensure!(algorithms.contains("SLH-DSA"), OPENSSL);

        let class_path = env::var_os("HBSIG_BOUNCY_CASTLE").context(BOUNCY_CASTLE)?;
        let entries = env::split_paths(&class_path).map(absolute).collect::<Result<Vec<_>, _>>();
        let entries = entries.context(BOUNCY_CASTLE)?;
        ensure!(entries.iter().any(|entry| entry.exists() || entry.ends_with("*")), BOUNCY_CASTLE);

        let java = ask("java", &["--version"])
            .context("install a JDK, 17 or later (Debian: default-jdk-headless)")?;
        let botan = ask("botan", &["version"]).context("install Botan 2 (Debian: botan)")?;
        print!("{}Botan {botan}", ask(&openssl, &["version"])?);
        println!("{}", java.lines().next().unwrap_or_default());

        let hbsig = given_or_built(program, "--package hbsig-cli --bin hbsig")?;
        // With one family, since the kernels of all the others take minutes to compile.
        let example = given_or_built(
            example,
            "--package hbsig --example certificate --no-default-features --features slh-dsa",
        )?;
        Ok(Self { hbsig, example, openssl, class_path: env::join_paths(entries)? })
    }
}

fn ask(program: impl AsRef<Path>, args: &[&str]) -> Result<String> {
    let name = program.as_ref().display();
    let output =
        Command::new(program.as_ref()).args(args).output().with_context(|| name.to_string())?;
    ensure!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn given_or_built(given: Option<&Path>, target: &str) -> Result<PathBuf> {
    match given {
        Some(path) => path.canonicalize().with_context(|| path.display().to_string()),
        None => build(target),
    }
}

/// The path of a release build. Cargo is asked for it, since the target folder can be anywhere.
fn build(target: &str) -> Result<PathBuf> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--release", "--message-format=json-render-diagnostics"])
        .args(target.split(' '))
        .current_dir(crate::root())
        .stderr(Stdio::inherit())
        .output()
        .context("running cargo")?;
    ensure!(output.status.success(), "cargo build {target} failed");
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<serde_json::Value>()
        .map_while(Result::ok)
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .with_context(|| format!("cargo build {target} made no program"))
}
