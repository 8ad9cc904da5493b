//! Public keys of any set.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use hbs_core::internal::{Verifier, make_room};
use hbs_core::{Compute, Message, Options, PreHash};
use sha2::{Digest, Sha256};

use crate::error::{About, Error};
use crate::fingerprint::{Fingerprint, Sink};
use crate::format::{self, Certificate, Encoding, Opened, PublicRecord};
use crate::prehash::{as_key_demands, check_demand};
#[cfg(feature = "hbss")]
use crate::scheme::few_time::FewTimePublic;
use crate::set::{BARE_KEY_PREFIX, Scheme, Set};
use crate::settings::Settings;

/// A public key, which knows its set.
///
/// Two are equal if they have the same set, bytes and pre-hash, wherever those are kept.
#[derive(Clone)]
pub struct PublicKey {
    set: Set,
    inner: Arc<Inner>,
    prehash: Option<PreHash>,
    /// It binds the key to its dates, and to pure or to pre-hashed signatures.
    certificate: Option<Arc<Certificate>>,
    pub(crate) compute: Compute,
    remembered: Arc<Remembered>,
}

enum Inner {
    /// The seed and the root of SPHINCS+, XMSS or LMS.
    Root(Vec<u8>),
    #[cfg(feature = "hbss")]
    FewTime(Box<FewTimePublic>),
}

impl Inner {
    /// The raw key, unless it stays in its file.
    fn in_memory(&self) -> Option<&[u8]> {
        match self {
            Self::Root(bytes) => Some(bytes),
            #[cfg(feature = "hbss")]
            Self::FewTime(key) => key.in_memory(),
        }
    }

    fn write(&self, sink: Sink<'_>) -> Result<(), Error> {
        match self {
            Self::Root(bytes) => sink(bytes),
            #[cfg(feature = "hbss")]
            Self::FewTime(key) => key.write(sink),
        }
    }
}

/// What takes a reading of the whole key, which may be a table of gigabytes in a file.
#[derive(Default)]
struct Remembered {
    fingerprint: OnceLock<Fingerprint>,
    table: OnceLock<Vec<u8>>,
}

impl PublicKey {
    /// Reads a raw key of `set`. An XMSS key may start with the number of that set, and the key of
    /// one LMS tree may be bare. A set too small to be secure is refused.
    pub fn from_bytes(set: &Set, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(set, bytes, &Settings::new())
    }

    /// `from_bytes`, with the kernels and the allowance for insecure sets of `settings`.
    pub fn from_bytes_with(set: &Set, bytes: &[u8], settings: &Settings) -> Result<Self, Error> {
        Self::from_record(PublicRecord::new(set.clone(), bytes))?.under(settings)
    }

    pub(crate) fn from_record(record: PublicRecord) -> Result<Self, Error> {
        let PublicRecord { set, mut bytes, prehash, certificate } = record;
        if let Some(number) = set.number()
            && bytes.len() as u64 == 4 + set.public_key_bytes()
            && !bytes.drain(..4).eq(number.to_be_bytes())
        {
            return Err(Error::format(format!("the key's number is not that of {set}")));
        }
        if set.has_bare_forms() && bytes.len() as u64 + 4 == set.public_key_bytes() {
            bytes.splice(..0, BARE_KEY_PREFIX);
        }
        let expected = set.public_key_bytes().try_into().unwrap_or(usize::MAX);
        hbs_core::Error::check_length("public key", expected, bytes.len())?;
        let inner = match set.scheme() {
            #[cfg(feature = "hbss")]
            Scheme::Hbss(params) => Inner::FewTime(FewTimePublic::in_bytes(*params, bytes)?.into()),
            _ if set.verifier().is_some_and(|scheme| scheme.owns(&bytes)) => Inner::Root(bytes),
            _ => {
                return Err(Error::Format(match Set::of_key(&bytes) {
                    Some(other) => format!("this is a key of {other}, not of {set}"),
                    None => "the key does not start with the levels and types of LMS".into(),
                }));
            }
        };
        Ok(Self {
            prehash,
            certificate: certificate.map(Arc::new),
            ..Self::new(set.of_public_keys(), inner)
        })
    }

