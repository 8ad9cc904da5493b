//! The sets with the largest frames fit a small thread. An overflow aborts the test program.

use hbsig::{Cpu, Options};

use crate::{named, on};

const STACK: usize = if cfg!(debug_assertions) { 1 << 20 } else { 128 << 10 };

#[test]
fn the_largest_sets_fit() {
    let sets = [
        "SLH-DSA-SHA2-256f",
        "SPHINCS-SHAKE-256f-robust",
        "SPHINCS-Haraka-256f-robust",
        "Ascon-Sign-192f-robust",
        "K-SPHINCS-LSH-256f-robust",
        "K-SPHINCS-CHAM-256f-robust",
        "SLH-DSA-Streebog-256f",
        "SPHINCS-Streebog-256f-r1",
        "SLH-DSA-Kupyna-256f",
        "XMSSMT-SHAKE_20/4_512",
        "K-XMSSMT-LSH_20/4_512",
    ];
    // Frames grow with the lanes, and the portable kernels have the fewest.
    let widest = hbsig::Backend::ALL.iter().skip(1).filter_map(|&backend| Cpu::of(backend));
    for (cpu, name) in widest.flat_map(|cpu| sets.map(|name| (cpu, name))) {
        let work = move || {
            let (signer, public) = named(name, 1, on(cpu));
            let signature = signer.sign(b"m", &Options::new()).unwrap();
            let answers = public.verify_batch([(b"m", &signature[..]); 8], &Options::new());
            assert!(answers.iter().all(Result::is_ok));
        };
        let thread = std::thread::Builder::new().name(format!("{name} on {cpu}")).stack_size(STACK);
        thread.spawn(work).unwrap().join().unwrap();
    }
}
