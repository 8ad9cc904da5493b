//! SPHINCS+ over functions that are written for one value at a time.
//!
//! `cargo run --release --example own_construction`

use digest::{ExtendableOutput, Update};
use hbs_core::sphincs::{SigningKey, Size128f, SphincsHash};
use hbs_core::{Address, Error, Options, TweakableHash, plain};
use shake::Shake256;

/// The state of SHAKE256 after PK.seed.
struct MyHash(Shake256);

fn squeeze<const N: usize>(hash: Shake256) -> [u8; N] {
    let mut output = [0; N];
    hash.finalize_xof_into(&mut output);
    output
}

impl<const N: usize> TweakableHash<N> for MyHash {
    fn new(pk_seed: &[u8; N]) -> Self {
        Self(Shake256::default().chain(pk_seed))
    }

    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        squeeze(self.0.clone().chain(address.to_bytes()).chain(sk_seed))
    }

    // F and H are T of one and of two values, unless they are written too.
    fn t(
        &self,
        address: Address,
        count: usize,
        mut value: impl FnMut(usize, &mut [u8; N]),
    ) -> [u8; N] {
        let (mut hash, mut input) = (self.0.clone().chain(address.to_bytes()), [0; N]);
        for i in 0..count {
            value(i, &mut input);
            hash.update(&input);
        }
        squeeze(hash)
    }
}

impl<const N: usize> SphincsHash<N> for MyHash {
    type Messages = plain::ByXof<Shake256>;
}

type MySet = Size128f<MyHash>;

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
