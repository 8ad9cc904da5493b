//! Every kernel against the crate `streebog`.

use hbs_lanes::testing::{
    check_digest, check_kernels, digest_of, hash_lanes, test_bytes, visit_kernels,
};
use hbs_lanes::{Absorber, LaneHash, Midstate, Token, Visitor, Word};
use hbs_streebog::kernels;

#[test]
fn streebog256() {
    let oracle = digest_of::<streebog::Streebog256>;
    check_kernels(&kernels::Streebog256, oracle);
    check_digest(kernels::PublicStreebog256::with_cpu, 64, oracle);
    check_digest(kernels::SecretStreebog256::with_cpu, 64, oracle);
}

#[test]
fn streebog512() {
    let oracle = digest_of::<streebog::Streebog512>;
    check_kernels(&kernels::Streebog512, oracle);
    check_digest(kernels::PublicStreebog512::with_cpu, 64, oracle);
    check_digest(kernels::SecretStreebog512::with_cpu, 64, oracle);
}

/// Messages that share a prepared first block. The digests are cut to every length.
struct AfterSeed(fn(&[u8]) -> Vec<u8>);

impl Visitor for AfterSeed {
    fn visit<H: LaneHash>(self, mut hash: H) {
        let (seed, mut prefix) = (test_bytes(1000, 64), Midstate::blank(&hash));
        hash.token().run(|| {
            Absorber::start(&hash, &mut prefix).bytes(&seed);
            hash.prepare(&prefix.state, 64);
        });
        for len in 0..=128 {
            let message = |lane| [seed.clone(), test_bytes((len + lane) as u64, len)].concat();
            let messages: Vec<_> = (0..H::Word::LANES).map(message).collect();
            let cut = 1 + len % H::OUTPUT;
            for (digest, message) in hash_lanes(&hash, &messages, len, cut).iter().zip(&messages) {
                assert_eq!(digest[..], self.0(message)[..cut], "{len} bytes after the seed");
            }
        }
    }
}

#[test]
fn prepared_keys_give_the_same_digests() {
    visit_kernels(&kernels::Streebog256, |_| AfterSeed(digest_of::<streebog::Streebog256>));
    visit_kernels(&kernels::Streebog512, |_| AfterSeed(digest_of::<streebog::Streebog512>));
}

/// A sum that carries through all 64 bytes, in one lane at a time.
struct Carries;

impl Visitor for Carries {
    fn visit<H: LaneHash>(self, hash: H) {
        for lane in 0..H::Word::LANES {
            let mut messages = vec![vec![0; 96]; H::Word::LANES];
            messages[lane].fill(0xff);
            let digests = hash_lanes(&hash, &messages, 0, 32);
            assert_eq!(
                hex::encode(&digests[lane]),
                "cec87784e5b15bb20e1717ff8e940c9ef9a156401f31546f48a4314ad9f34606"
            );
            for (digest, message) in digests.iter().zip(&messages) {
                assert_eq!(*digest, digest_of::<streebog::Streebog256>(message));
            }
        }
    }
}

#[test]
fn the_sum_carries_in_every_lane() {
    visit_kernels(&kernels::Streebog256, |_| Carries);
}
