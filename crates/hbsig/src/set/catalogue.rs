//! The sets of this build, and finding one by its name or by the form of a key.

use std::str::FromStr;

use hbs_core::Standing;
use hbs_core::internal::{
    Identifiers, Info, LmsLevel, LmsScheme, Named, Row, SphincsScheme, XmssScheme,
};
use hbs_core::sphincs::Parameters;

use super::own_numbers::Numbers;
use super::{BARE_KEY_PREFIX, Scheme, Set, fold_name, lms};
use crate::conceal::unless_key;
use crate::error::Error;

/// No valid name is as long as this, so the rest of a longer one is neither compared nor shown.
const LONGEST_NAME: usize = 100;

const FOR_TESTS: &str = "this set is too small to be secure, and is for tests only";

static SPHINCS: &[&[Named<&SphincsScheme>]] = &[
    #[cfg(feature = "slh-dsa")]
    hbs_standard::slh_dsa::SETS,
    #[cfg(feature = "sphincs")]
    hbs_standard::sphincs::SETS,
    #[cfg(feature = "ascon-sign")]
    ascon_sign::SETS,
    #[cfg(feature = "k-sphincs")]
    k_sphincs::SETS,
    #[cfg(feature = "streebog-sphincs")]
    streebog_sphincs::SETS,
    #[cfg(feature = "kupyna-sphincs")]
    kupyna_sphincs::SETS,
];

static XMSS: &[&[&[Named<&XmssScheme>]]] = &[
    #[cfg(feature = "xmss")]
    hbs_standard::xmss::SETS,
    #[cfg(feature = "k-xmss")]
    k_xmss::SETS,
];

impl Set {
    /// Every named set of this build. Those of HSS with several levels are too many to list.
    pub fn all() -> impl Iterator<Item = Self> {
        let of_family =
            |&family| LmsLevel::ALL.into_iter().flat_map(move |top| LmsScheme::new(family, &[top]));
        let all = (SPHINCS.iter().copied().flatten().map(Self::sphincs))
            .chain(XMSS.iter().copied().flatten().copied().flatten().map(Self::xmss))
            .chain(lms::FAMILIES.iter().flat_map(of_family).map(Self::lms));
        #[cfg(feature = "hbss")]
        let all = all.chain(hbss::Params::NAMED.iter().copied().map(Self::from));
        all
    }

    /// The set that the type `P` stands for, such as `slh_dsa::Sha2_128s`. That of an HBSS type is
    /// `P::PARAMS.into()`.
    pub fn of<P: hbs_core::ListedSet>() -> Self {
        match P::ROW {
            Row::Sphincs(named) => Self::sphincs(&named),
            Row::Xmss(named) => Self::xmss(&named),
            Row::Lms(scheme) => Self::lms(*scheme),
        }
    }

    /// The set that a signature tells, as those of LMS and HSS do. That is no sign of its validity.
    pub fn of_signature(signature: &[u8]) -> Option<Self> {
        let of_family = |&family| LmsScheme::of_signature(family, signature);
        lms::FAMILIES.iter().find_map(of_family).map(Self::lms)
    }

    /// The set that a raw public key tells, in the form of HSS or bare.
    pub(crate) fn of_key(key: &[u8]) -> Option<Self> {
        let whole = [&BARE_KEY_PREFIX, key.get(..64).unwrap_or(key)].concat();
        let of_family =
            |&family| LmsScheme::of_key(family, key).or(LmsScheme::of_key(family, &whole));
        lms::FAMILIES.iter().find_map(of_family).map(Self::lms)
    }

    /// The set of this set's public keys: itself, unless it has levels that they do not tell.
    pub(crate) fn of_public_keys(self) -> Self {
        if let Scheme::Lms(scheme) = self.scheme() {
            Self::lms(scheme.as_published())
        } else {
            self
        }
    }

    fn sphincs(&Named { info, scheme }: &Named<&SphincsScheme>) -> Self {
        Self::new(Scheme::Sphincs(*scheme), info, info.name, info.name)
    }

    fn xmss(&Named { info, scheme }: &Named<&'static XmssScheme>) -> Self {
        Self::new(Scheme::Xmss(scheme), info, info.name, info.name)
    }

    fn lms(scheme: LmsScheme) -> Self {
        let info = Info {
            identifiers: LmsScheme::IDENTIFIERS,
            ..unlisted("LMS", Standing::Standard, 8 * scheme.family().n as u32)
        };
        let [name, key_name] = [scheme, scheme.as_published()].map(|scheme| scheme.name());
        Self::new(Scheme::Lms(scheme), info, name.as_str(), key_name.as_str())
    }

