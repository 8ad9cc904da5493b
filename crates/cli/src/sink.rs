//! Where a signature, a list or a key is written, and what it may replace there.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use hbs_core::internal::locked;
use hbsig::Set;
use hbsig::files::{Draft, Role, check_free, folder, sync_names};
use hbsig::list::DigestList;
use zeroize::Zeroizing;

use crate::output::show;
use crate::paths::{
    FileId, descriptor, duplicate, identities, identity, identity_of_open, is_standard,
};
use crate::signature_file::{has_signature_length, has_signature_name};

/// More than the longest signature of any set, and than any key file.
const EXAMINED: u64 = 4 << 20;

/// A place for output that is known to be writable before an index is spent on it.
pub enum Sink {
    /// A descriptor, device or pipe, which is written to and never replaced.
    Stream(File),
    File(Draft),
}

impl Sink {
    /// A stream, or a file that does not exist yet. `binary` output is kept from a terminal.
    pub fn for_new_file(path: &Path, binary: bool) -> Result<Self> {
        if let Some(stream) = stream(path, binary)? {
            return Ok(Self::Stream(stream));
        }
        check_free(path)?;
        Ok(Self::File(Draft::new(path, Role::Output)?))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), hbsig::Error> {
        match self {
            Self::Stream(file) => Ok(file.write_all(bytes)?),
            Self::File(draft) => draft.write(bytes),
        }
    }

    /// Writes the signature for `path`. A stream is then done, and a file has still to be named.
    pub fn take_signature(mut self, path: &Path, signature: &[u8]) -> Result<Option<Draft>> {
        let written = self.write(signature);
        match self {
            Self::File(draft) => Ok(written.map(|()| Some(draft))?),
            Self::Stream(_) if is_standard(path) => {
                written.map(|()| None).context("standard output")
            }
            Self::Stream(_) => written.map(|()| None).with_context(|| show(path)),
        }
    }

    /// Gives a file its name, unless that has been taken meanwhile.
    pub fn create(self) -> Result<()> {
        if let Self::File(draft) = self {
            draft.create()?.keep();
        }
        Ok(())
    }
}

/// The stream that `path` names, or `None` if it names an ordinary file or nothing.
fn stream(path: &Path, binary: bool) -> Result<Option<File>> {
    if is_standard(path) {
        let garbles = binary && io::stdout().is_terminal();
        ensure!(!garbles, "binary output would garble the terminal; use --out");
        return duplicate(io::stdout()).map(Some).context("standard output");
    }
    let opened = match (descriptor(path), path.metadata()) {
        (Some(1), _) => duplicate(io::stdout()),
        (Some(2), _) => duplicate(io::stderr()),
        (Some(3..), _) => File::options().append(true).open(path),
        #[cfg(unix)]
        (_, Ok(metadata))
            if std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type()) =>
        {
            bail!("{}: this is a disk, and is never overwritten", show(path))
        }
        (_, Ok(metadata)) if !metadata.is_file() => File::options().write(true).open(path),
        (_, Err(error)) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => return Ok(None),
    };
    opened.map(Some).with_context(|| show(path))
}

/// Whether standard output was closed when the program started. Rust's runtime then opens
/// `/dev/null` there for reading and writing, where a shell would open it for writing alone.
fn is_output_closed() -> bool {
    #[cfg(unix)]
    return {
        use rustix::fs::{OFlags, fcntl_getfl, fstat, stat};
        let (ours, null) = (fstat(io::stdout()), stat("/dev/null"));
        matches!((ours, null), (Ok(a), Ok(b)) if (a.st_dev, a.st_ino) == (b.st_dev, b.st_ino))
            && fcntl_getfl(io::stdout()).is_ok_and(|flags| flags & OFlags::RWMODE == OFlags::RDWR)
    };
    #[cfg(not(unix))]
    false
}

/// What `sign` writes. Each replaces only its like.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Signature,
    List,
}

