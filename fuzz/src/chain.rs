//! Chain files: a verifier takes only whole genuine links, and a signer mends any that were cut.

use arbitrary::{Result, Unstructured};
use hbsig::Options;
use hbsig::hbss::dynamic::{Chain, ExtendingSigner, Monitor, PublicKey, SecretKey};
use hbsig::hbss::state::hazmat::MemoryStore;
use hbsig::hbss::{Compute, Limits};

use crate::files::{Folder, MESSAGE, settings};
use crate::{assert_printable, edits};

const LAX: Limits = Limits::new().allow_insecure();

/// Small enough that the input can be the chain itself.
const TOYS: [&str; 4] = [
    "HBSS-Multi-SHA256-m5-k19",
    "HBSS-Merkle-SHA256-m4-k16",
    "HBSS-SHA256-m3-k20",
    "HBSS-Multi-SHA512-m7-k12",
];

/// A key with three links, and a signature of the last epoch.
struct Toy {
    anchor: PublicKey<Vec<u8>>,
    links: Vec<Vec<u8>>,
    signature: Vec<u8>,
}

impl Toy {
    fn new(name: &str) -> Result<Self, hbsig::SchemeError> {
        let (params, mut links) = (name.parse::<hbsig::hbss::Params>()?, Vec::new());
        let key = SecretKey::from_seed(
            params,
            &vec![1; params.seed_bytes() as usize],
            LAX,
            Compute::new(),
        )?;
        let anchor = PublicKey::new(params, key.public_key()?)?;
        let mut signer = ExtendingSigner::with_budget(key, MemoryStore::new(3..4), &mut links, 2)?;
        let signature = signer.sign(MESSAGE, &Options::new())?;
        Ok(Self { anchor, links, signature })
    }
}

/// An extendable key file in its third epoch, with its state and chain as they then are.
fn on_disk() -> (Folder, Box<dyn Fn()>, Vec<u8>) {
    let folder = Folder::with_paired_key("HBSS-Multi-SHA256-m10", settings().extendable(true));
    (0..7).for_each(|_| drop(folder.sign().expect("a signature")));
    let (state, chain) = (Box::new(folder.snapshot()), folder.read("chain"));
    (folder, state, chain)
}

thread_local! {
    static IN_MEMORY: [Toy; 4] = TOYS.map(|name| Toy::new(name).expect("a key"));
    static ON_DISK: (Folder, Box<dyn Fn()>, Vec<u8>) = on_disk();
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |(i, toy): (u8, &Toy)| [vec![i], toy.links.concat()].concat();
    IN_MEMORY.with(|toys| (0..).zip(toys).map(seed).chain([vec![TOYS.len() as u8]]).collect())
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    match input.choose_index(TOYS.len() + 1)? {
        i if i < TOYS.len() => Ok(IN_MEMORY.with(|toys| read_links(&toys[i], input.take_rest()))),
        _ => ON_DISK.with(|(folder, put_back, genuine)| {
            let mut chain = genuine.clone();
            edits::apply(input, &mut [&mut chain])?;
            put_back();
            Ok(use_file(folder, genuine, &chain))
        }),
    }
}

fn read_links(Toy { anchor, links, signature }: &Toy, bytes: &[u8]) -> bool {
    let whole = (0..=links.len()).find(|&count| links[..count].concat() == bytes);
    let chain = Chain::from_bytes(anchor.clone(), bytes, LAX).inspect_err(assert_printable);
    assert_eq!(chain.as_ref().ok().map(|chain| chain.links() as usize), whole);
    chain.is_ok_and(|chain| {
        let mut monitor = Monitor::new(anchor, 0, LAX).expect("a monitor");
        let answer = monitor.verify_extended(&chain, MESSAGE, signature, &Options::new());
        assert_eq!(answer.is_ok(), whole == Some(links.len()));
        answer.is_ok()
    })
}

fn use_file(folder: &Folder, genuine: &[u8], chain: &[u8]) -> bool {
    let read = || folder.public_key().with_chain(folder.path("chain"), &settings());
    folder.write("chain", chain);
    let accepted = read().inspect_err(assert_printable).is_ok();
    assert!(!accepted || genuine.starts_with(chain));
    let signature = folder.sign().inspect_err(assert_printable);
    if genuine.starts_with(chain) && chain.starts_with(b"HBSIG CHAIN\0\x01") {
        let (key, signature) = (read().expect("mended"), signature.expect("a signature"));
        key.verify(MESSAGE, &signature, &Options::new()).expect("valid");
    }
    accepted
}
