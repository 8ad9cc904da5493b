//! HBSS, whose keys wear out and so are counted as stateful ones are. Three of its files can be too
//! large to load: the table, the chain and the cache.

mod cache;
mod chain;
mod key_bytes;
mod public;
mod secret;
mod signer;

pub(crate) use self::public::FewTimePublic;
pub(super) use self::secret::FewTimeKey;
