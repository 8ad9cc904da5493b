//! From a name to a verifier, in code that can run while compiling.

use hbs_core::internal::{
    LmsLevel, LmsScheme, Named, SphincsScheme, SphincsShape, VerifyPlainly, XmssScheme, XmssShape,
};
use hbs_core::sphincs::Parameters;
use hbs_standard::{lms, slh_dsa, sphincs, xmss};

use crate::{Scheme, Verifier};

/// Loops up to a number, as `for` cannot in a constant.
macro_rules! each {
    ($i:ident below $end:expr => $body:block) => {
        let mut next = 0;
        while next < $end {
            let $i = next;
            next += 1;
            $body
        }
    };
}

/// The rows of a crate's table, and a verifier for each.
type Table<Row, Shape> = (&'static [Row], &'static [VerifyPlainly<Shape>]);

const SPHINCS: [Table<Named<&SphincsScheme>, SphincsShape>; 6] = [
    (slh_dsa::SETS, slh_dsa::PLAIN),
    (sphincs::SETS, sphincs::PLAIN),
    (ascon_sign::SETS, ascon_sign::PLAIN),
    (k_sphincs::SETS, k_sphincs::PLAIN),
    (streebog_sphincs::SETS, streebog_sphincs::PLAIN),
    (kupyna_sphincs::SETS, kupyna_sphincs::PLAIN),
];
const XMSS: [Table<&[Named<&XmssScheme>], XmssShape>; 2] =
    [(xmss::SETS, xmss::PLAIN), (k_xmss::SETS, k_xmss::PLAIN)];

impl Verifier {
    /// The verifier of the set that `hbsig export --format c` names so, in any letter case.
    #[inline]
    pub const fn by_name(name: &[u8]) -> Result<Self, &'static str> {
        let (base, numbers) = split(name, b':');
        each!(family below SPHINCS.len() => {
            let (sets, plain) = SPHINCS[family];
            each!(i below sets.len() => {
                if base.eq_ignore_ascii_case(sets[i].info.name.as_bytes()) {
                    return match with_numbers(sets[i].scheme, numbers) {
                        Ok(scheme) => Ok(Self(Scheme::Sphincs(scheme.shape(), plain[i]))),
                        Err(rule) => Err(rule),
                    };
                }
            });
        });
        each!(family below XMSS.len() => {
            let (groups, plain) = XMSS[family];
            each!(group below groups.len() => {
                each!(i below groups[group].len() => {
                    let Named { info, scheme } = groups[group][i];
                    if name.eq_ignore_ascii_case(info.name.as_bytes()) {
                        let len = scheme.public_key_bytes();
                        return Ok(Self(Scheme::Xmss(scheme.shape(), plain[group], scheme.oid(), len)));
                    }
                });
            });
        });
        each!(family below lms::FAMILIES.len() => {
            each!(top below LmsLevel::ALL.len() => {
                each!(lower below 8 => {
                    let set = LmsScheme::of_public_keys(lms::FAMILIES[family], LmsLevel::ALL[top], lower + 1);
                    if let Ok(set) = set
                        && name.eq_ignore_ascii_case(set.name().as_str().as_bytes())
                    {
                        return Ok(Self(Scheme::Lms(set.shape(), lms::PLAIN[family])));
                    }
                });
            });
        });
        Err("unknown set; name each as `hbsig export --format c` does, and none of HBSS")
    }
}

/// The bytes before the first `separator`, and those after it.
const fn split(text: &[u8], separator: u8) -> (&[u8], &[u8]) {
    each!(i below text.len() => {
        if text[i] == separator {
            return (text.split_at(i).0, text.split_at(i + 1).1);
        }
    });
    (text, &[])
}

/// Reads the numbers of a name as it is printed, which has all six in order.
const fn with_numbers(
    scheme: &SphincsScheme,
    mut list: &[u8],
) -> Result<SphincsScheme, &'static str> {
    const NAMES: [&[u8]; 6] = [b"h", b"d", b"a", b"k", b"lgw", b"q"];
    if list.is_empty() {
        return Ok(*scheme);
    }
    let mut numbers = [0; NAMES.len()];
    each!(i below NAMES.len() => {
        let (label, digits) = split(split(list, b',').0, b'=');
        numbers[i] = match u8::from_str_radix(if let Ok(text) = str::from_utf8(digits) { text } else { "" }, 10) {
            Ok(number) if label.eq_ignore_ascii_case(NAMES[i]) => number as usize,
            _ => return Err("give h, d, a, k, lgw and q as whole numbers, in that order"),
        };
        list = split(list, b',').1;
    });
    let [h, d, a, k, lg_w, q] = numbers;
    if d == 0 || h % d != 0 || q > 64 {
        return Err("d divides h, and q is at most 64");
    }
    match scheme.with_parameters(Parameters { h_prime: h / d, d, a, k, lg_w }) {
        Ok(scheme) if scheme.parameters().forgery_bits(q as u32) < Parameters::LEAST_BITS => {
            Err("this set is too weak to be secure")
        }
        other => other,
    }
}
