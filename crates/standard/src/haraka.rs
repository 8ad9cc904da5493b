//! Haraka v2 and its sponge, with round constants that SPHINCS+ derives from PK.seed.

use core::borrow::Borrow;

use hbs_core::hazmat::Seeds;
use hbs_core::internal::hash::lanes::Kernels;
use hbs_core::internal::hash::plain::{ByKernel, PlainSphincs, TwoHashes};
use hbs_core::internal::hash::{Recipe, formats, messages};
use hbs_core::sphincs::{HMsgKey, MessageHashes, PrfMsgKey};
use hbs_core::{Error, Message};
use hbs_lanes::OneLane;
use hbs_lanes::{
    Absorber, AesRound, Cpu, Family, Hasher, LaneHash, Lanes, Portable, Register, Scalar128,
    Secrecy, Shuffle, Token, Visitor, Word, dispatch, unroll,
};

/// The round constants of Haraka v2, each a string of bytes read as a big-endian number.
#[rustfmt::skip]
const RC: [u128; 40] = [
    0x9d7b8175f0fec5b20ac020e64c708406, 0x17f7082fa46b0f646ba0f388e1b4668b,
    0x1491029f609d02cf9884f2532dde0234, 0x794f5bfdafbcf3bb084f7b2ee6ead60e,
    0x447039be1ccdee798b447248cbb0cfcb, 0x7b058a2bed35538db732906eeecdea7e,
    0x1bef4fda612741e2d07c2e5e438fc267, 0x3b0bc71fe2fd5f6707cccaafb0d92429,
    0xee65d4b9ca8fdbece97f86e6f1634dab, 0x337e03ad4f402a5b64cdb7d484bf301c,
    0x0098f68d2e8b0269bf231794b90bccb2, 0x8a2d9d5cc89eaa4a72556fdea67804fa,
    0xd49f12292e4ffa0e122a776b2b9fb4df, 0xee126abbae11d63236a249f44403a11e,
    0xa6eca89cc900965f8400054b884904af, 0xec93e527e3c7a2784f9c199dd85e0221,
    0x7301d482cd2e28b9b7c959a7f8aa3abf, 0x6b7d3010d9eff23717b086610d706062,
    0xc69afcf65391c28143043021c245ca5a, 0x3a94d136e892af2cbb686b223c972392,
    0xb47110e558b9ba6ceb8658223892bfd3, 0x8d12e124ddfd3d9377c6f0aee53c86db,
    0xb11222cbe38de4839ca0ebff686260bb, 0x7df72bc74e1ab92d9cd1e4e2dcd34b73,
    0x4e92b32cc415144b431b3061c347bb43, 0x9968eb16dd31b203f6ef07e7a875a7db,
    0x2c47ca7e02235e8e7759753c4b61f36d, 0xf91786b8b9e51b6d777dded6175aa7cd,
    0x5dee46a99d066c9daae9a86bf0436bec, 0xc127f33b591153a22b3357f950691ecb,
    0xd9d00e605303ede49c61da00750cee2c, 0x50a3a463bcbabb80ab0ce996a1a5b1f0,
    0x39ca8d9330de0dab8829965e02b13dae, 0x42b4752ea8f314880ba454d5388fbb17,
    0xf6160a3679b7b6aed77f425f5b8abb34, 0xdeafbaff1859ce433854e5cb4152f626,
    0x78c99e83f79ccaa26a02f3b9549ae94c, 0x35129022286ec040bef7df1b1aa551ae,
    0xcf59a6480fbc73c12bd27eba3c61c1a0, 0xa19dc5e9fdbdd64a8882280203cc6a75,
];

/// Haraka-512 hashes one value, and the sponge hashes more.
pub enum HarakaRecipe {}

impl Recipe for HarakaRecipe {
    type Format = formats::Unseeded;
    type Messages = Self;

    fn kernels(key: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        let constants = Constants::of_seed(key.cpu, key.public_seed);
        Kernels { values: Haraka::<false>(constants), nodes: Haraka::<true>(constants) }
    }
}

type Unseeded<const SPONGE: bool, const ROBUST: bool> =
    PlainSphincs<formats::Unseeded, ByKernel<Haraka<SPONGE>>, ROBUST>;

/// The same on one value at a time.
pub type PlainHaraka<const ROBUST: bool> =
    TwoHashes<Unseeded<false, ROBUST>, Unseeded<true, ROBUST>, 0>;

