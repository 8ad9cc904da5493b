//! Constant time, by valgrind: the secret seeds are marked as uninitialised, so it reports every
//! branch and address that depends on them.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use hbs_core::{Cpu, plain};
use hbs_lanes::{classify, testing::test_bytes};

use super::families::{Subject, Toy, families, stateless};

#[derive(Clone, Copy, ValueEnum)]
pub enum Inside {
    /// Every family, on every kernel that valgrind's processor offers.
    Families,
    /// A construction over the crate `streebog`, which looks up tables by secret bytes.
    Leaky,
}

const FOUND_A_LEAK: i32 = 42;

pub fn run(inside: Option<Inside>) -> Result<bool> {
    let under_valgrind = |what: &str| -> Result<_> {
        let mut command = Command::new("valgrind");
        command.args(["--quiet", &format!("--error-exitcode={FOUND_A_LEAK}")]);
        command.arg(std::env::current_exe()?).args(["ct", what]);
        Ok(command)
    };
    match inside {
        Some(Inside::Families) => {
            for cpu in Cpu::all() {
                families().into_iter().try_for_each(|subject| check(subject, cpu))?;
                println!("ran on {cpu}");
            }
        }
        Some(Inside::Leaky) => check(
            stateless::<Toy<plain::Block<streebog::Streebog512>, 16>>("leaky"),
            Cpu::PORTABLE,
        )?,
        None => {
            let leaky = under_valgrind("leaky")?.output().context("running valgrind")?;
            ensure!(leaky.status.code() == Some(FOUND_A_LEAK), "the check missed a known leak");
            println!("the leaky construction was caught");
            return Ok(under_valgrind("families")?.status()?.success());
        }
    }
    Ok(true)
}

fn check(Subject { seed_bytes, work, .. }: Subject, cpu: Cpu) -> Result<()> {
    // In LMS this takes in some of I, which a key then calls public.
    let mut seed = test_bytes(1, seed_bytes);
    classify(&mut seed[..seed_bytes / 3 * 2]);
    work(&seed, cpu, true)
}
