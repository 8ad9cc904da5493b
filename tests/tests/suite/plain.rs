//! What only the plain verifier takes: names that it reads itself, and signatures in pieces.

use hbs_core::hazmat::{AddressType, Position, Wots, with_keys};
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::{Address, Compute, Error, Options, SignaturePieces, TweakableHash};
use hbs_device::Verifier;
use hbsig::{Encoding, PublicKey, SecretKey, Set, Settings, lms, xmss};

use crate::{QUICK, named};

/// A raw public key, and its signature of `m`.
fn signed(name: &str) -> (Vec<u8>, Vec<u8>) {
    let (signer, public) = named(name, 1, Compute::new());
    (public.encode(Encoding::Raw).unwrap(), signer.sign(b"m", &Options::new()).unwrap())
}

fn verifier(name: &str) -> Verifier {
    Verifier::by_name(name.as_bytes()).unwrap()
}

fn verify(name: &str, key: &[u8], mut signature: &[u8]) -> Result<(), Error> {
    verifier(name).verify(key, &mut b"m", &mut signature, &Options::new())
}

#[test]
fn one_lms_tree_may_be_bare_and_a_stack_may_not() {
    let name = "LMS-SHA256_M32_H5_W2";
    let (key, signature) = signed(name);
    for (from_key, from_signature) in [(0, 0), (0, 4), (4, 0), (4, 4)] {
        let (key, signature) = (&key[from_key..], &signature[from_signature..]);
        verify(name, key, signature).unwrap();
        let typed = lms::VerifyingKey::<lms::sha256_m32::H5W2>::from_bytes(key).unwrap();
        typed.verify_with(b"m", signature, &Options::new()).unwrap();
        assert_eq!(PublicKey::from_bytes(&name.parse().unwrap(), key).unwrap(), (&typed).into());
    }
    let short = lms::VerifyingKey::<lms::sha256_m32::H5W2>::from_bytes(&key[5..]);
    assert!(matches!(short, Err(Error::Length { .. })));

    type Stack = lms::Hss<(lms::sha256_m32::H5W2, lms::sha256_m32::H5W2)>;
    let (name, (key, signature)) =
        ("HSS-SHA256_M32_H5_W2_L2", signed("HSS-SHA256_M32_H5_W2+H5_W2"));
    assert!(matches!(verify(name, &key[4..], &signature), Err(Error::InvalidKey)));
    assert!(matches!(verify(name, &key, &signature[4..]), Err(Error::InvalidSignature)));
    assert!(matches!(lms::VerifyingKey::<Stack>::from_bytes(&key[4..]), Err(Error::Length { .. })));
}

#[test]
fn a_read_that_fails_is_no_verdict() {
    for name in QUICK {
        let (key, signature) = signed(name);
        let set = named(name, 1, Compute::new()).1.set().clone();
        for hole in [0, signature.len() / 2, signature.len() - 1] {
            let mut pieces = SignaturePieces::new(signature.len(), |at: usize, out: &mut [u8]| {
                out.copy_from_slice(&signature[at..][..out.len()]);
                !(at..at + out.len()).contains(&hole)
            });
            let answer = verifier(set.name()).verify(&key, &mut b"m", &mut pieces, &Options::new());
            assert!(matches!(answer, Err(Error::SignatureUnreadable)), "{name}");
        }
    }
}

#[test]
fn xmss_takes_its_own_number_and_every_index_of_its_key() {
    let name = "XMSSMT-SHA2_20/4_192";
    let key = SecretKey::from_seed(&name.parse().unwrap(), &[1; 72], &Settings::new()).unwrap();
    let mut public = key.public_key().unwrap().encode(Encoding::Raw).unwrap();
    let signer = key.into_signer_with(MemoryStore::new((1 << 20) - 1..1 << 20)).unwrap();
    let mut signature = signer.sign(b"m", &Options::new()).unwrap();
    verify(name, &public, &signature).and(verify(name, &public[4..], &signature)).unwrap();
    signature[0] += 16;
    assert!(matches!(verify(name, &public, &signature), Err(Error::InvalidSignature)));
    public[3] ^= 1;
    assert!(matches!(verify(name, &public, &signature), Err(Error::InvalidKey)));
}