impl MessageHashes for HarakaRecipe {
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        Constants::hash_message(key.pk_seed, &[key.sk_prf, key.opt_rand], message, r)
    }

    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        Constants::hash_message(key.pk_seed, &[key.r, key.pk_root], message, digest)
    }
}

/// Forty round keys.
#[derive(Clone, Copy)]
pub struct Constants([[u8; 16]; 40]);

impl Constants {
    fn of_seed(cpu: Cpu, public_seed: &[u8]) -> Self {
        let mut seeded = Self([[0; 16]; 40]);
        // Bytes in memory can always be read.
        _ = Self(RC.map(u128::to_be_bytes)).sponge(
            cpu,
            &[],
            &mut &*public_seed,
            seeded.0.as_flattened_mut(),
        );
        seeded
    }

    /// The sponge on `prefix ‖ message`, under the constants of `public_seed`.
    fn hash_message(
        public_seed: &[u8],
        prefix: &[&[u8]],
        message: &mut dyn Message,
        out: &mut [u8],
    ) -> Result<(), Error> {
        Self::of_seed(Cpu::detect(), public_seed).sponge(Cpu::detect(), prefix, message, out)
    }

    fn sponge(
        self,
        cpu: Cpu,
        prefix: &[&[u8]],
        message: &mut dyn Message,
        out: &mut [u8],
    ) -> Result<(), Error> {
        struct Run<'a> {
            prefix: &'a [&'a [u8]],
            message: &'a mut dyn Message,
            out: &'a mut [u8],
            result: &'a mut Result<(), Error>,
        }

        impl Visitor for Run<'_> {
            fn visit<H: LaneHash>(self, hash: H) {
                let mut hasher = Hasher::new(hash);
                *self.result =
                    messages::feed(self.prefix, self.message, &mut |piece| hasher.update(piece));
                hasher.expand_into(self.out);
            }
        }
        let mut result = Ok(());
        Haraka::<true>(self).serial(
            cpu,
            Secrecy::Secret,
            Run { prefix, message, out, result: &mut result },
        );
        result
    }
}

/// The kernels of the sponge, or of Haraka-512 on at most 64 bytes with zeros after them.
pub struct Haraka<const SPONGE: bool>(Constants);

impl<const SPONGE: bool> Family for Haraka<SPONGE> {
    fn wide<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [
                Avx512Vaes => |t| Kernel::<[Zmm<Avx512Vaes>; 4], _, SPONGE>(t, &self.0),
                Vaes => |t| Kernel::<[Ymm<Vaes>; 4], _, SPONGE>(t, &self.0),
                AesNi => |t| Kernel::<[Xmm<AesNi>; 4], _, SPONGE>(t, &self.0),
            ],
            arm: [NeonAes => |t| Kernel::<[Q<NeonAes>; 4], _, SPONGE>(t, &self.0)],
            portable: Kernel::<Scalar128, _, SPONGE>(Portable, &self.0),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [AesNi => |t| Kernel::<[Xmm<AesNi>; 1], _, SPONGE>(t, &self.0)],
            arm: [NeonAes => |t| Kernel::<[Q<NeonAes>; 1], _, SPONGE>(t, &self.0)],
            portable: Kernel::<Scalar128, _, SPONGE>(Portable, &self.0),
        })
    }
}

/// Registers with an AES state in each lane.
pub trait Rows: Register {
    /// One AES round on each of `rows`, with its own key.
    fn round<const Q: usize>(rows: &mut [Self; Q], keys: &[[u8; 16]]);
    /// As `Shuffle::interleave`.
    fn zip<const E: usize>(self, other: Self) -> [Self; 2];
}

impl<R, const K: usize> Rows for [R; K]
where
    Self: AesRound + Shuffle,
{
    #[inline(always)]
    fn round<const Q: usize>(rows: &mut [Self; Q], keys: &[[u8; 16]]) {
        for i in 0..Q {
            let key = Self::splat::<16>(rows[i].token(), u128::from_le_bytes(keys[i]));
            rows[i] = rows[i].aes_round(key);
        }
    }

    #[inline(always)]
    fn zip<const E: usize>(self, other: Self) -> [Self; 2] {
        self.interleave::<E>(other)
    }
}

