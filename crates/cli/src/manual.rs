//! `completions` and `man`.

use std::path::Path;

use anyhow::Result;
use clap::CommandFactory;
use hbsig::files::{Draft, Role};

use crate::args::Program;
use crate::output::print;

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Program::command(), "hbsig", &mut script);
    print(&script)
}

/// Prints the main page, or writes a page for every command into `folder`.
pub fn pages(folder: Option<&Path>) -> Result<()> {
    let Some(folder) = folder else { return print(render(Program::command())?.1) };
    let mut program = Program::command().disable_help_subcommand(true);
    program.build();
    for command in program.get_subcommands().chain([&program]) {
        let (name, page) = render(command.clone())?;
        Draft::with(&folder.join(name), Role::Output, &page)?.replace()?;
    }
    Ok(())
}

/// The file name of a command's page, and the page.
fn render(command: clap::Command) -> Result<(String, Vec<u8>)> {
    let (manual, mut page) = (clap_mangen::Man::new(command), Vec::new());
    manual.render(&mut page)?;
    Ok((manual.get_filename(), page))
}
