//! The program `hbsig`.

#![forbid(unsafe_code)]

mod args;
mod describe;
mod hash;
mod input;
mod keys;
mod machine;
mod output;
mod passphrase;
mod sign;
mod speed;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use args::{Command, Program};
use clap::{CommandFactory, Parser};
use hbsig::{SchemeError, Settings, hbss::Limits};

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
            let cause = error.downcast_ref().map(hbsig::Error::cause);
            let (status, advice) = match cause {
                Some(hbsig::Error::Scheme(SchemeError::Insecure)) => {
                    (Self::Failed, "; see --allow-insecure")
                }
                Some(hbsig::Error::Scheme(SchemeError::TooLarge { .. })) => {
                    (Self::Failed, "; see --max-memory and --max-disk")
                }
                Some(cause) if cause.is_invalid_signature() => (Self::Invalid, ""),
                _ => (Self::Failed, ""),
            };
            output::note(format_args!("{error:#}{advice}"));
            status
        })
    }
}

fn main() -> ExitCode {
    ExitCode::from(Status::of(run(Program::parse())) as u8)
}

fn run(Program { command, limits }: Program) -> Result<Status> {
    let sizes = Limits::new().memory(limits.max_memory.as_u64()).disk(limits.max_disk.as_u64());
    let settings =
        Settings::new().limits(if limits.allow_insecure { sizes.allow_insecure() } else { sizes });
    match command {
        Command::Sign(args) => return sign::run(&args, settings),
        Command::Verify(args) => return verify::run(&args, settings),
        Command::Hash(args) => return hash::run(&args),
        Command::List(args) => describe::list(&args)?,
        Command::Inspect(args) => describe::inspect(&args, settings)?,
        Command::Keygen(args) => keys::keygen(&args, settings)?,
        Command::Split(args) => keys::split(&args, settings)?,
        Command::Export(args) => keys::export(&args, settings)?,
        Command::Import(args) => keys::import(&args, settings)?,
        Command::Speed(args) => speed::run(&args, settings)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Program::command(), "hbsig", &mut script);
            output::print(&script)?;
        }
        Command::Man { out: Some(folder) } => clap_mangen::generate_to(Program::command(), folder)?,
        Command::Man { out: None } => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Program::command()).render(&mut page)?;
            output::print(&page)?;
        }
    }
    Ok(Status::Done)
}