#[test]
fn a_device_takes_the_numbers_that_a_host_takes() {
    let name = "SLH-DSA-SHA2-128f:h=12,d=3,a=8,k=20,lgw=3,q=10";
    let (key, signature) = signed(name);
    verify(name, &key, &signature).unwrap();

    let mut taken = 0;
    let strengths = (10..24).flat_map(|k| (58..66).map(move |q| (66, 22, k, q)));
    for (h, d, k, q) in strengths.chain([(66, 0, 33, 64), (67, 22, 33, 64), (66, 22, 33, 65)]) {
        let name = format!("SLH-DSA-SHA2-128f:h={h},d={d},a=9,k={k},lgw=4,q={q}");
        let on_a_host = name.parse().and_then(|set: Set| PublicKey::from_bytes(&set, &[0; 32]));
        assert_eq!(Verifier::by_name(name.as_bytes()).is_ok(), on_a_host.is_ok(), "{name}");
        taken += usize::from(on_a_host.is_ok());
    }
    assert!((20..90).contains(&taken), "{taken}");
}

/// No verifier calls these, and a scheme of your own may.
#[test]
fn prf_and_f_of_the_stateful_schemes_agree_with_the_lanes() {
    fn check<H: TweakableHash<32>>() {
        let (pk_seed, sk_seed, at) = ([5; 32], [7; 32], Address::new().key_pair(3));
        let (wots, hash) = (Wots::new(32, 4), H::new(&pk_seed));
        let mut signature = vec![0; wots.bytes()];
        with_keys::<H, 32, _>(&pk_seed, &sk_seed, |lanes| {
            wots.sign(lanes, at, &[1; 32], &mut signature)
        });
        let step = |chain| at.at(Position::chain(chain, 0));
        let secret = |chain| {
            let of_secrets = at.with_type(AddressType::WOTS_PRF).key_pair(3);
            hash.prf(of_secrets.at(Position::chain(chain, 0)), &sk_seed)
        };
        assert_eq!(signature[..64], [secret(0), hash.f(step(1), &secret(1))].concat());
    }
    check::<xmss::Sha256>();
    check::<lms::Sha256>();
}

/// A scheme of one's own may give T more values than any named set does.
#[test]
fn t_of_any_count_is_that_of_the_lanes() {
    fn check<H: TweakableHash<N>, const N: usize>() {
        let at = Address::new().key_pair(3).with_type(AddressType::WOTS_PK);
        for count in [3, 127, 128, 129, 255, 256, 257, 511, 512, 1025] {
            let mut values = Vec::from_iter((0..count * N).map(|i| (i % 251) as u8));
            let plain = H::new(&[1; N]).t(at, count, |i, value| *value = values.as_chunks().0[i]);
            with_keys::<H, N, _>(&[1; N], &[2; N], |hash| hash.t(at, &mut values));
            assert_eq!(plain, values[..N], "{}, {count}", std::any::type_name::<H>());
        }
    }
    check::<xmss::Sha256, 32>();
    check::<xmss::Shake256, 64>();
    check::<hbsig::slh_dsa::Sha2, 32>();
    check::<hbsig::sphincs::Sha2<true>, 16>();
    check::<hbsig::sphincs::Haraka<true>, 16>();
    check::<hbsig::ascon_sign::Ascon<true>, 16>();
    check::<hbsig::k_sphincs::Lsh<true>, 16>();
    check::<hbsig::k_sphincs::Lea<true>, 16>();
    check::<hbsig::streebog_sphincs::Paper, 16>();
    check::<hbsig::kupyna_sphincs::Hybrid<true>, 32>();
}
