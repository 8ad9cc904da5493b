//! The exit status, and the line that reports a failure.

use anyhow::{Error, Result};
use hbsig::{Error::Scheme, SchemeError};

use crate::output::note;

/// The exit status. With several files, the worst counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Invalid = 1,
    Failed = 2,
}

impl Status {
    /// Reports a failure, so that the caller can go on to its next file.
    pub fn of(result: Result<Self>) -> Self {
        result.unwrap_or_else(|error| {
            let cause = error.downcast_ref().map(hbsig::Error::cause);
            let advice = match cause {
                Some(Scheme(SchemeError::Insecure)) => "; see --allow-insecure",
                Some(Scheme(SchemeError::TooLarge { .. })) => "; see --max-memory and --max-disk",
                _ => "",
            };
            note(format_args!("{}{advice}", describe(&error)));
            let is_invalid = cause.is_some_and(hbsig::Error::is_invalid_signature);
            if is_invalid || error.is::<NotValid>() { Self::Invalid } else { Self::Failed }
        })
    }
}

/// Why something that was checked is not valid, in the program's own words.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotValid(pub String);

/// The contexts of an error, and the error. The library's errors have their sources in their text.
pub fn describe(error: &Error) -> String {
    let mut parts = Vec::new();
    for part in error.chain() {
        parts.push(part.to_string());
        if part.is::<hbsig::Error>() || part.is::<SchemeError>() {
            break;
        }
    }
    parts.join(": ")
}
