//! How LMS and the versions of SPHINCS+ lay out the input of a hash call.

use super::address::{Position, Site};

/// The size of I, the identifier of an LMS tree.
pub(crate) const ID_BYTES: usize = 16;

/// The bytes that LMS repeats to tell its hashes apart (RFC 8554, section 7.1).
pub(crate) const D_PBLC: u8 = 0x80;
pub(crate) const D_MESG: u8 = 0x81;
pub(crate) const D_LEAF: u8 = 0x82;
pub(crate) const D_INTR: u8 = 0x83;

/// How PK.seed starts an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seed {
    /// It is taken as it is.
    Plain,
    /// It is followed by zeros to the end of a block. Masks take it as it is.
    Padded,
    /// It is left out, because the hash itself is keyed with it.
    Absent,
}

/// T hashes `PK.seed ‖ site ‖ position ‖ values`.
pub trait Format: 'static {
    /// How PK.seed comes in.
    const SEED: Seed;
    /// The bytes of a site: 24, or 14 in a compressed address.
    const SITE: usize;
    /// The bytes of a position: its last 8 or 5.
    const POSITION: usize = 8;
    /// Up to round 3, PRF hashes `SK.seed ‖ address` with the address of the call that uses the
    /// secret. Since then it is F of SK.seed, unmasked, with an address type of its own.
    const EARLY_PRF: bool = false;

    /// Encodes a site, of which the first `SITE` bytes count.
    #[inline(always)]
    fn site(site: Site) -> [u8; 24] {
        if Self::SITE == 24 { site.to_bytes() } else { site.to_compressed_bytes() }
    }

    /// The site of the calls of PRF whose secrets are hashed at `site`.
    #[inline(always)]
    fn site_of_secrets(site: Site) -> Site {
        if Self::EARLY_PRF { site } else { site.of_secrets() }
    }

    /// Encodes a position, of which the first `POSITION` bytes count.
    #[inline(always)]
    fn position(position: Position) -> [u8; 8] {
        (u64::from_be_bytes(position.to_bytes()) << (8 * (8 - Self::POSITION))).to_be_bytes()
    }
}

/// The SHAKE sets of FIPS 205, section 11.1.
pub struct Stream;

impl Format for Stream {
    const SEED: Seed = Seed::Plain;
    const SITE: usize = 24;
}

/// The SHA-2 sets of FIPS 205, section 11.2.
pub struct Block;

impl Format for Block {
    const SEED: Seed = Seed::Padded;
    const SITE: usize = 14;
}

/// `Block` without three bytes that are always zero, so that F fits one block of Kupyna.
pub struct ShortBlock;

impl Format for ShortBlock {
    const SEED: Seed = Seed::Padded;
    const SITE: usize = 14;
    const POSITION: usize = 5;
}

/// The Haraka sets of SPHINCS+ 3.1.
pub struct Unseeded;

impl Format for Unseeded {
    const SEED: Seed = Seed::Absent;
    const SITE: usize = 24;
}

/// Round 1, and the SHAKE sets up to round 3.
pub struct EarlyStream;

impl Format for EarlyStream {
    const SEED: Seed = Seed::Plain;
    const SITE: usize = 24;
    const EARLY_PRF: bool = true;
}

/// The SHA-256 sets of rounds 2 and 3.
pub struct EarlyBlock;

impl Format for EarlyBlock {
    const SEED: Seed = Seed::Padded;
    const SITE: usize = 14;
    const EARLY_PRF: bool = true;
}
