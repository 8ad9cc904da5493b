//! Key files: which kind a file is, and which reader or writer serves it.
//!
//! This floor knows bytes and sets, and no type of key.

mod armor;
mod certificate;
mod encryption;
pub(crate) mod foreign;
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
pub use self::certificate::Certificate;
#[cfg(feature = "hbss")]
pub(crate) use self::kind::CHAIN_HEADER;
pub use self::kind::Kind;
pub use self::opened::Opened;
pub use self::outline::encoded_bytes;
pub(crate) use self::own::{split_table, table_header};
pub(crate) use self::pkix::{foreign_state, standard_oid};
pub(crate) use self::record::{PublicRecord, SecretRecord, Share};
use crate::error::Error;
use crate::set::{BARE_KEY_PREFIX, Set};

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
pub fn identify(contents: &[u8]) -> Option<Kind> {
    documents(contents).ok()?.first().map(|document| document.kind)
}

/// The documents of the wanted kind, or an error that says what there is instead.
///
/// By convention a bundle starts with the signer's certificate. Bare keys have no such order.
fn find(contents: &[u8], secret: bool) -> Result<Vec<Document>, Error> {
    let mut documents = documents(contents)?;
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

pub(crate) fn decode_public(contents: &[u8]) -> Result<PublicRecord, Error> {
    if let Some((set, table)) = split_table(contents)? {
        return Ok(PublicRecord::new(set, table));
    }
    let documents = find(contents, false)?;
    let decode = |Document { kind, bytes }: &Document| match kind {
        Kind::OwnPublic => own::decode_public(bytes),
        Kind::RawPublic => pkix::decode_hss(bytes),
        _ => pkix::decode_public(bytes),
    };
    let (certificates, bare): (Vec<_>, Vec<_>) =
        documents.iter().partition(|found| found.kind == Kind::Certificate);
    let Some((first, later)) = certificates.split_first() else { return decode(bare[0]) };
    let read = Certificate::read(&first.bytes);
    let (certificate, key) = read.ok_or_else(|| Error::format("the certificate is damaged"))?;
    if bare.first().is_some_and(|bare| *bare.bytes != key) {
        return Err(Error::format("this holds more than one public key; give each a file"));
    }
    // OpenSSL goes on to the next certificate if it cannot read one.
    if !later.is_empty()
        && <x509_cert::Certificate as pkcs8::der::Decode>::from_der(&first.bytes).is_err()
    {
        return Err(armor::ambiguous("several certificates, of which the first is malformed"));
    }
    let certificate = Some(Certificate { followed_by: later.len(), ..certificate });
    match pkix::decode_public(key) {
        Ok(key) => Ok(PublicRecord { certificate, ..key }),
        Err(error) if later.is_empty() => Err(error),
        // A later key could be an issuer's, which is not the one that was meant.
        Err(error) => Err(Error::Format(format!(
            "only the first of these {} certificates is used, and {error}",
            certificates.len()
        ))),
    }
}

/// The one secret key of a file, decrypted.
fn plain_secret(contents: &[u8], passphrase: Option<&[u8]>) -> Result<Document, Error> {
    let Document { kind, bytes } = find(contents, true)?.swap_remove(0);
    // One wrong passphrase in 256 leaves valid padding, and shows only in what comes out.
    let decrypt = |kind, is_plausible: fn(&[u8]) -> bool| {
        let bytes = encryption::decrypt(&bytes, passphrase)?;
        if is_plausible(&bytes) {
            Ok(Document { kind, bytes })
        } else {
            Err(Error::WrongPassphrase)
        }
    };
    match kind {
        Kind::OwnEncrypted => decrypt(Kind::OwnSecret, own::is_plausible),
        Kind::Encrypted => decrypt(Kind::Secret, |der| outline::kind(der) == Some(Kind::Secret)),
        _ => Ok(Document { kind, bytes }),
    }
}

pub(crate) fn decode_secret(
    contents: &[u8],
    passphrase: Option<&[u8]>,
) -> Result<SecretRecord, Error> {
    let Document { kind, bytes } = plain_secret(contents, passphrase)?;
    match (kind, foreign::read_pkcs8(&bytes)) {
        (Kind::OwnSecret, _) => own::decode_secret(&bytes),
        (_, Some((tool, _))) => Err(foreign::refusal(tool)),
        _ => pkix::decode_secret(&bytes),
    }
}

/// The LMS or HSS secret key of another tool, whose raw public key is `public`.
pub(crate) fn decode_foreign(
    contents: &[u8],
    public: &[u8],
    passphrase: Option<&[u8]>,
) -> Result<(&'static str, foreign::Key), Error> {
    let found = match foreign::read_raw(contents, Some(public)) {
        None if identify(contents).is_some_and(Kind::is_secret) => {
            foreign::read_pkcs8(&plain_secret(contents, passphrase)?.bytes)
        }
        found => found,
    };
    let unknown = "this is not a whole LMS or HSS secret key of hash-sigs, wolfSSL, wolfBoot, pyhsslms, \
                   spsdk, Bouncy Castle or Botan: it is cut short, damaged or something else";
    let (tool, key) = found.ok_or_else(|| Error::format(unknown))?;
    let damaged = || Error::Format(format!("this secret key of {tool} is cut short or damaged"));
    Ok((tool, key.ok_or_else(damaged)?))
}

/// A key that is no table, in any form.
pub(crate) fn encode_public(
    set: &Set,
    prehash: Option<PreHash>,
    key: &[u8],
    encoding: Encoding,
) -> Result<Vec<u8>, Error> {
    let number = set.number().map(u32::to_be_bytes);
    let raw = [number.as_slice().as_flattened(), key].concat();
    let der = standard_oid(set, prehash).and_then(|oid| pkix::spki(oid, &raw));
    let pem = |kind, bytes: &[u8]| armor(kind, bytes).as_bytes().to_vec();
    let none =
        |form| Error::refused(format!("{} has no {form}; write PEM or raw bytes", set.name()));
    match encoding {
        Encoding::Pem => Ok(match der {
            Some(der) => pem(Kind::Public, &der),
            None => pem(Kind::OwnPublic, &own::encode(set, key, &[])),
        }),
        Encoding::Der => der.ok_or_else(|| none("standard DER form")),
        Encoding::BotanPem => {
            let der = pkix::encode_draft(set, &raw).ok_or_else(|| none("form for Botan"))?;
            Ok(pem(Kind::Public, &der))
        }
        Encoding::Raw => Ok(raw),
        Encoding::Bare => {
            let bare = raw.strip_prefix(&BARE_KEY_PREFIX).filter(|_| set.has_bare_forms());
            Ok(bare.ok_or_else(|| none("bare form, as one LMS tree has"))?.to_vec())
        }
    }
}

pub(crate) fn encode_secret(
    key: &SecretRecord,
    passphrase: Option<&[u8]>,
) -> Result<Zeroizing<String>, Error> {
    let plain = match pkix::encode_secret(key) {
        Some(bytes) => Document { kind: Kind::Secret, bytes },
        None => Document { kind: Kind::OwnSecret, bytes: own::encode_secret(key) },
    };
    seal(&plain, passphrase)
}

/// The secret key of a file under a `new` passphrase, with every byte that it had, attributes too.
pub(crate) fn encrypt_again(
    contents: &[u8],
    old: Option<&[u8]>,
    new: Option<&[u8]>,
) -> Result<Zeroizing<String>, Error> {
    seal(&plain_secret(contents, old)?, new)
}

fn seal(
    Document { kind, bytes }: &Document,
    passphrase: Option<&[u8]>,
) -> Result<Zeroizing<String>, Error> {
    let encrypted = if *kind == Kind::Secret { Kind::Encrypted } else { Kind::OwnEncrypted };
    Ok(match passphrase {
        Some(passphrase) => armor(encrypted, &encryption::encrypt(bytes, passphrase)?),
        None => armor(*kind, bytes),
    })
}
