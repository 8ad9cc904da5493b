//! The progress bar, which is drawn only if standard error is a terminal.

use std::io::{self, IsTerminal};
use std::sync::{LazyLock, Mutex};

use hbs_core::internal::locked;
use hbsig::Settings;
use indicatif::{ProgressBar, ProgressStyle};

use crate::machine::check_randomness;

/// What is taking time.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Building,
    Hashing,
    Signing,
    Verifying,
    Timing,
}

impl Task {
    fn template(self) -> &'static str {
        match self {
            Self::Building => "building trees {wide_bar} {percent}%, {eta} left",
            Self::Hashing => "hashing {wide_bar} {pos}/{len} files",
            Self::Signing => "signing {wide_bar} {pos}/{len} files",
            Self::Verifying => "verifying {wide_bar} {pos}/{len} files",
            Self::Timing => "timing {wide_bar} {pos}/{len} sets",
        }
    }
}

/// The one bar of the program. Every line of output must know of it, or would run into it.
static BAR: Mutex<Option<(Task, ProgressBar)>> = Mutex::new(None);

/// Shows how far a task has come. Its bar goes when it is done, or when another task reports.
pub fn report(task: Task, done: u64, total: u64) {
    static CAN_DRAW: LazyLock<bool> =
        LazyLock::new(|| io::stderr().is_terminal() && check_randomness().is_ok());
    let mut current = locked(&BAR);
    if let Some((_, bar)) = current.take_if(|(shown, _)| *shown != task || done >= total) {
        bar.finish_and_clear();
    }
    if *CAN_DRAW && done < total {
        let start = || {
            let style = ProgressStyle::with_template(task.template()).expect("a valid template");
            (task, ProgressBar::new(total).with_style(style))
        };
        current.get_or_insert_with(start).1.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
    }
}

/// A function to call after each of `total` steps.
pub fn steps(task: Task, total: usize) -> impl FnMut() + Send {
    let mut done = 0;
    move || {
        done += 1;
        report(task, done, total as u64);
    }
}

/// Has the library's reports of progress shown as those of `task`.
pub fn shown(settings: Settings, task: Task) -> Settings {
    settings.progress(move |done, total| report(task, done, total))
}

/// Takes away the bar of a task that has ended early.
pub fn clear() {
    locked(&BAR).take().inspect(|(_, bar)| bar.finish_and_clear());
}

/// Calls `write` with the bar out of its way.
pub fn around<T>(write: impl FnOnce() -> T) -> T {
    match &*locked(&BAR) {
        Some((_, bar)) => bar.suspend(write),
        None => write(),
    }
}
