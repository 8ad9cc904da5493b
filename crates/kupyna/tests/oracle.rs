//! Every kernel against the crate `kupyna`.

use hbs_kupyna::kernels;
use hbs_lanes::testing::{check_digest, check_kernels, digest_of, hash_lanes, visit_kernels};
use hbs_lanes::{LaneHash, Visitor, Word};

#[test]
fn kupyna256() {
    let oracle = digest_of::<kupyna::Kupyna256>;
    check_kernels(&kernels::Kupyna256, oracle);
    check_digest(hbs_kupyna::vartime::Kupyna256Vartime::with_cpu, 64, oracle);
    check_digest(hbs_kupyna::Kupyna256::with_cpu, 64, oracle);
}

#[test]
fn kupyna384() {
    check_digest(hbs_kupyna::Kupyna384::with_cpu, 128, digest_of::<kupyna::Kupyna384>);
    check_digest(
        hbs_kupyna::vartime::Kupyna384Vartime::with_cpu,
        128,
        digest_of::<kupyna::Kupyna384>,
    );
}

#[test]
fn kupyna512() {
    let oracle = digest_of::<kupyna::Kupyna512>;
    check_kernels(&kernels::Kupyna512, oracle);
    check_digest(hbs_kupyna::vartime::Kupyna512Vartime::with_cpu, 128, oracle);
    check_digest(hbs_kupyna::Kupyna512::with_cpu, 128, oracle);
}

/// Columns whose sum with Q's constant just carries, or just fails to, through each count of
/// bytes. The digests are cut to every length.
struct Carries(fn(&[u8]) -> Vec<u8>);

impl Visitor for Carries {
    fn visit<H: LaneHash>(self, hash: H) {
        let column = |n: usize| {
            let edge = 0x00f0_f0f0_f0f0_f0f3_u64.wrapping_neg() & u64::MAX >> (8 * (n / 3 % 8));
            (edge + n as u64 % 3 - 1).to_le_bytes()
        };
        for len in 1..=H::OUTPUT {
            let message = |lane| (0..H::BLOCK / 8).flat_map(|j| column(len + lane + j)).collect();
            let messages: Vec<Vec<u8>> = (0..H::Word::LANES).map(message).collect();
            for (digest, message) in hash_lanes(&hash, &messages, len, len).iter().zip(&messages) {
                assert_eq!(digest[..], self.0(message)[..len]);
            }
        }
    }
}

#[test]
fn the_constant_of_q_carries_and_digests_may_be_cut() {
    visit_kernels(&kernels::Kupyna256, |_| Carries(digest_of::<kupyna::Kupyna256>));
    visit_kernels(&kernels::Kupyna512, |_| Carries(digest_of::<kupyna::Kupyna512>));
}
