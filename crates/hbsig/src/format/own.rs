//! The keys that no standard has a form for: `version ‖ length of name ‖ name ‖ key`.
//!
//! In a stateful secret key, a byte of flags (1: extendable) and the 16 bytes of its share follow.
//! A table is the same after a magic, and has no armour.

use zeroize::Zeroizing;

use super::kind::TABLE_MAGIC;
use super::record::{PublicRecord, SecretRecord};
use crate::error::Error;
use crate::set::Set;

const VERSION: u8 = 1;

pub(super) fn encode(set: &Set, key: &[u8], trailer: &[u8]) -> Vec<u8> {
    [&[VERSION, set.name().len() as u8], set.name().as_bytes(), key, trailer].concat()
}

fn cut_short() -> Error {
    Error::format("the key is cut short")
}

fn split_name(body: &[u8]) -> Result<(&[u8], &[u8]), Error> {
    match body {
        [VERSION, len, rest @ ..] => rest.split_at_checked((*len).into()).ok_or_else(cut_short),
        [VERSION] | [] => Err(cut_short()),
        [version, ..] => Err(Error::Format(format!(
            "the key has format version {version}, and this hbsig reads version {VERSION}"
        ))),
    }
}

fn split_set(body: &[u8]) -> Result<(Set, &[u8]), Error> {
    let (name, rest) = split_name(body)?;
    let name = str::from_utf8(name).ok().filter(|name| name.bytes().all(|b| b.is_ascii_graphic()));
    let name = name.ok_or_else(|| Error::format("the name of the key's set is damaged"))?;
    Ok((name.parse()?, rest))
}

/// Whether decrypted bytes look like a key of any version.
pub(super) fn is_plausible(body: &[u8]) -> bool {
    body.get(2..10).is_some_and(|name| name.iter().all(u8::is_ascii_graphic))
}

pub(super) fn decode_public(body: &[u8]) -> Result<PublicRecord, Error> {
    split_set(body).map(|(set, key)| PublicRecord::new(set, key))
}

/// What comes before a table in its file.
pub(crate) fn table_header(set: &Set) -> Vec<u8> {
    [TABLE_MAGIC, &encode(set, &[], &[])].concat()
}

/// If `contents` start a table's file: its set, and what follows the header.
pub(crate) fn split_table(contents: &[u8]) -> Result<Option<(Set, &[u8])>, Error> {
    let found = contents.strip_prefix(TABLE_MAGIC).map(split_set).transpose()?;
    match found {
        Some((set, _)) if !set.has_table() => {
            Err(Error::Format(format!("the key is damaged: {set} has no table")))
        }
        _ => Ok(found),
    }
}

pub(super) fn encode_secret(key: &SecretRecord) -> Zeroizing<Vec<u8>> {
    let (set, trailer) = (&key.set, [&[key.extendable.into()][..], &key.share].concat());
    encode(set, &key.bytes, if set.is_stateful() { &trailer } else { &[] }).into()
}

pub(super) fn decode_secret(body: &[u8]) -> Result<SecretRecord, Error> {
    // A damaged length puts bytes of the seed into the name, so that is not quoted.
    split_name(body)?;
    let unknown = "the key's set is not one that this hbsig has, or its name is damaged";
    let (set, rest) = split_set(body).map_err(|_| Error::format(unknown))?;
    if !set.is_stateful() {
        return Ok(SecretRecord::new(set, rest));
    }
    let (bytes, &[flags, share @ ..]) = rest.split_last_chunk::<17>().ok_or_else(cut_short)?;
    if flags > set.can_extend().into() {
        return Err(Error::format("the key has flags that this hbsig does not know"));
    }
    Ok(SecretRecord { extendable: flags == 1, share, ..SecretRecord::new(set, bytes) })
}
