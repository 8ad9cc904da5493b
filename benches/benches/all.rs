//! Criterion benchmarks of each primitive and each family, on each backend.
//!
//! `cargo bench -- Ascon-Sign-128s` runs those whose name has that in it.

use std::cell::LazyCell;
use std::hint::black_box;

use cipher::{Block, BlockCipherEncrypt, Key, KeyInit};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use hbs_benches::{Subject, message, ours};
use hbs_cham::{Cham64_128, Cham128_128, Cham128_256};
use hbs_lanes::digest::Digest;
use hbs_lanes::{Backend, Cpu, Family, LaneHash, Midstate, Secrecy, Visitor, Word};
use hbs_lea::{Lea128, Lea192, Lea256};
use hbs_tandem_dm::kernels::Fixed;
use hbs_tandem_dm::kernels::FusedTandemDm;
use hbsig::{Compute, Set};

fn backends() -> impl Iterator<Item = Cpu> {
    Backend::ALL.iter().filter_map(|&backend| Cpu::of(backend))
}

/// One compression in every lane. An element is one lane's.
fn kernels(c: &mut Criterion) {
    struct Compress<'a>(&'a mut Criterion, &'a str, Cpu);

    impl Visitor for Compress<'_> {
        fn visit<H: LaneHash>(self, hash: H) {
            let Midstate { mut state, block } = Midstate::blank(&hash);
            let mut group = self.0.benchmark_group(format!("kernel/{}", self.1));
            group.throughput(Throughput::Elements(H::Word::LANES as u64));
            group.bench_function(self.2.to_string(), |b| {
                b.iter(|| hash.compress(&mut state, black_box(&block), 0))
            });
        }
    }
    macro_rules! families {
        ($($name:literal $family:expr,)*) => {$(
            Cpu::all().for_each(|cpu| $family.wide(cpu, Secrecy::Secret, Compress(c, $name, cpu)));
        )*};
    }
    families! {
        "SHA-256" hbs_sha::Sha256,
        "SHA-512" hbs_sha::Sha512,
        "SHAKE256" (hbs_sha::Shake256 {}),
        "Ascon" hbsig::ascon_sign::sponge::Variant::HASH,
        "LSH-256" hbs_lsh::kernels::Lsh256,
        "LSH-512" hbs_lsh::kernels::Lsh512,
        "Tandem-DM-CHAM" Fixed::<Cham128_256, false>::KERNELS,
        "Tandem-DM-LEA" Fixed::<Lea256, false>::KERNELS,
        "Streebog" hbs_streebog::kernels::Streebog512,
        "Kupyna-256" hbs_kupyna::kernels::Kupyna256,
        "Kupyna-512" hbs_kupyna::kernels::Kupyna512,
    }
}

const BULK: usize = 1 << 16;

fn bulk<F: FnMut()>(c: &mut Criterion, name: &str, make: impl Fn(Cpu) -> F) {
    let mut group = c.benchmark_group(format!("bulk/{name}"));
    group.throughput(Throughput::Bytes(BULK as u64));
    for cpu in backends() {
        group.bench_function(cpu.backend().name(), |b| b.iter(make(cpu)));
    }
}

fn hash<D: Digest>(c: &mut Criterion, name: &str, new: fn(Cpu) -> D) {
    let message = &vec![1; BULK];
    bulk(c, name, |cpu| {
        move || _ = black_box(new(cpu).chain_update(black_box(message)).finalize())
    });
}

fn cipher<C: KeyInit + BlockCipherEncrypt>(
    c: &mut Criterion,
    name: &str,
    new: fn(&Key<C>, Cpu) -> C,
) {
    bulk(c, name, |cpu| {
        let (cipher, mut blocks) =
            (new(&Default::default(), cpu), vec![Block::<C>::default(); BULK / C::block_size()]);
        move || cipher.encrypt_blocks(black_box(&mut blocks))
    });
}

/// One long message, or many blocks under one key.
fn primitives(c: &mut Criterion) {
    hash(c, "LSH-256", hbs_lsh::Lsh256_256::with_cpu);
    hash(c, "LSH-512", hbs_lsh::Lsh512_512::with_cpu);
    hash(c, "Kupyna-256", hbs_kupyna::vartime::Kupyna256Vartime::with_cpu);
    hash(c, "Kupyna-512", hbs_kupyna::vartime::Kupyna512Vartime::with_cpu);
    hash(c, "Streebog", hbs_streebog::kernels::PublicStreebog512::with_cpu);
    hash(c, "Tandem-DM-CHAM", FusedTandemDm::<Cham128_256>::with_cpu);
    hash(c, "Tandem-DM-LEA", FusedTandemDm::<Lea256>::with_cpu);
    cipher(c, "CHAM-64-128", Cham64_128::with_cpu);
    cipher(c, "CHAM-128-128", Cham128_128::with_cpu);
    cipher(c, "CHAM-128-256", Cham128_256::with_cpu);
    cipher(c, "LEA-128", Lea128::with_cpu);
    cipher(c, "LEA-192", Lea192::with_cpu);
    cipher(c, "LEA-256", Lea256::with_cpu);
}

/// The key is made only if the filter selects one of the three.
fn operations(
    c: &mut Criterion,
    set: &str,
    library: &str,
    make: impl FnOnce() -> Box<dyn Subject>,
) {
    let (mut subject, mut group) = (LazyCell::new(make), c.benchmark_group(set));
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);
    group.bench_function(format!("keygen/{library}"), |b| b.iter(|| subject.keygen()));
    group.bench_function(format!("sign/{library}"), |b| {
        b.iter_custom(|calls| {
            let time = |i| {
                if subject.remaining() == 0 {
                    subject.keygen();
                }
                let start = std::time::Instant::now();
                black_box(subject.sign(&message(i)));
                start.elapsed()
            };
            (0..calls).map(time).sum()
        });
    });
    group.bench_function(format!("verify/{library}"), |b| {
        if subject.remaining() < 4 {
            subject.keygen();
        }
        let signed = [0, 1, 2, 3].map(|i| (message(i), subject.sign(&message(i))));
        let mut next = signed.iter().cycle();
        b.iter(|| {
            assert!(
                next.next().is_some_and(|(message, signature)| subject.verify(message, signature))
            )
        });
    });
}

fn schemes(c: &mut Criterion) {
    // Taller trees and longer tables take minutes for each key.
    let tall = ["_16_", "_20_", "_40/2_", "_60/3_", "_H15_", "m29", "m31"];
    let is_tall =
        |set: &Set| set.slow_work().is_some() || tall.iter().any(|part| set.name().contains(part));
    let stack = "HSS-SHA256_M32_H10_W4+H10_W4".parse().expect("a valid name");
    for set in Set::all().filter(|set| !is_tall(set)).chain([stack]) {
        let set = set.name();
        for cpu in backends() {
            let make = || Box::new(ours::Named::new(set, Compute::new().on(cpu).one_thread())) as _;
            operations(c, set, cpu.backend().name(), make);
        }
        let others = [
            ("plain", ours::plain(set)),
            #[cfg(feature = "peers")]
            ("purecrypto", hbs_benches::peers::purecrypto(set)),
        ];
        for (library, subject) in others {
            subject.into_iter().for_each(|subject| operations(c, set, library, || subject));
        }
    }
}

criterion_group!(all, kernels, primitives, schemes);
criterion_main!(all);
