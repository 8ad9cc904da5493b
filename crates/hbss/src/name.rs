//! The names of sets.

use core::fmt;
use core::iter::Peekable;
use core::str::{FromStr, Split};

use hbs_core::Error;

use crate::{Hash, Params, Variant};

const GRAMMAR: Error = Error::InvalidParameters(
    "an HBSS set is named HBSS, HBSS1D, HBSS-Chain, HBSS-Merkle or HBSS-Multi, then -SHA256 or \
     -SHA512, then -m<number>[-k<number>][-s<number>][-t<number>]",
);

impl Variant {
    /// The start of a set's name, such as `HBSS-Chain`.
    pub const fn name(self) -> &'static str {
        ["HBSS", "HBSS1D", "HBSS-Chain", "HBSS-Merkle", "HBSS-Multi"][self as usize - 1]
    }
}

impl Hash {
    /// `SHA256` or `SHA512`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sha256 => "SHA256",
            Self::Sha512 => "SHA512",
        }
    }
}

impl FromStr for Params {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        use Variant::*;
        // `HBSS` comes last, because it starts other names.
        let (variant, rest) = ([OneRow, Chain, Merkle, Multi, Table].into_iter())
            .find_map(|variant| Some((variant, after(variant.name(), name)?)))
            .ok_or(GRAMMAR)?;
        let (hash, rest) = ([Hash::Sha256, Hash::Sha512].into_iter())
            .find_map(|hash| Some((hash, after(hash.name(), rest)?)))
            .ok_or(GRAMMAR)?;
        let parts = &mut rest.split('-').peekable();
        let log_m = number('m', parts)?.ok_or(GRAMMAR)?;
        let k = number('k', parts)?.unwrap_or(Self::DEFAULT_K);
        let (step, subtree) = (number('s', parts)?, number('t', parts)?);
        if parts.next().is_some() {
            return Err(GRAMMAR);
        }
        Self::checked((variant, hash), (log_m, k), step, subtree).map_err(Error::InvalidParameters)
    }
}

/// What follows `word` and a hyphen at the start of `text`.
fn after<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    rest.strip_prefix('-').filter(|_| start.eq_ignore_ascii_case(word))
}

/// The number in the next part, if that starts with `letter`.
fn number<T: FromStr>(letter: char, parts: &mut Peekable<Split<char>>) -> Result<Option<T>, Error> {
    let letters = [letter, letter.to_ascii_uppercase()];
    let Some(part) = parts.next_if(|part| part.starts_with(letters)) else { return Ok(None) };
    let digits = &part[1..];
    let plain = digits == "0" || !digits.starts_with(['0', '+']);
    digits.parse().ok().filter(|_| plain).map(Some).ok_or(GRAMMAR)
}

/// The shortest name: parts that have their default are left out.
impl fmt::Display for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-m{}", self.variant().name(), self.hash().name(), self.log_m())?;
        if self.k() != Self::DEFAULT_K {
            write!(f, "-k{}", self.k())?;
        }
        if let Some(step @ 2..) = self.step() {
            write!(f, "-s{step}")?;
        }
        match self.subtree() {
            Some(t) if t != self.default_subtree() => write!(f, "-t{t}"),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Params({self})")
    }
}
