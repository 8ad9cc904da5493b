//! One line of a list, as GNU coreutils writes and reads it.
//!
//! ```text
//! DIGEST  NAME          or DIGEST *NAME, with the mark of binary mode
//! TAG (NAME) = DIGEST   as with --tag, and on BSD
//! ```
//!
//! A line starts with a backslash if its name has escapes.

use hbs_core::PreHash;

use super::Entry;
use super::name::{self, Name};
use crate::error::Error;
use crate::hash_function::HashFunction;

/// The functions that a line with no tag is taken to be of, each at its own length.
const UNTAGGED: [PreHash; 4] = [PreHash::Sha224, PreHash::Sha256, PreHash::Sha384, PreHash::Sha512];

/// The bytes that coreutils escapes, and the letter after the backslash.
const ESCAPES: [(u8, u8); 3] = [(b'\\', b'\\'), (b'\n', b'n'), (b'\r', b'r')];

fn implied_by(digest: &[u8]) -> Option<HashFunction> {
    UNTAGGED.into_iter().find(|hash| hash.digest_bytes() == digest.len()).map(From::from)
}

/// The line of an entry, with its end.
pub(super) fn write(Entry { name, hash, digest }: &Entry) -> Vec<u8> {
    // Coreutils would take `-` for standard input.
    let plain = if name.as_bytes() == b"-" { b"./-" } else { name.as_bytes() };
    let mut name = Vec::new();
    for &byte in plain {
        match ESCAPES.iter().find(|escape| escape.0 == byte) {
            Some(&(_, letter)) => name.extend([b'\\', letter]),
            None => name.push(byte),
        }
    }
    let start: &[u8] = if name == plain { b"" } else { b"\\" };
    let digits = hex::encode(digest);
    match implied_by(digest) == Some(*hash) {
        true => [start, digits.as_bytes(), b"  ", &name, b"\n"].concat(),
        false => [start, hash.name().as_bytes(), b" (", &name, b") = ", digits.as_bytes(), b"\n"]
            .concat(),
    }
}

/// Reads the lines of one list. No error quotes a line, since the file may be a secret.
pub(super) struct Reader<'a> {
    demanded: Option<HashFunction>,
    /// The last tag and its function. Most lists have one tag, and looking it up is slow.
    known: Option<(&'a [u8], HashFunction)>,
}

impl<'a> Reader<'a> {
    pub fn new(demanded: Option<HashFunction>) -> Self {
        Self { demanded, known: None }
    }

    /// The entry of a line, unless it is blank or a comment.
    pub fn read(&mut self, line: &'a [u8]) -> Result<Option<Entry>, Error> {
        // Lists that were joined have a byte-order mark at the start of each.
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let line = line.strip_suffix(b"\r").unwrap_or(line).trim_ascii_start();
        if line.trim_ascii_end().contains(&b'\r') {
            return Err(Error::format("a carriage return is within it; end lines with LF or CRLF"));
        }
        if line.is_empty() || line.starts_with(b"#") {
            return Ok(None);
        }
        // An escape takes up to six times the bytes that it stands for.
        name::check_length(line.len() / 8)?;
        let malformed = || Error::format("this is not a digest and a name");
        let unmarked = line.strip_prefix(b"\\");
        let text = unmarked.unwrap_or(line);
        let fields = untagged(text).or_else(|| tagged(text)).ok_or_else(malformed)?;
        let digest = hex::decode(fields.digits).map_err(|_| malformed())?;
        let hash = self.hash_of(fields.tag, &digest)?;
        let name = match unmarked {
            Some(_) => {
                &unescape(fields.name).ok_or_else(|| Error::format("an escape is unknown"))?
            }
            None => fields.name,
        };
        Ok(Some(Entry { name: Name::of_bytes(name)?, hash, digest }))
    }

    fn hash_of(&mut self, tag: Option<&'a [u8]>, digest: &[u8]) -> Result<HashFunction, Error> {
        let bits = 8 * digest.len();
        let unknown = || {
            Error::Format(format!(
                "the hash of this {bits}-bit digest is not known; MD5 and SHA-1 are never accepted"
            ))
        };
        let found = match tag {
            Some(tag) => self.look_up(tag),
            None => self.demanded.or_else(|| implied_by(digest)),
        };
        match (found.ok_or_else(unknown)?, self.demanded) {
            (hash, Some(demanded)) if hash != demanded => {
                Err(Error::Format(format!("the digest is of {hash}, not of {demanded}")))
            }
            (hash, _) if hash.digest_bytes() != digest.len() => {
                Err(Error::Format(format!("a digest of {hash} does not have {bits} bits")))
            }
            (hash, _) => Ok(hash),
        }
    }

    fn look_up(&mut self, tag: &'a [u8]) -> Option<HashFunction> {
        if self.known.is_none_or(|(known, _)| known != tag) {
            let name = str::from_utf8(tag).ok().filter(|name| name.len() <= 32)?;
            self.known = Some((tag, HashFunction::named(name)?));
        }
        self.known.map(|(_, hash)| hash)
    }
}

struct Fields<'a> {
    tag: Option<&'a [u8]>,
    digits: &'a [u8],
    name: &'a [u8],
}

/// BSD's `-r` writes no mark of the mode, so one space will do.
fn untagged(line: &[u8]) -> Option<Fields<'_>> {
    let (digits, rest) = line.split_at(line.iter().position(|byte| !byte.is_ascii_hexdigit())?);
    let ([b' ' | b'\t', b' ' | b'*', name @ ..] | [b' ' | b'\t', name @ ..]) = rest else {
        return None;
    };
    (!digits.is_empty()).then_some(Fields { tag: None, digits, name })
}

/// A name may hold brackets, so the first and the last of the line count. OpenSSL writes the same
/// with fewer spaces.
fn tagged(line: &[u8]) -> Option<Fields<'_>> {
    let (tag, rest) = line.split_at(line.iter().position(|&byte| byte == b'(')?);
    let (name, rest) = rest[1..].split_at(rest[1..].iter().rposition(|&byte| byte == b')')?);
    let digits = rest[1..].trim_ascii().strip_prefix(b"=")?.trim_ascii();
    Some(Fields { tag: Some(tag.trim_ascii()), digits, name })
}

/// Undoes the escapes of coreutils, and the `\t`, `\xHH` and `\u{H}` that `hbsig hash` adds to keep
/// control characters from a terminal.
fn unescape(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut name = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'\\' {
            name.push(byte);
            continue;
        }
        match *rest.split_off_first()? {
            b't' => name.push(b'\t'),
            b'x' => name.extend(hex::decode(rest.split_off(..2)?).ok()?),
            b'u' => {
                let braced = rest.split_off(..=rest.iter().position(|&byte| byte == b'}')?)?;
                let digits = str::from_utf8(braced).ok()?.strip_prefix('{')?.strip_suffix('}')?;
                let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
                name.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
            letter => name.push(ESCAPES.iter().find(|escape| escape.1 == letter)?.0),
        }
    }
    Some(name)
}
