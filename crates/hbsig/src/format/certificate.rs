//! What an X.509 certificate says, beside its key.
//!
//! Its fields are read one by one: a strict parser of the whole refuses dates and serial numbers
//! that OpenSSL writes.

use std::time::{SystemTime, UNIX_EPOCH};

use pkcs8::der::oid::{AssociatedOid, db::DB};
use pkcs8::der::{AnyRef, Decode};
use x509_cert::ext::Extensions;
use x509_cert::ext::pkix::{ExtendedKeyUsage, KeyUsage};
use x509_cert::name::Name;

use super::outline::{fields, split_value};
use crate::error::Error;

/// The certificate that a [`PublicKey`](crate::PublicKey) came from. Only its dates are checked,
/// and not who signed it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certificate {
    /// Whom it is for, as in RFC 4514.
    pub subject: String,
    /// Who it says signed it.
    pub issuer: String,
    /// When it starts, as in `2026-12-31T00:00:00Z`.
    pub not_before: String,
    /// When it ends.
    pub not_after: String,
    /// Its key usage and extended key usage, such as `digitalSignature` and `codeSigning`.
    pub usage: Vec<String>,
    /// How many certificates follow it in its file. Their keys are not used.
    pub followed_by: usize,
}

impl Certificate {
    /// The certificate at the start of `bytes`, and its SubjectPublicKeyInfo.
    pub(super) fn read(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let [body, _, _] = fields(split_value(bytes).ok()?.0).ok()?[..] else { return None };
        let body = fields(body).ok()?;
        let has_version = body.first()?.starts_with(&[0xa0]);
        let [_, _, issuer, validity, subject, key, ref more @ ..] = body[has_version.into()..]
        else {
            return None;
        };
        let [not_before, not_after] = fields(validity).ok()?[..] else { return None };
        let name = |der| Name::from_der(der).map_or("(unreadable)".into(), |name| name.to_string());
        let extensions = more.iter().find(|field| field.starts_with(&[0xa3]));
        let this = Self {
            subject: name(subject),
            issuer: name(issuer),
            not_before: time(not_before)?,
            not_after: time(not_after)?,
            usage: extensions.map_or(Some(Vec::new()), |der| usage(der))?,
            followed_by: 0,
        };
        Some((this, key))
    }

    pub(crate) fn check_dates(&self) -> Result<(), Error> {
        // Times of this one form are in the order of their text.
        let now = humantime::format_rfc3339_seconds(SystemTime::now().max(UNIX_EPOCH)).to_string();
        let fault = match () {
            () if now < self.not_before => format!("is not valid before {}", self.not_before),
            () if now > self.not_after => format!("expired at {}", self.not_after),
            () => return Ok(()),
        };
        Err(Error::refused(format!(
            "this certificate {fault}; to use its key all the same, `hbsig export --pub` gives the bare key"
        )))
    }
}

/// A UTCTime or a GeneralizedTime (RFC 5280, section 4.1.2.5).
fn time(der: &[u8]) -> Option<String> {
    let (century, digits) = match der {
        [0x17, 13, digits @ .., b'Z'] => (if digits[0] < b'5' { "20" } else { "19" }, digits),
        [0x18, 15, digits @ .., b'Z'] => ("", digits),
        _ => return None,
    };
    let t = century.to_owned()
        + str::from_utf8(digits).ok().filter(|_| digits.iter().all(u8::is_ascii_digit))?;
    Some(format!(
        "{}-{}-{}T{}:{}:{}Z",
        &t[..4],
        &t[4..6],
        &t[6..8],
        &t[8..10],
        &t[10..12],
        &t[12..]
    ))
}

fn usage(der: &[u8]) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for extension in Extensions::from_der(AnyRef::from_der(der).ok()?.value()).ok()? {
        let value = extension.extn_value.as_bytes();
        if extension.extn_id == KeyUsage::OID {
            let flags =
                KeyUsage::from_der(value).ok()?.0.into_iter().map(|flag| format!("{flag:?}"));
            names.extend(flags.map(|name| name[..1].to_lowercase() + &name[1..]));
        } else if extension.extn_id == ExtendedKeyUsage::OID {
            names.extend(ExtendedKeyUsage::from_der(value).ok()?.0.iter().map(|oid| {
                DB.by_oid(oid)
                    .map_or(oid.to_string(), |name| name.trim_start_matches("id-kp-").into())
            }));
        }
    }
    Some(names)
}
