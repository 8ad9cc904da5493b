//! The permutations P and Q, and how the one-message kernels arrange their columns.

use hbs_lanes::const_for;

use crate::constants::{rounds, source};

/// The two permutations, which differ only in their constants.
#[derive(Clone, Copy)]
pub enum Permutation {
    P,
    Q,
}

impl Permutation {
    /// The byte that marks column `j` in round 0. Later rounds XOR their number into it.
    #[inline(always)]
    pub const fn constant(self, columns: usize, j: usize) -> u8 {
        match self {
            Self::P => 16 * j as u8,
            Self::Q => 16 * (columns - 1 - j) as u8,
        }
    }
}

/// What the constant-time kernels do to the 16 columns that they hold: one permutation of the
/// large state, or P and Q of the small one side by side.
pub struct Shape {
    pub rounds: usize,
    /// `Permutation::constant` of each column.
    pub constants: [u8; 16],
    /// `ff` for each column of P, and zero for each of Q.
    pub in_p: [u8; 16],
    /// For each row, where each column takes its byte from.
    pub sources: [[u8; 16]; 8],
}

pub const SHAPES: [Shape; 3] = {
    use Permutation::{P, Q};
    [Shape::new(8, [P, Q]), Shape::new(16, [P, P]), Shape::new(16, [Q, Q])]
};
pub const SMALL_P_AND_Q: usize = 0;
pub const LARGE_P: usize = 1;
pub const LARGE_Q: usize = 2;

impl Shape {
    const fn new(columns: usize, halves: [Permutation; 2]) -> Self {
        let (mut constants, mut in_p, mut sources) = ([0; 16], [0; 16], [[0; 16]; 8]);
        const_for!(n in 0, 16 => {
            let j = n % columns;
            constants[n] = halves[n / 8].constant(columns, j);
            in_p[n] = if matches!(halves[n / 8], Permutation::P) { 0xff } else { 0 };
            const_for!(i in 0, 8 => { sources[i][n] = (n - j + source(columns, i, j)) as u8 });
        });
        Self { rounds: rounds(columns), constants, in_p, sources }
    }
}
