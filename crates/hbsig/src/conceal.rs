//! Keeping a key that was given in the place of a path or a name out of errors, and so out of logs.

use std::path::Path;

/// What is shown instead.
pub const HIDDEN: &str = "(not shown: it looks like a key)";

/// The hex digits of the shortest secret value.
const HEX_RUN: usize = 32;
/// This many characters of base64 have, all but certainly, `EACH_CASE` letters of either case
/// somewhere in a key. Paths are written in the same alphabet, and seldom do.
const BASE64_RUN: usize = 40;
const EACH_CASE: usize = 8;

/// Whether `text` holds PEM, or hex or base64 that is long enough to be part of a secret key.
pub fn looks_like_key(text: &[u8]) -> bool {
    let has = |marker: &[u8]| text.windows(marker.len()).any(|window| window == marker);
    // Hex is often set out with spaces or colons, and base64 in lines.
    let is_layout = |byte: &&u8| byte.is_ascii_whitespace() || b":\\".contains(byte);
    let packed =
        zeroize::Zeroizing::new(Vec::from_iter(text.iter().filter(|b| !is_layout(b)).copied()));
    let is_hex = |run: &[u8]| run.iter().all(u8::is_ascii_hexdigit);
    let is_base64 = |run: &[u8]| {
        let count = |class: fn(&u8) -> bool| run.iter().filter(|byte| class(byte)).count();
        run.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte))
            && count(|byte| b"-_".contains(byte)) < 4
            && count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase)) >= EACH_CASE
    };
    has(b"-----BEGIN")
        || packed.windows(HEX_RUN).any(is_hex)
        || packed.windows(BASE64_RUN).any(is_base64)
}

/// Whether a path must not be shown. Files and folders are often named by a digest, so whatever
/// exists is taken for a name, as is that name with an extension, unless it is PEM.
pub fn is_key_as_path(path: &Path) -> bool {
    let suspect = |path: &Path| looks_like_key(path.as_os_str().as_encoded_bytes());
    let exists = |path: &Path| path.symlink_metadata().is_ok();
    if path.to_string_lossy().contains("-----BEGIN") {
        return true;
    } else if !suspect(path) || exists(&path.with_extension("")) {
        return false;
    }
    let known = path.ancestors().find(|ancestor| exists(ancestor)).unwrap_or(Path::new(""));
    suspect(path.strip_prefix(known).unwrap_or(path))
}

/// A path in quotes, with escapes, unless it must not be shown.
pub fn quote_path(path: &Path) -> String {
    if is_key_as_path(path) { HIDDEN.into() } else { format!("{path:?}") }
}

/// `text`, unless it must not be shown.
pub fn unless_key(text: &str) -> &str {
    if looks_like_key(text.as_bytes()) { HIDDEN } else { text }
}
