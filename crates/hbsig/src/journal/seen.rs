//! The folder `seen`: a bit for each index in the log, so that no signature has to read the log.
//!
//! All of it follows from the log. Every file ends with its own digest, and one that is damaged or
//! missing has the log read again. A bit is never cleared, so it outlasts a rotation of the log.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::disk::{step, sync_folder};
use crate::error::{About, Error};
use crate::fingerprint::Fingerprint;

const HEADER: &[u8] = b"HBSIG SEEN\0\x01";
/// A page has the bits of this many consecutive indices of one key.
const PAGE_BITS: u64 = 1 << 14;
const PAGE_BYTES: usize = PAGE_BITS as usize / 8;
/// While a long log is read, pages are written once this many are in memory.
const MAX_PAGES_HELD: usize = 1024;
const CHECKPOINT: &str = "checkpoint";

/// How much of the log the pages are known to cover.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Checkpoint {
    pub offset: u64,
    /// What `Log::mark` gave for that offset.
    pub mark: [u8; 32],
    /// How many pages there were.
    pages: u64,
}

/// The folder, while the log is locked.
pub(super) struct Seen {
    folder: PathBuf,
    pub checkpoint: Checkpoint,
    /// The pages that have been read, by name, and whether each has changed since.
    held: BTreeMap<String, ([u8; PAGE_BYTES], bool)>,
    /// Whether some page that was asked for is not on the disk.
    met_absent: bool,
    /// Whether some page that was asked for has lost its bits.
    met_damaged: bool,
}

impl Seen {
    pub fn open(folder: PathBuf) -> Result<Self, Error> {
        fs::create_dir_all(&folder).about(&folder)?;
        let checkpoint = match read::<48>(&folder.join(CHECKPOINT))? {
            Found::Whole(bytes) => {
                let (numbers, mark) = bytes.split_last_chunk().expect("48 bytes");
                let [offset, pages] = [0, 1].map(|i| u64::from_be_bytes(numbers.as_chunks().0[i]));
                Checkpoint { offset, mark: *mark, pages }
            }
            Found::Absent | Found::Damaged => Checkpoint::default(),
        };
        Ok(Self {
            folder,
            checkpoint,
            held: BTreeMap::new(),
            met_absent: false,
            met_damaged: false,
        })
    }

    pub fn contains(&mut self, key: Fingerprint, index: u64) -> Result<bool, Error> {
        let (byte, bit) = place(index);
        Ok(self.page(key, index)?.0[byte] & bit != 0)
    }

    pub fn insert(&mut self, key: Fingerprint, index: u64) -> Result<(), Error> {
        let ((byte, bit), (bits, changed)) = (place(index), self.page(key, index)?);
        // A bit that is set already may come from a signer that died before syncing it.
        (bits[byte], *changed) = (bits[byte] | bit, true);
        Ok(())
    }

    /// Whether the pages asked for so far may lack bits from before the checkpoint.
    pub fn has_lost_bits(&self) -> Result<bool, Error> {
        Ok(self.met_damaged || (self.met_absent && self.count_pages()? < self.checkpoint.pages))
    }

    /// Forgets the checkpoint durably, so that pages can be written before the whole log is read.
    pub fn start_again(&mut self) -> Result<(), Error> {
        self.write_checkpoint(Checkpoint::default(), true)
    }

    /// Writes pages out if too many are in memory. Only a reading of the whole log may call this.
    pub fn make_room(&mut self) -> Result<(), Error> {
        if self.held.len() < MAX_PAGES_HELD { Ok(()) } else { self.write_pages() }
    }

    /// Stores the pages durably, and then that they cover the log up to `offset`. That need not be
    /// synced: an older checkpoint only has some lines read again.
    ///
    /// If the checkpoint was `behind` the log, a signer may have died just after making a page.
    pub fn save(&mut self, offset: u64, mark: [u8; 32], behind: bool) -> Result<(), Error> {
        self.write_pages()?;
        let mut pages = self.checkpoint.pages;
        if self.met_absent || behind {
            sync_folder(&self.folder).about(&self.folder)?;
            pages = self.count_pages()?;
        }
        self.write_checkpoint(Checkpoint { offset, mark, pages }, false)
    }

    fn write_checkpoint(&mut self, checkpoint: Checkpoint, durably: bool) -> Result<(), Error> {
        if checkpoint == std::mem::replace(&mut self.checkpoint, checkpoint) {
            return Ok(());
        }
        let numbers = [checkpoint.offset, checkpoint.pages].map(u64::to_be_bytes);
        let body = [numbers.as_flattened(), &checkpoint.mark].concat();
        write(&self.folder.join(CHECKPOINT), &body, durably)
    }

    fn write_pages(&mut self) -> Result<(), Error> {
        let mut changed = std::mem::take(&mut self.held).into_iter().filter(|(_, page)| page.1);
        changed.try_for_each(|(name, (bits, _))| write(&self.folder.join(name), &bits, true))
    }

    fn page(
        &mut self,
        key: Fingerprint,
        index: u64,
    ) -> Result<&mut ([u8; PAGE_BYTES], bool), Error> {
        match self.held.entry(format!("{key}-{}", index / PAGE_BITS)) {
            Entry::Occupied(held) => Ok(held.into_mut()),
            Entry::Vacant(place) => {
                let found = read(&self.folder.join(place.key()))?;
                self.met_absent |= matches!(found, Found::Absent);
                self.met_damaged |= matches!(found, Found::Damaged);
                let bits = if let Found::Whole(bits) = found { bits } else { [0; PAGE_BYTES] };
                Ok(place.insert((bits, false)))
            }
        }
    }

    fn count_pages(&self) -> Result<u64, Error> {
        let entries = self.folder.read_dir().about(&self.folder)?.flatten();
        Ok(entries.filter(|entry| entry.file_name() != CHECKPOINT).count() as u64)
    }
}

/// The byte of its page that has the bit of `index`, and that bit.
fn place(index: u64) -> (usize, u8) {
    ((index % PAGE_BITS / 8) as usize, 1 << (index % 8))
}

enum Found<const LEN: usize> {
    Whole([u8; LEN]),
    Absent,
    Damaged,
}

fn seal(body: &[u8]) -> Vec<u8> {
    [HEADER, body, &Sha256::digest(body)].concat()
}

fn read<const LEN: usize>(path: &Path) -> Result<Found<LEN>, Error> {
    let mut bytes = Vec::new();
    let limit = (HEADER.len() + LEN + 32) as u64;
    match File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Found::Absent),
        other => other.about(path)?,
    };
    let body = bytes.get(HEADER.len()..).and_then(<[u8]>::first_chunk::<LEN>);
    Ok(body.filter(|body| seal(*body) == bytes).map_or(Found::Damaged, |body| Found::Whole(*body)))
}

/// Writes in place: a rename would cost a sync of the folder too, and a torn file is noticed.
fn write(path: &Path, body: &[u8], durably: bool) -> Result<(), Error> {
    let write = || {
        if path.is_symlink() {
            fs::remove_file(path)?;
        }
        let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
        step(|| file.write_all(&seal(body)))?;
        if durably { step(|| file.sync_data()) } else { Ok(()) }
    };
    write().about(path)
}
