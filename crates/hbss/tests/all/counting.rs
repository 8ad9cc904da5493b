//! Budgets, extension and the monitor.

use std::collections::BTreeSet;
use std::ops::Range;

use hbss::dynamic::hazmat::Epochs;
use hbss::dynamic::{BudgetedSigner, Chain, ExtendingSigner, LinkStore, Monitor, Sink};
use hbss::state::{Store, hazmat::MemoryStore};
use hbss::{Error, Message, Pieces};

use crate::model::Model;
use crate::*;

/// Secure, with a capacity of a few signatures.
const SMALL: &str = "HBSS-Multi-SHA256-m10";

fn endless() -> MemoryStore {
    MemoryStore::new(0..u64::MAX)
}

fn strict_key() -> SecretKey {
    SecretKey::from_seed(set(SMALL), &seed(set(SMALL), 0), Limits::new(), Compute::new()).unwrap()
}

fn changing() -> impl Message {
    let mut readings = 0;
    Pieces::new(move |sink| {
        readings += 1;
        sink(&[readings]);
        Ok(())
    })
}

fn unreadable() -> impl Message {
    Pieces::new(|_| Err(Error::MessageUnreadable))
}

#[test]
fn a_budget_ends_at_the_capacity_and_bad_messages_cost_none_of_it() {
    let (capacity, signer) =
        (set(SMALL).capacity(256), BudgetedSigner::new(strict_key(), endless()));
    assert!(capacity > 2 && signer.remaining().unwrap() == capacity);
    for _ in 0..capacity {
        assert!(matches!(signer.sign(changing(), &bare()), Err(Error::MessageChanged)));
        assert!(matches!(signer.sign(unreadable(), &bare()), Err(Error::MessageUnreadable)));
        assert_eq!(signer.sign("m", &bare()).unwrap(), key(SMALL).sign("m", &bare()).unwrap());
    }
    assert!(matches!(signer.sign("m", &bare()), Err(Error::Exhausted)));
}

#[test]
fn a_budget_beyond_the_capacity_must_be_allowed() {
    let (over, links) = (set(SMALL).capacity(256) + 1, Vec::<Vec<u8>>::new);
    let plain = BudgetedSigner::with_budget(strict_key(), endless(), over);
    assert!(matches!(plain, Err(Error::Insecure)));
    let extending = |budget| ExtendingSigner::with_budget(strict_key(), endless(), links(), budget);
    assert!(matches!(extending(over), Err(Error::Insecure)));
    assert!(matches!(extending(1), Err(Error::InvalidParameters(_))));
    BudgetedSigner::with_budget(key(SMALL), endless(), over).unwrap();
}

#[test]
fn each_epoch_keeps_one_signature_for_its_link() {
    for name in TOYS {
        let (mut links, mut signatures) = (Vec::<Vec<u8>>::new(), Vec::new());
        // The second signer starts late, as after a lost reservation.
        for counts in [0..7, 16..19] {
            let store = MemoryStore::new(counts.clone());
            let mut signer = ExtendingSigner::with_budget(key(name), store, &mut links, 4).unwrap();
            for count in counts {
                assert!(matches!(signer.sign(changing(), &bare()), Err(Error::MessageChanged)));
                assert_eq!(u64::from(signer.next_epoch().unwrap()), count / 3);
                signatures.push(signer.sign("m", &bare()).unwrap());
                assert_eq!(signatures.last().unwrap()[..4], [0, 0, 0, count as u8 / 3]);
            }
            assert!(matches!(signer.sign("m", &bare()), Err(Error::Exhausted)));
        }
        let chain = Chain::from_bytes(public(&key(name)), &links.concat(), LAX).unwrap();
        assert_eq!(chain.links(), 6);
        signatures.iter().for_each(|signature| chain.verify("m", signature, &bare()).unwrap());
    }
}

