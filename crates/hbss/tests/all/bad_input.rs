//! Whatever is cut, padded or changed is refused.

use std::io::{ErrorKind, Read};

use hbss::Error;
use hbss::dynamic::{Chain, ExtendingSigner};
use hbss::state::hazmat::MemoryStore;

use crate::*;

/// Every shorter string, longer ones up to 100 bytes more, and a change in each byte.
fn damaged(good: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let resized = |len| good.iter().cycle().take(len).copied().collect();
    let flipped = |at: usize| {
        let mut bytes = good.to_vec();
        bytes[at] ^= 1 << (at % 8);
        bytes
    };
    let lengths = (0..=good.len() + 100).filter(|&len| len != good.len());
    lengths.map(resized).chain((0..good.len()).map(flipped))
}

#[test]
fn damaged_signatures() {
    // In these, most openings repeat another, or some levels are climbed before any paths meet.
    let others = ["HBSS-Merkle-SHA512-m2-k20", "HBSS-Merkle-SHA256-m9-k9", "HBSS-SHA512-m5-k40"];
    for name in TOYS.into_iter().chain(others) {
        let key = key(name);
        let (public, signature) = (public(&key), key.sign("m", &bare()).unwrap());
        assert!(public.verify("m\0", &signature, &bare()).is_err());
        for bad in damaged(&signature) {
            let answer = public.verify("m", &bad, &bare());
            assert!(matches!(answer, Err(Error::InvalidSignature)), "{name}");
        }
    }
}

#[test]
fn damaged_keys() {
    // So many positions open every entry, so that any change to a table shows.
    for name in ["HBSS-SHA256-m2-k200", "HBSS-Merkle-SHA256-m5-k19", "HBSS-Multi-SHA512-m5-k19"] {
        let key = key(name);
        let signature = key.sign("m", &bare()).unwrap();
        for bad in damaged(&key.public_key().unwrap()) {
            let public = PublicKey::new(key.params(), &bad[..]);
            assert!(public.and_then(|key| key.verify("m", &signature, &bare())).is_err());
        }
        let short = SecretKey::from_seed(key.params(), &key.seed()[1..], LAX, Compute::new());
        assert!(matches!(short, Err(Error::Length { .. })));
    }
}

#[test]
fn damaged_chains() {
    for name in ["HBSS-SHA256-m3-k16", "HBSS-Merkle-SHA256-m4-k8", "HBSS-Multi-SHA256-m5-k19"] {
        let (anchor, mut links) = (public(&key(name)), Vec::<Vec<u8>>::new());
        let signature =
            ExtendingSigner::with_budget(key(name), MemoryStore::new(2..3), &mut links, 2)
                .and_then(|mut signer| signer.sign("m", &bare()))
                .unwrap();
        let read = |bytes: &[u8]| Chain::from_bytes(anchor.clone(), bytes, LAX);
        let chain = Chain::from_reader(anchor.clone(), &links.concat()[..], LAX).unwrap();
        chain.verify("m", &signature, &bare()).unwrap();
        assert!(damaged(&signature).all(|bad| chain.verify("m", &bad, &bare()).is_err()));

        for bad in damaged(&links.concat()).chain([links[1].clone()]) {
            match read(&bad) {
                // A chain that ends between two links is sound, and too short for this signature.
                Ok(short) if bad.is_empty() || bad == links[0] => {
                    assert!(short.verify("m", &signature, &bare()).is_err());
                }
                other => assert!(matches!(other, Err(Error::InvalidChain)), "{name}"),
            }
        }
    }
}

#[test]
fn a_cut_link_of_a_huge_table_claims_no_memory() {
    struct Zeros(u64);

    impl hbss::ReadAt for Zeros {
        fn size(&self) -> u64 {
            self.0
        }

        fn read_at(&self, _: u64, out: &mut [u8]) -> Result<(), Error> {
            out.fill(0);
            Ok(())
        }
    }
    let params = set("HBSS-SHA512-m31");
    let anchor = || PublicKey::new(params, Zeros(params.public_key_bytes())).unwrap();
    let read = |limits| Chain::from_bytes(anchor(), &[0; 100_000], limits);
    assert!(matches!(read(LAX), Err(Error::TooLarge { .. })));
    if usize::BITS == 64 {
        assert!(matches!(read(LAX.memory(u64::MAX)), Err(Error::InvalidChain)));
    }
}

#[test]
fn options_that_cannot_apply() {
    let key = key(TOYS[0]);
    let signature = key.sign("m", &bare().deterministic()).unwrap();
    for options in [bare().context(b""), bare().randomness(&[0])] {
        assert!(matches!(key.sign("m", &options), Err(Error::Unsupported(_))));
        let answer = public(&key).verify("m", &signature, &options);
        assert!(matches!(answer, Err(Error::Unsupported(_))));
    }
    assert!(matches!(key.sign_into("m", &bare(), &mut [0; 9]), Err(Error::Length { .. })));
}

#[test]
fn a_chain_is_read_through_interruptions_and_within_its_memory() {
    /// Fails once before each read.
    struct Faltering<'a>(&'a [u8], ErrorKind, bool);

    impl Read for Faltering<'_> {
        fn read(&mut self, out: &mut [u8]) -> std::io::Result<usize> {
            self.2 = !self.2;
            if self.2 { Err(self.1.into()) } else { self.0.read(out) }
        }
    }
    // Its table is longer than the first piece of memory that a link is given.
    let (name, mut links) = ("HBSS-SHA256-m12-k20", Vec::<Vec<u8>>::new());
    let signer = ExtendingSigner::with_budget(key(name), MemoryStore::new(2..3), &mut links, 2);
    signer.unwrap().sign("m", &bare()).unwrap();
    let (bytes, table) = (links.concat(), set(name).public_key_bytes());
    let read = |kind, memory| {
        Chain::from_reader(public(&key(name)), Faltering(&bytes, kind, false), LAX.memory(memory))
    };
    assert_eq!(read(ErrorKind::Interrupted, 2 * table + 1000).unwrap().links(), 2);
    assert!(matches!(read(ErrorKind::Interrupted, 2 * table), Err(Error::TooLarge { .. })));
    assert!(matches!(read(ErrorKind::Other, u64::MAX), Err(Error::Io(_))));
}

#[test]
fn the_lengths_that_a_signature_can_have() {
    fn lengths<P: hbss::Set>() -> Vec<usize> {
        (0..1000).filter(|&len| hbss::Signature::<P>::try_from(&[0; 1000][..len]).is_ok()).collect()
    }
    assert_eq!(lengths::<hbss::HbssMerkle<hbss::Sha256, 2, 2>>(), [32 * (1 + 2 * 4)]);
    // R, and from one path to two that meet only at the root.
    assert_eq!(
        lengths::<hbss::HbssMulti<hbss::Sha256, 2, 2>>(),
        [5, 6, 7].map(|values| 32 * values)
    );
}
