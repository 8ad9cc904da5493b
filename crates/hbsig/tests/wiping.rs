//! After a key is dropped, its secrets are nowhere in the process's writable memory.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::hint::black_box;
use std::os::unix::fs::FileExt;

use hbsig::hbss::{Limits, dynamic};
use hbsig::store::hazmat::MemoryStore;
use hbsig::{Backend, Compute, Cpu, KeyFile, Options, SecretKey, Set, Settings};
use zeroize::Zeroizing;

/// Byte `i` of the marker, which is never kept whole outside a seed. It differs for each key.
fn marker(salt: u8, i: usize) -> u8 {
    (i as u8 % 8).wrapping_mul(0x1d) ^ salt ^ 0xa7
}

/// The copies of the marker. A kernel of 32-bit words would keep each half apart in its lanes, so
/// eight bytes also count when they are one half twice.
fn copies(salt: u8) -> usize {
    copies_of(|i| marker(black_box(salt), i))
}

fn copies_of(byte: impl Fn(usize) -> u8) -> usize {
    let memory = File::open("/proc/self/mem").unwrap();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let mut page = Zeroizing::new(vec![0; 4096]);
    let mut found = 0;
    for line in maps.lines().filter(|line| line.contains(" rw-p ")) {
        let (start, end) = line.split(' ').next().unwrap().split_once('-').unwrap();
        let [start, end] = [start, end].map(|address| u64::from_str_radix(address, 16).unwrap());
        for address in (start..end).step_by(4096) {
            if memory.read_exact_at(&mut page, address).is_ok() {
                let is = |window: &[u8], period| (0..8).all(|i| window[i] == byte(i % period));
                found += page.windows(8).filter(|window| is(window, 8) || is(window, 4)).count();
            }
        }
    }
    found
}

fn seed(set: &Set, salt: u8) -> Zeroizing<Vec<u8>> {
    let mut seed = Zeroizing::new(vec![0; set.seed_bytes()]);
    for i in 0..set.seed_bytes() * 2 / 3 {
        seed[i] = black_box(marker(salt, i));
    }
    seed
}

/// One test, so that no other thread has a marker while memory is searched.
#[test]
fn no_copy_of_a_seed_outlives_its_key() {
    let sets = [
        "SLH-DSA-SHA2-256f",
        "SPHINCS-SHAKE-128f-robust",
        "SPHINCS-Haraka-128f-simple",
        "Ascon-Sign-128f-simple",
        "K-SPHINCS-LSH-128f-simple",
        "K-SPHINCS-LEA-128f-simple",
        "SLH-DSA-Streebog-128f",
        "SLH-DSA-Kupyna-128f",
        "XMSSMT-SHA2_20/4_256",
        "K-XMSSMT-CHAM_20/4_256",
        "HBSS-Chain-SHA256-m10-s4",
        "HBSS-Multi-SHA512-m10",
        "HSS-SHA256_M32_H5_W2+H5_W2",
        "LMS-SHAKE_M32_H5_W2",
    ];
    let cpus = Backend::ALL.iter().filter_map(|&backend| Cpu::of(backend));
    for (salt, (cpu, name)) in (0..).zip(cpus.flat_map(|cpu| sets.map(|name| (cpu, name)))) {
        let set: Set = name.parse().unwrap();
        let settings = Settings::new().compute(Compute::new().on(cpu).one_thread());
        let key = SecretKey::from_seed(&set, &seed(&set, salt), &settings).unwrap();
        assert!(copies(salt) > 0, "the search finds a live key");
        let signer = match set.capacity() {
            Some(capacity) => key.into_signer_with(MemoryStore::new(0..capacity)),
            None => key.into_signer(),
        };
        signer.unwrap().sign(b"m", &Options::new()).unwrap();
        assert_eq!(copies(salt), 0, "{name} on {cpu}");
    }

    let folder = tempfile::tempdir().unwrap();
    for (salt, name) in (100..).zip([sets[0], sets[3], sets[8], sets[11], sets[12]]) {
        let (set, stem) = (name.parse().unwrap(), folder.path().join(salt.to_string()));
        // A journal remembers a seed, so its public end is another in each run.
        let mut seed = seed(&set, salt);
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos().to_be_bytes();
        *seed.last_chunk_mut().unwrap() = now;
        KeyFile::from_seed(&set, &seed, &stem, &Settings::new()).unwrap();
        drop(seed);
        let file = KeyFile::open(stem.with_extension("key"), &Settings::new()).unwrap();
        set.is_stateful().then(|| file.claim(0).unwrap());
        file.into_signer().unwrap().sign(b"m", &Options::new()).unwrap();
        assert_eq!(copies(salt), 0, "{name} through its files");
    }

    // The one cache that is secret. The search keeps its sample complemented.
    let (name, compute) = (sets[10], Compute::new().one_thread());
    let seed = seed(&name.parse().unwrap(), 200);
    let key = dynamic::SecretKey::from_seed(name.parse().unwrap(), &seed, Limits::new(), compute)
        .unwrap();
    key.sign(b"m", &Options::new()).unwrap();
    let sample: Vec<u8> =
        key.export_cache().unwrap()[320..328].iter().map(|byte| !black_box(*byte)).collect();
    let checkpoints = || copies_of(|i| !black_box(sample[i]));
    assert!(checkpoints() > 0, "the search finds a live checkpoint");
    drop(key);
    assert_eq!(checkpoints(), 0);
}