#[test]
fn no_signature_comes_before_its_link_is_stored() {
    struct FailsOnce(bool, Vec<Vec<u8>>);

    impl LinkStore for FailsOnce {
        fn links(&mut self) -> Result<u32, Error> {
            self.1.links()
        }

        fn add_link(
            &mut self,
            epoch: u32,
            write: &mut dyn FnMut(Sink<'_>) -> Result<(), Error>,
        ) -> Result<(), Error> {
            if std::mem::take(&mut self.0) {
                return write(&mut |_| Err(Error::Store("full".into())));
            }
            self.1.add_link(epoch, write)
        }
    }
    let (mut links, store) = (FailsOnce(true, Vec::new()), MemoryStore::new(1..2));
    let mut signer = ExtendingSigner::with_budget(strict_key(), store, &mut links, 2).unwrap();
    assert!(matches!(signer.sign("m", &bare()), Err(Error::Store(_))));
    let signature = signer.sign("m", &bare()).unwrap();
    let chain = Chain::from_bytes(public(&strict_key()), &links.1.concat(), LAX).unwrap();
    chain.verify("m", &signature, &bare()).unwrap();
}

#[test]
fn a_monitor_counts_exactly_and_never_forgives() {
    let key = key(SMALL);
    let (model, public) = (Model::new(key.params(), key.seed()), public(&key));
    let mut monitor = Monitor::new(&public, Monitor::DEFAULT_BITS, LAX).unwrap();
    let first = key.sign("0", &bare()).unwrap();
    assert!(matches!(monitor.verify(&public, "1", &first, &bare()), Err(Error::InvalidSignature)));
    let stranger = crate::public(&key_on(SMALL, 1, Compute::new()));
    assert!(matches!(monitor.verify(&stranger, "0", &first, &bare()), Err(Error::InvalidKey)));

    let mut seen = BTreeSet::new();
    for message in (0..).map(|i: u32| i.to_string()) {
        assert_eq!(monitor.revealed(0), seen.len() as u64);
        let signature = key.sign(&message, &bare()).unwrap();
        seen.extend(model.positions(1, &signature[..32], message.as_bytes()));
        let answer = monitor.verify(&public, &message, &signature, &bare());
        assert_eq!(answer.is_ok(), seen.len() as u64 <= key.params().load_limit(128));
        if let Err(error) = answer {
            assert!(matches!(error, Error::Overloaded), "{error}");
            break;
        }
    }
    assert!(matches!(monitor.verify(&public, "0", &first, &bare()), Err(Error::Overloaded)));
}

#[test]
fn an_overloaded_key_certifies_no_more() {
    let (anchor, mut links) = (public(&key(SMALL)), Vec::<Vec<u8>>::new());
    let mut epochs = Epochs::new(key(SMALL)).unwrap();
    for e in 1..=2 {
        links.add_link(e, &mut |sink| epochs.write_link(e, sink, &mut |_, _| {})).unwrap();
    }
    let mut monitor = Monitor::new(&anchor, Monitor::DEFAULT_BITS, LAX).unwrap();
    let mut show = |known: usize, epoch, number: u8| {
        let chain = Chain::from_bytes(anchor.clone(), &links[..known].concat(), LAX).unwrap();
        let signature = epochs.sign(epoch, &[number], &bare()).unwrap();
        let answer = monitor.verify_extended(&chain, &[number], &signature, &bare());
        answer.map(|()| monitor.revealed(0))
    };
    assert!(show(1, 1, 0).unwrap() > 0, "a link counts against the key that signed it");
    assert!((0..20).any(|number| matches!(show(1, 1, number), Err(Error::Overloaded))));
    assert!(matches!(show(2, 2, 0), Err(Error::Overloaded)));
    show(2, 0, 0).unwrap();
}

#[test]
fn blocks_are_reserved_and_what_is_left_is_counted() {
    /// Hands out only blocks of three.
    struct Threes(MemoryStore);

    impl Store for Threes {
        fn reserve(&mut self, id: &[u8], count: u64) -> Result<Range<u64>, Error> {
            assert_eq!((id, count), (&strict_key().store_id()[..], 3));
            self.0.reserve(id, count)
        }

        fn remaining(&mut self, id: &[u8]) -> Result<u64, Error> {
            self.0.remaining(id)
        }
    }
    let plain = BudgetedSigner::new(strict_key(), Threes(MemoryStore::new(0..4))).reserve_blocks(3);
    plain.sign("m", &bare()).unwrap();
    assert_eq!(plain.remaining().unwrap(), 3);

    let links: Box<dyn LinkStore> = Box::new(Vec::<Vec<u8>>::new());
    let mut extending =
        ExtendingSigner::new(strict_key(), Threes(endless()), links).unwrap().reserve_blocks(3);
    assert_eq!(extending.remaining().unwrap(), (set(SMALL).capacity(256) - 1) << 32);
    assert_eq!([(); 4].map(|()| extending.sign("m", &bare()).unwrap()[3]), [0, 0, 0, 1]);
}

#[test]
fn a_later_signer_takes_over_the_links_and_the_cache() {
    let (mut links, mut cache) = (Vec::<Vec<u8>>::new(), None);
    for (count, trees) in [(7, 3), (8, 0)] {
        let mut signer =
            ExtendingSigner::new(strict_key(), MemoryStore::new(count..9), &mut links).unwrap();
        cache
            .take()
            .into_iter()
            .for_each(|(epoch, nodes)| signer.import_cache(epoch, nodes).unwrap());
        let mut built = 0;
        assert_eq!((signer.prepare(&mut |_, _| built += 1).unwrap(), built), (2, trees));
        cache = signer.export_cache().map(|(epoch, nodes)| (epoch, nodes.to_vec()));
    }
    assert_eq!(links.len(), 2);
}

#[test]
fn a_monitor_takes_its_very_limit_and_keeps_within_its_memory() {
    // Every signature opens all four entries, which with no strength to keep is the limit.
    let small = key("HBSS-SHA256-m1-k200");
    let mut monitor = Monitor::new(&public(&small), 0, LAX).unwrap();
    for message in ["a", "b"] {
        monitor
            .verify(&public(&small), message, &small.sign(message, &bare()).unwrap(), &bare())
            .unwrap();
        assert_eq!((monitor.limit(), monitor.revealed(0), monitor.revealed(1)), (4, 4, 0));
    }

    // A bit for each of 2^11 entries, in each of three epochs.
    let (anchor, mut links) = (public(&key(SMALL)), Vec::<Vec<u8>>::new());
    let signer = ExtendingSigner::new(strict_key(), MemoryStore::new(6..7), &mut links);
    let signature = signer.unwrap().sign("m", &bare()).unwrap();
    let chain = Chain::from_bytes(anchor, &links.concat(), LAX).unwrap();
    let watch = |bytes| {
        let mut monitor = Monitor::new(chain.anchor(), 128, LAX.memory(bytes))?;
        (0..2).try_for_each(|_| monitor.verify_extended(&chain, "m", &signature, &bare()))
    };
    watch(3 * 256).unwrap();
    assert!(matches!(watch(3 * 256 - 1), Err(Error::TooLarge { needed: 768, .. })));
}
