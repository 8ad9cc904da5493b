//! Hash-based post-quantum signatures, with key files and durable signing state.
//!
//! A [`Set`] is a scheme with its hash and sizes, and is chosen by name. A *stateless* set, such as
//! those of SLH-DSA, signs as often as you like. A *stateful* one, such as LMS or XMSS, has a fixed
//! number of one-time keys, each with an *index*. Its *state* records which are spent, and a
//! *journal* elsewhere notices if that record is ever put back.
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

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(not(windows), forbid(unsafe_code))]

// Each group imports only from those before it.

// Errors, and files that appear whole.
mod conceal;
mod disk;
mod error;
mod fingerprint;
mod mac;

// What a signer remembers.
mod cache;
mod journal;
mod record;
pub mod store;

// Sets, and the encodings of their keys.
mod format;
mod set;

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
pub use hbs_core::sphincs::HashCalls;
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
pub use set::{Search, Set};
pub use settings::Settings;
pub use signer::Signer;
#[cfg(feature = "streebog-sphincs")]
pub use streebog_sphincs;
pub use traits::Signature;

/// For a program that handles files as the `hbsig` command does: it writes them whole or not at all,
/// tells what one holds before replacing it, and never shows a key that was given as a path.
pub mod files {
    pub use crate::conceal::{HIDDEN, is_key_as_path, quote_path, unless_key};
    pub use crate::disk::{
        Draft, Role, Unfinished, abandon, check_free, folder, sync_names, with_suffix,
    };
    pub use crate::format::{Kind, Opened, decode_text, encoded_bytes, identify, key_material};
    pub use crate::journal::files as of_journal;
}
