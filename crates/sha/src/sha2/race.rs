//! Whether SHA-NI or eight lanes of AVX2 hash faster on this processor.
//!
//! SHA-NI wins by far on AMD, and loses on Intel's Ice Lake. No list of models would stay right, so
//! the two kernels race once in each process, for some 50 microseconds. They hash zeros, and the
//! outcome changes no byte of any result.

use core::hint::black_box;
use core::sync::atomic::{AtomicU8, Ordering};

use hbs_lanes::x86::{Avx2, ShaNi, Xmm, Ymm, ticks};
use hbs_lanes::{Cpu, LaneHash, Lanes, Midstate, Token};

use super::native::Native;
use super::sliced::Sliced;

/// The kernels take so many turns each. The first ones wake the vector units and fill the caches.
const TURNS: usize = 12;

/// The compressions of a turn, beside which reading the clock does not count.
const CALLS: usize = 8;

const UNKNOWN: u8 = 0;
const NATIVE: u8 = 1;
const SLICED: u8 = 2;

/// Whether `cpu` allows SHA-NI, and it is the faster.
pub fn native_wins(cpu: Cpu) -> bool {
    static WINNER: AtomicU8 = AtomicU8::new(UNKNOWN);
    let (Some(sha), Some(avx2)) = (ShaNi::new(cpu), Avx2::new(cpu)) else { return false };
    if WINNER.load(Ordering::Relaxed) == UNKNOWN {
        WINNER.store(race(sha, avx2), Ordering::Relaxed);
    }
    WINNER.load(Ordering::Relaxed) == NATIVE
}

/// Both kernels have eight lanes. Each is judged by its best turn, which no interrupt has spoilt.
#[cold]
#[inline(never)]
fn race(sha: ShaNi, avx2: Avx2) -> u8 {
    let (mut native, mut sliced) = (u64::MAX, u64::MAX);
    for _ in 0..TURNS {
        native = native.min(turn(Native::<Xmm<ShaNi>, 8>(sha)));
        sliced = sliced.min(turn(Sliced::<Lanes<Ymm, 4>>(avx2)));
    }
    if native <= sliced { NATIVE } else { SLICED }
}

fn turn(hash: impl LaneHash) -> u64 {
    let (Midstate { mut state, block }, start) = (Midstate::blank(&hash), ticks());
    (0..CALLS).for_each(|_| hash.compress(black_box(&mut state), &block, 0));
    ticks().wrapping_sub(start)
}
