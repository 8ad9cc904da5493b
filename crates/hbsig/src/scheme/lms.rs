//! LMS and HSS. A name gives the hash and the levels, and a public key gives part of the name.

use std::sync::Arc;

use hbs_core::Standing;
use hbs_core::internal::{Info, LmsLevel as Level, LmsScheme as Scheme, Stateful};
#[cfg(feature = "lms")]
use hbs_standard::lms::FAMILIES;

use super::interface::{Algorithm, OneTime, Public, Secret, Stored};
use super::root::Root;
use super::stateful;
use crate::description::{BARE_KEY_PREFIX, Description, Sizes, fold_name};
use crate::error::Error;
use crate::settings::Settings;

#[cfg(not(feature = "lms"))]
static FAMILIES: &[&hbs_core::internal::LmsFamily] = &[];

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
    // hash-sigs names the levels as `10/4,5/8`, and has one hash.
    let level = |text: &str| text.split_once('/').map(|(height, w)| format!("h{height}w{w}"));
    let levels = name.split(',').map(level).collect::<Option<String>>();
    let folded = match levels.filter(|_| name.starts_with(|c: char| c.is_ascii_digit())) {
        Some(levels) => fold_name(&format!("hss-sha256-m32-{levels}")),
        None => fold_name(name),
    };
    let is_ours = folded.starts_with("hss") || folded.starts_with("lms") && folded.contains('w');
    let explain = |rule| Error::Format(format!("unknown set {name:?}: {rule}"));
    (is_ours && !FAMILIES.is_empty()).then(|| scheme_of(&folded[3..]).map(set).map_err(explain))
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
