//! One message in constant time, with 16 whole columns in two AVX-512 registers.

use hbs_lanes::bytes::word_of;
use hbs_lanes::x86::{Avx512Gfni, Zmm};
use hbs_lanes::{Register, Token, const_for, unroll};

use crate::constants::{Q_ADDEND, SBOXES};
use crate::round::mixed_row;
use crate::shape::{SHAPES, Shape};

type V = Zmm<Avx512Gfni>;

/// A `Shape` with an entry for each of the 128 bytes.
#[repr(C, align(64))]
struct Layout {
    /// `Shape::constants`, in the row where P or Q applies them.
    constants: [u8; 128],
    /// `ff` in row 0 of the columns of P.
    p_rows: [u8; 128],
    /// `ff` in the columns of Q.
    q_columns: [u8; 128],
    /// The shift, from bytes that are in the order of `sorted`.
    shift: [u8; 128],
}

/// Where the byte in `row` of `column` is after `sort`.
const fn sorted(row: usize, column: usize) -> usize {
    64 * (row / 2 % 2) + 8 * (column % 8) + (row & 5) + 2 * (column / 8)
}

/// Gathers the bytes for boxes 0 and 1 in one register and those for boxes 2 and 3 in the other,
/// which halves the look-ups.
#[inline(always)]
fn sort([a, b]: [V; 2]) -> [V; 2] {
    let (low, high) = (V::splat::<4>(a.token(), 0xffff), V::splat::<4>(a.token(), 0xffff_0000));
    [a.and(low).or(b.shl::<4>(16)), a.shr::<4>(16).or(b.and(high))]
}

static LAYOUTS: [Layout; 3] = [layout(&SHAPES[0]), layout(&SHAPES[1]), layout(&SHAPES[2])];

const fn layout(shape: &Shape) -> Layout {
    let [mut constants, mut p_rows, mut q_columns, mut shift] = [[0; 128]; 4];
    const_for!(j in 0, 16 => {
        constants[8 * j] = shape.constants[j];
        constants[8 * j + 7] = shape.constants[j];
        p_rows[8 * j] = shape.in_p[j];
        const_for!(i in 0, 8 => {
            q_columns[8 * j + i] = !shape.in_p[j];
            shift[8 * j + i] = sorted(i, shape.sources[i][j] as usize) as u8;
        });
    });
    Layout { constants, p_rows, q_columns, shift }
}

#[inline(never)]
pub fn permute(token: Avx512Gfni, shape: usize, columns: &mut [u64; 16]) {
    let layout = &LAYOUTS[shape];
    token.run(
        #[inline(always)]
        || {
            let mut x = <[V; 2]>::load(token, columns.map(u64::to_le_bytes).as_flattened());
            let constants = <[V; 2]>::load(token, &layout.constants);
            let p_rows = <[V; 2]>::load(token, &layout.p_rows);
            let q_columns = <[V; 2]>::load(token, &layout.q_columns);
            let top_row = Register::splat::<8>(token, 0xff << 56);
            let addend = Register::splat::<8>(token, Q_ADDEND.into());
            let odd_rows = V::splat::<4>(token, 0xff00_ff00);
            for r in 0..SHAPES[shape].rounds {
                let constant = constants.xor(Register::splat::<1>(token, r as u128));
                x = x.xor(constant.and(p_rows));
                x = x.add::<8>(constant.and(top_row).or(addend).and(q_columns));
                let mut y = sort(x);
                unroll!(k in 2 => {
                    let (even, odd) = (&SBOXES[2 * k], &SBOXES[2 * k + 1]);
                    y[k] = odd_rows.select(y[k].through(even), y[k].through(odd));
                });
                unroll!(k in 2 => {
                    x[k] = mix(V::pick_from(y, V::load(token, &layout.shift[64 * k..])));
                });
            }
            unroll!(j in 16 => { columns[j] = word_of(x[j / 8], j % 8) });
        },
    );
}

/// `round::mix` on whole columns, where a rotation by t bytes brings row i + t to row i.
#[inline(always)]
fn mix(x: V) -> V {
    let pairs = x.xor(up(x, 1));
    mixed_row(
        #[inline(always)]
        |t| up(x, t),
        #[inline(always)]
        |t| up(pairs, t),
    )
}

#[inline(always)]
fn up(x: V, rows: usize) -> V {
    if rows == 0 { x } else { x.rotl::<8>(64 - 8 * rows as u32) }
}
