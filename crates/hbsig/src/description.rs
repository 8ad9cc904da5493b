//! What each parameter set states about itself. Nothing else is inferred from names or sizes.

use std::borrow::Cow;

use hbs_core::internal::{Identifiers, Info};
use hbs_core::{PreHash, Standing};
use pkcs8::ObjectIdentifier;

use crate::error::Error;

/// What HSS puts before the bare key of one tree: the number of levels.
pub(crate) const BARE_KEY_PREFIX: [u8; 4] = 1u32.to_be_bytes();
/// What it puts before the bare signature: the number of levels below the top.
pub(crate) const BARE_SIGNATURE_PREFIX: [u8; 4] = [0; 4];

/// Work of this many hashes takes seconds, even with the fastest of them.
pub(crate) const SLOW_HASHES: u64 = 1 << 27;

/// A parameter set, as files and users see it.
pub(crate) struct Description {
    pub name: Cow<'static, str>,
    /// The name without any part that changes no key or signature. It goes into fingerprints.
    pub key_name: Cow<'static, str>,
    pub family: &'static str,
    pub standing: Standing,
    pub strength: u32,
    pub warning: Option<&'static str>,
    pub seed_bytes: usize,
    /// The size of a public key without its `number`.
    pub public_key_bytes: u64,
    /// The size of the longest signature.
    pub signature_bytes: usize,
    /// Whether a signer must count its signatures.
    pub is_stateful: bool,
    /// How many signatures a stateful key makes. A set that only verifies has no such number.
    pub capacity: Option<u64>,
    /// The most signatures at which a stateless key has its strength, if that is below 2^64.
    pub signature_limit: Option<u64>,
    /// About how many hashes make a key. HBSS has limits of its own, and says 0.
    pub keygen_hashes: u64,
    /// The same for a signature of a stateless key.
    pub signing_hashes: u64,
    pub takes_context: bool,
    /// Whether a public key is a table, which may be too large to load and has a file of its own.
    pub has_table: bool,
    /// Whether a key wears out with use, rather than having one-time keys.
    pub is_few_time: bool,
    /// Whether a key can certify a successor.
    pub can_extend: bool,
    /// The number that starts a raw public key, as in RFC 8391.
    pub number: Option<u32>,
    /// Whether keys and signatures are also written without their first four bytes, as in LMS.
    pub has_bare_forms: bool,
    pub identifiers: Vec<Identifier>,
}

impl Description {
    /// A stateless set with these sizes, and none of the optional properties.
    pub fn new(info: &Info, sizes: Sizes) -> Self {
        Self {
            name: info.name.into(),
            key_name: info.name.into(),
            family: info.family,
            standing: info.standing,
            strength: info.strength,
            warning: info.warning,
            seed_bytes: sizes.seed,
            public_key_bytes: sizes.public_key,
            signature_bytes: sizes.signature,
            is_stateful: false,
            capacity: None,
            signature_limit: 1u64.checked_shl(info.log_signatures),
            keygen_hashes: 0,
            signing_hashes: 0,
            takes_context: false,
            has_table: false,
            is_few_time: false,
            can_extend: false,
            number: None,
            has_bare_forms: false,
            identifiers: identifiers(info.identifiers),
        }
    }

    /// The identifier that `convention` gives to keys for this pre-hash.
    pub fn oid(
        &self,
        convention: Convention,
        prehash: Option<PreHash>,
    ) -> Option<ObjectIdentifier> {
        let is_wanted = |id: &&Identifier| id.convention == convention && id.prehash == prehash;
        self.identifiers.iter().find(is_wanted).map(|id| id.oid)
    }
}

fn identifiers(stated: Identifiers) -> Vec<Identifier> {
    let one = |dotted, convention, prehash| Identifier {
        oid: ObjectIdentifier::new_unwrap(dotted),
        convention,
        prehash,
    };
    match stated {
        Identifiers::None => vec![],
        Identifiers::SlhDsa { pure, prehashed, prehash } => {
            vec![
                one(pure, Convention::Rfc9909, None),
                one(prehashed, Convention::Rfc9909, Some(prehash)),
            ]
        }
        Identifiers::OpenQuantumSafe(oid) => vec![one(oid, Convention::OpenQuantumSafe, None)],
        Identifiers::Xmss { rfc9802, draft } => {
            vec![one(rfc9802, Convention::Rfc9802, None), one(draft, Convention::XmssDraft, None)]
        }
        Identifiers::Hss(oid) => vec![one(oid, Convention::Rfc9708, None)],
    }
}

/// The sizes in bytes that every set has.
pub(crate) struct Sizes {
    pub seed: usize,
    pub public_key: u64,
    pub signature: usize,
}

/// An object identifier of a set.
#[derive(Clone, Copy)]
pub(crate) struct Identifier {
    pub oid: ObjectIdentifier,
    pub convention: Convention,
    /// The pre-hash that a key with this identifier must use.
    pub prehash: Option<PreHash>,
}

/// Who gave out an identifier, which settles how a key lies under it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Convention {
    /// Bare public and secret keys, and an identifier for each set.
    Rfc9909,
    /// A public key that starts with the number of its set, under an identifier that sets share.
    Rfc9802,
    /// The same in an OCTET STRING, as in the draft that Botan follows.
    XmssDraft,
    /// A public key of HSS, which tells its set itself, under one identifier for all.
    Rfc9708,
    /// A bare public key, as the Open Quantum Safe provider has it. It is read and never written.
    OpenQuantumSafe,
}

/// The sets of this build, for code that reads files and knows no scheme.
pub(crate) trait Catalogue: Sized {
    fn all() -> impl Iterator<Item = Self>;
    fn named(name: &str) -> Result<Self, Error>;
    /// The set that a raw public key tells, as those of LMS and HSS do.
    fn of_key(key: &[u8]) -> Option<Self>;
    fn description(&self) -> &Description;
}

/// A name without its letter case and punctuation.
pub(crate) fn fold_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
