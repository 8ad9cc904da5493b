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
//! [`SecretKey`] does the same without files. Each family of sets is a feature, and its crate is
//! re-exported here for those who want a set as a type. Nothing here has been audited.

#![forbid(unsafe_code)]

mod cache;
#[doc(hidden)]
pub mod disk;
mod error;
#[cfg(feature = "hbss")]
mod few_time;
mod format;
mod key_file;
mod mac;
mod prehash;
mod public;
mod secret;
mod set;
mod settings;
mod signer;
pub mod store;

#[cfg(feature = "ascon-sign")]
pub use ascon_sign;
pub use error::Error;
#[doc(hidden)]
pub use format::{Kind, decode_text, identify};
pub use hbs_core::{
    Backend, Compute, Cpu, Error as SchemeError, Feature, Message, Options, Pieces, PreHash,
    Reader, Standing, Stream, rand_core, signature,
};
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
pub use key_file::KeyFile;
#[cfg(feature = "kupyna-sphincs")]
pub use kupyna_sphincs;
pub use prehash::prehash;
pub use public::{Encoding, PublicKey};
pub use secret::SecretKey;
pub use set::Set;
pub use settings::Settings;
pub use signer::Signer;
#[cfg(feature = "streebog-sphincs")]
pub use streebog_sphincs;
