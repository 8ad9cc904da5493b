//! Rounds by table look-ups, for public data.
//!
//! Left alone, the compiler copies and shifts a whole word for every byte, which takes x86 too many
//! instructions, or it loads every byte, which saturates the load ports. These helpers make it load
//! pieces of a word and shift them in place.

use crate::unroll;

/// `N` words in memory, whose bytes will index tables.
pub struct Indices<const N: usize>([[u8; 8]; N]);

impl<const N: usize> Indices<N> {
    /// All zeros.
    pub const ZERO: Self = Self([[0; 8]; N]);

    /// Makes word j `word(j)`.
    #[inline(always)]
    pub fn set(&mut self, word: impl Fn(usize) -> u64) {
        for j in 0..N {
            // Words that fit in integer registers should not detour through vector ones.
            self.0[j] = if N <= 8 { opaque(word(j)) } else { word(j) }.to_le_bytes();
        }
    }

    /// Calls `visit` with j, i and byte i of word j, for every byte. `N` is at most 16.
    #[inline(always)]
    pub fn for_each(&mut self, mut visit: impl FnMut(usize, usize, usize)) {
        const { assert!(N <= 16) };
        core::hint::black_box(&mut *self);
        unroll!(j in 16 => {
            if j < N {
                self.piece::<4>(j, 0, &mut visit);
                self.piece::<2>(j, 4, &mut visit);
                self.piece::<2>(j, 6, &mut visit);
            }
        });
    }

    #[inline(always)]
    fn piece<const LEN: usize>(
        &self,
        j: usize,
        start: usize,
        visit: &mut impl FnMut(usize, usize, usize),
    ) {
        let mut bytes = [0; 8];
        bytes[..LEN].copy_from_slice(&self.0[j][start..][..LEN]);
        let mut rest = opaque(u64::from_le_bytes(bytes));
        for i in 0..LEN - 1 {
            (*visit)(j, start + i, usize::from(rest as u8));
            rest = opaque(rest >> 8);
        }
        // SAFETY: `rest` held `LEN` bytes, and all but one have been shifted out.
        unsafe { core::hint::assert_unchecked(rest < 256) };
        (*visit)(j, start + LEN - 1, rest as usize);
    }
}

/// `*sum ^= term`, in the order written. Regrouped sums need more registers than x86 has.
#[inline(always)]
pub fn accumulate(sum: &mut u64, term: u64) {
    *sum = opaque(*sum ^ term);
}

/// `word`, with its origin hidden from the optimiser where that pays.
#[inline(always)]
#[allow(unused_mut)]
fn opaque(mut word: u64) -> u64 {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: there is no instruction, so the register keeps its value.
    unsafe {
        core::arch::asm!(
            "/* {} */",
            inout(reg) word,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    word
}
