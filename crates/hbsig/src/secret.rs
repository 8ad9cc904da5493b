//! Secret keys of any set.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use hbs_core::PreHash;
use hbs_core::internal::{from_rng, from_system, with_seed};
use hbs_core::rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use crate::cache::CacheFile;
use crate::error::Error;
use crate::fingerprint::{Fingerprint, Sink};
use crate::format::{self, Encoding, PublicRecord, SecretRecord, Share};
use crate::public::PublicKey;
use crate::scheme::{self, Indices, Material, Secret};
use crate::set::Set;
use crate::settings::Settings;
use crate::store::{KeyFacts, Origin, Unused};

/// A secret key, which knows its set. It is wiped on drop.
///
/// A stateful key cannot sign without the store that holds its unused indices.
///
/// ```
/// use hbsig::{Options, SecretKey, Settings};
///
/// let key = SecretKey::generate(&"Ascon-Sign-128f-simple".parse()?, &Settings::new())?;
/// let public = key.public_key()?;
/// let signature = key.into_signer()?.sign(b"hello", &Options::new())?;
/// public.verify(b"hello", &signature, &Options::new())?;
/// # Ok::<(), hbsig::Error>(())
/// ```
pub struct SecretKey {
    pub(crate) set: Set,
    pub(crate) inner: Box<dyn Secret>,
    pub(crate) settings: Settings,
    pub(crate) prehash: Option<PreHash>,
    pub(crate) share: Share,
    fresh: Fresh,
    /// Whether its seed was drawn for it, and so has never signed.
    is_random: bool,
}

/// Whether a new key still has its indices to hand out.
#[derive(Clone, Default)]
struct Fresh(Arc<AtomicBool>);

impl Origin for Fresh {
    fn put_back(&self, _: &[u8], _: Range<u64>) -> bool {
        self.0.store(true, SeqCst);
        true
    }

    /// A key that does not get its indices back has none to hand out.
    fn retire(&self, _: &[u8], _: &[Range<u64>]) {}
}

impl SecretKey {
    /// A new key from the operating system's random source.
    pub fn generate(set: &Set, settings: &Settings) -> Result<Self, Error> {
        Self::drawn(set, from_system, settings)
    }

    /// A new key from `rng`.
    pub fn from_rng<R>(set: &Set, rng: &mut R, settings: &Settings) -> Result<Self, Error>
    where
        R: TryCryptoRng + ?Sized,
    {
        Self::drawn(set, |seed| from_rng(rng, seed), settings)
    }

    fn drawn(
        set: &Set,
        fill: impl FnOnce(&mut [u8]) -> Result<(), hbs_core::Error>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let key =
            with_seed(set.seed_bytes(), fill, |seed| Ok(Self::from_seed(set, seed, settings)))??;
        Ok(Self { is_random: true, ..key })
    }

    /// The key of a seed. A seed does not say which indices have signed, so the files of a stateful
    /// one sign only after a [claim](crate::KeyFile::claim).
    pub fn from_seed(set: &Set, seed: &[u8], settings: &Settings) -> Result<Self, Error> {
        if settings.extendable && !set.can_extend() {
            return Err(Error::refused(match set.is_few_time() {
                true => "this set makes one signature, too few to extend".into(),
                false => format!("{set} cannot be extended: only HBSS can"),
            }));
        }
        let key = Self::new(set, Material::Seed(seed), settings.clone())?;
        Ok(Self { fresh: Fresh(Arc::new(true.into())), ..key })
    }

    /// Reads the raw `SK.seed ‖ SK.prf ‖ PK.seed ‖ PK.root` of a stateless set, and checks the root.
    pub fn from_bytes(set: &Set, bytes: &[u8], settings: &Settings) -> Result<Self, Error> {
        if set.is_stateful() {
            return Err(format::foreign_state());
        }
        let key = Self::from_record(&SecretRecord::new(set.clone(), bytes), None, settings)?;
        Ok(Self { inner: key.inner.checked()?, ..key })
    }

    /// Reads the contents of a key file, in PEM or DER, with the passphrase of `settings` if it is
    /// encrypted.
    pub fn decode(contents: &[u8], settings: &Settings) -> Result<Self, Error> {
        Self::from_record(
            &format::decode_secret(contents, settings.chosen_passphrase())?,
            None,
            settings,
        )
    }

    pub(crate) fn from_record(
        record: &SecretRecord,
        cache: Option<&CacheFile>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let &SecretRecord { ref set, ref bytes, prehash, extendable, share, .. } = record;
        let settings = settings.clone().extendable(extendable);
        let key = Self::new(set, Material::Stored(bytes, cache), settings)?;
        if record.public_key.is_some() && record.public_key != Some(key.inner.public_key()?) {
            return Err(hbs_core::Error::InvalidKey.into());
        }
        Ok(Self { prehash, share, ..key })
    }

