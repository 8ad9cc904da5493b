//! HBSS: stateless hash-based signatures from a key that wears out.
//!
//! ```
//! use hbss::signature::{Keypair, Signer, Verifier};
//! use hbss::{HbssMultiSha256M16, Set, SigningKey};
//!
//! let key = SigningKey::<HbssMultiSha256M16>::generate()?;
//! let signature = key.sign(b"release 4.1");
//! assert!(key.verifying_key().verify(b"release 4.1", &signature).is_ok());
//!
//! // This key keeps 256 bits of strength for 313 messages, and nothing above has counted them.
//! assert_eq!(HbssMultiSha256M16::PARAMS.capacity(256), 313);
//! # Ok::<(), hbss::Error>(())
//! ```
//!
//! A key is a long array of secrets with a public commitment to each. A message selects k of them,
//! and its signature reveals those. Each signature makes forgery a little easier, so a key has a
//! [capacity](Params::capacity). [`SigningKey::budgeted`] makes a signer that keeps to it.
//!
//! | to | use |
//! | --- | --- |
//! | sign with a set known at build time | [`SigningKey`], [`VerifyingKey`] |
//! | choose the set by name, or stream a large public key | [`dynamic`] |
//! | sign beyond one key's capacity | [`dynamic::ExtendingSigner`], [`dynamic::Chain`] |
//! | notice an overused key | [`dynamic::Monitor`] |
//!
//! HBSS is a research design by Dolev, Yagudaev and Yung (2024), **with no security proof**. As
//! published it can be forged; this crate has the paper's five variants with repairs, and does not
//! interoperate with the authors' code. Nothing here has been audited.
//!
//! Without the default features the crate is `no_std` and needs no allocator. It then verifies
//! every variant, and signs with `HBSS` and `HBSS1D`.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod address;
#[cfg(feature = "alloc")]
mod auditor;
#[cfg(feature = "alloc")]
mod budget;
#[cfg(feature = "alloc")]
mod cache;
mod capacity;
#[cfg(feature = "alloc")]
mod checkpoints;
#[cfg(feature = "alloc")]
mod epochs;
#[cfg(feature = "alloc")]
mod extending;
mod hashes;
mod key;
#[cfg(feature = "alloc")]
mod key_chain;
#[cfg(feature = "alloc")]
mod keygen;
mod limits;
#[cfg(feature = "alloc")]
mod monitor;
mod name;
mod params;
mod paths;
mod positions;
mod read_at;
#[cfg(feature = "alloc")]
mod saved;
#[cfg(feature = "serde")]
mod serde;
mod sets;
#[cfg(feature = "alloc")]
mod table;
#[cfg(feature = "alloc")]
mod tree;
mod typed;
mod verify;
#[cfg(feature = "alloc")]
mod work;

#[cfg(feature = "alloc")]
pub use hbs_core::{Signature, state};
#[cfg(feature = "alloc")]
pub use typed::BudgetedKey;

pub use hbs_core::{
    Backend, Compute, Cpu, Error, Message, NamedSet, Options, Pieces, SliceVerifier, rand_core,
    signature,
};
#[cfg(feature = "std")]
pub use hbs_core::{Reader, Stream};
pub use limits::Limits;
pub use params::{Hash, Params, Variant};
pub use read_at::ReadAt;
pub use sets::*;
pub use typed::{SigningKey, VerifyingKey};

/// Keys of a set that is chosen at run time.
///
/// ```
/// use hbss::dynamic::{PublicKey, SecretKey};
/// use hbss::{Compute, Limits, Options, Params};
///
/// let params: Params = "hbss-sha256-m16".parse()?;
/// let key = SecretKey::generate(params, Limits::new(), Compute::new())?;
///
/// // The table could as well go to a file, and be verified from there.
/// let mut table = Vec::new();
/// key.write_public_key(&mut |piece| Ok(table.extend(piece)), &mut |_done, _total| {})?;
///
/// let signature = key.sign("release 4.1", &Options::new())?;
/// PublicKey::new(params, &table)?.verify("release 4.1", &signature, &Options::new())?;
/// # Ok::<(), hbss::Error>(())
/// ```
pub mod dynamic {
    pub use crate::key::SecretKey;
    pub use crate::verify::PublicKey;

    #[cfg(feature = "alloc")]
    pub use crate::budget::BudgetedSigner;
    #[cfg(feature = "alloc")]
    pub use crate::extending::{ExtendingSigner, LinkStore};
    #[cfg(feature = "alloc")]
    pub use crate::key_chain::Chain;
    #[cfg(feature = "alloc")]
    pub use crate::monitor::Monitor;
    #[cfg(feature = "alloc")]
    pub use crate::work::{Progress, Sink};

    #[doc(hidden)]
    #[cfg(feature = "alloc")]
    pub use crate::{
        auditor::{Auditor, StoredLink},
        saved::SavedNodes,
        verify::is_possible_length,
    };

    /// Signing that counts nothing, for the known answers.
    #[doc(hidden)]
    #[cfg(feature = "alloc")]
    pub mod hazmat {
        pub use crate::epochs::Epochs;
    }
}
