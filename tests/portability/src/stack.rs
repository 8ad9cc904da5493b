//! The sets with the largest frames, in a small thread.

use hbs_core::Cpu;
use hbs_standard::{slh_dsa, sphincs, xmss};

use crate::{Case, schemes};

macro_rules! sets {
    (sphincs: $($sphincs:ty),*; xmss: $($xmss:ty),*; hbss: $($hbss:literal),*;) => { &[
        $(Case { name: stringify!($sphincs), run: schemes::sphincs::<$sphincs> },)*
        $(Case { name: stringify!($xmss), run: |cpu| schemes::xmss::<$xmss>(cpu, 0) },)*
        $(Case { name: $hbss, run: |cpu| schemes::hbss(cpu, $hbss) },)*
    ] };
}

/// The HBSS sets have the longest values and the most positions. Their tables are on the heap, so
/// they can be short.
pub const LARGEST: &[Case] = sets! {
    sphincs: slh_dsa::Sha2_256f, sphincs::Shake256fRobust, sphincs::Haraka256fRobust,
        ascon_sign::AsconSign192fRobust, k_sphincs::Lsh256fRobust, k_sphincs::Cham256fRobust,
        streebog_sphincs::Streebog256f, streebog_sphincs::Paper256f, kupyna_sphincs::Kupyna256f;
    xmss: xmss::shake_512::H20D4, k_xmss::lsh_512::H20D4;
    hbss: "HBSS-SHA512-m12-k1024", "HBSS1D-SHA512-m13-k1024", "HBSS-Chain-SHA512-m12-k1024-s4",
        "HBSS-Merkle-SHA512-m12-k1024-t3", "HBSS-Multi-SHA512-m12-k1024-t3";
};

/// Runs `case` in a thread of `bytes`. An overflow aborts the program, with the thread's name.
pub fn fits(&Case { name, run }: &Case, cpu: Cpu, bytes: usize) -> Result<(), String> {
    let thread = std::thread::Builder::new().name(format!("{name} on {cpu}")).stack_size(bytes);
    let running = thread.spawn(move || run(cpu)).map_err(|error| error.to_string())?;
    running.join().map_err(|_| "it panicked")?.map(drop).map_err(|error| error.to_string())
}
