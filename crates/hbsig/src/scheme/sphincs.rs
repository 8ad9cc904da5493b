//! SPHINCS+ and SLH-DSA, over any hash.

use std::sync::Arc;

use hbs_core::internal::{
    Counter, Identifiers, Info, Named, SphincsParameters as Parameters, SphincsScheme as Scheme,
    SphincsSecret,
};
use hbs_core::{Message, Options, Standing};

use super::interface::{
    Algorithm, AnyStore, Files, Indices, Public, Secret, Signed, Signing, Stored,
};
use super::own_numbers::Numbers;
use super::root::Root;
use crate::cache::{CacheFile, USUAL_LIMIT};
use crate::description::{Description, SLOW_HASHES, Sizes, fold_name};
use crate::error::Error;
use crate::settings::Settings;

static FAMILIES: &[&[Named<&Scheme>]] = &[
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

/// A set with its own numbers may take this many hashes for a key or a signature. One core needs
/// some twenty minutes for as many of SHA-256, and hours for the other hashes.
const MOST_HASHES: u64 = 1 << 36;

fn listed() -> impl Iterator<Item = &'static Named<&'static Scheme>> {
    FAMILIES.iter().copied().flatten()
}

pub(super) fn sets() -> impl Iterator<Item = Arc<dyn Algorithm>> {
    listed().map(set)
}

pub(super) fn set(named: &Named<&Scheme>) -> Arc<dyn Algorithm> {
    let description = describe(&named.info, named.scheme);
    Arc::new(Sphincs { description, scheme: *named.scheme, is_insecure: false })
}

fn describe(info: &Info, scheme: &Scheme) -> Description {
    let sizes = Sizes {
        seed: scheme.seed_bytes(),
        public_key: scheme.public_key_bytes() as u64,
        signature: scheme.signature_bytes(),
    };
    Description {
        takes_context: scheme.has_framing(),
        keygen_hashes: scheme.keygen_hashes(),
        signing_hashes: scheme.signing_hashes(),
        ..Description::new(info, sizes)
    }
}

/// The name of a listed set, a colon and some other numbers name a set too.
pub(super) fn parse(name: &str) -> Option<Result<Arc<dyn Algorithm>, Error>> {
    let (base, changes) = name.split_once(':')?;
    let named = listed().find(|named| fold_name(named.info.name) == fold_name(base));
    let named = named.ok_or("only the name of a SPHINCS+ or SLH-DSA set takes other numbers");
    let explain = |rule| Error::Format(format!("unknown set {name:?}: {rule}"));
    Some(named.and_then(|named| with_numbers(named, changes)).map_err(explain))
}

fn with_numbers(named: &Named<&Scheme>, changes: &str) -> Result<Arc<dyn Algorithm>, &'static str> {
    let base = &named.info;
    let numbers = Numbers { parameters: named.scheme.parameters(), q: base.log_signatures };
    let numbers = numbers.changed(changes)?;
    let scheme = named.scheme.with_parameters(numbers.parameters)?;
    let strength = base.strength.min(numbers.parameters.forgery_bits(numbers.q));
    let is_insecure = strength < Parameters::LEAST_BITS;
    let warning = match strength < base.strength {
        _ if is_insecure => Some("this set is too small to be secure, and is for tests only"),
        true => Some("its numbers make this set weaker than its name"),
        // A draft's warning is about its numbers, and any other about its hash.
        false => base.warning.filter(|_| base.standing != Standing::Draft),
    };
    let info = Info {
        standing: Standing::Own,
        strength,
        warning,
        log_signatures: numbers.q,
        identifiers: Identifiers::None,
        ..*base
    };
    let key_name = format!("{}:{}", base.name, numbers.of_keys());
    let description = Description {
        name: format!("{key_name},q={}", numbers.q).into(),
        key_name: key_name.into(),
        ..describe(&info, &scheme)
    };
    Ok(Arc::new(Sphincs { description, scheme, is_insecure }))
}

struct Sphincs {
    description: Description,
    scheme: Scheme,
    is_insecure: bool,
}

impl Sphincs {
    /// Refuses, before any work, a key that would be of no use.
    fn check(&self, settings: &Settings) -> Result<(), Error> {
        self.check_strength(settings)?;
        match self.scheme.keygen_hashes().max(self.scheme.signing_hashes()) {
            ..=MOST_HASHES => Ok(()),
            hashes => Err(Error::refused(format!(
                "a key or a signature of {} would take over 2^{} hashes, and the limit is 2^{}; \
                 give it lower trees",
                self.description.name,
                hashes.ilog2(),
                MOST_HASHES.ilog2()
            ))),
        }
    }

    fn key(&self, secret: SphincsSecret, root: RootIs, settings: &Settings) -> Box<Key> {
        Box::new(Key { scheme: self.scheme, secret, root, settings: settings.clone() })
    }
}

