//! What signer and verifier must agree on: the context and the pre-hash.

use anyhow::{Context, Result, bail, ensure};
use hbsig::{HashFunction, Options, PreHash, Set};

use crate::args::Framing;
use crate::input::decode_hex;
use crate::output::note;

/// The context and pre-hash of a command, checked against the key.
pub struct Frame {
    pub context: Option<Vec<u8>>,
    pub prehash: Option<PreHash>,
    /// The digest under `prehash`, if that was made elsewhere.
    pub digest: Option<Vec<u8>>,
}

impl Frame {
    /// `key` is what errors call the key.
    pub fn new(args: &Framing, set: &Set, key: &str) -> Result<Self> {
        ensure!(
            set.takes_context() || args.prehash.is_none() && args.digest.is_none(),
            "{key} ({set}): this set has no pre-hash mode. Give a file of the digest's bytes as the \
             message, as boot loaders do; or sign a list of digests, and verify it with --list"
        );
        let from_hex =
            args.context_hex.as_ref().map(hex::decode).transpose().context("--context-hex")?;
        let prehash = |name: &String| {
            let names = || Vec::from_iter(PreHash::ALL.iter().map(|hash| hash.name())).join(", ");
            let hash = name.parse().ok().and_then(HashFunction::as_prehash);
            hash.with_context(|| format!("unknown pre-hash; choose from {}", names()))
        };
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
}

/// Reads hex, alone or as `sha256sum`, `openssl dgst` or a container registry prints it.
fn read_digest(text: &str, hash: Option<PreHash>) -> Result<Vec<u8>> {
    let hash = hash.context("--digest needs --prehash, to name the hash that made it")?;
    let text = text.trim().trim_start_matches('\\');
    ensure!(!text.contains('\n'), "--digest takes one digest, and this has several lines");
    let whole = |digits: &str| {
        decode_hex(digits.as_bytes()).filter(|bytes| bytes.len() == hash.digest_bytes())
    };
    if let Some(digest) = whole(text).or_else(|| whole(text.split_whitespace().next()?)) {
        return Ok(digest.to_vec());
    }
    let (tag, digits) = (text.split([':', '(', '=']).next(), text.rsplit([':', '=']).next());
    let named = tag.and_then(|tag| tag.parse::<HashFunction>().ok());
    if let Some(other) = named.filter(|&named| named != hash.into()) {
        bail!("--digest is marked as one of {other}, and --prehash is {}", hash.name());
    }
    let digest = named.and(digits).and_then(whole).map(|digest| digest.to_vec());
    digest.with_context(|| {
        let (name, digits) = (hash.name(), 2 * hash.digest_bytes());
        format!("--digest: a digest of {name} is {digits} hex digits, with no other hash's name before them")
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
