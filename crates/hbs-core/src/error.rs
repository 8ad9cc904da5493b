//! What can go wrong.

use core::fmt;

/// Why a key, a signature or a request was refused. No variant holds a secret.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The signature is not valid for this message and key, whatever the reason.
    InvalidSignature,
    /// A seed, key, digest or buffer has the wrong size.
    #[non_exhaustive]
    Length {
        /// What was given.
        what: &'static str,
        /// The bytes that it must have.
        expected: usize,
        /// The bytes that it has.
        found: usize,
    },
    /// The parts of a key do not belong together, or it is of another set.
    InvalidKey,
    /// A context has more than 255 bytes.
    ContextTooLong,
    /// The set cannot honour an option: the text names it.
    Unsupported(&'static str),
    /// The message was not the same when it was read again. No signature was made.
    MessageChanged,
    /// A [`Pieces`](crate::Pieces) source could not give its message.
    MessageUnreadable,
    /// The random source failed, or this build has none.
    Randomness,
    /// The key has made all its signatures.
    Exhausted,
    /// The store of a stateful key failed or refused.
    #[cfg(feature = "alloc")]
    Store(alloc::boxed::Box<dyn core::error::Error + Send + Sync>),
    /// Reading the message failed.
    #[cfg(feature = "std")]
    Io(std::io::Error),
}

impl Error {
    #[doc(hidden)]
    pub fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidSignature => f.write_str("the signature is not valid"),
            Self::Length { what, expected, found } => {
                write!(f, "the {what} must have {expected} bytes, and has {found}")
            }
            Self::InvalidKey => f.write_str("the key is damaged: its parts do not belong together"),
            Self::ContextTooLong => f.write_str("a context may have at most 255 bytes"),
            Self::Unsupported(what) => write!(f, "this parameter set does not take {what}"),
            Self::MessageChanged => f.write_str("the message changed while it was being signed"),
            Self::MessageUnreadable => f.write_str("the message could not be read"),
            Self::Randomness => f.write_str("no random bytes could be had"),
            Self::Exhausted => f.write_str("the key has no signatures left; make a new key"),
            #[cfg(feature = "alloc")]
            Self::Store(error) => error.fmt(f),
            #[cfg(feature = "std")]
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {}

#[cfg(feature = "std")]
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Error> for signature::Error {
    #[cfg(feature = "alloc")]
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }

    #[cfg(not(feature = "alloc"))]
    fn from(_: Error) -> Self {
        Self::new()
    }
}
