//! The one gate for changes to the disk, at which tests make each change fail in turn.

use std::io;

/// Every write, sync and rename goes through here.
pub(crate) fn step<T>(operation: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(test)]
    return injection::inject(operation);
    #[cfg(not(test))]
    operation()
}

#[cfg(test)]
pub(crate) use injection::{Fault, at_every_step, with_fault};

#[cfg(test)]
mod injection {
    use std::{cell::Cell, io};

    /// What becomes of the step that fails.
    #[derive(Clone, Copy, PartialEq)]
    pub enum Fault {
        Undone,
        Done,
        /// Neither it nor any later step is done, as if the process were killed.
        Killed,
    }

    thread_local! {
        /// How many steps succeed first, and whether the fault has struck.
        static PLAN: Cell<Option<(usize, Fault, bool)>> = const { Cell::new(None) };
    }

    pub(super) fn inject<T>(operation: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        match PLAN.get() {
            None | Some((_, Fault::Undone | Fault::Done, true)) => operation(),
            Some((0, fault, _)) => {
                PLAN.set(Some((0, fault, true)));
                (fault == Fault::Done).then(operation).transpose()?;
                Err(io::ErrorKind::StorageFull.into())
            }
            Some((steps, fault, _)) => {
                PLAN.set(Some((steps - 1, fault, false)));
                operation()
            }
        }
    }

    /// Runs `attempt` with a fault after so many steps, and says whether it got that far.
    pub fn with_fault<T>(steps: usize, fault: Fault, attempt: impl FnOnce() -> T) -> (T, bool) {
        PLAN.set(Some((steps, fault, false)));
        (attempt(), PLAN.take().is_some_and(|(.., has_struck)| has_struck))
    }

    /// Runs `attempt` with each step failing in turn, undone and done, and at last with none
    /// failing. `check` gets each outcome. Returns the number of steps.
    pub fn at_every_step<T>(mut attempt: impl FnMut() -> T, mut check: impl FnMut(T)) -> usize {
        for (steps, fault) in (0..).flat_map(|steps| [(steps, Fault::Undone), (steps, Fault::Done)])
        {
            let (outcome, has_struck) = with_fault(steps, fault, &mut attempt);
            check(outcome);
            if !has_struck {
                return steps;
            }
        }
        unreachable!()
    }
}
