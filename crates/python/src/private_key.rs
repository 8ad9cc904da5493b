//! Secret keys.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use hbsig::files::{Opened, with_suffix};
use hbsig::{KeyFile, SecretKey, Set, Settings, Signer};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::call::{Calls, Error};
use crate::data::{Data, Framing, Text};
use crate::public_key::PublicKey;

/// A secret key. Threads may share one, and a forked process may go on using it.
#[pyclass(module = "hbsig", frozen)]
pub struct PrivateKey {
    source: Source,
    settings: Settings,
    calls: Calls,
    /// It is made at the first signature of each process, since a key may first need a claim. This
    /// is locked only under the interpreter's lock, so no fork finds it locked.
    signer: Mutex<Option<(u32, Arc<Signer>)>>,
}

enum Source {
    /// The bytes that were read stay, so that another file under that name changes nothing.
    File(KeyFile, Opened),
    Memory(SecretKey),
}

fn settings(calls: &Calls, password: Option<Text>, journal: Option<PathBuf>) -> PyResult<Settings> {
    // A signer is made later, when the working folder may be another.
    let journal = journal.map(std::path::absolute).transpose()?;
    let settings = journal.into_iter().fold(calls.settings(), Settings::journal);
    Ok(password.iter().fold(settings, |settings, text| settings.passphrase(text.as_bytes())))
}

fn open(path: PathBuf, settings: &Settings) -> Result<Source, hbsig::Error> {
    let opened = Opened::open(&path.canonicalize().unwrap_or(path))?;
    Ok(Source::File(KeyFile::from_opened(&opened, settings)?, opened))
}

/// Makes a key, and writes `<stem>.key`, `<stem>.pub` and what else the set needs. It never overwrites.
#[pyfunction]
#[pyo3(signature = (set, stem, *, password = None, journal = None))]
pub fn generate_private_key(
    py: Python<'_>,
    set: &str,
    stem: PathBuf,
    password: Option<Text>,
    journal: Option<PathBuf>,
) -> PyResult<PrivateKey> {
    if password.as_ref().is_some_and(|text| text.as_bytes().is_empty()) {
        return Err(Error::new_err("the password is empty; give None for no password"));
    }
    let is_whole = stem.extension().is_some_and(|end| end == "key" || end == "pub");
    let stem = if is_whole { stem.with_extension("") } else { stem };
    PrivateKey::new(py, password, journal, |settings| {
        KeyFile::generate_whole(&set.parse()?, None, &stem, settings)?;
        open(with_suffix(&stem, ".key"), settings)
    })
}

/// Reads a secret key file.
#[pyfunction]
#[pyo3(signature = (path, *, password = None, journal = None))]
pub fn open_private_key(
    py: Python<'_>,
    path: PathBuf,
    password: Option<Text>,
    journal: Option<PathBuf>,
) -> PyResult<PrivateKey> {
    PrivateKey::new(py, password, journal, |settings| open(path, settings))
}

/// Reads the PEM or DER of a stateless key. A stateful one signs only from its file.
#[pyfunction]
#[pyo3(signature = (data, *, password = None))]
pub fn load_private_key(
    py: Python<'_>,
    data: Text,
    password: Option<Text>,
) -> PyResult<PrivateKey> {
    PrivateKey::new(py, password, None, |settings| {
        match SecretKey::decode(data.as_bytes(), settings)? {
            key if key.set().is_stateful() => Err(hbsig::Error::Refused(format!(
                "{} is stateful, so its key must be opened as a file beside its state",
                key.set()
            ))),
            key => Ok(Source::Memory(key)),
        }
    })
}

impl PrivateKey {
    fn new(
        py: Python<'_>,
        password: Option<Text>,
        journal: Option<PathBuf>,
        source: impl FnOnce(&Settings) -> Result<Source, hbsig::Error> + Send,
    ) -> PyResult<Self> {
        let calls = Calls::default();
        let settings = settings(&calls, password, journal)?;
        let source = calls.run(py, || source(&settings))?;
        Ok(Self { source, settings, calls, signer: Mutex::default() })
    }

    fn secret(&self) -> &SecretKey {
        match &self.source {
            Source::File(file, _) => file.secret_key(),
            Source::Memory(key) => key,
        }
    }

    fn file(&self) -> PyResult<&KeyFile> {
        match &self.source {
            Source::File(file, _) => Ok(file),
            Source::Memory(key) => Err(Error::new_err(format!("{} has no state", key.set()))),
        }
    }

