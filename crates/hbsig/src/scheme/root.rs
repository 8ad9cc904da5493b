//! The public key of SPHINCS+ and of XMSS: a seed and the root of a tree.

use hbs_core::internal::{Verifier, Verify};
use hbs_core::{Compute, Message, Options};

use super::interface::Public;
use crate::error::Error;
use crate::fingerprint::Sink;

pub(super) struct Root {
    pub scheme: &'static dyn Verify,
    pub bytes: Vec<u8>,
}

impl Root {
    fn verifier(&self, compute: Compute) -> Verifier<'_> {
        Verifier { scheme: self.scheme, compute, public_key: &self.bytes }
    }
}

impl Public for Root {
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
