//! The program `hbsig`.

#![forbid(unsafe_code)]

mod args;
mod describe;
mod hash;
mod input;
mod keys;
mod output;
mod passphrase;
mod sign;
mod speed;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use args::Command;
use clap::{CommandFactory, Parser};

/// The exit status. With several files, the worst counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    Invalid = 1,
    Failed = 2,
}

impl Status {
    /// Reports a failure, so that the caller can go on to its next file.
    fn of(result: Result<Self>) -> Self {
        result.unwrap_or_else(|error| {
            output::note(format_args!("{error:#}"));
            Self::Failed
        })
    }
}

fn main() -> ExitCode {
    ExitCode::from(Status::of(run(Command::parse())) as u8)
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Sign(args) => return sign::run(&args),
        Command::Verify(args) => return verify::run(&args),
        Command::Hash(args) => return hash::run(&args),
        Command::List(args) => describe::list(&args)?,
        Command::Inspect(args) => describe::inspect(&args)?,
        Command::Keygen(args) => keys::keygen(&args)?,
        Command::Split(args) => keys::split(&args)?,
        Command::Export(args) => keys::export(&args)?,
        Command::Import(args) => keys::import(&args)?,
        Command::Speed(args) => speed::run(&args)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "hbsig", &mut script);
            output::print(&script)?;
        }
        Command::Man { out: Some(folder) } => clap_mangen::generate_to(Command::command(), folder)?,
        Command::Man { out: None } => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Command::command()).render(&mut page)?;
            output::print(&page)?;
        }
    }
    Ok(Status::Done)
}
