//! HBSS on disk: budgets, tables, caches and chains.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use hbsig::hbss::Limits;
use hbsig::store::hazmat::MemoryStore;
use hbsig::{Encoding, Error, KeyFile, Options, PublicKey, SchemeError, SecretKey, Set, Settings};

use crate::Fixture;

/// Its budget is four signatures.
const TREE: &str = "HBSS-Multi-SHA256-m10";
const TABLE: &str = "HBSS-SHA256-m10";
const HEADER: usize = 13;

fn secret(name: &str, settings: &Settings) -> Result<SecretKey, Error> {
    let set: Set = name.parse().unwrap();
    SecretKey::from_seed(&set, &(0..set.seed_bytes() as u8).collect::<Vec<_>>(), settings)
}

impl Fixture {
    fn of(name: &str, settings: &Settings) -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        let settings = settings.clone().journal(fixture.path("journal"));
        KeyFile::generate(&name.parse().unwrap(), fixture.path("a"), &settings).unwrap();
        fixture
    }

    /// A signature, and how many trees or tables were built for it.
    fn sign_counting(&self) -> Result<(Vec<u8>, usize), Error> {
        let built = Arc::new(AtomicUsize::new(0));
        let count = built.clone();
        let settings = Settings::new()
            .progress(move |done, total| _ = count.fetch_add((done == total).into(), Relaxed));
        let signer = KeyFile::open(self.path("a.key"), &settings)?.into_signer()?;
        Ok((signer.sign(b"m", &Options::new())?, built.load(Relaxed)))
    }

    fn chained(&self) -> Result<PublicKey, Error> {
        PublicKey::open(self.path("a.pub"))?.with_chain(self.path("a.chain"), &Settings::new())
    }
}

#[test]
fn a_budget_runs_out_and_a_tree_is_built_once() {
    for name in [TREE, TABLE, "HBSS-Chain-SHA256-m10"] {
        let key = Fixture::of(name, &Settings::new());
        let public = PublicKey::open(key.path("a.pub")).unwrap();
        assert_eq!(key.open("a.key").into_signer().unwrap().remaining().unwrap(), Some(4));
        for _ in 0..4 {
            let (signature, built) = key.sign_counting().unwrap();
            assert_eq!(built, usize::from(name.contains("Chain")), "checkpoints are never stored");
            let answers =
                public.verify_batch([(b"m", &signature[..]), (b"n", &signature)], &Options::new());
            assert!(answers[0].is_ok() && answers[1].as_ref().unwrap_err().is_invalid_signature());
        }
        assert!(matches!(key.sign_counting(), Err(Error::Scheme(SchemeError::Exhausted))));
        assert!(!key.path("a.chain").exists());
    }
}

/// Their caches have 8 MiB, which is enough to be left in the file for one signature.
const LARGE_TREES: [&str; 2] = ["HBSS-Multi-SHA256-m17-t1", "HBSS-Merkle-SHA256-m16"];

#[test]
fn a_large_cache_is_read_in_part_and_no_damage_to_it_changes_a_signature() {
    for name in LARGE_TREES {
        let key = Fixture::of(name, &Settings::new());
        assert_eq!(key.sign_counting().unwrap().1, 1);
        let path = key.path("a.key.cache");
        let whole = fs::read(&path).unwrap();
        let in_memory = key.open("a.key").into_secret_key();
        let in_memory = in_memory.into_signer_with(MemoryStore::new(0..1)).unwrap();
        let expected = in_memory.sign(b"m", &Options::new()).unwrap();
        assert!(key.sign_counting().unwrap() == (expected.clone(), 0));

        // A signature that verifies needs no tag, so the tag is not read.
        let damaged = |bytes: std::ops::Range<usize>| {
            let mut file = whole.clone();
            file[bytes].iter_mut().for_each(|byte| *byte ^= 1);
            fs::write(&path, file).unwrap();
        };
        damaged(HEADER..HEADER + 1);
        assert!(key.sign_counting().unwrap() == (expected.clone(), 0));

        // The root is found wrong when the signer is made, and the floor when it signs.
        for bytes in [HEADER + 32..HEADER + 33, whole.len() / 2..whole.len() - 4] {
            damaged(bytes);
            assert!(key.sign_counting().unwrap() == (expected.clone(), 1));
            assert!(fs::read(&path).unwrap() == whole);
        }

        // A signer that goes on loads the cache, and one whose file is cut builds it.
        for is_cut in [false, true] {
            let settings = Settings::new().progress(move |_, _| assert!(is_cut));
            let signer =
                KeyFile::open(key.path("a.key"), &settings).unwrap().into_signer().unwrap();
            if is_cut {
                fs::write(&path, &whole[..1000]).unwrap();
            }
            (0..3).for_each(|_| assert!(signer.sign(b"m", &Options::new()).unwrap() == expected));
            assert!(fs::read(&path).unwrap() == whole);
        }
        assert_eq!(key.open("a.key").usage().unwrap().unwrap().used, 11);
    }
}

