//! SPHINCS+ and XMSS over any hash.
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
//! Nothing here has been audited.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod address;
mod compute;
#[cfg(feature = "alloc")]
mod encoding;
mod engine;
mod error;
mod fors;
mod hypertree;
mod info;
mod layers;
#[cfg(feature = "alloc")]
mod memory;
mod merkle;
mod message;
mod options;
pub mod plain;
mod prehash;
mod pyramid;
mod random;
#[cfg(feature = "std")]
mod readers;
mod scheduler;
mod scratch;
mod set;
pub mod sphincs;
#[cfg(feature = "alloc")]
pub mod state;
mod tweakable;
mod verify;
mod verifying_key;
mod wots;
pub mod xmss;

pub use compute::Compute;
#[cfg(feature = "alloc")]
pub use encoding::Signature;
pub use error::Error;
pub use hbs_lanes::{Backend, Cpu, Feature};
pub use info::Standing;
pub use message::{Message, Pieces};
pub use options::Options;
pub use prehash::PreHash;
#[cfg(feature = "std")]
pub use readers::{Reader, Stream};
pub use set::ParameterSet;
pub use verifying_key::VerifyingKey;
pub use {rand_core, signature};

/// What the sibling crates build on. None of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::address::{Kind, Position, Site};
    #[cfg(feature = "parallel")]
    pub use crate::compute::has_pool;
    pub use crate::engine::{Engine, scrub_after};
    pub use crate::info::Info;
    #[cfg(feature = "alloc")]
    pub use crate::memory::{make_room, zeroed};
    pub use crate::merkle::{Forest, Leaves, pick};
    pub use crate::message::read_twice;
    pub use crate::plain::{
        adapter::{Functions, run as run_plain},
        xmss::Seeded as PlainXmss,
    };
    pub use crate::pyramid::Pyramid;
    pub use crate::random::{from_rng, from_system, with_seed};
    pub use crate::scheduler::{Opening, Scheduler};
    pub use crate::scratch::with_scratch;
    pub use crate::set::SignatureLengths;
    pub use crate::sphincs::scheme::{Dialect, MessageHash, Scheme as SphincsScheme, SphincsHash};
    #[cfg(feature = "alloc")]
    pub use crate::state::counter::{Counter, Index, Lock};
    #[cfg(feature = "alloc")]
    pub use crate::state::process::Process;
    pub use crate::tweakable::{ChainHash, Compressor, Job, Key, Layer, NodeHash, TweakableHash};
    pub use crate::verify::Verify;
    pub use crate::xmss::scheme::{Scheme as XmssScheme, XmssHash};
    #[cfg(feature = "alloc")]
    pub use crate::xmss::signer::{Secret as XmssSecret, Signer as XmssSigner};

    /// The constructions that several hash families share.
    pub mod layers {
        pub use crate::layers::*;
    }

    /// A row of a crate's table of sets.
    #[derive(Clone, Copy)]
    pub struct Named<S> {
        pub info: Info,
        pub scheme: S,
    }
}

/// Re-exports what every crate of sets offers its users.
#[doc(hidden)]
#[macro_export]
macro_rules! common_exports {
    () => {
        #[cfg(feature = "alloc")]
        pub use $crate::Signature;
        pub use $crate::{
            Backend, Compute, Cpu, Error, Message, Options, ParameterSet, Pieces, PreHash,
            VerifyingKey, rand_core, signature,
        };
        #[cfg(feature = "std")]
        pub use $crate::{Reader, Stream};
    };
}
