//! Measures, and writes the figures into the docs. `cargo xtask` runs this.

mod against;
#[cfg(feature = "peers")]
mod compare;
mod features;
mod jobs;
#[cfg(feature = "peers")]
mod limits;
mod papers;
mod program;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use hbsig::{Compute, Cpu};

#[derive(Parser)]
enum Part {
    #[cfg(feature = "peers")]
    Compare,
    /// Prints how this build of the program compares with another.
    Against {
        ours: PathBuf,
        theirs: PathBuf,
    },
    Jobs {
        program: PathBuf,
    },
    Features,
    Papers,
}

fn main() -> Result<()> {
    match Part::parse() {
        #[cfg(feature = "peers")]
        Part::Compare => compare::run(),
        Part::Against { ours, theirs } => against::run([&ours, &theirs]),
        Part::Jobs { program } => jobs::run(&program),
        Part::Features => features::run(),
        Part::Papers => papers::run(),
    }
}

fn one_thread() -> Compute {
    Compute::new().one_thread()
}

fn docs() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "docs"].iter().collect()
}

fn cpuinfo(field: &str) -> Option<String> {
    let text = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let value = |line: &str| {
        line.split_once(':')
            .filter(|(name, _)| name.trim() == field)
            .map(|pair| pair.1.trim().into())
    };
    text.lines().find_map(value)
}

fn processor() -> String {
    let [name, family, model] =
        ["model name", "cpu family", "model"].map(|f| cpuinfo(f).unwrap_or("unknown".into()));
    format!("{name} (family {family}, model {model}), kernels `{}`", Cpu::detect())
}

/// Three significant digits.
fn figure(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).max(0.0) as usize)
}

fn figures(values: [f64; 3]) -> String {
    values.map(figure).join(" / ")
}

fn table(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let head: Vec<_> = head.iter().map(|cell| cell.to_string()).collect();
    let body: String = rows.into_iter().map(|row| line(&row)).collect();
    line(&head) + &line(&vec!["---".into(); head.len()]) + &body
}

/// Replaces what stands between `<!-- name -->` and `<!-- end -->` in a page.
fn publish(page: &str, name: &str, text: &str) -> Result<()> {
    println!("{text}");
    let (path, start) = (docs().join(page), format!("<!-- {name} -->\n"));
    let old = std::fs::read_to_string(&path)?;
    let (before, rest) =
        old.split_once(&start).with_context(|| format!("{page} has no {start}"))?;
    let end = rest.find("<!-- end -->").with_context(|| format!("{name} has no end in {page}"))?;
    Ok(std::fs::write(path, [before, &start, text, &rest[end..]].concat())?)
}
