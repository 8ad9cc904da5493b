//! Ending well when the program is interrupted, or runs out of memory.

use std::sync::{Arc, mpsc};

use signal_hook::consts::{SIGABRT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::machine::check_randomness;
use crate::status::Status;

/// When even a small allocation fails, Rust says so and aborts. That is an error like any other.
pub fn fail_instead_of_aborting() {
    if check_randomness().is_ok() {
        let always = Arc::new(true.into());
        _ = signal_hook::flag::register_conditional_shutdown(
            SIGABRT,
            Status::Failed as i32,
            always,
        );
    }
}

/// Has the signals that end the program first remove its unfinished files. If the system has no
/// thread or descriptor to spare for that, the program goes on without.
pub fn clean_up_when_interrupted() {
    let (ready, wait) = mpsc::channel::<()>();
    let watch = move || {
        let ignored = ignored_signals();
        let wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ];
        let signals =
            Signals::new(wanted.iter().filter(|&signal| ignored >> (signal - 1) & 1 == 0));
        drop(ready);
        // Once it is caught, the signal for a file too large leaves an ordinary error behind.
        if let Some(signal) =
            signals.ok().and_then(|mut all| all.forever().find(|&one| one != SIGXFSZ))
        {
            hbsig::files::abandon(|| drop(emulate_default_handler(signal)));
        }
    };
    if check_randomness().is_ok() && std::thread::Builder::new().spawn(watch).is_ok() {
        _ = wait.recv();
    }
}

/// A bit for each signal that the parent had this program ignore, as `nohup` does. Only Linux
/// tells that to safe code; elsewhere a hang-up is left as it is.
fn ignored_signals() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(1 << (SIGHUP - 1))
}
