//! Block ciphers of four words, on lanes.

use crate::{Cpu, Lanes, Portable, RotateEach, Scalar32, Token, Word, dispatch, unroll};

/// A cipher with a 32-byte key and a 16-byte block, as a hash function uses it: once for each key.
pub trait LaneCipher {
    /// The registers that an encryption keeps busy, apart from any that can wait in memory.
    const REGISTERS: usize;

    /// The key schedule and one encryption, each lane with its own key. `W` has 4 bytes, and the
    /// caller has entered its token.
    fn encrypt_lanes<W: Word>(key: &[W; 8], block: [W; 4]) -> [W; 4];

    /// The same for a `W` of one lane, with vector registers that a key schedule may run in.
    #[inline(always)]
    fn encrypt_one<W: Word, R: RotateEach>(_: R::Token, key: &[W; 8], block: [W; 4]) -> [W; 4] {
        Self::encrypt_lanes(key, block)
    }
}

/// A cipher after its key schedule, with the same key in every lane. `W` always has 4 bytes.
pub trait Rounds {
    /// The bytes of one of the four words of a block. The rest of a lane is ignored.
    const WORD: usize;

    /// Encrypts a block in each lane.
    fn encrypt<W: Word>(&self, block: [W; 4]) -> [W; 4];
    /// Decrypts a block in each lane.
    fn decrypt<W: Word>(&self, block: [W; 4]) -> [W; 4];
}

/// Encrypts one block in place, or decrypts it.
#[inline]
pub fn crypt_block<R: Rounds, const ENCRYPT: bool>(rounds: &R, block: &mut [u8]) {
    Job::<R, ENCRYPT> { rounds, blocks: block }.visit(Lanes::<Scalar32, 4>::zero(Portable));
}

/// Encrypts a multiple of 16 blocks in place, or decrypts them.
pub fn crypt_batch<R: Rounds, const ENCRYPT: bool>(rounds: &R, cpu: Cpu, blocks: &mut [u8]) {
    let job = Job::<R, ENCRYPT> { rounds, blocks };
    dispatch!(cpu, job, {
        x86: [Avx512 => |t| Lanes::<Zmm, 4>::zero(t), Avx2 => |t| Lanes::<[Ymm; 2], 4>::zero(t)],
        arm: [Neon => |t| Lanes::<[Q; 4], 4>::zero(t)],
        portable: Lanes::<Scalar32, 4>::zero(Portable),
    })
}

struct Job<'a, R, const ENCRYPT: bool> {
    rounds: &'a R,
    blocks: &'a mut [u8],
}

impl<R: Rounds, const ENCRYPT: bool> Job<'_, R, ENCRYPT> {
    #[inline(always)]
    fn visit<W: Word>(self, zero: W) {
        zero.token().run(
            #[inline(always)]
            || {
                for blocks in self.blocks.chunks_exact_mut(4 * R::WORD * W::LANES) {
                    let at = |lane, i| (4 * lane + i) * R::WORD..(4 * lane + i + 1) * R::WORD;
                    let mut x = [zero; 4];
                    for lane in 0..W::LANES {
                        unroll!(i in 4 => {
                            x[i].lane_mut(lane)[..R::WORD].copy_from_slice(&blocks[at(lane, i)]);
                        });
                    }
                    let y = if ENCRYPT { self.rounds.encrypt(x) } else { self.rounds.decrypt(x) };
                    for lane in 0..W::LANES {
                        unroll!(i in 4 => {
                            blocks[at(lane, i)].copy_from_slice(&y[i].lane(lane)[..R::WORD]);
                        });
                    }
                }
            },
        );
    }
}

/// Defines a type with the `cipher` traits over `Rounds`, whose `new` takes the bytes of a key and
/// whose `Drop` must wipe it. The calling crate depends on `cipher` and `zeroize`.
#[macro_export]
macro_rules! cipher_type {
    ($(#[$doc:meta])* $name:ident($rounds:ty), key: $key:ident, block: $block:ident) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name($rounds, $crate::Cpu);

        const _: () = {
            use ::cipher::*;

            impl $name {
                /// A cipher that uses no more of the processor than `cpu` allows.
                pub fn with_cpu(key: &Key<Self>, cpu: $crate::Cpu) -> Self {
                    Self(<$rounds>::new(key), cpu)
                }
            }

            impl KeyInit for $name {
                fn new(key: &Key<Self>) -> Self {
                    Self::with_cpu(key, $crate::Cpu::detect())
                }
            }

            impl KeySizeUser for $name {
                type KeySize = consts::$key;
            }

            impl BlockSizeUser for $name {
                type BlockSize = consts::$block;
            }

            impl ParBlocksSizeUser for $name {
                type ParBlocksSize = consts::U16;
            }

            impl ::zeroize::ZeroizeOnDrop for $name {}

            impl core::fmt::Debug for $name {
                fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.debug_struct(stringify!($name)).finish_non_exhaustive()
                }
            }

            $crate::cipher_type!(@direction $name, true:
                BlockCipherEncrypt encrypt_with_backend BlockCipherEncClosure
                BlockCipherEncBackend encrypt_block encrypt_par_blocks);
            $crate::cipher_type!(@direction $name, false:
                BlockCipherDecrypt decrypt_with_backend BlockCipherDecClosure
                BlockCipherDecBackend decrypt_block decrypt_par_blocks);
        };
    };
    (
        @direction $name:ident, $encrypt:literal:
        $front:ident $with_backend:ident $closure:ident $backend:ident $one:ident $many:ident
    ) => {
        impl $front for $name {
            #[inline]
            fn $with_backend(&self, f: impl $closure<BlockSize = Self::BlockSize>) {
                f.call(self);
            }
        }

        impl $backend for $name {
            #[inline]
            fn $one(&self, block: InOut<'_, '_, Block<Self>>) {
                $crate::crypt_block::<_, $encrypt>(&self.0, block.into_out_with_copied_in());
            }

            fn $many(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                let bytes = Array::slice_as_flattened_mut(blocks.into_out_with_copied_in());
                $crate::crypt_batch::<_, $encrypt>(&self.0, self.1, bytes);
            }
        }
    };
}
