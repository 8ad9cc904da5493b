//! The hash-based signatures that other tools speak: SLH-DSA, SPHINCS+ 3.1, XMSS and LMS.
//!
//! The first two need no state. XMSS and LMS have smaller signatures, and must count them. A *set* is
//! one choice of a scheme's hash and sizes, and is a type here.
//!
//! ```
//! use hbs_standard::signature::{Signer, Verifier};
//! use hbs_standard::slh_dsa::{Sha2_128f, SigningKey};
//!
//! let key = SigningKey::<Sha2_128f>::generate()?;
//! let signature = key.sign(b"release 1.0");
//! assert!(key.verifying_key().verify(b"release 1.0", &signature).is_ok());
//! assert!(key.verifying_key().verify(b"release 1.1", &signature).is_err());
//! # Ok::<(), hbs_standard::Error>(())
//! ```
//!
//! Each module has a feature of its name. Without the default features the crate is `no_std` and
//! needs no allocator. Nothing here has been audited.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "sphincs")]
mod haraka;
#[cfg(feature = "lms")]
pub mod lms;
#[cfg(any(feature = "slh-dsa", feature = "sphincs"))]
mod recipes;
#[cfg(feature = "slh-dsa")]
pub mod slh_dsa;
#[cfg(feature = "sphincs")]
pub mod sphincs;
#[cfg(feature = "xmss")]
pub mod xmss;

hbs_core::common_exports!();
#[cfg(all(feature = "alloc", any(feature = "xmss", feature = "lms")))]
pub use hbs_core::state;
