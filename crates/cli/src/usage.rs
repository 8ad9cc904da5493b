//! Parsing the arguments without ever repeating a key that is among them.

use anyhow::{Result, bail};
use clap::Parser;
use hbsig::files::is_key_as_path;

use crate::args::Program;

/// A run of this many characters of a key is too much to show.
const FRAGMENT: usize = 8;

/// The command. This ends the program after help, and after a mistake that is safe to quote.
pub fn parse() -> Result<Program> {
    let error = match Program::try_parse() {
        Ok(program) => return Ok(program),
        Err(error) => error,
    };
    // Clap quotes the argument that it refuses, or some part of it.
    let message = error.to_string();
    let is_quoted = |argument: &str| {
        let mut fragments = argument.as_bytes().windows(FRAGMENT).flat_map(str::from_utf8);
        fragments.any(|fragment| message.contains(fragment))
    };
    let mut keys = std::env::args_os().skip(1).filter(|argument| is_key_as_path(argument.as_ref()));
    if error.use_stderr() && keys.any(|key| is_quoted(&key.to_string_lossy())) {
        bail!(
            "{}; it is not shown, because it looks like a key. Give the name of the key's file, or \
             - for standard input",
            error.kind()
        );
    }
    error.exit()
}
