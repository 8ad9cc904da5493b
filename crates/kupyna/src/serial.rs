//! One message, by tables or in constant time.

use hbs_lanes::bytes::Swar;
use hbs_lanes::{
    Absorber, Cpu, Feature, LaneHash, Lanes, Portable, Scalar64, Secrecy, on_arm, on_x86,
};

use crate::shape::{LARGE_P, LARGE_Q, SHAPES, SMALL_P_AND_Q};
use crate::{rows, tables_vartime};

type Column = Lanes<Scalar64, 8>;

/// Appends the padding and the 12-byte bit length.
#[inline(always)]
pub fn pad<H: LaneHash>(input: &mut Absorber<'_, H>) {
    let bits = u128::from(input.absorbed()) * 8;
    input.bytes(&[0x80]);
    input.pad_to(H::BLOCK - 12);
    input.bytes(&bits.to_le_bytes()[..12]);
}

/// Kupyna with `C` columns and a digest of `OUTPUT` bytes.
#[derive(Clone)]
pub struct Serial<const C: usize, const OUTPUT: usize> {
    cpu: Cpu,
    by_tables: bool,
}

impl<const C: usize, const OUTPUT: usize> Serial<C, OUTPUT> {
    pub fn new(cpu: Cpu, secrecy: Secrecy) -> Self {
        Self { cpu, by_tables: secrecy == Secrecy::Public && !cpu.has(Feature::Gfni) }
    }

    pub fn public(cpu: Cpu) -> Self {
        Self::new(cpu, Secrecy::Public)
    }

    pub fn secret(cpu: Cpu) -> Self {
        Self::new(cpu, Secrecy::Secret)
    }

    /// P(h) ^ h.
    #[inline(never)]
    fn output(&self, state: &[Column; C]) -> [u64; C] {
        let h = state.map(|column| column.0.get());
        let mut x = [0; 16];
        if self.by_tables {
            x[..C].copy_from_slice(&tables_vartime::p(h));
        } else {
            x[..C].copy_from_slice(&h);
            permute(self.cpu, if C == 8 { SMALL_P_AND_Q } else { LARGE_P }, &mut x);
        }
        core::array::from_fn(|j| x[j] ^ h[j])
    }
}

impl<const C: usize, const OUTPUT: usize> LaneHash for Serial<C, OUTPUT> {
    type Word = Column;
    type State = [Column; C];
    type Block = [Column; C];
    const BLOCK: usize = 8 * C;
    const OUTPUT: usize = OUTPUT;

    #[inline(always)]
    fn token(&self) -> Portable {
        Portable
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        core::array::from_fn(|j| column(if j == 0 { 8 * C as u64 } else { 0 }))
    }

    #[inline(never)]
    fn compress(&self, h: &mut Self::State, m: &Self::Block, _: u64) {
        let mut both: [[u64; C]; 2] =
            [core::array::from_fn(|j| (h[j] ^ m[j]).0.get()), m.map(|column| column.0.get())];
        if self.by_tables {
            both = tables_vartime::p_and_q(&both);
        } else {
            let shapes: &[usize] = if C == 8 { &[SMALL_P_AND_Q] } else { &[LARGE_P, LARGE_Q] };
            for (x, &shape) in both.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(shapes) {
                permute(self.cpu, shape, x);
            }
        }
        for j in 0..C {
            h[j] ^= column(both[0][j] ^ both[1][j]);
        }
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Column], len: usize) {
        pad(&mut input);
        let output = input.hash.output(&input.midstate.state);
        for j in 0..len.div_ceil(8) {
            digest[j] = column(output[C - OUTPUT / 8 + j]);
        }
    }
}

#[inline(always)]
fn column(value: u64) -> Column {
    Lanes(Scalar64::new(Portable, value))
}

/// Applies `SHAPES[shape]` in constant time.
fn permute(cpu: Cpu, shape: usize, x: &mut [u64; 16]) {
    let _ = cpu;
    on_x86! {
        use hbs_lanes::{Token as _, x86::{Avx2, Avx512Gfni, Xmm}};
        if let Some(token) = Avx512Gfni::new(cpu) {
            return crate::gfni::permute(token, shape, x);
        }
        if let Some(token) = Avx2::new(cpu) {
            return rows::permute::<Xmm>(token, &SHAPES[shape], x);
        }
    }
    on_arm! {
        use hbs_lanes::{Token as _, arm::{Neon, Q}};
        if let Some(token) = Neon::new(cpu) {
            return rows::permute::<Q>(token, &SHAPES[shape], x);
        }
    }
    rows::permute::<[Swar; 2]>(Portable, &SHAPES[shape], x);
}
