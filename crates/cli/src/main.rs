//! The program `hbsig`.

#![forbid(unsafe_code)]

mod args;
#[cfg(feature = "postgres")]
mod database;
mod describe;
mod frame;
mod hash;
mod input;
mod keys;
mod list;
mod machine;
mod manual;
mod output;
mod passphrase;
mod paths;
mod progress;
mod report;
mod search;
mod sets;
mod sign;
#[cfg(unix)]
mod signals;
mod signature_file;
mod sink;
mod speed;
mod status;
mod table;
mod usage;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use args::{Command, Program};
use hbsig::{Settings, hbss::Limits};
use status::Status;

fn main() -> ExitCode {
    #[cfg(unix)]
    signals::fail_instead_of_aborting();
    let outcome = usage::parse().and_then(run);
    progress::clear();
    ExitCode::from(Status::of(outcome) as u8)
}

fn run(Program { command, limits }: Program) -> Result<Status> {
    #[cfg(unix)]
    if !matches!(
        command,
        Command::Verify(_) | Command::Hash(_) | Command::List(_) | Command::Inspect(_)
    ) {
        signals::clean_up_when_interrupted();
    }
    let sizes = Limits::new().memory(limits.max_memory.as_u64()).disk(limits.max_disk.as_u64());
    let settings = Settings::new().limits(sizes);
    let settings = if limits.allow_insecure { settings.allow_insecure() } else { settings };
    match command {
        Command::Sign(args) => return sign::run(&args, settings),
        Command::Verify(args) => return verify::run(&args, settings),
        Command::Hash(args) => return hash::run(&args, settings),
        Command::Speed(args) => return speed::run(&args, settings),
        Command::Search(args) => search::run(&args, settings, limits.allow_insecure)?,
        Command::List(args) => sets::list(&args)?,
        Command::Inspect(args) => describe::inspect(&args, settings)?,
        Command::Keygen(args) => keys::keygen(&args, settings)?,
        Command::Passwd(args) => keys::passwd(&args, settings)?,
        Command::Claim(args) => keys::claim(&args, settings)?,
        Command::Split(args) => keys::split(&args, settings)?,
        #[cfg(feature = "postgres")]
        Command::Deposit(args) => keys::deposit(&args, settings)?,
        Command::Export(args) => keys::export(&args, settings)?,
        Command::Import(args) => keys::import(&args, settings)?,
        Command::Completions { shell } => manual::completions(shell)?,
        Command::Man { out } => manual::pages(out.as_deref())?,
    }
    Ok(Status::Done)
}
