//! SPHINCS+ and XMSS over any hash, and LMS.
//!
//! Most users want a crate of named sets, such as `hbs-standard` or `ascon-sign`; those re-export
//! what they need from here. Use this crate to define a set of your own:
//!
//! ```
//! use hbs_core::signature::{Signer, Verifier};
//! use hbs_core::{plain, sphincs};
//!
//! // The parameters of SLH-DSA's 128f sets, over SHAKE128.
//! type MySet = sphincs::Size128f<plain::Xof<shake::Shake128>>;
//!
//! let key = sphincs::SigningKey::<MySet>::generate()?;
//! let signature = key.sign(b"firmware 1.2");
//! assert!(key.verifying_key().verify(b"firmware 1.2", &signature).is_ok());
//! # Ok::<(), hbs_core::Error>(())
//! ```
//!
//! [`plain`] has the standards' constructions over any hash, and [`custom`] takes functions of your
//! own.
//!
//! Nothing here has been audited.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod address;
mod compute;
mod constructions;
pub mod custom;
#[cfg(feature = "alloc")]
mod encoding;
mod engine;
mod error;
mod fors;
mod hypertree;
mod info;
mod kept;
pub mod lms;
#[cfg(feature = "alloc")]
mod memory;
mod merkle;
mod message;
mod one_lane;
mod options;
mod parsed;
pub mod plain;
mod prehash;
mod prehashed;
mod random;
#[cfg(feature = "std")]
mod readers;
mod row;
mod scheduler;
mod scratch;
mod set;
pub mod sphincs;
#[cfg(feature = "alloc")]
pub mod state;
#[cfg(feature = "alloc")]
mod stateful;
#[cfg(feature = "parallel")]
mod threads;
mod traits;
mod tweakable;
mod verify;
mod verifying_key;
mod wots;
pub mod xmss;
mod xmss_tree;

pub use compute::Compute;
#[cfg(feature = "alloc")]
pub use encoding::Signature;
pub use error::Error;
pub use hbs_lanes::{Backend, Cpu, Feature};
pub use info::{NamedSet, Standing};
pub use message::{Message, Pieces};
pub use options::Options;
#[cfg(feature = "pkcs8")]
pub use pkcs8;
pub use prehash::PreHash;
#[cfg(feature = "std")]
pub use readers::{FileReader, Reader, Stream};
pub use row::ListedSet;
pub use set::{ParameterSet, StatefulSet};
pub use traits::verifying::SliceVerifier;
pub use verifying_key::VerifyingKey;
pub use {rand_core, signature};

/// What the sibling crates build on. None of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::address::{AddressType, Position, Site};
    pub use crate::engine::{Builder, Engine, scrub_after};
    pub use crate::info::{Identifiers, Info, Named, Names};
    pub use crate::kept::{KeptTree, Shape, tree_bytes};
    pub use crate::lms::{
        family::{HashFamily as LmsFamily, Level as LmsLevel, LmsHash},
        scheme::Scheme as LmsScheme,
    };
    #[cfg(feature = "alloc")]
    pub use crate::memory::{make_room, zeroed};
    pub use crate::merkle::{Forest, Leaves};
    pub use crate::message::{Parts, read_twice};
    pub use crate::parsed::Parsed;
    pub use crate::prehashed::Prehashed;
    pub use crate::random::{from_rng, from_system, with_seed};
    pub use crate::row::Row;
    pub use crate::scheduler::{Compression, Compressor, NodeHash, Opening, Scheduler, ValueHash};
    pub use crate::scratch::with_large_scratch;
    pub use crate::set::SignatureLengths;
    pub use crate::sphincs::hash::{Dialect, HMsgKey, MessageHashes, PrfMsgKey, SphincsHash};
    #[cfg(feature = "alloc")]
    pub use crate::sphincs::secret::Secret as SphincsSecret;
    pub use crate::sphincs::{
        parameters::Parameters as SphincsParameters, scheme::Scheme as SphincsScheme,
    };
    #[cfg(feature = "alloc")]
    pub use crate::state::counter::{Counter, Index, Lock};
    #[cfg(feature = "alloc")]
    pub use crate::state::process::Process;
    #[cfg(feature = "alloc")]
    pub use crate::stateful::{
        scheme::Stateful,
        signer::{Secret as StatefulSecret, Signer as StatefulSigner},
    };
    #[cfg(feature = "parallel")]
    pub use crate::threads::has_pool;
    pub use crate::traits::verifying::VerifyBytes;
    pub use crate::tweakable::{Job, Key, Runner, TweakableHash};
    pub use crate::verify::{OneTime, Verifier, Verify};
    pub use crate::xmss::hash::{KeyedHash, Rfc8391, XmssHash};
    pub use crate::xmss::scheme::Scheme as XmssScheme;

    /// The constructions that several hash families share.
    pub mod constructions {
        pub use crate::constructions::*;
    }
}

/// Re-exports what every crate of sets offers its users.
#[doc(hidden)]
#[macro_export]
macro_rules! common_exports {
    () => {
        #[cfg(feature = "alloc")]
        pub use $crate::Signature;
        #[cfg(feature = "pkcs8")]
        pub use $crate::pkcs8;
        pub use $crate::{
            Backend, Compute, Cpu, Error, Message, NamedSet, Options, ParameterSet, Pieces,
            PreHash, SliceVerifier, VerifyingKey, rand_core, signature,
        };
        #[cfg(feature = "std")]
        pub use $crate::{FileReader, Reader, Stream};
    };
}
