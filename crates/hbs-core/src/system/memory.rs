//! Buffers so large that the system may refuse them.

use alloc::vec::Vec;

use crate::error::Error;

/// `len` zeros. Where `vec!` would abort the process, this fails.
pub fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>, Error> {
    let refused = |()| out_of_memory(len.saturating_mul(size_of::<T>()));
    #[cfg_attr(not(feature = "std"), allow(unused_mut))]
    let mut zeros = bytemuck::try_zeroed_vec(len).map_err(refused)?;
    #[cfg(feature = "std")]
    hbs_lanes::prefer_huge_pages(&mut zeros);
    Ok(zeros)
}

/// Makes room for exactly `more` bytes. Where `Vec::reserve_exact` would abort, this fails.
pub fn make_room(bytes: &mut Vec<u8>, more: usize) -> Result<(), Error> {
    bytes.try_reserve_exact(more).map_err(|_| out_of_memory(bytes.len().saturating_add(more)))
}

fn out_of_memory(needed: usize) -> Error {
    Error::OutOfMemory { needed: needed as u64 }
}