    fn new(set: &Set, from: Material<'_>, settings: Settings) -> Result<Self, Error> {
        let (inner, set, fresh) =
            (scheme::secret(set, from, &settings)?, set.clone(), Fresh::default());
        Ok(Self { set, inner, settings, prehash: None, share: [0; 16], fresh, is_random: false })
    }

    pub(crate) fn record(&self) -> SecretRecord {
        let (prehash, extendable) = (self.prehash, self.is_extendable());
        SecretRecord { prehash, extendable, ..SecretRecord::new(self.set.clone(), self.as_bytes()) }
    }

    /// The contents of a key file, encrypted if the key's settings have a passphrase.
    pub fn to_pem(&self) -> Result<Zeroizing<String>, Error> {
        self.pem_of_share(self.share)
    }

    pub(crate) fn pem_of_share(&self, share: Share) -> Result<Zeroizing<String>, Error> {
        format::encode_secret(
            &SecretRecord { share, ..self.record() },
            self.settings.chosen_passphrase(),
        )
    }

    /// The set.
    pub fn set(&self) -> &Set {
        &self.set
    }

    /// The raw secret bytes.
    pub fn as_bytes(&self) -> &[u8] {
        self.inner.as_bytes()
    }

    /// What a store knows a stateful key by.
    pub fn store_id(&self) -> Result<Vec<u8>, Error> {
        let indices = self.inner.indices();
        Ok(indices.ok_or_else(|| Error::refused(format!("{} has no state", self.set)))?.store_id)
    }

    /// Whether its signer will first have to build a tall tree, for want of a cache file.
    pub fn lacks_cache(&self) -> bool {
        self.inner.lacks_cache()
    }

    /// Whether it certifies successors. See [`Settings::extendable`].
    pub fn is_extendable(&self) -> bool {
        self.settings.extendable
    }

    /// Passes the contents of its public key file to `sink`. A table is built as it goes.
    pub(crate) fn write_public(&self, sink: Sink<'_>) -> Result<(), Error> {
        if !self.set.has_table() {
            return self.public_key()?.write(Encoding::Pem, sink);
        }
        sink(&format::table_header(&self.set))?;
        self.inner.write_public_key(sink, &self.settings)
    }

    /// The public key. The table of an HBSS set is built anew, in memory.
    pub fn public_key(&self) -> Result<PublicKey, Error> {
        let (set, bytes) = (self.set.clone(), self.inner.public_key()?);
        let record = PublicRecord { set, bytes, prehash: self.prehash, certificate: None };
        Ok(PublicKey::from_record(record)?.with_compute(self.settings.chosen_compute()))
    }

    /// The fingerprint of the public key. The table of an HBSS set is built anew, and not kept.
    pub fn fingerprint(&self) -> Result<Fingerprint, Error> {
        let name = self.set.key_name();
        Fingerprint::of(name, |sink| self.inner.write_public_key(sink, &self.settings))
    }

    /// All the indices of a stateful key that was just made, to put in a store. This works once,
    /// and never for a key that was read.
    pub fn take_indices(&mut self) -> Result<Unused, Error> {
        let indices = self.inner.indices().filter(|_| self.fresh.0.swap(false, SeqCst));
        let cause = "only a new stateful key has indices to hand out, and only once";
        let indices = indices.ok_or_else(|| Error::refused(cause))?;
        let origin = Box::new(self.fresh.clone());
        let mut unused = Unused::new(indices.store_id, 0..indices.count, Some(origin));
        unused.needs_claim = !self.is_random;
        Ok(unused)
    }

    /// What journals need to know of a stateful key.
    pub(crate) fn facts(&self, fingerprint: Option<Fingerprint>) -> Option<KeyFacts> {
        // The name of an HBSS set may say how it is cached, which changes no key.
        let name = if self.set.is_few_time() { self.set.key_name() } else { self.set.name() };
        let set = format!("{name}{}", if self.is_extendable() { ", extendable" } else { "" });
        let facts = |indices: Indices| KeyFacts {
            seed: indices.seed,
            set,
            capacity: indices.count,
            fingerprint,
        };
        self.inner.indices().map(facts)
    }

    /// The fingerprint of a table takes as long as making the key. Such a key has no other use for
    /// its cache, so it is kept there.
    pub(crate) fn cached_fingerprint(
        &self,
        cache: Option<&CacheFile>,
    ) -> Result<Fingerprint, Error> {
        let Some(cache) = cache.filter(|_| self.set.has_table()) else { return self.fingerprint() };
        match cache.load(32).and_then(|bytes| bytes.try_into().ok()) {
            Some(bytes) => Ok(Fingerprint(bytes)),
            None => self.fingerprint().inspect(|found| drop(cache.save(&[found.as_bytes()]))),
        }
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("set", &self.set).finish_non_exhaustive()
    }
}
