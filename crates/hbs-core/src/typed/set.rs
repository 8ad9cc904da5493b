//! What every parameter set has as a type.

use crate::error::Error;
use crate::parts::verify::{Signed, Verify};

pub trait Sealed {}

/// A set of any scheme but HBSS: [`Sphincs`](crate::sphincs::Sphincs), [`Xmss`](crate::xmss::Xmss),
/// [`XmssMt`](crate::xmss::XmssMt), [`Lms`](crate::lms::Lms) or [`Hss`](crate::lms::Hss).
pub trait ParameterSet: Sealed + 'static {
    /// The size of a seed.
    const SEED_BYTES: usize;
    /// The size of a public key.
    const PUBLIC_KEY_BYTES: usize;
    /// The size of a signature.
    const SIGNATURE_BYTES: usize;

    /// Two of these have room for a public key, and four for a stateless secret key.
    #[doc(hidden)]
    type Nodes<const K: usize>: Nodes;
    #[doc(hidden)]
    const VERIFIER: &'static dyn Verify;
    /// What comes before a public key in the form of its standard.
    #[doc(hidden)]
    const KEY_PREFIX: &'static [u8] = &[];
    #[doc(hidden)]
    fn verify_plainly(signed: Signed<'_>) -> Result<(), Error>;
    /// Completes a public key that may be short of its form, and says whether it is of this set.
    #[doc(hidden)]
    fn read_key(bytes: &[u8], key: &mut [u8]) -> Result<(), Error> {
        Error::check_length("public key", key.len(), bytes.len())?;
        key.copy_from_slice(bytes);
        Ok(())
    }
}

/// Some hash values in a row.
pub trait Nodes: Copy + Eq + Send + Sync + Unpin + 'static {
    const ZERO: Self;
    fn bytes(&self) -> &[u8];
    fn bytes_mut(&mut self) -> &mut [u8];
}

impl<const N: usize, const K: usize> Nodes for [[u8; N]; K] {
    const ZERO: Self = [[0; N]; K];

    fn bytes(&self) -> &[u8] {
        self.as_flattened()
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        self.as_flattened_mut()
    }
}

/// What a `Signature` needs of its set, which may be one of HBSS.
pub trait SignatureLengths {
    /// Whether some message could have a signature of `len` bytes.
    fn is_possible_length(len: usize) -> bool;
}

impl<P: ParameterSet> SignatureLengths for P {
    fn is_possible_length(len: usize) -> bool {
        len == P::SIGNATURE_BYTES
    }
}
