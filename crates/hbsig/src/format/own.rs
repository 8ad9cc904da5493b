//! The keys that no standard has a form for: `version ‖ length of name ‖ name ‖ key`.
//!
//! In a stateful secret key, a byte of flags (1: extendable) and the 16 bytes of its share follow.

use zeroize::Zeroizing;

use crate::{Error, PublicKey, SecretKey, Set, Settings};

const VERSION: u8 = 1;

pub(crate) fn encode(set: &Set, key: &[u8], trailer: &[u8]) -> Vec<u8> {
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

pub(crate) fn split_set(body: &[u8]) -> Result<(Set, &[u8]), Error> {
    let (name, rest) = split_name(body)?;
    let name = str::from_utf8(name).ok().filter(|name| name.bytes().all(|b| b.is_ascii_graphic()));
    Ok((name.ok_or_else(|| Error::format("the name of the key's set is damaged"))?.parse()?, rest))
}

/// Whether decrypted bytes look like a key of any version.
pub(super) fn is_plausible(body: &[u8]) -> bool {
    body.get(2..10).is_some_and(|name| name.iter().all(u8::is_ascii_graphic))
}

pub(super) fn encode_public(key: &PublicKey) -> Vec<u8> {
    encode(key.set(), key.as_bytes(), &[])
}

pub(super) fn decode_public(body: &[u8]) -> Result<PublicKey, Error> {
    let (set, key) = split_set(body)?;
    PublicKey::from_bytes(&set, key)
}

pub(super) fn encode_secret(key: &SecretKey, share: &[u8; 16]) -> Zeroizing<Vec<u8>> {
    let trailer = if key.set.is_stateful() {
        [&[key.is_extendable().into()][..], share].concat()
    } else {
        vec![]
    };
    encode(&key.set, key.as_bytes(), &trailer).into()
}

pub(super) fn decode_secret(body: &[u8], settings: &Settings) -> Result<SecretKey, Error> {
    // A damaged length puts bytes of the seed into the name, so that is not quoted.
    split_name(body)?;
    let unknown = "the key's set is not one that this hbsig has, or its name is damaged";
    let (set, rest) = split_set(body).map_err(|_| Error::format(unknown))?;
    if !set.is_stateful() {
        return SecretKey::load(&set, rest, settings);
    }
    let (bytes, &[flags, share @ ..]) = rest.split_last_chunk::<17>().ok_or_else(cut_short)?;
    let mut key = SecretKey::load(&set, bytes, settings)?;
    match (flags, &mut key.material) {
        (0, _) => {}
        #[cfg(feature = "hbss")]
        (1, crate::secret::Material::Hbss(secret)) if set.capacity() > Some(1) => {
            secret.extendable = true
        }
        _ => return Err(Error::format("the key has flags that this hbsig does not know")),
    }
    key.share = share;
    Ok(key)
}
