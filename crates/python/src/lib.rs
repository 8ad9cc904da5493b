//! The native part of the Python package. `docs/python.md` is its guide.

#![forbid(unsafe_code)]

mod call;
mod data;
mod private_key;
mod public_key;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::call::{Error, Exhausted, InvalidSignature, RolledBack};
    #[pymodule_export]
    use crate::private_key::{
        PrivateKey, generate_private_key, load_private_key, open_private_key,
    };
    #[pymodule_export]
    use crate::public_key::{PublicKey, load_public_key, open_public_key};

    /// The names of the listed sets. Any name of HSS, or one with other numbers, is a set too.
    #[pyo3::pyfunction]
    fn sets() -> Vec<String> {
        hbsig::Set::all().map(|set| set.to_string()).collect()
    }
}
