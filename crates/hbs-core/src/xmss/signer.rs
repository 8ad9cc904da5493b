//! Making keys and signing, for any set.

use alloc::vec::Vec;

use hbs_lanes::declassify;
use zeroize::Zeroizing;

use super::cache::Cache;
use super::scheme::{HMsgKey, Scheme};
use super::settings::Settings;
use crate::engine::{Builder, Engine, scrub_after};
use crate::kept::Progress;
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

    fn sk_seed(&self) -> &[u8] {
        self.part(0)
    }

    fn sk_prf(&self) -> &[u8] {
        self.part(1)
    }

    fn pub_seed(&self) -> &[u8] {
        self.part(2)
    }

    fn root(&self) -> &[u8] {
        self.part(3)
    }

    /// Runs `job` with the kernels of this key.
    fn build<T>(
        &self,
        compute: Compute,
        mut job: impl FnMut(&mut Builder<'_, '_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut result = None;
        Engine::new(self.scheme.runner, compute, self.pub_seed(), Some(self.sk_seed()))
            .build(&mut |builder| result = Some(job(builder)));
        result.expect("an engine runs its job")
    }

    /// Makes sure of the top tree. A damaged key would otherwise spend indices on bad signatures.
    fn check_root(
        &self,
        cache: &mut Cache,
        builder: &mut Builder<'_, '_>,
        progress: Progress<'_>,
    ) -> Result<(), Error> {
        let root = &mut [0; 64][..self.scheme.n()];
        cache.root(builder, self.scheme.hypertree.top(), progress, root)?;
        (root == self.root()).then_some(()).ok_or(Error::InvalidKey)
    }
}

/// A key that has no store yet, and so cannot sign.
pub struct Secret {
    seeds: Seeds,
    cache: Cache,
}

impl Secret {
    /// `XMSS_keyGen` and `XMSSMT_keyGen` (RFC 8391, algorithms 10 and 15), from
    /// `SK_SEED ‖ SK_PRF ‖ PUB_SEED`.
    pub fn derive(
        scheme: &'static Scheme,
        seed: &[u8],
        settings: Settings,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        Error::check_length("seed", scheme.seed_bytes(), seed.len())?;
        let root = &mut [0; 64][..scheme.n()];
        let mut key = Self::load(scheme, &Zeroizing::new([seed, root].concat()), settings)?;
        let top = scheme.hypertree.top();
        key.seeds
            .build(settings.compute, |builder| key.cache.root(builder, top, progress, root))?;
        key.seeds.bytes[seed.len()..].copy_from_slice(root);
        Ok(key)
    }

    /// Reads a seed and its root. The root is checked before the first signature.
    pub fn load(scheme: &'static Scheme, bytes: &[u8], settings: Settings) -> Result<Self, Error> {
        Error::check_length("secret key", scheme.secret_key_bytes(), bytes.len())?;
        let cache = Cache::new(scheme.hypertree, settings.budget, settings.ahead);
        let mut bytes = Zeroizing::new(bytes.to_vec());
        declassify(&mut bytes[2 * scheme.n()..]);
        Ok(Self { seeds: Seeds { scheme, bytes, settings }, cache })
    }

    /// The secret bytes that `load` reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.seeds.bytes
    }

    /// `root ‖ PUB_SEED`.
    pub fn public_key(&self) -> Vec<u8> {
        [self.seeds.root(), self.seeds.pub_seed()].concat()
    }

    /// Takes a cache from `Signer::export_cache` that the caller has authenticated.
    pub fn import_cache(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.cache.import(bytes)
    }

    /// Joins the key with its store.
    pub fn into_signer<S: Store>(self, store: S) -> Signer<S> {
        let public_key = self.public_key();
        let mut counter = Counter::new(store, &public_key, self.seeds.scheme.capacity());
        counter.block = self.seeds.settings.block;
        let shared = Lock::new(Shared { counter, cache: self.cache });
        Signer { seeds: self.seeds, public_key, shared }
    }
}

/// What a signature changes. Both are under one lock, so that the cache meets the indices in order.
struct Shared<S> {
    counter: Counter<S>,
    cache: Cache,
}

/// A key with its store.
pub struct Signer<S> {
    seeds: Seeds,
    public_key: Vec<u8>,
    shared: Lock<Shared<S>>,
}

impl<S: Store> Signer<S> {
    /// `root ‖ PUB_SEED`.
    pub fn public_key(&self) -> &[u8] {
        &self.public_key
    }

