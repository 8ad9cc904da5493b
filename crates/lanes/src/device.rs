//! What the kernels of a microcontroller need.

use core::mem::MaybeUninit;

use crate::{Word, unroll};

/// Whether the profile's `opt-level` is `"s"` or `"z"`. A kernel of one lane then keeps its rounds
/// in a loop.
pub const OPTIMISE_FOR_SIZE: bool = cfg!(optimise_for_size);

/// Has the compiler hold the 7, 9 or 10 `words` in registers here, and forget what it knew of them.
///
/// Thumb-2 has few registers to spare. Between rounds, this keeps the compiler from starting the next
/// one early, and spilling what it began. Elsewhere it does nothing.
#[inline(always)]
pub fn settle<W: Word, const K: usize>(words: &mut [W; K]) {
    const { assert!(matches!(K, 7 | 9 | 10)) };
    #[cfg(thumb2)]
    if const { size_of::<W>() == 4 } {
        macro_rules! hold {
            ($x:ident: $($i:literal)*) => {
                core::arch::asm!(concat!("/*", $("{", $i, "}",)* "*/"), $(inout(reg) $x[$i],)* options(nostack, preserves_flags))
            };
        }
        // SAFETY: such a word is any four aligned bytes, and there is no instruction to change them.
        unsafe {
            match core::slice::from_raw_parts_mut(words.as_mut_ptr().cast::<u32>(), K) {
                x if K == 7 => hold!(x: 0 1 2 3 4 5 6),
                x if K == 9 => hold!(x: 0 1 2 3 4 5 6 7 8),
                x => hold!(x: 0 1 2 3 4 5 6 7 8 9),
            }
        }
    }
    let _ = words;
}

/// Calls `then` on `LEN` words: the 16 of `first`, and after each 16 the one that `next` makes of
/// them, `STEP` to a turn of the loop. To zero such an array first would take 5% of SHA-256.
#[inline(always)]
pub fn with_schedule<W: Word, const LEN: usize, const STEP: usize>(
    first: impl Fn(usize) -> W,
    next: impl Fn(&[W; 16]) -> W,
    then: impl FnOnce(&[W; LEN]),
) {
    const { assert!(LEN >= 16 && 16usize.is_multiple_of(STEP) && LEN.is_multiple_of(16)) };
    let mut words = [MaybeUninit::<W>::uninit(); LEN];
    for turn in 0..16 / STEP {
        unroll!(i in 16 => {
            if i < STEP {
                words[STEP * turn + i].write(first(STEP * turn + i));
            }
        });
    }
    for turn in 0..(LEN - 16) / STEP {
        unroll!(i in 16 => {
            if i < STEP {
                let t = STEP * turn + i;
                // SAFETY: the words before `t + 16` have been written.
                let word = next(unsafe { &*words[t..t + 16].as_ptr().cast() });
                words[t + 16].write(word);
            }
        });
    }
    // SAFETY: the turns have written all the words after the first 16.
    then(unsafe { &*words.as_ptr().cast() });
}

type Compress = fn(state: &mut [u32; 8], block: &[u8; 64]);

/// The compression function of SHA-256 that the firmware supplies, if the feature `own-sha256` is on
/// and there is no operating system.
pub const OWN_SHA256: Option<Compress> =
    if cfg!(all(feature = "own-sha256", target_os = "none")) { Some(own_sha256) } else { None };

#[inline(always)]
fn own_sha256(_state: &mut [u32; 8], _block: &[u8; 64]) {
    #[cfg(all(feature = "own-sha256", target_os = "none"))]
    {
        unsafe extern "C" {
            fn hbsig_sha256_compress(state: *mut u32, block: *const u8);
        }
        // SAFETY: whoever turns the feature on defines the function, for 8 words and 64 bytes.
        unsafe { hbsig_sha256_compress(_state.as_mut_ptr(), _block.as_ptr()) }
    }
}
