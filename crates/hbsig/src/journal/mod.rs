//! A record of every signature, kept apart from the key, that refuses an index which it has seen.

mod log;
mod seen;

use std::path::{Path, PathBuf};

pub(crate) use self::log::Entry;
use self::log::Log;
use self::seen::Seen;
use crate::disk::sync_folder;
use crate::error::{About, Error};

/// The name of the log within the journal's folder.
const LOG: &str = "log.jsonl";
/// The name of the folder that says which indices are in the log.
const SEEN: &str = "seen";

/// The files of the journal in `folder`, which signing changes.
pub fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let seen = folder.join(SEEN).read_dir().into_iter().flatten().flatten();
    seen.map(|entry| entry.path()).chain([folder.join(LOG)])
}

/// A journal's folder. Any number of keys, threads and processes can share one.
pub(crate) struct Journal {
    folder: PathBuf,
}

impl Journal {
    /// Makes the folder if need be. One that will not do is refused now, before an index is spent.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let is_new = !folder.join(LOG).exists();
        std::fs::create_dir_all(folder).about(folder)?;
        let journal = Self { folder: folder.canonicalize().about(folder)? };
        journal.update(None)?;
        if is_new {
            sync_folder(&journal.folder).about(folder)?;
            // Some of these may be new too. One that cannot be opened is not of our making.
            journal.folder.ancestors().skip(1).for_each(|parent| drop(sync_folder(parent)));
        }
        Ok(journal)
    }

    /// Logs a signature durably, unless its index has been seen.
    pub fn record(&self, entry: &Entry<'_>) -> Result<(), Error> {
        self.update(Some(entry))
    }

    /// Brings the bits up to date with the log, and adds `entry` to both.
    fn update(&self, entry: Option<&Entry<'_>>) -> Result<(), Error> {
        let path = self.folder.join(LOG);
        let mut log = Log::lock(&path).about(&path)?;
        let mut seen = Seen::open(self.folder.join(SEEN))?;
        let wanted = entry.and_then(|entry| Some((entry.key, entry.index?)));

        let seen::Checkpoint { offset, mark, .. } = seen.checkpoint;
        let mut end = None;
        if offset > 0 && log.mark(offset).about(&path)? == mark {
            end = Some(log.replay(offset, &mut |key, index| seen.insert(key, index)).about(&path)?);
            wanted.map(|(key, index)| seen.contains(key, index)).transpose()?;
        }
        let mut end = match end {
            Some(end) if !seen.has_lost_bits()? => end,
            _ => {
                seen.start_again()?;
                let mut insert =
                    |key, index| seen.make_room().and_then(|()| seen.insert(key, index));
                log.replay(0, &mut insert).about(&path)?
            }
        };

        let behind = end != seen.checkpoint.offset;
        if let Some((key, index)) = wanted {
            if seen.contains(key, index)? {
                return Err(Error::Repeated { index });
            }
            seen.insert(key, index)?;
        }
        if let Some(entry) = entry {
            end = log.append(entry).about(&path)?;
        }
        seen.save(end, log.mark(end).about(&path)?, behind)
    }
}
