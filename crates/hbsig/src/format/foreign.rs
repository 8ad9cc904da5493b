//! The LMS and HSS secret keys of other tools. Integers are big-endian.

use std::ops::Range;

use pkcs8::PrivateKeyInfoRef;
use pkcs8::der::{Decode, asn1::OctetStringRef};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::error::Error;

const ID_BYTES: usize = 16;
/// The hashes of SP 800-208, in the order of their type codes.
const HASHES: [(&str, usize); 4] =
    [("SHA256_M32", 32), ("SHA256_M24", 24), ("SHAKE_M32", 32), ("SHAKE_M24", 24)];

/// The name of a tool, and its key unless that is cut short or damaged.
pub(super) type Found = Option<(&'static str, Option<Key>)>;

#[derive(Default)]
pub(crate) struct Key {
    /// From the top down. A key that its tool has wiped has none.
    levels: Vec<Level>,
    /// `SEED ‖ I` of the top tree.
    pub seed: Zeroizing<Vec<u8>>,
    /// The indices that are safe to use. The end may lie past the key's.
    pub unused: Range<u64>,
    /// What else than another key's public half could explain a wrong root.
    pub excuse: Option<&'static str>,
    pub warning: Option<&'static str>,
}

impl Key {
    fn new(levels: Vec<Level>, seed: &[u8], next: u64) -> Option<Self> {
        let is_whole = levels.len() <= 8 && levels.iter().all(|level| level.hash == levels[0].hash);
        let is_whole = is_whole && seed.len() == levels.first()?.n() + ID_BYTES;
        is_whole.then(|| Self {
            levels,
            seed: seed.to_vec().into(),
            unused: next..u64::MAX,
            ..Self::default()
        })
    }

    /// The name of its set.
    pub fn set(&self) -> Option<String> {
        let levels = self.levels.iter().map(|level| format!("H{}_W{}", level.height, level.w));
        Some(format!(
            "HSS-{}_{}",
            HASHES[self.levels.first()?.hash].0,
            Vec::from_iter(levels).join("+")
        ))
    }

    /// Whether a raw public key has its number of levels, its top types and its identifier.
    pub fn fits(&self, public: &[u8]) -> bool {
        let mut rest = Cursor(public);
        rest.u32() == Some(self.levels.len() as u32)
            && rest.level() == self.levels.first().copied()
            && rest.take(ID_BYTES).is_some_and(|id| self.seed.ends_with(id))
    }

    /// The first index under a leaf of the top tree.
    fn under(levels: &[Level], leaf: u32) -> u64 {
        levels[1..]
            .iter()
            .fold(leaf.into(), |index: u64, level| index.saturating_mul(1 << level.height))
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Level {
    hash: usize,
    height: u32,
    w: u32,
}

impl Level {
    fn of_types(lms: u32, ots: u32) -> Option<Self> {
        let (lms, ots) = (lms.checked_sub(5)?, ots.checked_sub(1)?);
        let level = Self { hash: lms as usize / 5, height: 5 + 5 * (lms % 5), w: 1 << (ots % 4) };
        (level.hash < HASHES.len() && ots / 4 == lms / 5).then_some(level)
    }

    fn n(self) -> usize {
        HASHES[self.hash].1
    }
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    fn u32(&mut self) -> Option<u32> {
        Some(u32::from_be_bytes(self.take(4)?.try_into().ok()?))
    }

    fn u64(&mut self) -> Option<u64> {
        Some(u64::from_be_bytes(self.take(8)?.try_into().ok()?))
    }

    fn level(&mut self) -> Option<Level> {
        Level::of_types(self.u32()?, self.u32()?)
    }

    /// Bytes after their count.
    fn counted(&mut self) -> Option<&'a [u8]> {
        let len = self.u32()?;
        self.take(len as usize)
    }
}

pub(super) fn refusal(tool: &str) -> Error {
    Error::Format(format!(
        "this is a stateful LMS or HSS secret key of {tool}; take it over with `hbsig import --secret \
         FILE --public DEPLOYED --out X`"
    ))
}

/// Reads the keys that have nothing around them.
pub(super) fn read_raw(bytes: &[u8], public: Option<&[u8]>) -> Found {
    let has_levels = matches!(bytes, [0, 0, 0, 1..=8, ..]);
    let count_of_types =
        bytes.get(8..16).map(|types| types.iter().take_while(|&&byte| byte != 0xff).count());
    if has_levels && bytes.get(4..8) == Some(&[0x11; 4]) {
        Some(("pyhsslms", pyhsslms(Cursor(bytes))))
    } else if let Some((level, seed, next)) = tree_of_pyhsslms(bytes) {
        let warning = "spsdk does not count its signatures, so they may all have used index 0, and \
                       others may be able to forge; claim the key from past every index that has signed";
        Some((
            "spsdk",
            Key::new(vec![level], seed, next.into())
                .map(|key| Key { warning: Some(warning), ..key }),
        ))
    } else if let Some((level, seed, next)) =
        bytes.get(8..).filter(|_| has_levels).and_then(tree_of_pyhsslms)
    {
        // This older form has the top tree alone, and every level is like it.
        let levels = vec![level; bytes[3].into()];
        Some(("pyhsslms", Key::new(levels.clone(), seed, Key::under(&levels, next))))
    } else if (16..=124).contains(&bytes.len()) && bytes.starts_with(&[0xff; 16]) {
        Some(("hash-sigs or wolfSSL", Some(Key::default())))
    } else if bytes.len() <= 124 && bytes.starts_with(&[0; 2]) && count_of_types > Some(0) {
        let key = hash_sigs(bytes, count_of_types?, public);
        (key.is_some() || bytes[15] == 0xff).then_some(("hash-sigs or wolfSSL", key))
    } else {
        None
    }
}

/// `count ‖ a byte of types for each level, and then ff ‖ SEED ‖ I`, and in wolfBoot the public key.
fn hash_sigs(bytes: &[u8], count: usize, public: Option<&[u8]>) -> Option<Key> {
    let (mut rest, types) = (Cursor(bytes), &bytes[8..8 + count]);
    let next = rest.u64().zip(rest.take(8))?.0;
    let own_public = rest.0.get(48..).filter(|_| bytes.len() == 124);
    let own_public = own_public.or(bytes
        .last_chunk::<52>()
        .map(|key| &key[..])
        .filter(|_| [108, 116].contains(&bytes.len())));
    // A type above 15 overflows its half of the byte. Only wolfSSL has those, and all its levels are alike.
    let top = own_public.or(public).and_then(|key| {
        Some((Cursor(key.get(4..)?).level()?, key[7].wrapping_shl(4).wrapping_add(key[11])))
    });
    let level = |&byte: &u8| match top {
        Some((level, packed)) if packed == byte => Some(level),
        _ => Level::of_types((byte >> 4).into(), (byte & 15).into()),
    };
    let levels = types.iter().map(level).collect::<Option<Vec<_>>>()?;
    if bytes.len() != 48 {
        let is_whole =
            own_public.is_some() || bytes.len() == 64 || rest.0.len() == levels[0].n() + ID_BYTES;
        let seed = rest.take(levels[0].n() + ID_BYTES).filter(|_| is_whole)?;
        return Key::new(levels, seed, next);
    }
    let derive = |what: u8, from: &[u8]| {
        let hash =
            Sha256::new().chain_update([0; 20]).chain_update([0xfe, 0xfe, what]).chain_update(from);
        Zeroizing::new(<[u8; 32]>::from(hash.finalize()))
    };
    let master = derive(0, rest.0);
    let seed =
        Zeroizing::new([&derive(1, &*master)[..], &derive(2, &*master)[..ID_BYTES]].concat());
    let excuse = "or hash-sigs made it by its method 1, the default before June 2019, whose keys cannot be taken over";
    Key::new(levels, &seed, next).map(|key| Key { excuse: Some(excuse), ..key })
}

/// `types ‖ SEED ‖ I ‖ the next leaf`.
fn tree_of_pyhsslms(bytes: &[u8]) -> Option<(Level, &[u8], u32)> {
    let mut rest = Cursor(bytes);
    let level = rest.level()?;
    Some((level, rest.take(level.n() + ID_BYTES)?, rest.u32()?)).filter(|_| rest.0.is_empty())
}

/// Its lower trees are random, so a top leaf that has signed one must not sign ours.
fn pyhsslms(mut rest: Cursor<'_>) -> Option<Key> {
    let count = rest.u32().zip(rest.u32())?.0;
    let (top, seed, next) = tree_of_pyhsslms(rest.counted()?)?;
    let lower = (1..count).map(|_| Some(tree_of_pyhsslms(rest.counted().and(rest.counted())?)?.0));
    let levels = [Some(top)].into_iter().chain(lower).collect::<Option<Vec<_>>>()?;
    Key::new(levels.clone(), seed, Key::under(&levels, next)).filter(|_| rest.0.is_empty())
}

/// Reads the keys that lie in PKCS #8.
pub(super) fn read_pkcs8(der: &[u8]) -> Found {
    let info = PrivateKeyInfoRef::from_der(der).ok()?;
    let bytes = info.private_key.as_bytes();
    let inner = Cursor(<&OctetStringRef>::from_der(bytes).map_or(bytes, OctetStringRef::as_bytes));
    match info.algorithm.oid.to_string().as_str() {
        "1.2.840.113549.1.9.16.3.17" => Some(("Bouncy Castle", bouncy_castle(inner))),
        "1.3.6.1.4.1.25258.1.13" => Some(("Botan", botan(inner))),
        _ => None,
    }
}

/// `L ‖ the next index ‖ the types of each level ‖ SEED ‖ I`.
fn botan(mut rest: Cursor<'_>) -> Option<Key> {
    let (count, next) = (rest.u32()?, rest.u64()?);
    Key::new((0..count).map(|_| rest.level()).collect::<Option<_>>()?, rest.0, next)
}

/// `L`, and then one tree alone, or `version ‖ L ‖ index ‖ limit ‖ is_shard ‖ L trees ‖ signatures`.
fn bouncy_castle(mut rest: Cursor<'_>) -> Option<Key> {
    let count = rest.u32()?;
    let (mut version, mut unused) = (0, 0..u64::MAX);
    if rest.0.get(4..8) == Some(&count.to_be_bytes()) {
        version = rest.u32().filter(|&version| version <= 1).zip(rest.u32())?.0;
        unused = rest.u64()?..rest.u64().zip(rest.take(1))?.0;
    }
    let tree = |_| {
        let level = rest.u32().and(rest.level())?;
        let (id, next, end, seed) =
            (rest.take(ID_BYTES)?, rest.u32()?, rest.u32()?, rest.counted()?);
        if version == 1 {
            let nodes = rest.u32()? as usize;
            rest.take(nodes.checked_mul(level.n())?)?;
        }
        Some(Tree { level, id, seed, leaves: next..end })
    };
    let trees = (0..count).map(tree).collect::<Option<Vec<_>>>()?;
    let (levels, top) = (Vec::from_iter(trees.iter().map(|tree| tree.level)), trees.first()?);
    // Each upper tree has counted the leaf that signed the one below.
    let position = trees.iter().fold(1, |above: u64, tree| {
        above
            .saturating_sub(1)
            .saturating_mul(1 << tree.level.height)
            .saturating_add(tree.leaves.start.into())
    });
    let is_like_ours = trees.windows(2).all(|pair| pair[0].derives(&pair[1]));
    let next = if is_like_ours { position } else { Key::under(&levels, top.leaves.start) };
    let unused = unused.start.max(next)..unused.end.min(Key::under(&levels, top.leaves.end));
    Key::new(levels, &Zeroizing::new([top.seed, top.id].concat()), 0)
        .map(|key| Key { unused, ..key })
}

/// A tree of Bouncy Castle.
struct Tree<'a> {
    level: Level,
    id: &'a [u8],
    seed: &'a [u8],
    /// Those that have not signed.
    leaves: Range<u32>,
}

impl Tree<'_> {
    /// Whether `lower` has the identifier that we would derive under the last leaf that signed.
    fn derives(&self, lower: &Self) -> bool {
        use hbs_core::internal::hash::messages::{hash, xof};
        let function = if self.level.hash < 2 { hash::<Sha256> } else { xof::<shake::Shake256> };
        let (leaf, mut id) = (self.leaves.start.wrapping_sub(1).to_be_bytes(), [0; ID_BYTES]);
        function(&[self.id, &leaf, &[0xff; 3]], &mut { self.seed }, &mut id).is_ok()
            && id == lower.id
    }
}
