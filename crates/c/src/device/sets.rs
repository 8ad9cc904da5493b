//! The sets that the variable `HBSIG_SETS` names. They are looked up while compiling, so the code
//! of no other set is linked.

use hbs_core::internal::{
    LmsLevel, LmsScheme, Named, SphincsParameters, SphincsScheme, Verify, XmssScheme,
};

/// A set that a device can verify under.
#[derive(Clone, Copy)]
pub struct Chosen {
    pub name: &'static [u8],
    pub scheme: &'static dyn Verify,
    /// The number that starts a raw XMSS key.
    pub number: Option<u32>,
    /// The size of a key without that number.
    pub key_bytes: usize,
}

/// Loops over a slice or up to a number, as `for` cannot in a constant.
macro_rules! each {
    ($i:ident below $end:expr => $body:block) => {
        let mut next = 0;
        while next < $end {
            let $i = next;
            next += 1;
            $body
        }
    };
    ($item:ident in $slice:expr => $body:block) => {
        each!(i below $slice.len() => {
            let $item = &$slice[i];
            $body
        })
    };
}

const LIST: &[u8] =
    env!("HBSIG_SETS", "name the sets in HBSIG_SETS, with spaces between them").as_bytes();

/// The bytes before the first `separator`, and those after it.
const fn split(text: &[u8], separator: u8) -> (&[u8], &[u8]) {
    each!(i below text.len() => {
        if text[i] == separator {
            return (text.split_at(i).0, text.split_at(i + 1).1);
        }
    });
    (text, &[])
}

/// The name at `place` in the list. Past the last it is empty.
const fn name(place: usize) -> &'static [u8] {
    let mut rest = LIST.trim_ascii();
    each!(_i below place => { rest = split(rest, b' ').1.trim_ascii() });
    split(rest, b' ').0
}

const COUNT: usize = {
    let mut count = 0;
    while !name(count).is_empty() {
        count += 1;
    }
    count
};

/// A set of any scheme, by value, since a constant can only refer to another constant.
#[derive(Clone, Copy)]
enum Found {
    Sphincs(SphincsScheme),
    Xmss(XmssScheme),
    Lms(LmsScheme),
}

const SPHINCS: [&[Named<&SphincsScheme>]; 6] = [
    hbs_standard::slh_dsa::SETS,
    hbs_standard::sphincs::SETS,
    ascon_sign::SETS,
    k_sphincs::SETS,
    streebog_sphincs::SETS,
    kupyna_sphincs::SETS,
];
const XMSS: [&[&[Named<&XmssScheme>]]; 2] = [hbs_standard::xmss::SETS, k_xmss::SETS];

const fn find(name: &[u8]) -> Found {
    let (base, numbers) = split(name, b':');
    each!(family in SPHINCS => {
        each!(set in family => {
            if base.eq_ignore_ascii_case(set.info.name.as_bytes()) {
                return Found::Sphincs(with_numbers(set.scheme, numbers).verifier());
            }
        });
    });
    each!(family in XMSS => {
        each!(group in family => {
            each!(set in group => {
                if name.eq_ignore_ascii_case(set.info.name.as_bytes()) {
                    return Found::Xmss(*set.scheme);
                }
            });
        });
    });
    each!(family in hbs_standard::lms::FAMILIES => {
        each!(top in LmsLevel::ALL => {
            each!(below_top below 8 => {
                if let Ok(scheme) = LmsScheme::of_public_keys(family, *top, below_top + 1)
                    && name.eq_ignore_ascii_case(scheme.name().as_str().as_bytes())
                {
                    return Found::Lms(scheme);
                }
            });
        });
    });
    panic!(
        "HBSIG_SETS has an unknown name; give each as `hbsig export --format c` does, and no HBSS"
    );
}

/// Reads the numbers of a name as it is printed, which has all six in order.
const fn with_numbers(scheme: &SphincsScheme, mut list: &[u8]) -> SphincsScheme {
    const NAMES: [&[u8]; 6] = [b"h", b"d", b"a", b"k", b"lgw", b"q"];
    if list.is_empty() {
        return *scheme;
    }
    let mut numbers = [0; NAMES.len()];
    each!(i below NAMES.len() => {
        let (label, digits) = split(split(list, b',').0, b'=');
        assert!(label.eq_ignore_ascii_case(NAMES[i]), "give h, d, a, k, lgw and q, in that order");
        each!(digit in digits => {
            assert!(digit.is_ascii_digit(), "each number is whole");
            numbers[i] = 10 * numbers[i] + (*digit - b'0') as usize;
        });
        list = split(list, b',').1;
    });
    let [h, d, a, k, lg_w, q] = numbers;
    assert!(d > 0 && h % d == 0 && q <= 64, "d divides h, and q is at most 64");
    match scheme.with_parameters(SphincsParameters { h_prime: h / d, d, a, k, lg_w }) {
        Ok(scheme)
            if scheme.parameters().forgery_bits(q as u32) >= SphincsParameters::LEAST_BITS =>
        {
            scheme
        }
        Ok(_) => panic!("HBSIG_SETS has a set that is too weak to be secure"),
        Err(rule) => panic!("{}", rule),
    }
}

const FOUND: &[Found; COUNT] = &{
    let mut found = [find(name(0)); COUNT];
    each!(i below COUNT => { found[i] = find(name(i)) });
    found
};

const fn chosen(i: usize) -> Chosen {
    let (scheme, number, key_bytes): (&dyn Verify, _, _) = match &FOUND[i] {
        Found::Sphincs(scheme) => (scheme, None, scheme.public_key_bytes()),
        Found::Xmss(scheme) => (scheme, Some(scheme.oid()), scheme.public_key_bytes()),
        Found::Lms(scheme) => (scheme, None, scheme.public_key_bytes()),
    };
    Chosen { name: name(i), scheme, number, key_bytes }
}

pub(super) const CHOSEN: [Chosen; COUNT] = {
    let mut all = [chosen(0); COUNT];
    each!(i below COUNT => { all[i] = chosen(i) });
    all
};
