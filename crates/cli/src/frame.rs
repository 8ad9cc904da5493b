//! What signer and verifier must agree on: the context and the pre-hash.

use anyhow::{Context, Result, ensure};
use hbsig::{HashFunction, Options, PreHash, Set};

use crate::args::Framing;
use crate::input::choose;
use crate::output::note;

/// The context and pre-hash of a command, checked against the key.
pub struct Frame {
    context: Option<Vec<u8>>,
    pub prehash: Option<PreHash>,
    /// The digest under `prehash`, if that was made elsewhere.
    pub digest: Option<Vec<u8>>,
}

impl Frame {
    /// `key` is what errors call the key.
    pub fn new(args: &Framing, set: &Set, key: &str) -> Result<Self> {
        ensure!(
            set.takes_context() || args.prehash.is_none() && args.digest.is_none(),
            "{key} ({set}): this set has no pre-hash mode; sign a list of digests instead, and \
             verify it with --list"
        );
        let from_hex =
            args.context_hex.as_ref().map(hex::decode).transpose().context("--context-hex")?;
        let prehash = |name: &String| choose("pre-hash", name, PreHash::ALL, PreHash::name);
        let prehash = args.prehash.as_ref().map(prehash).transpose()?;
        let frame = Self {
            context: from_hex.or(args.context.clone().map(String::into_bytes)),
            prehash,
            digest: args.digest.as_ref().map(|digits| read_digest(digits, prehash)).transpose()?,
        };
        frame.options().check(set.takes_context()).with_context(|| format!("{key} ({set})"))?;
        prehash.inspect(|&hash| warn_if_weaker(hash.into(), set));
        Ok(frame)
    }

    pub fn options(&self) -> Options<'_> {
        let options = self.prehash.map_or(Options::new(), |hash| Options::new().prehashed(hash));
        self.context.as_ref().map_or(options, |context| options.context(context))
    }

    pub fn has_context(&self) -> bool {
        self.context.is_some()
    }
}

fn read_digest(digits: &str, hash: Option<PreHash>) -> Result<Vec<u8>> {
    let hash = hash.context("--digest needs --prehash, to name the hash that made it")?;
    let digest = hex::decode(digits.trim()).ok().filter(|bytes| bytes.len() == hash.digest_bytes());
    digest.with_context(|| {
        let (name, digits) = (hash.name(), 2 * hash.digest_bytes());
        format!("--digest: a digest of {name} is {digits} hex digits, and nothing else")
    })
}

/// FIPS 205, section 10.2: where a digest is signed, two messages that share it make a forgery.
pub fn warn_if_weaker(hash: HashFunction, set: &Set) {
    if hash.strength() < set.strength() {
        note(format_args!(
            "warning: {hash} resists collisions to {} bits, which is weaker than the {} of {set}",
            hash.strength(),
            set.strength()
        ));
    }
}
