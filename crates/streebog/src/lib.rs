//! Streebog (GOST R 34.11-2012, RFC 6986) in constant time and on many short messages at once, for
//! the hbsig crates.
//!
//! This crate holds kernels alone, and they may change in any release. To hash a message, use the
//! crate `streebog`. Both write messages and digests least significant byte first, which reverses
//! the hex of the standard. This code has not been audited.
//!
//! ```
//! use hbs_lanes::digest::Digest;
//! use hbs_streebog::kernels::SecretStreebog256;
//!
//! let message = b"012345678901234567890123456789012345678901234567890123456789012";
//! assert_eq!(SecretStreebog256::digest(message)[..4], [0x9d, 0x15, 0x1e, 0xef]);
//! ```

#![no_std]
#![forbid(unsafe_code)]

mod cipher;
mod circuit;
mod constants;
mod decomposition;
mod serial;
mod tables_vartime;

#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"),
))]
mod vector;

pub mod kernels;
