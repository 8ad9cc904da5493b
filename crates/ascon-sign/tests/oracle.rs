//! The sponge against the crate `ascon-hash`, which has the variants of SP 800-232.

use ascon_hash::digest::ExtendableOutput;
use ascon_hash::{AsconHash256, AsconXof128, Digest};
use ascon_sign::Pieces;
use ascon_sign::sponge::Variant;
use hbs_lanes::testing::{check_kernels, test_bytes};

#[test]
fn every_kernel() {
    check_kernels(&Variant::HASH256, |message| AsconHash256::digest(message).to_vec());
}

#[test]
fn big_endian_kernels_equal_the_message_hash() {
    check_kernels(&Variant::HASH, |mut message| {
        let mut digest = vec![0; 32];
        Variant::HASH.hash(&[], &mut message, &mut digest).unwrap();
        digest
    });
}

#[test]
fn long_output_of_a_split_message() {
    let message = test_bytes(0, 40);
    for (len, at) in (0..=40).flat_map(|len| (0..=len).map(move |at| (len, at))) {
        let (mut ours, mut theirs) = ([0; 75], [0; 75]);
        let mut tail = Pieces::new(|sink| {
            sink(&message[at..len]);
            Ok(())
        });
        Variant::XOF128.hash(&[&message[..at]], &mut tail, &mut ours).unwrap();
        AsconXof128::digest_xof(&message[..len], &mut theirs);
        assert_eq!(ours, theirs, "{len} bytes split at {at}");
    }
}
