//! Stack buffers whose size is known only at run time.

/// The most that SPHINCS+ and XMSS take: the 261 chains of 64 bytes of the longest WOTS+ key.
pub(crate) const MAX_SCRATCH: usize = 17 << 10;

/// Calls `f` with `len` zero bytes, at most the 64 KiB that HBSS can open. The frame is chosen by
/// size, so a small set needs little stack.
pub fn with_scratch(len: usize, f: &mut dyn FnMut(&mut [u8])) {
    #[inline(never)]
    fn frame<const SIZE: usize>(len: usize, f: &mut dyn FnMut(&mut [u8])) {
        f(&mut [0; SIZE][..len]);
    }
    match len {
        0..=64 => frame::<64>(len, f),
        65..=640 => frame::<640>(len, f),
        641..=1280 => frame::<1280>(len, f),
        1281..=2304 => frame::<2304>(len, f),
        2305..=4608 => frame::<4608>(len, f),
        4609..=9216 => frame::<9216>(len, f),
        9217..=16384 => frame::<16384>(len, f),
        16385..=MAX_SCRATCH => frame::<MAX_SCRATCH>(len, f),
        _ if len <= 32 << 10 => frame::<{ 32 << 10 }>(len, f),
        _ => frame::<{ 64 << 10 }>(len, f),
    }
}
