//! Keys and signatures have the bytes of the model, however they are made.

use std::io::Cursor;

use hbss::dynamic::hazmat::Epochs;
use hbss::signature::{SignatureEncoding, Signer, Verifier};
use hbss::{Cpu, Error, HbssChain, ReadAt, Reader, Signature, SigningKey, Stream};

use crate::model::Model;
use crate::*;

fn assert_equals_model(name: &str, model: &Model, compute: Compute) {
    let (key, on) = (key_on(name, 0, compute), compute.cpu());
    let public = public(&key).with_compute(compute);
    assert!(*public.bytes() == model.public_key(), "{name} on {on}");
    for message in [&b""[..], b"a\0b", &[7; 300]] {
        let signature = key.sign(message, &bare()).unwrap();
        assert!(signature == model.sign(1, message), "{name} on {on}");
        assert!(signature.len() as u64 <= key.params().max_signature_bytes());
        public.verify(message, &signature, &bare()).unwrap();
    }
}

#[test]
fn every_backend_equals_the_model() {
    let edges = [
        "HBSS1D-SHA512-m1-k1",
        "HBSS-SHA512-m8-k1024",
        "HBSS-Chain-SHA256-m1-k3-s4",
        "HBSS-Chain-SHA512-m9-k67-s512",
        "HBSS-Merkle-SHA256-m1-k1024",
        "HBSS-Merkle-SHA256-m9-k1",
        "HBSS-Merkle-SHA512-m9-k67-t3",
        "HBSS-Multi-SHA256-m1-k40",
        "HBSS-Multi-SHA256-m4-k1",
        "HBSS-Multi-SHA512-m9-k67-t10",
    ];
    for name in TOYS.into_iter().chain(edges) {
        let model = Model::new(set(name), &seed(set(name), 0));
        Cpu::all().for_each(|cpu| assert_equals_model(name, &model, Compute::new().on(cpu)));
    }
}

#[test]
fn step_and_subtree_change_no_byte() {
    let chains = (0..=8).map(|i| format!("HBSS-Chain-SHA256-m7-k45-s{}", 1 << i));
    let trees = |variant| (0..=8).map(move |t| format!("HBSS-{variant}-SHA256-m7-k45-t{t}"));
    for name in chains.chain(trees("Merkle")).chain(trees("Multi")) {
        let plain = set(name.rsplit_once('-').unwrap().0);
        assert_eq!(set(&name).identity(), plain.identity());
        assert_equals_model(&name, &Model::new(plain, &seed(plain, 0)), Compute::new());
    }
}

#[test]
fn keys_of_many_pieces_equal_the_model() {
    let names = [
        "HBSS-SHA256-m16",
        "HBSS-Chain-SHA256-m16-s4",
        "HBSS-Chain-SHA256-m17-k40-s2048",
        "HBSS-Merkle-SHA256-m16",
        "HBSS-Multi-SHA256-m16-t5",
        "HBSS-Multi-SHA256-m14-k9-t14",
    ];
    for name in names {
        let model = Model::new(set(name), &seed(set(name), 0));
        assert_equals_model(name, &model, Compute::new());
        assert_equals_model(name, &model, Compute::new().one_thread());
    }
}

#[test]
fn links_and_extended_signatures_equal_the_model() {
    for name in TOYS {
        let model = Model::new(set(name), &seed(set(name), 0));
        let mut epochs = Epochs::new(key(name)).unwrap();
        for e in [1, 2, 7, 1, u32::MAX] {
            let mut link = Vec::new();
            let mut keep = |piece: &[u8]| {
                link.extend_from_slice(piece);
                Ok(())
            };
            epochs.write_link(e, &mut keep, &mut |_, _| {}).unwrap();
            assert!(link == model.link(e), "{name}, link {e}");
            let expected = [e.to_be_bytes().to_vec(), model.epoch(e).sign(1, b"m")].concat();
            assert!(epochs.sign(e, "m", &bare()).unwrap() == expected, "{name}, epoch {e}");
        }
    }
}