/// The crate `aes` has no tables: it uses the processor's instructions, or bit slicing.
impl Rows for Scalar128 {
    fn round<const Q: usize>(rows: &mut [Self; Q], keys: &[[u8; 16]]) {
        let (mut blocks, mut round_keys): (aes::hazmat::Block8, aes::hazmat::Block8) =
            Default::default();
        for i in 0..Q {
            (blocks[i], round_keys[i]) = (rows[i].get().to_le_bytes().into(), keys[i].into());
        }
        aes::hazmat::cipher_round_par(&mut blocks, &round_keys);
        for i in 0..Q {
            rows[i] = Self::load(Portable, &blocks[i]);
        }
    }

    fn zip<const E: usize>(self, other: Self) -> [Self; 2] {
        let mut both = [[0; 16]; 2];
        for (i, element) in both.as_flattened_mut().chunks_exact_mut(E).enumerate() {
            element.copy_from_slice(&[self, other][i % 2].bytes()[i / 2 * E..][..E]);
        }
        both.map(|row| Self::load(Portable, &row))
    }
}

impl<const SPONGE: bool> OneLane for Haraka<SPONGE> {
    type Kernel = Kernel<Scalar128, Constants, SPONGE>;

    fn kernel(public_seed: &[u8], _: Secrecy) -> Self::Kernel {
        Kernel(Portable, Constants::of_seed(Cpu::detect(), public_seed))
    }
}

#[derive(Clone)]
pub struct Kernel<R: Rows, C, const SPONGE: bool>(R::Token, C);

impl<R: Rows, C: Borrow<Constants>, const SPONGE: bool> Kernel<R, C, SPONGE> {
    #[inline(always)]
    fn pi256(&self, mut s: [R; 2]) -> [R; 2] {
        for keys in self.1.borrow().0[..20].as_chunks::<4>().0 {
            R::round(&mut s, &keys[..2]);
            R::round(&mut s, &keys[2..]);
            s = s[0].zip::<4>(s[1]);
        }
        s
    }

    #[inline(always)]
    fn pi512(&self, mut s: [R; 4]) -> [R; 4] {
        for keys in self.1.borrow().0.as_chunks::<8>().0 {
            R::round(&mut s, &keys[..4]);
            R::round(&mut s, &keys[4..]);
            let ([a, b], [c, d]) = (s[0].zip::<4>(s[1]), s[2].zip::<4>(s[3]));
            ([s[3], s[0]], [s[1], s[2]]) = (b.zip::<4>(d), c.zip::<4>(a));
        }
        s
    }
}

impl<R: Rows, C: Borrow<Constants>, const SPONGE: bool> LaneHash for Kernel<R, C, SPONGE> {
    type Word = Lanes<R, 16>;
    type State = [Self::Word; 4];
    type Block = [Self::Word; 4];
    const BLOCK: usize = if SPONGE { 32 } else { 64 };
    const OUTPUT: usize = 32;

    #[inline(always)]
    fn token(&self) -> R::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        [Word::zero(self.0); 4]
    }

    #[inline(never)]
    fn compress(&self, state: &mut Self::State, block: &Self::Block, _: u64) {
        self.0.run(
            #[inline(always)]
            || {
                let mut x = [R::zero(self.0); 4];
                unroll!(i in 4 => {
                    x[i] = match (SPONGE, i) {
                        (true, 0 | 1) => (state[i] ^ block[i]).0,
                        (true, _) => state[i].0,
                        (false, _) => block[i].0,
                    };
                });
                let y = self.pi512(x);
                unroll!(i in 4 => { state[i].0 = if SPONGE { y[i] } else { y[i].xor(block[i].0) } });
            },
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Self::Word], _: usize) {
        if SPONGE {
            input.pad_sponge(0x1f);
            [digest[0], digest[1]] = [input.midstate.state[0], input.midstate.state[1]];
        } else {
            input.pad_to(0);
            let [a, b, c, d] = input.midstate.state;
            [digest[0].0, digest[1].0] = [a.0.zip::<8>(b.0)[1], c.0.zip::<8>(d.0)[0]];
        }
    }

    /// The mask of a single value is Haraka-256 of its address.
    #[inline(always)]
    fn expand(input: Absorber<'_, Self>, counter: u32, output: &mut Self::Block) {
        if !SPONGE {
            let [a, b, ..] = input.midstate.block;
            let [x, y] = input.hash.pi256([a.0, b.0]);
            [output[0], output[1]] = [Lanes(x) ^ a, Lanes(y) ^ b];
        } else if counter == 0 {
            Self::finish(input, output, Self::OUTPUT);
        } else {
            input.hash.compress(&mut input.midstate.state, &input.hash.initial(), 0);
            *output = input.midstate.state;
        }
    }
}
