//! Each fast construction against its plain one, on every backend.

use digest::XofFixedWrapper;
use digest::consts::U64;
use hbs_core::custom::ForXmss;
use hbs_core::internal::Rfc8391;
use hbs_core::sphincs::{Sphincs, SphincsSet};
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::xmss::{SecretKey, Settings, XmssMt, XmssSet};
use hbs_core::{Compute, Cpu, Options, plain};
use hbs_lanes::testing::test_bytes;
use hbsig::ascon_sign::sponge::Variant;
use hbsig::{
    ascon_sign, k_sphincs, k_xmss, kupyna_sphincs, slh_dsa, sphincs, streebog_sphincs, xmss,
};
use sha2::{Sha256, Sha512};
use shake::{Shake128, Shake256};

use crate::haraka::Haraka;
use crate::models::{Korean, Maps, Mgf1, Mixed, Model, Modelled, Tandem};
use crate::{key, on, sign};

type Toy<H, const N: usize> = Sphincs<H, N, 2, 2, 3, 5>;

/// Seed 3 is heavy in `ff` bytes.
pub fn agree<Fast: SphincsSet, Plain: SphincsSet>() {
    for seed in [1, 3] {
        let model = key::<Plain>(seed, Compute::new());
        let message = test_bytes(seed, 70);
        let expected = sign(&model, &message);
        for cpu in Cpu::all() {
            let fast = key::<Fast>(seed, on(cpu));
            assert_eq!(fast.as_bytes(), model.as_bytes(), "key on {cpu}");
            assert!(sign(&fast, &message) == expected, "signature on {cpu}");
            fast.verifying_key().verify_with(&message, &expected, &Options::new()).unwrap();
        }
    }
}

macro_rules! sphincs {
    ($($test:ident: [$($n:literal),*] $fast:ty => $plain:ty;)*) => {$(
        #[test]
        fn $test() {
            $(agree::<Toy<$fast, $n>, Toy<$plain, $n>>();)*
        }
    )*};
}

/// The sponge of the submission on one message, which the known answers pin down.
struct Squeeze;

impl Maps for Squeeze {
    fn hash(input: &[&[u8]], out: &mut [u8]) {
        Variant::HASH.hash(input, &mut b"", out).unwrap();
    }

    fn mask(seed: &[&[u8]], values: &mut [u8]) {
        let mut mask = vec![0; values.len()];
        Self::hash(seed, &mut mask);
        values.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
    }
}

type Padded<D> = Mgf1<D, true>;
type Lsh = Mgf1<hbs_lsh::Lsh256_256>;
type Cham = Tandem<hbs_cham::Cham128_256>;
type Lea = Tandem<hbs_lea::Lea256>;
type Kupyna<Long> =
    Model<kupyna_sphincs::Kupyna, Padded<kupyna::Kupyna256>, Padded<Long>, 19, false, false>;
type Hybrid<const R: bool> =
    Model<kupyna_sphincs::Hybrid<R>, Padded<Sha256>, Padded<Sha256>, 22, true, R>;
type Ascon<const R: bool> = Model<ascon_sign::Ascon<R>, Squeeze, Squeeze, 32, false, R>;

