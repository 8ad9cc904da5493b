//! Telling what a file is by its outline, without reading any key in it.

use base64ct::Encoding;
use pkcs8::der::{self, AnyRef, Decode, Reader, SliceReader, Tag, Tagged};
use zeroize::Zeroizing;

use super::kind::Kind;
use crate::set::Set;

pub(super) const TWO_INTEGERS: &str = "an RSA public key or an ECDSA signature";

/// The first DER value, and the bytes after it.
pub(super) fn split_value(bytes: &[u8]) -> der::Result<(&[u8], &[u8])> {
    let value = SliceReader::new(bytes)?.tlv_bytes()?;
    Ok(bytes.split_at(value.len()))
}

/// The fields of a sequence, each with its header.
pub(super) fn fields(der: &[u8]) -> der::Result<Vec<&[u8]>> {
    AnyRef::from_der(der)?.sequence(|reader| {
        let mut fields = Vec::new();
        while !reader.is_finished() {
            fields.push(reader.tlv_bytes()?);
        }
        Ok(fields)
    })
}

fn tags(fields: &[&[u8]]) -> Option<Vec<Tag>> {
    fields.iter().map(|field| AnyRef::from_der(field).ok().map(|any| any.tag())).collect()
}

/// A kind that is read here, or the name of one that is not.
pub(super) fn classify(der: &[u8]) -> Option<Result<Kind, &'static str>> {
    use Tag::{BitString, GeneralizedTime, Integer, OctetString, Sequence, UtcTime};
    let outer = fields(der).ok()?;
    Some(match tags(&outer)?[..] {
        [Sequence, BitString] => Ok(Kind::Public),
        [Sequence, OctetString] => Ok(Kind::Encrypted),
        [Integer, Sequence, OctetString, ..] => Ok(Kind::Secret),
        [Sequence, Sequence, BitString] => match tags(&fields(outer[0]).ok()?)?[..] {
            [Integer, Sequence, Sequence]
            | [Integer, Sequence, Sequence, Tag::ContextSpecific { .. }] => {
                Err("a certificate request")
            }
            [_, _, UtcTime | GeneralizedTime, ..] | [_, _, _, UtcTime | GeneralizedTime, ..] => {
                Err("a certificate revocation list")
            }
            _ => Ok(Kind::Certificate),
        },
        [Integer, Sequence] | [Integer, Sequence, Sequence] => Err("a PKCS #12 bundle"),
        [Tag::ObjectIdentifier, Tag::ContextSpecific { .. }] => Err("a PKCS #7 bundle"),
        [Integer, OctetString, Tag::ContextSpecific { .. }, ..] => Err("an elliptic-curve key"),
        [Integer, Integer, Integer, ..] => Err("an RSA or DSA key"),
        [Integer, Integer] => Err(TWO_INTEGERS),
        _ => return None,
    })
}

/// What a DER document is, if it is a key or a certificate.
pub(super) fn kind(der: &[u8]) -> Option<Kind> {
    classify(der)?.ok()
}

/// The DER document that a file is, without the newline that a shell or an editor may have added.
pub(super) fn trim(contents: &[u8]) -> &[u8] {
    match split_value(contents) {
        Ok((der, rest)) if rest.trim_ascii().is_empty() => der,
        _ => contents,
    }
}

/// If `text` is 30 bytes or more in `hex` or `base64`, which of the two, and how many. It may be cut short.
pub fn encoded_bytes(text: &str) -> Option<(&'static str, usize)> {
    let packed = Zeroizing::new(Vec::from_iter(text.split_whitespace()).concat());
    let digits = packed.trim_end_matches(['=', char::REPLACEMENT_CHARACTER]).as_bytes();
    let (whole, mut bytes) =
        (&digits[..digits.len() / 4 * 4], Zeroizing::new(vec![0; digits.len()]));
    if base16ct::mixed::decode(whole, &mut bytes).is_ok_and(|bytes| bytes.len() >= 30) {
        return Some(("hex", digits.len() / 2));
    }
    let is_base64 =
        base64ct::Base64::decode(whole, &mut bytes).is_ok_and(|bytes| bytes.len() >= 30);
    (is_base64 && !text.trim().contains(' ')).then_some(("base64", digits.len() * 3 / 4))
}

/// Why a file with no PEM block and no key in DER is of no use.
pub(super) fn explain(contents: &[u8], text: &str) -> String {
    let is_signature = |len| Set::all().any(|set| set.signature_bytes() == len);
    let what = if text.trim().is_empty() {
        "an empty file"
    } else if let Some(Err(name)) = classify(trim(contents)) {
        return format!("this is {name}, not a hash-based key or its certificate");
    } else if is_signature(contents.len()) {
        "probably a signature"
    } else if text.starts_with("ssh-") {
        "an SSH key"
    } else if text.contains("-Key:") {
        "OpenSSL's text about a key"
    } else if let Some((encoding, len)) = encoded_bytes(text) {
        match encoding {
            "hex" => "hex (a raw key must be imported, with the name of its set)",
            _ if is_signature(len) => "probably a signature in base64",
            _ => "base64 without BEGIN and END lines",
        }
    } else if matches!(contents, [0x30, _, 2 | 0x30, ..] | [0x30, 0x81 | 0x82, ..]) {
        return "this starts as DER does, but is cut short, damaged or not a key".into();
    } else {
        "some other data"
    };
    format!("this is {what}, not a key in PEM or DER")
}
