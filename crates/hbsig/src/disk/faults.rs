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
pub(crate) use injection::at_every_step;

#[cfg(test)]
mod injection {
    use std::{cell::Cell, io};

    thread_local! {
        /// How many steps succeed first, and whether the failing one takes effect anyway.
        static PLAN: Cell<Option<(usize, bool)>> = const { Cell::new(None) };
    }

    pub(super) fn inject<T>(operation: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let Some((steps, takes_effect)) = PLAN.take() else { return operation() };
        if steps > 0 {
            PLAN.set(Some((steps - 1, takes_effect)));
            return operation();
        }
        if takes_effect {
            operation()?;
        }
        Err(io::ErrorKind::StorageFull.into())
    }

    /// Runs `attempt` with each step failing in turn, in both ways, and at last with none failing.
    /// `check` gets each outcome. Returns the number of steps.
    pub fn at_every_step<T>(mut attempt: impl FnMut() -> T, mut check: impl FnMut(T)) -> usize {
        for (steps, takes_effect) in (0..).flat_map(|steps| [(steps, false), (steps, true)]) {
            PLAN.set(Some((steps, takes_effect)));
            let outcome = attempt();
            let undisturbed = PLAN.take().is_some();
            check(outcome);
            if undisturbed {
                return steps;
            }
        }
        unreachable!()
    }
}
