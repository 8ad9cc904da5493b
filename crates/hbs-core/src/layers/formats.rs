//! How the versions of SPHINCS+ lay out the input of a hash call.

use crate::address::{Position, Site};

/// How PK.seed starts an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seed {
    /// As it is.
    Plain,
    /// Followed by zeros to the end of a block. Masks take it as it is.
    Padded,
    /// Not at all, because the hash itself is keyed with it.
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

    /// The first `SITE` bytes count.
    #[inline(always)]
    fn site(site: Site) -> [u8; 24] {
        let full = site.to_bytes();
        if Self::SITE == full.len() {
            return full;
        }
        let mut short = [0; 24];
        short[0] = full[3];
        short[1..9].copy_from_slice(&full[8..16]);
        short[9..14].copy_from_slice(&full[19..]);
        short
    }

    /// The first `POSITION` bytes count.
    #[inline(always)]
    fn position(position: Position) -> [u8; 8] {
        (u64::from_be_bytes(position.to_bytes()) << (8 * (8 - Self::POSITION))).to_be_bytes()
    }
}

macro_rules! format {
    ($(#[$doc:meta])* $name:ident: $seed:ident, $($constant:ident: $type:ty = $value:expr),*) => {
        $(#[$doc])*
        pub struct $name;

        impl Format for $name {
            const SEED: Seed = Seed::$seed;
            $(const $constant: $type = $value;)*
        }
    };
}

format! {
    /// The SHAKE sets of FIPS 205, section 11.1.
    Stream: Plain, SITE: usize = 24
}
format! {
    /// The SHA-2 sets of FIPS 205, section 11.2.
    Block: Padded, SITE: usize = 14
}
format! {
    /// `Block` without three bytes that are always zero, so that F fits one block of Kupyna.
    ShortBlock: Padded, SITE: usize = 14, POSITION: usize = 5
}
format! {
    /// The Haraka sets of SPHINCS+ 3.1.
    Unseeded: Absent, SITE: usize = 24
}
format! {
    /// Round 1, and the SHAKE sets up to round 3.
    EarlyStream: Plain, SITE: usize = 24, EARLY_PRF: bool = true
}
format! {
    /// The SHA-256 sets of rounds 2 and 3.
    EarlyBlock: Padded, SITE: usize = 14, EARLY_PRF: bool = true
}
