//! Messages of any size.

use crate::error::Error;

/// A message that can be read in pieces, from its start each time.
///
/// Verification and XMSS signing read it once. SPHINCS+ and HBSS signing read it twice, and refuse
/// if the two readings differ.
pub trait Message {
    /// Passes the whole message to `sink`, in order.
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error>;

    /// Whether the bytes cannot change, as borrowed ones cannot. A signer then does not compare its
    /// two readings, so saying so wrongly lets others choose which secrets are revealed.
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
