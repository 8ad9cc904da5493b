//! What holds for a set of any family, chosen by name.

use hbs_core::{Compute, Error, Options, Pieces};
use hbs_lanes::testing::BrokenRng;
use hbsig::{SecretKey, Settings};

use crate::{QUICK, named};

fn every_family() -> impl Iterator<Item = &'static str> {
    QUICK.iter().copied().chain(["HBSS-SHA256-m10", "HBSS-Multi-SHA512-m10"])
}

#[test]
fn a_message_that_changes_is_not_signed() {
    for name in every_family().filter(|name| !["XMSS", "_W"].iter().any(|part| name.contains(part)))
    {
        let mut readings = 0;
        let changing = Pieces::new(|sink| {
            readings += 1;
            sink(&[1, 2, readings]);
            Ok(())
        });
        let error = named(name, 1, Compute::new()).0.sign(changing, &Options::new()).unwrap_err();
        assert!(matches!(error, hbsig::Error::Scheme(Error::MessageChanged)), "{name}");
    }
}

#[test]
fn a_failing_random_source_is_an_error() {
    for name in every_family() {
        let key = SecretKey::from_rng(&name.parse().unwrap(), &mut BrokenRng, &Settings::new());
        assert!(matches!(key, Err(hbsig::Error::Scheme(Error::Randomness))));
    }
}

#[test]
fn debug_shows_no_secret() {
    for set in every_family().map(|name| name.parse::<hbsig::Set>().unwrap()) {
        let settings = Settings::new().passphrase(&[0xab; 4]);
        let key = SecretKey::from_seed(&set, &vec![0xab; set.seed_bytes()], &settings).unwrap();
        let text = format!("{key:?} {settings:?}");
        assert!(["ab, ab", "171, 171", "abab"].iter().all(|form| !text.contains(form)), "{text}");
    }
}

#[test]
fn the_table_of_sets() {
    let sets: Vec<_> = hbsig::Set::all().collect();
    assert_eq!(sets.iter().filter(|set| !set.is_stateful()).count(), 122);
    assert_eq!(sets.iter().filter(|set| set.family() == "LMS").count(), 80);
    assert_eq!(sets.iter().filter(|set| set.family() == "XMSS").count(), 77);
    assert_eq!(sets.iter().filter(|set| set.family() == "K-XMSS").count(), 44);
    for (i, set) in sets.iter().enumerate() {
        let parsed: hbsig::Set = set.name().to_lowercase().parse().unwrap();
        assert_eq!(sets.iter().position(|other| *other == parsed), Some(i));
    }
    let error = "SLH-DSA-SHA2-128".parse::<hbsig::Set>().unwrap_err().to_string();
    assert!(error.contains("SLH-DSA-SHA2-128s") && error.contains("SLH-DSA-SHA2-128f"), "{error}");
}
