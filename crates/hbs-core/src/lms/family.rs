//! The numbers that LMS may have, and their type codes (SP 800-208, section 4).

use crate::error::Error;
use crate::hash::formats::ID_BYTES;
use crate::hash::scheduler::WithLanes;
use crate::hash::tweakable::TweakableHash;
use crate::message::source::Message;
use crate::parts::tree::MerkleTree;

/// Writes the start of the hash of some strings and a message.
type HashMessage = fn(&[&[u8]], &mut dyn Message, &mut [u8]) -> Result<(), Error>;

/// A construction for LMS, with values of `N` bytes. Its public seed is I, the height of the tree
/// in one byte, and zeros.
pub trait LmsHash<const N: usize>: TweakableHash<N> {
    /// The construction as a value.
    const FAMILY: &'static HashFamily;
}

/// A hash with its size of output, which all the levels of a key share.
pub struct HashFamily {
    /// Such as `SHA256_M32`.
    pub name: &'static str,
    /// The bytes of a value.
    pub n: usize,
    /// Its type codes.
    pub types: Types,
    /// The hash in lanes.
    pub with_lanes: WithLanes,
    /// The hash of one input.
    pub hash: HashMessage,
}

/// The first type codes of a hash. Those of the other heights and widths follow them.
#[derive(Clone, Copy)]
pub struct Types {
    /// The LMS type of the lowest tree.
    pub first_lms: u32,
    /// The LM-OTS type of the shortest digits.
    pub first_ots: u32,
}

/// The shape of the trees of one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub(super) height: u8,
    /// The bits of a digit.
    pub(super) w: u8,
}

impl Level {
    /// The heights that have a type.
    const HEIGHTS: [usize; 5] = [5, 10, 15, 20, 25];
    /// The widths of a digit that have a type.
    const WIDTHS: [usize; 4] = [1, 2, 4, 8];

    /// Every level that has a type.
    pub const ALL: [Self; 20] = {
        let (mut all, mut i) = ([Self { height: 0, w: 0 }; _], 0);
        while i < all.len() {
            all[i] = Self { height: Self::HEIGHTS[i / 4] as u8, w: Self::WIDTHS[i % 4] as u8 };
            i += 1;
        }
        all
    };

    /// The level, or the rule that the numbers break.
    pub const fn new(height: usize, w: usize) -> Result<Self, &'static str> {
        if !matches!(height, 5 | 10 | 15 | 20 | 25) {
            return Err("an LMS tree has a height of 5, 10, 15, 20 or 25");
        }
        if !matches!(w, 1 | 2 | 4 | 8) {
            return Err("W is 1, 2, 4 or 8");
        }
        Ok(Self { height: height as u8, w: w as u8 })
    }
}

impl HashFamily {
    /// The size of the public key of one tree: its two types, I and its root.
    pub(super) const fn key_bytes(&self) -> usize {
        8 + ID_BYTES + self.n
    }

    /// The trees of `level`.
    pub(super) const fn shape(&self, level: Level) -> MerkleTree {
        MerkleTree::new(self.n, level.w as usize, level.height as usize)
    }

    /// Where the chain values start in a signature by one tree: after q, a type and C.
    pub(super) const fn chains_offset(&self) -> usize {
        8 + self.n
    }

    /// The size of a signature by one tree. Its other type lies between its chains and its path.
    pub(super) const fn signature_bytes(&self, level: Level) -> usize {
        self.chains_offset() + 4 + self.shape(level).bytes()
    }
}

impl Types {
    /// The LMS type and the LM-OTS type of `level`.
    pub(super) fn of(self, level: Level) -> [[u8; 4]; 2] {
        let lms_type = self.first_lms + u32::from(level.height / 5 - 1);
        [lms_type.to_be_bytes(), (self.first_ots + level.w.ilog2()).to_be_bytes()]
    }

    /// The level whose types start `key`, if both are among these.
    #[inline]
    pub(super) fn level_of(self, key: &[u8]) -> Option<Level> {
        let [lms_type, ots_type, ..] = key.as_chunks().0 else { return None };
        let place = |code: &[u8; 4], first| u32::from_be_bytes(*code).wrapping_sub(first);
        let (height, w) = (place(lms_type, self.first_lms), place(ots_type, self.first_ots));
        (height < 5 && w < 4).then(|| Level { height: 5 * (height as u8 + 1), w: 1 << w })
    }
}
