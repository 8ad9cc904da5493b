//! A microcontroller has no allocator, no text for errors, and only the sets that it was built for.

mod sets;

use core::ffi::c_int;

use hbs_core::{Error, Message, Options, SignatureSource};

use crate::arguments::{Mistake, same_name};
use crate::{HBSIG_ERROR, HBSIG_NOT_VALID, HBSIG_OK};

pub(crate) struct Failure(c_int);

impl From<Mistake> for Failure {
    fn from(_: Mistake) -> Self {
        Self(HBSIG_ERROR)
    }
}

pub fn call(work: impl FnOnce() -> Result<(), Failure>) -> c_int {
    work().map_or_else(|Failure(status)| status, |()| HBSIG_OK)
}

#[inline(always)]
pub fn verify(
    name: &[u8],
    key: &[u8],
    message: &mut dyn Message,
    mut signature: impl SignatureSource,
    options: &Options<'_>,
) -> Result<(), Failure> {
    let set = match sets::CHOSEN.len() {
        // Outside a loop, the numbers of the set are constants for the compiler.
        1 => same_name(const { sets::CHOSEN[0].0 }, name).then_some(const { sets::CHOSEN[0].1 }),
        _ => sets::CHOSEN.iter().find(|set| same_name(set.0, name)).map(|set| set.1),
    };
    let verifier = set.ok_or("the library was not built for this set")?;
    verifier.verify(key, message, &mut signature, options).map_err(|error| match error {
        Error::InvalidSignature => Failure(HBSIG_NOT_VALID),
        _ => Failure(HBSIG_ERROR),
    })
}

/// No verifier has a path to here: `.ci/targets` requires that this is not linked. Should another
/// compiler leave one, the processor takes a fault, for the firmware's handler to deal with.
#[panic_handler]
#[inline(never)]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    // SAFETY: the instruction is undefined on purpose, and control never passes it.
    unsafe {
        cfg_select! {
            target_arch = "arm" => core::arch::asm!("udf #0", options(noreturn)),
            _ => core::arch::asm!("unimp", options(noreturn)),
        }
    }
}
