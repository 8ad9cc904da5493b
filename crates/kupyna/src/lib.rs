//! Kupyna, the hash function of the Ukrainian standard DSTU 7564:2014.
//!
//! ```
//! use hbs_kupyna::{Kupyna256, digest::Digest};
//!
//! let digest = Kupyna256::digest(b"");
//! assert_eq!(digest[..4], [0xcd, 0x51, 0x01, 0xd1]);
//! ```
//!
//! These types take constant time, so they can hash secrets, as in `Hmac`. Those of [`vartime`] are
//! faster on most processors, and are for public data only.
//!
//! This code has not been audited.

#![no_std]
#![forbid(unsafe_code)]

mod constants;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod gfni;
mod round;
mod rows;
mod serial;
mod shape;
mod sliced;
mod tables_vartime;

pub mod kernels;

pub use hbs_lanes::{Cpu, digest};
use hbs_lanes::{digest_type, eager_hash};
use serial::Serial;

digest_type! {
    /// Kupyna with a 32-byte digest.
    Kupyna256(Serial<8, 32> = Serial::secret), output: U32, block: U64
}
digest_type! {
    /// Kupyna with a 48-byte digest.
    Kupyna384(Serial<16, 48> = Serial::secret), output: U48, block: U128
}
digest_type! {
    /// Kupyna with a 64-byte digest.
    Kupyna512(Serial<16, 64> = Serial::secret), output: U64, block: U128
}
eager_hash!(Kupyna256, Kupyna384, Kupyna512);

/// The same digests for public data. Unless the processor has AVX-512 with GFNI, these look up
/// tables by the bytes of the message, which shows in the cache.
pub mod vartime {
    use super::{Serial, digest_type};

    digest_type! {
        /// Kupyna-256 in variable time.
        Kupyna256Vartime(Serial<8, 32> = Serial::public), output: U32, block: U64
    }
    digest_type! {
        /// Kupyna-384 in variable time.
        Kupyna384Vartime(Serial<16, 48> = Serial::public), output: U48, block: U128
    }
    digest_type! {
        /// Kupyna-512 in variable time.
        Kupyna512Vartime(Serial<16, 64> = Serial::public), output: U64, block: U128
    }
}
