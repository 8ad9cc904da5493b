//! What binds a state or a cache to its secret key.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

pub(crate) const TAG_BYTES: usize = 32;

/// HMAC-SHA-256 under a key that is derived from a secret, for one kind of file.
#[derive(Clone)]
pub(crate) struct Authenticator(Hmac<Sha256>);

impl Authenticator {
    pub fn new(purpose: &[u8], secret: &[&[u8]]) -> Self {
        let keyed = |key: &[u8]| Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes any key");
        hbs_core::internal::scrub_after(|| {
            let key = secret.iter().fold(keyed(purpose), |mac, part| mac.chain_update(part));
            Self(keyed(key.finalize().as_bytes()))
        })
    }

    pub fn of(&self, bytes: &[u8]) -> Hmac<Sha256> {
        self.0.clone().chain_update(bytes)
    }
}
