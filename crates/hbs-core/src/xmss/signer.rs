//! Signing, for any set (RFC 8391, algorithms 12 and 16).

use alloc::vec::Vec;

use hbs_lanes::declassify;
use zeroize::Zeroizing;

use super::Settings;
use super::cache::Cache;
use super::scheme::Scheme;
use super::tree::{Builder, Progress};
use crate::engine::{Engine, scrub_after};
use crate::state::Store;
use crate::state::counter::{Counter, Index, Lock};
use crate::{Compute, Error, Message, Options};

/// The unchanging part of a key: `SK_SEED ‖ SK_PRF ‖ PUB_SEED ‖ root`.
struct Seeds {
    scheme: &'static Scheme,
    bytes: Zeroizing<Vec<u8>>,
    settings: Settings,
}

impl Seeds {
    fn part(&self, i: usize) -> &[u8] {
        &self.bytes[i * self.scheme.n()..][..self.scheme.n()]
    }

    fn build(
        &self,
        compute: Compute,
        progress: Progress<'_>,
        job: &mut dyn FnMut(&mut Builder<'_, '_>),
    ) {
        let Scheme { layer, ref hypertree, .. } = *self.scheme;
        let engine = &Engine::new(layer, compute, self.part(2), Some(self.part(0)));
        engine.run(&mut |scheduler| job(&mut Builder { hypertree, engine, scheduler, progress }));
    }

    /// Makes sure of the top tree. A damaged key would otherwise spend indices on bad signatures.
    fn check_root(&self, cache: &mut Cache, builder: &mut Builder<'_, '_>) -> Result<(), Error> {
        let root = &mut [0; 64][..self.scheme.n()];
        cache.root(builder, self.scheme.hypertree.top(), root);
        (root == self.part(3)).then_some(()).ok_or(Error::InvalidKey)
    }
}

/// A key that has no store yet, and so cannot sign.
pub struct Secret {
    seeds: Seeds,
    cache: Cache,
}

impl Secret {
    /// The key of `SK_SEED ‖ SK_PRF ‖ PUB_SEED`.
    pub fn derive(
        scheme: &'static Scheme,
        seed: &[u8],
        settings: Settings,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let n = scheme.n();
        Error::check_length("seed", 3 * n, seed.len())?;
        let mut root = [0; 64];
        let mut key = Self::load(scheme, &Zeroizing::new([seed, &root[..n]].concat()), settings)?;
        let top = scheme.hypertree.top();
        key.seeds.build(settings.compute, progress, &mut |builder| {
            key.cache.root(builder, top, &mut root[..n])
        });
        key.seeds.bytes[3 * n..].copy_from_slice(&root[..n]);
        Ok(key)
    }

    /// Reads a seed and its root. The root is checked before the first signature.
    pub fn load(scheme: &'static Scheme, bytes: &[u8], settings: Settings) -> Result<Self, Error> {
        Error::check_length("secret key", 4 * scheme.n(), bytes.len())?;
        let cache = Cache::new(&scheme.hypertree, settings.budget, settings.ahead);
        let mut bytes = Zeroizing::new(bytes.to_vec());
        declassify(&mut bytes[2 * scheme.n()..]);
        Ok(Self { seeds: Seeds { scheme, bytes, settings }, cache })
    }

    /// What `load` reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.seeds.bytes
    }

    /// `root ‖ PUB_SEED`.
    pub fn public_key(&self) -> Vec<u8> {
        [self.seeds.part(3), self.seeds.part(2)].concat()
    }

    /// Takes a cache from `Signer::export_cache` that the caller has authenticated.
    pub fn import_cache(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.cache.import(&self.seeds.scheme.hypertree, bytes)
    }

    /// Joins the key with its store.
    pub fn into_signer<S: Store>(self, store: S) -> Signer<S> {
        let public_key = self.public_key();
        let mut counter = Counter::new(store, &public_key, self.seeds.scheme.capacity());
        counter.block = self.seeds.settings.block;
        Signer { seeds: self.seeds, public_key, shared: Lock::new((counter, self.cache)) }
    }
}

/// A key with its store.
pub struct Signer<S> {
    seeds: Seeds,
    public_key: Vec<u8>,
    /// One lock for both, so that the cache meets the indices in order.
    shared: Lock<(Counter<S>, Cache)>,
}

