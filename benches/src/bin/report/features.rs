//! What threads, batches, caches and stores gain or cost, and HBSS against its count of hashes.

use std::hint::black_box;

use anyhow::Result;
use hbs_benches::ours::Named;
use hbs_benches::timing::{Entry, best_in_turns, entry, turn};
use hbs_benches::{Subject, message};
use hbsig::hbss::{Limits, dynamic};
use hbsig::store::{FileStore, Store, Unused};
use hbsig::{Compute, Options, SecretKey, Settings};
use sha2::Digest;

use crate::{figure, figures, one_thread, processor, publish, table};

const ROUNDS: usize = 7;

pub fn run() -> Result<()> {
    let page = |name, text: String| publish("performance.md", name, &text);
    page("machine", format!("Measured on {}.\n", processor()))?;
    page("threads", threads())?;
    page("batches", batches())?;
    page("cache", cache())?;
    page("stores", stores()?)?;
    page("hbss", hbss())?;
    page("hashes", hashes())
}

pub fn threads() -> String {
    let sets = [
        "SLH-DSA-SHA2-128s",
        "SLH-DSA-SHA2-128f",
        "Ascon-Sign-128f-simple",
        "K-SPHINCS-LSH-256f-simple",
        "LMS-SHA256_M32_H10_W4",
        "HBSS-Multi-SHA256-m20",
    ];
    let row = |set: &str| {
        let entries = [one_thread(), Compute::new()].map(|c| entry(Box::new(Named::new(set, c))));
        let times = best_in_turns(entries.into(), ROUNDS);
        let gain = |i: usize| format!("{:.2}", times[0][i] / times[1][i]);
        vec![set.into(), gain(0), gain(1)]
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    table(&[&format!("gain on {cores} cores"), "keygen", "sign"], sets.map(row))
}

pub fn batches() -> String {
    let row = |set: &str| {
        let mut key = Named::new(set, one_thread());
        let signed: Vec<_> = (0..32).map(|i| (message(i), key.sign(&message(i)))).collect();
        let both = move || {
            let pairs = || signed.iter().map(|(message, signature)| (message, &signature[..]));
            let alone = turn(|_| {
                assert!(pairs().all(|(message, signature)| key.verify(message, signature)))
            });
            let batch = || key.public.verify_batch(pairs(), &Options::new());
            [alone, turn(|_| assert!(batch().iter().all(Result::is_ok)))].map(|ms| ms / 32.0)
        };
        let [alone, batch] = best_in_turns(vec![Box::new(both)], ROUNDS)[0];
        vec![set.into(), format!("{:.2}", alone / batch)]
    };
    let sets = [
        "SLH-DSA-SHA2-128s",
        "SLH-DSA-SHA2-256f",
        "Ascon-Sign-128f-simple",
        "XMSS-SHA2_10_256",
        "XMSSMT-SHA2_60/6_256",
        "HSS-SHA256_M32_H10_W4+H10_W4",
    ];
    table(&["set", "gain in a batch of 32"], sets.map(row))
}

fn cache() -> String {
    let row = |(set, kib): (&str, usize)| {
        let signing = |budget| -> Entry<1> {
            let mut key = Named::new(set, one_thread());
            key.signer.cache_upper_layers(budget);
            Box::new(move || [turn(|i| drop(key.sign(&message(i))))])
        };
        let times = best_in_turns(vec![signing(0), signing(kib << 10)], ROUNDS);
        vec![set.into(), format!("{kib} KiB"), format!("{:.2}", times[0][0] / times[1][0])]
    };
    let cases =
        [("SLH-DSA-SHA2-128s", 16), ("SLH-DSA-SHA2-128s", 8208), ("SLH-DSA-SHA2-128f", 140)];
    table(&["set", "cache", "gain in signing"], cases.map(row))
}

fn stores() -> Result<String> {
    type Make<'a> = &'a dyn Fn(Unused, u64) -> Result<Box<dyn Store + Send>>;
    // The temporary folder may be in memory, where a sync costs nothing.
    let folder = tempfile::tempdir_in(env!("CARGO_MANIFEST_DIR"))?;
    let file: Make = &|unused, block| {
        Ok(Box::new(FileStore::create(folder.path().join(block.to_string()), b"", unused)?))
    };
    #[cfg_attr(not(feature = "postgres"), allow(unused_mut))]
    let mut stores = vec![("file", file)];
    #[cfg(feature = "postgres")]
    if std::env::var_os("HBSIG_POSTGRES_URL").is_some() {
        stores.push(("PostgreSQL", &|unused, _| {
            let url = std::env::var("HBSIG_POSTGRES_URL")?;
            let mut store = hbsig::store::PostgresStore::open(&url)?;
            store.deposit(unused)?;
            Ok(Box::new(store))
        }));
    }

    let rate = |make: Make, block| -> Result<String> {
        let settings = Settings::new().compute(one_thread()).reserve_blocks(block);
        let mut key = SecretKey::generate(&"XMSS-SHA2_10_256".parse()?, &settings)?;
        let store = make(key.take_indices()?, block)?;
        let (signer, start) = (key.into_signer_with(store)?, std::time::Instant::now());
        (0..1024).try_for_each(|i| signer.sign(&message(i), &Options::new()).map(drop))?;
        Ok(format!("{:.0}", 1024.0 / start.elapsed().as_secs_f64()))
    };
    let row = |(name, make): (&str, Make)| Ok(vec![name.into(), rate(make, 1)?, rate(make, 64)?]);
    let rows = stores.into_iter().map(row).collect::<Result<Vec<_>>>()?;
    Ok(table(&["durable signatures a second", "one index at a time", "blocks of 64"], rows))
}

pub fn hbss() -> String {
    let (entries, k) = (f64::from(1 << 21), 512.0);
    // The SHA-256 compressions that the definition counts. Tree signing is mostly copying.
    let sets = [
        ("HBSS-SHA256-m20", [Some(2.0 * entries), Some(k), Some(k)]),
        ("HBSS-Merkle-SHA256-m20", [Some(4.0 * entries), None, Some(k * 43.0)]),
        ("HBSS-Multi-SHA256-m20", [Some(4.0 * entries), None, None]),
        ("HBSS-Multi-SHA256-m20-t4", [Some(4.0 * entries), None, None]),
    ];
    let unit: Entry = Box::new(|| {
        let thousand =
            |_| (0..1000).for_each(|_| _ = black_box(sha2::Sha256::digest(black_box([0; 40]))));
        [turn(thousand) / 1e3; 3]
    });
    let subjects = sets.map(|set| entry(Box::new(Named::new(set.0, one_thread()))));
    let streamed: Entry = Box::new(move || {
        let params = sets[0].0.parse().expect("a named set");
        let key =
            dynamic::SecretKey::generate(params, Limits::new(), one_thread()).expect("a small set");
        let mut sink = |piece: &[u8]| {
            black_box(piece);
            Ok(())
        };
        [turn(|_| key.write_public_key(&mut sink, &mut |_, _| {}).expect("the sink takes all")); 3]
    });
    let times = best_in_turns([unit, streamed].into_iter().chain(subjects).collect(), ROUNDS);
    let gain = format!("{:.2}", 2.0 * entries * times[0][0] / times[1][0]);
    let streamed = vec![format!("{}, keygen as a stream", sets[0].0), figure(times[1][0]), gain];
    let row = |((set, counts), ours): (&(&str, [Option<f64>; 3]), &[f64; 3])| {
        let gain = |i: usize| {
            counts[i].map_or("–".into(), |count| format!("{:.2}", count * times[0][0] / ours[i]))
        };
        vec![set.to_string(), figures(*ours), [0, 1, 2].map(gain).join(" / ")]
    };
    let head = format!("counted compressions × {} ns, over ours", figure(times[0][0] * 1e6));
    table(&["set", "ms", &head], sets.iter().zip(&times[2..]).map(row).chain([streamed]))
}

fn hashes() -> String {
    fn bulk<D: Digest>() -> Entry<1> {
        let megabyte = vec![1; 1_000_000];
        Box::new(move || [turn(|_| _ = black_box(D::digest(black_box(&megabyte))))])
    }
    let (names, entries): (Vec<_>, Vec<_>) = [
        ("LSH-256", bulk::<hbs_lsh::Lsh256_256>()),
        ("LSH-512", bulk::<hbs_lsh::Lsh512_512>()),
        ("Kupyna-256", bulk::<hbs_kupyna::vartime::Kupyna256Vartime>()),
        ("Kupyna-256, crate `kupyna`", bulk::<kupyna::Kupyna256>()),
        ("Kupyna-512", bulk::<hbs_kupyna::vartime::Kupyna512Vartime>()),
        ("Kupyna-512, crate `kupyna`", bulk::<kupyna::Kupyna512>()),
    ]
    .into_iter()
    .unzip();
    let row = |(name, [ms]): (&str, [f64; 1])| vec![name.into(), figure(1e3 / ms)];
    table(&["hash", "MB/s"], names.into_iter().zip(best_in_turns(entries, ROUNDS)).map(row))
}
