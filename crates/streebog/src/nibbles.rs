//! S and L by 16-entry shuffles.
//!
//! An arbitrary S-box takes 16 shuffles, but π is close to a discrete logarithm (Perrin,
//! *Partitions in the S-Box of Streebog and Kuznyechik*). Let α = x generate GF(2^8) modulo
//! x^8 + x^4 + x^3 + x^2 + 1, so that γ = α^17 generates the subfield GF(16). Then
//!
//! ```text
//! π(α^(i + 17j)) = U(i) ^ V(j)    for i from 1 to 16,
//! ```
//!
//! and on the subfield π takes just the values of U. Write a byte as l + rα, with l and r in the
//! subfield. If r ≠ 0 it is r(l/r + α), so i depends on l/r alone, and j is log r plus a function
//! of l/r. That is arithmetic on nibbles, and it ends in two nibbles, which is what the shuffles of
//! L want. The state stays in the basis (l, r) from round to round.
//!
//! The tables are derived from π at compile time.

use hbs_lanes::bytes::{Nibbles, multiply};
use hbs_lanes::{Shuffle, const_for, on_arm, on_x86, unroll};

use crate::constants::{PI, linear};
use crate::paired::Layer;

type Table = [u8; 16];

/// The logarithm of zero. A shuffle gives zero for it, and for any sum that includes it.
const NONE: u8 = 0xd0;

/// The powers of α.
const POWERS: [u8; 255] = {
    let mut powers = [1; 255];
    const_for!(e in 1, 255 => { powers[e] = multiply(powers[e - 1], 2) });
    powers
};

const fn position(values: &[u8], value: u8) -> usize {
    let mut i = 0;
    while values[i] != value {
        i += 1;
    }
    i
}

/// The byte l + rα at index l + 16r, where the bits of l and r stand for 1, γ, γ² and γ³.
const STANDARD: [u8; 256] = {
    let mut bytes = [0; 256];
    const_for!(x in 1, 256 => {
        let bit = x.trailing_zeros() as usize;
        bytes[x] = bytes[x & (x - 1)] ^ POWERS[17 * (bit % 4) + bit / 4];
    });
    bytes
};

/// The inverse of `STANDARD`.
const SPLIT: [u8; 256] = {
    let mut bytes = [0; 256];
    const_for!(x in 0, 256 => { bytes[STANDARD[x] as usize] = x as u8 });
    bytes
};

/// A linear map of bytes, as its values on the low nibble and on the high one.
const fn by_nibbles(map: &[u8; 256]) -> [Table; 2] {
    let mut tables = [[0; 16]; 2];
    const_for!(n in 0, 16 => { (tables[0][n], tables[1][n]) = (map[n], map[16 * n]) });
    tables
}

/// The *class* of a byte outside the subfield is 0 if l = 0, and otherwise 1 + log(l/r).
struct Decomposition {
    /// The logarithm to the base γ.
    log: Table,
    /// Its negative, modulo 15.
    minus_log: Table,
    /// For l in the subfield, the class whose U is π(l).
    subfield_class: Table,
    /// By class, -j of l/r + α.
    minus_j: Table,
    /// U by class, and V by -j.
    parts: [Table; 2],
}

const PARTS: Decomposition = {
    let [mut log, mut minus_log] = [[NONE; 16]; 2];
    let [mut subfield_class, mut minus_j, mut u, mut v] = [[0; 16]; 4];
    const_for!(n in 1, 16 => {
        log[n] = (position(&POWERS, STANDARD[n]) / 17) as u8;
        minus_log[n] = (15 - log[n]) % 15;
    });
    const_for!(class in 0, 16 => {
        let ratio = if class == 0 { 0 } else { POWERS[17 * (class - 1)] };
        let exponent = position(&POWERS, ratio ^ 2);
        minus_j[class] = ((15 - exponent / 17) % 15) as u8;
        // V runs through the nonzero elements of the subfield, which sum to zero.
        const_for!(j in 0, 15 => { u[class] ^= PI.table[POWERS[exponent % 17 + 17 * j] as usize] });
    });
    const_for!(j in 0, 15 => { v[(15 - j) % 15] = PI.table[POWERS[1 + 17 * j] as usize] ^ u[0] });
    const_for!(l in 0, 16 => {
        subfield_class[l] = position(&u, PI.table[STANDARD[l] as usize]) as u8;
    });
    Decomposition { log, minus_log, subfield_class, minus_j, parts: [u, v] }
};

