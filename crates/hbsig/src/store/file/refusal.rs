//! Why a state gives no index, and the way on.

use std::path::PathBuf;

use crate::conceal::quote_path;
use crate::error::{Error, WAY_ON};

/// A path is the folder of the journal that was asked.
pub(super) enum Refusal {
    NoState,
    DamagedState,
    Unclaimed,
    /// Version 1 saw it go backward.
    Marked,
    NoEntry(PathBuf),
    DamagedEntry(PathBuf),
    NotItsJournal {
        folder: PathBuf,
        given: PathBuf,
    },
    OldJournal(PathBuf),
    OldState {
        folder: PathBuf,
        next: u64,
    },
    TakenOver(PathBuf),
    /// The journal knows the seed under this set.
    OtherSet(String),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        use Refusal::*;
        let journal = |folder: &PathBuf| format!("the journal in {}", quote_path(folder));
        let cause = match &refusal {
            NoState => "the signing state is missing".into(),
            DamagedState => "the signing state is damaged, another key file's or from a later \
                             hbsig; if it is damaged, move it away"
                .into(),
            Unclaimed => "this key was not made here at random, and may have signed before".into(),
            Marked => "the signing state was seen to have gone backward".into(),
            NoEntry(folder) => format!(
                "{} does not know this key: the key is from another machine or user, or the \
                 journal is lost or not mounted",
                journal(folder)
            ),
            DamagedEntry(folder) => format!("{} is damaged", journal(folder)),
            NotItsJournal { folder, given } => {
                let (own, given) = (journal(folder), quote_path(given));
                format!("this key signs with {own}, and not with {given}; name that one, or none")
            }
            OldJournal(folder) => format!("{} has gone backward", journal(folder)),
            OldState { folder, next } => format!(
                "the signing state has gone backward, or a copy of it has been used: {} has \
                 reached index {next}",
                journal(folder)
            ),
            TakenOver(folder) => format!(
                "the signing state has gone backward, or a copy of it has been used: {} is paired \
                 with another",
                journal(folder)
            ),
            OtherSet(set) => {
                return Self::Refused(format!(
                    "this seed is in use as a key of {set}, and under two sets its one-time keys \
                     would sign twice; make a key from a new seed"
                ));
            }
        };
        let text = format!("{cause}. {WAY_ON}");
        match refusal {
            Marked | OldJournal(_) | OldState { .. } | TakenOver(_) => Self::RolledBack(text),
            _ => Self::State(text),
        }
    }
}
