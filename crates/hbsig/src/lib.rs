//! Hash-based post-quantum signatures: any parameter set by its name, with key files and durable
//! signing state.
//!
//! ```
//! use hbsig::{KeyFile, Options, PublicKey, Settings};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! // Writes release.key and release.pub, and for this stateful set the state and a cache.
//! let set = "XMSS-SHA2_10_256".parse()?;
//! let signer = KeyFile::generate(&set, "release", &Settings::new())?.into_signer()?;
//! let signature = signer.sign(b"version 1.0", &Options::new())?;
//! assert_eq!(signer.remaining()?, Some(1023));
//!
//! PublicKey::open("release.pub")?.verify(b"version 1.0", &signature, &Options::new())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`SecretKey`] does the same without files, [`list`] puts a folder under one signature, and a
//! [`Keyring`] verifies under any of several keys. Each family of sets is a feature, and its crate
//! is re-exported here for those who want a set as a type. Nothing here has been audited.

#![forbid(unsafe_code)]

// The floors, from the bottom up. None imports from a later one.

// Errors, threads, and files that appear whole.
#[doc(hidden)]
pub mod conceal;
#[doc(hidden)]
pub mod disk;
mod error;
mod fingerprint;
mod mac;
#[doc(hidden)]
pub mod workers;

// What a signer remembers.
mod cache;
mod journal;
mod record;
pub mod store;

// Encodings, which know bytes and the descriptions of sets.
mod description;
mod format;

// The schemes, behind one interface.
mod hash_function;
mod prehash;
mod scheme;
mod settings;

// The public types.
mod key_file;
mod keyring;
pub mod list;
mod public;
mod secret;
mod set;
mod signer;
mod traits;

#[cfg(feature = "ascon-sign")]
pub use ascon_sign;
pub use error::{Error, ErrorKind};
pub use fingerprint::Fingerprint;
pub use format::{Certificate, Encoding};
pub use hash_function::HashFunction;
#[cfg(feature = "pkcs8")]
pub use hbs_core::pkcs8;
pub use hbs_core::{
    Backend, Compute, Cpu, Error as SchemeError, Feature, FileReader, ListedSet, Message, NamedSet,
    Options, ParameterSet, Pieces, PreHash, Reader, SliceVerifier, Standing, Stream, rand_core,
    signature,
};
#[cfg(feature = "lms")]
pub use hbs_standard::lms;
#[cfg(feature = "slh-dsa")]
pub use hbs_standard::slh_dsa;
#[cfg(feature = "sphincs")]
pub use hbs_standard::sphincs;
#[cfg(feature = "xmss")]
pub use hbs_standard::xmss;
#[cfg(feature = "hbss")]
pub use hbss;
#[cfg(feature = "k-sphincs")]
pub use k_sphincs;
#[cfg(feature = "k-xmss")]
pub use k_xmss;
pub use key_file::{Imported, KeyFile};
pub use keyring::Keyring;
#[cfg(feature = "kupyna-sphincs")]
pub use kupyna_sphincs;
pub use prehash::prehash;
pub use public::PublicKey;
pub use secret::SecretKey;
pub use set::Set;
pub use settings::Settings;
pub use signer::Signer;
#[cfg(feature = "streebog-sphincs")]
pub use streebog_sphincs;
pub use traits::Signature;
#[doc(hidden)]
pub use {
    format::{Kind, Opened, decode_text, key_material},
    journal::files as journal_files,
    scheme::Misfit,
};

/// What `contents` are, if they are a key, a certificate or one of a key's files.
#[doc(hidden)]
pub fn identify(contents: &[u8]) -> Option<Kind> {
    format::identify::<Set>(contents)
}
