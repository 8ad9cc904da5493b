//! What can go wrong.

use std::error::Error as _;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use hbs_core::Error as SchemeError;

use crate::conceal::quote_path;

/// What a refusal of a stateful key ends with.
pub(crate) const WAY_ON: &str = "Go on with a spare, or with `hbsig claim --key X.key --from INDEX`, \
                                 where INDEX is past all that any copy of this key has used";

/// Why a request failed. The text names the cause in one line, and never holds a secret.
///
/// The variants say where an error came from, and [`kind`](Self::kind) says what it means.
#[non_exhaustive]
pub enum Error {
    /// The scheme refused, as it does for a signature that is not valid.
    Scheme(SchemeError),
    /// No set of this build has the name.
    #[non_exhaustive]
    UnknownSet {
        /// What was asked for.
        name: String,
        /// The names most like it.
        nearest: Vec<String>,
    },
    /// Bytes are not the kind of key that was wanted.
    Format(String),
    /// The key is encrypted, and no passphrase was given.
    PassphraseNeeded,
    /// The key did not decrypt.
    WrongPassphrase,
    /// The signing state is missing, damaged or another key's.
    State(String),
    /// The request does not apply to this key, or would be unsafe.
    Refused(String),
    /// The operating system refused.
    Io(io::Error),
    /// One of the others, about a file.
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// One of the others, which struck while indices were being moved. Their source no longer has
    /// them, and their destination may not.
    #[non_exhaustive]
    IndicesLost {
        /// How many indices were being moved.
        count: u64,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// The signing state and its journal disagree, so one of them has gone backward.
    RolledBack(String),
    /// A message of a batch was not tried, because an earlier one failed in a way that it would too.
    #[non_exhaustive]
    Skipped {
        /// The kind of that failure, and so of this error.
        kind: ErrorKind,
    },
    /// A file does not have the digest that its [list](crate::list) gives.
    FileChanged,
    /// A file that a list names does not exist.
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
        Store(inner) => inner.downcast_ref().map_or(ErrorKind::Store, Error::kind),
        Io(_) => ErrorKind::Io,
        Length { .. } | InvalidKey | InvalidParameters(_) => ErrorKind::Format,
        MessageChanged | MessageUnreadable => ErrorKind::Message,
        Randomness | OutOfMemory { .. } => ErrorKind::Resources,
        _ => ErrorKind::Refused,
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scheme(error @ SchemeError::RolledBack) => write!(f, "{error}. {WAY_ON}"),
            Self::Scheme(error) => error.fmt(f),
            Self::UnknownSet { name, nearest } => {
                write!(f, "unknown set {name:?}; the nearest are {}", nearest.join(", "))
            }
            Self::Format(text)
            | Self::State(text)
            | Self::RolledBack(text)
            | Self::Refused(text) => f.write_str(text),
            Self::PassphraseNeeded => f.write_str("the key is encrypted, and needs a passphrase"),
            Self::WrongPassphrase => f.write_str("wrong passphrase, or the key is damaged"),
            Self::Io(error) => error.fmt(f),
            Self::File { path, cause } => write!(f, "{}: {cause}", quote_path(path)),
            Self::IndicesLost { count, cause } => {
                write!(f, "{cause}; {count} indices have left their source, and may be lost")
            }
            Self::Skipped { .. } => f.write_str("not signed, because an earlier message failed"),
            Self::FileChanged => f.write_str("the file has changed: its digest is not the list's"),
            Self::FileMissing => f.write_str("the file is in the list, and is missing"),
        }
    }
}

/// This is not derived, because a path may be a key that was given in its place.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({:?}: {self})", self.kind())
    }
}

/// The text of an error is whole, so a report need not print its sources too.
impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Scheme(error) => Some(error),
            Self::Io(error) => Some(error),
            Self::File { cause, .. } | Self::IndicesLost { cause, .. } => Some(&**cause),
            Self::RolledBack(_) => Some(&ROLLED_BACK),
            _ => None,
        }
    }
}

static ROLLED_BACK: SchemeError = SchemeError::RolledBack;

impl From<SchemeError> for Error {
    fn from(error: SchemeError) -> Self {
        Self::Scheme(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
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