    /// The name of a listed set, a colon and some other numbers name a set too.
    fn with_numbers(base: &str, changes: &str) -> Result<Self, &'static str> {
        let is_base = |named: &&Named<_>| fold_name(named.info.name) == as_typed(base);
        let Named { info: base, scheme } = (SPHINCS.iter().copied().flatten().find(is_base))
            .ok_or("only the name of a SPHINCS+ or SLH-DSA set takes other numbers")?;
        let numbers = Numbers { parameters: scheme.parameters(), q: base.log_signatures };
        Self::own(base, scheme, numbers.changed(changes)?)
    }

    pub(super) fn own(
        base: &Info,
        scheme: &SphincsScheme,
        numbers: Numbers,
    ) -> Result<Self, &'static str> {
        let scheme = Scheme::Sphincs(scheme.with_parameters(numbers.parameters)?);
        let strength = base.strength.min(numbers.parameters.forgery_bits(numbers.q));
        let warning = match strength < base.strength {
            _ if strength < Parameters::LEAST_BITS => Some(FOR_TESTS),
            true => Some("its numbers make this set weaker than its name"),
            // A draft's warning is about its numbers, and any other about its hash.
            false => base.warning.filter(|_| base.standing != Standing::Draft),
        };
        let own = unlisted(base.family, Standing::Own, strength);
        let (info, q) = (Info { warning, log_signatures: numbers.q, ..own }, numbers.q);
        let key_name = format!("{}:{}", base.name, numbers.of_keys());
        Ok(Self::new(scheme, info, &format!("{key_name},q={q}"), &key_name))
    }

    /// Reads a name that carries its numbers. One that is far from any such form gives `None`.
    fn of_numbers(name: &str) -> Option<Result<Self, String>> {
        if let Some((base, changes)) = name.split_once(':') {
            return Some(Self::with_numbers(base, changes).map_err(From::from));
        }
        #[cfg(feature = "hbss")]
        if let folded = name.to_ascii_lowercase().replace(['_', ' '], "-")
            && (folded.starts_with("hbss") && folded.contains("-sha") && folded.contains("-m"))
        {
            return Some(
                folded.parse::<hbss::Params>().map(Self::from).map_err(|rule| rule.to_string()),
            );
        }
        Some(lms::parse(name)?.map(Self::lms).map_err(From::from))
    }
}

/// A name with no case or punctuation, and without the `id-` that ASN.1 modules put before it.
fn as_typed(name: &str) -> String {
    let folded = fold_name(name);
    folded.strip_prefix("id").unwrap_or(&folded).into()
}

/// The facts of a set that has no row in a table.
fn unlisted(family: &'static str, standing: Standing, strength: u32) -> Info {
    let (name, warning, identifiers) = ("", None, Identifiers::None);
    Info { name, family, standing, strength, warning, log_signatures: 64, identifiers }
}

#[cfg(feature = "hbss")]
impl From<hbss::Params> for Set {
    fn from(params: hbss::Params) -> Self {
        let info = match params.is_insecure() {
            true => Info { warning: Some(FOR_TESTS), ..unlisted("HBSS", Standing::Repaired, 0) },
            false => unlisted("HBSS", Standing::Repaired, super::HBSS_STRENGTH),
        };
        let plain = hbss::Params::new(params.variant(), params.hash(), params.log_m(), params.k());
        let key_name = plain.expect("the numbers of a valid set").to_string();
        Self::new(Scheme::Hbss(params), info, &params.to_string(), &key_name)
    }
}

impl FromStr for Set {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.trim();
        let start: String = name.chars().take(LONGEST_NAME).collect();
        let wanted = &*as_typed(&start);
        if let Some(set) =
            Self::all().find(|set| !name.contains(':') && fold_name(set.name()) == wanted)
        {
            return Ok(set);
        }
        let shown: String = unless_key(name).chars().take(LONGEST_NAME).collect();
        if let Some(parsed) = Self::of_numbers(&shown).filter(|_| name.len() < LONGEST_NAME) {
            return parsed.map_err(|rule| Error::Format(format!("unknown set {shown:?}: {rule}")));
        }
        let mut nearest: Vec<_> = Self::all().map(|set| set.name().to_owned()).collect();
        nearest.sort_by_cached_key(|name| {
            let name = fold_name(name);
            let is_within = name.contains(wanted) || wanted.contains(&name);
            (!is_within, strsim::damerau_levenshtein(&name, wanted))
        });
        nearest.truncate(3);
        Err(Error::UnknownSet { name: shown, nearest })
    }
}
