//! The `.rsp` file of a set by name.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use hbs_core::sphincs::rsp;
pub use hbs_core::sphincs::rsp::SEED_BYTES;
use hbsig::{SecretKey, Set, Settings};

/// The size of the values of a set that can have such a file.
fn n(set: &Set) -> Result<usize> {
    ensure!(!set.is_stateful(), "{set} is stateful, and an .rsp file is of a stateless set");
    Ok(set.seed_bytes() / 3)
}

/// The seed of the key and the `opt_rand` of the signature in the case that has `seed`.
pub fn randomness(set: &Set, seed: &[u8; SEED_BYTES]) -> Result<[Vec<u8>; 2]> {
    Ok(rsp::randomness(n(set)?, seed))
}

fn cases(set: &Set) -> Result<impl Iterator<Item = Result<String>>> {
    Ok(rsp::file_by(n(set)?, |seed, message, options| {
        let key = SecretKey::from_seed(set, seed, &Settings::new().allow_insecure())?;
        Ok([key.as_bytes().into(), key.into_signer()?.sign(message, options)?])
    }))
}

pub fn print(set: &Set, count: u8) -> Result<()> {
    for case in cases(set)?.take(count.into()) {
        match write!(io::stdout(), "{}", case?) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            written => written?,
        }
    }
    Ok(())
}

#[cfg(test)]
pub mod tests {
    use sha2::{Digest, Sha256};

    /// Its eight lines alone.
    pub fn first_case(set: &str) -> String {
        let text = super::cases(&set.parse().unwrap()).unwrap().next().unwrap().unwrap();
        text.strip_prefix("# SPHINCS+\n\n").unwrap().strip_suffix('\n').unwrap().into()
    }

    #[test]
    fn the_first_case_has_the_digest_that_pqclean_publishes() {
        let case = first_case("SPHINCS-SHA2-128f-simple");
        assert_eq!(
            hex::encode(Sha256::digest(&case)),
            "cd1e13db3a56c0a6b3486a7b12bcddfda50cf5d1e4d14d3113e6456e969b8114"
        );
        let mut typed = super::rsp::file::<hbsig::sphincs::Sha2_128fSimple>();
        assert!(typed.next().unwrap().unwrap().contains(&case));
    }
}
