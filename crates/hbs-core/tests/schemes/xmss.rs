//! Stateful signing: every index once, and the same bytes whatever is cached.

use std::collections::BTreeSet;
use std::ops::Range;

use hbs_core::state::{Store, hazmat::MemoryStore};
use hbs_core::xmss::{SecretKey, Settings, SigningKey, XmssMt, XmssSet};
use hbs_core::{Error, Options, ParameterSet, Pieces, VerifyingKey};
use hbs_lanes::testing::test_bytes;
use hbs_standard::xmss::{Sha256, sha2_256};

pub fn secret<P: XmssSet>(settings: Settings) -> SecretKey<P> {
    SecretKey::from_seed(&test_bytes(1, P::SEED_BYTES), settings).unwrap()
}

fn signer<P: XmssSet>(settings: Settings, unused: Range<u64>) -> SigningKey<P, MemoryStore> {
    secret(settings).into_signer(MemoryStore::new(unused))
}

fn sign<P: XmssSet, S: Store>(key: &SigningKey<P, S>) -> Result<Vec<u8>, Error> {
    let signature = key.sign_with(b"m", &Options::new())?.as_bytes().to_vec();
    key.verifying_key().verify_with(b"m", &signature, &Options::new()).unwrap();
    Ok(signature)
}

/// Signs until the key says that it is spent. Any other error fails the test.
fn until_exhausted<P: XmssSet, S: Store>(key: &SigningKey<P, S>) -> impl Iterator<Item = Vec<u8>> {
    std::iter::from_fn(|| match sign(key) {
        Err(Error::Exhausted) => None,
        other => Some(other.unwrap()),
    })
}

pub fn all<P: XmssSet>(settings: Settings, unused: Range<u64>) -> Vec<Vec<u8>> {
    let key = signer::<P>(settings, unused);
    until_exhausted(&key).collect()
}

#[test]
fn height_10_makes_exactly_1024_signatures() {
    // The store offers more than the key has.
    let key = signer::<sha2_256::H10>(Settings::new().reserve_blocks(100), 0..u64::MAX);
    for index in 0..1024u32 {
        assert_eq!(sign(&key).unwrap()[..4], index.to_be_bytes());
    }
    for _ in 0..3 {
        assert!(matches!(sign(&key), Err(Error::Exhausted)));
    }
}

pub type Small = XmssMt<Sha256, 24, 6, 3>;
pub type Wide = XmssMt<Sha256, 24, 12, 2>;

/// The signatures of a batch share their upper layers, which are then checked only once.
#[test]
fn a_batch_finds_each_bad_signature_among_those_of_the_same_trees() {
    let (key, good) =
        (secret::<Small>(Settings::new()).verifying_key(), all::<Small>(Settings::new(), 0..64));
    for at in (0..Small::SIGNATURE_BYTES).step_by(97) {
        // Neighbours are damaged alike, so that bad signatures are merged too.
        let is_bad = |i: usize| (i / 2 + at).is_multiple_of(3);
        let order = (0..96).map(|i| i * 37 % 64);
        let damaged = |i: usize| {
            let mut signature = good[i].clone();
            signature[at] ^= u8::from(is_bad(i));
            signature
        };
        let batch: Vec<_> = order.clone().map(damaged).collect();
        let answers = key.verify_batch(batch.iter().map(|s| (b"m", &s[..])), &Options::new());
        assert!(answers.iter().map(Result::is_err).eq(order.map(is_bad)), "byte {at}");
    }
}

#[test]
fn no_setting_changes_a_byte() {
    let expected = all::<Wide>(Settings::new(), 50..135);
    assert_eq!(expected.len(), 85);
    // From only the root, through a top without a bottom, to both.
    for (budget, ahead) in [(0, false), (600, false), (1700, false), (4000, true), (1 << 20, true)]
    {
        let settings = Settings::new().memory_budget(budget).work_ahead(ahead);
        assert!(all::<Wide>(settings, 50..135) == expected, "{budget} bytes");
    }
    assert!(all::<Wide>(Settings::new(), 128..130) == expected[78..80]);
}

#[test]
fn indices_above_32_bits() {
    for start in [(1 << 32) - 1, (1 << 60) - 2] {
        let signatures =
            all::<sha2_256::H60D12>(Settings::new().work_ahead(true), start..start + 2);
        let indices: Vec<_> =
            signatures.iter().map(|s| u64::from_be_bytes(s[..8].try_into().unwrap())).collect();
        assert_eq!(indices, [start, start + 1]);
    }
    assert!(all::<sha2_256::H60D12>(Settings::new(), 1 << 60..u64::MAX).is_empty());
}

