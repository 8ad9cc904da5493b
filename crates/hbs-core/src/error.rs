//! What can go wrong.

use core::fmt;

/// Why a key, a signature or a request was refused. No variant holds a secret.
///
/// The text of an error is whole, so a report need not print its source too.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The signature is not valid for this message and key, whatever the reason.
    #[error("the signature is not valid")]
    InvalidSignature,
    /// A seed, key, digest or buffer has the wrong size.
    #[non_exhaustive]
    #[error("the {what} must have {expected} bytes, and has {found}")]
    Length {
        /// What was given.
        what: &'static str,
        /// The bytes that it must have.
        expected: usize,
        /// The bytes that it has.
        found: usize,
    },
    /// The parts of a key do not belong together, or it is of another set.
    #[error("the key is damaged: its parts do not belong together")]
    InvalidKey,
    /// A context has more than 255 bytes.
    #[error("a context may have at most 255 bytes")]
    ContextTooLong,
    /// The set cannot honour an option: the text names it.
    #[error("this parameter set does not take {0}")]
    Unsupported(&'static str),
    /// The message was not the same when it was read again. No signature was made.
    #[error("the message changed while it was being read")]
    MessageChanged,
    /// A [`Pieces`](crate::Pieces) source could not give its message.
    #[error("the message could not be read")]
    MessageUnreadable,
    /// A signature that is read in pieces could not be read.
    #[error("the signature could not be read")]
    SignatureUnreadable,
    /// The random source failed, or this build has none.
    #[error("no random bytes could be had")]
    Randomness,
    /// The key has made all its signatures.
    #[error("the key has no signatures left")]
    Exhausted,
    /// A name or a number describes no valid set or budget: the text gives the rule.
    #[error("{0}")]
    InvalidParameters(&'static str),
    /// A set or a budget is too weak to be secure, and that was not allowed.
    #[error("these parameters are too weak to be secure")]
    Insecure,
    /// The work would need more room than a limit allows.
    #[non_exhaustive]
    #[error("this needs {} of {what}, and the limit is {}", Size(*needed), Size(*limit))]
    TooLarge {
        /// What there is too little of: `memory` or `disk space`.
        what: &'static str,
        /// The bytes that the work needs.
        needed: u64,
        /// The bytes that it may have.
        limit: u64,
    },
    /// A chain of HBSS keys has a bad link, is cut short or has stray bytes.
    #[error("the chain of keys is not valid")]
    InvalidChain,
    /// An HBSS key has revealed more of its secrets than a monitor allows.
    #[error("the key has signed too much to be trusted")]
    Overloaded,
    /// The store of a stateful key failed or refused.
    #[cfg(feature = "alloc")]
    #[error("{0}")]
    Store(#[source] alloc::boxed::Box<dyn core::error::Error + Send + Sync>),
    /// Reading the message failed.
    #[cfg(feature = "std")]
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// The state of a stateful key has gone backward, so that it offered an index which may have
    /// signed. Unlike a failure of the store, this does not pass: a person must say where the
    /// key goes on.
    #[error("the signing state has gone backward, as after restoring a backup or copying a key")]
    RolledBack,
    /// The signer holds indices that it reserved in the parent of this process.
    #[error("this signer holds indices of the parent process; load the key again after a fork")]
    Forked,
    /// The system would not give the memory that the work needs.
    #[non_exhaustive]
    #[error("this needs {} of memory, which the system refused", Size(*needed))]
    OutOfMemory {
        /// The bytes that were asked for.
        needed: u64,
    },
}

impl Error {
    /// [`Self::Length`], unless the two are equal.
    #[inline]
    pub fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }

    /// [`Self::TooLarge`], unless `needed` is within `limit`.
    pub fn check_room(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed <= limit { Ok(()) } else { Err(Self::TooLarge { what, needed, limit }) }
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
