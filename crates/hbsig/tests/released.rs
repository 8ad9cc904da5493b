//! A program that was written against the first release, with its types spelt out. **It never
//! changes,** so that it fails to compile where a signature or a re-export has.

use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use hbsig::signature::{Keypair, RandomizedSigner, SignatureEncoding, Signer as _, Verifier};
use hbsig::store::hazmat::{MemoryStore, assume_unused};
use hbsig::store::{FileStore, Store, Unused, Usage};
use hbsig::{
    Backend, Compute, Cpu, Encoding, Error, KeyFile, Message, Options, Pieces, PreHash, PublicKey,
    Reader, SchemeError, SecretKey, Set, Settings, Signer, Standing, Stream,
};

type Outcome = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// A store with only the methods that there were.
struct Counting(u64);

impl Store for Counting {
    fn reserve(&mut self, _: &[u8], count: u64) -> Result<Range<u64>, SchemeError> {
        self.0 += count;
        Ok(self.0 - count..self.0)
    }

    fn remaining(&mut self, _: &[u8]) -> Result<u64, SchemeError> {
        Err(SchemeError::Store("unknown".into()))
    }
}

struct Greeting;

impl Message for Greeting {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), SchemeError> {
        sink(b"hello");
        Ok(())
    }
}

#[test]
fn keys_by_name() -> Outcome {
    fn shared<T: Send + Sync + Unpin + std::fmt::Debug>() {}
    fn plain<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}
    shared::<(Set, PublicKey, SecretKey, KeyFile, Signer, Settings, Error)>();
    plain::<(Set, Unused, Usage, FileStore, MemoryStore, Encoding, Compute, Options<'static>)>();

    let set: Set = "slh-dsa-sha2-128f".parse()?;
    let facts: (&str, &'static str, Standing, u32, Option<&'static str>, Option<u64>) =
        (set.name(), set.family(), set.standing(), set.strength(), set.warning(), set.capacity());
    assert_eq!(facts, ("SLH-DSA-SHA2-128f", "SLH-DSA", Standing::Standard, 128, None, None));
    let sizes: (usize, u64, usize) =
        (set.seed_bytes(), set.public_key_bytes(), set.signature_bytes());
    assert_eq!(sizes, (48, 32, 17088));

    let compute = Compute::new().on(Cpu::of(Backend::Portable).unwrap()).one_thread();
    let settings = Settings::new().compute(compute).progress(|_: u64, _: u64| {});
    let key: SecretKey = SecretKey::from_seed(&set, &[1; 48], &settings)?;
    let key = SecretKey::decode(key.to_pem()?.as_bytes(), &settings)?;
    let public: PublicKey = PublicKey::decode(&key.public_key()?.encode(Encoding::Der)?)?;
    let mut signer: Signer =
        SecretKey::from_bytes(&set, key.as_bytes(), &settings)?.into_signer()?;
    signer.cache_upper_layers(1000);

    let options = Options::new().context(b"c").deterministic();
    let signature: Vec<u8> = signer.sign(Greeting, &options)?;
    public.verify(Reader::new(std::io::Cursor::new("hello")), &signature, &options)?;
    public.verify(Stream::new(&b"hello"[..]), &signature, &options)?;
    let pieces = Pieces::new(|sink| Greeting.feed(sink));
    let answers: Vec<Result<(), Error>> = public.verify_batch([(pieces, &signature[..])], &options);
    assert!(answers[0].is_ok());
    let digest: Vec<u8> = hbsig::prehash(PreHash::Sha256, "hello")?;
    let refusal = public.verify(&digest, &signature, &options.prehashed(PreHash::Sha256));
    assert!(matches!(refusal, Err(Error::Scheme(SchemeError::InvalidSignature))));
    Ok(())
}

#[test]
fn files_stores_and_errors() -> Outcome {
    let (folder, set) = (tempfile::tempdir()?, "XMSSMT-SHA2_20/4_192".parse()?);
    let path = |name: &str| folder.path().join(name);
    let settings = Settings::new().memory_budget(1 << 20).work_ahead(false).reserve_blocks(2);
    let file: KeyFile = KeyFile::generate(&set, path("a"), &settings)?;
    file.split(5, path("b"))?;
    let unused: Unused = file.take_indices(3)?;
    let store: FileStore = FileStore::create(path("own"), b"secret", unused)?;
    let Usage { used, remaining, next, .. } = file.usage()?.unwrap();
    assert_eq!((used, remaining, next), (0, (1 << 20) - 8, 0));
    assert_eq!(file.into_secret_key().into_signer_with(store)?.remaining()?, Some(3));
    assert_eq!(assume_unused(b"key", 1..2).range(), 1..2);

    let open = || KeyFile::open(path("a.key"), &settings);
    let signature =
        open()?.into_secret_key().into_signer_with(Counting(9))?.sign("m", &Options::new())?;
    PublicKey::open(path("a.pub"))?.verify("m", &signature, &Options::new())?;

    let signer = open()?.into_signer()?;
    std::fs::remove_file(path("a.key.state"))?;
    assert!(matches!(signer.sign("m", &Options::new()), Err(Error::Scheme(SchemeError::Store(_)))));
    let Err(Error::File { path: named, cause, .. }) = open()?.into_signer() else { panic!() };
    assert!(named.ends_with("a.key.state") && matches!(*cause, Error::State(_)));
    assert!(
        matches!("nothing".parse::<Set>(), Err(Error::UnknownSet { nearest, .. }) if nearest.len() == 3)
    );
    assert!(matches!(PublicKey::decode(b""), Err(Error::Format(_))));
    Ok(())
}

#[test]
fn keys_as_types() -> Outcome {
    use hbsig::ascon_sign::{self, AsconSign128fSimple, ParameterSet};
    use hbsig::k_xmss::{self, XmssSet, lsh_256::H20D4};

    fn generic<S: SignatureEncoding, K: hbsig::signature::Signer<S> + Keypair>(key: &K) -> bool
    where
        K::VerifyingKey: Verifier<S>,
    {
        key.verifying_key().verify(b"m", &key.sign(b"m")).is_ok()
    }
    fn takes_a_generator<S, K: RandomizedSigner<S>>(_: &K) {}

    let key = ascon_sign::SigningKey::<AsconSign128fSimple>::from_seed(&[1; 48])?;
    takes_a_generator(&key);
    assert!(
        generic(&key)
            && generic(&hbsig::slh_dsa::SigningKey::<hbsig::slh_dsa::Sha2_128f>::generate()?)
    );
    let public: ascon_sign::VerifyingKey<AsconSign128fSimple> = key.verifying_key();
    let mut buffer = [0; AsconSign128fSimple::SIGNATURE_BYTES];
    key.sign_into(b"m", &Options::new(), &mut buffer)?;
    public.verify_with(b"m", &buffer, &Options::new())?;
    public.verify(b"m", &buffer[..].try_into()?)?;
    public.verify(b"m", &key.try_sign(b"m")?)?;

    let secret = k_xmss::SecretKey::<H20D4>::generate(k_xmss::Settings::new())?;
    let key: k_xmss::SigningKey<H20D4, MemoryStore> =
        secret.into_signer(MemoryStore::new(0..H20D4::CAPACITY));
    assert!(generic(&key) && key.remaining()? == (1 << 20) - 1);
    k_xmss::VerifyingKey::<H20D4>::from_rfc8391(&key.verifying_key().to_rfc8391())?;

    assert!(generic(&hbsig::hbss::SigningKey::<hbsig::hbss::HbssMultiSha256M16>::generate()?));
    Ok(())
}
