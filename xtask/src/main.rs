//! Upkeep commands: `cargo xtask --help`.

mod against;
mod constant_time;
mod interop;
mod kat;
mod limits;
mod rsp;
mod stack;
mod vectors;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use hbsig::Set;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Check known answers on every kernel that this processor can run
    Kat {
        /// Files or folders: our own form, ACVP's JSON or .rsp [default: vectors/]
        paths: Vec<PathBuf>,
        /// The set of the .rsp files, which do not name it
        #[arg(long)]
        set: Option<Set>,
        /// Run the slower sets on the best kernels only, and leave out keys of a billion hashes
        #[arg(long)]
        quick: bool,
    },
    /// Write the .rsp file of a stateless set to standard output, as NIST's generator would
    Rsp {
        /// The set
        #[arg(long)]
        set: Set,
        /// How many cases to write
        #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u8).range(1..=100))]
        count: u8,
    },
    /// Write vectors/ again from this code; run kat on outside vectors first
    Vectors {
        /// Also make the trees of height 16 and 20, and compare with purecrypto: about ten minutes
        #[arg(long)]
        tall: bool,
    },
    /// Time this library and its peers in turns, and rewrite those parts of docs/performance.md
    Compare {
        /// The commit to build beside this one and compare with
        #[arg(long, value_name = "COMMIT", default_value = against::RELEASED)]
        against: String,
    },
    /// Time the program on large files, many files and tall keys, and rewrite that part of
    /// docs/performance.md
    Jobs,
    /// Time threads, batches, caches, stores and HBSS, and rewrite that part of docs/performance.md
    Features,
    /// Time the sets of each paper's table, and rewrite docs/paper-tables.md
    Papers,
    /// Check under valgrind that no secret decides a branch or an address
    Ct {
        /// What to do inside valgrind
        #[arg(hide = true)]
        inside: Option<constant_time::valgrind::Inside>,
    },
    /// Check by the clock that no secret changes the time of a kernel; needs a quiet machine
    Dudect {
        /// How long to time each construction on each kernel
        #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u64).range(1..))]
        seconds: u64,
    },
    /// Measure the stack that signing takes, and what it leaves there; needs Linux
    Stack,
    /// Run the program on 4 GiB and on 10,000 files, in 256 MiB: about ten minutes; needs strace
    Limits {
        /// A release build of hbsig
        #[arg(long, default_value = "target/release/hbsig")]
        program: PathBuf,
    },
    /// Exchange keys and signatures with OpenSSL, Bouncy Castle and Botan
    Interop(interop::Args),
}

/// The top of the workspace.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

/// The benchmarks are a package of their own, so that only they compile the peers.
fn report(part: &str, programs: &[PathBuf]) -> anyhow::Result<bool> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args([
        "run",
        "--release",
        "--package",
        "hbs-benches",
        "--features",
        "peers,postgres",
        "--",
        part,
    ]);
    Ok(cargo.args(programs).current_dir(root()).status()?.success())
}

fn main() -> anyhow::Result<ExitCode> {
    let passed = match Task::parse() {
        Task::Kat { paths, set, quick } => kat::run(paths, set.as_ref(), quick),
        Task::Rsp { set, count } => rsp::print(&set, count).map(|()| true)?,
        Task::Vectors { tall } => vectors::run(tall).map(|()| true)?,
        Task::Compare { against } => {
            let programs = [against::build_ours()?, against::build(&against)?];
            report("compare", &[])? && report("against", &programs)?
        }
        Task::Jobs => report("jobs", &[against::build_ours()?])?,
        Task::Features => report("features", &[])?,
        Task::Papers => report("papers", &[])?,
        Task::Ct { inside } => constant_time::valgrind::run(inside)?,
        Task::Dudect { seconds } => constant_time::statistics::run(Duration::from_secs(seconds))?,
        Task::Stack => stack::run()?,
        Task::Limits { program } => limits::run(&program).map(|()| true)?,
        Task::Interop(args) => interop::run(&args)?,
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
