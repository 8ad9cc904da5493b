//! Random bytes, with failure as an error.

use rand_core::TryCryptoRng;

use crate::error::Error;

/// Fills `bytes` from the caller's generator.
pub fn from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R, bytes: &mut [u8]) -> Result<(), Error> {
    rng.try_fill_bytes(bytes).map_err(|_| Error::Randomness)
}

/// Fills `bytes` from the operating system.
#[cfg(feature = "getrandom")]
pub fn from_system(bytes: &mut [u8]) -> Result<(), Error> {
    getrandom::fill(bytes).map_err(|_| Error::Randomness)
}

/// Fails: this build cannot ask the operating system.
#[cfg(not(feature = "getrandom"))]
pub fn from_system(_: &mut [u8]) -> Result<(), Error> {
    Err(Error::Randomness)
}

/// Calls `then` on `len` bytes from `fill`, at most 192, and wipes them.
pub fn with_seed<T>(
    len: usize,
    fill: impl FnOnce(&mut [u8]) -> Result<(), Error>,
    then: impl FnOnce(&[u8]) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut seed = zeroize::Zeroizing::new([0; 192]);
    fill(&mut seed[..len])?;
    then(&seed[..len])
}
