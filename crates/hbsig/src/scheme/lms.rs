//! LMS and HSS. A name gives the hash and the levels, and a public key gives part of the name.

use std::sync::Arc;

use hbs_core::Standing;
use hbs_core::internal::{
    Info, LmsFamily as Family, LmsLevel as Level, LmsScheme as Scheme, Stateful,
};
#[cfg(feature = "lms")]
use hbs_standard::lms::FAMILIES;

use super::interface::{Algorithm, OneTime, Public, Secret, Stored};
use super::root::Root;
use super::stateful;
use crate::description::{BARE_KEY_PREFIX, Description, Sizes};
use crate::error::Error;
use crate::settings::Settings;

#[cfg(not(feature = "lms"))]
static FAMILIES: &[&Family] = &[];

/// The sets of one tree. Those of several are too many to list.
pub(super) fn sets() -> impl Iterator<Item = Arc<dyn Algorithm>> {
    let of_family =
        |&family| Level::ALL.into_iter().flat_map(move |level| Scheme::new(family, &[level]));
    FAMILIES.iter().flat_map(of_family).map(set)
}

/// The set that a raw public key tells, in the form of HSS or bare.
pub(crate) fn of_key(key: &[u8]) -> Option<Arc<dyn Algorithm>> {
    let whole = [&BARE_KEY_PREFIX, key.get(..64).unwrap_or(key)].concat();
    let of_family = |&family| Scheme::of_key(family, key).or(Scheme::of_key(family, &whole));
    FAMILIES.iter().find_map(of_family).map(set)
}

/// The set that a signature tells.
pub(crate) fn of_signature(signature: &[u8]) -> Option<Arc<dyn Algorithm>> {
    FAMILIES.iter().find_map(|family| Scheme::of_signature(family, signature)).map(set)
}

/// Any valid stack of levels is a set. A misspelt name of one tree is left to be called unknown.
pub(super) fn parse(name: &str) -> Option<Result<Arc<dyn Algorithm>, Error>> {
    let folded = name.to_ascii_uppercase();
    let is_ours = folded.starts_with("HSS") || folded.starts_with("LMS-") && folded.contains("_W");
    let explain = |rule| Error::Format(format!("unknown set {name:?}: {rule}"));
    (is_ours && !FAMILIES.is_empty()).then(|| scheme_of(&folded).map(set).map_err(explain))
}

fn scheme_of(name: &str) -> Result<Scheme, &'static str> {
    const FORM: &str = "one tree is named as LMS-SHA256_M32_H10_W4, and 2 to 8 levels as \
                        HSS-SHA256_M32_H10_W4+H5_W8, from the top down";
    const HASHES: &str = "the hash is SHA256_M32, SHA256_M24, SHAKE_M32 or SHAKE_M24";
    let number = |digits: &str| digits.parse::<usize>().map_err(|_| FORM);
    let level = |text: &str| {
        let (height, w) =
            text.strip_prefix('H').and_then(|text| text.split_once("_W")).ok_or(FORM)?;
        Level::new(number(height)?, number(w)?)
    };
    let rest = name.split_once('-').ok_or(FORM)?.1;
    let after = |&family: &&'static Family| Some((family, rest.strip_prefix(family.name)?));
    let (family, levels) = FAMILIES.iter().find_map(after).ok_or(HASHES)?;
    let levels = levels.strip_prefix('_').ok_or(FORM)?;
    let scheme = match levels.split_once("_L") {
        Some((top, count)) => Scheme::of_public_keys(family, level(top)?, number(count)?),
        None => Scheme::new(family, &levels.split('+').map(level).collect::<Result<Vec<_>, _>>()?),
    }?;
    // A set has one spelling, so that two names never share a seed or a state.
    (scheme.name().as_str() == name).then_some(scheme).ok_or(FORM)
}

pub(super) fn set(scheme: Scheme) -> Arc<dyn Algorithm> {
    let info = Info {
        name: "",
        family: "LMS",
        standing: Standing::Standard,
        strength: 8 * scheme.family().n as u32,
        warning: None,
        log_signatures: 64,
        identifiers: Scheme::IDENTIFIERS,
    };
    let sizes = Sizes {
        seed: scheme.seed_bytes(),
        public_key: scheme.public_key_bytes() as u64,
        signature: scheme.signature_bytes(),
    };
    let capacity = scheme.capacity().ok();
    let description = Description {
        name: scheme.name().as_str().to_owned().into(),
        key_name: scheme.as_published().name().as_str().to_owned().into(),
        is_stateful: true,
        capacity,
        keygen_hashes: capacity.map_or(0, |_| <dyn Stateful>::keygen_hashes(&scheme)),
        has_bare_forms: scheme.count() == 1,
        ..Description::new(&info, sizes)
    };
    Arc::new(Lms { description, scheme })
}

struct Lms {
    description: Description,
    scheme: Scheme,
}

impl Lms {
    fn signing_scheme(&self) -> Result<&Scheme, Error> {
        let explain = |rule| Error::refused(format!("{}: {rule}", self.description.name));
        self.scheme.capacity().map(|_| &self.scheme).map_err(explain)
    }
}

impl Algorithm for Lms {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn generate(&self, seed: &[u8], settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        stateful::generate(self.signing_scheme()?, seed, settings)
    }

    fn load(&self, stored: &Stored<'_>, settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        stateful::load(self.signing_scheme()?, stored, settings)
    }

    fn of_public_keys(&self) -> Option<Arc<dyn Algorithm>> {
        Some(set(self.scheme.as_published()))
    }

    fn public(&self, bytes: Vec<u8>) -> Result<Arc<dyn Public>, Error> {
        let found = of_key(&bytes);
        match found.as_ref().map(|set| &set.describe().name) {
            Some(name) if *name == self.description.key_name => {
                Ok(Arc::new(Root { scheme: self.scheme, bytes }))
            }
            Some(name) => Err(Error::Format(format!(
                "this is a key of {name}, not of {}",
                self.description.name
            ))),
            None => Err(Error::format("the key does not start with the levels and types of LMS")),
        }
    }

    fn has_signatures_of(&self, len: usize) -> bool {
        match self.scheme.levels().len() == self.scheme.count() {
            true => len == self.scheme.signature_bytes(),
            false => self.scheme.is_possible_length(len),
        }
    }

    fn one_time_signatures(&self, public_key: &[u8], signature: &[u8], visit: OneTime<'_>) {
        _ = self.scheme.one_time_signatures(public_key, signature, visit);
    }

    fn index_of(&self, signature: &[u8]) -> Option<u64> {
        self.scheme.index_of(signature)
    }
}
