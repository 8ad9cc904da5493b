//! Public keys.

use std::path::PathBuf;

use hbsig::{Encoding, Settings};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::call::{Calls, Error};
use crate::data::{Data, Framing, Text};

/// A public key, which knows its set.
#[pyclass(module = "hbsig", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PublicKey(pub hbsig::PublicKey);

/// Reads a key or a certificate in PEM or DER, or a raw key of LMS. Any other raw key needs `set`.
#[pyfunction]
#[pyo3(signature = (data, set = None))]
pub fn load_public_key(py: Python<'_>, data: Text, set: Option<&str>) -> PyResult<PublicKey> {
    let load = || match set {
        Some(set) => hbsig::PublicKey::from_bytes(&set.parse()?, data.as_bytes()),
        None => hbsig::PublicKey::decode(data.as_bytes()),
    };
    Calls::default().run(py, load).map(PublicKey)
}

/// Reads a public key file. An extendable HBSS key also takes the path of its `chain`.
#[pyfunction]
#[pyo3(signature = (path, *, chain = None))]
pub fn open_public_key(
    py: Python<'_>,
    path: PathBuf,
    chain: Option<PathBuf>,
) -> PyResult<PublicKey> {
    let open = || {
        let key = hbsig::PublicKey::open(path)?;
        chain.iter().try_fold(key, |key, chain| key.with_chain(chain, &Settings::new()))
    };
    Calls::default().run(py, open).map(PublicKey)
}

#[pymethods]
impl PublicKey {
    /// The name of its set.
    #[getter]
    fn set(&self) -> &str {
        self.0.set().name()
    }

    /// The 64 hex digits that the key is known by.
    #[getter]
    fn fingerprint(&self, py: Python<'_>) -> PyResult<String> {
        Calls::default().run(py, || Ok(self.0.fingerprint()?.to_string()))
    }

    /// The key as "pem", "der", "raw", or for one LMS tree "bare".
    #[pyo3(signature = (encoding = "pem"))]
    fn public_bytes(&self, py: Python<'_>, encoding: &str) -> PyResult<Vec<u8>> {
        let encoding = match &*encoding.to_ascii_lowercase() {
            "pem" => Encoding::Pem,
            "der" => Encoding::Der,
            "raw" => Encoding::Raw,
            "bare" => Encoding::Bare,
            _ => return Err(Error::new_err("the encoding is pem, der, raw or bare")),
        };
        Calls::default().run(py, || self.0.encode(encoding))
    }

    /// Raises `InvalidSignature` unless `signature` is one of `data`. The options are those of `sign`,
    /// and a bare signature will do.
    #[pyo3(signature = (signature, data, *, context = None, prehash = None, prehashed = false))]
    fn verify(
        &self,
        signature: PyBackedBytes,
        data: &Bound<'_, PyAny>,
        context: Option<PyBackedBytes>,
        prehash: Option<&str>,
        prehashed: bool,
    ) -> PyResult<()> {
        let (py, framing, data) =
            (data.py(), Framing::new(context, prehash, prehashed)?, Data::new(data)?);
        Calls::default().run(py, || {
            framing.apply(data, |message, options| self.0.verify(message, &signature, &options))
        })
    }

    fn __repr__(&self) -> String {
        format!("<hbsig.PublicKey of {}>", self.0.set())
    }
}
