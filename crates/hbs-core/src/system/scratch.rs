//! Stack buffers whose size is known only at run time.

/// The most that SPHINCS+ and XMSS take: the 261 chains of 64 bytes of the longest WOTS+ key.
pub(crate) const MAX_SCRATCH: usize = 17 << 10;

/// Calls `f` with `len` zero bytes, at most `MAX_SCRATCH`. The frame is chosen by size, so a small
/// set needs little stack.
#[expect(clippy::match_overlapping_arm, reason = "the first frame that is large enough is taken")]
pub(crate) fn with_scratch(len: usize, f: &mut dyn FnMut(&mut [u8])) {
    match len {
        0..=64 => frame::<64>(len, f),
        ..=640 => frame::<640>(len, f),
        ..=1280 => frame::<1280>(len, f),
        ..=2304 => frame::<2304>(len, f),
        ..=4608 => frame::<4608>(len, f),
        ..=9216 => frame::<9216>(len, f),
        _ => frame::<MAX_SCRATCH>(len, f),
    }
}

/// `with_scratch` for up to the 64 KiB that HBSS can open.
#[expect(clippy::match_overlapping_arm, reason = "the first frame that is large enough is taken")]
pub fn with_large_scratch(len: usize, f: &mut dyn FnMut(&mut [u8])) {
    match len {
        2305..=4608 => frame::<4608>(len, f),
        9217..=16384 => frame::<16384>(len, f),
        ..=MAX_SCRATCH => with_scratch(len, f),
        ..=32768 => frame::<32768>(len, f),
        _ => frame::<65536>(len, f),
    }
}

#[inline(never)]
fn frame<const SIZE: usize>(len: usize, f: &mut dyn FnMut(&mut [u8])) {
    f(&mut [0; SIZE][..len]);
}