#[test]
fn an_index_beyond_the_key_is_invalid() {
    let key = signer::<Small>(Settings::new(), 0..1);
    let mut signature = sign(&key).unwrap();
    signature[0] = 64;
    let answer = key.verifying_key().verify_with(b"m", &signature, &Options::new());
    assert!(matches!(answer, Err(Error::InvalidSignature)));
}

#[test]
fn threads_share_a_signer() {
    let key = signer::<Small>(Settings::new().reserve_blocks(5), 0..64);
    let indices: Vec<u8> = std::thread::scope(|scope| {
        let drain = || until_exhausted(&key).map(|s| s[0]).collect::<Vec<_>>();
        let threads: Vec<_> = (0..8).map(|_| scope.spawn(drain)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!((indices.len(), indices.iter().collect::<BTreeSet<_>>().len()), (64, 64));
    assert_eq!(key.remaining().unwrap(), 0);
}

#[test]
fn rayon_threads_share_a_signer_that_has_trees_to_build() {
    use rayon::prelude::*;
    let mut key = signer::<Wide>(Settings::new(), 0..4096);
    key.prepare().unwrap();
    let signatures: BTreeSet<_> = (0..200).into_par_iter().map(|_| sign(&key).unwrap()).collect();
    assert_eq!((signatures.len(), key.remaining().unwrap()), (200, 4096 - 200));
}

#[test]
fn failed_calls_spend_nothing() {
    let key = signer::<Small>(Settings::new(), 0..64);
    let mut signature = vec![0; Small::SIGNATURE_BYTES];
    let unreadable = Pieces::new(|_| Err(Error::MessageUnreadable));
    key.sign_into(unreadable, &Options::new(), &mut signature).unwrap_err();
    assert!(signature.iter().all(|&byte| byte == 0));
    key.sign_into(b"m", &Options::new(), &mut signature[1..]).unwrap_err();
    key.sign_with(b"m", &Options::new().context(b"c")).unwrap_err();
    key.sign_with(b"m", &Options::new().randomness(&[0; 24])).unwrap_err();
    assert_eq!((key.remaining().unwrap(), sign(&key).unwrap()[0]), (64, 0));
}

#[test]
fn a_damaged_key_spends_nothing() {
    let mut bytes = secret::<Small>(Settings::new()).as_bytes().to_vec();
    bytes[0] ^= 1;
    let key = SecretKey::<Small>::from_bytes(&bytes, Settings::new()).unwrap();
    let mut key = key.into_signer(Box::new(MemoryStore::new(0..64)));
    assert!(matches!(key.prepare(), Err(Error::InvalidKey)));
    assert!(matches!(sign(&key), Err(Error::InvalidKey)));
    assert_eq!(key.remaining().unwrap(), 64);
}

#[test]
fn the_number_of_a_set_is_checked() {
    let bytes = secret::<sha2_256::H20D4>(Settings::new()).verifying_key().to_rfc8391();
    assert_eq!(bytes[..4], [0, 0, 0, 2]);
    VerifyingKey::<sha2_256::H20D4>::from_rfc8391(&bytes).unwrap();
    VerifyingKey::<sha2_256::H20D2>::from_rfc8391(&bytes).unwrap_err();
}

/// Hands out these ranges, the last first.
struct Scripted(Vec<Range<u64>>);

impl Store for Scripted {
    fn reserve(&mut self, _: &[u8], _: u64) -> Result<Range<u64>, Error> {
        Ok(self.0.pop().unwrap())
    }

    fn remaining(&mut self, _: &[u8]) -> Result<u64, Error> {
        Ok(0)
    }
}

#[test]
fn a_store_that_goes_back_is_refused_and_one_that_has_no_more_is_spent() {
    let second = |range| {
        let key = secret::<Small>(Settings::new()).into_signer(Scripted(vec![range, 5..6]));
        sign(&key).unwrap();
        (sign(&key).unwrap_err(), key.remaining())
    };
    assert!(matches!(second(5..7), (Error::RolledBack, Err(Error::RolledBack))));
    assert!(matches!(
        [second(0..0), second(70..80)],
        [(Error::Exhausted, Ok(0)), (Error::Exhausted, Ok(0))]
    ));
}

#[test]
fn a_signer_that_saw_a_rollback_refuses_whatever_its_store_offers_later() {
    let key = secret::<Small>(Settings::new()).into_signer(Scripted(vec![9..10, 2..3, 5..6]));
    sign(&key).unwrap();
    for _ in 0..3 {
        assert!(matches!(sign(&key), Err(Error::RolledBack)));
    }
}
