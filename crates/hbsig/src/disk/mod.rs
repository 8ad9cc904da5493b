//! Writing files so that a failure, an interrupt or a power cut leaves nothing half done.

mod draft;
pub(crate) mod faults;
mod names;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
pub(crate) mod private;
mod system;
mod unfinished;

pub use draft::{Draft, Role, sync_names};
pub(crate) use faults::step;
pub(crate) use names::is_draft;
pub use names::{check_free, folder, with_suffix};
pub(crate) use system::{Locked, make_private_folder, sync_folder};
pub(crate) use unfinished::uninterrupted;
pub use unfinished::{Unfinished, abandon};
