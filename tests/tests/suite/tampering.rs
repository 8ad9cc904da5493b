//! No change to a message, signature or key goes unnoticed.

use std::sync::LazyLock;

use hbs_core::sphincs::{Sphincs, SphincsSet};
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::xmss::{SecretKey, Settings, Xmss, XmssSet};
use hbs_core::{Compute, Error, Options, ParameterSet, VerifyingKey};
use hbs_lanes::testing::test_bytes;
use hbsig::{
    PublicKey, ascon_sign, k_sphincs, k_xmss, kupyna_sphincs, slh_dsa, sphincs, streebog_sphincs,
    xmss,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{QUICK, key, named, seeded, sign};

/// The papers' code skips the ends of messages and most of R. `r` is where R starts.
fn every_byte_counts<P: ParameterSet>(
    key: VerifyingKey<P>,
    r: usize,
    sign: impl Fn(&[u8]) -> Vec<u8>,
) {
    for len in 0..=80 {
        let message = test_bytes(len as u64, len);
        let signature = sign(&message);
        let changed = |bytes: &[u8], at: usize| {
            let mut bytes = bytes.to_vec();
            bytes[at] ^= 1 << (at % 8);
            bytes
        };
        let mut cases = vec![(message.clone(), signature.clone())];
        cases.extend((0..len).map(|at| (changed(&message, at), signature.clone())));
        cases.extend(
            [0, 1, 0x80, 0xff].map(|byte| ([&message[..], &[byte]].concat(), signature.clone())),
        );
        cases.extend(
            (r..r + P::PUBLIC_KEY_BYTES / 2).map(|at| (message.clone(), changed(&signature, at))),
        );
        let answers =
            key.verify_batch(cases.iter().map(|case| (&case.0, &case.1[..])), &Options::new());
        // One value at a time is slower, so the plain verifier gets fewer lengths.
        for ((message, signature), answer) in cases.iter().zip(&answers).filter(|_| len % 73 == 7) {
            let plainly = key.verify_pieces(message, &signature[..], &Options::new());
            assert_eq!(plainly.is_ok(), answer.is_ok());
        }
        assert!(answers[0].is_ok());
        assert!(
            answers[1..].iter().all(|a| matches!(a, Err(Error::InvalidSignature))),
            "{len} bytes"
        );
    }
}

fn stateless<P: SphincsSet>() {
    let key = key::<P>(1, Compute::new());
    every_byte_counts(key.verifying_key(), 0, |message| sign(&key, message));
}

fn stateful<P: XmssSet>() {
    let key = SecretKey::<P>::from_seed(&test_bytes(1, P::SEED_BYTES), Settings::new()).unwrap();
    let key = key.into_signer(MemoryStore::new(0..P::CAPACITY));
    let sign =
        |message: &[u8]| key.sign_with(message, &Options::new()).unwrap().as_bytes().to_vec();
    every_byte_counts(key.verifying_key(), 4, sign);
}

/// Small trees and short chains, but a digest of 96 bits, so that no two messages collide.
type Toy<H, const N: usize> = Sphincs<H, N, 1, 1, 4, 24, 2>;

macro_rules! families {
    ($($test:ident: $check:ident $set:ty;)*) => {$(
        #[test]
        fn $test() {
            $check::<$set>();
        }
    )*};
}

families! {
    sha256: stateless Toy<slh_dsa::Sha2, 16>;
    sha512: stateless Toy<sphincs::Sha2<true>, 32>;
    shake: stateless Toy<slh_dsa::Shake, 16>;
    haraka: stateless Toy<sphincs::Haraka<false>, 24>;
    ascon: stateless Toy<ascon_sign::Ascon<false>, 16>;
    ascon_xof128: stateless Toy<ascon_sign::AsconXof128, 16>;
    lsh: stateless Toy<k_sphincs::Lsh<false>, 32>;
    cham: stateless Toy<k_sphincs::Cham<false>, 32>;
    lea: stateless Toy<k_sphincs::Lea<false>, 24>;
    streebog: stateless Toy<streebog_sphincs::Streebog, 16>;
    streebog_paper: stateless Toy<streebog_sphincs::Paper, 16>;
    kupyna: stateless Toy<kupyna_sphincs::Kupyna, 16>;
    kupyna_hybrid: stateless Toy<kupyna_sphincs::Hybrid<false>, 32>;
    xmss_sha2: stateful Xmss<xmss::Sha256, 32, 7>;
    xmss_lsh256: stateful Xmss<k_xmss::Lsh256, 32, 7>;
    xmss_lsh512: stateful Xmss<k_xmss::Lsh512, 64, 7>;
    xmss_cham: stateful Xmss<k_xmss::Cham, 32, 7>;
    xmss_lea: stateful Xmss<k_xmss::Lea, 32, 7>;
}

const MESSAGE: &[u8] = b"a message that is longer than one block of some of the hashes";

static SIGNED: LazyLock<Vec<(PublicKey, Vec<u8>)>> = LazyLock::new(|| {
    let signed = |name: &&str| {
        let (signer, public) = named(name, 1, Compute::new());
        (public, signer.sign(MESSAGE, &Options::new()).unwrap())
    };
    QUICK.iter().map(signed).collect()
});

/// The verdict of the plain verifier, which reads the signature through a small window. HBSS has none.
fn plainly(set: &hbsig::Set, key: &[u8], mut message: &[u8], signature: &[u8]) -> Option<bool> {
    let verifier = hbs_device::Verifier::by_name(set.name().as_bytes());
    assert_eq!(verifier.is_err(), set.is_few_time(), "{set}");
    let mut pieces =
        hbs_core::SignaturePieces::new(signature.len(), |at: usize, out: &mut [u8]| {
            assert!(out.len() <= 64);
            out.copy_from_slice(&signature[at..][..out.len()]);
            true
        });
    Some(verifier.ok()?.verify(key, &mut message, &mut pieces, &Options::new()).is_ok())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_changed_bit_is_refused(part in 0..3usize, at: Index, bit in 0..8u8) {
        for (public, signature) in SIGNED.iter() {
            let mut parts = [public.as_bytes().unwrap(), MESSAGE, signature].map(<[u8]>::to_vec);
            *at.get_mut(&mut parts[part]) ^= 1 << bit;
            prop_assert_ne!(plainly(public.set(), &parts[0], &parts[1], &parts[2]), Some(true));
            // A key of LMS starts with three numbers, which must be those of its set.
            let key = PublicKey::from_bytes(public.set(), &parts[0]);
            if public.set().family() == "LMS" && parts[0][..12] != public.as_bytes().unwrap()[..12] {
                prop_assert!(key.is_err());
                continue;
            }
            let error = key.unwrap().verify(&parts[1], &parts[2], &Options::new()).unwrap_err();
            prop_assert!(error.is_invalid_signature(), "{}", public.set());
        }
    }
}

#[test]
fn a_wrong_length_is_invalid() {
    for (public, signature) in SIGNED.iter() {
        public.verify(MESSAGE, signature, &Options::new()).unwrap();
        let (set, key) = (public.set(), public.as_bytes().unwrap());
        assert_ne!(plainly(set, key, MESSAGE, signature), Some(false));
        for wrong in [&[][..], &signature[..signature.len() - 1], &[&signature[..], &[0]].concat()]
        {
            assert_ne!(plainly(set, key, MESSAGE, wrong), Some(true));
            assert!(
                public.verify(MESSAGE, wrong, &Options::new()).unwrap_err().is_invalid_signature()
            );
        }
    }
}

#[test]
fn a_batch_answers_for_each() {
    for (public, signature) in SIGNED.iter() {
        let mut damaged = signature.clone();
        *damaged.last_mut().unwrap() ^= 1;
        let kinds =
            [(MESSAGE, &signature[..]), (b"other", signature), (MESSAGE, &damaged), (MESSAGE, &[])];
        let kind = |i: usize| i * i % 7 % 4;
        for count in [0, 1, 2, 3, 7, 37] {
            let answers = public.verify_batch((0..count).map(|i| kinds[kind(i)]), &Options::new());
            let valid: Vec<_> = answers.iter().map(Result::is_ok).collect();
            assert_eq!(
                valid,
                (0..count).map(|i| kind(i) == 0).collect::<Vec<_>>(),
                "{}",
                public.set()
            );
        }
    }
}

#[test]
fn version_3_1_is_slh_dsa_only_where_the_bit_orders_agree() {
    for (size, same) in [("128f", false), ("192f", true), ("256f", false)] {
        let (signer, _) = named(&format!("SPHINCS-SHA2-{size}-simple"), 1, Compute::new());
        let (_, public) = named(&format!("SLH-DSA-SHA2-{size}"), 1, Compute::new());
        let signature = signer.sign(MESSAGE, &Options::new()).unwrap();
        assert_eq!(public.verify(MESSAGE, &signature, &Options::new().unframed()).is_ok(), same);
        assert!(public.verify(MESSAGE, &signature, &Options::new()).is_err());
    }
}
