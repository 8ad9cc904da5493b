//! SPHINCS+ over functions that are written for one value at a time.
//!
//! `cargo run --release --example own_construction`

use digest::{ExtendableOutput, Update};
use hbs_core::custom::{Address, ForSphincs, SphincsFunctions};
use hbs_core::sphincs::{SigningKey, Size128f};
use hbs_core::{Error, Message, Options};
use shake::Shake256;

/// The state of SHAKE256 after PK.seed.
struct MyFunctions(Shake256);

fn squeeze<const N: usize>(hash: Shake256) -> [u8; N] {
    let mut output = [0; N];
    hash.finalize_xof_into(&mut output);
    output
}

impl<const N: usize> SphincsFunctions<N> for MyFunctions {
    fn new(pk_seed: &[u8; N]) -> Self {
        Self(Shake256::default().chain(pk_seed))
    }

    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        squeeze(self.0.clone().chain(address.to_bytes()).chain(sk_seed))
    }

    // F and H are T of one and of two values, unless they are written too.
    fn t(&self, address: Address, values: &mut [[u8; N]]) -> [u8; N] {
        squeeze(self.0.clone().chain(address.to_bytes()).chain(values.as_flattened()))
    }

    fn prf_msg(
        sk_prf: &[u8; N],
        opt_rand: &[u8; N],
        message: &mut dyn Message,
    ) -> Result<[u8; N], Error> {
        let mut hash = Shake256::default().chain(sk_prf).chain(opt_rand);
        message.feed(&mut |piece| hash.update(piece))?;
        Ok(squeeze(hash))
    }

    fn h_msg(
        r: &[u8; N],
        pk_seed: &[u8; N],
        pk_root: &[u8; N],
        message: &mut dyn Message,
        digest: &mut [u8],
    ) -> Result<(), Error> {
        let mut hash = Shake256::default().chain(r).chain(pk_seed).chain(pk_root);
        message.feed(&mut |piece| hash.update(piece))?;
        hash.finalize_xof_into(digest);
        Ok(())
    }
}

type MySet = Size128f<ForSphincs<MyFunctions>>;

fn main() -> Result<(), Error> {
    let options = Options::new().deterministic();
    let key = SigningKey::<MySet>::generate()?;
    let signature = key.sign_with(b"hello", &options)?;
    key.verifying_key().verify_with(b"hello", signature.as_bytes(), &options)?;

    // These functions are those of the standard, so the named set gives the same bytes.
    let named = SigningKey::<hbs_standard::slh_dsa::Shake128f>::from_bytes(key.as_bytes())?;
    assert_eq!(named.sign_with(b"hello", &options)?.as_bytes(), signature.as_bytes());
    Ok(())
}
