//! The typed API of the stateless sets, and its refusals.

use std::convert::Infallible;
use std::io::{Cursor, Seek};

use hbs_core::rand_core::{TryCryptoRng, TryRng};
use hbs_core::signature::{RandomizedSigner, SignatureEncoding, Signer, Verifier};
use hbs_core::sphincs::{SigningKey, Sphincs};
use hbs_core::{Compute, Error, Options, ParameterSet, Pieces, PreHash, Reader, Signature, Stream};
use hbs_lanes::testing::{BrokenRng, test_bytes};
use hbs_standard::slh_dsa::{Sha2, Sha2_128f as Framed};
use hbs_standard::sphincs::Sha2_128fSimple as Unframed;

use crate::{key, sign};

#[test]
fn the_signature_traits() {
    let key = SigningKey::<Framed>::generate().unwrap();
    let (first, second): (Signature<_>, Signature<_>) = (key.sign(b"m"), key.sign(b"m"));
    assert_ne!(first, second, "the default is hedged");
    let read = Signature::<Framed>::try_from(&first.to_bytes()[..]).unwrap();
    key.verifying_key().verify(b"m", &read).unwrap();
    key.verifying_key().verify(b"n", &read).unwrap_err();
    assert!(Signature::<Framed>::try_from(&first.as_bytes()[1..]).is_err());
}

#[test]
fn keys_round_trip_and_a_wrong_root_is_refused() {
    let key = key::<Framed>(1, Compute::new());
    let mut bytes = key.as_bytes().to_vec();
    assert_eq!(
        SigningKey::<Framed>::from_bytes(&bytes).unwrap().verifying_key(),
        key.verifying_key()
    );
    assert_ne!(crate::key::<Framed>(2, Compute::new()).verifying_key(), key.verifying_key());
    bytes[63] ^= 1;
    assert!(matches!(SigningKey::<Framed>::from_bytes(&bytes), Err(Error::InvalidKey)));
    assert!(matches!(SigningKey::<Framed>::from_bytes(&bytes[1..]), Err(Error::Length { .. })));
    assert!(matches!(SigningKey::<Framed>::from_seed(&bytes), Err(Error::Length { .. })));
}

#[test]
fn contexts() {
    let key = key::<Framed>(1, Compute::new());
    let context = |len: usize| Options::new().context(&[7; 256][..len]);
    let signature = key.sign_with(b"m", &context(255)).unwrap();
    let verify = |len| key.verifying_key().verify_with(b"m", signature.as_bytes(), &context(len));
    verify(255).unwrap();
    assert!(matches!(verify(254), Err(Error::InvalidSignature)));
    assert!(matches!(verify(256), Err(Error::ContextTooLong)));
    assert!(matches!(key.sign_with(b"m", &context(256)), Err(Error::ContextTooLong)));
}

#[test]
fn a_set_without_framing_refuses_contexts_and_prehashes() {
    let key = key::<Unframed>(1, Compute::new());
    let signature = sign(&key, &[0; 32]);
    for options in [Options::new().context(b""), Options::new().prehashed(PreHash::Sha256)] {
        assert!(matches!(key.sign_with(&[0; 32], &options), Err(Error::Unsupported(_))));
        let answer = key.verifying_key().verify_with(&[0; 32], &signature, &options);
        assert!(matches!(answer, Err(Error::Unsupported(_))));
    }
}

#[test]
fn a_prehash_has_the_length_of_its_hash_and_is_not_a_pure_message() {
    let (key, options) =
        (key::<Framed>(1, Compute::new()), Options::new().prehashed(PreHash::Sha256));
    assert!(matches!(key.sign_with(&[0; 33], &options), Err(Error::Length { .. })));
    let signature = key.sign_with(&[0; 32], &options).unwrap();
    let verify =
        |options| key.verifying_key().verify_with(&[0; 32], signature.as_bytes(), &options);
    verify(options).unwrap();
    verify(Options::new()).unwrap_err();
    verify(Options::new().prehashed(PreHash::Sha3_256)).unwrap_err();
}

