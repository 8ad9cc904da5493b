//! What can go wrong.

use std::path::{Path, PathBuf};

/// Why a request failed. The text names the cause in one line, and never holds a secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scheme refused, as it does for a signature that is not valid.
    #[error(transparent)]
    Scheme(#[from] hbs_core::Error),
    /// No set of this build has the name.
    #[error("unknown set {name:?}; the nearest are {}", nearest.join(", "))]
    #[non_exhaustive]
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
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// One of the others, about a file.
    #[error("{path:?}: {cause}")]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: Box<Error>,
    },
}

impl Error {
    /// The error without the name of its file.
    pub fn cause(&self) -> &Self {
        if let Self::File { cause, .. } = self { Self::cause(cause) } else { self }
    }

    /// Whether a signature or chain was checked and is not valid, as opposed to not being checked.
    pub fn is_invalid_signature(&self) -> bool {
        use hbs_core::Error::{InvalidChain, InvalidSignature};
        matches!(self.cause(), Self::Scheme(InvalidSignature | InvalidChain))
    }

    /// For a method of `Store`, which has the core's errors.
    pub(crate) fn of_store(self) -> hbs_core::Error {
        hbs_core::Error::Store(self.into())
    }

    pub(crate) fn format(cause: impl Into<String>) -> Self {
        Self::Format(cause.into())
    }

    pub(crate) fn refused(cause: impl Into<String>) -> Self {
        Self::Refused(cause.into())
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
