//! The kernels that need vector registers. All of them run in constant time.

#[cfg(target_arch = "x86_64")]
pub mod gfni;
mod nibbles;
pub mod paired;
pub mod sliced;

use hbs_lanes::Shuffle;

/// A register that computes S and L on as many words as it has bytes.
pub trait Round: Shuffle {
    /// From byte k of each word in `x[k]`, to byte j of its image under S and L in entry j.
    /// Both are in the basis of `enter`.
    fn substitute_and_mix(x: [Self; 8]) -> [Self; 8];

    /// A linear change of each byte, to the basis that suits `substitute_and_mix`.
    #[inline(always)]
    fn enter(self) -> Self {
        self
    }

    /// Undoes `enter`.
    #[inline(always)]
    fn leave(self) -> Self {
        self
    }
}
