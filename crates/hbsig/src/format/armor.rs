//! PEM, as people save it, and telling the kinds of document apart.

use std::fmt;

use pem_rfc7468::{Decoder, LineEnding};
use zeroize::Zeroizing;

use super::{MAX_FILE, outline};
use crate::Error;

/// A kind of document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Public,
    Certificate,
    Secret,
    Encrypted,
    OwnPublic,
    OwnSecret,
    OwnEncrypted,
    Table,
    Chain,
    State,
    Cache,
}

const LABELS: [(Kind, &str); 8] = [
    (Kind::Public, "PUBLIC KEY"),
    (Kind::Certificate, "CERTIFICATE"),
    (Kind::Secret, "PRIVATE KEY"),
    (Kind::Encrypted, "ENCRYPTED PRIVATE KEY"),
    (Kind::OwnPublic, "HBSIG PUBLIC KEY"),
    (Kind::OwnSecret, "HBSIG PRIVATE KEY"),
    (Kind::OwnEncrypted, "HBSIG ENCRYPTED PRIVATE KEY"),
    // OpenSSL's, with its trust settings after the certificate. It is never written.
    (Kind::Certificate, "TRUSTED CERTIFICATE"),
];

/// The binary files, which are known by their first bytes and read elsewhere.
const MAGICS: &[(Kind, &[u8])] = &[
    (Kind::Table, super::TABLE_MAGIC),
    (Kind::Chain, super::CHAIN_HEADER),
    (Kind::State, crate::store::file::MAGIC),
    (Kind::Cache, crate::cache::HEADER),
];

impl Kind {
    /// Whether it holds a secret key.
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::Encrypted | Self::OwnSecret | Self::OwnEncrypted)
    }

    pub(super) fn is_public(self) -> bool {
        matches!(self, Self::Table | Self::Public | Self::Certificate | Self::OwnPublic)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Certificate => "a certificate",
            Self::Chain => "a key's chain",
            Self::State => "a key's signing state",
            Self::Cache => "a key's cache",
            kind if kind.is_secret() => "a secret key",
            _ => "a public key",
        })
    }
}

pub(super) fn armor(kind: Kind, bytes: &[u8]) -> Zeroizing<String> {
    let pem = pem_rfc7468::encode_string(LABELS[kind as usize].1, LineEnding::LF, bytes);
    Zeroizing::new(pem.expect("a valid label and a short key"))
}

/// A text file as UTF-8, whatever its byte-order mark says it is.
pub fn decode_text(bytes: &[u8]) -> Zeroizing<String> {
    Zeroizing::new(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}

/// The keys and certificates in a file. There is at least one.
#[allow(clippy::type_complexity)]
pub(super) fn documents(contents: &[u8]) -> Result<Vec<(Kind, Zeroizing<Vec<u8>>)>, Error> {
    if let Some(&(kind, _)) = MAGICS.iter().find(|known| contents.starts_with(known.1)) {
        return Ok(vec![(kind, Zeroizing::default())]);
    }
    if contents.len() > MAX_FILE {
        return Err(Error::format("this is not a key: a key file has at most 1 MiB"));
    }
    let der = outline::trim(contents);
    if let Some(kind) = outline::kind(der) {
        return Ok(vec![(kind, der.to_vec().into())]);
    }
    let text = decode_text(contents);
    let (mut documents, mut other) = (Vec::new(), None);
    for block in text.split("-----BEGIN ").skip(1) {
        let (label, rest) = block.split_once("-----").unwrap_or_default();
        match LABELS.iter().find(|known| known.1 == label) {
            Some(&(kind, _)) => documents.push((kind, decode_block(label, rest)?)),
            None => other = other.or(Some(label)),
        }
    }
    match other {
        _ if !documents.is_empty() => Ok(documents),
        Some(label) => Err(Error::Format(format!(
            "this is a PEM {:?}, not a hash-based key",
            format!("{label:.40}")
        ))),
        None => Err(Error::Format(outline::explain(contents, &text))),
    }
}

/// RFC 7468's strict form is all that the decoder reads, so white space is taken out first.
fn decode_block(label: &str, rest: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    let damaged =
        |cause: &dyn fmt::Display| Error::Format(format!("the {label} is damaged: {cause}"));
    let end = format!("-----END {label}-----");
    let body = rest.split_once(&end).ok_or_else(|| damaged(&"its END line is missing"))?.0;
    let base64 = Zeroizing::new(body.split_whitespace().collect::<Vec<_>>().concat());
    let strict = Zeroizing::new(["-----BEGIN ", label, "-----\n", &base64, "\n", &end].concat());
    let mut bytes = Zeroizing::new(Vec::with_capacity(base64.len()));
    Decoder::new_wrapped(strict.as_bytes(), base64.len().max(4))
        .and_then(|mut decoder| decoder.decode_to_end(&mut bytes).map(drop))
        .map_err(|error| damaged(&error))?;
    Ok(bytes)
}
