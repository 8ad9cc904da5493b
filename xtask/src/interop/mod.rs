//! The program against the real OpenSSL, Bouncy Castle and Botan.

mod botan;
mod bouncy_castle;
mod manual;
mod openssl;
mod samples;
mod tools;
mod trial;

use std::path::PathBuf;

use anyhow::{Context, Result};
use rayon::iter::{ParallelBridge, ParallelIterator};
use tools::Tools;
use trial::{Tally, Trial};

#[derive(clap::Args)]
pub struct Args {
    /// Also check the cases.tsv, keys and certificates in this folder
    #[arg(long, value_name = "FOLDER")]
    samples: Option<PathBuf>,
    /// The hbsig to check [default: a new release build]
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    /// A build of the example `certificate` [default: a new release build]
    #[arg(long, value_name = "PATH")]
    example: Option<PathBuf>,
}

type Job<'a> = (String, Box<dyn FnOnce(&Trial) -> Result<()> + Send + 'a>);

fn job<'a>(name: &str, work: impl FnOnce(&Trial) -> Result<()> + Send + 'a) -> Job<'a> {
    (name.into(), Box::new(work))
}

pub fn run(args: &Args) -> Result<bool> {
    let tools = Tools::find(args.program.as_deref(), args.example.as_deref())?;

    // The slowest come first, so that no core is left with one of them at the end.
    let mut jobs = vec![job("Bouncy Castle", bouncy_castle::exchange)];
    for set in botan::SETS {
        jobs.push(job(&format!("Botan, {set}"), move |t| botan::exchange(t, set)));
    }
    for set in openssl::sets() {
        jobs.push(job(&format!("OpenSSL, {set}"), move |t| openssl::exchange(t, &set)));
    }
    jobs.push(job("OpenSSL, encrypted keys", openssl::encrypted_keys));
    jobs.push(job("OpenSSL, certificates", openssl::certificates));
    jobs.push(job("OpenSSL, pre-hash", openssl::prehash));
    jobs.push(job(manual::PAGE, manual::run));
    if let Some(folder) = &args.samples {
        jobs.push(job("samples", |t| samples::run(t, folder)));
    }

    let tally = Tally::default();
    jobs.into_iter().par_bridge().try_for_each(|(name, work)| {
        let trial = Trial::new(name, &tools, &tally).context("making a temporary folder")?;
        trial.conduct(work);
        anyhow::Ok(())
    })?;
    Ok(tally.conclude())
}

/// What a refusal of another tool's stateful secret key must say.
const FOREIGN_STATE: &str = "stateful";
