//! Public keys that are read by offset.

use hbs_core::Error;

/// Where the bytes of a public key lie: in memory, or in a file or flash that is too large to load.
pub trait ReadAt {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills `out` with the bytes from `offset` on. Nothing beyond `size` is asked for.
    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<(), Error>;

    /// All the bytes, if they are in memory. Reading them in one tight loop lets the cache misses
    /// of a table overlap.
    fn as_slice(&self) -> Option<&[u8]> {
        None
    }
}

macro_rules! in_memory {
    ($($(#[$attribute:meta])* [$($generics:tt)*] $type:ty),*) => {$(
        $(#[$attribute])*
        impl<$($generics)*> ReadAt for $type {
            fn as_slice(&self) -> Option<&[u8]> {
                Some(&self[..])
            }

            fn size(&self) -> u64 {
                self.len() as u64
            }

            #[inline]
            fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<(), Error> {
                let bytes = usize::try_from(offset).ok().and_then(|at| self.get(at..)?.get(..out.len()));
                out.copy_from_slice(bytes.ok_or(Error::InvalidKey)?);
                Ok(())
            }
        }
    )*};
}
in_memory! {
    [] [u8],
    [const LEN: usize] [u8; LEN],
    #[cfg(feature = "alloc")] [] alloc::vec::Vec<u8>
}

macro_rules! behind_pointer {
    ($($(#[$attribute:meta])* $type:ty),*) => {$(
        $(#[$attribute])*
        impl<T: ReadAt + ?Sized> ReadAt for $type {
            fn size(&self) -> u64 {
                (**self).size()
            }

            fn as_slice(&self) -> Option<&[u8]> {
                (**self).as_slice()
            }

            fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<(), Error> {
                (**self).read_at(offset, out)
            }
        }
    )*};
}
behind_pointer! {
    &T,
    #[cfg(feature = "alloc")] alloc::boxed::Box<T>,
    #[cfg(feature = "std")] std::sync::Arc<T>
}