    fn new(set: Set, inner: Inner) -> Self {
        let (inner, compute, remembered) = (Arc::new(inner), Compute::new(), Arc::default());
        Self { set, inner, prehash: None, certificate: None, compute, remembered }
    }

    /// Reads the contents of a key file, in PEM or DER, or takes the key of an X.509 certificate.
    /// A raw key of LMS or HSS will do too, since it tells its set. A set too small to be secure is refused.
    pub fn decode(contents: &[u8]) -> Result<Self, Error> {
        if let Some((set, table)) = format::split_table(contents)? {
            check_table(&set, table.len() as u64)?;
        }
        Self::from_record(format::decode_public(contents)?)?.under(&Settings::new())
    }

    /// `decode` on a file. The table of an HBSS set stays there, and is read by offset.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &Settings::new())
    }

    /// `open`, with the kernels and the allowance for insecure sets of `settings`.
    pub fn open_with(path: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        Self::from_opened(Opened::open(path.as_ref())?, settings)
    }

    /// `open_with`, for a file that is open already.
    pub fn from_opened(opened: Opened, settings: &Settings) -> Result<Self, Error> {
        let path = opened.path.clone();
        Self::read(opened).and_then(|key| key.under(settings)).about(&path)
    }

    fn read(opened: Opened) -> Result<Self, Error> {
        #[cfg(feature = "hbss")]
        if let Some((set, table)) = format::split_table(opened.head())?
            && let Scheme::Hbss(params) = *set.scheme()
        {
            let metadata = opened.file.metadata()?;
            if !metadata.is_file() {
                return Err(Error::refused(
                    "a table is read by offset, so it cannot come from a pipe",
                ));
            }
            let read = std::io::Seek::stream_position(&mut &opened.file)?;
            let start = read.saturating_sub(table.len() as u64);
            check_table(&set, metadata.len().saturating_sub(start))?;
            let key = FewTimePublic::in_file(params, opened.file, start)?;
            return Ok(Self::new(set, Inner::FewTime(key.into())));
        }
        Self::from_record(format::decode_public(opened.head())?)
    }

    /// The key on the kernels of `settings`, unless its set is too weak for them.
    pub(crate) fn under(self, settings: &Settings) -> Result<Self, Error> {
        crate::scheme::check_strength(&self.set, settings)?;
        Ok(self.with_compute(settings.chosen_compute()))
    }

    /// Verifies the chain file of an extendable HBSS key. The result takes the signatures of this
    /// key and of every successor in the chain, which start with the number of their epoch.
    pub fn with_chain(self, path: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        let path = path.as_ref();
        self.with_chain_in(File::open(path).about(path)?, settings).about(path)
    }

    /// `with_chain`, for a file that is open already.
    #[cfg_attr(not(feature = "hbss"), expect(unused_variables))]
    pub fn with_chain_in(self, file: File, settings: &Settings) -> Result<Self, Error> {
        #[cfg(feature = "hbss")]
        if let Inner::FewTime(key) = &*self.inner {
            let key = key.with_chain(file, self.compute, settings)?;
            return Ok(Self { inner: Inner::FewTime(key.into()).into(), ..self });
        }
        Err(Error::refused(format!("{} has no chain", self.set)))
    }

    /// The key in another form. See `write` for a large table.
    pub fn encode(&self, encoding: Encoding) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        if self.set.has_table() && matches!(encoding, Encoding::Pem | Encoding::Raw) {
            let header = format::table_header(&self.set).len() as u64;
            make_room(
                &mut bytes,
                (header + self.set.public_key_bytes()).try_into().unwrap_or(usize::MAX),
            )?;
        }
        self.write(encoding, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(bytes)
    }

    /// The text of a key file, which `decode` reads. A table has none: its file is binary.
    pub fn to_pem(&self) -> Result<String, Error> {
        if self.set.has_table() {
            return Err(Error::refused(format!(
                "a key of {} is a table, which has no PEM",
                self.set
            )));
        }
        Ok(String::from_utf8(self.encode(Encoding::Pem)?).expect("PEM is ASCII"))
    }

    /// Passes the key in another form to `sink`, in pieces.
    pub fn write(
        &self,
        encoding: Encoding,
        sink: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let set = &self.set;
        match encoding {
            Encoding::Raw if set.has_table() => self.inner.write(sink),
            Encoding::Pem if set.has_table() => {
                sink(&format::table_header(set)).and_then(|()| self.inner.write(sink))
            }
            _ => sink(&format::encode_public(set, self.prehash, self.short_bytes(), encoding)?),
        }
    }

    /// The set. That of an HSS key names only what the key tells, as `HSS-SHA256_M32_H10_W4_L2` does.
    pub fn set(&self) -> &Set {
        &self.set
    }

    /// The raw key, without the number that starts an XMSS key.
    ///
    /// A table that stayed in its file is loaded by this call, which is all that can fail.
    /// [`fingerprint`](Self::fingerprint), `==` and [`write`](Self::write) take no such memory.
    pub fn as_bytes(&self) -> Result<&[u8], Error> {
        match self.inner.in_memory().or(self.remembered.table.get().map(Vec::as_slice)) {
            Some(bytes) => Ok(bytes),
            None => self
                .encode(Encoding::Raw)
                .map(|bytes| &self.remembered.table.get_or_init(|| bytes)[..]),
        }
    }

    /// The certificate that it came from. Outside its dates, the key verifies nothing.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_deref()
    }

    /// The bytes of a key that is no table.
    fn short_bytes(&self) -> &[u8] {
        self.inner.in_memory().filter(|_| !self.set.has_table()).unwrap_or_default()
    }

    /// What the key is known by, in whatever form it is stored. Only reading a table can fail.
    pub fn fingerprint(&self) -> Result<Fingerprint, Error> {
        if let Some(known) = self.remembered.fingerprint.get() {
            return Ok(*known);
        }
        let found = Fingerprint::of(self.set.key_name(), |sink| self.inner.write(sink))?;
        Ok(*self.remembered.fingerprint.get_or_init(|| found))
    }

    /// The hash that the key's HashSLH-DSA identifier names, if it has one. Such a key hashes each
    /// message first.
    pub fn prehash(&self) -> Option<PreHash> {
        self.prehash
    }

    /// The same key on other kernels.
    #[must_use]
    pub fn with_compute(self, compute: Compute) -> Self {
        Self { compute, ..self }
    }

    /// Refuses options that no signature of this key can have. RFC 9909 forbids a pre-hash under a
    /// certificate for pure signatures.
    pub fn check_options(&self, options: &Options<'_>) -> Result<(), Error> {
        options.check(self.set.takes_context())?;
        self.certificate().map_or(Ok(()), Certificate::check_dates)?;
        if self.certificate.is_some() && self.prehash.is_none() && options.prehash().is_some() {
            let cause = "this certificate is for pure signatures, and verifies no pre-hashed one";
            return Err(Error::refused(cause));
        }
        check_demand(self.prehash, options)
    }

    /// What a store knows a stateful key by.
    pub fn store_id(&self) -> Result<Vec<u8>, Error> {
        match &*self.inner {
            _ if !self.set.is_stateful() => {
                Err(Error::refused(format!("{} has no state", self.set)))
            }
            Inner::Root(bytes) => Ok(bytes.clone()),
            #[cfg(feature = "hbss")]
            Inner::FewTime(key) => key.store_id(),
        }
    }

    /// Why a signature cannot be valid under this HBSS key with its chain, or without one.
    #[cfg(feature = "hbss")]
    pub fn chain_mismatch(&self, signature: &[u8]) -> Option<String> {
        if let Inner::FewTime(key) = &*self.inner { key.chain_mismatch(signature) } else { None }
    }

    /// The one-time keys that a valid signature of LMS or XMSS uses, one for each level. Each is a
    /// digest that names the key, and a digest of what it wrote.
    ///
    /// If two valid signatures have the same first digest with different second ones, that key has
    /// signed two values, and others may be able to forge.
    pub fn one_time_keys(&self, signature: &[u8]) -> Vec<([u8; 32], [u8; 32])> {
        let mut found = Vec::new();
        let mut visit = |name: &[&[u8]], value: &[u8]| {
            found.push((Sha256::digest(name.concat()).into(), Sha256::digest(value).into()));
        };
        match (self.set.scheme(), self.short_bytes()) {
            _ if self.set.index_of(signature).is_none() => {}
            (Scheme::Xmss(set), key) => set.one_time_signatures(key, signature, &mut visit),
            (Scheme::Lms(set), key) => _ = set.one_time_signatures(key, signature, &mut visit),
            _ => {}
        }
        found
    }

    /// Verifies a signature of a message of any size. See [`Error::is_invalid_signature`].
    ///
    /// The key of a certificate for pure signatures refuses a pre-hash.
    pub fn verify(
        &self,
        mut message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        self.check_options(options)?;
        as_key_demands(self.prehash, &mut message, options, |message, options| {
            #[cfg(feature = "hbss")]
            if let Inner::FewTime(key) = &*self.inner {
                return key.verify(self.compute, message, signature, options);
            }
            Ok(self.verifier().expect("it is a root").verify(message, signature, options)?)
        })
    }

    /// What verifies signatures side by side, which only those of HBSS do not gain from.
    fn verifier(&self) -> Option<Verifier<'_>> {
        let (compute, public_key) = (self.compute, self.short_bytes());
        Some(Verifier { scheme: self.set.verifier()?, compute, public_key })
    }

    /// Verifies pairs of message and signature side by side, and answers for each in order. Each
    /// message is read and dropped before the next is taken.
    pub fn verify_batch<'s, M: Message>(
        &self,
        signed: impl IntoIterator<Item = (M, &'s [u8])>,
        options: &Options<'_>,
    ) -> Vec<Result<(), Error>> {
        let signed = signed.into_iter();
        let Some(verifier) = self.verifier() else {
            return signed.map(|(message, bytes)| self.verify(message, bytes, options)).collect();
        };
        let parsed = signed.map(|(mut message, signature)| {
            self.check_options(options)?;
            as_key_demands(self.prehash, &mut message, options, |message, options| {
                Ok(verifier.parse(message, signature, options)?)
            })
        });
        verifier.verify_batch(parsed)
    }
}

