//! The stack of the sets with the largest frames: how deep it goes, and what stays on it.
//!
//! Two keys that differ only in their secret seeds sign one message from the same place. A word of
//! dead stack that then differs counts as residue, unless it is plainly public. Some digests and
//! nodes that any verifier computes remain, so it is an upper bound.

use std::collections::HashSet;
use std::fs::File;
use std::hint::black_box;
use std::io::{Read, Seek, SeekFrom};

use anyhow::{Result, anyhow, ensure};
use hbs_lanes::{stack_position, testing::test_bytes};
use hbsig::store::hazmat::MemoryStore;
use hbsig::{Compute, Cpu, Options, SecretKey, Set, Settings};

use crate::kat::kernels;

const SETS: [&str; 27] = [
    "SLH-DSA-SHA2-256f",
    "SPHINCS-SHAKE-256f-robust",
    "SPHINCS-Haraka-256f-robust",
    "Ascon-Sign-192f-robust",
    "K-SPHINCS-LSH-256f-robust",
    "K-SPHINCS-CHAM-256f-robust",
    "K-SPHINCS-LEA-256f-robust",
    "SLH-DSA-Streebog-256f",
    "SPHINCS-Streebog-256f-r1",
    "SLH-DSA-Kupyna-256f",
    "XMSS-SHA2_10_512",
    "XMSS-SHAKE_10_256",
    "XMSS-SHAKE256_10_192",
    "XMSS-SHAKE_10_512",
    "XMSSMT-SHAKE_20/4_512",
    "K-XMSS-LSH_10_512",
    "K-XMSSMT-LSH_20/4_512",
    "LMS-SHA256_M32_H10_W1",
    "HSS-SHA256_M24_H5_W8+H5_W4",
    "HSS-SHAKE_M32_H5_W1+H5_W1",
    "SLH-DSA-SHA2-256f:h=14,d=1,a=11,k=64,lgw=2,q=14",
    "SLH-DSA-Streebog-256f:h=8,d=2,a=8,k=64,lgw=2,q=8",
    "HBSS-SHA512-m12-k1024",
    "HBSS1D-SHA512-m13-k1024",
    "HBSS-Chain-SHA512-m12-k1024-s4",
    "HBSS-Merkle-SHA512-m12-k1024-t3",
    "HBSS-Multi-SHA512-m12-k1024-t3",
];

/// Unoptimised, those take hours. The kernels' frames then outweigh all others, so here are the
/// deepest set, and a quick one of each other hash and scheme.
const QUICK_SETS: [&str; 13] = [
    "SLH-DSA-SHA2-256f",
    "SPHINCS-SHAKE-128f-robust",
    "SPHINCS-Haraka-256f-robust",
    "Ascon-Sign-128f-robust",
    "K-SPHINCS-LSH-128f-robust",
    "K-SPHINCS-CHAM-128f-robust",
    "K-SPHINCS-LEA-128f-robust",
    "SLH-DSA-Streebog-128f",
    "SLH-DSA-Kupyna-128f",
    "XMSSMT-SHA2_20/4_512",
    "HSS-SHA256_M24_H5_W8+H5_W4",
    "SLH-DSA-SHA2-256f:h=8,d=2,a=8,k=64,lgw=2,q=8",
    "HBSS-Merkle-SHA512-m12-k1024-t3",
];

/// An unoptimised build has larger frames than are zeroed, so only its depth is checked.
const OPTIMISED: bool = !cfg!(debug_assertions);
const PAINT: u8 = 0xa5;
const WATCHED: usize = 2 << 20;
/// The thread that every set must fit.
const THREAD: usize = if OPTIMISED { 128 << 10 } else { 1 << 20 };
/// What a new thread takes before it runs its closure, and to spare.
const THREAD_START: usize = 4 << 10;
/// What every set must leave to the frames of its caller.
const CALLER: usize = 16 << 10;
/// Room for the public values that are counted, and not for the state of any wide kernel.
const MAX_RESIDUE: usize = 512;

