//! PEM, as people save it, and telling the kinds of document apart.

use std::fmt;

use pem_rfc7468::{Decoder, LineEnding};
use zeroize::Zeroizing;

use super::kind::{CHAIN_HEADER, Kind, TABLE_MAGIC};
use super::{foreign, outline, own};
use crate::error::Error;
use crate::record::is_state;
use crate::set::Set;

/// Room for a certificate of the largest set with a dump of its text.
pub(crate) const MAX_FILE: usize = 1 << 20;

const BEGIN: &str = "-----BEGIN ";

/// The label of each kind that is written, in the order of `Kind`, and then those only read.
const LABELS: [(Kind, &str); 10] = [
    (Kind::Public, "PUBLIC KEY"),
    (Kind::Certificate, "CERTIFICATE"),
    (Kind::Secret, "PRIVATE KEY"),
    (Kind::Encrypted, "ENCRYPTED PRIVATE KEY"),
    (Kind::OwnPublic, "HBSIG PUBLIC KEY"),
    (Kind::OwnSecret, "HBSIG PRIVATE KEY"),
    (Kind::OwnEncrypted, "HBSIG ENCRYPTED PRIVATE KEY"),
    // OpenSSL's, with its trust settings after the certificate.
    (Kind::Certificate, "TRUSTED CERTIFICATE"),
    // The old labels that RFC 7468 mentions in section 5.1.
    (Kind::Certificate, "X509 CERTIFICATE"),
    (Kind::Certificate, "X.509 CERTIFICATE"),
];

/// OpenTitan puts the raw public key of SLH-DSA-SHA2-128s under this label.
const OPENTITAN: &str = "RAW:SPHINCS+_SHA2_128s_simple PUBLIC KEY";

/// The binary files, which are known by their first bytes and read elsewhere.
const MAGICS: &[(Kind, &[u8])] =
    &[(Kind::Table, TABLE_MAGIC), (Kind::Chain, CHAIN_HEADER), (Kind::Cache, crate::cache::HEADER)];

pub(super) fn armor(kind: Kind, bytes: &[u8]) -> Zeroizing<String> {
    let pem = pem_rfc7468::encode_string(LABELS[kind as usize].1, LineEnding::LF, bytes);
    Zeroizing::new(pem.expect("a valid label and a short key"))
}

/// A text file as UTF-8, whatever its byte-order mark says it is.
pub fn decode_text(bytes: &[u8]) -> Zeroizing<String> {
    Zeroizing::new(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}

/// Whether a text file starts with the byte-order mark of UTF-16.
pub(crate) fn is_utf16(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some_and(|(found, _)| found != encoding_rs::UTF_8)
}

/// A key or a certificate, out of its armour. That of a binary file of our own has no bytes.
#[derive(PartialEq)]
pub(super) struct Document {
    pub kind: Kind,
    pub bytes: Zeroizing<Vec<u8>>,
}

/// Which of our own binary files this is, if any.
fn binary_kind(contents: &[u8]) -> Option<Kind> {
    let known = MAGICS.iter().find(|known| contents.starts_with(known.1));
    known.map(|known| known.0).or(is_state(contents).then_some(Kind::State))
}

/// The label of each PEM block, and the text after its BEGIN line.
fn blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(BEGIN).skip(1).map(|block| block.split_once("-----").unwrap_or_default())
}

/// Whether a file has more than one PEM block.
pub(crate) fn is_bundle(contents: &[u8]) -> bool {
    blocks(&decode_text(contents)).nth(1).is_some()
}

/// The keys and certificates in a file. There is at least one.
pub(super) fn documents(contents: &[u8]) -> Result<Vec<Document>, Error> {
    let has_pem = contents.windows(BEGIN.len()).any(|part| part == BEGIN.as_bytes());
    let starts_as_der =
        outline::split_value(contents).is_ok_and(|(der, _)| outline::kind(der).is_some());
    if has_pem && (starts_as_der || contents.starts_with(TABLE_MAGIC)) {
        return Err(ambiguous("binary data and PEM"));
    }
    if let Some(kind) = binary_kind(contents) {
        return Ok(vec![Document { kind, bytes: Zeroizing::default() }]);
    }
    if contents.len() > MAX_FILE {
        return Err(Error::format("this is not a key: a key file has at most 1 MiB"));
    }
    if Set::of_key(contents).is_some() {
        return Ok(vec![Document { kind: Kind::RawPublic, bytes: contents.to_vec().into() }]);
    }
    if let Some((tool, _)) = foreign::read_raw(contents, None) {
        return Err(foreign::refusal(tool));
    }
    let der = outline::trim(contents);
    if let Some(kind) = outline::kind(der) {
        return Ok(vec![Document { kind, bytes: der.to_vec().into() }]);
    }
    let text = decode_text(contents);
    let (mut documents, mut other) = (Vec::new(), None);
    for (label, rest) in blocks(&text) {
        match LABELS.iter().find(|known| known.1 == label) {
            None if label.eq_ignore_ascii_case(OPENTITAN) => {
                let set = "SLH-DSA-SHA2-128s".parse()?;
                let bytes = own::encode(&set, &decode_block(label, rest)?, &[]).into();
                documents.push(Document { kind: Kind::OwnPublic, bytes });
            }
            Some(&(kind, _)) => {
                documents.push(Document { kind, bytes: decode_block(label, rest)? })
            }
            None => other = other.or(Some(label)),
        }
    }
    match other {
        _ if !documents.is_empty() => check_bundle(&text).map(|()| documents),
        Some(label) => Err(Error::Format(explain_label(label))),
        None => Err(Error::Format(outline::explain(contents, &text))),
    }
}

