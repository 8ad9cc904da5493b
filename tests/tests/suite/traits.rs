//! The names of typed sets, and the traits of `signature` and of the standard library.

use std::collections::HashSet;
use std::hash::BuildHasher;

use digest::{Digest, Update};
use hbs_core::signature::{
    DigestSigner, DigestVerifier, MultipartSigner, MultipartVerifier, RandomizedDigestSigner,
    RandomizedMultipartSigner, Signer, Verifier,
};
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::{Compute, NamedSet, Options, ParameterSet, PreHash, SliceVerifier};
use hbs_lanes::testing::{BrokenRng, test_bytes};
use hbsig::slh_dsa::Sha2_128f;
use hbsig::{ascon_sign, k_xmss, kupyna_sphincs, slh_dsa, sphincs, xmss};
use sha2::{Sha256, Sha512};

use crate::key;

pub type Stateful = xmss::sha2_256::H20D4;
pub type FewTime = hbss::HbssMulti<hbss::Sha256, 10>;

pub fn stateful(seed: u64) -> xmss::SigningKey<Stateful, MemoryStore> {
    let key = xmss::SecretKey::from_seed(&test_bytes(seed, 96), xmss::Settings::new());
    key.unwrap().into_signer(MemoryStore::new(0..10))
}

pub fn few_time(seed: u64) -> hbss::SigningKey<FewTime> {
    hbss::SigningKey::from_seed(&test_bytes(seed, 96)).unwrap()
}

#[test]
fn a_typed_set_has_the_name_of_its_row() {
    fn check<P: ParameterSet + NamedSet>(name: &str) {
        let set: hbsig::Set = name.parse().unwrap();
        assert_eq!((P::NAME, P::SIGNATURE_BYTES), (set.name(), set.signature_bytes()));
    }
    check::<slh_dsa::Shake192s>("SLH-DSA-SHAKE-192s");
    check::<sphincs::Haraka128fRobust>("SPHINCS-Haraka-128f-robust");
    check::<ascon_sign::AsconSign128sSimple>("Ascon-Sign-128s-simple");
    check::<kupyna_sphincs::Hybrid256fSimple>("SPHINCS-SHA256-Kupyna-256f-simple");
    check::<xmss::shake256_192::H16>("XMSS-SHAKE256_16_192");
    check::<k_xmss::lea_256::H60D12>("K-XMSSMT-LEA_60/12_256");
    assert_eq!(FewTime::NAME, "HBSS-Multi-SHA256-m10");
    let longest = hbss::HbssChain::<hbss::Sha256, 31, 1024, { 1 << 32 }>::NAME;
    assert_eq!(longest, "HBSS-Chain-SHA256-m31-k1024-s4294967296");
}

/// Parts are signed as their concatenation, and a signature verifies as a type and as a slice.
fn check_parts<S: AsRef<[u8]>, K>(signer: &(impl Signer<S> + MultipartSigner<S>), key: K)
where
    K: Verifier<S> + MultipartVerifier<S>,
    SliceVerifier<K>: Verifier<Vec<u8>> + MultipartVerifier<Vec<u8>>,
{
    let signatures = [signer.multipart_sign(&[b"fir", b"", b"mware"]), signer.sign(b"firmware")];
    for signature in &signatures {
        key.verify(b"firmware", signature).unwrap();
        key.multipart_verify(&[b"firm", b"ware"], signature).unwrap();
        key.multipart_verify(&[b"firm"], signature).unwrap_err();
    }
    let (key, bytes) = (SliceVerifier(key), signatures[0].as_ref().to_vec());
    key.verify(b"firmware", &bytes).unwrap();
    key.multipart_verify(&[b"firm", b"ware"], &bytes).unwrap();
    key.multipart_verify(&[b"firm"], &bytes).unwrap_err();
    key.verify(b"firmwar", &bytes).unwrap_err();
    key.verify(b"firmware", &bytes[1..].to_vec()).unwrap_err();
}

