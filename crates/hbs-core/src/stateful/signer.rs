//! Making keys and signing, for any set.

use alloc::{boxed::Box, vec::Vec};

use hbs_lanes::declassify;
use zeroize::Zeroizing;

use super::cache::Cache;
use super::counter::{Counter, Index, Lock};
use super::scheme::Stateful;
use super::settings::Settings;
use super::store::Store;
use super::trees::Trees;
use crate::error::Error;
use crate::hash::address::Site;
use crate::message::options::Options;
use crate::message::source::Message;
use crate::parts::kept::Progress;
use crate::parts::wots::Request;
use crate::system::compute::Compute;

/// The unchanging part of a key: its seed, and then the root of its top tree.
struct Seeds {
    scheme: Box<dyn Stateful>,
    bytes: Zeroizing<Vec<u8>>,
    settings: Settings,
}

impl Seeds {
    fn trees(&self, compute: Compute) -> Trees<'_> {
        Trees { scheme: &*self.scheme, secret_key: &self.bytes, compute }
    }
}

/// Makes sure of the top tree. A damaged key would otherwise spend indices on bad signatures.
fn check_root(trees: Trees<'_>, cache: &mut Cache, progress: Progress<'_>) -> Result<(), Error> {
    let root = &mut [0; 64][..trees.scheme.n()];
    cache.root(trees, trees.scheme.top(), progress, root)?;
    (trees.secret_key[trees.scheme.seed_bytes()..] == *root).then_some(()).ok_or(Error::InvalidKey)
}

/// A key that has no store yet, and so cannot sign.
pub struct Secret {
    seeds: Seeds,
    cache: Cache,
}

impl Secret {
    /// `XMSS_keyGen` and `XMSSMT_keyGen` (RFC 8391, algorithms 10 and 15), or the key generation of
    /// LMS and HSS (RFC 8554, sections 5.2, 5.3 and 6.1).
    pub fn derive(
        scheme: &(dyn Stateful + 'static),
        seed: &[u8],
        settings: Settings,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        Error::check_length("seed", scheme.seed_bytes(), seed.len())?;
        let root = &mut [0; 64][..scheme.n()];
        let mut key = Self::load(scheme, &Zeroizing::new([seed, root].concat()), settings)?;
        key.cache.root(key.seeds.trees(settings.compute), scheme.top(), progress, root)?;
        key.seeds.bytes[seed.len()..].copy_from_slice(root);
        Ok(key)
    }

    /// Reads a seed and its root. The root is checked before the first signature.
    pub fn load(
        scheme: &(dyn Stateful + 'static),
        bytes: &[u8],
        settings: Settings,
    ) -> Result<Self, Error> {
        Error::check_length("secret key", scheme.seed_bytes() + scheme.n(), bytes.len())?;
        let cache = Cache::new(scheme.layers(), settings.budget, settings.ahead);
        let mut bytes = Zeroizing::new(bytes.to_vec());
        declassify(&mut bytes[scheme.secret_bytes()..]);
        Ok(Self { seeds: Seeds { scheme: scheme.boxed(), bytes, settings }, cache })
    }

    /// The secret bytes that `load` reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.seeds.bytes
    }

    /// The raw public key.
    pub fn public_key(&self) -> Vec<u8> {
        self.seeds.scheme.public_key(&self.seeds.bytes)
    }

    /// The parameter set.
    pub fn scheme(&self) -> &(dyn Stateful + 'static) {
        &*self.seeds.scheme
    }

    /// Takes a cache from `Signer::export_cache` that the caller has authenticated.
    pub fn import_cache(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.cache.import(&*self.seeds.scheme, bytes)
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
    /// The raw public key.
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
        let trees = self.seeds.trees(self.seeds.settings.compute);
        let cache = &mut self.shared.lock()?.cache;
        check_root(trees, cache, progress)?;
        trees
            .scheme
            .key_pairs(index)
            .try_for_each(|site| cache.whole(trees, site, progress).map(drop))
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
        let (scheme, cache) = (&self.seeds.scheme, &self.shared.lock()?.cache);
        let missing = |site: Site| (1 << scheme.tree(site.layer).height) - cache.built(site);
        Ok(scheme.key_pairs(index).map(missing).sum())
    }

    /// The cache, if it has changed since it was imported or last exported.
    pub fn export_cache(&self) -> Result<Option<Vec<u8>>, Error> {
        self.shared.lock()?.cache.export()
    }

    /// Signs with the next index.
    pub fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        self.spend(alloc::vec![(self.begin(message, options, signature)?, signature)]);
        Ok(())
    }

    /// `XMSS_sign` and `XMSSMT_sign` (RFC 8391, algorithms 12 and 16), or the signing of LMS and HSS
    /// (RFC 8554, algorithm 3, and sections 5.4.1 and 6.2), up to the one-time signature, which
    /// [`spend`](Self::spend) adds.
    ///
    /// On failure `signature` holds nothing of use, and an index that was reserved is kept for the
    /// next call.
    pub fn begin(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        signature: &mut [u8],
    ) -> Result<Begun, Error> {
        let trees @ Trees { scheme, secret_key, .. } = self.trees_on_one_thread();
        Error::check_length("signature buffer", scheme.signature_bytes(), signature.len())?;
        options.check_bare()?;
        let mut begin = || {
            let mut begun = Begun { index: self.take_index(trees, signature)?, digest: [0; 64] };
            let (index, digest) = (begun.index(), &mut begun.digest[..scheme.n()]);
            if let Err(error) = scheme.hash_message(secret_key, index, message, signature, digest) {
                self.shared.lock()?.counter.give_back(begun.index);
                return Err(error);
            }
            Ok(begun)
        };
        begin().inspect_err(|_| signature.fill(0))
    }

    /// Completes up to [`Begun::BATCH`] signatures that this signer has begun, side by side. This is
    /// the one place where a key pair of the bottom layer signs.
    pub fn spend(&self, mut batch: Vec<(Begun, &mut [u8])>) {
        assert!(batch.len() <= Begun::BATCH);
        let trees = self.trees_on_one_thread();
        let tree = trees.scheme.tree(0);
        let mut requests = Vec::from_iter(batch.iter_mut().map(|(begun, signature)| {
            let site = tree.key_pair(0, begun.index());
            Request { site, value: &begun.digest[..tree.n], signature }
        }));
        for of_one_tree in requests.chunk_by_mut(|a, b| a.site.tree == b.site.tree) {
            trees.sign_once(of_one_tree);
        }
    }

    /// Waiting for rayon under the lock would deadlock if its threads were waiting for the lock.
    fn trees_on_one_thread(&self) -> Trees<'_> {
        self.seeds.trees(self.seeds.settings.compute.one_thread())
    }

    /// Takes the next index, and writes the parts of its signature that need no message.
    fn take_index(&self, trees: Trees<'_>, signature: &mut [u8]) -> Result<Index, Error> {
        let Shared { counter, cache } = &mut *self.shared.lock()?;
        check_root(trees, cache, &mut |_| {})?;
        let index = counter.take()?;
        if let Err(error) = cache.presign(trees, index.get(), signature) {
            counter.give_back(index);
            return Err(error);
        }
        Ok(index)
    }
}

/// A signature that has its index, and lacks only the one-time signature of its digest.
pub struct Begun {
    index: Index,
    digest: [u8; 64],
}

impl Begun {
    /// How many are worth completing together.
    pub const BATCH: usize = 64;

    /// The number of its one-time key.
    pub fn index(&self) -> u64 {
        self.index.get()
    }
}
