//! The names of sets.

use core::fmt;
use core::iter::Peekable;
use core::str::{FromStr, Split};

use hbs_core::Error;

use crate::params::Choices;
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
        Self::checked(Choices { variant, hash, log_m, k, step, subtree })
            .map_err(Error::InvalidParameters)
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

/// The shortest name of a set, in a form that a constant can hold.
pub struct Name {
    /// The longest name, `HBSS-Chain-SHA256-m31-k1024-s4294967296`, has 39 bytes.
    bytes: [u8; 40],
    len: usize,
}

impl Name {
    pub const fn of(params: Params) -> Self {
        let mut name = Self { bytes: [0; 40], len: 0 };
        name.push(params.variant().name());
        name.push("-");
        name.push(params.hash().name());
        name.push_part("-m", params.log_m() as u64);
        if params.k() != Params::DEFAULT_K {
            name.push_part("-k", params.k() as u64);
        }
        if let Some(step @ 2..) = params.step() {
            name.push_part("-s", step);
        }
        if let Some(t) = params.subtree()
            && t != params.default_subtree()
        {
            name.push_part("-t", t as u64);
        }
        name
    }

    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(name) => name,
            Err(_) => panic!("a name is ASCII"),
        }
    }

    const fn push(&mut self, text: &str) {
        let room = self.bytes.split_at_mut(self.len).1;
        room.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        self.len += text.len();
    }

    const fn push_part(&mut self, letter: &str, number: u64) {
        self.push(letter);
        self.push_decimal(number);
    }

    const fn push_decimal(&mut self, number: u64) {
        if number >= 10 {
            self.push_decimal(number / 10);
        }
        self.bytes[self.len] = b'0' + (number % 10) as u8;
        self.len += 1;
    }
}

/// The shortest name: parts that have their default are left out.
impl fmt::Display for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Name::of(*self).as_str())
    }
}

impl fmt::Debug for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Params({self})")
    }
}
