//! Key files: which kind a file is, and which reader or writer serves it.
//!
//! This floor knows bytes and the descriptions of sets, and no type of key.

mod armor;
mod encryption;
mod kind;
mod opened;
mod outline;
mod own;
mod pkix;
mod record;

use hbs_core::PreHash;
use zeroize::Zeroizing;

use self::armor::{Document, armor, documents};
pub use self::armor::{decode_text, key_material};
pub(crate) use self::armor::{is_bundle, is_utf16};
#[cfg(feature = "hbss")]
pub(crate) use self::kind::CHAIN_HEADER;
pub use self::kind::Kind;
pub use self::opened::Opened;
pub(crate) use self::own::{split_table, table_header};
pub(crate) use self::pkix::{foreign_state, standard_oid};
pub(crate) use self::record::{PublicRecord, SecretRecord, Share};
use crate::description::{BARE_KEY_PREFIX, Catalogue, Description};
use crate::error::Error;

/// The forms in which a public key can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// The usual key file: SubjectPublicKeyInfo for a standard set, and `HBSIG PUBLIC KEY` for any
    /// other. An HBSS table alone is binary, after a short header.
    Pem,
    /// The SubjectPublicKeyInfo of a standard set, in binary.
    Der,
    /// The form that Botan reads, for a standard XMSS set.
    BotanPem,
    /// The key as its scheme defines it. An XMSS key starts with its set's number.
    Raw,
    /// The key of one LMS tree without the four bytes that HSS puts first, as OpenSSL 3.6 reads it.
    Bare,
}

/// What `contents` are, if they are a key, a certificate or one of a key's files.
pub(crate) fn identify<S: Catalogue>(contents: &[u8]) -> Option<Kind> {
    documents::<S>(contents).ok()?.first().map(|document| document.kind)
}

/// The documents of the wanted kind, or an error that says what there is instead.
///
/// By convention a bundle starts with the signer's certificate. Bare keys have no such order.
fn find<S: Catalogue>(contents: &[u8], secret: bool) -> Result<Vec<Document>, Error> {
    let mut documents = documents::<S>(contents)?;
    let (found, wanted) = (documents[0].kind, if secret { "secret key" } else { "public key" });
    documents.retain(|found| if secret { found.kind.is_secret() } else { found.kind.is_public() });
    let mut keys = documents.iter().filter(|document| document.kind != Kind::Certificate);
    if keys.next().is_some_and(|first| keys.any(|other| other != first)) {
        return Err(Error::Format(format!("this holds more than one {wanted}; give each a file")));
    }
    if documents.is_empty() {
        return Err(Error::Format(format!("this is {found}, not a {wanted}")));
    }
    Ok(documents)
}

pub(crate) fn decode_public<S: Catalogue>(contents: &[u8]) -> Result<PublicRecord<S>, Error> {
    if let Some((set, table)) = split_table(contents)? {
        return Ok(PublicRecord::new(set, table));
    }
    let documents = find::<S>(contents, false)?;
    let Document { kind, bytes } = &documents[0];
    match kind {
        Kind::OwnPublic => own::decode_public(bytes),
        Kind::RawPublic => pkix::decode_hss(bytes),
        Kind::Certificate => pkix::decode_certificate(bytes).map_err(|error| {
            match documents.iter().filter(|document| document.kind == Kind::Certificate).count() {
                // A later key could be an issuer's, which is not the one that was meant.
                count @ 2.. => Error::Format(format!(
                    "only the first of these {count} certificates is used, and {error}"
                )),
                _ => error,
            }
        }),
        _ => pkix::decode_public(bytes),
    }
}

pub(crate) fn decode_secret<S: Catalogue>(
    contents: &[u8],
    passphrase: Option<&[u8]>,
) -> Result<SecretRecord<S>, Error> {
    let Document { kind, bytes } = &find::<S>(contents, true)?[0];
    // One wrong passphrase in 256 leaves valid padding, and shows only in what comes out.
    let decrypt = |is_plausible: fn(&[u8]) -> bool| {
        let plain = encryption::decrypt(bytes, passphrase)?;
        if is_plausible(&plain) { Ok(plain) } else { Err(Error::WrongPassphrase) }
    };
    match kind {
        Kind::OwnSecret => own::decode_secret(bytes),
        Kind::OwnEncrypted => own::decode_secret(&decrypt(own::is_plausible)?),
        Kind::Encrypted => {
            pkix::decode_secret(&decrypt(|der| outline::kind(der) == Some(Kind::Secret))?)
        }
        _ => pkix::decode_secret(bytes),
    }
}

/// A key that is no table, in any form.
pub(crate) fn encode_public(
    set: &Description,
    prehash: Option<PreHash>,
    key: &[u8],
    encoding: Encoding,
) -> Result<Vec<u8>, Error> {
    let number = set.number.map(u32::to_be_bytes);
    let raw = [number.as_slice().as_flattened(), key].concat();
    let pem = |kind, bytes: &[u8]| armor(kind, bytes).as_bytes().to_vec();
    let none = |form| Error::refused(format!("{} has no {form}; write PEM or raw bytes", set.name));
    match encoding {
        Encoding::Pem => Ok(match pkix::encode_public(set, prehash, &raw) {
            Some(der) => pem(Kind::Public, &der),
            None => pem(Kind::OwnPublic, &own::encode_public(set, key)),
        }),
        Encoding::Der => {
            pkix::encode_public(set, prehash, &raw).ok_or_else(|| none("standard DER form"))
        }
        Encoding::BotanPem => {
            let der = pkix::encode_draft(set, &raw).ok_or_else(|| none("form for Botan"))?;
            Ok(pem(Kind::Public, &der))
        }
        Encoding::Raw => Ok(raw),
        Encoding::Bare => {
            let bare = raw.strip_prefix(&BARE_KEY_PREFIX).filter(|_| set.has_bare_forms);
            Ok(bare.ok_or_else(|| none("bare form, as one LMS tree has"))?.to_vec())
        }
    }
}

pub(crate) fn encode_secret<S: Catalogue>(
    key: &SecretRecord<S>,
    passphrase: Option<&[u8]>,
) -> Result<Zeroizing<String>, Error> {
    let (bytes, plain, encrypted) = match pkix::encode_secret(key) {
        Some(der) => (der, Kind::Secret, Kind::Encrypted),
        None => (own::encode_secret(key), Kind::OwnSecret, Kind::OwnEncrypted),
    };
    Ok(match passphrase {
        Some(passphrase) => armor(encrypted, &encryption::encrypt(&bytes, passphrase)?),
        None => armor(plain, &bytes),
    })
}
