//! Cases of the kinds `sphincs`, `xmss`, `lms` and `verify`.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, bail, ensure};
use hbsig::store::Store;
use hbsig::{
    Compute, Cpu, Options, PreHash, PublicKey, SchemeError, SecretKey, Set, Settings, Signer,
};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{Hex, expect};

/// The fields of all four kinds. Each check refuses those that are not its own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    seed: Option<Hex>,
    pk: Hex,
    sk: Option<Hex>,
    index: Option<u64>,
    msg: Option<Hex>,
    opt_rand: Option<Hex>,
    context: Option<Hex>,
    prehash: Option<String>,
    internal: Option<bool>,
    sig: Option<Hex>,
    sig_sha256: Option<Hex>,
    valid: Option<bool>,
    why: Option<String>,
}

impl Case {
    /// What is signed, and how.
    fn request(&self) -> Result<(Vec<u8>, Options<'_>)> {
        let (mut message, mut options) = (self.msg.clone().context("no `msg`")?.0, Options::new());
        if let Some(context) = &self.context {
            options = options.context(context);
        }
        if let Some(name) = &self.prehash {
            let hash = *PreHash::ALL
                .iter()
                .find(|h| h.name().eq_ignore_ascii_case(name))
                .with_context(|| format!("unknown pre-hash {name:?}"))?;
            (message, options) = (hbsig::prehash(hash, &message)?, options.prehashed(hash));
        }
        if self.internal == Some(true) {
            ensure!(self.prehash.is_none(), "`internal` with `prehash`");
            options = options.unframed();
        }
        Ok((message, options))
    }

    fn check_not_verify(&self) -> Result<()> {
        ensure!(self.valid.is_none() && self.why.is_none(), "a field of the kind `verify`");
        Ok(())
    }

    /// The key, checked against `pk`, unless the case is about nothing more.
    fn key(&self, set: &Set, cpu: Cpu) -> Result<Option<SecretKey>> {
        let settings = settings(cpu);
        let key = SecretKey::from_seed(set, self.seed.as_ref().context("no `seed`")?, &settings)?;
        expect("public key", key.public_key()?.as_bytes()?, &self.pk)?;
        self.sk.iter().try_for_each(|sk| expect("secret key", key.as_bytes(), sk))?;
        let signs = [&self.msg, &self.sig, &self.sig_sha256].iter().any(|field| field.is_some());
        Ok(signs.then_some(key))
    }

    fn check_signature(&self, set: &Set, cpu: Cpu, signature: &[u8]) -> Result<()> {
        expect_signature(signature, &self.sig, &self.sig_sha256)?;
        let (message, options) = self.request()?;
        let key = PublicKey::from_bytes_with(set, &self.pk, &settings(cpu))?;
        key.verify(&message, signature, &options)?;
        check_plainly(set, &self.pk, &message, signature, &options, true)
    }
}

/// Requires the same verdict of the plain verifier, which is the one that devices have.
fn check_plainly(
    set: &Set,
    key: &[u8],
    mut message: &[u8],
    mut signature: &[u8],
    options: &Options<'_>,
    valid: bool,
) -> Result<()> {
    if set.is_few_time() {
        return Ok(());
    }
    // A device knows an HSS set as its public keys do: by the top level and the number of levels.
    let name = match set.name().split_once('+') {
        Some((top, _)) => format!("{top}_L{}", set.name().split('+').count()),
        None => set.to_string(),
    };
    let verifier = hbs_device::Verifier::by_name(name.as_bytes()).map_err(anyhow::Error::msg)?;
    let answer = verifier.verify(key, &mut message, &mut signature, options);
    ensure!(answer.is_ok() == valid, "the plain verifier answered {answer:?}");
    Ok(())
}

fn settings(cpu: Cpu) -> Settings {
    Settings::new().compute(Compute::new().on(cpu)).work_ahead(false).allow_insecure()
}

pub fn expect_signature(found: &[u8], sig: &Option<Hex>, sig_sha256: &Option<Hex>) -> Result<()> {
    ensure!(sig.is_some() || sig_sha256.is_some(), "no `sig` or `sig_sha256`");
    sig.iter().try_for_each(|sig| expect("signature", found, sig))?;
    sig_sha256
        .iter()
        .try_for_each(|digest| expect("signature hash", &Sha256::digest(found), digest))
}

pub fn sphincs(set: &Set, case: &Case, cpu: Cpu) -> Result<()> {
    ensure!(!set.is_stateful() && case.index.is_none(), "not a case of SPHINCS+");
    case.check_not_verify()?;
    let Some(key) = case.key(set, cpu)? else { return Ok(()) };
    let (message, options) = case.request()?;
    let options = case.opt_rand.as_ref().map_or(options.deterministic(), |r| options.randomness(r));
    case.check_signature(set, cpu, &key.into_signer()?.sign(&message, &options)?)
}

/// A store that hands out whichever index it was last told.
#[derive(Clone, Default)]
struct Dictated(Arc<AtomicU64>);

impl Store for Dictated {
    fn reserve(&mut self, _: &[u8], _: u64) -> Result<Range<u64>, SchemeError> {
        let index = self.0.load(Relaxed);
        Ok(index..index.saturating_add(1))
    }

    fn remaining(&mut self, _: &[u8]) -> Result<u64, SchemeError> {
        Ok(1)
    }
}

pub struct StatefulKey {
    /// The seed and the public key.
    of: (Option<Hex>, Hex),
    signer: Signer,
    store: Dictated,
}

pub fn stateful(set: &Set, case: &Case, cpu: Cpu, kept: &mut Option<StatefulKey>) -> Result<()> {
    ensure!(case.opt_rand.is_none(), "a stateful set takes no `opt_rand`");
    case.check_not_verify()?;
    let of = (case.seed.clone(), case.pk.clone());
    let key = match kept
        .take()
        .filter(|key| key.of == of && Some(key.store.0.load(Relaxed)) < case.index)
    {
        Some(key) => kept.insert(key),
        None => {
            let (Some(key), store) = (case.key(set, cpu)?, Dictated::default()) else {
                return Ok(());
            };
            kept.insert(StatefulKey { of, signer: key.into_signer_with(store.clone())?, store })
        }
    };
    key.store.0.store(case.index.context("no `index`")?, Relaxed);
    let (message, options) = case.request()?;
    case.check_signature(set, cpu, &key.signer.sign(&message, &options)?)
}

pub fn verify(set: &Set, case: &Case, cpu: Cpu) -> Result<()> {
    let signing =
        [&case.seed, &case.sk, &case.opt_rand, &case.sig_sha256].iter().any(|f| f.is_some());
    ensure!(!signing && case.index.is_none(), "a field of another kind");
    let (message, options) = case.request()?;
    let signature = case.sig.as_ref().context("no `sig`")?;
    let answer = PublicKey::from_bytes_with(set, &case.pk, &settings(cpu))
        .and_then(|key| key.verify(&message, signature, &options));
    let valid = match answer {
        Ok(()) => true,
        Err(hbsig::Error::Scheme(
            SchemeError::InvalidSignature
            | SchemeError::ContextTooLong
            | SchemeError::Length { .. },
        )) => false,
        // The types in a key of LMS are not those of its set.
        Err(hbsig::Error::Format(_)) => false,
        Err(error) => bail!(error),
    };
    let why = case.why.as_deref().unwrap_or_default();
    ensure!(valid == case.valid.context("no `valid`")?, "answered {valid} ({why})");
    check_plainly(set, &case.pk, &message, signature, &options, valid)
}
