//! The names of LMS and HSS sets, which give the hash and the levels.

use hbs_core::internal::{LmsLevel as Level, LmsScheme as Scheme};
#[cfg(feature = "lms")]
pub(super) use hbs_standard::lms::FAMILIES;

use super::fold_name;

#[cfg(not(feature = "lms"))]
pub(super) static FAMILIES: &[&hbs_core::internal::LmsFamily] = &[];

/// Any valid stack of levels is a set. A misspelt name of one tree is left to be called unknown.
pub(super) fn parse(name: &str) -> Option<Result<Scheme, &'static str>> {
    // hash-sigs names the levels as `10/4,5/8`, and has one hash.
    let level = |text: &str| text.split_once('/').map(|(height, w)| format!("h{height}w{w}"));
    let levels = name.split(',').map(level).collect::<Option<String>>();
    let folded = match levels.filter(|_| name.starts_with(|c: char| c.is_ascii_digit())) {
        Some(levels) => fold_name(&format!("hss-sha256-m32-{levels}")),
        None => fold_name(name),
    };
    let is_ours = folded.starts_with("hss") || folded.starts_with("lms") && folded.contains('w');
    (is_ours && !FAMILIES.is_empty()).then(|| scheme_of(&folded[3..]))
}

/// Reads what follows `lms` or `hss` in a folded name.
fn scheme_of(name: &str) -> Result<Scheme, &'static str> {
    const FORM: &str = "one tree is named as LMS-SHA256_M32_H10_W4, and 2 to 8 levels as \
                        HSS-SHA256_M32_H10_W4+H5_W8, from the top down";
    const HASHES: &str = "the hash is SHA256_M32, SHA256_M24, SHAKE_M32 or SHAKE_M24";
    let number = |digits: &str| digits.parse::<usize>().map_err(|_| FORM);
    let level = |text: &str| {
        let (height, w) = text.split_once('w').ok_or(FORM)?;
        Level::new(number(height)?, number(w)?)
    };
    let name = name.strip_prefix("lms").unwrap_or(name);
    if name.is_empty() {
        return Err(FORM);
    }
    let family = FAMILIES.iter().find(|family| name.starts_with(&fold_name(family.name)));
    let (family, hash) = family.map(|family| (*family, fold_name(family.name))).ok_or(HASHES)?;
    // RFC 8554 gives each level two types, as in LMS_SHA256_M32_H5 and LMOTS_SHA256_N32_W8.
    let types = [format!("lmots{}", hash.replace('m', "n")), format!("lms{hash}")];
    let levels =
        types.iter().fold(name[hash.len()..].to_owned(), |rest, name| rest.replace(name, ""));
    let levels = levels.strip_prefix('h').ok_or(FORM)?;
    match levels.split_once('l') {
        Some((top, count)) => Scheme::of_public_keys(family, level(top)?, number(count)?),
        None => Scheme::new(family, &levels.split('h').map(level).collect::<Result<Vec<_>, _>>()?),
    }
}
