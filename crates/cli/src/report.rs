//! The answers of `verify` and of `hash --check`.

use std::collections::BTreeSet;
use std::path::Path;
use std::str::Utf8Chunk;

use anyhow::{Context, Result};
use hbsig::PublicKey;
use hbsig::files::{HIDDEN, is_key_as_path};
use serde_json::{Value, json};

use crate::machine::check_randomness;
use crate::output::{print, print_json, show, show_plainly};
use crate::status::{NotValid, Status};

/// What goes to standard output. Failures go to standard error in every style.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Quiet,
    /// A line for each valid file.
    Lines,
    /// The same, with the key that verified it.
    LinesWithKey,
    Json,
}

/// The signature that covers a file.
#[derive(Clone, Copy)]
pub struct SignedBy<'a> {
    pub key: &'a PublicKey,
    pub key_file: &'a Path,
    pub index: Option<u64>,
}

pub struct Report {
    pub style: Style,
    /// Whether the names are from a list, and so are no key that was given by mistake.
    pub shows_any_name: bool,
    status: Status,
    objects: Vec<Value>,
    /// The files whose signatures share a one-time key with another.
    reused: BTreeSet<String>,
}

/// What answers call a file, or the digest that was given in the place of one.
pub fn subject(file: Option<&Path>) -> String {
    file.map_or_else(|| "the digest".into(), show)
}

impl Report {
    pub fn new(style: Style) -> Result<Self> {
        if style == Style::Json {
            check_randomness()?;
        }
        Ok(Self {
            style,
            shows_any_name: false,
            status: Status::Done,
            objects: Vec::new(),
            reused: BTreeSet::new(),
        })
    }

    fn subject(&self, file: Option<&Path>) -> String {
        file.filter(|_| self.shows_any_name).map_or_else(|| subject(file), show_plainly)
    }

    /// Answers for a file that is valid. An error means that no more answers can be given.
    pub fn pass(&mut self, file: Option<&Path>, signed_by: Option<SignedBy<'_>>) -> Result<()> {
        // That of a table takes a reading of it, so it is computed only to be shown.
        let fingerprint =
            |by: SignedBy<'_>| by.key.fingerprint().with_context(|| show(by.key_file));
        match (self.style, signed_by) {
            (Style::Quiet, _) => Ok(()),
            (Style::Json, _) => {
                let key = signed_by.map(fingerprint).transpose()?.map(|print| print.to_string());
                self.add_object(file, true, key, signed_by.and_then(|by| by.index));
                Ok(())
            }
            (Style::LinesWithKey, Some(by)) => {
                let (name, short) = (show(by.key_file), fingerprint(by)?.short());
                print(format!("{}: OK, by {name} ({short})\n", self.subject(file)))
            }
            _ => print(format!("{}: OK\n", self.subject(file))),
        }
    }

    /// Answers for a file that is not valid or could not be checked. The error names it.
    pub fn fail(&mut self, file: Option<&Path>, error: anyhow::Error) {
        self.status = self.status.max(Status::of(Err(error)));
        if self.style == Style::Json {
            self.add_object(file, false, None, None);
        }
    }

    /// Answers for a file whose signature shares a one-time key with that of the `earlier` one. In
    /// JSON, neither counts as valid.
    pub fn reuse(&mut self, file: &Path, earlier: &Path, index: Option<u64>) {
        let cause = format!(
            "{} and {} are signed with the same one-time key, the latter at index {}; others may \
             now be able to forge signatures of this key, so stop trusting it",
            show(earlier),
            show(file),
            index.unwrap_or_default()
        );
        self.fail(Some(file), NotValid(cause).into());
        self.reused.extend([file, earlier].map(name_in_json));
    }

    fn add_object(
        &mut self,
        file: Option<&Path>,
        valid: bool,
        key: Option<String>,
        index: Option<u64>,
    ) {
        let is_hidden = |path| !self.shows_any_name && is_key_as_path(path);
        let file =
            file.map(|path| if is_hidden(path) { HIDDEN.into() } else { name_in_json(path) });
        self.objects.push(json!({ "file": file, "valid": valid, "key": key, "index": index }));
    }

    /// The worst status of all the files.
    pub fn finish(mut self) -> Result<Status> {
        if self.style == Style::Json {
            for object in &mut self.objects {
                let is_reused =
                    object["file"].as_str().is_some_and(|file| self.reused.contains(file));
                object["valid"] = (object["valid"] == true && !is_reused).into();
                object["reused"] = is_reused.into();
            }
            print_json(&self.objects.into())?;
        }
        Ok(self.status)
    }
}

/// A byte that is not UTF-8 is written as a zero, which no name has, and two hex digits.
pub fn name_in_json(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    let text = |chunk: Utf8Chunk<'_>| {
        chunk
            .invalid()
            .iter()
            .fold(chunk.valid().to_owned(), |text, byte| format!("{text}\0{byte:02x}"))
    };
    chunks.map(text).collect()
}
