//! LMS and HSS signatures, whose own bytes say how they are laid out: whatever is read of one is
//! read without a panic, and only the genuine one is valid, with its prefix or bare.

use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use hbsig::{Options, PublicKey, Set};

use crate::files::MESSAGE;
use crate::verify::{Signed, is_valid_plainly, signed};

/// Their signatures are short enough to be the input itself.
const SETS: [&str; 3] =
    ["LMS-SHA256_M24_H5_W4", "HSS-SHA256_M24_H5_W8+H5_W4", "HSS-SHA256_M24_H5_W8+H5_W8+H5_W8"];
static GENUINE: LazyLock<[Signed; 3]> = LazyLock::new(|| SETS.map(signed));

pub fn seeds() -> Vec<Vec<u8>> {
    let (_, key, signature) = &GENUINE[0];
    let bare = [&[1], &key[4..], &signature[4..]].concat();
    GENUINE
        .iter()
        .map(|(_, key, signature)| [&[0], &key[..], signature].concat())
        .chain([bare])
        .collect()
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    let key_bytes = *input.choose(&[52, 48])?;
    let (key, signature) = (input.bytes(key_bytes)?, input.take_rest());
    if let Some(named) = Set::of_signature(signature) {
        // A bare signature lacks the count of its levels.
        assert!([signature.len(), signature.len() + 4].contains(&named.signature_bytes()));
    }
    let decoded = PublicKey::decode(key).inspect_err(crate::assert_printable);
    let Ok(public) = decoded else { return Ok(false) };
    _ = (public.set().index_of(signature), public.one_time_keys(signature));

    let is_valid = public.verify(MESSAGE, signature, &Options::new()).is_ok();
    // Anyone can make another key for any bytes, from the root that they lead to.
    if let Some((set, _, good)) =
        GENUINE.iter().find(|signed| public.as_bytes().ok() == Some(&signed.1))
    {
        assert_eq!(is_valid, [Some(&good[..]), set.to_bare(good)].contains(&Some(signature)));
    }
    assert_eq!(is_valid, is_valid_plainly(public.set(), key, MESSAGE, signature));
    Ok(is_valid)
}