#[test]
fn an_insecure_set_must_be_allowed_and_is_only_counted() {
    let lax = Settings::new().limits(Limits::new().allow_insecure());
    let key = Fixture::of("HBSS-SHA256-m2-k3", &lax);
    let insecure = |error: Error| matches!(error.cause(), Error::Scheme(SchemeError::Insecure));
    assert!(insecure(PublicKey::open(key.path("a.pub")).unwrap_err()));
    assert!(insecure(KeyFile::open(key.path("a.key"), &Settings::new()).unwrap_err()));
    let set = PublicKey::open_with(key.path("a.pub"), &lax).unwrap().set().clone();
    assert_eq!((set.capacity(), set.strength()), (Some(1 << 32), 0));
}

#[test]
fn a_table_reads_the_same_from_its_file_and_from_memory() {
    let key = Fixture::of(TABLE, &Settings::new());
    let file = fs::read(key.path("a.pub")).unwrap();
    let (left, loaded) =
        (PublicKey::open(key.path("a.pub")).unwrap(), PublicKey::decode(&file).unwrap());
    assert!(
        left.encode(Encoding::Pem).unwrap() == file
            && loaded.encode(Encoding::Pem).unwrap() == file
    );
    assert!(left.encode(Encoding::Raw).unwrap() == loaded.as_bytes().unwrap());
    assert!(loaded == key.open("a.key").secret_key().public_key().unwrap());
    let again = PublicKey::open(key.path("a.pub")).unwrap();
    assert!(
        left == again && left == loaded && left.as_bytes().unwrap() == loaded.as_bytes().unwrap()
    );
    assert_eq!(left.fingerprint().unwrap(), key.open("a.key").secret_key().fingerprint().unwrap());
    let mut changed = file.clone();
    *changed.last_mut().unwrap() ^= 1;
    fs::write(key.path("changed"), changed).unwrap();
    let changed = PublicKey::open(key.path("changed")).unwrap();
    assert!(
        changed != left
            && changed != loaded
            && changed.as_bytes().unwrap() != left.as_bytes().unwrap()
    );
    left.encode(Encoding::Der).unwrap_err();

    let of_a_tree = [&b"HBSIG TABLE\0\x01\x15"[..], TREE.as_bytes(), &[0; 64]].concat();
    let longer = [&file[..], &[0]].concat();
    for (bytes, cause) in
        [(&file[..100], "the table has"), (&longer, "the table has"), (&of_a_tree, "no table")]
    {
        fs::write(key.path("bad"), bytes).unwrap();
        for error in [PublicKey::open(key.path("bad")), PublicKey::decode(bytes)] {
            assert!(error.unwrap_err().to_string().contains(cause));
        }
    }
}

#[test]
fn a_table_goes_to_its_file_as_it_is_built() {
    let folder = Fixture(tempfile::tempdir().unwrap());
    let (path, written) = (folder.path("."), Arc::new(AtomicU64::new(0)));
    let most = written.clone();
    let settings = Settings::new().progress(move |_, _| {
        let sizes = path.read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().len());
        most.fetch_max(sizes.sum(), Relaxed);
    });
    KeyFile::create(secret(TABLE, &settings).unwrap(), folder.path("a")).unwrap();
    assert!(written.load(Relaxed) > 0);
}

#[test]
fn a_tree_key_with_a_damaged_seed_spends_nothing() {
    let pem = secret(TREE, &Settings::new()).unwrap().to_pem().unwrap();
    let (label, mut body) = pem_rfc7468::decode_vec(pem.as_bytes()).unwrap();
    let signer = |body: &[u8]| {
        let key = SecretKey::decode(crate::formats::pem(label, body).as_bytes(), &Settings::new());
        key.unwrap().into_signer_with(MemoryStore::new(0..4))
    };
    signer(&body).unwrap();
    body[2 + TREE.len()] ^= 1;
    assert!(matches!(signer(&body), Err(Error::Scheme(SchemeError::InvalidKey))));
}

