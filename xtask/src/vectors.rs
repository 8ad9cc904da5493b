//! Writes this project's own known answers.

use anyhow::{Result, ensure};
use hbs_lanes::testing::test_bytes;
use hbsig::hbss::{Limits, Params, dynamic};
use hbsig::store::hazmat::MemoryStore;
use hbsig::{Compute, Options, SecretKey, Set, Settings};
use purecrypto::xmss::{XmssParamSet, XmssPrivateKey};
use rayon::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const SOURCE: &str = "hbsig, by `cargo xtask vectors`";
const MESSAGE: &[u8] = b"hbsig known answer";

/// Of the sets with trees of height 20, which take minutes each.
const TALLEST: [&str; 2] = ["XMSS-SHA2_20_256", "K-XMSS-LSH_20_256"];

/// Sets that are not listed: stacks of LMS trees, and other numbers over each kind of hash.
const UNLISTED: [&str; 7] = [
    "HSS-SHA256_M32_H10_W4+H5_W8",
    "HSS-SHAKE_M24_H5_W1+H5_W2+H5_W4+H5_W8",
    "HSS-SHA256_M24_H10_W2+H10_W2+H10_W2+H10_W2+H10_W2+H10_W2",
    "Ascon-Sign-128s-simple:h=20,d=2,a=12,k=14,lgw=3,q=20",
    "SLH-DSA-SHA2-192f:h=13,d=1,a=9,k=33,lgw=2,q=13",
    "SLH-DSA-Kupyna-128f:h=12,d=4,a=6,k=40,lgw=5,q=12",
    "K-SPHINCS-LSH-128f-robust:h=12,d=4,a=6,k=40,lgw=8,q=12",
];

pub fn run(tall: bool) -> Result<()> {
    let unlisted = UNLISTED.iter().map(|name| name.parse());
    let sets = Set::all().map(Ok).chain(unlisted).collect::<Result<Vec<_>, _>>()?;
    sets.par_iter().with_max_len(1).try_for_each(|set| {
        let (name, seed) = (set.name(), test_bytes(1, set.seed_bytes()));
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let answer = match set.family() {
            "HBSS" => hbss(name.parse()?, &seed)?,
            "LMS" if has(&["_H15_", "_H20_", "_H25_"]) => None,
            _ if !set.is_stateful() && set.slow_work().is_some() => None,
            _ if !set.is_stateful() => Some(sphincs(set, &seed)?),
            _ if !has(&["_16_", "_20_", "_40/2_", "_60/3_"]) => Some(stateful(set, &seed)?),
            _ if tall && (has(&["_16_"]) || TALLEST.contains(&name)) => {
                Some(tall_xmss(set, &seed)?)
            }
            _ => None,
        };
        let Some((kind, case)) = answer else { return Ok(()) };
        let file = json!({ "kind": kind, "set": name, "source": SOURCE, "cases": [case] });
        let path = crate::root().join("vectors").join(name.replace(['/', ':'], "-") + ".json");
        Ok(std::fs::write(path, format!("{file:#}\n"))?)
    })
}

/// The kind of a file, and its one case.
type Answer = (&'static str, Value);

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn settings() -> Settings {
    Settings::new().work_ahead(false)
}

fn sphincs(set: &Set, seed: &[u8]) -> Result<Answer> {
    let key = SecretKey::from_seed(set, seed, &settings())?;
    let mut case =
        json!({ "seed": hex::encode(seed), "pk": hex::encode(key.public_key()?.as_bytes()?) });
    let opt_rand = test_bytes(2, seed.len() / 3);
    let mut options = Options::new().randomness(&opt_rand);
    if set.takes_context() {
        options = options.context(b"context");
        case["context"] = hex::encode(b"context").into();
    }
    case["msg"] = hex::encode(MESSAGE).into();
    case["opt_rand"] = hex::encode(&opt_rand).into();
    case["sig_sha256"] = sha256(&key.into_signer()?.sign(MESSAGE, &options)?).into();
    Ok(("sphincs", case))
}

/// The public key, an index well inside it, and its signature.
fn sign_stateful(set: &Set, seed: &[u8]) -> Result<(Vec<u8>, u64, Vec<u8>)> {
    let key = SecretKey::from_seed(set, seed, &settings())?;
    let (public, index) = (key.public_key()?, set.capacity().unwrap_or(0) / 7 * 5);
    let signer = key.into_signer_with(MemoryStore::new(index..index + 1))?;
    Ok((public.as_bytes()?.to_vec(), index, signer.sign(MESSAGE, &Options::new())?))
}

fn stateful(set: &Set, seed: &[u8]) -> Result<Answer> {
    let (public, index, signature) = sign_stateful(set, seed)?;
    let [seed, pk, msg] = [seed, &public, MESSAGE].map(hex::encode);
    Ok((
        if set.family() == "LMS" { "lms" } else { "xmss" },
        json!({ "seed": seed, "pk": pk, "index": index, "msg": msg, "sig_sha256": sha256(&signature) }),
    ))
}

/// Only verification is kept: making the key on every kernel would take hours.
fn tall_xmss(set: &Set, seed: &[u8]) -> Result<Answer> {
    let (public, _, signature) = sign_stateful(set, seed)?;
    let raw = hbsig::PublicKey::from_bytes(set, &public)?.encode(hbsig::Encoding::Raw)?;
    let mut why = "a signature by this project";
    if let Some(theirs) = XmssParamSet::from_oid(u32::from_be_bytes(raw[..4].try_into()?)) {
        let theirs = XmssPrivateKey::from_seed(theirs, seed).public_key();
        ensure!(
            theirs.to_bytes() == public && theirs.verify(MESSAGE, &signature),
            "purecrypto differs on {set}"
        );
        why = "purecrypto makes the same key from the seed, and accepts the signature";
    }
    let [pk, msg, sig] = [&public, MESSAGE, &signature].map(hex::encode);
    Ok(("verify", json!({ "pk": pk, "msg": msg, "sig": sig, "valid": true, "why": why })))
}

/// Above 2^21 entries only a key that signs without a cache is cheap enough, and only its signature.
fn hbss(params: Params, seed: &[u8]) -> Result<Option<Answer>> {
    let large = params.entries() > 1 << 21;
    if large && params.cache_bytes() > 0 {
        return Ok(None);
    }
    let key =
        dynamic::SecretKey::from_seed(params, seed, Limits::new().disk(u64::MAX), Compute::new())?;
    let mut case = json!({ "seed": hex::encode(seed), "msg": hex::encode(MESSAGE) });
    if !large {
        case["pk_sha256"] = sha256(&key.public_key()?).into();
    }
    case["sig_sha256"] = sha256(&key.sign(MESSAGE, &Options::new())?).into();
    Ok(Some(("hbss", case)))
}
