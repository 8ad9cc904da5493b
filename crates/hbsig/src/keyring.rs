//! Verifying under any of several keys.

use hbs_core::{Error as SchemeError, Message, Options};

use crate::error::Error;
use crate::public::PublicKey;

/// Public keys of any sets, of which a signature needs one: the old and the new key during a
/// rotation, or those of several maintainers.
///
/// A signature does not name its key, so each key that it could be of is tried in order, and reads
/// the message anew. A key that cannot take the options is passed over.
///
/// ```
/// use hbsig::{Keyring, Options, SecretKey, Settings};
///
/// let generate = || SecretKey::generate(&"SLH-DSA-SHA2-128f".parse()?, &Settings::new());
/// let (old, new) = (generate()?, generate()?);
/// let keyring = Keyring::from_iter([old.public_key()?, new.public_key()?]);
///
/// let signature = new.into_signer()?.sign("2.0", &Options::new())?;
/// assert_eq!(keyring.verify("2.0", &signature, &Options::new())?, 1);
/// # Ok::<(), hbsig::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Keyring(Vec<PublicKey>);

impl Keyring {
    /// The keys, in order.
    pub fn keys(&self) -> &[PublicKey] {
        &self.0
    }

    /// Gives the place of the first key under which the signature is valid.
    pub fn verify(
        &self,
        message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<usize, Error> {
        self.verify_batch([(message, signature)], options).remove(0)
    }

    /// `verify` for pairs of message and signature, as [`PublicKey::verify_batch`] does it.
    pub fn verify_batch<'s, M: Message>(
        &self,
        signed: impl IntoIterator<Item = (M, &'s [u8])>,
        options: &Options<'_>,
    ) -> Vec<Result<usize, Error>> {
        let mut signed = Vec::from_iter(signed);
        // An answer of "not valid" stands only until another key gives a different one.
        let unverified =
            || self.check_options(options).and(Err(SchemeError::InvalidSignature.into()));
        let mut answers = Vec::from_iter(signed.iter().map(|_| unverified()));
        let usable =
            self.0.iter().enumerate().filter(|(_, key)| key.check_options(options).is_ok());
        for (place, key) in usable {
            let (pairs, open): (Vec<_>, Vec<_>) = (signed.iter_mut().zip(&mut answers))
                .filter(|(_, answer)| answer.as_ref().is_err_and(Error::is_invalid_signature))
                .filter(|((_, signature), _)| key.set().has_signatures_of(signature.len()))
                .map(|((message, signature), answer)| ((message, *signature), answer))
                .unzip();
            for (answer, found) in open.into_iter().zip(key.verify_batch(pairs, options)) {
                *answer = found.map(|()| place);
            }
        }
        answers
    }

    /// Refuses options that no key takes, with the reason of the first.
    pub fn check_options(&self, options: &Options<'_>) -> Result<(), Error> {
        let verdicts = self.0.iter().map(|key| key.check_options(options));
        verdicts.reduce(|first, next| first.or_else(|error| next.or(Err(error)))).unwrap_or(Ok(()))
    }
}

impl FromIterator<PublicKey> for Keyring {
    fn from_iter<I: IntoIterator<Item = PublicKey>>(keys: I) -> Self {
        Self(keys.into_iter().collect())
    }
}