fn check_table(set: &Set, found: u64) -> Result<(), Error> {
    match set.public_key_bytes() {
        expected if expected == found => Ok(()),
        expected => {
            Err(Error::Format(format!("the table has {found} bytes, and {set} needs {expected}")))
        }
    }
}

impl std::fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.short_bytes() {
            [] => write!(f, "PublicKey({}, a table)", self.set),
            bytes => write!(f, "PublicKey({}, {bytes:02x?})", self.set),
        }
    }
}

/// A table in a file is compared by its fingerprint. If it cannot be read, it equals its clones only.
impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        let same_bytes = || match (self.inner.in_memory(), other.inner.in_memory()) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ if Arc::ptr_eq(&self.remembered, &other.remembered) => true,
            _ => matches!((self.fingerprint(), other.fingerprint()), (Ok(a), Ok(b)) if a == b),
        };
        self.set == other.set && self.prehash == other.prehash && same_bytes()
    }
}

impl Eq for PublicKey {}

/// A table is hashed by its set alone, so that it need not be read.
impl Hash for PublicKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.set, self.prehash, self.short_bytes()).hash(state);
    }
}

#[cfg(all(test, feature = "slh-dsa"))]
mod tests {
    use super::*;

    /// No result shows it, since all kernels give the same bytes.
    #[test]
    fn a_key_takes_the_kernels_of_its_settings() {
        let compute = Compute::new().on(hbs_core::Cpu::PORTABLE).one_thread();
        let key = PublicKey::from_bytes(&"SLH-DSA-SHA2-128f".parse().unwrap(), &[0; 32]).unwrap();
        assert_eq!(key.under(&Settings::new().compute(compute)).unwrap().compute, compute);
    }
}
