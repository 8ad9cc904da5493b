//! HBSS, whose keys wear out and so are counted as stateful ones are. Three of its files can be too
//! large to load: the table, the chain and the cache.

mod cache;
mod chain;
mod key_bytes;
mod lengths;
mod public;
mod secret;
mod signer;

use std::fs::File;
use std::sync::Arc;

use hbs_core::Standing;
use hbs_core::internal::{Identifiers, Info, Lock};
use hbss::Params;

use self::key_bytes::KeyBytes;
use self::lengths::{BITS, EPOCH_BYTES, budget};
use super::interface::{Algorithm, Public, Secret, Stored};
use crate::description::{Description, Sizes};
use crate::error::Error;
use crate::settings::Settings;

pub(super) fn sets() -> impl Iterator<Item = Arc<dyn Algorithm>> {
    Params::NAMED.iter().copied().map(set)
}

/// Any valid name is a set. One that is far from that form is left to be called unknown.
pub(super) fn parse(name: &str) -> Option<Result<Arc<dyn Algorithm>, Error>> {
    let folded = name.to_ascii_lowercase().replace(['_', ' '], "-");
    let is_near = folded.starts_with("hbss") && folded.contains("-sha") && folded.contains("-m");
    let explain = |rule| Error::Format(format!("unknown set {name:?}: {rule}"));
    is_near.then(|| folded.parse().map(set).map_err(explain))
}

fn set(params: Params) -> Arc<dyn Algorithm> {
    let warning = "this set is too small to be secure, and is for tests only";
    let info = Info {
        name: "",
        family: "HBSS",
        standing: Standing::Repaired,
        strength: if params.is_insecure() { 0 } else { BITS },
        warning: params.is_insecure().then_some(warning),
        log_signatures: 64,
        identifiers: Identifiers::None,
    };
    let sizes = Sizes {
        seed: params.seed_bytes() as usize,
        public_key: params.public_key_bytes(),
        signature: params.max_signature_bytes() as usize,
    };
    let plain = Params::new(params.variant(), params.hash(), params.log_m(), params.k());
    let budget = budget(params);
    let description = Description {
        name: params.to_string().into(),
        key_name: plain.expect("the numbers of a valid set").to_string().into(),
        is_stateful: true,
        capacity: Some(budget),
        has_table: params.variant().has_table(),
        is_few_time: true,
        // A link takes one signature.
        can_extend: budget > 1,
        ..Description::new(&info, sizes)
    };
    Arc::new(Hbss { description, params })
}

struct Hbss {
    description: Description,
    params: Params,
}

impl Algorithm for Hbss {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn generate(&self, seed: &[u8], settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        Ok(Box::new(secret::Key::generate(self.params, seed, settings)?))
    }

    fn load(&self, stored: &Stored<'_>, settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        Ok(Box::new(secret::Key::load(self.params, stored, settings)?))
    }

    fn public(&self, bytes: Vec<u8>) -> Result<Arc<dyn Public>, Error> {
        public::Key::read(self.params, KeyBytes::Memory(bytes.into()))
    }

    fn public_in_file(&self, file: File, start: u64) -> Result<Arc<dyn Public>, Error> {
        let (file, size) = (Lock::new(file).into(), self.params.public_key_bytes());
        public::Key::read(self.params, KeyBytes::File { file, start, size })
    }

    fn check_strength(&self, settings: &Settings) -> Result<(), Error> {
        if self.params.is_insecure() { Ok(settings.limits.check(self.params)?) } else { Ok(()) }
    }

    fn has_signatures_of(&self, len: usize) -> bool {
        [len, len.saturating_sub(EPOCH_BYTES)]
            .iter()
            .any(|&len| hbss::dynamic::is_possible_length(self.params, len))
    }
}