/// Prints a row for each set, with the most over every kernel, and says whether all are in bounds.
pub fn run() -> Result<bool> {
    let rows = || -> Result<bool> {
        let mut passed = true;
        match OPTIMISED {
            true => println!(
                "| set | stack, KiB | residue, bytes | words of the seeds |\n| --- | --- | --- | --- |"
            ),
            false => println!("| set | stack, KiB |\n| --- | --- |"),
        }
        for &name in if OPTIMISED { &SETS[..] } else { &QUICK_SETS } {
            let (set, mut most) = (name.parse()?, [0; 3]);
            // Unoptimised, the narrower kernels are too slow.
            let cpus = if OPTIMISED { kernels(name) } else { vec![Cpu::detect()] };
            for cpu in cpus {
                let figures = measure(&set, cpu)?;
                most = std::array::from_fn(|i| most[i].max(figures[i]));
            }
            let [depth, residue, seeds] = most;
            let wiped = residue <= MAX_RESIDUE && seeds == 0;
            let fits = depth + THREAD_START + CALLER <= THREAD;
            let verdict = if wiped && fits { "" } else { " FAILED" };
            let left = if OPTIMISED { format!(" {residue} | {seeds} |") } else { String::new() };
            println!("| {name} | {} |{left}{verdict}", depth.div_ceil(1024));
            passed &= wiped && fits;
        }
        Ok(passed)
    };
    let thread = std::thread::Builder::new().stack_size(2 * WATCHED).spawn(rows)?;
    thread.join().map_err(|_| anyhow!("a set panicked"))?
}

/// The depth of making a key, signing and verifying; the residue; and the words of seeds in it.
fn measure(set: &Set, cpu: Cpu) -> Result<[usize; 3]> {
    let settings = Settings::new().compute(Compute::new().on(cpu).one_thread());
    let public_bytes = if set.family() == "LMS" { 16 } else { set.seed_bytes() / 3 };
    let (secret_bytes, options) = (set.seed_bytes() - public_bytes, Options::new().deterministic());
    let sign = |number| {
        let seed = [test_bytes(number, secret_bytes), test_bytes(0, public_bytes)].concat();
        let (signed, stack) = watch(|| -> Result<_> {
            let key = SecretKey::from_seed(set, &seed, &settings)?;
            let public = key.public_key()?;
            let signer = match set.capacity() {
                Some(capacity) => key.into_signer_with(MemoryStore::new(0..capacity)),
                None => key.into_signer(),
            };
            Ok((public, signer?.sign(b"m", &options)?))
        })?;
        signed.map(|(public, signature)| (seed, public, signature, stack))
    };
    let (seed, public, signature, stack) = sign(1)?;
    let other = if OPTIMISED { sign(2)?.3 } else { Vec::new() };
    let (answers, verifier) = watch(|| public.verify_batch([(b"m", &signature[..]); 8], &options))?;
    ensure!(answers.iter().all(Result::is_ok), "{set} does not verify on {cpu}");

    let depth = |stack: &[u8]| WATCHED - stack.iter().take_while(|&&byte| byte == PAINT).count();
    // What a verifier leaves on its own stack is public too.
    let published =
        words(&[public.as_bytes()?, &signature, &verifier[WATCHED - depth(&verifier)..]]);
    let secret = words(&[&seed[..secret_bytes]]);
    let pairs = stack.as_chunks().0.iter().zip(other.as_chunks().0);
    // A small number is a position of HBSS, which a verifier overwrites as it climbs.
    let is_public = |word| published.contains(word) || u32::from_ne_bytes(*word) < 1 << 16;
    let left: Vec<_> = pairs.filter(|(a, b)| a != b && !is_public(*a)).collect();
    let seeds = left.iter().filter(|(word, _)| secret.contains(*word)).count();
    Ok([depth(&stack).max(depth(&verifier)), 4 * left.len(), seeds])
}

/// Any four bytes in a row, in either order.
fn words(strings: &[&[u8]]) -> HashSet<[u8; 4]> {
    let words = strings.iter().flat_map(|bytes| bytes.array_windows());
    words.flat_map(|&[a, b, c, d]| [[a, b, c, d], [d, c, b, a]]).collect()
}

/// Paints the stack, calls `work`, and gives its result with the stack as it left it.
fn watch<T>(work: impl FnOnce() -> T) -> Result<(T, Vec<u8>)> {
    #[inline(never)]
    fn paint() {
        black_box(&mut [PAINT; WATCHED + 4096]);
    }

    #[inline(never)]
    fn call<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    /// Keeps the frames of `work` below those that will read them.
    #[inline(never)]
    fn lower<T>(work: impl FnOnce() -> T) -> (T, usize) {
        let gap = [0u8; 16 << 10];
        let top = black_box(&gap).as_ptr().addr().min(stack_position());
        paint();
        (call(work), top)
    }

    let (mut memory, mut stack) = (File::open("/proc/self/mem")?, vec![0; WATCHED]);
    let (result, top) = lower(work);
    memory.seek(SeekFrom::Start((top / 4 * 4 - WATCHED) as u64))?;
    memory.read_exact(&mut stack)?;
    Ok((result, stack))
}
