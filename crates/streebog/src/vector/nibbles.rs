//! S and L by 16-entry shuffles.
//!
//! The decomposition of π takes 5 shuffles where an arbitrary S-box takes 16, and it ends in two
//! nibbles, which is what the shuffles of L want. The state stays in its basis (l, r) from round to
//! round.

use hbs_lanes::bytes::Nibbles;
use hbs_lanes::{Shuffle, const_for, on_arm, on_x86, unroll};

use super::Round;
use crate::constants::linear;
use crate::decomposition::{PARTS, SPLIT, STANDARD, Table};

/// A linear map of bytes, as its values on the low nibble and on the high one.
const fn by_nibbles(map: &[u8; 256]) -> [Table; 2] {
    let mut tables = [[0; 16]; 2];
    const_for!(n in 0, 16 => { (tables[0][n], tables[1][n]) = (map[n], map[16 * n]) });
    tables
}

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
    // Known tables would be widened ahead of the loop, and spilled.
    let [mix_u, mix_v] = &core::hint::black_box(&MIX).0;
    for k in 0..8 {
        let [u, v] = decompose(x[k]);
        unroll!(j in 8 => {
            y[j] = y[j].xor(look_up(&mix_u[j][k], u)).xor(look_up(&mix_v[j][k], v));
        });
    }
    y
}

macro_rules! round {
    ($register:ty, $substitute_and_mix:ident) => {
        impl Round for $register {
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

on_arm! { round!(hbs_lanes::arm::Q, substitute_and_mix); }

on_x86! {
    use hbs_lanes::Register;
    use hbs_lanes::bytes::Pack;
    use hbs_lanes::x86::{Avx512, Xmm, Ymm, Zmm};

    round!(Zmm<Avx512>, substitute_and_mix);
    round!(Ymm, substitute_and_mix);
    round!(Xmm, two_bytes_at_once);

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
