//! Functions that a user writes from a standard give that standard's bytes.

use std::cell::Cell;

use hbs_core::custom::{ForXmss, XmssFunctions};
use hbs_core::sphincs::{
    HMsgKey, MessageHashes, PrfMsgKey, SigningKey, Size128f, SphincsHash, SphincsSet,
};
use hbs_core::xmss::XmssMt;
use hbs_core::{Address, Error, Message, Options, TweakableHash};
use hbsig::{slh_dsa, xmss};
use hmac::{KeyInit, Mac};
use sha2::{Digest, Sha256};

use crate::constructions::{agree, xmss_agree};
use crate::models::gather;

thread_local!(static CALLS: Cell<u64> = const { Cell::new(0) });

fn whole(message: &mut dyn Message) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    message.feed(&mut |piece| bytes.extend(piece)).map(|()| bytes)
}

fn sha256<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    *Sha256::digest(parts.concat()).first_chunk().unwrap()
}

/// FIPS 205, section 11.2.1.
struct Category1([u8; 16]);

impl Category1 {
    /// `kinds` are the address types that the calling function may be given.
    fn hash(&self, kinds: &[u8], address: Address, input: &[u8]) -> [u8; 16] {
        CALLS.set(CALLS.get() + 1);
        assert!(kinds.contains(&address.to_bytes()[19]), "{address:?}");
        sha256(&[&self.0, &[0; 48], &address.to_compressed_bytes(), input])
    }
}

impl TweakableHash<16> for Category1 {
    fn new(pk_seed: &[u8; 16]) -> Self {
        Self(*pk_seed)
    }

    fn prf(&self, address: Address, sk_seed: &[u8; 16]) -> [u8; 16] {
        self.hash(&[5, 6], address, sk_seed)
    }

    fn f(&self, address: Address, value: &[u8; 16]) -> [u8; 16] {
        self.hash(&[0, 3], address, value)
    }

    fn h(&self, address: Address, children: &[[u8; 16]; 2]) -> [u8; 16] {
        self.hash(&[2, 3], address, children.as_flattened())
    }

    fn t(
        &self,
        address: Address,
        count: usize,
        value: impl FnMut(usize, &mut [u8; 16]),
    ) -> [u8; 16] {
        self.hash(&[1, 4], address, &gather(count, value))
    }
}

impl SphincsHash<16> for Category1 {
    type Messages = Self;
}

impl MessageHashes for Category1 {
    fn prf_msg(key: PrfMsgKey<'_>, m: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        let mac =
            hmac::Hmac::<Sha256>::new_from_slice(key.sk_prf).unwrap().chain_update(key.opt_rand);
        r.copy_from_slice(&mac.chain_update(whole(m)?).finalize().as_bytes()[..16]);
        Ok(())
    }

    fn h_msg(key: HMsgKey<'_>, m: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        let HMsgKey { r, pk_seed, pk_root } = key;
        let inner: [u8; 32] = sha256(&[r, pk_seed, pk_root, &whole(m)?]);
        for (counter, piece) in (0u32..).zip(digest.chunks_mut(32)) {
            let block: [u8; 32] = sha256(&[r, pk_seed, &inner, &counter.to_be_bytes()]);
            piece.copy_from_slice(&block[..piece.len()]);
        }
        Ok(())
    }
}

#[test]
fn a_set_states_the_calls_that_it_makes() {
    type Set = Size128f<Category1>;
    let alone = hbs_core::Compute::new().one_thread();
    let key = SigningKey::<Set>::from_seed_on(&[3; 48], alone).unwrap();
    assert_eq!(CALLS.take(), Set::HASH_CALLS.keygen);
    let (options, mut verifying) = (Options::new().deterministic(), 0);
    for message in 0..16u8 {
        let signature = key.sign_with(&[message], &options).unwrap();
        assert_eq!(CALLS.take(), Set::HASH_CALLS.sign);
        key.verifying_key().verify_with(&[message], signature.as_bytes(), &options).unwrap();
        verifying += CALLS.take();
    }
    // That of verifying depends on the digits, and is a mean.
    let (found, stated) = (verifying / 16, Set::HASH_CALLS.verify);
    assert!(found.abs_diff(stated) < stated / 40, "{found} for {stated}");
}

#[test]
fn fips_205_written_out_is_slh_dsa() {
    agree::<slh_dsa::Sha2_128f, Size128f<Category1>>();
}

/// RFC 8391, section 5.1, and SP 800-208, section 5.1.
struct Sha2_256;

fn to_byte(number: u64) -> Vec<u8> {
    [&[0; 24][..], &number.to_be_bytes()].concat()
}

impl XmssFunctions<32> for Sha2_256 {
    fn f(key: &[u8; 32], value: &[u8; 32]) -> [u8; 32] {
        sha256(&[&to_byte(0), key, value])
    }

    fn h(key: &[u8; 32], children: &[[u8; 32]; 2]) -> [u8; 32] {
        sha256(&[&to_byte(1), key, children.as_flattened()])
    }

    fn prf(key: &[u8; 32], input: &[u8; 32]) -> [u8; 32] {
        sha256(&[&to_byte(3), key, input])
    }

    fn prf_keygen(sk_seed: &[u8; 32], pub_seed: &[u8; 32], address: &[u8; 32]) -> [u8; 32] {
        sha256(&[&to_byte(4), sk_seed, pub_seed, address])
    }

    fn h_msg(
        r: &[u8; 32],
        root: &[u8; 32],
        i: u64,
        m: &mut dyn Message,
    ) -> Result<[u8; 32], Error> {
        Ok(sha256(&[&to_byte(2), r, root, &to_byte(i), &whole(m)?]))
    }
}

#[test]
fn rfc_8391_written_out_is_xmss() {
    xmss_agree::<xmss::sha2_256::H20D4, XmssMt<ForXmss<Sha2_256>, 32, 20, 4>>();
}
