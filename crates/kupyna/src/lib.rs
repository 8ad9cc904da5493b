//! Kupyna, the hash function of the Ukrainian standard DSTU 7564:2014.
//!
//! ```
//! use hbs_kupyna::{Kupyna256, digest::Digest};
//!
//! let digest = Kupyna256::digest(b"");
//! assert_eq!(digest[..4], [0xcd, 0x51, 0x01, 0xd1]);
//! ```
//!
//! **Do not give these types secrets.** They take the fastest kernel, and unless the processor has
//! AVX-512 with GFNI, that kernel looks up tables by the bytes of the message, which shows in the
//! cache. The hbsig signatures hash their secrets with this crate's constant-time kernels instead.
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

#[doc(hidden)]
pub mod kernels;

use hbs_lanes::digest_type;
pub use hbs_lanes::{Cpu, digest};
use serial::Serial;

digest_type! {
    /// Kupyna with a 32-byte digest. It may look up tables by the bytes of the message.
    Kupyna256(Serial<8, 32> = Serial::public), output: U32, block: U64
}
digest_type! {
    /// Kupyna with a 48-byte digest. It may look up tables by the bytes of the message.
    Kupyna384(Serial<16, 48> = Serial::public), output: U48, block: U128
}
digest_type! {
    /// Kupyna with a 64-byte digest. It may look up tables by the bytes of the message.
    Kupyna512(Serial<16, 64> = Serial::public), output: U64, block: U128
}
