//! SPHINCS+ over SM3 (GB/T 32905), a hash that this project does not have, on vector registers.
//!
//! `cargo run --release --example sm3`

use std::time::Instant;

use hbs_core::simd::{self, Compression, Iterated, Word, unroll};
use hbs_core::sphincs::{SigningKey, Size128f, SphincsSet};
use hbs_core::{Cpu, Error, Options, plain};

struct Sm3;

impl Compression for Sm3 {
    type Integer = u32;
    const IV: [u32; 8] = [
        0x7380166f, 0x4914b2b9, 0x172442d7, 0xda8a0600, 0xa96f30bc, 0x163138aa, 0xe38dee4d,
        0xb0fb0e4e,
    ];

    #[inline(always)]
    fn compress<W: Word>(state: &mut [W; 8], mut w: [W; 16]) {
        let mut v = *state;
        unroll!(i in 16 => { round::<W, true>(&mut v, &mut w, 0, i) });
        for first in [16, 32, 48] {
            unroll!(i in 16 => { round::<W, false>(&mut v, &mut w, first, i) });
        }
        unroll!(i in 8 => { state[i] ^= v[i] });
    }
}

/// Round `first + i`. `w` holds the last sixteen words of the expanded message.
#[inline(always)]
fn round<W: Word, const EARLY: bool>(v: &mut [W; 8], w: &mut [W; 16], first: usize, i: usize) {
    let ([a, b, c, d, e, f, g, h], ahead) = (*v, (i + 4) % 16);
    if !EARLY || i >= 12 {
        let x = w[ahead] ^ w[(i + 11) % 16] ^ w[(i + 1) % 16].rotl(15);
        w[ahead] = x ^ x.rotl(15) ^ x.rotl(23) ^ w[(i + 7) % 16].rotl(7) ^ w[(i + 14) % 16];
    }
    let (t, ff, gg) = match EARLY {
        true => (0x79cc4519_u32, a ^ b ^ c, e ^ f ^ g),
        false => (0x7a879d8a, a.majority(b, c), g ^ e & (f ^ g)),
    };
    let t = W::splat(a.token(), t.rotate_left((first + i) as u32).into());
    let ss1 = (a.rotl(12) + e + t).rotl(7);
    let tt1 = ff + d + (ss1 ^ a.rotl(12)) + (w[i] ^ w[ahead]);
    let tt2 = gg + h + ss1 + w[i];
    *v = [tt1, a, b.rotl(9), c, tt2 ^ tt2.rotl(9) ^ tt2.rotl(17), e, f.rotl(19), g];
}

/// A signature, and the least of five times for it in milliseconds.
fn sign<P: SphincsSet>() -> Result<(Vec<u8>, f64), Error> {
    let (key, options) = (SigningKey::<P>::from_seed(&[7; 48])?, Options::new().deterministic());
    let (mut signature, mut best) = (vec![0; P::SIGNATURE_BYTES], f64::MAX);
    for _ in 0..5 {
        let start = Instant::now();
        key.sign_into(b"hello", &options, &mut signature)?;
        best = best.min(start.elapsed().as_secs_f64() * 1e3);
    }
    key.verifying_key().verify_with(b"hello", &signature, &options)?;
    Ok((signature, best))
}

fn main() -> Result<(), Error> {
    let (in_lanes, fast) = sign::<Size128f<simd::Block<Iterated<Sm3>>>>()?;
    let (by_the_crate, slow) = sign::<Size128f<plain::Block<sm3::Sm3>>>()?;
    assert_eq!(in_lanes, by_the_crate);
    let (backend, gain) = (Cpu::detect().backend(), slow / fast);
    println!(
        "the same bytes in {fast:.1} ms on {backend} and {slow:.1} ms plainly: {gain:.1} times"
    );
    Ok(())
}
