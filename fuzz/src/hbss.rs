//! HBSS of any shape, and mostly `HBSS-Multi`, whose proof has a shape that the message decides.
//!
//! For one R and message there is one valid signature. A small key also takes others with another
//! R, which may by chance open the same positions.

use arbitrary::{Result, Unstructured};
use hbsig::hbss::dynamic::{PublicKey, SecretKey};
use hbsig::hbss::{Compute, Cpu, Error, Limits, Options, Params};

use crate::edits;

const VARIANTS: [&str; 10] =
    ["-Multi", "-Multi", "-Multi", "-Multi", "-Multi", "-Multi", "-Merkle", "-Chain", "1D", ""];

/// Up to this a key is made for each input. Above it there is only a root.
const LARGEST_MADE: u32 = 9;

pub fn seeds() -> Vec<Vec<u8>> {
    (0..VARIANTS.len() as u8).map(|i| vec![i, i, i % 9, 0, 20 * i, i, i, i]).collect()
}

fn params(input: &mut Unstructured<'_>) -> Result<Params> {
    let (variant, hash) = (*input.choose(&VARIANTS)?, input.choose(&[256, 512])?);
    let (log_m, k) = (input.int_in_range(1..=31u8)?, input.int_in_range(1..=1024u16)?);
    let kept = input.arbitrary::<u8>()? % (log_m + 2);
    let tail = match variant {
        "-Multi" | "-Merkle" => format!("-t{kept}"),
        "-Chain" => format!("-s{}", 1u64 << kept),
        _ => String::new(),
    };
    Ok(format!("HBSS{variant}-SHA{hash}-m{log_m}-k{k}{tail}").parse().expect("in range"))
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    let params = params(&mut input)?;
    let (cpus, n) = (Cpu::all().collect::<Vec<_>>(), params.seed_bytes() as usize / 3);
    let [cpu, message]: [u8; 2] = input.arbitrary()?;
    let compute = Compute::new().on(cpus[usize::from(cpu) % cpus.len()]);
    let verify = |key: &[u8], signature: &[u8]| {
        let key = PublicKey::new(params, key).expect("a key").with_compute(compute);
        match key.verify(&[message], signature, &Options::new()) {
            Err(Error::InvalidSignature) => false,
            answer => answer.map(|()| true).expect("no other error"),
        }
    };

    if params.log_m() > LARGEST_MADE {
        if !params.variant().has_table() {
            let longest = params.max_signature_bytes() as usize / n;
            let values = longest - input.int_in_range(0..=longest)?;
            assert!(!verify(&vec![0; 2 * n], &vec![0; values * n]), "{params}");
        }
        return Ok(false);
    }

    let limits = Limits::new().allow_insecure();
    let key = SecretKey::from_seed(params, &vec![1; 3 * n], limits, Compute::new().one_thread());
    let key = key.expect("a key");
    let good = key.sign(&[message], &Options::new()).expect("a signature");
    let mut signature = good.clone();
    edits::apply(input, &mut [&mut signature])?;
    let valid = verify(&key.public_key().expect("a small key"), &signature);
    if signature.starts_with(&good[..n]) {
        assert_eq!(valid, signature == good, "{params}");
    }
    Ok(valid)
}