#[test]
fn what_cannot_be_extended() {
    let extendable = Settings::new().extendable(true);
    let refusal = |name| secret(name, &extendable).unwrap_err().to_string();
    let [one, two] = [1, 2].map(|budget| {
        let names = (257..1024).map(|k| format!("HBSS-SHA256-m9-k{k}"));
        names
            .into_iter()
            .find(|name| name.parse::<Set>().unwrap().capacity() == Some(budget))
            .unwrap()
    });
    assert!(
        refusal("SLH-DSA-SHA2-128f").contains("only HBSS") && refusal(&one).contains("too few")
    );
    let reread = |name: &str, flags| {
        let pem = secret(name, &Settings::new()).unwrap().to_pem().unwrap();
        let (label, mut body) = pem_rfc7468::decode_vec(pem.as_bytes()).unwrap();
        *body.iter_mut().nth_back(16).unwrap() = flags;
        let key = SecretKey::decode(crate::formats::pem(label, &body).as_bytes(), &Settings::new());
        key.ok().map(|key| key.is_extendable())
    };
    let cases = [(&*two, 0), (&two, 1), (&two, 2), (&one, 1), ("XMSSMT-SHA2_20/4_192", 1)];
    assert_eq!(
        cases.map(|(name, flags)| reread(name, flags)),
        [Some(false), Some(true), None, None, None]
    );
    let key = secret(&two, &extendable).unwrap();
    assert!(
        key.into_signer_with(MemoryStore::new(0..9)).unwrap_err().to_string().contains("its chain")
    );
}

#[test]
fn each_epoch_is_built_once_and_certified() {
    let key = Fixture::of(TREE, &Settings::new().extendable(true));
    assert_eq!(key.open("a.key").into_signer().unwrap().remaining().unwrap(), Some(3 << 32));
    assert_eq!(key.open("a.key").usage().unwrap().unwrap().remaining, 3 << 32);
    assert!(key.open("a.key").split(1, key.path("b")).is_err());
    let signed = [(); 8].map(|()| key.sign_counting().unwrap());
    assert_eq!(signed.each_ref().map(|(signature, _)| signature[3]), [0, 0, 0, 1, 1, 1, 2, 2]);
    assert_eq!(signed.each_ref().map(|(_, built)| *built), [0, 0, 0, 1, 0, 0, 1, 0]);
    let public = key.chained().unwrap();
    signed
        .iter()
        .for_each(|(signature, _)| public.verify(b"m", signature, &Options::new()).unwrap());
}

#[test]
fn a_signer_mends_its_chain() {
    for name in [TREE, TABLE] {
        let key = Fixture::of(name, &Settings::new().extendable(true));
        (0..7).for_each(|_| drop(key.sign_counting().unwrap()));
        let (good, go_back) = (fs::read(key.path("a.chain")).unwrap(), key.snapshot());
        let length_at = HEADER + name.parse::<Set>().unwrap().public_key_bytes() as usize;
        let second =
            length_at + 4 + u32::from_be_bytes(good[length_at..][..4].try_into().unwrap()) as usize;
        // A power cut leaves a length of zero, whatever else of the link has reached the disk.
        let with_length = |length: u32| {
            [&good[..length_at], &length.to_be_bytes(), &good[length_at + 4..]].concat()
        };
        let cuts = [
            HEADER,
            length_at,
            length_at + 3,
            length_at + 4,
            second - 1,
            second,
            second + 1,
            good.len() - 1,
        ];
        let damaged = [
            with_length(0),
            with_length((good.len() - length_at - 4) as u32),
            [&good[..], &[0; 99]].concat(),
        ];
        for chain in cuts.map(|len| good[..len].to_vec()).into_iter().chain(damaged) {
            fs::write(key.path("a.chain"), &chain).unwrap();
            go_back();
            assert_eq!(key.chained().is_ok(), [HEADER, second].contains(&chain.len()));
            key.sign_counting().unwrap();
            assert!(fs::read(key.path("a.chain")).unwrap() == good, "{} bytes", chain.len());
        }
        for other in [&b"HBSIG CHAIN\0\x02"[..], b"HBSIG"] {
            fs::write(key.path("a.chain"), other).unwrap();
            for error in [key.chained().unwrap_err(), key.sign_counting().unwrap_err()] {
                assert!(error.to_string().contains("not a chain"), "{error}");
            }
        }
    }
}

