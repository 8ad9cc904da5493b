//! The addresses of HBSS: a tag that says what a call of T is for, a height z and an index i.

use hbs_core::hazmat::{AddressType, Position, Site};
use hbs_core::internal::hash::formats::{Format, Seed};

/// An HBSS key has no layers or key pairs, so a site is a tag alone.
const fn tag(tag: u8) -> Site {
    Site { kind: AddressType(tag), layer: 0, tree: 0, key_pair: 0 }
}

/// Derives a secret from SK.seed.
const SECRET: Site = tag(0);
/// Commits to a secret.
pub const COMMIT: Site = tag(1);
/// Makes a node of the tree from its children.
pub const NODE: Site = tag(2);
/// Takes a step of the walk up the entries of `HBSS-Chain`.
#[cfg(feature = "alloc")]
pub const UP: Site = tag(3);
/// Takes a step of the walk down them.
#[cfg(feature = "alloc")]
pub const DOWN: Site = tag(4);

/// The position of every call but those of `NODE`.
#[inline(always)]
pub const fn entry(index: u32) -> Position {
    Position::leaf(index)
}

/// T has the shape of a SHA-2 call of SPHINCS+, with the address `u8(tag) ‖ u8(z) ‖ 00 00 ‖ u32(i)`.
pub struct Tweak;

impl Format for Tweak {
    const SEED: Seed = Seed::Padded;
    const SITE: usize = 1;
    const POSITION: usize = 7;

    #[inline(always)]
    fn site(site: Site) -> [u8; 24] {
        let mut bytes = [0; 24];
        bytes[0] = site.kind.0;
        bytes
    }

    #[inline(always)]
    fn site_of_secrets(_: Site) -> Site {
        SECRET
    }

    #[inline(always)]
    fn position(position: Position) -> [u8; 8] {
        (u64::from(position.height()) << 56 | u64::from(position.index()) << 8).to_be_bytes()
    }
}
