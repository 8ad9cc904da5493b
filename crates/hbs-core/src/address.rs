//! Addresses, which make every hash call of a key distinct.
//!
//! An address is a site, which stays the same through many calls and is absorbed once, and a
//! position. Each hash layer makes its own bytes of the two.

/// What a hash call is for. The numbers are the address types of FIPS 205, section 4.2; the first
/// three are also those of RFC 8391.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A step of a WOTS+ chain.
    #[default]
    Chain = 0,
    /// From the chain ends to a leaf.
    WotsKey = 1,
    /// An inner node above WOTS+ leaves.
    Tree = 2,
    /// A leaf or inner node of FORS.
    Fors = 3,
    /// From the FORS roots to the FORS key.
    ForsRoots = 4,
    /// The start of a WOTS+ chain.
    WotsSecret = 5,
    /// The secret under a FORS leaf.
    ForsSecret = 6,
}

/// The slowly changing part of an address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// The tree within its layer.
    pub tree: u64,
    /// The one-time key within its tree, or 0 for `Kind::Tree`.
    pub leaf: u32,
    /// The layer of the hypertree, 0 at the bottom.
    pub layer: u8,
    /// The address type.
    pub kind: Kind,
}

impl Site {
    /// The same place, for another purpose.
    #[must_use]
    #[inline]
    pub const fn of(self, kind: Kind) -> Self {
        Self { kind, leaf: if matches!(kind, Kind::Tree) { 0 } else { self.leaf }, ..self }
    }

    /// Where FIPS 205 derives the secrets that this site hashes.
    #[must_use]
    #[inline]
    pub const fn of_secrets(self) -> Self {
        self.of(if matches!(self.kind, Kind::Chain) { Kind::WotsSecret } else { Kind::ForsSecret })
    }

    /// The first 24 bytes of an address of FIPS 205.
    #[inline]
    pub fn to_bytes(self) -> [u8; 24] {
        let mut bytes = [0; 24];
        bytes[3] = self.layer;
        bytes[8..16].copy_from_slice(&self.tree.to_be_bytes());
        bytes[19] = self.kind as u8;
        bytes[20..].copy_from_slice(&self.leaf.to_be_bytes());
        bytes
    }
}

/// The part of an address that changes with each call: a chain and the step about to be taken, or
/// the height and index of the node about to be made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position(pub u32, pub u32);

impl Position {
    /// The last 8 bytes of an address of FIPS 205.
    #[inline]
    pub const fn to_bytes(self) -> [u8; 8] {
        ((self.0 as u64) << 32 | self.1 as u64).to_be_bytes()
    }
}