/// The rules for what one run of `sign` writes.
pub struct Destinations {
    set: Set,
    /// The files that the run reads.
    inputs: BTreeSet<FileId>,
    /// The folders in which outputs have got their names. One sync of a folder serves them all.
    renamed: Mutex<BTreeSet<PathBuf>>,
}

impl Destinations {
    pub fn new<'a>(set: &Set, inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { set: set.clone(), inputs: identities(inputs), renamed: Mutex::default() }
    }

    /// Checks and opens the place of a signature.
    pub fn open(&self, path: &Path) -> Result<Sink> {
        let Some(stream) = stream(path, true)? else {
            return self.draft(path, Output::Signature).map(Sink::File);
        };
        let is_input = identity_of_open(&stream).is_some_and(|file| self.inputs.contains(&file));
        ensure!(
            !is_input,
            "{}: the signature would be written into an input of this run",
            show(path)
        );
        let wastes_an_index = self.set.is_stateful() && is_standard(path) && is_output_closed();
        ensure!(!wastes_an_index, "standard output is closed, so the signature would be lost");
        Ok(Sink::Stream(stream))
    }

    /// Writes a signature to the place that `open` gave for `path`, durably.
    pub fn finish(&self, sink: Sink, path: &Path, signature: &[u8]) -> Result<()> {
        if let Some(draft) = sink.take_signature(path, signature)? {
            draft.sync()?;
            self.replace(draft, path, Output::Signature)?;
        }
        self.sync()
    }

    /// Starts a file that may take the place of whatever is at `path`.
    pub fn draft(&self, path: &Path, output: Output) -> Result<Draft> {
        self.check_replaceable(path, output).with_context(|| show(path))?;
        Ok(Draft::new(path, Role::Output)?)
    }

    /// Gives the draft of `path`, which has been synced, its name.
    pub fn replace(&self, draft: Draft, path: &Path, output: Output) -> Result<()> {
        // Signing may have taken long enough for another file to arrive.
        self.check_replaceable(path, output).with_context(|| show(path))?;
        locked(&self.renamed).insert(folder(path).into());
        Ok(draft.rename()?)
    }

    /// Makes the names of the files so far durable.
    pub fn sync(&self) -> Result<()> {
        Ok(std::mem::take(&mut *locked(&self.renamed))
            .iter()
            .try_for_each(|path| sync_names(path))?)
    }

    /// A link is judged by what it leads to, though it is the link that is replaced.
    fn check_replaceable(&self, path: &Path, output: Output) -> Result<()> {
        let is_named_so = output == Output::Signature && has_signature_name(path);
        let metadata = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                ensure!(
                    is_named_so || !path.is_symlink(),
                    "this is a broken link, and is never overwritten"
                );
                return Ok(());
            }
            other => other?,
        };
        ensure!(metadata.is_file(), "this is not an ordinary file, and is never overwritten");
        ensure!(
            !self.inputs.contains(&identity(path)?),
            "the output would replace an input of this run"
        );

        let mut contents =
            Zeroizing::new(Vec::with_capacity(metadata.len().min(EXAMINED) as usize + 1));
        File::open(path)
            .and_then(|file| file.take(EXAMINED).read_to_end(&mut contents))
            .context("this cannot be read, so it is not overwritten")?;
        if let Some(what) = hbsig::files::key_material(&contents) {
            bail!("this is {what}, and is never overwritten");
        }
        match output {
            _ if contents.is_empty() => {}
            Output::Signature => ensure!(
                is_named_so || has_signature_length(&self.set, metadata.len()),
                "this is not a signature, by its name or its length, and is never overwritten"
            ),
            Output::List => ensure!(
                starts_as_list(&contents),
                "this is not a list of digests, and is never overwritten"
            ),
        }
        Ok(())
    }
}

/// Whether the lines that were examined, but for one that was cut short, are those of a list.
fn starts_as_list(contents: &[u8]) -> bool {
    let is_cut = contents.len() as u64 == EXAMINED;
    let end = contents.iter().rposition(|&byte| byte == b'\n').filter(|_| is_cut);
    DigestList::parse(&contents[..end.unwrap_or(contents.len())], None).is_ok()
}
