//! What can go wrong.

use std::error::Error as _;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use hbs_core::Error as SchemeError;

use crate::conceal::quote_path;

/// What a refusal of a stateful key ends with.
pub(crate) const WAY_ON: &str = "Go on with a spare, or with `hbsig claim --key X.key --from INDEX`, \
                                 where INDEX is past all that any copy of this key has used";

/// Why a request failed. The text names the whole cause in one line, and never holds a secret.
///
/// The variants say where an error came from, and [`kind`](Self::kind) says what it means.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scheme refused, as it does for a signature that is not valid.
    #[error("{0}{advice}", advice = way_on(.0))]
    Scheme(#[source] SchemeError),
    /// No set of this build has the name.
    #[non_exhaustive]
    #[error("unknown set {name:?}; the nearest are {}", nearest.join(", "))]
    UnknownSet {
        /// What was asked for.
        name: String,
        /// The names most like it.
        nearest: Vec<String>,
    },
    /// Bytes are not the kind of key that was wanted.
    #[error("{0}")]
    Format(String),
    /// The key is encrypted, and no passphrase was given.
    #[error("the key is encrypted, and needs a passphrase")]
    PassphraseNeeded,
    /// The key did not decrypt.
    #[error("wrong passphrase, or the key is damaged")]
    WrongPassphrase,
    /// The signing state is missing, damaged or another key's.
    #[error("{0}")]
    State(String),
    /// The request does not apply to this key, or would be unsafe.
    #[error("{0}")]
    Refused(String),
    /// The operating system refused.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// One of the others, about a file.
    #[non_exhaustive]
    #[error("{}: {cause}", quote_path(path))]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        #[source]
        cause: Box<Error>,
    },
    /// One of the others, which struck while indices were being moved. Their source no longer has
    /// them, and their destination may not.
    #[non_exhaustive]
    #[error("{cause}; {count} indices have left their source, and may be lost")]
    IndicesLost {
        /// How many indices were being moved.
        count: u64,
        /// What went wrong.
        #[source]
        cause: Box<Error>,
    },
    /// The signing state and its journal disagree, so one of them has gone backward.
    #[error("{0}")]
    RolledBack(String),
    /// A message of a batch was not tried, because an earlier one failed in a way that it would too.
    #[non_exhaustive]
    #[error("not signed, because an earlier message failed")]
    Skipped {
        /// The kind of that failure, and so of this error.
        kind: ErrorKind,
    },
    /// A file does not have the digest that its [list](crate::list) gives.
    #[error("the file has changed: its digest is not the list's")]
    FileChanged,
    /// A file that a list names does not exist.
    #[error("the file is in the list, and is missing")]
    FileMissing,
}

/// What an [`Error`] means for its caller. One fault has one kind, whichever call met it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A signature, a chain or a file of a list was checked, and is not valid.
    InvalidSignature,
    /// The key has made all its signatures.
    Exhausted,
    /// The state has gone backward, and the key is refused until it is claimed.
    RolledBack,
    /// The signing state or its journal is missing, damaged or another key's, or the key has never
    /// been claimed.
    State,
    /// A store other than a file failed or could not be reached. A later call may succeed.
    Store,
    /// The operating system refused. [`Error::find`] gives its `std::io::Error`.
    Io,
    /// The key needs a passphrase, or another one.
    Passphrase,
    /// A name, a key or some other input is not what was wanted.
    Format,
    /// The request does not apply to this key, would be unsafe, or is beyond a limit.
    Refused,
    /// The message changed, or could not be read.
    Message,
    /// The system gave no memory or no random bytes.
    Resources,
}

impl Error {
    /// The error without the name of its file, or the count of lost indices.
    pub fn cause(&self) -> &Self {
        match self {
            Self::File { cause, .. } | Self::IndicesLost { cause, .. } => Self::cause(cause),
            _ => self,
        }
    }

    /// What the error means.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Scheme(error) => kind_of(error),
            Self::UnknownSet { .. } | Self::Format(_) => ErrorKind::Format,
            Self::PassphraseNeeded | Self::WrongPassphrase => ErrorKind::Passphrase,
            Self::State(_) => ErrorKind::State,
            Self::Refused(_) => ErrorKind::Refused,
            Self::Io(_) => ErrorKind::Io,
            Self::File { cause, .. } | Self::IndicesLost { cause, .. } => cause.kind(),
            Self::RolledBack(_) => ErrorKind::RolledBack,
            Self::Skipped { kind } => *kind,
            Self::FileChanged | Self::FileMissing => ErrorKind::InvalidSignature,
        }
    }

    /// The first error of type `E` among the sources of this one, such as a `std::io::Error` or the
    /// error of the database client.
    pub fn find<E: std::error::Error + 'static>(&self) -> Option<&E> {
        std::iter::successors(self.source(), |&error| error.source())
            .find_map(|error| error.downcast_ref())
    }

    /// Whether a signature, a chain or a file of a list was checked and is not valid, as opposed to
    /// not being checked.
    pub fn is_invalid_signature(&self) -> bool {
        self.kind() == ErrorKind::InvalidSignature
    }

    /// Converts it for a method of `Store`, which has the core's errors.
    pub(crate) fn of_store(self) -> SchemeError {
        match self {
            Self::Scheme(error) => error,
            other => SchemeError::Store(other.into()),
        }
    }

    pub(crate) fn format(cause: impl Into<String>) -> Self {
        Self::Format(cause.into())
    }

    pub(crate) fn refused(cause: impl Into<String>) -> Self {
        Self::Refused(cause.into())
    }

    pub(crate) fn losing(self, count: u64) -> Self {
        Self::IndicesLost { count, cause: self.into() }
    }
}

fn kind_of(error: &SchemeError) -> ErrorKind {
    use SchemeError::*;
    match error {
        InvalidSignature | InvalidChain => ErrorKind::InvalidSignature,
        Exhausted => ErrorKind::Exhausted,
        RolledBack => ErrorKind::RolledBack,
        Store(_) => ErrorKind::Store,
        Io(_) => ErrorKind::Io,
        Length { .. } | InvalidKey | InvalidParameters(_) => ErrorKind::Format,
        MessageChanged | MessageUnreadable => ErrorKind::Message,
        Randomness | OutOfMemory { .. } => ErrorKind::Resources,
        _ => ErrorKind::Refused,
    }
}

fn way_on(error: &SchemeError) -> String {
    if let SchemeError::RolledBack = error { format!(". {WAY_ON}") } else { String::new() }
}

/// This is not derived, because a path may be a key that was given in its place.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({:?}: {self})", self.kind())
    }
}

/// An error that has passed through the core, as that of a store does, comes out as it went in.
impl From<SchemeError> for Error {
    fn from(error: SchemeError) -> Self {
        match error {
            SchemeError::Store(inner) => inner
                .downcast()
                .map_or_else(|other| Self::Scheme(SchemeError::Store(other)), |own| *own),
            other => Self::Scheme(other),
        }
    }
}

impl From<Error> for hbs_core::signature::Error {
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }
}

/// Names the file that a failure is about, unless it names one already.
pub(crate) trait About<T> {
    fn about(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Into<Error>> About<T> for Result<T, E> {
    fn about(self, path: &Path) -> Result<T, Error> {
        self.map_err(|error| match error.into() {
            named @ Error::File { .. } => named,
            cause => Error::File { path: path.into(), cause: cause.into() },
        })
    }
}
