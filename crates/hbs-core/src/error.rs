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
    /// A name or a number describes no valid set or budget: the text gives the rule.
    InvalidParameters(&'static str),
    /// A set or a budget is too weak to be secure, and that was not allowed.
    Insecure,
    /// The work would need more room than a limit allows.
    #[non_exhaustive]
    TooLarge {
        /// What there is too little of: `memory` or `disk space`.
        what: &'static str,
        /// The bytes that the work needs.
        needed: u64,
        /// The bytes that it may have.
        limit: u64,
    },
    /// A chain of HBSS keys has a bad link, is cut short or has stray bytes.
    InvalidChain,
    /// An HBSS key has revealed more of its secrets than a monitor allows.
    Overloaded,
    /// The store of a stateful key failed or refused.
    #[cfg(feature = "alloc")]
    Store(alloc::boxed::Box<dyn core::error::Error + Send + Sync>),
    /// Reading the message failed.
    #[cfg(feature = "std")]
    Io(std::io::Error),
    /// The state of a stateful key has gone backward, so that it offered an index which may have
    /// signed. Unlike a failure of the store, this does not pass: a person must say where the
    /// key goes on.
    RolledBack,
    /// The signer holds indices that it reserved in the parent of this process.
    Forked,
    /// The system would not give the memory that the work needs.
    #[non_exhaustive]
    OutOfMemory {
        /// The bytes that were asked for.
        needed: u64,
    },
}

impl Error {
    #[doc(hidden)]
    pub fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }

    #[doc(hidden)]
    pub fn check_room(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed <= limit { Ok(()) } else { Err(Self::TooLarge { what, needed, limit }) }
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
            Self::MessageChanged => f.write_str("the message changed while it was being read"),
            Self::MessageUnreadable => f.write_str("the message could not be read"),
            Self::Randomness => f.write_str("no random bytes could be had"),
            Self::Exhausted => f.write_str("the key has no signatures left"),
            Self::InvalidParameters(rule) => f.write_str(rule),
            Self::Insecure => f.write_str("these parameters are too weak to be secure"),
            Self::TooLarge { what, needed, limit } => {
                write!(
                    f,
                    "this needs {} of {what}, and the limit is {}",
                    Size(*needed),
                    Size(*limit)
                )
            }
            Self::InvalidChain => f.write_str("the chain of keys is not valid"),
            Self::Overloaded => f.write_str("the key has signed too much to be trusted"),
            #[cfg(feature = "alloc")]
            Self::Store(error) => error.fmt(f),
            #[cfg(feature = "std")]
            Self::Io(error) => error.fmt(f),
            Self::RolledBack => f.write_str(
                "the signing state has gone backward, as after restoring a backup or copying a key",
            ),
            Self::Forked => f.write_str(
                "this signer holds indices of the parent process; load the key again after a fork",
            ),
            Self::OutOfMemory { needed } => {
                write!(f, "this needs {} of memory, which the system refused", Size(*needed))
            }
        }
    }
}

/// The text of an error is whole, so a report need not print its source too.
impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            #[cfg(feature = "alloc")]
            Self::Store(error) => Some(&**error),
            #[cfg(feature = "std")]
            Self::Io(error) => Some(error),
            _ => None,
        }
    }
}

/// Such as `32.0 GiB (34359738400 bytes)`.
struct Size(u64);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, power) = (self.0, (self.0.max(1).ilog2() / 10).min(4));
        if power == 0 {
            return write!(f, "{bytes} bytes");
        }
        let unit = ["KiB", "MiB", "GiB", "TiB"][power as usize - 1];
        let tenths = bytes.saturating_mul(10) >> (10 * power);
        write!(f, "{}.{} {unit} ({bytes} bytes)", tenths / 10, tenths % 10)
    }
}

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
