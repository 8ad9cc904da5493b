//! Secret keys of any set.

use std::fmt;

use hbs_core::PreHash;
use hbs_core::internal::{SphincsScheme, XmssSecret, from_rng, from_system, with_seed};
use hbs_core::rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use crate::set::Scheme;
use crate::store::{Store, Unused};
use crate::{Error, PublicKey, Set, Settings, Signer, format};

pub(crate) enum Material {
    Sphincs(&'static SphincsScheme, Zeroizing<Vec<u8>>),
    Xmss(XmssSecret),
    #[cfg(feature = "hbss")]
    Hbss(crate::few_time::Secret),
}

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
    pub(crate) material: Material,
    pub(crate) settings: Settings,
    pub(crate) prehash: Option<PreHash>,
    /// Tells apart the files that a split makes of one stateful key, and so their states.
    pub(crate) share: [u8; 16],
    /// True until the indices of a new key are handed out.
    fresh: bool,
}

impl SecretKey {
    /// A new key from the operating system's random source.
    pub fn generate(set: &Set, settings: &Settings) -> Result<Self, Error> {
        with_seed(set.seed_bytes(), from_system, |seed| Ok(Self::from_seed(set, seed, settings)))?
    }

    /// A new key from `rng`.
    pub fn from_rng<R>(set: &Set, rng: &mut R, settings: &Settings) -> Result<Self, Error>
    where
        R: TryCryptoRng + ?Sized,
    {
        let fill = |seed: &mut [u8]| from_rng(rng, seed);
        with_seed(set.seed_bytes(), fill, |seed| Ok(Self::from_seed(set, seed, settings)))?
    }

    /// The key of a seed. **A seed does not carry state:** a stateful key made from it counts as
    /// unused, so the seed must never have signed before.
    pub fn from_seed(set: &Set, seed: &[u8], settings: &Settings) -> Result<Self, Error> {
        if settings.extendable && set.family() != "HBSS" {
            return Err(Error::refused(format!("{set} cannot be extended: only HBSS can")));
        }
        let material = match set.scheme {
            Scheme::Sphincs(scheme) => {
                let mut bytes = Zeroizing::new(vec![0; 4 * scheme.n()]);
                scheme.derive(settings.chosen_compute(), seed, &mut bytes)?;
                Material::Sphincs(scheme, bytes)
            }
            Scheme::Xmss(scheme) => {
                let progress = &mut settings.meter(scheme.tree_leaves());
                Material::Xmss(XmssSecret::derive(scheme, seed, settings.xmss, progress)?)
            }
            #[cfg(feature = "hbss")]
            Scheme::Hbss(params) => {
                Material::Hbss(crate::few_time::Secret::derive(params, seed, settings)?)
            }
        };
        Ok(Self { fresh: true, ..Self::new(set, material, settings) })
    }

    /// Reads the raw `SK.seed ‖ SK.prf ‖ PK.seed ‖ PK.root` of a stateless set, and checks the root.
    pub fn from_bytes(set: &Set, bytes: &[u8], settings: &Settings) -> Result<Self, Error> {
        if set.is_stateful() {
            Err(format::foreign_state())
        } else {
            Self::load(set, bytes, settings)
        }
    }

    /// Reads what `as_bytes` gave.
    pub(crate) fn load(set: &Set, bytes: &[u8], settings: &Settings) -> Result<Self, Error> {
        let material = match set.scheme {
            Scheme::Sphincs(scheme) => {
                let mut key = Zeroizing::new(vec![0; 4 * scheme.n()]);
                scheme.import(settings.chosen_compute(), bytes, &mut key)?;
                Material::Sphincs(scheme, key)
            }
            Scheme::Xmss(scheme) => Material::Xmss(XmssSecret::load(scheme, bytes, settings.xmss)?),
            #[cfg(feature = "hbss")]
            Scheme::Hbss(params) => {
                Material::Hbss(crate::few_time::Secret::load(params, bytes, settings)?)
            }
        };
        Ok(Self::new(set, material, settings))
    }

