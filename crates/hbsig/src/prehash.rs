//! The digests of HashSLH-DSA.

use hbs_core::internal::constructions::messages::{hash, xof};
use hbs_core::{Message, Options, PreHash};

use crate::error::Error;

/// The digest of `message`, to be signed or verified with [`Options::prehashed`].
pub fn prehash(function: PreHash, mut message: impl Message) -> Result<Vec<u8>, Error> {
    let compute = match function {
        PreHash::Sha224 => hash::<sha2::Sha224>,
        PreHash::Sha256 => hash::<sha2::Sha256>,
        PreHash::Sha384 => hash::<sha2::Sha384>,
        PreHash::Sha512 => hash::<sha2::Sha512>,
        PreHash::Sha512_224 => hash::<sha2::Sha512_224>,
        PreHash::Sha512_256 => hash::<sha2::Sha512_256>,
        PreHash::Sha3_224 => hash::<sha3::Sha3_224>,
        PreHash::Sha3_256 => hash::<sha3::Sha3_256>,
        PreHash::Sha3_384 => hash::<sha3::Sha3_384>,
        PreHash::Sha3_512 => hash::<sha3::Sha3_512>,
        PreHash::Shake128 => xof::<shake::Shake128>,
        PreHash::Shake256 => xof::<shake::Shake256>,
        _ => return Err(hbs_core::Error::Unsupported("this pre-hash").into()),
    };
    let mut digest = vec![0; function.digest_bytes()];
    compute(&[], &mut message, &mut digest)?;
    Ok(digest)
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
