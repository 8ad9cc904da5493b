//! A new parameter set over a hash that this project knows nothing about: SHA3-256.
//!
//! `cargo run --release --example new_hash`

use hbs_core::signature::{Signer, Verifier};
use hbs_core::sphincs::{SigningKey, Sphincs};
use hbs_core::{Options, ParameterSet, plain};

/// Any type with the `digest` traits makes a construction. An XOF would take `plain::Xof`.
type Construction = plain::Block<sha3::Sha3_256>;

/// Values of 16 bytes, 22 layers of height 3, and 33 FORS trees of height 6, as in the 128f sets of
/// FIPS 205; but Winternitz digits of 5 bits, for a shorter signature and slower signing.
/// The compiler checks that the numbers fit together. Whether they are secure is yours to argue.
type MySet = Sphincs<Construction, 16, 3, 22, 6, 33, 5>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let key = SigningKey::<MySet>::generate()?;
    let public = key.verifying_key();

    let signature = key.try_sign(b"hello")?;
    public.verify(b"hello", &signature)?;
    assert!(public.verify(b"hullo", &signature).is_err());

    // The size is a constant, so a signature can live on the stack. The set takes contexts.
    let (mut buffer, options) = ([0; MySet::SIGNATURE_BYTES], Options::new().context(b"example"));
    key.sign_into(b"hello", &options, &mut buffer)?;
    public.verify_with(b"hello", &buffer, &options)?;

    println!("public key: {} bytes; signature: {} bytes", public.as_bytes().len(), buffer.len());
    Ok(())
}
