//! The files that must go if their work fails, or if the program is interrupted.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use hbs_core::internal::locked;

static FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// Held for reading while indices are on their way from one store to another.
static MOVING: RwLock<()> = RwLock::new(());

/// A file that is removed when this is dropped, unless it is kept.
#[derive(Debug)]
#[must_use = "the file is removed at once"]
pub struct Unfinished(Option<PathBuf>);

impl Unfinished {
    /// Calls `make`, which creates a file and gives its path. No interrupt falls between the two.
    pub(crate) fn make<T, E>(
        make: impl FnOnce() -> Result<(T, PathBuf), E>,
    ) -> Result<(T, Self), E> {
        let mut files = locked(&FILES);
        let (made, path) = make()?;
        files.push(path.clone());
        Ok((made, Self(Some(path))))
    }

    /// Takes on a file that is about to be written under a name which is known to be free.
    pub(crate) fn expect(path: PathBuf) -> Self {
        locked(&FILES).push(path.clone());
        Self(Some(path))
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.as_deref().expect("only `keep` and `drop` take it")
    }

    /// Lets the file stay.
    pub fn keep(self) {
        Self::keep_all([self]);
    }

    /// Lets these files stay. No interrupt falls between two of them.
    pub(crate) fn keep_all(all: impl IntoIterator<Item = Self>) {
        let mut files = locked(&FILES);
        all.into_iter().for_each(|mut file| drop(file.leave(&mut files)));
    }

    fn leave(&mut self, files: &mut Vec<PathBuf>) -> Option<PathBuf> {
        let path = self.0.take()?;
        files.iter().position(|known| *known == path).map(|at| files.swap_remove(at))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if self.0.is_some()
            && let Some(path) = self.leave(&mut locked(&FILES))
        {
            _ = std::fs::remove_file(path);
        }
    }
}

/// Runs `work`, in the middle of which an interrupt would lose indices.
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _moving = MOVING.read();
    work()
}

/// Removes every unfinished file, and calls `end`, which ends the process before another is made.
/// Indices that are being moved get five seconds to arrive.
pub fn abandon(end: impl FnOnce()) {
    let _moving = (0..500).find_map(|_| {
        MOVING.try_write().inspect_err(|_| std::thread::sleep(Duration::from_millis(10))).ok()
    });
    let files = locked(&FILES);
    files.iter().for_each(|path| drop(std::fs::remove_file(path)));
    end();
}