impl<S: Store> Signer<S> {
    /// `root ‖ PUB_SEED`.
    pub fn public_key(&self) -> &[u8] {
        &self.public_key
    }

    /// How many more signatures this signer can make.
    pub fn remaining(&self) -> Result<u64, Error> {
        self.shared.lock()?.0.remaining()
    }

    /// Calls `then` on what hands out the indices.
    pub fn with_counter<T>(&self, then: impl FnOnce(&mut Counter<S>) -> T) -> Result<T, Error> {
        Ok(then(&mut self.shared.lock()?.0))
    }

    /// Builds now the trees that the signature of `index` will need.
    pub fn warm_up(&mut self, index: u64, progress: Progress<'_>) -> Result<(), Error> {
        let (scheme, cache) = (self.seeds.scheme, &mut self.shared.lock()?.1);
        let mut result = Ok(());
        self.seeds.build(self.seeds.settings.compute, progress, &mut |builder| {
            result = self.seeds.check_root(cache, builder);
            for site in scheme.sites(index) {
                cache.root(builder, site, &mut [0; 64][..scheme.n()]);
            }
        });
        result
    }

    /// Reserves the next index, and builds the trees that it will need.
    pub fn prepare(&mut self) -> Result<(), Error> {
        let index = self.shared.lock()?.0.take()?;
        let result = self.warm_up(index.get(), &mut |_| {});
        self.shared.lock()?.0.give_back(index);
        result
    }

    /// The work of `warm_up`.
    pub fn leaves_to_warm_up(&self, index: u64) -> Result<u64, Error> {
        let (scheme, cache) = (self.seeds.scheme, &self.shared.lock()?.1);
        Ok(scheme.sites(index).map(|site| scheme.tree_leaves() - cache.built(site)).sum())
    }

    /// The cache, if it has changed since it was imported or last exported.
    pub fn export_cache(&self) -> Result<Option<Vec<u8>>, Error> {
        let cache = &mut self.shared.lock()?.1;
        Ok(core::mem::take(&mut cache.changed).then(|| cache.export()))
    }

    /// Signs with the next index, and returns it. On failure `signature` holds nothing of use, and
    /// an index that was reserved is kept for the next call.
    pub fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        signature: &mut [u8],
    ) -> Result<u64, Error> {
        let scheme = self.seeds.scheme;
        Error::check_length("signature buffer", scheme.signature_bytes(), signature.len())?;
        options.check_bare()?;
        let mut result = Ok(0);
        // Waiting for rayon under the lock would deadlock if its threads were waiting for the lock.
        let compute = self.seeds.settings.compute.one_thread();
        self.seeds.build(compute, &mut |_| {}, &mut |builder| {
            result = self.sign_next(builder, message, signature);
        });
        result.inspect_err(|_| signature.fill(0))
    }

    fn sign_next(
        &self,
        builder: &mut Builder<'_, '_>,
        message: &mut dyn Message,
        signature: &mut [u8],
    ) -> Result<u64, Error> {
        let (scheme, n) = (self.seeds.scheme, self.seeds.scheme.n());
        let (header, layers) = signature.split_at_mut(scheme.index_bytes + n);
        let index = {
            let (counter, cache) = &mut *self.shared.lock()?;
            self.seeds.check_root(cache, builder)?;
            let index = counter.take()?;
            cache.write(builder, scheme.site(index.get()), layers);
            index
        };

        let (number, r) = header.split_at_mut(scheme.index_bytes);
        number.copy_from_slice(&index.get().to_be_bytes()[8 - scheme.index_bytes..]);
        scrub_after(|| scheme.randomiser(self.seeds.part(1), index.get(), r));
        declassify(r);
        let digest = &mut [0; 64][..n];
        if let Err(error) = scheme.h_msg((r, self.seeds.part(3), index.get()), message, digest) {
            self.shared.lock()?.0.give_back(index);
            return Err(error);
        }
        let spent = index.get();
        self.spend(index, builder, digest, layers);
        Ok(spent)
    }

    /// The one place where a bottom-layer key signs.
    fn spend(&self, index: Index, builder: &mut Builder<'_, '_>, digest: &[u8], layers: &mut [u8]) {
        let (site, wots) = (self.seeds.scheme.site(index.get()), builder.hypertree.wots);
        wots.sign(builder.scheduler, site, digest, &mut layers[..wots.bytes()]);
    }
}
