//! The digests of HashSLH-DSA.

use hbs_core::{Message, Options, PreHash};

use crate::error::Error;
use crate::hash_function::HashFunction;

/// The digest of `message`, to be signed or verified with [`Options::prehashed`].
pub fn prehash(function: PreHash, message: impl Message) -> Result<Vec<u8>, Error> {
    HashFunction::from(function).digest(message)
}

/// Calls `then` on the message and options as they are, or on the message's digest if the key's
/// identifier names a pre-hash and the caller has not applied it.
pub(crate) fn as_key_demands<T>(
    demanded: Option<PreHash>,
    message: &mut dyn Message,
    options: &Options<'_>,
    then: impl FnOnce(&mut dyn Message, &Options<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    check_demand(demanded, options)?;
    match (demanded, options.prehash()) {
        (Some(hash), None) => then(&mut &prehash(hash, message)?, &options.prehashed(hash)),
        _ => then(message, options),
    }
}

/// Refuses another pre-hash than the one that the key's identifier names.
pub(crate) fn check_demand(demanded: Option<PreHash>, options: &Options<'_>) -> Result<(), Error> {
    match demanded.zip(options.prehash()) {
        Some((hash, other)) if hash != other => {
            Err(Error::refused(format!("this key is for the pre-hash {} only", hash.name())))
        }
        _ => Ok(()),
    }
}
