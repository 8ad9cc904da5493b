//! LMS and HSS as types, by name, and beside the crate `purecrypto`.

use hbs_core::state::hazmat::MemoryStore;
use hbs_lanes::testing::test_bytes;
use hbsig::lms::sha256_m32::{H5W1, H5W2, H5W4, H5W8, H10W2};
use hbsig::lms::{Hss, LmsSet, SecretKey, Settings, VerifyingKey};
use hbsig::{Compute, Cpu, ListedSet, Options, PublicKey, SchemeError, Set};
use purecrypto::lms::verify_hss;

use crate::{named, on};

fn secret<P: LmsSet>(settings: Settings) -> SecretKey<P> {
    SecretKey::from_seed(&test_bytes(1, P::SEED_BYTES), settings).unwrap()
}

/// The signatures of some indices, each on its own number.
fn signatures<P: LmsSet>(settings: Settings, indices: std::ops::Range<u64>) -> Vec<Vec<u8>> {
    let key = secret::<P>(settings).into_signer(MemoryStore::new(indices.clone()));
    let sign =
        |i: u64| key.sign_with(&i.to_be_bytes(), &Options::new()).unwrap().as_bytes().to_vec();
    indices.map(sign).collect()
}

fn agrees_everywhere<P: LmsSet + ListedSet>() {
    let public = secret::<P>(Settings::new()).verifying_key();
    let last = P::CAPACITY.saturating_sub(34)..P::CAPACITY;
    let expected = signatures::<P>(Settings::new(), last.clone());
    let messages = Vec::from_iter(last.clone().map(u64::to_be_bytes));
    for (message, signature) in messages.iter().zip(&expected) {
        assert!(verify_hss(public.as_bytes(), message, signature), "{}", P::NAME);
    }
    for (cpu, budget) in Cpu::all().zip([0, 1 << 10, 1 << 20].into_iter().cycle()) {
        let settings =
            Settings::new().compute(on(cpu)).memory_budget(budget).work_ahead(budget > 0);
        let tail = last.end - 3..last.end;
        assert!(signatures::<P>(settings, tail) == expected[expected.len() - 3..], "{cpu}");
        let mut pairs = Vec::from_iter(messages.iter().zip(expected.iter().map(Vec::as_slice)));
        pairs[7].0 = &messages[8];
        let verdicts = public.clone().with_compute(on(cpu)).verify_batch(pairs, &Options::new());
        assert!(
            verdicts.iter().enumerate().all(|(i, verdict)| verdict.is_ok() == (i != 7)),
            "{cpu}"
        );
    }

    let (signer, by_name) = named(P::NAME, 1, Compute::new());
    assert_eq!(
        signer.sign(&[0; 8], &Options::new()).unwrap(),
        signatures::<P>(Settings::new(), 0..1)[0]
    );
    assert_eq!(PublicKey::from(&public), by_name);
    assert_eq!(VerifyingKey::<P>::try_from(&by_name).unwrap(), public);
    assert_eq!(by_name.set().index_of(&expected[0]), Some(last.start));
}

#[test]
fn every_kernel_and_budget_gives_what_another_library_accepts() {
    agrees_everywhere::<H5W8>();
    agrees_everywhere::<H10W2>();
    agrees_everywhere::<Hss<(H5W4, H5W1)>>();
    agrees_everywhere::<Hss<(H5W1, H5W2, H5W1, H5W1, H5W2, H5W1, H5W1, H5W4)>>();
}

#[test]
fn a_key_tells_its_top_level_and_how_many_there_are() {
    let public = secret::<Hss<(H5W4, H5W1)>>(Settings::new()).verifying_key();
    let signature = &signatures::<Hss<(H5W4, H5W1)>>(Settings::new(), 0..1)[0];
    let other_bottom = VerifyingKey::<Hss<(H5W4, H10W2)>>::from_bytes(public.as_bytes()).unwrap();
    other_bottom.verify_with(&[0; 8], signature, &Options::new()).unwrap();
    assert!(matches!(
        VerifyingKey::<H5W4>::from_bytes(public.as_bytes()),
        Err(SchemeError::InvalidKey)
    ));
    assert!(VerifyingKey::<Hss<(H5W2, H5W1)>>::from_bytes(public.as_bytes()).is_err());
}

#[test]
fn a_batch_does_not_trust_the_upper_levels_of_a_neighbour() {
    type Stack = Hss<(H5W2, H5W2)>;
    let public = secret::<Stack>(Settings::new()).verifying_key();
    let mut signed = signatures::<Stack>(Settings::new(), 0..3);
    signed[1][100] ^= 1;
    let pairs = (0..3u64).map(|i| i.to_be_bytes().to_vec()).zip(signed.iter().map(Vec::as_slice));
    let pairs = Vec::from_iter(pairs);
    let verdicts = public.verify_batch(pairs.iter().map(|(m, s)| (m, *s)), &Options::new());
    assert!(matches!(verdicts[..], [Ok(()), Err(SchemeError::InvalidSignature), Ok(())]));
}

#[test]
fn a_set_has_at_most_eight_levels_and_signs_if_they_are_at_most_60_high() {
    let set = |levels: &[&str]| format!("HSS-SHA256_M32_{}", levels.join("+")).parse::<Set>();
    assert_eq!(set(&["H5_W8"; 8]).unwrap().capacity(), Some(1 << 40));
    assert_eq!(set(&["H15_W8"; 4]).unwrap().capacity(), Some(1 << 60));
    assert_eq!(set(&["H15_W8", "H25_W8", "H25_W8"]).unwrap().capacity(), None);
    set(&["H5_W8"; 9]).unwrap_err();
}

#[test]
fn a_signature_tells_its_levels_and_a_key_only_the_top_one() {
    let (signer, public) = named("HSS-SHA256_M24_H5_W8+H5_W4", 1, Compute::new());
    let signature = signer.sign(b"m", &Options::new()).unwrap();
    assert_eq!(Set::of_signature(&signature).as_ref(), Some(signer.set()));
    let longest: Set = "HSS-SHA256_M24_H5_W8+H25_W1".parse().unwrap();
    assert_eq!(public.set().name(), "HSS-SHA256_M24_H5_W8_L2");
    assert_eq!(public.set().signature_bytes(), longest.signature_bytes());
    assert!(!public.set().has_bare_forms());

    // The count of levels is wrong; or a type is the next after those of this hash, which are 10 to
    // 14 for a tree and 5 to 8 for its one-time keys.
    for (at, byte) in [(3, 3), (7, 15), (11, 9), (11, 7)] {
        let mut key = public.as_bytes().unwrap().to_vec();
        key[at] = byte;
        PublicKey::from_bytes(public.set(), &key).unwrap_err();
        assert_eq!(PublicKey::decode(&key).is_ok(), at == 3 || byte == 7);
    }
}
