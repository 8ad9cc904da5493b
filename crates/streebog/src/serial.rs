//! One message, by tables or in constant time.

use core::array::from_fn;

use hbs_lanes::{
    Absorber, Cpu, Feature, LaneHash, Lanes, Portable, Scalar64, Secrecy, on_arm, on_x86,
};

use crate::cipher::{self, xor};
use crate::constants::{RoundKeys, Value};
use crate::{circuit, tables_vartime};

type Word = Lanes<Scalar64, 8>;

/// The keys for the block at one offset, if `LaneHash::prepare` has fixed them.
#[derive(Clone, Default)]
pub struct Prepared(Option<(u64, RoundKeys)>);

impl Prepared {
    pub fn new(h: &Value, offset: u64) -> Self {
        Self(Some((offset, cipher::round_keys(&circuit::lps, &xor(h, &bit_count(offset))))))
    }

    #[inline(always)]
    pub fn at(&self, offset: u64) -> Option<&RoundKeys> {
        self.0.as_ref().filter(|(fixed, _)| *fixed == offset).map(|(_, keys)| keys)
    }
}

/// N after `bytes` bytes.
#[inline(always)]
pub fn bit_count(bytes: u64) -> Value {
    [bytes << 3, bytes >> 61, 0, 0, 0, 0, 0, 0]
}

/// Each byte of the first h, for a digest of `output` bytes.
pub const fn initial_byte(output: usize) -> u8 {
    (output == 32) as u8
}

/// Absorbs the last block, and returns the length of the message.
#[inline(always)]
pub fn pad<H: LaneHash>(input: &mut Absorber<'_, H>) -> u64 {
    let len = input.absorbed();
    input.bytes(&[1]);
    input.pad_to(0);
    len
}

/// Streebog with a digest of `OUTPUT` bytes.
#[derive(Clone)]
pub struct Serial<const OUTPUT: usize>(Kernel);

/// What both sizes share.
#[derive(Clone)]
struct Kernel {
    cpu: Cpu,
    by_tables: bool,
    prepared: Prepared,
}

impl<const OUTPUT: usize> Serial<OUTPUT> {
    pub fn new(cpu: Cpu, secrecy: Secrecy) -> Self {
        let by_tables = secrecy == Secrecy::Public && !cpu.has(Feature::Gfni);
        Self(Kernel { cpu, by_tables, prepared: Prepared::default() })
    }

    pub fn public(cpu: Cpu) -> Self {
        Self::new(cpu, Secrecy::Public)
    }

    pub fn secret(cpu: Cpu) -> Self {
        Self::new(cpu, Secrecy::Secret)
    }
}

impl<const OUTPUT: usize> LaneHash for Serial<OUTPUT> {
    type Word = Word;
    /// h, then Σ.
    type State = [Word; 16];
    type Block = [Word; 8];
    const BLOCK: usize = 64;
    const OUTPUT: usize = OUTPUT;

    #[inline(always)]
    fn token(&self) -> Portable {
        Portable
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        from_fn(|i| word(if i < 8 { u64::from_le_bytes([initial_byte(OUTPUT); 8]) } else { 0 }))
    }

    #[inline(always)]
    fn prepare(&mut self, state: &Self::State, offset: u64) {
        self.0.prepared = Prepared::new(&value(state), offset);
    }

    #[inline(always)]
    fn compress(&self, state: &mut Self::State, block: &Self::Block, offset: u64) {
        self.0.compress(state, block, offset);
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Word], len: usize) {
        let total = pad(&mut input);
        let h = input.hash.0.close(&input.midstate.state, total);
        for i in 0..len.div_ceil(8) {
            digest[i] = word(h[8 - OUTPUT / 8 + i]);
        }
    }
}

impl Kernel {
    #[inline(never)]
    fn compress(&self, state: &mut [Word; 16], block: &[Word; 8], offset: u64) {
        let (m, sum) = (value(block), value(&state[8..]));
        let h = self.g(&bit_count(offset), &value(state), &m, self.prepared.at(offset));
        let mut carry = false;
        for i in 0..8 {
            let limb;
            let wide = u128::from(sum[i]) + u128::from(m[i]) + u128::from(carry);
            (limb, carry) = (wide as u64, wide >> 64 != 0);
            (state[i], state[8 + i]) = (word(h[i]), word(limb));
        }
    }

    /// The last h of a message of `len` bytes.
    #[inline(never)]
    fn close(&self, state: &[Word; 16], len: u64) -> Value {
        let h = self.g(&[0; 8], &value(state), &bit_count(len), None);
        self.g(&[0; 8], &h, &value(&state[8..]), None)
    }

    fn g(&self, n: &Value, h: &Value, m: &Value, keys: Option<&RoundKeys>) -> Value {
        xor(&self.encrypt(&xor(h, n), m, keys), &xor(h, m))
    }

    /// The block cipher in g. `keys`, if given, are the round keys of `key`.
    #[inline(always)]
    fn encrypt(&self, key: &Value, m: &Value, keys: Option<&RoundKeys>) -> Value {
        if self.by_tables {
            return tables_vartime::encrypt(key, m, keys);
        }
        let _ = self.cpu;
        on_x86! {
            use hbs_lanes::{Token as _, x86::{Avx2, Avx512Gfni, Xmm}};
            if let Some(token) = Avx512Gfni::new(self.cpu) {
                return crate::vector::gfni::encrypt(token, key, m, keys);
            }
            if let Some(token) = Avx2::new(self.cpu) {
                return crate::vector::paired::encrypt::<Xmm>(token, key, m);
            }
        }
        on_arm! {
            use hbs_lanes::{Token as _, arm::{Neon, Q}};
            if let Some(token) = Neon::new(self.cpu) {
                return crate::vector::paired::encrypt::<Q>(token, key, m);
            }
        }
        cipher::encrypt(circuit::lps, key, m, keys)
    }
}

#[inline(always)]
fn word(value: u64) -> Word {
    Lanes(Scalar64::new(Portable, value))
}

#[inline(always)]
fn value(words: &[Word]) -> Value {
    from_fn(|i| words[i].0.get())
}