#[test]
fn progress_ends_at_its_total_and_a_failed_sink_stops_the_work() {
    for name in TOYS.into_iter().chain(["HBSS-Chain-SHA256-m16-s4", "HBSS-Multi-SHA256-m16"]) {
        let mut seen = vec![(0, 0)];
        key(name).write_public_key(&mut |_| Ok(()), &mut |a, b| seen.push((a, b))).unwrap();
        assert!(seen.is_sorted() && seen.len() > 1);
        assert!(seen.last().is_some_and(|(done, total)| done == total), "{name}");
    }
    let mut calls = 0;
    let mut full = |_: &[u8]| {
        calls += 1;
        if calls < 3 { Ok(()) } else { Err(std::io::Error::other("full").into()) }
    };
    let result = key("HBSS-SHA256-m24").write_public_key(&mut full, &mut |_, _| {});
    assert!(matches!(result, Err(Error::Io(_))) && calls == 3);
}

#[test]
fn a_cache_is_built_on_demand_and_moves_without_a_copy() {
    for name in TOYS {
        let (first, mut second) = (key(name), key(name));
        assert!(first.export_cache().is_none());
        let signature = first.sign("m", &bare()).unwrap();
        let Some(cache) = first.export_cache().map(<[u8]>::to_vec) else { continue };
        assert_eq!(cache.len() as u64, first.params().cache_bytes());
        assert!(second.import_cache(cache[1..].to_vec()).is_err());
        let address = cache.as_ptr();
        second.import_cache(cache).unwrap();
        assert_eq!(second.sign("m", &bare()).unwrap(), signature);
        assert_eq!(second.export_cache().unwrap().as_ptr(), address);
    }
}

#[test]
fn a_verifier_reads_k_entries_of_a_table() {
    struct Counted(Vec<u8>, std::cell::Cell<usize>);

    impl ReadAt for Counted {
        fn size(&self) -> u64 {
            self.0.size()
        }

        fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<(), Error> {
            self.1.update(|bytes| bytes + out.len());
            self.0.read_at(offset, out)
        }
    }
    let key = key("HBSS-SHA256-m12-k100");
    let table = Counted(key.public_key().unwrap(), 0.into());
    let signature = key.sign("m", &bare()).unwrap();
    PublicKey::new(key.params(), &table).unwrap().verify("m", &signature, &bare()).unwrap();
    assert_eq!(table.1.get(), 32 * (1 + 100));
}

#[test]
fn the_widest_signatures_verify_on_a_small_stack() {
    for variant in ["HBSS", "HBSS-Merkle", "HBSS-Multi"] {
        let key = key(&format!("{variant}-SHA512-m12-k1024"));
        let signature = &key.sign("m", &bare()).unwrap();
        for cpu in Cpu::all() {
            let public = public(&key).with_compute(Compute::new().on(cpu));
            std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().stack_size(128 << 10);
                let verify = || public.verify("m", signature, &bare()).unwrap();
                thread.spawn_scoped(scope, verify).unwrap();
            });
        }
    }
}

#[test]
fn typed_keys_and_streams_give_the_same_bytes() {
    type Toy = HbssChain<hbss::Sha256, 5, 19, 8>;
    let (dynamic, message) = (key(TOYS[2]), vec![5; 200_000]);
    let typed = SigningKey::<Toy>::from_seed_with(dynamic.seed(), LAX, Compute::new()).unwrap();
    let signature = typed.sign(&message);
    let streamed = dynamic.sign(Reader::new(Cursor::new(&message)), &bare()).unwrap();
    assert_eq!(Signature::try_from(&streamed[..]).unwrap(), signature);

    let mut buffer = vec![0; signature.encoded_len()];
    assert_eq!(typed.sign_into(&message, &bare(), &mut buffer).unwrap(), buffer.len());
    let public = typed.public_key().unwrap();
    public.verify(&message, &signature).unwrap();
    public.verify_with(Stream::new(&message[..]), &buffer, &bare()).unwrap();
    assert_eq!(format!("{typed:?}"), format!("SecretKey {{ params: Params({}), .. }}", TOYS[2]));
}
