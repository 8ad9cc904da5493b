//! What an XMSS signer keeps to save time.

use hbs_core::internal::{StatefulSecret, StatefulSigner};
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::xmss::{Settings, XmssSet};
use hbs_core::{Error, Options, ParameterSet};

use crate::xmss::{Small, Wide, all, secret};

fn load<P: XmssSet>(settings: Settings) -> StatefulSecret {
    StatefulSecret::load(P::SCHEME, secret::<P>(Settings::new()).as_bytes(), settings).unwrap()
}

/// Signs, and gives the cache if that changed it.
fn sign<P: XmssSet>(signer: &StatefulSigner<MemoryStore>) -> Option<Vec<u8>> {
    signer.sign(&mut b"m", &Options::new(), &mut vec![0; P::SIGNATURE_BYTES]).unwrap();
    signer.export_cache().unwrap()
}

#[test]
fn saving_and_loading_between_signatures_changes_no_byte() {
    let expected = all::<Small>(Settings::new(), 0..64);
    let (settings, bytes) = (Settings::new().work_ahead(true), secret::<Small>(Settings::new()));
    let mut cache: Option<Vec<u8>> = None;
    for (index, expected) in (0..).zip(expected) {
        let mut key = StatefulSecret::load(Small::SCHEME, bytes.as_bytes(), settings).unwrap();
        cache.iter().for_each(|cache| key.import_cache(cache).unwrap());
        let signer = key.into_signer(MemoryStore::new(index..64));
        assert_eq!(signer.leaves_to_warm_up(index).unwrap() == 0, index > 0);
        let mut signature = vec![0; Small::SIGNATURE_BYTES];
        signer.sign(&mut b"m", &Options::new(), &mut signature).unwrap();
        assert!(signature == expected, "index {index}");
        cache = signer.export_cache().unwrap().or(cache);
    }
}

#[test]
fn working_ahead_spreads_the_next_tree() {
    // The leaves still missing at the end of the first tree, and the most that a signature built.
    let leaves = |ahead| {
        let settings = Settings::new().work_ahead(ahead);
        let key = StatefulSecret::derive(Wide::SCHEME, &[1; 72], settings, &mut |_| {}).unwrap();
        let signer = key.into_signer(MemoryStore::new(0..4096));
        let mut signature = vec![0; Wide::SIGNATURE_BYTES];
        let (mut missing, mut most) = (64, 0);
        for _ in 0..64 {
            signer.sign(&mut b"m", &Options::new(), &mut signature).unwrap();
            let now = signer.leaves_to_warm_up(64).unwrap();
            (missing, most) = (now, most.max(missing - now));
        }
        (missing, most)
    };
    assert_eq!((leaves(false), leaves(true)), ((64, 0), (0, 16)));
}

#[test]
fn only_a_new_tree_changes_the_cache_and_old_ones_go() {
    let signer = load::<Small>(Settings::new()).into_signer(MemoryStore::new(0..64));
    for index in 0..64 {
        let trees = sign::<Small>(&signer).map(|cache| cache[0]);
        assert_eq!(trees, (index % 4 == 0).then_some(3), "index {index}");
    }
}

#[test]
fn the_last_tree_of_a_layer_has_none_to_work_ahead_on() {
    for (index, trees) in [(0, 5), (12, 5), (47, 5), (48, 4), (59, 4), (60, 3)] {
        let key = load::<Small>(Settings::new().work_ahead(true));
        let cache = sign::<Small>(&key.into_signer(MemoryStore::new(index..64))).unwrap();
        assert_eq!(cache[0], trees, "index {index}");
    }
}

#[test]
fn warming_up_builds_all_that_an_index_needs() {
    let mut signer = load::<Small>(Settings::new()).into_signer(MemoryStore::new(0..64));
    let mut leaves = 0;
    signer.warm_up(63, &mut |more| leaves += more).unwrap();
    assert!(leaves == 12 && signer.export_cache().unwrap().is_some());
    // An index beyond the key stands for its last.
    assert_eq!(
        [0, 59, 63, 64, 99].map(|index| signer.leaves_to_warm_up(index).unwrap()),
        [8, 4, 0, 0, 0]
    );
}

#[test]
fn a_cache_of_the_wrong_form_is_refused() {
    let good =
        sign::<Wide>(&load::<Wide>(Settings::new()).into_signer(MemoryStore::new(0..1))).unwrap();
    let mut key = load::<Wide>(Settings::new());
    // The first tree's count of leaves ends at byte 14. It goes up in steps of 16, to 64.
    let built = |leaves: u8| [&good[..14], &[leaves], &good[15..]].concat();
    for leaves in [0, 48, 64] {
        key.import_cache(&built(leaves)).unwrap();
    }
    for bad in
        [built(8), built(80), vec![1], good[..good.len() - 1].to_vec(), [&good[..], &[0]].concat()]
    {
        assert!(matches!(key.import_cache(&bad), Err(Error::InvalidKey)));
    }

    // A tree lies above the top layer, or the bottom layer has a signature to keep.
    let part = (Wide::SIGNATURE_BYTES - 2 - 24) / 2;
    let (mut above, mut bottom) = (good.clone(), good.clone());
    (above[1], bottom[good.len() - part - 14]) = (2, 0);
    bottom.extend([0; 26]);
    for bad in [&above, &bottom[..good.len()], &bottom] {
        assert!(matches!(key.import_cache(bad), Err(Error::InvalidKey)));
    }
}
