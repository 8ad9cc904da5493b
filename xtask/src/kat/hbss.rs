//! Cases of the kind `hbss`.

use anyhow::{Context, Result, ensure};
use hbsig::hbss::dynamic::{Chain, PublicKey, SecretKey, hazmat::Epochs};
use hbsig::hbss::{Limits, Params};
use hbsig::{Compute, Cpu, Options};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::signatures::expect_signature;
use super::{Hex, expect};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Restated {
    variant: String,
    hash: String,
    log_m: u32,
    k: u32,
    step: Option<u64>,
    subtree: Option<u32>,
}

/// The `params` of a file must say what its `set` says.
pub fn check_params(set: &str, params: &serde_json::Value) -> Result<()> {
    let (set, p): (Params, Restated) = (set.parse()?, super::parse(params)?);
    let found =
        (set.variant().name(), set.hash().name(), set.log_m(), set.k(), set.step(), set.subtree());
    let stated =
        (&*p.variant, &*p.hash, p.log_m, p.k, p.step.or(set.step()), p.subtree.or(set.subtree()));
    ensure!(found == stated, "`params` is not {set}");
    Ok(())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    seed: Hex,
    pk_sha256: Option<Hex>,
    epoch: Option<u32>,
    chain_sha256: Option<Hex>,
    msg: Hex,
    sig: Option<Hex>,
    sig_sha256: Option<Hex>,
}

pub type Key = (SecretKey, PublicKey<Vec<u8>>);

pub fn sign(params: Params, case: &Case, cpu: Cpu, kept: &mut Option<Key>) -> Result<()> {
    let (compute, options, message) = (Compute::new().on(cpu), &Options::new(), &*case.msg);
    let limits = Limits::new().allow_insecure().disk(u64::MAX);
    let key = SecretKey::from_seed(params, &case.seed, limits, compute)?;
    let check = |signature: &[u8]| expect_signature(signature, &case.sig, &case.sig_sha256);
    ensure!(
        case.epoch.is_some() == case.chain_sha256.is_some(),
        "`epoch` goes with `chain_sha256`"
    );
    let Some(pk_sha256) = &case.pk_sha256 else {
        ensure!(case.epoch.is_none(), "`epoch` without `pk_sha256`");
        return check(&key.sign(message, options)?);
    };
    let (key, public) = match kept.take().filter(|kept| kept.0.seed() == key.seed()) {
        Some(kept) => kept,
        None => {
            let public = PublicKey::new(params, key.public_key()?)?.with_compute(compute);
            (key, public)
        }
    };
    expect("public key hash", &Sha256::digest(public.bytes()), pk_sha256)?;

    let Some((epoch, chain_sha256)) = case.epoch.zip(case.chain_sha256.as_ref()) else {
        let signature = key.sign(message, options)?;
        check(&signature)?;
        return Ok(kept.insert((key, public)).1.verify(message, &signature, options)?);
    };
    let (mut epochs, mut links) = (Epochs::new(key)?, Vec::new());
    for link in 1..=epoch {
        let mut append = |piece: &[u8]| {
            links.extend_from_slice(piece);
            Ok(())
        };
        epochs.write_link(link, &mut append, &mut |_, _| {})?;
    }
    expect("chain hash", &Sha256::digest(&links), chain_sha256)?;
    let signature = epochs.sign(epoch, message, options)?;
    check(&signature)?;
    Chain::from_bytes(public, &links, limits)?
        .verify(message, &signature, options)
        .context("verifying")
}
