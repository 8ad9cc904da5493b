//! What a stateless key keeps, saves and loads to save time.

use hbs_core::internal::SphincsSecret;
use hbs_core::sphincs::{Sphincs, SphincsSet};
use hbs_core::{Compute, Error, Options, ParameterSet};
use hbs_lanes::testing::test_bytes;
use hbs_standard::slh_dsa::Sha2;

use crate::{key, sign};

/// It has three layers, of 1, 4 and 16 trees.
type Toy = Sphincs<Sha2, 16, 2, 3, 3, 5>;
const TREE: usize = 7 * 16;

fn derive(seed: u64, budget: usize) -> SphincsSecret {
    SphincsSecret::derive(Toy::SCHEME, &test_bytes(seed, 48), Compute::new(), budget, &mut |_| {})
        .unwrap()
}

fn load_with_cache(bytes: &[u8], cache: &[u8]) -> Result<SphincsSecret, Error> {
    SphincsSecret::unchecked(Toy::SCHEME, bytes, Compute::new())?.with_cache(cache.to_vec())
}

fn assert_signs_as_the_typed_key(secret: &SphincsSecret) {
    let typed = key::<Toy>(1, Compute::new());
    assert_eq!(secret.as_bytes(), typed.as_bytes());
    assert_eq!(secret.public_key(), typed.verifying_key().as_bytes());
    for message in 0..40 {
        let mut signature = [0; Toy::SIGNATURE_BYTES];
        secret
            .sign(&mut &[message], &Options::new().deterministic(), &mut |_| {}, &mut signature)
            .unwrap();
        assert!(signature[..] == sign(&typed, &[message]));
    }
}

#[test]
fn whole_layers_are_kept_saved_and_loaded_and_change_no_byte() {
    for (budget, trees) in
        [(TREE - 1, 0), (TREE, 1), (5 * TREE - 1, 1), (5 * TREE, 5), (usize::MAX, 21)]
    {
        let secret = derive(1, budget);
        assert_eq!(secret.export_cache().len(), trees * TREE);
        assert_eq!(SphincsSecret::cache_bytes(Toy::SCHEME, budget), trees * TREE);
        assert_signs_as_the_typed_key(&secret);
        if trees > 0 {
            let loaded = load_with_cache(secret.as_bytes(), secret.export_cache()).unwrap();
            assert!(loaded.export_cache() == secret.export_cache());
            assert_signs_as_the_typed_key(&loaded);
        }
    }
}

#[test]
fn a_cache_grows_and_shrinks_to_what_a_new_key_would_keep() {
    let mut secret = derive(1, TREE);
    for budget in [usize::MAX, 5 * TREE, 0] {
        secret.keep_upper_layers(budget).unwrap();
        assert_eq!(secret.export_cache(), derive(1, budget).export_cache());
    }
}

#[test]
fn only_a_cache_spares_the_check_of_the_seed() {
    let secret = derive(1, TREE);
    let mut damaged = secret.as_bytes().to_vec();
    damaged[0] ^= 1;
    // The caller's authentication covers the seed, so nothing is built to check it.
    assert_eq!(load_with_cache(&damaged, secret.export_cache()).unwrap().as_bytes(), damaged);
    for budget in [0, TREE] {
        let load = |bytes| {
            SphincsSecret::unchecked(Toy::SCHEME, bytes, Compute::new())?.check(budget, &mut |_| {})
        };
        assert!(matches!(load(&damaged), Err(Error::InvalidKey)));
        assert_signs_as_the_typed_key(&load(secret.as_bytes()).unwrap());
    }
}

#[test]
fn a_cache_of_the_wrong_form_or_root_is_refused() {
    let (secret, other) = (derive(1, 5 * TREE), derive(2, 5 * TREE));
    let good = secret.export_cache();
    for bad in [&[][..], &good[..TREE - 1], &good[..2 * TREE], other.export_cache()] {
        assert!(matches!(load_with_cache(secret.as_bytes(), bad), Err(Error::InvalidKey)));
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn layers_too_large_for_any_machine_are_an_error() {
    let scheme = hbs_standard::slh_dsa::Sha2_128f::SCHEME;
    let mut secret =
        SphincsSecret::derive(scheme, &[1; 48], Compute::new(), 1000, &mut |_| {}).unwrap();
    assert!(matches!(secret.keep_upper_layers(1 << 62), Err(Error::OutOfMemory { .. })));
    assert_eq!(secret.export_cache().len(), 15 * 16);
}
