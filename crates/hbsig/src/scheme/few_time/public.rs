//! An HBSS public key, alone or with the successors that it has certified.

use std::fs::File;
use std::io::BufReader;
use std::sync::Arc;

use hbs_core::{Compute, Message, Options};
use hbss::dynamic::{self, Chain};
use hbss::{Params, ReadAt};

use super::chain::check_header;
use super::key_bytes::KeyBytes;
use super::lengths::EPOCH_BYTES;
use crate::disk::Locked;
use crate::error::Error;
use crate::fingerprint::Sink;
use crate::scheme::interface::{Misfit, Public};
use crate::settings::Settings;

pub(super) struct Key {
    anchor: dynamic::PublicKey<KeyBytes>,
    chain: Option<Chain<KeyBytes>>,
}

impl Key {
    pub fn read(params: Params, bytes: KeyBytes) -> Result<Arc<dyn Public>, Error> {
        Ok(Arc::new(Self { anchor: dynamic::PublicKey::new(params, bytes)?, chain: None }))
    }

    /// Verifies every link.
    fn read_chain(&self, file: File, compute: Compute, settings: &Settings) -> Result<Self, Error> {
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
}

impl Public for Key {
    fn in_memory(&self) -> Option<&[u8]> {
        self.anchor.bytes().as_slice()
    }

    fn write(&self, sink: Sink<'_>) -> Result<(), Error> {
        self.anchor.bytes().copy(sink)
    }

    fn store_id(&self) -> Result<Vec<u8>, Error> {
        let params = self.anchor.params();
        let mut public_seed = vec![0; params.hash() as usize];
        self.anchor.bytes().read_at(0, &mut public_seed)?;
        Ok([&params.identity()[..], &public_seed].concat())
    }

    fn verify(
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

    fn with_chain(
        &self,
        file: File,
        compute: Compute,
        settings: &Settings,
    ) -> Option<Result<Arc<dyn Public>, Error>> {
        Some(self.read_chain(file, compute, settings).map(|key| Arc::new(key) as _))
    }

    fn misfit(&self, signature: &[u8]) -> Option<Misfit> {
        let is_plain =
            |bytes: &[u8]| dynamic::is_possible_length(self.anchor.params(), bytes.len());
        let extended =
            signature.split_first_chunk::<EPOCH_BYTES>().filter(|(_, rest)| is_plain(rest));
        match (&self.chain, extended.map(|(epoch, _)| u32::from_be_bytes(*epoch))) {
            (None, Some(_)) => Some(Misfit::NeedsChain),
            (Some(_), None) if is_plain(signature) => Some(Misfit::NeedsNoChain),
            (Some(chain), Some(epoch)) if epoch > chain.links() => {
                Some(Misfit::BeyondChain { epoch, last: chain.links() })
            }
            _ => None,
        }
    }
}