/// Where there are several blocks, OpenSSL must see the same ones, or it could check one key while
/// another is used here. It passes over a block that is not as RFC 7468 has it.
fn check_bundle(text: &str) -> Result<(), Error> {
    let (all, mut certificates) = (Vec::from_iter(blocks(text)), None);
    if all.len() == 1 {
        return Ok(());
    }
    if text.match_indices(BEGIN).any(|(at, _)| at > 0 && !text[..at].ends_with('\n')) {
        return Err(ambiguous("a BEGIN that does not start its line"));
    }
    for (label, rest) in all {
        let kind = LABELS.iter().find(|known| known.1 == label).map(|known| known.0);
        let is_odd = kind == Some(Kind::Certificate)
            && (label.starts_with("X.") || *certificates.get_or_insert(label) != label);
        let may_have_key =
            ["KEY", "CERT", "PKCS"].iter().any(|word| label.to_uppercase().contains(word));
        if kind.is_none() && may_have_key || is_odd {
            return Err(ambiguous("a block under a label that some tools pass over"));
        }
        let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
        let is_base64 = |line: &&str| !line.is_empty() && line.bytes().all(is_digit);
        let mut lines = rest.split('\n').map(|line| line.trim_end_matches([' ', '\t', '\r']));
        let end = format!("-----END {label}-----");
        if lines.next() != Some("") || lines.find(|line| !is_base64(line)) != Some(&end) {
            return Err(ambiguous("a block that is not plain lines of base64"));
        }
    }
    Ok(())
}

pub(super) fn ambiguous(what: &str) -> Error {
    Error::Format(format!(
        "this has {what}, so another tool could read another key from it; give each key or \
         certificate a file"
    ))
}

fn explain_label(label: &str) -> String {
    // Where the dashes after a label are lost, what passes for the label runs on into the key.
    let is_label =
        label.len() <= 48 && !label.contains(|c: char| c.is_control() || c.is_lowercase());
    if label.len() <= 48 && label.starts_with("RAW") && label.ends_with(" KEY") {
        format!(
            "this is a raw key in a PEM {label:?}, as OpenTitan writes them; decode its base64, \
             and import it with the name of its set"
        )
    } else if !is_label {
        "the BEGIN line of this PEM is damaged".into()
    } else {
        format!("this is a PEM {label:?}, not a hash-based key")
    }
}

/// What `contents` are, if they may hold a key of any algorithm, however damaged, or are a file
/// that belongs to one.
pub fn key_material(contents: &[u8]) -> Option<String> {
    let der = outline::classify(outline::trim(contents));
    if let Some(kind) = binary_kind(contents).or(der.and_then(Result::ok)) {
        return Some(kind.to_string());
    }
    if let Some((tool, Some(_))) = foreign::read_raw(contents, None) {
        return Some(format!("a secret key of {tool}"));
    }
    // An older signature of another algorithm may look like a key, and is no secret.
    if let Some(Err(name)) = der.filter(|&found| found != Err(outline::TWO_INTEGERS)) {
        return Some(name.into());
    }
    // Decoding a signature as text would take about as long as making one.
    if !is_utf16(contents) && !contents.windows(5).any(|five| five == b"-----") {
        return None;
    }
    blocks(&decode_text(contents)).find_map(|(label, _)| {
        let known = LABELS.iter().find(|known| known.1 == label).map(|known| known.0.to_string());
        known.or(label.contains("KEY").then(|| "a key".into()))
    })
}

/// Base64 without its white space, and without the escapes that a JSON string gives it.
fn bare_base64(body: &str) -> Zeroizing<String> {
    const ESCAPES: [(&str, &str); 6] =
        [("n", ""), ("r", ""), ("t", ""), ("/", "/"), ("u002b", "+"), ("u003d", "=")];
    // It never grows, so no copy is left behind.
    let mut bare = Zeroizing::new(String::with_capacity(body.len()));
    for (i, mut piece) in body.split('\\').enumerate() {
        if i > 0 {
            let starts = |code: &str| {
                piece.starts_with(code)
                    || code.len() > 1
                        && piece.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(code))
            };
            let (code, meaning) =
                ESCAPES.into_iter().find(|escape| starts(escape.0)).unwrap_or(("", "\\"));
            bare.push_str(meaning);
            piece = &piece[code.len()..];
        }
        bare.extend(piece.split_whitespace());
    }
    bare
}

/// RFC 7468's strict form is all that the decoder reads, so white space is taken out first.
fn decode_block(label: &str, rest: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    let damaged =
        |cause: &dyn fmt::Display| Error::Format(format!("the {label} is damaged: {cause}"));
    let end = format!("-----END {label}-----");
    let body = rest.split_once(&end).ok_or_else(|| damaged(&"its END line is missing"))?.0;
    let base64 = bare_base64(body);
    let strict = Zeroizing::new(["-----BEGIN ", label, "-----\n", &base64, "\n", &end].concat());
    let mut bytes = Zeroizing::new(Vec::with_capacity(base64.len()));
    Decoder::new_wrapped(strict.as_bytes(), base64.len().max(4))
        .and_then(|mut decoder| decoder.decode_to_end(&mut bytes).map(drop))
        .map_err(|error| damaged(&error))?;
    Ok(bytes)
}
