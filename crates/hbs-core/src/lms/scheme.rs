//! An LMS or HSS set as a value, and its sizes (RFC 8554, section 6).

use super::family::{HashFamily, Level};
use super::plain::LmsShape;
use crate::hash::formats::ID_BYTES;
use crate::typed::info::Identifiers;

/// HSS stacks at most so many trees.
pub(super) const MAX_LEVELS: usize = 8;

/// The levels of a set that signs have at most this height together, so that an index has room.
const MAX_HEIGHT: u32 = 60;

/// A parameter set as a value. Its levels count from the top, as in the standard.
#[derive(Clone, Copy)]
pub struct Scheme {
    pub(super) family: &'static HashFamily,
    /// L, the number of levels.
    pub(super) count: usize,
    levels: [Level; MAX_LEVELS],
    /// How many of the levels are known: all, or the top alone, which is what a public key tells.
    known: usize,
}

impl Scheme {
    /// `id-alg-hss-lms-hashsig` (RFC 9708).
    pub const IDENTIFIERS: Identifiers = Identifiers::Hss("1.2.840.113549.1.9.16.3.17");

    /// The set of these levels, or the rule that they break.
    pub const fn new(family: &'static HashFamily, levels: &[Level]) -> Result<Self, &'static str> {
        let [top, ..] = *levels else { return Err("HSS has 1 to 8 levels") };
        let mut scheme = match Self::of_public_keys(family, top, levels.len()) {
            Ok(scheme) => scheme,
            Err(rule) => return Err(rule),
        };
        scheme.levels.split_at_mut(levels.len()).0.copy_from_slice(levels);
        scheme.known = levels.len();
        Ok(scheme)
    }

    /// The set of all the keys that have this top level, and `count` levels in all.
    pub const fn of_public_keys(
        family: &'static HashFamily,
        top: Level,
        count: usize,
    ) -> Result<Self, &'static str> {
        if count < 1 || count > MAX_LEVELS {
            return Err("HSS has 1 to 8 levels");
        }
        Ok(Self { family, count, levels: [top; MAX_LEVELS], known: 1 })
    }

    /// The set that a public key tells, if it is a whole key of `family`.
    pub fn of_key(family: &'static HashFamily, key: &[u8]) -> Option<Self> {
        let (count, top) =
            key.split_first_chunk().filter(|_| key.len() == 4 + family.key_bytes())?;
        Self::of_public_keys(
            family,
            family.types.level_of(top)?,
            u32::from_be_bytes(*count) as usize,
        )
        .ok()
    }

    /// This set, as far as one of its public keys tells it.
    pub const fn as_published(&self) -> Self {
        Self { known: 1, ..*self }
    }

    /// All that the plain verifier needs, beside the construction.
    pub const fn shape(&self) -> LmsShape {
        LmsShape { top: self.levels[0], count: self.count as u32 }
    }

    /// The hash.
    pub const fn family(&self) -> &'static HashFamily {
        self.family
    }

    /// The number of levels.
    pub const fn count(&self) -> usize {
        self.count
    }

    /// The levels that are known, from the top.
    pub const fn levels(&self) -> &[Level] {
        self.levels.split_at(self.known).0
    }

    /// How many signatures a key makes, or why this set can only verify.
    pub const fn capacity(&self) -> Result<u64, &'static str> {
        let (mut height, mut i) = (0, 0);
        while i < self.known {
            (height, i) = (height + self.levels[i].height as u32, i + 1);
        }
        if self.known < self.count {
            Err("this name gives only the top level, so it verifies and makes no keys; name every \
                 level, as in HSS-SHA256_M32_H10_W4+H10_W4")
        } else if height > MAX_HEIGHT {
            Err("the levels of a set that signs are at most 60 high together")
        } else {
            Ok(1 << height)
        }
    }

    /// The size of a seed, `SEED ‖ I`.
    pub const fn seed_bytes(&self) -> usize {
        self.family.n + ID_BYTES
    }

    /// The size of a public key: L, and then the key of the top tree.
    pub const fn public_key_bytes(&self) -> usize {
        4 + self.family.key_bytes()
    }

    /// The size of a signature, or of the longest if the lower levels are not known.
    pub const fn signature_bytes(&self) -> usize {
        self.offset(self.count) - self.family.key_bytes()
    }

    /// Where the signature by `level` starts. Each but the last is followed by the key that it signs.
    pub(super) const fn offset(&self, level: usize) -> usize {
        const LONGEST: Level = Level { height: 25, w: 1 };
        let (mut offset, mut i) = (4, 0);
        while i < level {
            let shape = if i < self.known { self.levels[i] } else { LONGEST };
            (offset, i) =
                (offset + self.family.signature_bytes(shape) + self.family.key_bytes(), i + 1);
        }
        offset
    }

    /// Whether a signature of this set could have `len` bytes, whatever the levels that are not known.
    pub fn is_possible_length(&self, len: usize) -> bool {
        if self.known == self.count {
            return len == self.signature_bytes()
                || self.count == 1 && len + 4 == self.signature_bytes();
        }
        const SHORTEST: Level = Level { height: 5, w: 8 };
        let mut shortest = Self { levels: [SHORTEST; MAX_LEVELS], known: self.count, ..*self };
        shortest.levels[0] = self.levels[0];
        let (least, most) = (shortest.signature_bytes(), self.as_published().signature_bytes());
        // Shapes differ by whole values.
        (least..=most).contains(&len) && (len - least).is_multiple_of(self.family.n)
    }
}
