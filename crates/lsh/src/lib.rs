//! The hash function LSH, behind the traits of [`digest`].
//!
//! ```
//! use hbs_lsh::{Digest, Lsh256_256};
//!
//! let digest = Lsh256_256::digest(b"abc");
//! assert_eq!(digest[..4], [0x5f, 0xbf, 0x36, 0x5d]);
//! ```
//!
//! LSH (Kim et al., ICISC 2014) is the Korean standard KS X 3262. This implementation has not been
//! audited.
//!
//! LSH-256 has 32-bit words and LSH-512 has 64-bit words; the second number of a name is the bits
//! of the digest. Each size has its own initial state, so none is a truncation of another.
//!
//! AVX2, AVX-512 or NEON is chosen at run time. No branch or address depends on the bytes of a
//! message, and a hasher's state is wiped on drop. LSH-256 serves in `Hmac`. LSH-512 needs
//! `SimpleHmac`, since `Hmac` takes no block of 256 bytes.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(target_pointer_width = "32")]
mod in_memory;
pub mod kernels;
mod rows;
mod sliced;
mod step;
mod variant;

pub use hbs_lanes::digest::{self, Digest};
pub use hbs_lanes::{Backend, Cpu};

use hbs_lanes::{digest_type, eager_hash};
use kernels::{Single256, Single512};

digest_type! {
    /// LSH-256-224: a 28-byte digest.
    Lsh256_224(Single256 = Single256::new::<224>), output: U28, block: U128
}
digest_type! {
    /// LSH-256-256: a 32-byte digest.
    Lsh256_256(Single256 = Single256::new::<256>), output: U32, block: U128
}
digest_type! {
    /// LSH-512-224: a 28-byte digest.
    Lsh512_224(Single512 = Single512::new::<224>), output: U28, block: U256
}
digest_type! {
    /// LSH-512-256: a 32-byte digest.
    Lsh512_256(Single512 = Single512::new::<256>), output: U32, block: U256
}
digest_type! {
    /// LSH-512-384: a 48-byte digest.
    Lsh512_384(Single512 = Single512::new::<384>), output: U48, block: U256
}
digest_type! {
    /// LSH-512-512: a 64-byte digest.
    Lsh512_512(Single512 = Single512::new::<512>), output: U64, block: U256
}
eager_hash!(Lsh256_224, Lsh256_256);
