//! Every value of a signature counts, alone and in any place of a batch; and the bytes are those of
//! another library.

use hbs_core::sphincs::Sphincs;
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::xmss::{SecretKey, Settings, XmssMt, XmssSet};
use hbs_core::{Compute, Cpu, Error, Options, ParameterSet, PreHash, VerifyingKey};
use hbs_lanes::testing::test_bytes;
use hbs_standard::{slh_dsa, xmss};
use purecrypto::slhdsa;
use purecrypto::xmss::{XmssMtParamSet, XmssMtPrivateKey};
use sha2::{Digest, Sha256};

use crate::{key, sign};

fn xmss_signer<P: XmssSet>(first: u64) -> hbs_core::xmss::SigningKey<P, MemoryStore> {
    let key = SecretKey::from_seed(&test_bytes(1, P::SEED_BYTES), Settings::new()).unwrap();
    key.into_signer(MemoryStore::new(first..P::CAPACITY))
}

/// Every third signature of the batch has one of its values changed, and each value has a turn.
fn every_value_counts<P: ParameterSet>(key: VerifyingKey<P>, sign: impl Fn(&[u8]) -> Vec<u8>) {
    let (good, n) = ([b"a", b"b", b"c", b"d"].map(|m| (m, sign(m))), P::PUBLIC_KEY_BYTES / 2);
    let case = |i: usize| {
        let (message, mut signature) = good[i % 4].clone();
        if i.is_multiple_of(3) {
            signature[P::SIGNATURE_BYTES - 1 - (i / 3 * n + i % n).min(P::SIGNATURE_BYTES - 1)] ^=
                1;
        }
        (message, signature)
    };
    let cases: Vec<_> = (0..3 * P::SIGNATURE_BYTES.div_ceil(n)).map(case).collect();
    for cpu in Cpu::all() {
        let key = key.clone().with_compute(Compute::new().on(cpu));
        for count in [1, 2, 7, if cpu == Cpu::detect() { cases.len() } else { 19 }] {
            let batch =
                cases[..count].iter().map(|(message, signature)| (*message, &signature[..]));
            let answers = key.verify_batch(batch, &Options::new());
            assert!((0..count).map(|i| i % 3 > 0).eq(answers.iter().map(Result::is_ok)), "{cpu}");
        }
    }
    let (message, signature) = &good[0];
    let longer = [&signature[..], &[0]].concat();
    let batch = [&signature[1..], signature, &longer, &cases[0].1].map(|bytes| (*message, bytes));
    let answers = key.verify_batch(batch, &Options::new());
    use Error::InvalidSignature as Bad;
    assert!(matches!(answers[..], [Err(Bad), Ok(()), Err(Bad), Err(Bad)]));
}

#[test]
fn every_value_of_sphincs_counts() {
    let key = key::<Sphincs<slh_dsa::Sha2, 16, 2, 2, 3, 5>>(1, Compute::new());
    every_value_counts(key.verifying_key(), |message| sign(&key, message));
}

/// Its roots take more room than its chains, and so decide the size of a batch.
#[test]
fn every_value_of_a_wide_forest_counts() {
    let key = key::<Sphincs<slh_dsa::Sha2, 24, 1, 1, 1, 64, 5>>(1, Compute::new());
    every_value_counts(key.verifying_key(), |message| sign(&key, message));
}

#[test]
fn every_value_of_xmss_counts() {
    xmss_values_count::<XmssMt<xmss::Sha256, 24, 4, 2>>();
}

fn xmss_values_count<P: XmssSet>() {
    let key = xmss_signer::<P>(2);
    let sign =
        |message: &[u8]| key.sign_with(message, &Options::new()).unwrap().as_bytes().to_vec();
    every_value_counts(key.verifying_key(), sign);
}

/// Fewer of these fit a batch than there are lanes.
#[test]
fn every_value_of_the_longest_xmss_counts() {
    xmss_values_count::<XmssMt<xmss::Sha512, 64, 3, 1>>();
}

#[test]
fn slh_dsa_has_the_bytes_of_purecrypto() {
    let ours = key::<slh_dsa::Sha2_128f>(1, Compute::new());
    let [seed, prf, public] = [0, 16, 32].map(|at| &ours.as_bytes()[at..][..16]);
    let (theirs, _) =
        slhdsa::PrivateKey::from_seeds(slhdsa::ParamSet::Sha2_128f, seed, prf, public);
    let expected = theirs.sign_deterministic(b"m", b"").unwrap();
    assert!(sign(&ours, b"m") == expected);
    ours.verifying_key().verify_with(b"m", &expected, &Options::new()).unwrap();
}

#[test]
fn xmss_has_the_bytes_of_purecrypto() {
    let ours = xmss_signer::<xmss::sha2_256::H20D4>(0);
    let mut theirs = XmssMtPrivateKey::from_seed(XmssMtParamSet::Sha2_20_4_256, &test_bytes(1, 96));
    for _ in 0..3 {
        let expected = theirs.sign(b"m").unwrap();
        assert!(ours.sign_with(b"m", &Options::new()).unwrap().as_bytes() == expected);
        ours.verifying_key().verify_with(b"m", &expected, &Options::new()).unwrap();
    }
}

/// FIPS 205, algorithms 22 and 23, spelt out for the internal interface.
#[test]
fn messages_are_framed_as_the_standard_says() {
    let key = key::<Sphincs<slh_dsa::Sha2, 16, 1, 1, 4, 24>>(1, Compute::new());
    let (digest, context) = (Sha256::digest(b"m"), Options::new().context(b"ab"));
    let oid = b"\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01";
    let cases = [
        (context, b"\0\x02ab".to_vec()),
        (context.prehashed(PreHash::Sha256), [b"\x01\x02ab", &oid[..]].concat()),
    ];
    for (options, header) in cases {
        let signature = key.sign_with(&digest[..], &options).unwrap();
        let verify = |options| {
            let framed = [&header[..], &digest].concat();
            key.verifying_key().verify_with(&framed, signature.as_bytes(), &options)
        };
        verify(Options::new().unframed()).unwrap();
        assert!(matches!(verify(options.unframed()), Err(Error::Unsupported(_))));
    }
}
