//! The known-answer files of submissions to NIST, which end in `.rsp`, for any SPHINCS+ set.
//!
//! ```
//! use hbs_core::{plain, sphincs};
//!
//! type MySet = sphincs::Size128f<plain::Xof<shake::Shake128>>;
//! let file: String = sphincs::rsp::file::<MySet>().take(1).collect::<Result<_, _>>()?;
//! assert!(file.starts_with("# SPHINCS+\n\ncount = 0\nseed = 061550234D15"));
//! # Ok::<(), hbs_core::Error>(())
//! ```

use alloc::{format, string::String, vec::Vec};

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

use super::{SigningKey, SphincsSet};
use crate::error::Error;
use crate::message::options::Options;

/// The generator takes and keeps so many bytes: a key of AES-256 and a counter.
pub const SEED_BYTES: usize = 48;

/// CTR_DRBG over AES-256 with no derivation function (SP 800-90A, section 10.2.1).
struct Drbg {
    key: [u8; 32],
    counter: u128,
}

impl Drbg {
    fn new(seed: &[u8; SEED_BYTES]) -> Self {
        let mut drbg = Self { key: [0; 32], counter: 0 };
        drbg.update(seed);
        drbg
    }

    fn keystream(&mut self, len: usize) -> Vec<u8> {
        let cipher = Aes256::new(&self.key.into());
        let next_block = |_| {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            <[u8; 16]>::from(block)
        };
        (0..len.div_ceil(16)).flat_map(next_block).take(len).collect()
    }

    fn update(&mut self, data: &[u8; SEED_BYTES]) {
        let stream = self.keystream(SEED_BYTES);
        self.key = core::array::from_fn(|i| stream[i] ^ data[i]);
        self.counter = u128::from_be_bytes(core::array::from_fn(|i| stream[32 + i] ^ data[32 + i]));
    }

    /// Each call ends by changing the key, so two short calls differ from one long one.
    fn generate(&mut self, len: usize) -> Vec<u8> {
        let bytes = self.keystream(len);
        self.update(&[0; SEED_BYTES]);
        bytes
    }
}

/// The seed of the key and the `opt_rand` of the signature in the case that has `seed`.
pub fn randomness(n: usize, seed: &[u8; SEED_BYTES]) -> [Vec<u8>; 2] {
    let mut drbg = Drbg::new(seed);
    [drbg.generate(3 * n), drbg.generate(n)]
}

/// The text of the file of `P`, a case at a time. A set that takes a context signs with an empty one.
pub fn file<P: SphincsSet>() -> impl Iterator<Item = Result<String, Error>> {
    file_by(P::PUBLIC_KEY_BYTES / 2, |seed, message, options| {
        let key = SigningKey::<P>::from_seed(seed)?;
        Ok([key.as_bytes().into(), key.sign_with(message, options)?.as_bytes().into()])
    })
}

/// `file`, for a set with values of `n` bytes that is no type. `sign` takes a seed, a message and
/// options, and gives the secret key and the signature.
pub fn file_by<E>(
    n: usize,
    sign: impl Fn(&[u8], &[u8], &Options<'_>) -> Result<[Vec<u8>; 2], E>,
) -> impl Iterator<Item = Result<String, E>> {
    let mut drbg = Drbg::new(&core::array::from_fn(|i| i as u8));
    (0..100).map(move |count| {
        let (seed, message) = (drbg.generate(SEED_BYTES), drbg.generate(33 * (count + 1)));
        let [key_seed, opt_rand] = randomness(n, &core::array::from_fn(|i| seed[i]));
        let [sk, signature] = sign(&key_seed, &message, &Options::new().randomness(&opt_rand))?;
        let (mlen, smlen) = (message.len(), signature.len() + message.len());
        let [seed, msg, sk, signature] = [seed, message, sk, signature].map(hex::encode_upper);
        // The heading is that of the SPHINCS+ team's code, whatever the set.
        let (heading, pk) = (if count == 0 { "# SPHINCS+\n\n" } else { "" }, &sk[4 * n..]);
        Ok(format!(
            "{heading}count = {count}\nseed = {seed}\nmlen = {mlen}\nmsg = {msg}\npk = {pk}\n\
             sk = {sk}\nsmlen = {smlen}\nsm = {signature}{msg}\n\n"
        ))
    })
}
