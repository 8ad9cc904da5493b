//! Reading a message twice, as a signer of SPHINCS+ or HBSS must.

use hbs_lanes::declassify;
use subtle::ConstantTimeEq;

#[cfg(feature = "parallel")]
use super::second_reader::feed_both;
use super::source::{Message, Pieces};
use crate::error::Error;
use crate::system::compute::Compute;

/// PRF_msg under its key: it reads a message, and writes the randomiser.
pub type Randomiser<'a> = &'a (dyn Fn(&mut dyn Message, &mut [u8]) -> Result<(), Error> + Sync);

/// H_msg under its key: it reads a message, given the randomiser.
pub type Digester<'a> = &'a mut dyn FnMut(&mut dyn Message, &[u8]) -> Result<(), Error>;

/// From this length on, hashing a message takes many times as long as starting a thread.
#[cfg(feature = "parallel")]
const LONG_MESSAGE: u64 = 1 << 20;

/// Computes the randomiser `r` of a message by `prf`, and then gives both to `hash`.
///
/// Whoever could change the message between the two readings would choose which secrets are
/// revealed. So `r` is computed again from the very bytes that `hash` sees, and must be the same.
/// For a long message another thread does that, if `compute` allows.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn read_twice(
    compute: Compute,
    message: &mut dyn Message,
    r: &mut [u8],
    prf: Randomiser<'_>,
    hash: Digester<'_>,
) -> Result<(), Error> {
    let mut length = 0u64;
    prf(&mut tee(message, |piece| length += piece.len() as u64), r)?;
    declassify(r);
    if message.is_frozen() {
        return hash(message, r);
    }
    let again = &mut [0; 64][..r.len()];
    let mut both = Pieces::new(|to_hash| {
        #[cfg(feature = "parallel")]
        if length >= LONG_MESSAGE
            && compute.thread_count() > 1
            && let Some(result) = feed_both(message, to_hash, &mut |copy| prf(copy, again))
        {
            return result;
        }
        prf(&mut tee(message, to_hash), again)
    });
    hash(&mut both, r)?;
    let mut same = [again.ct_eq(r).unwrap_u8()];
    declassify(&mut same);
    (same == [1]).then_some(()).ok_or(Error::MessageChanged)
}

/// `message`, of which `watcher` sees each piece as it is read.
fn tee(message: &mut dyn Message, mut watcher: impl FnMut(&[u8])) -> impl Message {
    Pieces::new(move |sink| {
        message.feed(&mut |piece| {
            watcher(piece);
            sink(piece);
        })
    })
}
