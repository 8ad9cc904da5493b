//! An HBSS secret key.

use hbss::{Params, dynamic};
use zeroize::Zeroizing;

use super::signer::{FewTimeSigner, budget};
use crate::error::Error;
use crate::fingerprint::Sink;
use crate::journal::SeedId;
use crate::scheme::{AnyStore, Files, Indices, Material, Secret, Signing};
use crate::settings::Settings;

pub(crate) struct FewTimeKey {
    pub(super) key: dynamic::SecretKey,
    /// The seed, followed in a tree variant by the root.
    bytes: Zeroizing<Vec<u8>>,
    extendable: bool,
}

impl FewTimeKey {
    pub fn new(params: Params, from: Material<'_>, settings: &Settings) -> Result<Self, Error> {
        let (Material::Seed(mut seed) | Material::Stored(mut seed, _)) = from;
        let (n, mut root) = (params.hash() as usize, Vec::new());
        let root_bytes = if params.variant().has_table() { 0 } else { n };
        if let Material::Stored(bytes, _) = from {
            let seed_bytes = params.seed_bytes() as usize;
            hbs_core::Error::check_length("secret key", seed_bytes + root_bytes, bytes.len())?;
            (seed, root) = (&bytes[..seed_bytes], bytes[seed_bytes..].to_vec());
        }
        let compute = settings.chosen_compute();
        let key = dynamic::SecretKey::from_seed(params, seed, settings.limits, compute)?;
        if root.len() < root_bytes {
            key.try_prepare(&mut settings.reporter())?;
            root = key.public_key()?.split_off(n);
        }
        Ok(Self { key, bytes: [seed, &root].concat().into(), extendable: settings.extendable })
    }

    /// The public key of a tree variant: PK.seed, which ends the seed, and the root.
    pub(super) fn tree_public_key(&self) -> Option<Vec<u8>> {
        let params = self.key.params();
        let start = || self.bytes.len() - params.public_key_bytes() as usize;
        (!params.variant().has_table()).then(|| self.bytes[start()..].to_vec())
    }
}

impl Secret for FewTimeKey {
    fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn public_key(&self) -> Result<Vec<u8>, Error> {
        Ok(self.tree_public_key().map_or_else(|| self.key.public_key(), Ok)?)
    }

    fn write_public_key(&self, sink: Sink<'_>, settings: &Settings) -> Result<(), Error> {
        if let Some(bytes) = self.tree_public_key() {
            return sink(&bytes);
        }
        let mut sink = |piece: &[u8]| sink(piece).map_err(Error::of_store);
        Ok(self.key.write_public_key(&mut sink, &mut settings.reporter())?)
    }

    fn indices(&self) -> Option<Indices> {
        let budget = budget(self.key.params());
        // Each of 2^32 epochs spends one signature on its link.
        let count = if self.extendable { (budget - 1).saturating_mul(1 << 32) } else { budget };
        // SK.prf is left out, since no secret that a signature reveals depends on it.
        let n = self.key.params().hash() as usize;
        let seed = SeedId::new(&[&self.bytes[..n], &self.bytes[2 * n..3 * n]]);
        Some(Indices { store_id: self.key.store_id(), count, seed })
    }

    fn into_signer(
        self: Box<Self>,
        store: Option<AnyStore>,
        files: Option<Files>,
        settings: &Settings,
    ) -> Result<Box<dyn Signing>, Error> {
        let store = store.expect("a key with indices gets a store");
        Ok(Box::new(match files {
            files if !self.extendable => FewTimeSigner::budgeted(*self, store, files, settings)?,
            Some(files) => FewTimeSigner::extending(*self, store, files, settings)?,
            None => {
                let cause = "an extendable key signs only from its key file, beside its chain";
                return Err(Error::refused(cause));
            }
        }))
    }
}
