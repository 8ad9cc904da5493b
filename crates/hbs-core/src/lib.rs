//! Hash-based signatures over any hash function: SPHINCS+, XMSS and LMS, and the parts that they are
//! made of.
//!
//! All three sign with WOTS+, a one-time signature made of hash chains, and gather its keys under one
//! root by Merkle trees. SPHINCS+ adds FORS, a few-time signature, so that it needs no state. Every
//! hash call goes through the trait [`TweakableHash`]. A type that implements it is a *construction*,
//! and a construction with its sizes is a parameter *set*.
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
//! | to change | see |
//! | --- | --- |
//! | the sizes | [`sphincs::Sphincs`], [`xmss::Xmss`] |
//! | the hash, for any that has the traits of `digest` | [`plain`] |
//! | the hash, at the speed of the named sets | [`simd`] |
//! | how the hash is called | [`TweakableHash`]; for XMSS, [`custom`] |
//! | the scheme itself | [`hazmat`], which has WOTS+, FORS and the trees |
//!
//! Nothing here has been audited.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// These are in the order of their floors: each imports only from those before it.
mod error;

mod system;

mod message;

mod hash;

mod parts;

mod typed;

mod stateful;

pub mod lms;
pub mod sphincs;
pub mod xmss;

mod listed;

pub use error::Error;
pub use hash::{address::Address, tweakable::TweakableHash};
pub use hbs_lanes::{Backend, Cpu, Feature};
pub use listed::ListedSet;
#[cfg(feature = "std")]
pub use message::readers::{FileReader, Reader, Stream};
pub use message::{
    options::Options,
    prehash::PreHash,
    source::{Message, Pieces},
};
pub use parts::plain::{SignaturePieces, SignatureSource};
#[cfg(feature = "pkcs8")]
pub use pkcs8;
pub use stateful::set::StatefulSet;
#[cfg(feature = "alloc")]
pub use stateful::store as state;
pub use system::compute::Compute;
pub use typed::info::{NamedSet, Standing};
#[cfg(feature = "alloc")]
pub use typed::signature::Signature;
pub use typed::{set::ParameterSet, verifying::SliceVerifier, verifying_key::VerifyingKey};
pub use {rand_core, signature};

/// The constructions of the standards, over any type with the traits of `digest`.
///
/// They hash one value at a time, so they are several times slower than the named sets, and they
/// are only as constant-time as the hash that they are given. A hash too short for the set's `N`
/// is a compile-time error.
///
/// | type | for | construction |
/// | --- | --- | --- |
/// | [`Xof`](plain::Xof) | SPHINCS+ | as SLH-DSA-SHAKE |
/// | [`Block`](plain::Block) | SPHINCS+ | as SLH-DSA-SHA2 |
/// | [`Keyed`](plain::Keyed) | XMSS | as RFC 8391 |
pub mod plain {
    pub use crate::hash::messages::{ByXof, HmacAndMgf1};
    pub use crate::hash::plain::{Block, Keyed, Xof};
}

/// The constructions of the standards over a hash of your own, on every kind of vector register.
///
/// A register holds the same word of several inputs, each in a *lane*. Write the compression function
/// once over [`Word`](simd::Word), as a [`Compression`](simd::Compression), and
/// [`Iterated`](simd::Iterated) pads for it and picks the registers. The example `sm3` does so. The
/// crate `hbs-lanes` has the traits for a hash of another shape than SHA-2.
pub mod simd {
    pub use hbs_lanes::{Compression, Iterated, Word, unroll};

    pub use crate::hash::simd::{Block, Keyed, SimdHash};
}

/// XMSS over keyed functions of your own, written for one input as RFC 8391 has them.
///
/// They run one at a time, so they are several times slower than the named sets. Whether they are
/// secure is yours to argue.
pub mod custom {
    pub use crate::hash::plain::ForXmss;
    pub use crate::hash::xmss::XmssFunctions;
}

/// The parts that the schemes are made of, for building others. **Nothing here stops a one-time key
/// from signing twice.**
///
/// [`with_keys`](hazmat::with_keys) gives a [`Scheduler`](hazmat::Scheduler), which hashes batches
/// under one key, as many at a time as the processor can. [`Wots`](hazmat::Wots),
/// [`Fors`](hazmat::Fors), [`MerkleTree`](hazmat::MerkleTree) and [`Hypertree`](hazmat::Hypertree)
/// work through it. The example `wots_c` builds a variant of WOTS+ on the scheduler itself.
pub mod hazmat {
    pub use crate::hash::address::{AddressType, Position, Site};
    pub use crate::hash::engine::{with_keys, with_public_seed};
    pub use crate::hash::scheduler::{Job, Opening, Scheduler, Seeds};
    pub use crate::parts::{fors::Fors, hypertree::Hypertree, tree::MerkleTree, wots::Wots};
}

/// What the sibling crates build on. None of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::hash::engine::{Builder, Engine};
    pub use crate::hash::scheduler::{Compressor, NodeHash, ValueHash, WithLanes};
    pub use crate::hash::xmss::{KeyedHash, Rfc8391};
    pub use crate::listed::Row;
    pub use crate::lms::family::{
        HashFamily as LmsFamily, Level as LmsLevel, LmsHash, Types as LmsTypes,
    };
    pub use crate::lms::plain::{LmsShape, verify as verify_lms};
    pub use crate::lms::scheme::Scheme as LmsScheme;
    pub use crate::message::{prehashed::Prehashed, source::Parts, twice::read_twice};
    pub use crate::parts::forest::{Forest, Leaves};
    pub use crate::parts::kept::{KeptTree, Shape, tree_bytes};
    pub use crate::parts::parsed::Parsed;
    pub use crate::parts::verify::{OneTime, Signed, Verifier, Verify, VerifyPlainly};
    #[cfg(feature = "alloc")]
    pub use crate::sphincs::secret::Secret as SphincsSecret;
    pub use crate::sphincs::{plain::SphincsShape, scheme::Scheme as SphincsScheme};
    #[cfg(feature = "alloc")]
    pub use crate::stateful::{
        counter::{Counter, Index, Lock},
        process::Process,
        scheme::Stateful,
        signer::{Begun, Secret as StatefulSecret, Signer as StatefulSigner},
    };
    #[cfg(feature = "alloc")]
    pub use crate::system::memory::{make_room, zeroed};
    pub use crate::system::random::{from_rng, from_system, with_seed};
    #[cfg(feature = "std")]
    pub use crate::system::{
        in_order::{in_order, on_pool},
        threads::{locked, with_new_threads, with_pool},
    };
    pub use crate::system::{scratch::with_large_scratch, stack::scrub_after};
    pub use crate::typed::info::{Identifiers, Info, Named, Names};
    pub use crate::typed::{set::SignatureLengths, verifying::VerifyBytes};
    pub use crate::xmss::{plain::XmssShape, scheme::Scheme as XmssScheme};

    /// The constructions that several hash families share.
    pub mod hash {
        pub use crate::hash::{Recipe, formats, lanes, messages, plain};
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
            PreHash, SignaturePieces, SliceVerifier, VerifyingKey, rand_core, signature,
        };
        #[cfg(feature = "std")]
        pub use $crate::{FileReader, Reader, Stream};
    };
}
