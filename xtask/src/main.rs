//! Upkeep commands: `cargo xtask --help`.

mod constant_time;
mod interop;
mod kat;
mod limits;
mod stack;
mod vectors;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Check known answers on every kernel that this processor can run
    Kat {
        /// Files or folders [default: vectors/]
        paths: Vec<PathBuf>,
        /// Run the `s` sets and the slowest XMSS^MT sets on the best kernels only
        #[arg(long)]
        quick: bool,
    },
    /// Write vectors/ again from this code; run kat on outside vectors first
    Vectors {
        /// Also make the trees of height 16 and 20, and compare with purecrypto: about ten minutes
        #[arg(long)]
        tall: bool,
    },
    /// Time this library and its peers in turns, and rewrite those parts of docs/performance.md
    Compare,
    /// Time threads, batches, caches, stores and HBSS, and rewrite that part of docs/performance.md
    Features,
    /// Time the sets of each paper's table, and rewrite docs/paper-tables.md
    Papers,
    /// Check under valgrind that no secret decides a branch or an address
    Ct {
        /// What to do inside valgrind
        #[arg(hide = true)]
        inside: Option<constant_time::Inside>,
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
fn report(part: &str) -> anyhow::Result<bool> {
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
    Ok(cargo.current_dir(root()).status()?.success())
}

fn main() -> anyhow::Result<ExitCode> {
    let passed = match Task::parse() {
        Task::Kat { paths, quick } => kat::run(paths, quick),
        Task::Vectors { tall } => vectors::run(tall).map(|()| true)?,
        Task::Compare => report("compare")?,
        Task::Features => report("features")?,
        Task::Papers => report("papers")?,
        Task::Ct { inside } => constant_time::run(inside)?,
        Task::Stack => stack::run()?,
        Task::Limits { program } => limits::run(&program).map(|()| true)?,
        Task::Interop(args) => interop::run(&args)?,
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
