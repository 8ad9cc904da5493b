//! One message by table look-ups, whose addresses give the message away.

use hbs_lanes::bytes::{Indices, accumulate, multiply};
use hbs_lanes::const_for;

use crate::constants::{MIX, Q_ADDEND, SBOXES, rounds, source};
use crate::shape::Permutation;

/// What a byte in each row adds to its column, once substituted and mixed.
static TABLES: [[u64; 256]; 8] = {
    let mut tables = [[0; 256]; 8];
    const_for!(byte in 0, 256 => {
        const_for!(row in 0, 8 => {
            const_for!(i in 0, 8 => {
                let product = multiply(SBOXES[row % 4].table[byte], MIX[(8 + row - i) % 8]);
                tables[row][byte] |= (product as u64) << (8 * i);
            });
        });
    });
    tables
};

#[inline(never)]
pub fn p<const C: usize>(x: [u64; C]) -> [u64; C] {
    permute(Permutation::P, x)
}

#[inline(always)]
fn permute<const C: usize>(which: Permutation, mut x: [u64; C]) -> [u64; C] {
    let mut columns = Indices::ZERO;
    for r in 0..rounds(C) as u64 {
        begin_round(which, r, &x, &mut columns);
        x = end_round(&mut columns);
    }
    x
}

/// P of the first state and Q of the second.
#[inline(never)]
pub fn p_and_q<const C: usize>([x, y]: &[[u64; C]; 2]) -> [[u64; C]; 2] {
    if C == 16 {
        return [p(*x), permute(Permutation::Q, *y)];
    }
    // A small round would wait for its own stores, so the two alternate.
    let (mut p, mut q) = (Indices::ZERO, Indices::ZERO);
    begin_round(Permutation::P, 0, x, &mut p);
    begin_round(Permutation::Q, 0, y, &mut q);
    for r in 1..rounds(C) as u64 {
        begin_round(Permutation::P, r, &end_round(&mut p), &mut p);
        begin_round(Permutation::Q, r, &end_round(&mut q), &mut q);
    }
    [end_round(&mut p), end_round(&mut q)]
}

/// Applies the constant of round `r`.
#[inline(always)]
fn begin_round<const C: usize>(which: Permutation, r: u64, x: &[u64; C], columns: &mut Indices<C>) {
    columns.set(
        #[inline(always)]
        |j| {
            let mark = u64::from(which.constant(C, j));
            match which {
                Permutation::P => x[j] ^ mark ^ r,
                Permutation::Q => x[j].wrapping_add((Q_ADDEND | mark << 56) + (r << 56)),
            }
        },
    );
}

/// Substitutes, shifts and mixes.
#[inline(always)]
fn end_round<const C: usize>(columns: &mut Indices<C>) -> [u64; C] {
    let mut x = [0; C];
    columns.for_each(
        #[inline(always)]
        |j, i, byte| {
            let (sum, term) = (&mut x[(C + j - source(C, i, 0)) % C], TABLES[i][byte]);
            // Sixteen sums do not fit in registers, so there the compiler may regroup them.
            if C == 8 { accumulate(sum, term) } else { *sum ^= term }
        },
    );
    x
}
