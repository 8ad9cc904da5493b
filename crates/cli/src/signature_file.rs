//! Telling a signature by its name, its length or its looks, since it has no header.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use hbsig::Set;
use hbsig::files::with_suffix;

use crate::paths::is_standard;

/// The DER of 1.2.840.113549.1.7.2, which starts the signed data of CMS (RFC 5652, section 5.1).
const SIGNED_DATA: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02";

static ALL: LazyLock<Vec<Set>> = LazyLock::new(|| Set::all().collect());

/// Where the signature of `file` is, unless an option says otherwise.
pub fn beside(file: &Path) -> PathBuf {
    with_suffix(file, ".sig")
}

/// Divides the arguments into files and their signatures: `X.sig` is one if `X` is there too.
pub fn set_apart(arguments: &[PathBuf]) -> (Vec<&Path>, Vec<&Path>) {
    let bare = |path: &Path| path.strip_prefix(".").unwrap_or(path).to_owned();
    let files = arguments.iter().filter(|path| !is_standard(path));
    let signatures = BTreeSet::from_iter(files.map(|file| bare(&beside(file))));
    arguments.iter().map(PathBuf::as_path).partition(|path| !signatures.contains(&bare(path)))
}

pub fn has_signature_name(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("sig"))
}

/// Whether `len` is that of a signature of `set`, or of the longest of any set.
pub fn has_signature_length(set: &Set, len: u64) -> bool {
    let fits =
        |len| set.writes_signatures_of(len) || ALL.iter().any(|set| set.signature_bytes() == len);
    len.try_into().is_ok_and(fits)
}

/// The listed sets that a signature of `len` bytes could be of.
pub fn sets_with_length(len: u64) -> Vec<Set> {
    let fits = |set: &&Set| len.try_into().is_ok_and(|len| set.writes_signatures_of(len));
    ALL.iter().filter(fits).cloned().collect()
}

/// What a file that starts with `bytes` is and what to do about it, if it is plainly no raw
/// signature.
pub fn disguise(bytes: &[u8]) -> Option<String> {
    if let Some(kind) = hbsig::files::identify(bytes) {
        return Some(kind.to_string());
    }
    let text = hbsig::files::decode_text(bytes);
    let has = |markers: &[&str]| markers.iter().any(|marker| text.contains(marker));
    let is_der = bytes.windows(SIGNED_DATA.len()).take(7).any(|part| part == SIGNED_DATA);
    let what = if is_der || has(&["-----BEGIN CMS", "-----BEGIN PKCS7", "pkcs7-"]) {
        "CMS, not a raw signature; `openssl cms` verifies it, if its key is of SLH-DSA"
    } else if has(&["-----BEGIN PGP"]) {
        "OpenPGP's, not a hash-based signature"
    } else if has(&["untrusted comment:"]) {
        "minisign's or signify's, not a hash-based signature"
    } else if has(&["-----BEGIN "]) {
        "PEM, not a raw signature; decode what lies between its BEGIN and END with `base64 -d`"
    } else if hbsig::files::encoded_bytes(&text)?.0 == "hex" {
        "hex; decode it with `xxd -r -p`"
    } else {
        "base64; decode it with `base64 -d`"
    };
    Some(what.into())
}
