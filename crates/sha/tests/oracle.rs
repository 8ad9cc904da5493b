//! Every kernel against the library crates.

use hbs_lanes::testing::check_kernels;
use sha2::Digest;
use shake::ExtendableOutput;

fn xof<X: ExtendableOutput + Default>(message: &[u8]) -> Vec<u8> {
    let mut digest = vec![0; 64];
    X::digest_xof(message, &mut digest);
    digest
}

#[test]
fn sha256() {
    check_kernels(&hbs_sha::Sha256, |message| sha2::Sha256::digest(message).to_vec());
}

#[test]
fn sha512() {
    check_kernels(&hbs_sha::Sha512, |message| sha2::Sha512::digest(message).to_vec());
}

#[test]
fn shake128() {
    check_kernels(&hbs_sha::Shake128 {}, xof::<shake::Shake128>);
}

#[test]
fn shake256() {
    check_kernels(&hbs_sha::Shake256 {}, xof::<shake::Shake256>);
}
