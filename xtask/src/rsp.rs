//! The known-answer files of submissions to NIST, and the generator that all their bytes come from.

use std::io::{self, Write};

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use anyhow::{Result, ensure};
use hbsig::{Options, SecretKey, Set, Settings};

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
        self.key = std::array::from_fn(|i| stream[i] ^ data[i]);
        self.counter = u128::from_be_bytes(std::array::from_fn(|i| stream[32 + i] ^ data[32 + i]));
    }

    /// Each call ends by changing the key, so two short calls differ from one long one.
    fn generate(&mut self, len: usize) -> Vec<u8> {
        let bytes = self.keystream(len);
        self.update(&[0; SEED_BYTES]);
        bytes
    }
}

/// The seed of the key and the `opt_rand` of the signature in the case that has `seed`.
pub fn randomness(set: &Set, seed: &[u8; SEED_BYTES]) -> Result<[Vec<u8>; 2]> {
    ensure!(!set.is_stateful(), "{set} is stateful, and an .rsp file is of a stateless set");
    let mut drbg = Drbg::new(seed);
    Ok([drbg.generate(set.seed_bytes()), drbg.generate(set.seed_bytes() / 3)])
}

/// The eight lines of each case, in order. A set that takes a context signs with an empty one.
fn cases(set: &Set) -> impl Iterator<Item = Result<String>> {
    let mut drbg = Drbg::new(&std::array::from_fn(|i| i as u8));
    (0..).map(move |count| {
        let (seed, message) = (drbg.generate(SEED_BYTES), drbg.generate(33 * (count + 1)));
        let [key_seed, opt_rand] = randomness(set, seed[..].try_into()?)?;
        let key = SecretKey::from_seed(set, &key_seed, &Settings::new().allow_insecure())?;
        let [pk, sk] = [key.public_key()?.as_bytes()?, key.as_bytes()].map(hex::encode_upper);
        let signature = key.into_signer()?.sign(&message, &Options::new().randomness(&opt_rand))?;
        let (mlen, smlen) = (message.len(), signature.len() + message.len());
        let [seed, msg, signature] = [seed, message, signature].map(hex::encode_upper);
        Ok(format!(
            "count = {count}\nseed = {seed}\nmlen = {mlen}\nmsg = {msg}\npk = {pk}\nsk = {sk}\n\
             smlen = {smlen}\nsm = {signature}{msg}\n"
        ))
    })
}

/// Writes the file. Its heading is that of the SPHINCS+ team's code, whatever the set.
pub fn print(set: &Set, count: u8) -> Result<()> {
    let mut heading = "# SPHINCS+\n\n";
    for case in cases(set).take(count.into()) {
        match writeln!(io::stdout(), "{}{}", std::mem::take(&mut heading), case?) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            written => written?,
        }
    }
    Ok(())
}

#[cfg(test)]
pub mod tests {
    use sha2::{Digest, Sha256};

    pub fn first_case(set: &str) -> String {
        super::cases(&set.parse().unwrap()).next().unwrap().unwrap()
    }

    #[test]
    fn the_first_case_has_the_digest_that_pqclean_publishes() {
        assert_eq!(
            hex::encode(Sha256::digest(first_case("SPHINCS-SHA2-128f-simple"))),
            "cd1e13db3a56c0a6b3486a7b12bcddfda50cf5d1e4d14d3113e6456e969b8114"
        );
    }
}
