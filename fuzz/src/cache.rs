//! Caches: a file without its MAC changes no signature, and no body, even with one, is a panic.

use arbitrary::{Result, Unstructured};
use hbs_core::internal::StatefulSecret;
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::xmss::{Settings, XmssMt, XmssSet};
use hbs_core::{Options, ParameterSet};

use crate::assert_printable;
use crate::files::{Folder, MESSAGE, mac, secret_key, settings};

const HEADER: &[u8] = b"HBSIG CACHE\0\x01";
const HBSS: &str = "HBSS-Multi-SHA256-m5-k19-t2";

/// Trees that are built in two steps.
type Xmss = XmssMt<hbsig::xmss::Sha256, 24, 10, 2>;

struct Genuine {
    folder: Folder,
    secret: Vec<u8>,
    signature: Vec<u8>,
    cache: Vec<u8>,
    xmss: Vec<u8>,
}

thread_local! {
    static GENUINE: Genuine = {
        let folder = Folder::with_key(HBSS, &settings());
        let xmss = StatefulSecret::derive(Xmss::SCHEME, &[1; 72], Settings::new(), &mut |_| {});
        Genuine {
            secret: [HBSS.as_bytes(), secret_key(HBSS).as_bytes()].concat(),
            signature: folder.sign_first().expect("a signature"),
            cache: folder.read("key.cache"),
            xmss: xmss.expect("a key").as_bytes().to_vec(),
            folder,
        }
    };
}

pub fn seeds() -> Vec<Vec<u8>> {
    GENUINE.with(|genuine| {
        let body = &genuine.cache[HEADER.len() + 32..];
        let mut seeds = vec![[&[0], &genuine.cache[..]].concat(), [&[1], body].concat()];
        for (budget, index) in [(255, 0), (255, 31), (12, 40), (0, 255)] {
            let cache = xmss(&genuine.xmss, [budget, index], None).expect("a cache");
            seeds.push([&[2, budget, index], &cache[..]].concat());
        }
        seeds
    })
}

/// Signs twice from `index`, after loading `cache`, and gives the cache as it then is.
fn xmss(key: &[u8], [budget, index]: [u8; 2], cache: Option<&[u8]>) -> Option<Vec<u8>> {
    let settings = Settings::new().memory_budget(128 * usize::from(budget)).work_ahead(true);
    let mut key = StatefulSecret::load(Xmss::SCHEME, key, settings).expect("a key");
    cache.map_or(Ok(()), |cache| key.import_cache(cache)).ok()?;
    let signer = key.into_signer(MemoryStore::new(index.into()..Xmss::CAPACITY));
    signer.leaves_to_warm_up(index.into()).expect("no thread has panicked");
    for _ in 0..2 {
        signer.sign(&mut &*MESSAGE, &Options::new(), &mut [0; Xmss::SIGNATURE_BYTES]).ok()?;
    }
    Some(signer.export_cache().expect("no thread has panicked").unwrap_or_default())
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    GENUINE.with(|Genuine { folder, secret, signature, cache, xmss: key }| {
        match input.int_in_range(0..=3)? {
            0 => {
                let file = input.take_rest();
                folder.write("key.cache", file);
                assert!(folder.sign_first().expect("a signature") == *signature);
                assert!(folder.read("key.cache") == *cache);
                Ok(file == cache)
            }
            1 => {
                let body = input.take_rest();
                folder.write("key.cache", &[HEADER, &mac(HEADER, secret, body), body].concat());
                Ok(folder
                    .sign_first()
                    .inspect_err(assert_printable)
                    .is_ok_and(|made| made == *signature))
            }
            _ => Ok(xmss(key, input.arbitrary()?, Some(input.take_rest())).is_some()),
        }
    })
}
