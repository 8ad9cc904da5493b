//! The public key of SPHINCS+, XMSS and LMS: a seed and the root of a tree.

use hbs_core::internal::{Verifier, Verify};
use hbs_core::{Compute, Message, Options};

use super::interface::Public;
use crate::error::Error;
use crate::fingerprint::Sink;

pub(super) struct Root<S> {
    pub scheme: S,
    pub bytes: Vec<u8>,
}

impl<S: Verify> Root<S> {
    fn verifier(&self, compute: Compute) -> Verifier<'_> {
        Verifier { scheme: &self.scheme, compute, public_key: &self.bytes }
    }
}

impl<S: Verify + Send> Public for Root<S> {
    fn in_memory(&self) -> Option<&[u8]> {
        Some(&self.bytes)
    }

    fn write(&self, sink: Sink<'_>) -> Result<(), Error> {
        sink(&self.bytes)
    }

    fn store_id(&self) -> Result<Vec<u8>, Error> {
        Ok(self.bytes.clone())
    }

    fn verify(
        &self,
        compute: Compute,
        message: &mut dyn Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        Ok(self.verifier(compute).verify(message, signature, options)?)
    }

    fn batch_verifier(&self, compute: Compute) -> Option<Verifier<'_>> {
        Some(self.verifier(compute))
    }
}
