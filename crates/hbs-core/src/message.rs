//! Messages of any size.

use hbs_lanes::declassify;
use subtle::ConstantTimeEq;

#[cfg(feature = "parallel")]
use crate::threads::feed_both;
use crate::{Compute, Error};

/// A message that can be read in pieces, from its start each time.
///
/// Verification and XMSS signing read it once. SPHINCS+ and HBSS signing read it twice, and refuse
/// if the two readings differ.
pub trait Message {
    /// Passes the whole message to `sink`, in order.
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error>;

    /// This is true for bytes in memory, which the borrow keeps from changing.
    #[doc(hidden)]
    fn is_frozen(&self) -> bool {
        false
    }
}

macro_rules! in_memory {
    ($($(#[$attribute:meta])* [$($generics:tt)*] $type:ty),*) => {$(
        $(#[$attribute])*
        impl<$($generics)*> Message for &$type {
            fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
                sink(self.as_ref());
                Ok(())
            }

            fn is_frozen(&self) -> bool {
                true
            }
        }
    )*};
}
in_memory! {
    [] [u8],
    [const K: usize] [u8; K],
    [] str,
    #[cfg(feature = "alloc")] [] alloc::vec::Vec<u8>,
    #[cfg(feature = "alloc")] [] alloc::string::String
}

impl<M: Message + ?Sized> Message for &mut M {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        (**self).feed(sink)
    }

    fn is_frozen(&self) -> bool {
        (**self).is_frozen()
    }
}

/// A message that a closure produces, such as an image read from flash a page at a time.
///
/// ```
/// let pages = [[0u8; 256], [1; 256]];
/// let image = hbs_core::Pieces::new(|sink| {
///     pages.iter().for_each(|page| sink(page));
///     Ok(())
/// });
/// ```
#[derive(Debug)]
pub struct Pieces<F>(F);

impl<F: FnMut(&mut dyn FnMut(&[u8])) -> Result<(), Error>> Pieces<F> {
    /// Each call of `produce` passes the whole message to its argument.
    pub fn new(produce: F) -> Self {
        Self(produce)
    }
}

impl<F: FnMut(&mut dyn FnMut(&[u8])) -> Result<(), Error>> Message for Pieces<F> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        (self.0)(sink)
    }
}

/// A message in memory, in parts that follow one another.
pub struct Parts<'a>(pub &'a [&'a [u8]]);

impl Message for Parts<'_> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        self.0.iter().for_each(|part| sink(part));
        Ok(())
    }

    fn is_frozen(&self) -> bool {
        true
    }
}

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
