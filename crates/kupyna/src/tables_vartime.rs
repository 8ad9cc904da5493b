//! One message by table look-ups, whose addresses give the message away.

use hbs_lanes::bytes::multiply;
use hbs_lanes::{const_for, unroll};

use crate::constants::{MIX, Q_ADDEND, SBOXES, rounds, source};
use crate::serial::Permutation;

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
    permute(x, |column, j, r| column ^ u64::from(Permutation::P.constant(C, j)) ^ r)
}

#[inline(never)]
pub fn q<const C: usize>(x: [u64; C]) -> [u64; C] {
    permute(x, |column, j, r| {
        let top = u64::from(Permutation::Q.constant(C, j));
        column.wrapping_add((Q_ADDEND | top << 56) + (r << 56))
    })
}

#[inline(always)]
fn permute<const C: usize>(
    mut x: [u64; C],
    with_constant: impl Fn(u64, usize, u64) -> u64,
) -> [u64; C] {
    for r in 0..rounds(C) as u64 {
        let mut y = [0; C];
        unroll!(j in 16 => {
            if j < C {
                let column = with_constant(x[j], j, r);
                unroll!(i in 8 => {
                    let target = (C + j - source(C, i, 0)) % C;
                    y[target] ^= TABLES[i][usize::from((column >> (8 * i)) as u8)];
                });
            }
        });
        x = y;
    }
    x
}
