//! Reading a list of digests, and checking the files that it names.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use hbsig::files::folder;
use hbsig::list::{DigestList, MAX_BYTES};
use hbsig::{HashFunction, Settings};

use crate::input::open;
use crate::output::{note, show, show_plainly};
use crate::paths::{identity, is_standard_input};
use crate::progress::{self, Task};
use crate::report::{Report, SignedBy, Style};
use crate::status::NotValid;

/// The bytes of a list.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let (file, limit, mut bytes) = (open(path)?, MAX_BYTES as u64, Vec::new());
    let check = |len: u64| {
        ensure!(len <= limit, "{}: a list has at most {} MiB", show(path), limit >> 20);
        Ok(())
    };
    check(file.metadata().map_or(0, |metadata| metadata.len()))?;
    check(file.take(limit + 1).read_to_end(&mut bytes).with_context(|| show(path))? as u64)?;
    Ok(bytes)
}

/// The folder in which a list's names are found. It is empty if that is the current one, as it is
/// for a list that comes through a pipe.
pub fn folder_of(path: &Path) -> &Path {
    let is_piped = is_standard_input(path) || path.metadata().is_ok_and(|found| !found.is_file());
    path.parent().filter(|_| !is_piped).unwrap_or(Path::new(""))
}

/// A list, and where it came from.
pub struct ListFile<'a> {
    pub list: DigestList,
    path: &'a Path,
    pub folder: &'a Path,
    /// Whether an option named the hash.
    is_hash_given: bool,
}

impl<'a> ListFile<'a> {
    pub fn parse(path: &'a Path, bytes: &[u8], hash: Option<HashFunction>) -> Result<Self> {
        let list = DigestList::parse(bytes, hash).with_context(|| show(path))?;
        Ok(Self { list, path, folder: folder_of(path), is_hash_given: hash.is_some() })
    }

    /// Hashes each file, and answers for it.
    pub fn check(
        &self,
        signed_by: Option<SignedBy<'_>>,
        settings: &Settings,
        report: &mut Report,
    ) -> Result<()> {
        let answers = match report.style {
            Style::Quiet => self.list.check(self.folder, settings),
            _ => self.list.check(self.folder, &progress::shown(settings.clone(), Task::Hashing)),
        };
        report.shows_any_name = true;
        let has_changed = |answer: &_| matches!(answer, Err(hbsig::Error::FileChanged));
        let all_differ = answers.len() > 1 && answers.iter().all(has_changed);
        for (entry, answer) in self.list.entries().iter().zip(answers) {
            let file = self.folder.join(entry.name());
            match answer {
                Ok(()) => report.pass(Some(&file), signed_by)?,
                Err(error) => {
                    let error = match self.explain(entry.name(), &error) {
                        Some(cause) => Error::new(NotValid(cause)),
                        None => Error::new(error),
                    };
                    report.fail(Some(&file), error.context(show_plainly(&file)));
                }
            }
        }
        report.shows_any_name = false;
        if all_differ && !self.is_hash_given {
            let hash = self.list.entries()[0].hash();
            note(format_args!("every file differs; if the list is not of {hash}, give --alg"));
        }
        Ok(())
    }

    /// What is wrong with the list itself, if that is why a file fails. No other file is taken in
    /// the place of the one that was named.
    fn explain(&self, name: &Path, error: &hbsig::Error) -> Option<String> {
        let is_there = |other: &Path| other != name && self.folder.join(other).is_file();
        let text = name.to_string_lossy();
        let cause = match error {
            hbsig::Error::FileChanged
                if identity(&self.folder.join(name)).ok()? == identity(self.path).ok()? =>
            {
                return Some(
                    "the list names itself, which can never match; make it again without".into(),
                );
            }
            hbsig::Error::FileMissing if is_there(text.replace('\\', "/").as_ref()) => {
                "its name has a backslash, as on Windows, where / must separate folders"
            }
            hbsig::Error::FileMissing if is_there(text.trim().as_ref()) => {
                "its name there has stray spaces"
            }
            hbsig::Error::FileMissing
                if (1..name.iter().count())
                    .any(|above| is_there(&PathBuf::from_iter(name.iter().skip(above)))) =>
            {
                "names are relative to the list's own folder, and this one starts above it"
            }
            _ => return None,
        };
        Some(format!("{error}: {cause}"))
    }
}

/// Whether `file` is named as a signature of the list at `list`, by any signer or tool.
pub fn is_signature_of(list: &Path, file: &Path) -> bool {
    let (Some(start), Some(name)) = (list.file_name(), file.file_name()) else { return false };
    let is_named_so = name
        .as_encoded_bytes()
        .strip_prefix(start.as_encoded_bytes())
        .is_some_and(|rest| matches!(rest, [b'.' | b'-' | b'_', ..]));
    let ends_so = |end: &OsStr| {
        ["sig", "asc", "gpg", "minisig", "p7s", "sign"]
            .iter()
            .any(|known| end.eq_ignore_ascii_case(known))
    };
    let signed = file.with_extension("");
    is_named_so
        && file.extension().is_some_and(ends_so)
        && (signed.file_name() == Some(start) || !signed.exists())
        && identity(folder(file)).ok() == identity(folder(list)).ok()
}