#[test]
fn streams_give_the_bytes_of_slices() {
    let (key, file) = (key::<Framed>(1, Compute::new()), test_bytes(0, 200_000));
    let mut cursor = Cursor::new(&file);
    cursor.seek_relative(5).unwrap();
    let mut signature = vec![0; Framed::SIGNATURE_BYTES];
    key.sign_into(Reader::new(cursor), &Options::new().deterministic(), &mut signature).unwrap();
    assert!(signature == sign(&key, &file[5..]));
    key.verifying_key().verify_with(Stream::new(&file[5..]), &signature, &Options::new()).unwrap();
    assert!(
        key.sign_with(Stream::new(&file[..]), &Options::new()).is_err(),
        "it cannot be read twice"
    );
    let short = key.sign_into(b"m", &Options::new(), &mut signature[1..]);
    assert!(matches!(short, Err(Error::Length { .. })));
}

#[test]
fn a_message_that_changes_is_not_signed() {
    let changing = || {
        let mut readings = 0;
        Pieces::new(move |sink| {
            readings += 1;
            sink(&[readings; 32]);
            Ok(())
        })
    };
    let mut signature = vec![0; Framed::SIGNATURE_BYTES];
    for options in [Options::new(), Options::new().prehashed(PreHash::Sha256)] {
        let answer =
            key::<Framed>(1, Compute::new()).sign_into(changing(), &options, &mut signature);
        assert!(matches!(answer, Err(Error::MessageChanged)));
        assert!(signature.iter().all(|&byte| byte == 0));
    }
}

#[test]
fn a_given_random_source_hedges() {
    struct Sevens;

    impl TryRng for Sevens {
        type Error = Infallible;

        fn try_next_u32(&mut self) -> Result<u32, Infallible> {
            Ok(u32::from_be_bytes([7; 4]))
        }

        fn try_next_u64(&mut self) -> Result<u64, Infallible> {
            Ok(u64::from_be_bytes([7; 8]))
        }

        fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
            bytes.fill(7);
            Ok(())
        }
    }

    impl TryCryptoRng for Sevens {}

    let key = SigningKey::<Framed>::from_rng(&mut Sevens).unwrap();
    assert_eq!(key.as_bytes()[..48], [7; 48]);
    let expected = key.sign_with(b"m", &Options::new().randomness(&[7; 16])).unwrap();
    assert_eq!(key.sign_with_rng(&mut Sevens, b"m"), expected);
}

#[test]
fn a_failing_random_source_is_an_error() {
    assert!(matches!(SigningKey::<Framed>::from_rng(&mut BrokenRng), Err(Error::Randomness)));
    assert!(key::<Framed>(1, Compute::new()).try_sign_with_rng(&mut BrokenRng, b"m").is_err());
}

#[test]
fn debug_shows_no_secret() {
    let seed = [[0xab; 32].as_slice(), &[0; 16]].concat();
    let typed = SigningKey::<Framed>::from_seed(&seed).unwrap();
    let text = format!("{typed:?} {:?}", Options::new().randomness(&seed[..16]));
    assert!(
        !text.contains("ab, ab") && !text.contains("171, 171") && !text.contains("abab"),
        "{text}"
    );
}

#[test]
fn threads_and_caches_change_no_byte() {
    type Tall = Sphincs<Sha2, 16, 6, 3, 11, 5>;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let mut alone = key::<Tall>(1, Compute::new().one_thread());
    let expected = [b"a", b"b"].map(|message| sign(&alone, message));
    let threaded = pool.install(|| [b"a", b"b"].map(|m| sign(&key::<Tall>(1, Compute::new()), m)));
    assert!(threaded == expected);
    // Nothing, one layer, and two.
    for budget in [100, 4 << 10, 200 << 10] {
        alone.cache_upper_layers(budget);
        assert!([b"a", b"b"].map(|message| sign(&alone, message)) == expected, "{budget}");
    }
}