impl Algorithm for Sphincs {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn generate(&self, seed: &[u8], settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        self.check(settings)?;
        let (scheme, compute) = (&self.scheme, settings.chosen_compute());
        let progress = &mut tree_meter(scheme, settings);
        let secret = SphincsSecret::derive(scheme, seed, compute, settings.upper_layers, progress)?;
        Ok(self.key(secret, RootIs::Built, settings))
    }

    fn load(&self, stored: &Stored<'_>, settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        self.check(settings)?;
        let (scheme, budget) = (&self.scheme, settings.upper_layers);
        let secret = SphincsSecret::unchecked(scheme, stored.bytes, settings.chosen_compute())?;
        let nodes = stored.cache.and_then(|cache| cache.load(USUAL_LIMIT.max(budget as u64)));
        match nodes.filter(|nodes| nodes.len() >= SphincsSecret::cache_bytes(scheme, budget)) {
            Some(nodes) => Ok(self.key(secret.with_cache(nodes)?, RootIs::Cached, settings)),
            // Such a tree takes seconds or minutes, which only signing is worth.
            None if scheme.has_tall_trees() => Ok(self.key(secret, RootIs::Unchecked, settings)),
            None => self.key(secret, RootIs::Unchecked, settings).checked(),
        }
    }

    fn public(&self, bytes: Vec<u8>) -> Result<Arc<dyn Public>, Error> {
        Ok(Arc::new(Root { scheme: self.scheme, bytes }))
    }

    fn check_strength(&self, settings: &Settings) -> Result<(), Error> {
        match self.is_insecure && !settings.insecure {
            true => Err(hbs_core::Error::Insecure.into()),
            false => Ok(()),
        }
    }
}

/// Reports the leaves of the top tree, if it is tall.
fn tree_meter(scheme: &Scheme, settings: &Settings) -> impl FnMut(u64) + Send {
    settings.meter_if(scheme.has_tall_trees(), 1 << scheme.parameters().h_prime)
}

/// What vouches for the root in a secret key.
#[derive(Clone, Copy, PartialEq)]
enum RootIs {
    /// Nothing does yet, and the key must not sign.
    Unchecked,
    /// The top tree was built from the seed.
    Built,
    /// The key's cache file has that root, and all the nodes that the key keeps.
    Cached,
}

/// A secret key, which is its own signer.
struct Key {
    scheme: Scheme,
    secret: SphincsSecret,
    root: RootIs,
    settings: Settings,
}

impl Key {
    fn with_root_checked(self) -> Result<Self, Error> {
        if self.root != RootIs::Unchecked {
            return Ok(self);
        }
        let Self { scheme, secret, settings, .. } = self;
        let secret = secret.check(settings.upper_layers, &mut tree_meter(&scheme, &settings))?;
        Ok(Self { scheme, secret, root: RootIs::Built, settings })
    }
}

impl Secret for Key {
    fn as_bytes(&self) -> &[u8] {
        self.secret.as_bytes()
    }

    fn public_key(&self) -> Result<Vec<u8>, Error> {
        Ok(self.secret.public_key().to_vec())
    }

    fn indices(&self) -> Option<Indices> {
        None
    }

    fn lacks_cache(&self) -> bool {
        self.root == RootIs::Unchecked
    }

    fn checked(self: Box<Self>) -> Result<Box<dyn Secret>, Error> {
        Ok(Box::new(self.with_root_checked()?))
    }

    fn save_cache(&self, file: &CacheFile) {
        let nodes = self.secret.export_cache();
        if self.root == RootIs::Built && !nodes.is_empty() {
            _ = file.save(&[nodes]);
        }
    }

    fn into_signer(
        self: Box<Self>,
        _: Option<AnyStore>,
        files: Option<Files>,
        _: &Settings,
    ) -> Result<Box<dyn Signing>, Error> {
        let key = self.with_root_checked()?;
        files.inspect(|files| key.save_cache(&files.cache));
        Ok(Box::new(key))
    }
}

impl Signing for Key {
    fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<Signed, Error> {
        let len = self.scheme.signature_bytes();
        let (Parameters { a, k, .. }, hashes) =
            (self.scheme.parameters(), self.scheme.signing_hashes());
        let progress = &mut self.settings.meter_if(hashes >= SLOW_HASHES, (k as u64) << a);
        self.secret.sign(message, options, progress, &mut buffer[..len])?;
        Ok(Signed { len, index: None })
    }

    fn with_counter(&self, _: &mut dyn FnMut(&mut Counter<AnyStore>)) -> Result<(), Error> {
        Ok(())
    }

    fn keep_upper_layers(&mut self, budget: usize) {
        // If the system refuses the memory, signing is only slower.
        _ = self.secret.keep_upper_layers(budget);
    }
}
