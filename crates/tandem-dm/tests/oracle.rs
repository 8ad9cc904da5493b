//! Every kernel against the construction written out on bytes, over the ciphers' ordinary
//! interface, which their own crates test.

use cipher::Block;
use hbs_cham::Cham128_256;
use hbs_lanes::testing::{check_digest, check_kernels, test_bytes};
use hbs_lanes::{
    Absorber, Family, LaneCipher, LaneHash, Midstate, Secrecy, Token, Visitor, Word, Words,
    load_lane, store_lane,
};
use hbs_lea::Lea256;
use hbs_tandem_dm::kernels::{Fixed, FullFromZero, FusedTandemDm, IV_0, IV_X};
use hbs_tandem_dm::{Cipher, Cpu, TandemDm};

fn encrypt<C: Cipher>(key: [&[u8]; 2], block: &[u8]) -> Vec<u8> {
    let mut block = Block::<C>::try_from(block).unwrap();
    C::new_from_slice(&key.concat()).unwrap().encrypt_block(&mut block);
    block.to_vec()
}

fn compress<C: Cipher>(state: Vec<u8>, b: &[u8]) -> Vec<u8> {
    let (h, g) = state.split_at(16);
    let w = encrypt::<C>([g, b], h);
    let v = encrypt::<C>([b, &w], g);
    state.iter().zip([w, v].concat()).map(|(x, y)| x ^ y).collect()
}

fn fixed<C: Cipher>(iv: [u8; 32], message: &[u8]) -> Vec<u8> {
    let mut padded = message.to_vec();
    padded.resize(message.len().next_multiple_of(16), 0);
    padded.chunks(16).fold(iv.to_vec(), compress::<C>)
}

fn full<C: Cipher>(iv: [u8; 32], message: &[u8]) -> Vec<u8> {
    let zeros = vec![0; (23 - message.len() % 16) % 16];
    let padded = [message, &[0x80], &zeros, &(8 * message.len() as u64).to_be_bytes()].concat();
    let (body, last) = padded.split_at(padded.len() - 16);
    let mut state = body.chunks(16).fold(iv.to_vec(), compress::<C>);
    state[0] ^= 1;
    compress::<C>(state, last)
}

/// Compares `expand` with MGF1 over the given hash.
struct CheckExpand<'a>(&'a dyn Fn(&[u8]) -> Vec<u8>);

impl Visitor for CheckExpand<'_> {
    fn visit<H: LaneHash>(self, hash: H) {
        for len in 0..=48 {
            let seed = |lane| test_bytes((len + lane) as u64, len);
            let mut seeds = [H::Word::zero(hash.token()); 12];
            (0..H::Word::LANES).for_each(|lane| load_lane(&mut seeds, lane, &seed(lane)));
            let mut midstate = Midstate::blank(&hash);
            let mut pieces = [H::Block::zero(hash.token()); 3];
            hash.token().run(
                #[inline(always)]
                || {
                    Absorber::start(&hash, &mut midstate).words(&seeds, len);
                    for (counter, piece) in (0..).zip(&mut pieces) {
                        let input = Absorber::resume(&hash, &mut midstate, len as u64);
                        H::expand(input, counter, piece);
                    }
                },
            );
            for (counter, piece) in (0u32..).zip(&pieces) {
                for lane in 0..H::Word::LANES {
                    let mut found = vec![0; H::OUTPUT];
                    store_lane(piece.as_ref(), lane, &mut found);
                    let input = [seed(lane), counter.to_be_bytes().into()].concat();
                    assert_eq!(found, self.0(&input), "piece {counter} of {len} bytes");
                }
            }
        }
    }
}

fn check<C: Cipher + LaneCipher + 'static>() {
    check_digest(FusedTandemDm::<C>::with_cpu, 16, |message| full::<C>(IV_X, message));
    check_digest(FullFromZero::<C>::with_cpu, 16, |message| full::<C>(IV_0, message));
    check_fixed::<C>(Fixed::<C, false>::KERNELS, IV_X);
    check_fixed::<C>(Fixed::<C, true>::KERNELS, IV_0);
    check_any::<C>();
}

fn check_fixed<C: Cipher>(family: impl Family, iv: [u8; 32]) {
    check_kernels(&family, |message| fixed::<C>(iv, message));
    for cpu in Cpu::all() {
        family.wide(cpu, Secrecy::Secret, CheckExpand(&|message| full::<C>(iv, message)));
        family.serial(cpu, Secrecy::Secret, CheckExpand(&|message| full::<C>(iv, message)));
    }
}

fn check_any<C: Cipher + 'static>() {
    check_digest(TandemDm::<C>::with_cpu, 16, |message| full::<C>(IV_X, message));
}

#[test]
fn over_a_cipher_from_outside() {
    check_any::<aes::Aes256>();
}

#[test]
fn over_lea() {
    check::<Lea256>();
}

#[test]
fn over_cham() {
    check::<Cham128_256>();
}

/// No vector is published. These come from a separate implementation in C.
#[test]
fn known_digests_of_abc() {
    let found = [
        full::<Lea256>(IV_X, b"abc"),
        fixed::<Lea256>(IV_0, b"abc"),
        full::<Cham128_256>(IV_X, b"abc"),
        fixed::<Cham128_256>(IV_0, b"abc"),
    ];
    let known = [
        "584d0844a5641893d170cbebed6070e13fe26525e4b92033651a3f791655bfe8",
        "87bac33039de75868a7d759a4abd6a40d87349836488d5c1a1a246a199556b68",
        "01d91162e33bb5d0cba9e19b5597e23037faff9ea559ad7b34e9faeda06eb3fa",
        "6588ccca397f380ff04dbb7a2c5038e18e175db739eb77d23d4519a32269ea8e",
    ];
    assert_eq!(found.map(hex::encode), known);
}
