//! The cases of the table. A kernel does not see the shape of the trees, so toy shapes reach it.

use hbs_cham::*;
use hbs_core::sphincs::Sphincs;
use hbs_core::xmss::XmssMt;
use hbs_kupyna::{Kupyna256, Kupyna384, Kupyna512};
use hbs_lea::{Lea128, Lea192, Lea256};
use hbs_lsh::{Lsh256_224, Lsh256_256, Lsh512_224, Lsh512_256, Lsh512_384, Lsh512_512};
use hbs_standard::{lms, slh_dsa, sphincs, xmss};
use hbs_tandem_dm::kernels::FusedTandemDm;

use crate::{Case, primitives, schemes};

macro_rules! sphincs_constructions {
    ($($construction:ty: $($n:literal)*;)*) => { &[$($(Case {
        name: concat!(stringify!($construction), "/", $n),
        run: schemes::sphincs::<Sphincs<$construction, $n, 1, 1, 3, 5, 2>>,
    },)*)*] };
}
const SPHINCS: &[Case] = sphincs_constructions! {
    slh_dsa::Sha2: 16 24 32;
    slh_dsa::Shake: 16 24 32;
    sphincs::Sha2<false>: 16 24 32;
    sphincs::Sha2<true>: 16 24 32;
    sphincs::Shake<false>: 16 24 32;
    sphincs::Shake<true>: 16 24 32;
    sphincs::Haraka<false>: 16 24 32;
    sphincs::Haraka<true>: 16 24 32;
    ascon_sign::Ascon<false>: 16 24;
    ascon_sign::Ascon<true>: 16 24;
    ascon_sign::AsconXof128: 16;
    k_sphincs::Lsh<false>: 16 24 32;
    k_sphincs::Lsh<true>: 16 24 32;
    k_sphincs::Cham<false>: 16 24 32;
    k_sphincs::Cham<true>: 16 24 32;
    k_sphincs::Lea<false>: 16 24 32;
    k_sphincs::Lea<true>: 16 24 32;
    streebog_sphincs::Streebog: 16 24 32;
    streebog_sphincs::Paper: 16 24 32;
    kupyna_sphincs::Kupyna: 16 24 32;
    kupyna_sphincs::Hybrid<false>: 32;
    kupyna_sphincs::Hybrid<true>: 32;
};

macro_rules! xmss_constructions {
    ($($construction:ty: $($n:literal)*;)*) => { &[$($(Case {
        name: concat!(stringify!($construction), "/", $n),
        run: |cpu| schemes::stateful::<XmssMt<$construction, $n, 2, 2>>(cpu, 2),
    },)*)*] };
}
const XMSS: &[Case] = xmss_constructions! {
    xmss::Sha256: 24 32;
    xmss::Sha512: 64;
    xmss::Shake128: 32;
    xmss::Shake256: 24 32 64;
    k_xmss::Lsh256: 32;
    k_xmss::Lsh512: 64;
    k_xmss::Cham: 32;
    k_xmss::Lea: 32;
};

macro_rules! lms_constructions {
    ($($construction:ty: $($n:literal)*;)*) => { &[$($(Case {
        name: concat!(stringify!($construction), "/", $n),
        run: |cpu| schemes::stateful::<lms::Lms<$construction, $n, 5, 1>>(cpu, 21),
    },)*)*] };
}
const LMS: &[Case] = lms_constructions! {
    lms::Sha256: 24 32;
    lms::Shake256: 24 32;
};

/// Here the number of a tree needs more than 32 bits.
const TALL: &[Case] = &[
    Case { name: "SLH-DSA-SHA2-128f", run: schemes::sphincs::<slh_dsa::Sha2_128f> },
    Case {
        name: "XMSSMT-index-above-2^32",
        run: |cpu| schemes::stateful::<XmssMt<xmss::Sha256, 24, 36, 18>>(cpu, 0xd_9abc_5678),
    },
];

macro_rules! hbss_sets {
    ($($name:literal),*) => { &[$(Case { name: $name, run: |cpu| schemes::hbss(cpu, $name) }),*] };
}
const HBSS: &[Case] = hbss_sets![
    "HBSS-SHA256-m6-k37",
    "HBSS-SHA512-m6-k37",
    "HBSS1D-SHA256-m7-k37",
    "HBSS1D-SHA512-m7-k37",
    "HBSS-Chain-SHA256-m6-k37-s8",
    "HBSS-Chain-SHA512-m6-k37-s8",
    "HBSS-Merkle-SHA256-m6-k37",
    "HBSS-Merkle-SHA512-m6-k37-t3",
    "HBSS-Multi-SHA256-m6-k37-t3",
    "HBSS-Multi-SHA512-m6-k37"
];

macro_rules! digest_types {
    ($($type:ty),*) => { &[$(Case {
        name: stringify!($type),
        run: |cpu| primitives::digests(<$type>::with_cpu(cpu)),
    }),*] };
}
const DIGESTS: &[Case] = digest_types! {
    Lsh256_224, Lsh256_256, Lsh512_224, Lsh512_256, Lsh512_384, Lsh512_512,
    Kupyna256, Kupyna384, Kupyna512, FusedTandemDm<Cham128_256>, FusedTandemDm<Lea256>
};

macro_rules! cipher_types {
    ($($type:ty),*) => { &[$(Case {
        name: stringify!($type),
        run: |cpu| primitives::ciphertext(<$type>::with_cpu(&primitives::key::<$type>(), cpu)),
    }),*] };
}
const CIPHERS: &[Case] = cipher_types! {
    Cham64_128, Cham128_128, Cham128_256, Cham64_128Of2017, Cham128_128Of2017, Cham128_256Of2017,
    Lea128, Lea192, Lea256
};

pub fn all() -> Vec<Case> {
    [SPHINCS, XMSS, LMS, TALL, HBSS, DIGESTS, CIPHERS].concat()
}
