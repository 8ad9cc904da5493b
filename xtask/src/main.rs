//! Upkeep commands: `cargo xtask --help`.

mod constant_time;
mod interop;
mod kat;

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
        /// Use only the processor's best kernels, for keys that take minutes to make
        #[arg(long)]
        best: bool,
    },
    /// Check under valgrind that no secret decides a branch or an address
    Ct {
        /// What to do inside valgrind
        #[arg(hide = true)]
        inside: Option<constant_time::Inside>,
    },
    /// Exchange keys and signatures with OpenSSL, Bouncy Castle and Botan
    Interop(interop::Args),
}

/// The top of the workspace.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

fn main() -> anyhow::Result<ExitCode> {
    let passed = match Task::parse() {
        Task::Kat { paths, best } => kat::run(paths, best),
        Task::Ct { inside } => constant_time::run(inside)?,
        Task::Interop(args) => interop::run(&args)?,
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