#[repr(align(64))]
struct Mix([[[Table; 8]; 8]; 2]);

/// Entry `[part][j][k]` is what U or V of byte k adds to byte j under L.
static MIX: Mix = {
    let mut tables = [[[[0; 16]; 8]; 8]; 2];
    const_for!(i in 0, 256 => {
        let (part, k, n) = (i / 128, i / 16 % 8, i % 16);
        let image = linear(k, PARTS.parts[part][n]).to_le_bytes();
        const_for!(j in 0, 8 => { tables[part][j][k][n] = SPLIT[image[j] as usize] });
    });
    Mix(tables)
};

#[inline(always)]
fn look_up<R: Shuffle>(table: &Table, indices: R) -> R {
    R::splat::<16>(indices.token(), u128::from_le_bytes(*table)).shuffle(indices)
}

#[inline(always)]
fn nibbles<R: Shuffle>(x: R) -> [R; 2] {
    [x.and(R::splat::<1>(x.token(), 15)), x.shr::<1>(4)]
}

#[inline(always)]
fn change_basis<R: Shuffle>(tables: &[Table; 2], x: R) -> R {
    let [low, high] = nibbles(x);
    look_up(&tables[0], low).xor(look_up(&tables[1], high))
}

/// The sum modulo 15. Where it is below 15, taking 15 away wraps to something larger.
#[inline(always)]
fn add_logs<R: Nibbles>(a: R, b: R) -> R {
    let sum = a.add::<1>(b);
    sum.least(sum.add::<1>(R::splat::<1>(a.token(), 256 - 15)))
}

/// The indices of U and V for each byte.
#[inline(always)]
fn decompose<R: Nibbles>(x: R) -> [R; 2] {
    const SUCCESSOR: Table = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0];
    let [l, r] = nibbles(x);
    let minus_log_r = look_up(&PARTS.minus_log, r);
    let outside = look_up(&SUCCESSOR, add_logs(look_up(&PARTS.log, l), minus_log_r));
    let inside = R::splat::<16>(x.token(), u128::from_le_bytes(PARTS.subfield_class));
    let class = outside.or(inside.shuffle_or_zero(x));
    [class, add_logs(look_up(&PARTS.minus_j, class), minus_log_r)]
}

#[inline(always)]
fn substitute_and_mix<R: Nibbles>(x: [R; 8]) -> [R; 8] {
    let mut y = [R::zero(x[0].token()); 8];
    for k in 0..8 {
        let [u, v] = decompose(x[k]);
        unroll!(j in 8 => {
            y[j] = y[j].xor(look_up(&MIX.0[0][j][k], u)).xor(look_up(&MIX.0[1][j][k], v));
        });
    }
    y
}

macro_rules! layer {
    ($register:ty, $substitute_and_mix:ident) => {
        impl Layer for $register {
            #[inline(always)]
            fn substitute_and_mix(x: [Self; 8]) -> [Self; 8] {
                $substitute_and_mix(x)
            }

            #[inline(always)]
            fn enter(self) -> Self {
                change_basis(&const { by_nibbles(&SPLIT) }, self)
            }

            #[inline(always)]
            fn leave(self) -> Self {
                change_basis(&const { by_nibbles(&STANDARD) }, self)
            }
        }
    };
}

on_arm! { layer!(hbs_lanes::arm::Q, substitute_and_mix); }

on_x86! {
    use hbs_lanes::Register;
    use hbs_lanes::bytes::Pack;
    use hbs_lanes::x86::{Avx512, Xmm, Ymm, Zmm};

    layer!(Zmm<Avx512>, substitute_and_mix);
    layer!(Ymm, substitute_and_mix);
    layer!(Xmm, two_bytes_at_once);

    /// Each half of a wider register shuffles by a table of its own, so it can take another k.
    #[inline(always)]
    fn two_bytes_at_once(mut x: [Xmm; 8]) -> [Xmm; 8] {
        let token = x[0].token();
        let mut y = [Ymm::zero(token); 8];
        unroll!(k in [0 2 4 6] => {
            let indices = decompose(<Ymm as Pack<Xmm>>::pack(token, |p| x[k + p]));
            unroll!(j in 8 => {
                unroll!(part in 2 => {
                    let tables = Ymm::load(token, MIX.0[part][j][k..].as_flattened());
                    y[j] = y[j].xor(tables.shuffle(indices[part]));
                });
            });
        });
        unroll!(j in 8 => { x[j] = Xmm::xor(y[j].plane(0), y[j].plane(1)) });
        x
    }
}
