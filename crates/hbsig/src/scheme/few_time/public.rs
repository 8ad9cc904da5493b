//! An HBSS public key, alone or with the successors that it has certified.

use std::fs::File;
use std::io::BufReader;
use std::sync::Arc;

use hbs_core::internal::Lock;
use hbs_core::{Compute, Message, Options};
use hbss::dynamic::{self, Chain};
use hbss::{Params, ReadAt};

use super::chain::check_header;
use super::key_bytes::KeyBytes;
use crate::disk::Locked;
use crate::error::Error;
use crate::fingerprint::Sink;
use crate::set::EPOCH_BYTES;
use crate::settings::Settings;

pub(crate) struct FewTimePublic {
    anchor: dynamic::PublicKey<KeyBytes>,
    chain: Option<Chain<KeyBytes>>,
}

impl FewTimePublic {
    pub fn in_bytes(params: Params, bytes: Vec<u8>) -> Result<Self, Error> {
        let anchor = dynamic::PublicKey::new(params, KeyBytes::Memory(bytes.into()))?;
        Ok(Self { anchor, chain: None })
    }

    /// Takes a table of the right length, which begins at `start` and stays in its file.
    pub fn in_file(params: Params, file: File, start: u64) -> Result<Self, Error> {
        let (file, size) = (Arc::new(Lock::new(file)), params.public_key_bytes());
        let anchor = dynamic::PublicKey::new(params, KeyBytes::File { file, start, size })?;
        Ok(Self { anchor, chain: None })
    }

    /// Verifies every link.
    pub fn with_chain(
        &self,
        file: File,
        compute: Compute,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let _lock = file
            .metadata()?
            .is_file()
            .then(|| Locked::new(file.try_clone()?, false))
            .transpose()?;
        check_header(&file)?;
        let anchor = self.anchor.clone().with_compute(compute);
        let chain = Chain::from_reader(anchor.clone(), BufReader::new(file), settings.limits)?;
        Ok(Self { anchor, chain: Some(chain) })
    }

    pub fn in_memory(&self) -> Option<&[u8]> {
        self.anchor.bytes().as_slice()
    }

    pub fn write(&self, sink: Sink<'_>) -> Result<(), Error> {
        self.anchor.bytes().copy(sink)
    }

    pub fn store_id(&self) -> Result<Vec<u8>, Error> {
        let params = self.anchor.params();
        let mut public_seed = vec![0; params.hash() as usize];
        self.anchor.bytes().read_at(0, &mut public_seed)?;
        Ok([&params.identity()[..], &public_seed].concat())
    }

    pub fn verify(
        &self,
        compute: Compute,
        message: &mut dyn Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        Ok(match &self.chain {
            Some(chain) => chain.verify(message, signature, options),
            None => self.anchor.clone().with_compute(compute).verify(message, signature, options),
        }?)
    }

    pub fn chain_mismatch(&self, signature: &[u8]) -> Option<String> {
        let is_plain =
            |bytes: &[u8]| dynamic::is_possible_length(self.anchor.params(), bytes.len());
        let extended =
            signature.split_first_chunk::<EPOCH_BYTES>().filter(|(_, rest)| is_plain(rest));
        match (&self.chain, extended.map(|(epoch, _)| u32::from_be_bytes(*epoch))) {
            (None, Some(_)) => Some("it is of an extendable key, which needs --chain".into()),
            (Some(_), None) if is_plain(signature) => {
                Some("it is not of an extendable key; leave out --chain".into())
            }
            (Some(chain), Some(epoch)) if epoch > chain.links() => {
                let last = chain.links();
                Some(format!(
                    "it is of epoch {epoch}, and the chain ends at epoch {last}; get a newer chain"
                ))
            }
            _ => None,
        }
    }
}