#[test]
fn every_scheme_signs_parts_and_verifies_slices() {
    let stateless = key::<Sha2_128f>(1, Compute::new());
    check_parts(&stateless, stateless.verifying_key());
    check_parts(&stateful(1), stateful(1).verifying_key());
    check_parts(&few_time(1), few_time(1).public_key().unwrap());
    check_parts(&few_time(1).budgeted(MemoryStore::new(0..2)), few_time(1).public_key().unwrap());
    stateless.try_multipart_sign_with_rng(&mut BrokenRng, &[b"m"]).unwrap_err();
}

/// A key has one `Verifier`, so its signature's type need not be written.
#[test]
fn the_type_of_a_signature_is_inferred() {
    let key = key::<Sha2_128f>(1, Compute::new());
    let bytes = key.sign(b"m").as_bytes().to_vec();
    key.verifying_key().verify(b"m", &bytes[..].try_into().unwrap()).unwrap();
}

#[test]
fn the_digest_traits_are_hash_slh_dsa() {
    fn feed<D: Update>(hash: &mut D) -> hbs_core::signature::Result<()> {
        hash.update(b"firmware");
        Ok(())
    }
    let signer = key::<Sha2_128f>(1, Compute::new());
    let (public, signature) =
        (signer.verifying_key(), signer.try_sign_digest(feed::<Sha512>).unwrap());
    let options = Options::new().prehashed(PreHash::Sha512);
    public.verify_with(&Sha512::digest(b"firmware")[..], signature.as_bytes(), &options).unwrap();
    public.verify_digest(feed::<Sha512>, &signature).unwrap();
    public.verify_digest(feed::<Sha256>, &signature).unwrap_err();
    public.verify(b"firmware", &signature).unwrap_err();
    SliceVerifier(public).verify_digest(feed::<Sha512>, &signature.as_bytes()).unwrap();

    signer.try_sign_digest(feed::<streebog::Streebog512>).unwrap_err();
    signer.try_sign_digest_with_rng(&mut BrokenRng, feed::<Sha512>).unwrap_err();
    let unframed = key::<sphincs::Sha2_128fSimple>(1, Compute::new());
    unframed.try_sign_digest(feed::<Sha512>).unwrap_err();
}

#[test]
fn keys_and_signatures_are_equal_and_hash_by_their_bytes() {
    let stateless = |seed| key::<Sha2_128f>(seed, Compute::new());
    let keys: HashSet<slh_dsa::VerifyingKey<_>> =
        [1, 2, 1].map(|seed| stateless(seed).verifying_key()).into();
    let few_time_keys: HashSet<_> =
        [1, 2, 1].map(|seed| few_time(seed).public_key().unwrap()).into();
    let signatures: HashSet<xmss::Signature<_>> =
        [1, 2, 1].map(|seed| stateful(seed).sign(b"m")).into();
    assert_eq!([keys.len(), few_time_keys.len(), signatures.len()], [2; 3]);

    let state = keys.hasher();
    let hashes = |key| [state.hash_one(hbsig::PublicKey::from(key)), state.hash_one(key)];
    assert_eq!(HashSet::<u64>::from_iter(keys.iter().flat_map(hashes)).len(), 4);
}

#[test]
fn hmac_takes_lsh_and_kupyna() {
    use hmac::digest::block_api::EagerHash;
    use hmac::{Hmac, KeyInit, Mac, SimpleHmac};

    fn check<D: EagerHash>() {
        for len in [0, 63, 64, 127, 128, 129, 300] {
            let bytes = hbs_lanes::testing::test_bytes(1, len);
            let eager = Hmac::<D>::new_from_slice(&bytes).unwrap().chain_update(&bytes).finalize();
            let simple =
                SimpleHmac::<D>::new_from_slice(&bytes).unwrap().chain_update(&bytes).finalize();
            assert_eq!(eager.as_bytes()[..], simple.as_bytes()[..]);
        }
    }
    check::<hbs_lsh::Lsh256_256>();
    check::<hbs_kupyna::Kupyna256>();
    check::<hbs_kupyna::Kupyna512>();
}
