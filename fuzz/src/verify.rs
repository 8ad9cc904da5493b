//! Verification in every family: a signature is valid just when nothing was changed, alone or in a
//! batch, on any kernel, and by the plain verifier.

use std::sync::OnceLock;

use arbitrary::{Result, Unstructured};
use hbsig::store::hazmat::MemoryStore;
use hbsig::{Compute, Cpu, Options, PublicKey, Set};

use crate::edits;
use crate::files::{MESSAGE, secret_key};

/// A set of each construction.
const SETS: [&str; 33] = [
    "SLH-DSA-SHA2-128f",
    "SLH-DSA-SHA2-256f",
    "SLH-DSA-SHAKE-128f",
    "SPHINCS-SHA2-192f-robust",
    "SPHINCS-SHAKE-128f-robust",
    "SPHINCS-Haraka-128s-robust",
    "Ascon-Sign-192f-robust",
    "Ascon-Sign-SP800-232-128f-simple",
    "K-SPHINCS-LSH-128f-robust",
    "K-SPHINCS-CHAM-256f-simple",
    "K-SPHINCS-LEA-128f-simple",
    "SLH-DSA-Streebog-128f",
    "SPHINCS-Streebog-128f-r1",
    "SLH-DSA-Kupyna-128f",
    "SPHINCS-SHA256-Kupyna-256f-simple",
    "XMSS-SHA2_10_192",
    "XMSSMT-SHA2_60/12_256",
    "XMSSMT-SHA2_20/4_512",
    "XMSSMT-SHAKE_20/4_256",
    "K-XMSSMT-LSH_20/4_256",
    "K-XMSSMT-LSH_20/4_512",
    "K-XMSSMT-CHAM_40/8_256",
    "K-XMSSMT-LEA_20/4_256",
    "LMS-SHA256_M32_H5_W1",
    "LMS-SHAKE_M24_H5_W8",
    "HSS-SHA256_M24_H5_W4+H5_W2+H5_W8",
    "HSS-SHAKE_M32_H5_W2+H5_W4",
    "SLH-DSA-SHA2-128f:h=6,d=2,a=7,k=30,lgw=3,q=6",
    "HBSS-SHA256-m10",
    "HBSS1D-SHA512-m11",
    "HBSS-Chain-SHA256-m10-s4",
    "HBSS-Merkle-SHA256-m10",
    "HBSS-Multi-SHA256-m12",
];

/// A set, a raw public key and a signature.
pub type Signed = (Set, Vec<u8>, Vec<u8>);

pub fn signed(name: &str) -> Signed {
    let key = secret_key(name);
    let (set, public) = (key.set().clone(), key.public_key().expect("a key"));
    let signer = match set.capacity() {
        Some(capacity) => key.into_signer_with(MemoryStore::new(capacity / 3..capacity)),
        None => key.into_signer(),
    };
    let signature = signer.and_then(|key| key.sign(MESSAGE, &Options::new().deterministic()));
    (set, public.as_bytes().unwrap().to_vec(), signature.expect("a signature"))
}

/// The verdict of a device, which knows an HSS set by its top level and the number of its levels.
pub fn is_valid_plainly(set: &Set, key: &[u8], mut message: &[u8], mut signature: &[u8]) -> bool {
    let levels = Vec::from_iter(set.name().split('+'));
    let name =
        if levels.len() > 1 { format!("{}_L{}", levels[0], levels.len()) } else { set.to_string() };
    let verifier = hbs_device::Verifier::by_name(name.as_bytes()).expect("a set of devices");
    verifier.verify(key, &mut message, &mut signature, &Options::new()).is_ok()
}

pub fn seeds() -> Vec<Vec<u8>> {
    (0..SETS.len() as u8).map(|i| vec![i, i, i]).collect()
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    static GENUINE: [OnceLock<Signed>; SETS.len()] = [const { OnceLock::new() }; _];
    let i = input.choose_index(SETS.len())?;
    let (set, good_key, good) = GENUINE[i].get_or_init(|| signed(SETS[i]));
    let [cpu, batch]: [u8; 2] = input.arbitrary()?;
    let cpus: Vec<_> = Cpu::all().collect();
    let (mut key, mut message, mut signature) = (good_key.clone(), MESSAGE.to_vec(), good.clone());
    edits::apply(input, &mut [&mut signature, &mut message, &mut key])?;

    let settings = hbsig::Settings::new().allow_insecure();
    let plainly = (!set.is_few_time()).then(|| is_valid_plainly(set, &key, &message, &signature));
    let Ok(public) = PublicKey::from_bytes_with(set, &key, &settings) else {
        assert_ne!(plainly, Some(true), "{set}");
        return Ok(false);
    };
    assert!(
        Set::of_signature(&signature).is_none_or(|set| set.signature_bytes() == signature.len())
    );
    let answer = public.verify(&message, &signature, &Options::new());
    assert!(answer.as_ref().err().is_none_or(hbsig::Error::is_invalid_signature));
    assert!(plainly.is_none_or(|is_valid| is_valid == answer.is_ok()), "{set}");
    // A signature opens only some entries of a table, so a change to another goes unseen.
    let same_key = public.as_bytes().unwrap() == good_key;
    if same_key || !set.has_table() {
        let is_genuine = signature == *good || Some(&signature[..]) == set.to_bare(good);
        assert_eq!(answer.is_ok(), same_key && message == MESSAGE && is_genuine, "{set}");
    }

    if same_key {
        let is_edited = |i: u8| batch >> (2 + i) & 1 == 0;
        let pair =
            |i| if is_edited(i) { (&message[..], &signature[..]) } else { (MESSAGE, &good[..]) };
        let public = public.with_compute(Compute::new().on(cpus[usize::from(cpu) % cpus.len()]));
        for (i, found) in (0..).zip(public.verify_batch((0..batch % 4).map(pair), &Options::new()))
        {
            assert_eq!(found.is_ok(), answer.is_ok() || !is_edited(i), "{set}");
        }
    }
    Ok(answer.is_ok())
}
