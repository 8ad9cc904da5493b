//! The baseline of the K-SPHINCS+ sets over Tandem-DM, which no other library has: the same calls
//! of the hash, one at a time. It is only timed, and its bytes are not those of the named sets.

use std::marker::PhantomData;

use hbs_core::internal::hash::lanes::hash_once;
use hbs_core::internal::hash::messages::HashAndMgf1;
use hbs_core::sphincs::SphincsHash;
use hbs_core::{Address, TweakableHash};
use hbs_lanes::{Backend, Cpu, Family, LaneCipher, Secrecy, Visitor};
use hbs_tandem_dm::kernels::{Fixed, FullFromZero};

/// A family that has no AVX-512, so that it is one baseline on every x86 processor.
struct UpToAvx2<F>(F);

impl<F: Family> Family for UpToAvx2<F> {
    fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        self.serial(cpu, secrecy, visitor);
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        self.0.serial(Cpu::of(Backend::Avx2).unwrap_or(cpu), secrecy, visitor);
    }
}

type Value = [u8; 32];

/// The simple 256-bit sets over the cipher `C`, by the one-message kernel.
pub struct Tandem<C> {
    pk_seed: Value,
    cipher: PhantomData<C>,
}

fn hash<C: LaneCipher>(input: &[&[u8]]) -> Value {
    let mut digest = Value::default();
    hash_once(&UpToAvx2(Fixed::<C, true>::KERNELS), input, &mut digest);
    digest
}

impl<C: LaneCipher + 'static> TweakableHash<32> for Tandem<C> {
    fn new(pk_seed: &Value) -> Self {
        Self { pk_seed: *pk_seed, cipher: PhantomData }
    }

    fn prf(&self, address: Address, sk_seed: &Value) -> Value {
        hash::<C>(&[sk_seed, &address.to_bytes()])
    }

    fn f(&self, address: Address, value: &Value) -> Value {
        hash::<C>(&[&self.pk_seed, &address.to_bytes(), value])
    }

    fn t(&self, address: Address, count: usize, mut value: impl FnMut(usize, &mut Value)) -> Value {
        let mut values = vec![Value::default(); count];
        values.iter_mut().enumerate().for_each(|(i, slot)| value(i, slot));
        hash::<C>(&[&self.pk_seed, &address.to_bytes(), values.as_flattened()])
    }
}

impl<C: LaneCipher + 'static> SphincsHash<32> for Tandem<C> {
    type Messages = HashAndMgf1<FullFromZero<C>>;
}
