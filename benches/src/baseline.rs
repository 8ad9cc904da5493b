//! The baseline of the K-SPHINCS+ sets over Tandem-DM, which no other library has: the same calls
//! of the hash, one at a time. It is only timed, and its bytes are not those of the named sets.

use std::marker::PhantomData;

use hbs_core::custom::{Address, SphincsFunctions};
use hbs_core::internal::constructions::hash_once;
use hbs_core::internal::constructions::messages::HashAndMgf1;
use hbs_core::internal::{HMsgKey, MessageHashes, PrfMsgKey};
use hbs_core::{Error, Message};
use hbs_lanes::{Backend, Cpu, Family, LaneCipher, Secrecy, Visitor};
use hbs_tandem_dm::kernels::{Fixed, FullFromZero, IV_0};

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
type Messages<C> = HashAndMgf1<FullFromZero<C>>;

/// The simple 256-bit sets over the cipher `C`, by the one-message kernel.
pub struct Tandem<C> {
    pk_seed: Value,
    cipher: PhantomData<C>,
}

fn hash<C: LaneCipher>(input: &[&[u8]]) -> Value {
    let mut digest = Value::default();
    hash_once(&UpToAvx2(Fixed::<C>::new(IV_0)), input, &mut digest);
    digest
}

impl<C: LaneCipher + 'static> SphincsFunctions<32> for Tandem<C> {
    fn new(pk_seed: &Value) -> Self {
        Self { pk_seed: *pk_seed, cipher: PhantomData }
    }

    fn prf(&self, address: Address, sk_seed: &Value) -> Value {
        hash::<C>(&[sk_seed, &address.to_bytes()])
    }

    fn t(&self, address: Address, values: &mut [Value]) -> Value {
        hash::<C>(&[&self.pk_seed, &address.to_bytes(), values.as_flattened()])
    }

    fn prf_msg(
        sk_prf: &Value,
        opt_rand: &Value,
        message: &mut dyn Message,
    ) -> Result<Value, Error> {
        let (key, mut r) = (PrfMsgKey { sk_prf, opt_rand, pk_seed: &[] }, Value::default());
        Messages::<C>::prf_msg(key, message, &mut r).map(|()| r)
    }

    fn h_msg(
        r: &Value,
        pk_seed: &Value,
        pk_root: &Value,
        message: &mut dyn Message,
        digest: &mut [u8],
    ) -> Result<(), Error> {
        Messages::<C>::h_msg(HMsgKey { r, pk_seed, pk_root }, message, digest)
    }
}