#[test]
fn signers_that_stay_open_share_a_chain_and_notice_a_cut() {
    let key = Fixture::of(TREE, &Settings::new().extendable(true));
    let signers = [(); 2].map(|()| key.open("a.key").into_signer().unwrap());
    for count in 0..14 {
        if count == 9 {
            fs::write(key.path("a.chain"), b"HBSIG CHAIN\0\x01").unwrap();
        }
        let signature = signers[count % 2].sign(b"m", &Options::new()).unwrap();
        key.chained().unwrap().verify(b"m", &signature, &Options::new()).unwrap();
    }
}

#[test]
fn no_damage_to_a_chain_gets_a_signature_that_it_fails() {
    for name in [TREE, TABLE, "HBSS-Chain-SHA256-m10"] {
        let key = Fixture::of(name, &Settings::new().extendable(true));
        (0..7).for_each(|_| drop(key.sign_counting().unwrap()));
        let (good, go_back) = (fs::read(key.path("a.chain")).unwrap(), key.snapshot());
        let key_bytes = name.parse::<Set>().unwrap().public_key_bytes() as usize;
        // Within the key, the length and the signature of the first link, and all over the second.
        let first = [HEADER + 40, HEADER + key_bytes + 1, HEADER + key_bytes + 100];
        for at in first.into_iter().chain((good.len() / 2..good.len() - 4).step_by(good.len() / 7))
        {
            let mut damaged = good.clone();
            damaged[at..at + 4].iter_mut().for_each(|byte| *byte ^= 0x20);
            fs::write(key.path("a.chain"), damaged).unwrap();
            go_back();
            let signature = key.sign_counting().unwrap().0;
            assert!(fs::read(key.path("a.chain")).unwrap() == good, "{name} at {at}");
            key.chained().unwrap().verify(b"m", &signature, &Options::new()).unwrap();
        }
    }
}

#[test]
fn a_signer_that_stays_open_mends_a_chain_within_an_epoch() {
    let key = Fixture::of(TREE, &Settings::new().extendable(true));
    let signer = key.open("a.key").into_signer().unwrap();
    (0..4).for_each(|_| drop(signer.sign(b"m", &Options::new()).unwrap()));
    let mut damaged = fs::read(key.path("a.chain")).unwrap();
    damaged[200] ^= 1;
    fs::write(key.path("other"), damaged).unwrap();
    for replace in [true, false] {
        match replace {
            true => fs::rename(key.path("other"), key.path("a.chain")).unwrap(),
            false => fs::remove_file(key.path("a.chain")).unwrap(),
        }
        let signature = signer.sign(b"m", &Options::new()).unwrap();
        key.chained().unwrap().verify(b"m", &signature, &Options::new()).unwrap();
    }
}

#[test]
fn another_keys_chain_is_refused_and_left_alone() {
    let key = Fixture::of(TREE, &Settings::new().extendable(true));
    let other =
        KeyFile::generate(&TREE.parse().unwrap(), key.path("b"), &Settings::new().extendable(true));
    let other = other.unwrap().into_signer().unwrap();
    (0..4).for_each(|_| drop(other.sign(b"m", &Options::new()).unwrap()));
    fs::copy(key.path("b.chain"), key.path("a.chain")).unwrap();
    let error = key.sign_counting().unwrap_err().to_string();
    assert!(error.contains("a.chain") && error.contains("another key's"), "{error}");
    assert!(fs::read(key.path("a.chain")).unwrap() == fs::read(key.path("b.chain")).unwrap());
    assert_eq!(key.open("a.key").usage().unwrap().unwrap().used, 0);
}

#[test]
fn the_chain_of_a_key_of_any_name_lies_beside_it() {
    let key = Fixture::of(TREE, &Settings::new().extendable(true));
    fs::copy(key.path("a.key"), key.path("a.pem")).unwrap();
    for (name, chain) in [("a.key", "a.chain"), ("a.pem", "a.pem.chain")] {
        let names = [name, &format!("{name}.state"), &format!("{name}.cache"), chain];
        let folder = key.0.path().canonicalize().unwrap();
        assert_eq!(key.open(name).paths(), names.map(|name| folder.join(name)));
    }
}

#[test]
fn only_a_signature_of_a_plain_key_is_said_to_need_no_chain() {
    let key = Fixture::of(TREE, &Settings::new().extendable(true));
    let (signature, public) = (key.sign_counting().unwrap().0, key.chained().unwrap());
    assert!(public.chain_mismatch(&signature[4..]).unwrap().contains("leave out"));
    assert_eq!(public.chain_mismatch(&signature[5..]), None);
}