    /// How many more signatures this signer can make.
    pub fn remaining(&self) -> Result<u64, Error> {
        self.shared.lock()?.counter.remaining()
    }

    /// Calls `then` on what hands out the indices.
    pub fn with_counter<T>(&self, then: impl FnOnce(&mut Counter<S>) -> T) -> Result<T, Error> {
        Ok(then(&mut self.shared.lock()?.counter))
    }

    /// Builds now the trees that the signature of `index` will need.
    pub fn warm_up(&mut self, index: u64, progress: Progress<'_>) -> Result<(), Error> {
        let (seeds, cache) = (&self.seeds, &mut self.shared.lock()?.cache);
        seeds.build(seeds.settings.compute, |builder| {
            seeds.check_root(cache, builder, progress)?;
            let mut sites = seeds.scheme.key_pairs(index);
            sites.try_for_each(|site| cache.whole(builder, site, progress).map(drop))
        })
    }

    /// Reserves the next index, and builds the trees that it will need.
    pub fn prepare(&mut self) -> Result<(), Error> {
        let index = self.shared.lock()?.counter.take()?;
        let result = self.warm_up(index.get(), &mut |_| {});
        self.shared.lock()?.counter.give_back(index);
        result
    }

    /// How many leaves `warm_up` would build.
    pub fn leaves_to_warm_up(&self, index: u64) -> Result<u64, Error> {
        let (scheme, cache) = (self.seeds.scheme, &self.shared.lock()?.cache);
        Ok(scheme.key_pairs(index).map(|site| scheme.tree_leaves() - cache.built(site)).sum())
    }

    /// The cache, if it has changed since it was imported or last exported.
    pub fn export_cache(&self) -> Result<Option<Vec<u8>>, Error> {
        self.shared.lock()?.cache.export()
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
        // Waiting for rayon under the lock would deadlock if its threads were waiting for the lock.
        let compute = self.seeds.settings.compute.one_thread();
        let result =
            self.seeds.build(compute, |builder| self.sign_next(builder, message, signature));
        result.inspect_err(|_| signature.fill(0))
    }

    /// `XMSS_sign` and `XMSSMT_sign` (RFC 8391, algorithms 12 and 16).
    fn sign_next(
        &self,
        builder: &mut Builder<'_, '_>,
        message: &mut dyn Message,
        signature: &mut [u8],
    ) -> Result<u64, Error> {
        let (scheme, n) = (self.seeds.scheme, self.seeds.scheme.n());
        let (header, sig_ht) = signature.split_at_mut(scheme.index_bytes + n);
        let index = self.take_index(builder, sig_ht)?;
        let number = index.get();

        let (idx_sig, r) = header.split_at_mut(scheme.index_bytes);
        idx_sig.copy_from_slice(&number.to_be_bytes()[8 - scheme.index_bytes..]);
        scrub_after(|| (scheme.randomiser)(self.seeds.sk_prf(), number, r));
        declassify(r);
        let key = HMsgKey { r, root: self.seeds.root(), index: number };
        let digest = &mut [0; 64][..n];
        if let Err(error) = (scheme.h_msg)(key, message, digest) {
            self.shared.lock()?.counter.give_back(index);
            return Err(error);
        }
        self.spend(index, builder, digest, sig_ht);
        Ok(number)
    }

    /// Takes the next index, and writes the parts of its signature that need no message.
    fn take_index(&self, builder: &mut Builder<'_, '_>, sig_ht: &mut [u8]) -> Result<Index, Error> {
        let Shared { counter, cache } = &mut *self.shared.lock()?;
        self.seeds.check_root(cache, builder, &mut |_| {})?;
        let index = counter.take()?;
        let site = self.seeds.scheme.hypertree.key_pair(0, index.get());
        if let Err(error) = cache.presign(builder, site, sig_ht) {
            counter.give_back(index);
            return Err(error);
        }
        Ok(index)
    }

    /// This is the one place where a key pair of the bottom layer signs.
    fn spend(&self, index: Index, builder: &mut Builder<'_, '_>, digest: &[u8], sig_ht: &mut [u8]) {
        let hypertree = &self.seeds.scheme.hypertree;
        let (site, wots) = (hypertree.key_pair(0, index.get()), hypertree.xmss.wots);
        wots.sign(builder.scheduler, site, digest, &mut sig_ht[..wots.bytes()]);
    }
}
