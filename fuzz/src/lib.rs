//! What must hold for any bytes, in each parser and verifier. `.ci/fuzz` runs these under libFuzzer.
//!
//! A target reads its choices from the first bytes of its input. Where a MAC would stop every
//! mutation at the door, one choice has the target compute it, so that the code behind is reached.

mod cache;
mod chain;
mod edits;
mod files;
mod foreign;
mod foreign_keys;
mod hbss;
mod journal;
mod key;
mod list;
mod lms;
mod name;
mod state;
mod verify;

use arbitrary::{Result, Unstructured};

/// A check that panics if its input shows a fault.
pub struct Target {
    /// The name of its module.
    pub name: &'static str,
    /// Inputs that are accepted, to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Says whether the code under test accepted the input.
    check: fn(Unstructured<'_>) -> Result<bool>,
}

impl Target {
    /// Checks one input.
    pub fn run(&self, input: &[u8]) {
        _ = (self.check)(Unstructured::new(input));
    }
}

macro_rules! targets {
    ($($module:ident),*) => {
        /// Every target.
        pub const TARGETS: &[Target] =
            &[$(Target { name: stringify!($module), seeds: $module::seeds, check: $module::check }),*];

        /// Keeps the targets honest between runs of the fuzzer.
        #[cfg(test)]
        mod accepts_its_seeds_and_bears_changes {
            $(#[test]
            fn $module() {
                crate::exercise(crate::$module::seeds(), crate::$module::check);
            })*
        }
    };
}
targets!(key, foreign, state, journal, cache, chain, list, name, lms, verify, hbss);

/// An error must be fit for a terminal, whatever the input that it quotes.
fn assert_printable(error: &impl std::fmt::Display) {
    let text = error.to_string();
    assert!(!text.is_empty() && !text.contains(char::is_control), "{text:?}");
}

#[cfg(test)]
fn exercise(seeds: Vec<Vec<u8>>, check: fn(Unstructured<'_>) -> Result<bool>) {
    let mut refused = 0;
    for (i, seed) in seeds.iter().enumerate() {
        assert_eq!(check(Unstructured::new(seed)), Ok(true), "seed {i}");
        for round in 0..8 {
            let noise = hbs_lanes::testing::test_bytes(32 * i as u64 + 4 * round, 24);
            let mut changed = seed.clone();
            match round % 2 {
                0 => changed.extend(noise),
                _ => changed[usize::from(noise[0]) * seed.len() / 256] ^= noise[1],
            }
            refused += usize::from(check(Unstructured::new(&changed)) == Ok(false));
        }
    }
    assert!(refused > 0);
}
