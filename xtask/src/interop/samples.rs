//! A folder of files that other tools made: `cases.tsv`, and one subfolder for each tool.
//!
//! Files are copied before use, so that nothing is ever written beside them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::FOREIGN_STATE;
use super::trial::{Trial, from_base64};

pub fn run(t: &Trial, folder: &Path) -> Result<()> {
    let table = String::from_utf8(read(&folder.join("cases.tsv"))?)?;
    let rows: Vec<_> = (1..).zip(table.lines()).skip(1).filter(|row| !row.1.is_empty()).collect();
    ensure!(!rows.is_empty(), "cases.tsv has no cases");
    for (line, row) in rows {
        t.check(&format!("cases.tsv:{line}"), case(t, folder, row));
    }

    for tool in fs::read_dir(folder)? {
        let tool = tool?.path();
        if !tool.is_dir() {
            continue;
        }
        for file in fs::read_dir(&tool)? {
            let file = file?;
            let (path, name) = (file.path(), file.file_name().to_string_lossy().into_owned());
            let public = |stem| tool.join(format!("{stem}.pub.pem"));
            let result = match (name.split_once(".key."), name.split_once(".cert.")) {
                (Some((stem, _)), _) if stem.starts_with("XMSS") => stateful_key(t, &path),
                (Some((stem, _)), _) => stateless_key(t, &path, &public(stem)),
                (_, Some((stem, _))) => certificate(t, &path, &public(stem)),
                _ => continue,
            };
            t.check(&path.display().to_string(), result);
        }
    }
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| path.display().to_string())
}

fn case(t: &Trial, folder: &Path, row: &str) -> Result<()> {
    let fields: Vec<_> = row.split('\t').collect();
    let [public, message, signature, context, encoding, expected] = fields[..] else {
        bail!("a row has six fields");
    };
    t.write("pub", read(&folder.join(public))?)?;
    t.write("signed", read(&folder.join(message))?)?;
    let signature = read(&folder.join(signature))?;
    match encoding {
        "raw" => t.write("signed.sig", signature)?,
        "base64" => t.write("signed.sig", from_base64(str::from_utf8(&signature)?)?)?,
        _ => bail!("unknown encoding {encoding:?}"),
    }
    let args = match context {
        "-" => "--pub pub signed".into(),
        _ => format!("--pub pub signed --context-hex {context}"),
    };
    match expected {
        "valid" => t.run(&format!("hbsig verify {args}")).map(drop),
        "invalid" => t.invalid(&args),
        _ => bail!("unknown verdict {expected:?}"),
    }
}

const SIGN: &str = "hbsig sign --key key --passphrase-file pass msg";

fn stateful_key(t: &Trial, key: &Path) -> Result<()> {
    t.write("key", read(key)?)?;
    t.refuse(SIGN, 2, FOREIGN_STATE)
}

fn stateless_key(t: &Trial, key: &Path, public: &Path) -> Result<()> {
    t.write("key", read(key)?)?;
    t.write("pub", read(public)?)?;
    // An earlier key's signature must not pass for this one's.
    t.write("msg", key.as_os_str().as_encoded_bytes())?;
    t.run(SIGN)?;
    t.run("hbsig verify --pub pub msg").map(drop)
}

fn certificate(t: &Trial, certificate: &Path, public: &Path) -> Result<()> {
    let key_of = |path| {
        t.write("pub", read(path)?)?;
        t.run("hbsig export --pub pub")
    };
    ensure!(key_of(certificate)? == key_of(public)?, "its key is not {}", public.display());
    Ok(())
}