    /// Puts `new` in the place of the signer if it is given, and returns the signer of this process.
    fn kept(&self, _: Python<'_>, new: Option<Option<Arc<Signer>>>) -> Option<Arc<Signer>> {
        let (mut kept, id) =
            (self.signer.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
        if let Some(new) = new {
            *kept = new.map(|signer| (id, signer));
        }
        kept.as_ref().filter(|(owner, _)| *owner == id).map(|(_, signer)| signer.clone())
    }

    fn signer(&self, py: Python<'_>) -> PyResult<Arc<Signer>> {
        if let Some(signer) = self.kept(py, None) {
            return Ok(signer);
        }
        let signer = Arc::new(self.calls.run(py, || match &self.source {
            Source::File(_, opened) => KeyFile::from_opened(opened, &self.settings)?.into_signer(),
            Source::Memory(key) => {
                SecretKey::decode(key.to_pem()?.as_bytes(), &self.settings)?.into_signer()
            }
        })?);
        self.kept(py, Some(Some(signer.clone())));
        Ok(signer)
    }
}

fn check_bare(set: &Set, bare: bool) -> PyResult<()> {
    match bare && !set.has_bare_forms() {
        true => Err(Error::new_err(format!("{set} is not one LMS tree, and has no bare form"))),
        false => Ok(()),
    }
}

#[pymethods]
impl PrivateKey {
    /// The name of its set.
    #[getter]
    fn set(&self) -> &str {
        self.secret().set().name()
    }

    /// How many more signatures a stateful key can make, or None.
    #[getter]
    fn remaining(&self, py: Python<'_>) -> PyResult<Option<u64>> {
        let Source::File(file, _) = &self.source else { return Ok(None) };
        self.calls.run(py, || Ok(file.usage()?.map(|usage| usage.remaining)))
    }

    /// Its public half.
    fn public_key(&self, py: Python<'_>) -> PyResult<PublicKey> {
        self.calls.run(py, || self.secret().public_key()).map(PublicKey)
    }

    /// The size of a signature, or in HBSS of the longest. Asking spends no index.
    #[pyo3(signature = (*, bare = false))]
    fn signature_size(&self, bare: bool) -> PyResult<usize> {
        let key = self.secret();
        check_bare(key.set(), bare)?;
        Ok(key.set().signature_bytes() + 4 * usize::from(key.is_extendable())
            - 4 * usize::from(bare))
    }

    /// Signs bytes, or a binary file from its position on. A stateful key's index is durable first.
    ///
    /// `prehash` names a hash whose digest is signed, as HashSLH-DSA; with `prehashed`, `data` is that
    /// digest. `bare` leaves out the four bytes that start the signature of one LMS tree.
    #[pyo3(signature = (
        data, *, context = None, prehash = None, prehashed = false, bare = false, deterministic = false
    ))]
    fn sign(
        &self,
        data: &Bound<'_, PyAny>,
        context: Option<PyBackedBytes>,
        prehash: Option<&str>,
        prehashed: bool,
        bare: bool,
        deterministic: bool,
    ) -> PyResult<Vec<u8>> {
        check_bare(self.secret().set(), bare)?;
        let (py, framing, data) =
            (data.py(), Framing::new(context, prehash, prehashed)?, Data::new(data)?);
        let signer = self.signer(py)?;
        let mut signature = self.calls.run(py, || {
            framing.apply(data.rereadable()?, |message, options| {
                signer.sign(message, &if deterministic { options.deterministic() } else { options })
            })
        })?;
        signature.drain(..4 * usize::from(bare));
        Ok(signature)
    }

    /// Moves the last `count` unused indices to a new `<stem>.key`, with the same public key.
    fn split(&self, py: Python<'_>, count: u64, stem: PathBuf) -> PyResult<()> {
        let file = self.file()?;
        self.calls.run(py, || file.split(count, stem))
    }

    /// Lets a key that was carried here, restored or imported sign, and returns its next index.
    /// `start` must be past every index that any copy of it has used elsewhere.
    fn claim(&self, py: Python<'_>, start: u64) -> PyResult<u64> {
        let file = self.file()?;
        self.kept(py, Some(None));
        self.calls.run(py, || Ok(file.claim(start)?.next))
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(PyTypeError::new_err(
            "a private key is never pickled or copied; open it in each process",
        ))
    }

    fn __repr__(&self) -> String {
        format!("<hbsig.PrivateKey of {}>", self.secret().set())
    }
}
