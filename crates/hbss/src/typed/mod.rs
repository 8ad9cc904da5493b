//! Keys and signatures that carry their set in their type.

mod keys;
#[cfg(feature = "alloc")]
mod owned;

pub use keys::{SigningKey, VerifyingKey};
#[cfg(feature = "alloc")]
pub use owned::BudgetedKey;