    fn new(set: &Set, material: Material, settings: &Settings) -> Self {
        let (set, settings) = (set.clone(), settings.clone());
        Self { set, material, settings, prehash: None, share: [0; 16], fresh: false }
    }

    /// Reads the contents of a key file, in PEM or DER, with the passphrase of `settings` if it is
    /// encrypted.
    pub fn decode(contents: &[u8], settings: &Settings) -> Result<Self, Error> {
        format::decode_secret(contents, settings)
    }

    /// The contents of a key file, encrypted if the key's settings have a passphrase.
    pub fn to_pem(&self) -> Result<Zeroizing<String>, Error> {
        format::encode_secret(self, &self.share)
    }

    /// The set.
    pub fn set(&self) -> &Set {
        &self.set
    }

    /// The raw secret bytes.
    pub fn as_bytes(&self) -> &[u8] {
        match &self.material {
            Material::Sphincs(_, bytes) => bytes,
            Material::Xmss(secret) => secret.as_bytes(),
            #[cfg(feature = "hbss")]
            Material::Hbss(secret) => &secret.bytes,
        }
    }

    /// What a store knows this key by.
    pub(crate) fn identity(&self) -> Vec<u8> {
        match &self.material {
            Material::Sphincs(_, bytes) => bytes[bytes.len() / 2..].to_vec(),
            Material::Xmss(secret) => secret.public_key(),
            #[cfg(feature = "hbss")]
            Material::Hbss(secret) => secret.key.store_id(),
        }
    }

    /// Whether it certifies successors. See [`Settings::extendable`].
    pub fn is_extendable(&self) -> bool {
        match &self.material {
            #[cfg(feature = "hbss")]
            Material::Hbss(secret) => secret.extendable,
            _ => false,
        }
    }

    /// Passes the contents of its public key file to `sink`. A table is built as it goes.
    pub(crate) fn write_public(
        &self,
        sink: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match &self.material {
            #[cfg(feature = "hbss")]
            Material::Hbss(secret) if self.set.has_table() => {
                sink(&crate::few_time::table::header(&self.set))?;
                let mut sink = |piece: &[u8]| sink(piece).map_err(Error::of_store);
                Ok(secret.key.write_public_key(&mut sink, &mut self.settings.reporter())?)
            }
            _ => self.public_key()?.write(crate::Encoding::Pem, sink),
        }
    }

    /// The public key. The table of an HBSS set is built anew, in memory.
    pub fn public_key(&self) -> Result<PublicKey, Error> {
        let bytes = match &self.material {
            #[cfg(feature = "hbss")]
            Material::Hbss(secret) => secret.public_key()?,
            _ => self.identity(),
        };
        let mut key = PublicKey::from_vec(&self.set, bytes)?;
        key.prehash = self.prehash;
        Ok(key.with_compute(self.settings.chosen_compute()))
    }

    /// All the indices of a stateful key that was just made, to put in a store. This works once,
    /// and never for a key that was read.
    pub fn take_indices(&mut self) -> Result<Unused, Error> {
        let capacity = match &self.material {
            #[cfg(feature = "hbss")]
            Material::Hbss(secret) => Some(secret.counts()),
            _ => self.set.capacity(),
        };
        let capacity = capacity.filter(|_| std::mem::take(&mut self.fresh));
        let cause = "only a new stateful key has indices to hand out, and only once";
        Ok(Unused::new(self.identity(), 0..capacity.ok_or_else(|| Error::refused(cause))?))
    }

    /// The signer of a stateless key.
    pub fn into_signer(self) -> Result<Signer, Error> {
        Signer::new(self, None, None)
    }

    /// The signer of a stateful key, with the store that holds its unused indices.
    pub fn into_signer_with(self, store: impl Store + Send + 'static) -> Result<Signer, Error> {
        Signer::new(self, Some(Box::new(store)), None)
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("set", &self.set).finish_non_exhaustive()
    }
}
