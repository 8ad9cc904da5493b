//! What signer and verifier must agree on: the context and the pre-hash.

use std::path::Path;

use anyhow::{Context, Result};
use hbsig::{Options, PreHash, Set};

use crate::args::Framing;
use crate::input::choose;
use crate::output::{note, show};

/// The context and pre-hash of a command, checked against the key.
pub struct Frame {
    context: Option<Vec<u8>>,
    pub prehash: Option<PreHash>,
}

impl Frame {
    pub fn new(args: &Framing, set: &Set, key: &Path) -> Result<Self> {
        let from_hex =
            args.context_hex.as_ref().map(hex::decode).transpose().context("--context-hex")?;
        let prehash = |name: &String| choose("pre-hash", name, PreHash::ALL, PreHash::name);
        let frame = Self {
            context: from_hex.or(args.context.clone().map(String::into_bytes)),
            prehash: args.prehash.as_ref().map(prehash).transpose()?,
        };
        frame
            .options()
            .check(set.takes_context())
            .with_context(|| format!("{} ({set})", show(key)))?;
        // FIPS 205, section 10.2: a collision of the digests forges, and takes half their bits.
        if let Some(hash) = frame.prehash
            && let bits = 4 * hash.digest_bytes() as u32
            && bits < set.strength()
        {
            note(format_args!(
                "warning: {} resists collisions to {bits} bits, which is weaker than the {} of {set}",
                hash.name(),
                set.strength()
            ));
        }
        Ok(frame)
    }

    pub fn options(&self) -> Options<'_> {
        let options = self.prehash.map_or(Options::new(), |hash| Options::new().prehashed(hash));
        self.context.as_ref().map_or(options, |context| options.context(context))
    }
}
