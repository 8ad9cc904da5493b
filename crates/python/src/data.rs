//! Messages, and the options that they are signed with.

use std::io::{Seek, Write};

use hbsig::{FileReader, HashFunction, Message, Options, PreHash, SchemeError};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyMemoryView;

use crate::call::{Error, is_interrupted, remember};

/// How much is hashed between two chances for Ctrl-C.
const PIECE: usize = 1 << 20;

/// A key or a password, in which text stands for its UTF-8.
#[derive(FromPyObject)]
pub enum Text {
    #[pyo3(annotation = "bytes")]
    Bytes(PyBackedBytes),
    #[pyo3(annotation = "str")]
    Str(PyBackedStr),
}

impl Text {
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Str(text) => text.as_bytes(),
        }
    }
}

pub enum Data {
    Bytes(PyBackedBytes),
    /// A binary file, and where its message starts if it can seek.
    File(Py<PyAny>, Option<u64>),
    Copy(FileReader),
}

impl Data {
    pub fn new(data: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = data.extract() {
            return Ok(Self::Bytes(bytes));
        } else if data.is_instance_of::<PyMemoryView>() {
            return Self::new(&data.call_method0("tobytes")?);
        } else if !data.hasattr("read")? {
            return Err(PyTypeError::new_err("the data must be bytes or a binary file"));
        }
        let can_seek = data.hasattr("seekable")? && data.call_method0("seekable")?.is_truthy()?;
        let start = can_seek.then(|| data.call_method0("tell")?.extract()).transpose()?;
        Ok(Self::File(data.clone().unbind(), start))
    }

    /// Most schemes read a message twice to sign it, so a pipe is copied to a file with no name.
    pub fn rereadable(mut self) -> Result<Self, hbsig::Error> {
        if !matches!(self, Self::File(_, None)) {
            return Ok(self);
        }
        let (mut copy, mut written) = (tempfile::tempfile()?, Ok(()));
        self.feed(&mut |piece| {
            if written.is_ok() {
                written = copy.write_all(piece);
            }
        })?;
        written.and_then(|()| copy.rewind())?;
        Ok(Self::Copy(FileReader::new(copy)))
    }
}

impl Message for Data {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), SchemeError> {
        let mut pass = |piece: &[u8]| {
            sink(piece);
            if is_interrupted() { Err(SchemeError::MessageUnreadable) } else { Ok(()) }
        };
        let (file, mut start) = match self {
            Self::Bytes(bytes) => return bytes.chunks(PIECE).try_for_each(pass),
            Self::Copy(copy) => return copy.feed(sink),
            Self::File(file, start) => (file, *start),
        };
        let mut read = |py: Python<'_>| -> PyResult<PyBackedBytes> {
            start.take().map(|start| file.call_method1(py, "seek", (start,))).transpose()?;
            let piece = file.bind(py).call_method1("read", (PIECE,))?;
            piece.extract().map_err(|_| PyTypeError::new_err("the file must be opened as binary"))
        };
        loop {
            match Python::attach(&mut read).map_err(remember) {
                Ok(piece) if piece.is_empty() => return Ok(()),
                Ok(piece) => pass(&piece)?,
                Err(()) => return Err(SchemeError::MessageUnreadable),
            }
        }
    }

    fn is_frozen(&self) -> bool {
        matches!(self, Self::Bytes(_))
    }
}

/// What signer and verifier must agree on.
pub struct Framing {
    context: Option<PyBackedBytes>,
    prehash: Option<PreHash>,
    /// Whether the data is the digest already.
    prehashed: bool,
}

impl Framing {
    pub fn new(
        context: Option<PyBackedBytes>,
        prehash: Option<&str>,
        prehashed: bool,
    ) -> PyResult<Self> {
        let named = |name: &str| {
            let names = || Vec::from_iter(PreHash::ALL.iter().map(|hash| hash.name())).join(", ");
            let hash = name.parse().ok().and_then(HashFunction::as_prehash);
            hash.ok_or_else(|| Error::new_err(format!("unknown pre-hash; choose from {}", names())))
        };
        if prehashed && prehash.is_none() {
            return Err(Error::new_err("prehashed needs prehash, to name the hash of the digest"));
        }
        Ok(Self { context, prehash: prehash.map(named).transpose()?, prehashed })
    }

    /// Calls `then` on the data or its digest.
    pub fn apply<T>(
        &self,
        mut data: Data,
        then: impl FnOnce(&mut dyn Message, Options<'_>) -> Result<T, hbsig::Error>,
    ) -> Result<T, hbsig::Error> {
        let options =
            self.context.as_ref().map_or(Options::new(), |own| Options::new().context(own));
        match self.prehash {
            Some(hash) if self.prehashed => then(&mut data, options.prehashed(hash)),
            Some(hash) => then(&mut &hbsig::prehash(hash, data)?, options.prehashed(hash)),
            None => then(&mut data, options),
        }
    }
}
