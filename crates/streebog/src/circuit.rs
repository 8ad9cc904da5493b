//! LPS in constant time with nothing but integers.

use hbs_lanes::bytes::{Bytes, Swar, subset_sums, transpose};
use hbs_lanes::{Register, const_for, unroll};

use crate::constants::{Value, factor};
use crate::decomposition::{PARTS, SPLIT, Table, exp};

/// Entry b holds bit b of 64 values.
type Bits<const N: usize> = [u64; N];

/// The decomposition of π on elements of the subfield instead of their logarithms. Each table is
/// in algebraic normal form: entry m is the coefficient of the product of the bits in m.
struct Circuit {
    /// 1/r, and 0 for 0.
    inverse: Table,
    /// For l in the subfield, the ratio whose U is π(l).
    subfield_ratio: Table,
    /// By the ratio l/r, γ^j of l/r + α.
    scale: Table,
    /// U by the ratio.
    u: Table,
    /// V by γ^j, and 0 for 0.
    v: Table,
}

const CIRCUIT: Circuit = {
    let [mut inverse, mut subfield_ratio, mut scale, mut u, mut v] = [[0; 16]; 5];
    const_for!(n in 0, 16 => {
        let class = if n == 0 { 0 } else { 1 + PARTS.log[n] as usize };
        (scale[n], u[n]) = (exp(15 - PARTS.minus_j[class]), PARTS.parts[0][class]);
        if n > 0 {
            let minus_log = PARTS.minus_log[n];
            (inverse[n], v[n]) = (exp(minus_log), PARTS.parts[1][minus_log as usize]);
        }
        if PARTS.subfield_class[n] > 0 {
            subfield_ratio[n] = exp(PARTS.subfield_class[n] - 1);
        }
    });
    Circuit {
        inverse: normal_form(inverse),
        subfield_ratio: normal_form(subfield_ratio),
        scale: normal_form(scale),
        u: normal_form(u),
        v: normal_form(v),
    }
};

const fn normal_form(mut table: Table) -> Table {
    const_for!(bit in 0, 4 => {
        const_for!(m in 0, 16 => {
            if m >> bit & 1 == 1 {
                table[m] ^= table[m ^ 1 << bit];
            }
        });
    });
    table
}

/// XORs `term` into each bit of `sum` that is set in the constant `coefficient`.
#[inline(always)]
fn add_term<const N: usize>(sum: &mut Bits<N>, coefficient: u8, term: u64) {
    unroll!(bit in 8 => {
        if bit < N && coefficient >> bit & 1 == 1 {
            sum[bit] ^= term;
        }
    });
}

#[inline(always)]
fn evaluate<const N: usize>(form: &Table, x: Bits<4>) -> Bits<N> {
    let (mut products, mut sum) = ([u64::MAX; 16], [0; N]);
    unroll!(m in 16 => {
        if m > 0 {
            products[m] = products[m & (m - 1)] & x[m.trailing_zeros() as usize];
        }
        add_term(&mut sum, form[m], products[m]);
    });
    sum
}

/// The product in the subfield, where γ^4 = γ + 1.
#[inline(always)]
fn product(a: Bits<4>, b: Bits<4>) -> Bits<4> {
    let mut c = [0; 7];
    unroll!(n in 16 => { c[n / 4 + n % 4] ^= a[n / 4] & b[n % 4] });
    [c[0] ^ c[4], c[1] ^ c[4] ^ c[5], c[2] ^ c[5] ^ c[6], c[3] ^ c[6]]
}

#[inline(always)]
fn pi(x: Bits<8>) -> Bits<8> {
    let mut split = [0; 8];
    unroll!(bit in 8 => { add_term(&mut split, SPLIT[1 << bit], x[bit]) });
    let [l0, l1, l2, l3, r0, r1, r2, r3] = split;
    let (l, r, in_subfield) = ([l0, l1, l2, l3], [r0, r1, r2, r3], !(r0 | r1 | r2 | r3));

    let mut ratio = product(l, evaluate(&CIRCUIT.inverse, r));
    let stand_in: Bits<4> = evaluate(&CIRCUIT.subfield_ratio, l);
    unroll!(bit in 4 => { ratio[bit] |= stand_in[bit] & in_subfield });

    let mut y: Bits<8> = evaluate(&CIRCUIT.u, ratio);
    let v: Bits<8> = evaluate(&CIRCUIT.v, product(r, evaluate(&CIRCUIT.scale, ratio)));
    unroll!(bit in 8 => { y[bit] ^= v[bit] });
    y
}

/// Bit k of entry `[j][b]` is bit b of the factor from byte k to byte j.
const SUBSETS: [[usize; 8]; 8] = {
    let mut subsets = [[0; 8]; 8];
    const_for!(n in 0, 512 => {
        let (j, bit, k) = (n / 64, n / 8 % 8, n % 8);
        subsets[j][bit] |= (factor(k, j) as usize >> bit & 1) << k;
    });
    subsets
};

/// LPS(a ^ b).
#[inline(never)]
pub fn lps(a: &Value, b: &Value) -> Value {
    let bits = transpose::<Swar, 1>(core::array::from_fn(|k| Swar::new(a[k] ^ b[k])));
    let x = transpose::<Swar, 1>(pi(bits.map(Swar::get)).map(Swar::new));

    // After P, word k is byte k of every word. L goes by Horner's rule over the bits of its
    // factors, and each step adds a fixed subset of those eight.
    let [low, high] = subset_sums(&x);
    let mut y = [Swar::new(0); 8];
    unroll!(bit in [7 6 5 4 3 2 1 0] => {
        y = y.double();
        unroll!(j in 8 => {
            y[j] = y[j].xor(low[SUBSETS[j][bit] % 16]).xor(high[SUBSETS[j][bit] / 16]);
        });
    });
    transpose::<Swar, 8>(y).map(Swar::get)
}
