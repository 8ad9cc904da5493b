//! The constants of LSH-256 and LSH-512, and those that follow from them.

use hbs_lanes::Word;

/// The permutation τ of the message expansion. It keeps each group of four words together.
pub(crate) const TAU: [usize; 16] = [3, 2, 0, 1, 7, 4, 5, 6, 11, 10, 8, 9, 15, 12, 13, 14];
/// The permutation σ that ends a step. It moves each group of four words as a whole.
pub(crate) const SIGMA: [usize; 16] = [6, 4, 5, 7, 12, 15, 14, 13, 2, 0, 1, 3, 8, 11, 10, 9];

/// What depends on the word size.
pub(crate) struct Variant {
    bits: u32,
    /// An even number.
    pub(crate) steps: usize,
    /// (α, β) of even and of odd steps.
    pub(crate) rotations: [(u32, u32); 2],
    pub(crate) gamma: [u32; 8],
    first_constants: [u64; 8],
}

const LSH_256: Variant = Variant {
    bits: 32,
    steps: 26,
    rotations: [(29, 1), (5, 17)],
    gamma: [0, 8, 16, 24, 24, 16, 8, 0],
    first_constants: [
        0x917caf90, 0x6c1b10a2, 0x6f352943, 0xcf778243, 0x2ceb7472, 0x29e96ff2, 0x8a9ba428,
        0x2eeb2642,
    ],
};

const LSH_512: Variant = Variant {
    bits: 64,
    steps: 28,
    rotations: [(23, 59), (7, 3)],
    gamma: [0, 16, 32, 48, 8, 24, 40, 56],
    first_constants: [
        0x97884283c938982a,
        0xba1fca93533e2355,
        0xc519a2e87aeb1c03,
        0x9a0fc95462af17b1,
        0xfc3dda8ab019a82b,
        0x02825d079a895407,
        0x79f2d0a7ee06a6f7,
        0xd76d15eed9fdf5fe,
    ],
};

/// The eight constants of each step as little-endian words, aligned for any vector loads.
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), repr(align(64)))]
#[repr(align(4))]
pub(crate) struct StepConstants<const BYTES: usize>(pub(crate) [u8; BYTES]);

/// `for`, which a `const fn` may not use.
macro_rules! const_for {
    ($i:ident in $end:expr => $body:block) => {
        let mut $i = 0;
        while $i < $end {
            $body
            $i += 1;
        }
    };
}

impl Variant {
    /// The variant whose words are the lanes of `W`.
    #[inline(always)]
    pub(crate) const fn of<W: Word>() -> &'static Self {
        if W::BYTES == 4 { &LSH_256 } else { &LSH_512 }
    }

    /// SC for as many steps as fill `BYTES`.
    pub(crate) const fn step_constants<const BYTES: usize>(&self) -> StepConstants<BYTES> {
        let (bytes, mut table, mut sc) = (self.bits as usize / 8, [0; BYTES], self.first_constants);
        const_for!(j in BYTES / (8 * bytes) => {
            const_for!(i in 8 * bytes => {
                table[8 * bytes * j + i] = sc[i / bytes].to_le_bytes()[i % bytes];
            });
            sc = self.next_constants(sc);
        });
        StepConstants(table)
    }

    /// The initial state for a digest of `digest_bits`: (w, n, 0, …, 0) compressed with the zero
    /// block. That block expands to zeros, so no message appears.
    pub(crate) const fn iv(&self, digest_bits: u64) -> [u64; 16] {
        let mut t = [0; 16];
        (t[0], t[1]) = (self.bits as u64, digest_bits);
        let mut sc = self.first_constants;
        const_for!(j in self.steps => {
            let (alpha, beta) = self.rotations[j % 2];
            let mut mixed = [0; 16];
            const_for!(l in 8 => {
                let x = self.rotl(self.add(t[l], t[l + 8]), alpha) ^ sc[l];
                let y = self.rotl(self.add(x, t[l + 8]), beta);
                (mixed[l], mixed[l + 8]) = (self.add(x, y), self.rotl(y, self.gamma[l]));
            });
            const_for!(l in 16 => { t[l] = mixed[SIGMA[l]] });
            sc = self.next_constants(sc);
        });
        t
    }

    /// `iv` as little-endian words, and then zeros.
    pub(crate) const fn iv_bytes(&self, digest_bits: u64) -> [u8; 128] {
        let (size, iv, mut bytes) = (self.bits as usize / 8, self.iv(digest_bits), [0; 128]);
        const_for!(i in 16 * size => { bytes[i] = iv[i / size].to_le_bytes()[i % size] });
        bytes
    }

    const fn next_constants(&self, mut sc: [u64; 8]) -> [u64; 8] {
        const_for!(l in 8 => { sc[l] = self.add(sc[l], self.rotl(sc[l], 8)) });
        sc
    }

    const fn add(&self, x: u64, y: u64) -> u64 {
        x.wrapping_add(y) & (u64::MAX >> (64 - self.bits))
    }

    const fn rotl(&self, x: u64, bits: u32) -> u64 {
        if self.bits == 32 { (x as u32).rotate_left(bits) as u64 } else { x.rotate_left(bits) }
    }
}
