//! Every kernel against the crate `streebog`.

use hbs_lanes::testing::{check_digest, check_kernels, hash_lanes, test_bytes};
use hbs_lanes::{Absorber, Cpu, Family, LaneHash, Midstate, Secrecy, Token, Visitor, Word};
use hbs_streebog::kernels;
use streebog::Digest;

fn oracle<D: Digest>(message: &[u8]) -> Vec<u8> {
    D::digest(message).to_vec()
}

fn visit_all(family: impl Family, visitor: impl Visitor + Copy) {
    for cpu in Cpu::all() {
        for secrecy in [Secrecy::Secret, Secrecy::Public] {
            family.wide(cpu, secrecy, visitor);
            family.serial(cpu, secrecy, visitor);
        }
    }
}

#[test]
fn streebog256() {
    let oracle = oracle::<streebog::Streebog256>;
    check_kernels(&kernels::Streebog256, oracle);
    check_digest(kernels::PublicStreebog256::with_cpu, 64, oracle);
    check_digest(kernels::SecretStreebog256::with_cpu, 64, oracle);
}

#[test]
fn streebog512() {
    let oracle = oracle::<streebog::Streebog512>;
    check_kernels(&kernels::Streebog512, oracle);
    check_digest(kernels::PublicStreebog512::with_cpu, 64, oracle);
    check_digest(kernels::SecretStreebog512::with_cpu, 64, oracle);
}

/// Messages that share a prepared first block. The digests are cut to every length.
#[derive(Clone, Copy)]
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
    visit_all(kernels::Streebog256, AfterSeed(oracle::<streebog::Streebog256>));
    visit_all(kernels::Streebog512, AfterSeed(oracle::<streebog::Streebog512>));
}

/// A sum that carries through all 64 bytes, in one lane at a time.
#[derive(Clone, Copy)]
struct Carries;

impl Visitor for Carries {
    fn visit<H: LaneHash>(self, hash: H) {
        let hex = |digest: &[u8]| digest.iter().map(|b| format!("{b:02x}")).collect::<String>();
        for lane in 0..H::Word::LANES {
            let mut messages = vec![vec![0; 96]; H::Word::LANES];
            messages[lane].fill(0xff);
            let digests = hash_lanes(&hash, &messages, 0, 32);
            assert_eq!(
                hex(&digests[lane]),
                "cec87784e5b15bb20e1717ff8e940c9ef9a156401f31546f48a4314ad9f34606"
            );
            for (digest, message) in digests.iter().zip(&messages) {
                assert_eq!(*digest, oracle::<streebog::Streebog256>(message));
            }
        }
    }
}

#[test]
fn the_sum_carries_in_every_lane() {
    visit_all(kernels::Streebog256, Carries);
}

/// Three blocks, absorbed in two parts that meet at each offset in turn.
#[derive(Clone, Copy)]
struct Splits(fn(&[u8]) -> Vec<u8>);

impl Visitor for Splits {
    fn visit<H: LaneHash>(self, hash: H) {
        let message = |lane| test_bytes(lane as u64, 3 * H::BLOCK);
        let messages: Vec<_> = (0..H::Word::LANES).map(message).collect();
        let expected: Vec<_> = messages.iter().map(|message| self.0(message)).collect();
        for at in 0..=3 * H::BLOCK {
            assert_eq!(hash_lanes(&hash, &messages, at, H::OUTPUT), expected, "split at {at}");
        }
    }
}

#[test]
fn messages_may_be_split_anywhere() {
    visit_all(kernels::Streebog256, Splits(oracle::<streebog::Streebog256>));
    visit_all(kernels::Streebog512, Splits(oracle::<streebog::Streebog512>));
}