sphincs! {
    sha2_128: [16] slh_dsa::Sha2 => plain::Block<Sha256>;
    sha2: [24, 32] slh_dsa::Sha2 => plain::Block<Sha256, Sha512>;
    sha2_128_robust: [16] sphincs::Sha2<true> => Mixed<sphincs::Sha2<true>, plain::Block<Sha256, Sha256, true>>;
    sha2_robust: [24, 32] sphincs::Sha2<true> => Mixed<sphincs::Sha2<true>, plain::Block<Sha256, Sha512, true>>;
    shake: [16, 24, 32] slh_dsa::Shake => plain::Xof<Shake256>;
    shake_robust: [16, 24, 32] sphincs::Shake<true> => Mixed<sphincs::Shake<true>, plain::Xof<Shake256, true>>;
    ascon_xof128: [16] ascon_sign::AsconXof128 => plain::Xof<ascon_hash::AsconXof128>;
    ascon: [16, 24] ascon_sign::Ascon<false> => Ascon<false>;
    ascon_robust: [16, 24] ascon_sign::Ascon<true> => Ascon<true>;
    lsh: [16, 24, 32] k_sphincs::Lsh<false> => Korean<k_sphincs::Lsh<false>, Lsh, false>;
    lsh_robust: [16, 24, 32] k_sphincs::Lsh<true> => Korean<k_sphincs::Lsh<true>, Lsh, true>;
    cham: [16, 24, 32] k_sphincs::Cham<false> => Korean<k_sphincs::Cham<false>, Cham, false>;
    cham_robust: [24] k_sphincs::Cham<true> => Korean<k_sphincs::Cham<true>, Cham, true>;
    lea: [24] k_sphincs::Lea<false> => Korean<k_sphincs::Lea<false>, Lea, false>;
    lea_robust: [16, 24, 32] k_sphincs::Lea<true> => Korean<k_sphincs::Lea<true>, Lea, true>;
    streebog: [16, 24, 32] streebog_sphincs::Streebog => plain::Block<streebog::Streebog512>;
    streebog_paper: [16, 24, 32] streebog_sphincs::Paper => Korean<streebog_sphincs::Paper, Mgf1<streebog::Streebog256>, true>;
    kupyna_128: [16] kupyna_sphincs::Kupyna => Kupyna<kupyna::Kupyna256>;
    kupyna: [24, 32] kupyna_sphincs::Kupyna => Kupyna<kupyna::Kupyna512>;
    hybrid: [32] kupyna_sphincs::Hybrid<false> => Hybrid<false>;
    hybrid_robust: [32] kupyna_sphincs::Hybrid<true> => Hybrid<true>;
    haraka: [16, 24, 32] sphincs::Haraka<false> => Modelled<sphincs::Haraka<false>, Haraka<false>>;
    haraka_robust: [16, 24, 32] sphincs::Haraka<true> => Modelled<sphincs::Haraka<true>, Haraka<true>>;
}

pub fn xmss_agree<Fast: XmssSet, Plain: XmssSet>() {
    fn signed<P: XmssSet>(cpu: Cpu) -> (Vec<u8>, Vec<u8>) {
        let settings = Settings::new().compute(on(cpu));
        let key = SecretKey::<P>::from_seed(&test_bytes(3, P::SEED_BYTES), settings).unwrap();
        let key = key.into_signer(MemoryStore::new(9..10));
        let signature = key.sign_with(b"message", &Options::new()).unwrap().as_bytes().to_vec();
        key.verifying_key().verify_with(b"message", &signature, &Options::new()).unwrap();
        (key.verifying_key().as_bytes().to_vec(), signature)
    }
    let expected = signed::<Plain>(Cpu::PORTABLE);
    for cpu in Cpu::all() {
        assert!(signed::<Fast>(cpu) == expected, "on {cpu}");
    }
}

/// The functions of RFC 8391 over the one-message hashes of `H`.
type OneAtATime<H> = ForXmss<Rfc8391<H>>;

macro_rules! xmss {
    ($($test:ident: [$($n:literal),*] $fast:ty => $plain:ty;)*) => {$(
        #[test]
        fn $test() {
            $(xmss_agree::<XmssMt<$fast, $n, 4, 2>, XmssMt<$plain, $n, 4, 2>>();)*
        }
    )*};
}

xmss! {
    xmss_sha256: [24, 32] xmss::Sha256 => plain::Keyed<Sha256>;
    xmss_sha512: [64] xmss::Sha512 => plain::Keyed<Sha512>;
    xmss_shake128: [32] xmss::Shake128 => plain::Keyed<XofFixedWrapper<Shake128, U64>>;
    xmss_shake256: [24, 32, 64] xmss::Shake256 => plain::Keyed<XofFixedWrapper<Shake256, U64>>;
    xmss_lsh256: [32] k_xmss::Lsh256 => plain::Keyed<hbs_lsh::Lsh256_256>;
    xmss_lsh512: [64] k_xmss::Lsh512 => plain::Keyed<hbs_lsh::Lsh512_512>;
    xmss_cham: [32] k_xmss::Cham => OneAtATime<k_xmss::Cham>;
    xmss_lea: [32] k_xmss::Lea => OneAtATime<k_xmss::Lea>;
}
