//! Calling the library without the interpreter's lock, in a way that Ctrl-C can end.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use hbsig::{ErrorKind, Settings};
use pyo3::exceptions::PyException;
use pyo3::{create_exception, prelude::*};

create_exception!(hbsig, Error, PyException, "A request failed. The text names the cause.");
create_exception!(hbsig, InvalidSignature, Error, "The signature was checked, and is not valid.");
create_exception!(hbsig, Exhausted, Error, "The key has made all its signatures.");
create_exception!(hbsig, RolledBack, Error, "The state has gone backward, and needs a claim.");

fn raise(error: hbsig::Error) -> PyErr {
    let new = match error.kind() {
        ErrorKind::InvalidSignature => InvalidSignature::new_err,
        ErrorKind::Exhausted => Exhausted::new_err,
        ErrorKind::RolledBack => RolledBack::new_err,
        _ => Error::new_err,
    };
    new(error.to_string())
}

thread_local! {
    /// When to look for signals next, on a thread that Python has called from.
    static NEXT_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// What Python has raised during this thread's call.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Each look waits for the interpreter's lock, which a busy thread holds for 5 ms.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// Has the call under way raise `error`, whatever the library makes of the failure.
pub fn remember(error: PyErr) {
    RAISED.set(Some(error));
}

/// Runs Python's signal handlers if it is time to, and says whether one has raised.
pub fn is_interrupted() -> bool {
    let Some(now) = NEXT_LOOK.get().and_then(|due| Some(Instant::now()).filter(|&now| now >= due))
    else {
        return false;
    };
    NEXT_LOOK.set(Some(now + BETWEEN_LOOKS));
    Python::attach(|py| py.check_signals()).map_err(remember).is_err()
}

/// The calls of one key. An interrupt unwinds them from their reports of progress, on every thread
/// that helps, so that their unfinished files are removed.
#[derive(Clone, Default)]
pub struct Calls(Arc<AtomicBool>);

struct Interrupt;

impl Calls {
    /// The settings under which a long computation obeys Ctrl-C.
    pub fn settings(&self) -> Settings {
        let ending = self.0.clone();
        Settings::new().progress(move |_, _| {
            if is_interrupted() || ending.load(Relaxed) {
                ending.store(true, Relaxed);
                resume_unwind(Box::new(Interrupt));
            }
        })
    }

    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, hbsig::Error> + Send,
    ) -> PyResult<T> {
        let outer = NEXT_LOOK.replace(Some(Instant::now() + BETWEEN_LOOKS));
        let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
        NEXT_LOOK.set(outer);
        match (outcome, RAISED.take()) {
            (Err(panic), _) if !panic.is::<Interrupt>() => resume_unwind(panic),
            (Err(_), raised) => {
                self.0.store(false, Relaxed);
                Err(raised.unwrap_or_else(|| Error::new_err("a call of this key was interrupted")))
            }
            (Ok(_), Some(raised)) => Err(raised),
            (Ok(result), None) => result.map_err(raise),
        }
    }
}
