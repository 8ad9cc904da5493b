//! A sensor that makes a key and signs a reading, on a Cortex-M4 with no allocator.
//!
//! It prints the instructions and the stack of each, and succeeds if the signature is valid.

#![no_std]
#![no_main]

#[path = "../board.rs"]
mod board;

use core::hint::black_box;

use ascon_sign::{AsconSign128fSimple as Set, Options, ParameterSet, SigningKey};

fn report(what: &core::ffi::CStr, cost: board::Cost) {
    board::print(what);
    board::print_line(cost.instructions);
    board::print(c"stack: ");
    board::print_line(cost.stack);
}

fn main() -> bool {
    // A real sensor takes its seed from a random source, and keeps it secret.
    let (key, cost) = board::measure(|| SigningKey::<Set>::from_seed(black_box(&[7; 48])));
    report(c"keygen, instructions: ", cost);
    let Ok(key) = key else { return false };

    let (mut signature, options) = ([0; Set::SIGNATURE_BYTES], Options::new().deterministic());
    let reading = black_box(b"21.5 degrees");
    let (signed, cost) = board::measure(|| key.sign_into(reading, &options, &mut signature));
    report(c"sign, instructions: ", cost);
    signed.is_ok() && key.verifying_key().verify_with(reading, &signature, &options).is_ok()
}
