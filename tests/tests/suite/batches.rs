//! The scheduler on every backend against the portable one, at each size of batch.

use hbs_core::Cpu;
use hbs_core::TweakableHash;
use hbs_core::hazmat::{AddressType, Opening, Position, Site};
use hbs_core::internal::{Engine, WithLanes};
use hbs_lanes::{MAX_LANES, testing::test_bytes};
use hbsig::{ascon_sign, k_sphincs, k_xmss, kupyna_sphincs, sphincs, streebog_sphincs, xmss};

use crate::on;

/// The results of each kind of batch, with `count` items.
fn run(runner: WithLanes, n: usize, count: usize, cpu: Cpu) -> [Vec<u8>; 4] {
    let bytes = |salt: u64, len| test_bytes(count as u64 + salt, len);
    let (public, secret, paths) = (bytes(0, n), bytes(4, n), bytes(8, 2 * n * count));
    let site = |i: usize| Site {
        tree: u64::MAX - i as u64,
        key_pair: 255 + i as u32,
        layer: 7,
        kind: AddressType::FORS_TREE,
    };
    let position = |i: usize| Position::leaf(0xffff_ff00 - 256 * i as u32);
    let [mut secrets, mut hashed, mut climbed] = [12; 3].map(|salt| bytes(salt, n * count));
    let mut joined = paths.clone();
    Engine::new(runner, on(cpu), &public, Some(&secret)).run(&mut |scheduler| {
        scheduler.secrets(site(0), position, 2, &mut secrets);
        scheduler.f_each(&[site(0), site(1), site(2)], position, &mut hashed);
        scheduler.h_pairs(&[site(0)], 3, |i| 0xffff + i as u32, &mut joined);
        let path = |i: usize| &paths[2 * n * i..][..2 * n];
        scheduler
            .climb(&|i| Opening { site: site(i), index: i as u32, path: path(i) }, &mut climbed);
    });
    [secrets, hashed, joined, climbed]
}

macro_rules! constructions {
    ($($test:ident: $construction:ty, $n:literal;)*) => {$(
        #[test]
        fn $test() {
            let runner = <$construction as TweakableHash<$n>>::with_lanes;
            for count in 0..=2 * MAX_LANES + 1 {
                let expected = run(runner, $n, count, Cpu::PORTABLE);
                for cpu in Cpu::all().skip(1) {
                    assert!(run(runner, $n, count, cpu) == expected, "{count} on {cpu}");
                }
            }
        }
    )*};
}

constructions! {
    sha256: sphincs::Sha2<false>, 16;
    sha512: sphincs::Sha2<true>, 24;
    shake: sphincs::Shake<true>, 32;
    haraka: sphincs::Haraka<true>, 24;
    ascon: ascon_sign::Ascon<true>, 24;
    lsh: k_sphincs::Lsh<false>, 32;
    cham: k_sphincs::Cham<true>, 24;
    lea: k_sphincs::Lea<false>, 16;
    streebog: streebog_sphincs::Streebog, 32;
    kupyna: kupyna_sphincs::Kupyna, 24;
    xmss_sha256: xmss::Sha256, 24;
    xmss_lsh512: k_xmss::Lsh512, 64;
}
