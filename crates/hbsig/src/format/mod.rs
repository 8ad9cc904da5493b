//! Key files: which kind a file is, and which reader or writer serves it.

mod armor;
mod encryption;
mod outline;
pub(crate) mod own;
mod pkix;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use armor::{Kind, decode_text};
use armor::{armor, documents};
use zeroize::Zeroizing;

use crate::error::About;
use crate::set::Scheme;
use crate::{Encoding, Error, PublicKey, SecretKey, Settings};

pub(crate) const TABLE_MAGIC: &[u8] = b"HBSIG TABLE\0";
/// With its version.
pub(crate) const CHAIN_HEADER: &[u8] = b"HBSIG CHAIN\0\x01";

/// Room for a certificate of the largest set with a dump of its text.
const MAX_FILE: usize = 1 << 20;

/// A key file's contents, or one byte more than `decode` accepts.
pub(crate) fn read(path: &Path) -> Result<Zeroizing<Vec<u8>>, Error> {
    // A vector that grew would leave copies behind.
    let mut bytes = Zeroizing::new(Vec::with_capacity(MAX_FILE + 2));
    File::open(path)
        .and_then(|f| f.take(MAX_FILE as u64 + 1).read_to_end(&mut bytes))
        .about(path)?;
    Ok(bytes)
}

/// What `contents` are, if they are a key, a certificate or one of a key's files.
pub fn identify(contents: &[u8]) -> Option<Kind> {
    documents(contents).ok()?.first().map(|document| document.0)
}

/// The document of the wanted kind, or an error that says what there is instead.
///
/// By convention a chain starts with the signer's certificate. Bare keys have no such order.
fn find(contents: &[u8], secret: bool) -> Result<(Kind, Zeroizing<Vec<u8>>), Error> {
    let mut documents = documents(contents)?;
    let (found, wanted) = (documents[0].0, if secret { "secret key" } else { "public key" });
    documents.retain(|(kind, _)| if secret { kind.is_secret() } else { kind.is_public() });
    let mut keys = documents.iter().filter(|document| document.0 != Kind::Certificate);
    if keys.next().is_some_and(|first| keys.any(|other| other != first)) {
        return Err(Error::Format(format!("this holds more than one {wanted}; give each a file")));
    }
    let first = documents.into_iter().next();
    first.ok_or_else(|| Error::Format(format!("this is {found}, not a {wanted}")))
}

pub(crate) fn decode_public(contents: &[u8]) -> Result<PublicKey, Error> {
    match find(contents, false)? {
        (Kind::OwnPublic, body) => own::decode_public(&body),
        #[cfg(feature = "hbss")]
        (Kind::Table, _) => crate::few_time::table::decode(contents),
        #[cfg(not(feature = "hbss"))]
        (Kind::Table, _) => Err(Error::format("this is an HBSS key, and this build has no HBSS")),
        (Kind::Certificate, der) => pkix::decode_certificate(&der).map_err(|error| {
            let all = documents(contents).unwrap_or_default();
            match all.iter().filter(|document| document.0 == Kind::Certificate).count() {
                // A later key could be an issuer's, which is not the one that was meant.
                count @ 2.. => Error::Format(format!(
                    "only the first of these {count} certificates is used, and {error}"
                )),
                _ => error,
            }
        }),
        (_, der) => pkix::decode_public(&der),
    }
}

pub(crate) fn decode_secret(contents: &[u8], settings: &Settings) -> Result<SecretKey, Error> {
    let (kind, bytes) = find(contents, true)?;
    let decrypt = || encryption::decrypt(&bytes, settings.passphrase.as_ref().map(|p| &p[..]));
    // One wrong passphrase in 256 leaves valid padding, and shows only in what comes out.
    let plausible = |ok: bool| ok.then_some(()).ok_or(Error::WrongPassphrase);
    match kind {
        Kind::OwnSecret => own::decode_secret(&bytes, settings),
        Kind::OwnEncrypted => {
            let body = decrypt()?;
            plausible(own::is_plausible(&body))?;
            own::decode_secret(&body, settings)
        }
        Kind::Encrypted => {
            let der = decrypt()?;
            plausible(outline::kind(&der) == Some(Kind::Secret))?;
            pkix::decode_secret(&der, settings)
        }
        _ => pkix::decode_secret(&bytes, settings),
    }
}

pub(crate) fn encode_public(key: &PublicKey, encoding: Encoding) -> Result<Vec<u8>, Error> {
    let set = key.set();
    let pem = |kind, bytes: &[u8]| armor(kind, bytes).as_bytes().to_vec();
    let none = |form: &str| Error::refused(format!("{set} has no {form}; write PEM or raw bytes"));
    match encoding {
        Encoding::Pem => Ok(match pkix::encode_public(key) {
            Some(der) => pem(Kind::Public, &der),
            None => pem(Kind::OwnPublic, &own::encode_public(key)),
        }),
        Encoding::Der => pkix::encode_public(key).ok_or_else(|| none("standard DER form")),
        Encoding::BotanPem => {
            Ok(pem(Kind::Public, &pkix::encode_draft(key).ok_or_else(|| none("form for Botan"))?))
        }
        Encoding::Raw => Ok(raw(key)),
    }
}

fn raw(key: &PublicKey) -> Vec<u8> {
    match key.set().scheme {
        Scheme::Xmss(scheme) => [&scheme.oid().to_be_bytes(), key.as_bytes()].concat(),
        _ => key.as_bytes().to_vec(),
    }
}

pub(crate) fn encode_secret(key: &SecretKey, share: &[u8; 16]) -> Result<Zeroizing<String>, Error> {
    let (bytes, plain, encrypted) = match pkix::encode_secret(key) {
        Some(der) => (der, Kind::Secret, Kind::Encrypted),
        None => (own::encode_secret(key, share), Kind::OwnSecret, Kind::OwnEncrypted),
    };
    Ok(match &key.settings.passphrase {
        Some(passphrase) => armor(encrypted, &encryption::encrypt(&bytes, passphrase)?),
        None => armor(plain, &bytes),
    })
}

pub(crate) fn foreign_state() -> Error {
    Error::refused(
        "a stateful secret key from elsewhere is not imported: its source could still sign, and \
         the two would spend the same one-time keys. Make a new key",
    )
}
