//! Reading a list of digests, and checking the files that it names.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Error, Result, ensure};
use hbsig::list::{DigestList, MAX_BYTES};
use hbsig::{HashFunction, Settings};

use crate::input::open;
use crate::output::{note, show};
use crate::paths::is_standard_input;
use crate::progress::{self, Task};
use crate::report::{Report, Style, Voucher};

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
    pub folder: &'a Path,
    /// Whether an option named the hash.
    is_hash_given: bool,
}

impl<'a> ListFile<'a> {
    pub fn parse(path: &'a Path, bytes: &[u8], hash: Option<HashFunction>) -> Result<Self> {
        let list = DigestList::parse(bytes, hash).with_context(|| show(path))?;
        Ok(Self { list, folder: folder_of(path), is_hash_given: hash.is_some() })
    }

    /// Hashes each file, and answers for it.
    pub fn check(
        &self,
        voucher: Option<Voucher<'_>>,
        settings: &Settings,
        report: &mut Report,
    ) -> Result<()> {
        let answers = match report.style {
            Style::Quiet => self.list.check(self.folder, settings),
            _ => self.list.check(self.folder, &progress::shown(settings.clone(), Task::Hashing)),
        };
        let has_changed = |answer: &_| matches!(answer, Err(hbsig::Error::FileChanged));
        let all_differ = answers.len() > 1 && answers.iter().all(has_changed);
        for (entry, answer) in self.list.entries().iter().zip(answers) {
            let file = self.folder.join(entry.name());
            match answer {
                Ok(()) => report.pass(Some(&file), voucher)?,
                Err(error) => report.fail(Some(&file), Error::new(error).context(show(&file))),
            }
        }
        if all_differ && !self.is_hash_given {
            let hash = self.list.entries()[0].hash();
            note(format_args!("every file differs; if the list is not of {hash}, give --alg"));
        }
        Ok(())
    }
}
