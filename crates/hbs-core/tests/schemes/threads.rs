//! However the work is shared between threads, no byte changes and no check is lost.

use hbs_core::sphincs::{Sphincs, SphincsSet};
use hbs_core::{Compute, Error, Options, Pieces};
use hbs_lanes::testing::test_bytes;
use hbs_standard::slh_dsa::{Sha2, Sha2_128f, Sha2_192f};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{key, sign};

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn assert_any_pool_signs_alike<P: SphincsSet>() {
    let alone = key::<P>(1, Compute::new().one_thread());
    let expected = [b"a", b"b", b"c"].map(|message| sign(&alone, message));
    for threads in [2, 3, 16, 61] {
        pool(threads).install(|| {
            let mut shared = key::<P>(1, Compute::new());
            assert_eq!(shared.as_bytes(), alone.as_bytes());
            for budget in [0, 40_000] {
                shared.cache_upper_layers(budget);
                let signatures = [b"a", b"b", b"c"].map(|message| sign(&shared, message));
                assert!(signatures == expected, "{threads} threads, {budget} bytes kept");
            }
        });
    }
}

#[test]
fn many_small_trees() {
    assert_any_pool_signs_alike::<Sha2_128f>();
    assert_any_pool_signs_alike::<Sha2_192f>();
}

#[test]
fn tall_trees_in_pieces() {
    assert_any_pool_signs_alike::<Sphincs<Sha2, 16, 7, 2, 13, 3>>();
}

#[test]
fn one_layer() {
    assert_any_pool_signs_alike::<Sphincs<Sha2, 16, 8, 1, 11, 7>>();
}

/// A message this long is hashed by two threads at once.
#[test]
fn a_long_message_signs_alike_and_is_refused_if_it_changes_or_fails() {
    let (key, message) = (key::<Sha2_128f>(1, Compute::new()), test_bytes(2, (3 << 20) + 17));
    let (expected, options) = (sign(&key, &message), Options::new().deterministic());
    let sign_reading =
        |piece: usize, second: &(dyn Fn(&mut Vec<u8>) -> Result<(), Error> + Sync)| {
            let mut readings = 0;
            let pieces = Pieces::new(|sink| {
                let mut bytes = message.clone();
                readings += 1;
                let outcome = if readings == 2 { second(&mut bytes) } else { Ok(()) };
                bytes.chunks(piece).for_each(&mut *sink);
                outcome
            });
            pool(2).install(|| key.sign_with(pieces, &options))
        };
    for piece in [1000, 1 << 16, usize::MAX] {
        assert!(sign_reading(piece, &|_| Ok(())).unwrap().as_bytes() == expected);
        for at in [0, 1 << 18, message.len() - 1] {
            let change = |bytes: &mut Vec<u8>| {
                bytes[at] ^= 1;
                Ok(())
            };
            assert!(matches!(sign_reading(piece, &change), Err(Error::MessageChanged)));
        }
        let cut = |bytes: &mut Vec<u8>| {
            bytes.pop();
            Ok(())
        };
        assert!(matches!(sign_reading(piece, &cut), Err(Error::MessageChanged)));
        let failed = sign_reading(piece, &|_| Err(Error::Unsupported("it failed")));
        assert!(matches!(failed, Err(Error::Unsupported("it failed"))));
    }
}
