//! XMSS and XMSS^MT, over any hash.

use std::sync::Arc;

use hbs_core::internal::{Named, Stateful, XmssScheme as Scheme};

use super::interface::{Algorithm, OneTime, Public, Secret, Stored};
use super::root::Root;
use super::stateful;
use crate::description::{Description, Sizes};
use crate::error::Error;
use crate::settings::Settings;

static FAMILIES: &[&[&[Named<&Scheme>]]] = &[
    #[cfg(feature = "xmss")]
    hbs_standard::xmss::SETS,
    #[cfg(feature = "k-xmss")]
    k_xmss::SETS,
];

pub(super) fn sets() -> impl Iterator<Item = Arc<dyn Algorithm>> {
    FAMILIES.iter().copied().flatten().copied().flatten().map(set)
}

pub(super) fn set(&Named { ref info, scheme }: &Named<&'static Scheme>) -> Arc<dyn Algorithm> {
    let sizes = Sizes {
        seed: scheme.seed_bytes(),
        public_key: scheme.public_key_bytes() as u64,
        signature: scheme.signature_bytes(),
    };
    let description = Description {
        is_stateful: true,
        capacity: Some(scheme.capacity()),
        keygen_hashes: <dyn Stateful>::keygen_hashes(scheme),
        number: Some(scheme.oid()),
        ..Description::new(info, sizes)
    };
    Arc::new(Xmss { description, scheme })
}

struct Xmss {
    description: Description,
    scheme: &'static Scheme,
}

impl Algorithm for Xmss {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn generate(&self, seed: &[u8], settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        stateful::generate(self.scheme, seed, settings)
    }

    fn load(&self, stored: &Stored<'_>, settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        stateful::load(self.scheme, stored, settings)
    }

    fn public(&self, bytes: Vec<u8>) -> Result<Arc<dyn Public>, Error> {
        Ok(Arc::new(Root { scheme: *self.scheme, bytes }))
    }

    fn one_time_signatures(&self, public_key: &[u8], signature: &[u8], visit: OneTime<'_>) {
        self.scheme.one_time_signatures(public_key, signature, visit);
    }

    fn index_of(&self, signature: &[u8]) -> Option<u64> {
        Some(self.scheme.index_of(signature))
    }
}
