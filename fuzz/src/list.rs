//! Lists of digests: no name that is read leads out of its folder, and a list is written and read
//! again as the same list.

use std::path::Component;

use arbitrary::{Result, Unstructured};
use hbsig::list::DigestList;
use hbsig::{HashFunction, PreHash};

pub fn seeds() -> Vec<Vec<u8>> {
    let digest = "0f".repeat(32);
    let text = format!(
        "\u{feff}# title\r\n{digest}  a/b\n\n\\{digest} *c\\n\\x41\\u{{e9}}\nSHA256 (./d) = {digest}\n\
         SHA2-256(e)= {digest}\n"
    );
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let national = format!("LSH-256-256 (-) = {digest}");
    vec![
        [&[1], text.as_bytes()].concat(),
        [vec![0], wide].concat(),
        [&[0], national.as_bytes()].concat(),
    ]
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    let demanded = input.arbitrary::<bool>()?.then(|| HashFunction::from(PreHash::Sha256));
    let parsed = DigestList::parse(input.take_rest(), demanded);
    let Ok(list) = parsed.inspect_err(crate::assert_printable) else { return Ok(false) };
    for entry in list.entries() {
        assert!(entry.name().components().all(|part| matches!(part, Component::Normal(_))));
        assert_eq!(entry.digest().len(), entry.hash().digest_bytes());
        assert!(demanded.is_none_or(|hash| hash == entry.hash()));
    }
    assert_eq!(DigestList::parse(&list.to_bytes(), None).expect("our own list"), list);
    Ok(true)
}
