//! The C library. `include/hbsig.h` is made from these files, and `docs/c.md` is its guide.
//!
//! Each function checks its pointers in `arguments`, and then calls safe code. The verifying calls
//! are the same everywhere; a host finds any set by name, and a device those that it was built for.

#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code)]
#![allow(clippy::missing_safety_doc, reason = "the top of the header has the rules for pointers")]

mod arguments;
#[cfg(target_os = "none")]
mod device;
#[cfg(not(target_os = "none"))]
mod host;
mod verify;

use core::ffi::c_int;

/// The call is done, or the signature is valid.
pub const HBSIG_OK: c_int = 0;
/// The signature was checked, and is not valid. That includes one of the wrong length.
pub const HBSIG_NOT_VALID: c_int = 1;
/// Anything else went wrong. On a host, `hbsig_error` says what.
pub const HBSIG_ERROR: c_int = 2;
