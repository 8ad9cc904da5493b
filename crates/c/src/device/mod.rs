//! A microcontroller has no allocator, no text for errors, and only the sets that it was built for.

mod sets;

use core::ffi::c_int;

use hbs_core::internal::Verifier;
use hbs_core::{Compute, Error, Message, Options};

use crate::arguments::Mistake;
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

pub fn verify(
    name: &[u8],
    key: &[u8],
    message: &mut dyn Message,
    signature: &[u8],
    options: &Options<'_>,
) -> Result<(), Failure> {
    let set = sets::CHOSEN.iter().find(|set| set.name.eq_ignore_ascii_case(name));
    let set = set.ok_or("the library was not built for this set")?;
    let public_key = set.number.and_then(|number| key.strip_prefix(&number.to_be_bytes()));
    let public_key = public_key.filter(|rest| rest.len() == set.key_bytes).unwrap_or(key);
    if public_key.len() != set.key_bytes || !set.scheme.owns(public_key) {
        return Err("the key is not one of this set".into());
    }
    let verifier = Verifier { scheme: set.scheme, compute: Compute::new(), public_key };
    verifier.verify(message, signature, options).map_err(|error| match error {
        Error::InvalidSignature => Failure(HBSIG_NOT_VALID),
        _ => Failure(HBSIG_ERROR),
    })
}

/// No input is known to get here. If one does, the device stops, and so accepts nothing.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
