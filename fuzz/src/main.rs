//! The target that `HBSIG_FUZZ_TARGET` names, under libFuzzer. One program links the kernels once.
//!
//! The target's seeds are first written to the folder `HBSIG_FUZZ_CORPUS`.

#![no_main]

use std::{env, fs, sync::LazyLock};

use hbs_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("HBSIG_FUZZ_TARGET").expect("HBSIG_FUZZ_TARGET");
    TARGETS.iter().find(|target| target.name == name).expect("the name of a target")
});

fn write_seeds() {
    let folder = env::var("HBSIG_FUZZ_CORPUS").expect("HBSIG_FUZZ_CORPUS");
    for (i, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(format!("{folder}/seed-{i}"), seed).expect("a writable corpus");
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| TARGET.run(input));
