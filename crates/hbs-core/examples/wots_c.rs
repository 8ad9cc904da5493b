//! A small tree of WOTS+C keys (Hülsing, Kudinov, Ronen and Yogev, "SPHINCS+C", 2023).
//!
//! WOTS+ needs a checksum, or a forger could walk every chain further. WOTS+C instead hashes the
//! value with one counter after another until the digits have a fixed sum. No digit can then grow
//! unless another shrinks. That saves three chains of 35, and every verification takes the same work.
//!
//! **Each leaf may sign once, and nothing here counts.** `cargo run --release --example wots_c`

use hbs_core::Address;
use hbs_core::hazmat::{AddressType, MerkleTree, Position, Scheduler, with_keys, with_public_seed};
use hbs_standard::slh_dsa::Sha2;

const N: usize = 16;
/// One chain for each digit of four bits, and none for a checksum.
const CHAINS: usize = 2 * N;
const LAST_STEP: u8 = 15;
/// The likeliest sum, which about one counter in 65 gives.
const SUM: usize = CHAINS * LAST_STEP as usize / 2;
const HEIGHT: usize = 4;
const TREE: MerkleTree = MerkleTree::new(N, 4, HEIGHT);
/// FIPS 205 has the types up to 6.
const COUNTER: AddressType = AddressType(7);

/// What is signed: the root of another tree, or a randomised digest of a message.
type Value = [u8; N];

#[derive(Clone)]
struct Signature {
    leaf: u32,
    counter: u32,
    chains: [Value; CHAINS],
    path: [Value; HEIGHT],
}

/// The digits of `value` under `K` counters from `first` on, which are hashed side by side. Those
/// with another sum are `None`.
fn digits<const K: usize>(
    hash: &mut Scheduler<'_>,
    at: Address,
    value: &Value,
    first: u32,
) -> [Option<[u8; CHAINS]>; K] {
    let (mut digests, counter) = ([*value; K], |i| Position::leaf(first + i as u32));
    hash.f_each(&[at.with_type(COUNTER).site], counter, digests.as_flattened_mut());
    digests.map(|digest| {
        let digits = std::array::from_fn(|i| digest[i / 2] >> (4 - i % 2 * 4) & 15);
        (digits.iter().map(|&digit| usize::from(digit)).sum::<usize>() == SUM).then_some(digits)
    })
}

/// The secrets that start the chains of a key.
fn secrets(hash: &mut Scheduler<'_>, at: Address) -> [Value; CHAINS] {
    let mut chains = [[0; N]; CHAINS];
    hash.secrets(at, |chain| Position::chain(chain, 0), 0, chains.as_flattened_mut());
    chains
}

/// The leaf that `chains` lead to, each from its step in `from`.
fn leaf(hash: &mut Scheduler<'_>, at: Address, from: &[u8], mut chains: [Value; CHAINS]) -> Value {
    hash.chains(at, from, &[LAST_STEP; CHAINS], chains.as_flattened_mut());
    hash.t(at.with_type(AddressType::WOTS_PK), chains.as_flattened_mut());
    chains[0]
}

/// The root, and the path of the leaf at `at`.
fn build(hash: &mut Scheduler<'_>, at: Address) -> (Value, [Value; HEIGHT]) {
    let leaves = |hash: &mut Scheduler<'_>, first: u32, leaves: &mut [u8]| {
        for (index, out) in (first..).zip(leaves.chunks_mut(N)) {
            let chains = secrets(hash, at.key_pair(index));
            out.copy_from_slice(&leaf(hash, at.key_pair(index), &[0; CHAINS], chains));
        }
    };
    let (mut root, mut path) = ([0; N], [[0; N]; HEIGHT]);
    TREE.build_over(hash, at, leaves, path.as_flattened_mut(), &mut root);
    (root, path)
}

fn sign(hash: &mut Scheduler<'_>, leaf: u32, value: &Value) -> Signature {
    let at = Address::new().key_pair(leaf);
    let found = (0..u32::MAX - 32).step_by(32).find_map(|first| {
        let tried = (first..).zip(digits::<32>(hash, at, value, first));
        tried.into_iter().find_map(|(counter, digits)| Some((counter, digits?)))
    });
    let ((counter, digits), mut chains) = (found.expect("one of 2^32 will do"), secrets(hash, at));
    hash.chains(at, &[0; CHAINS], &digits, chains.as_flattened_mut());
    Signature { leaf, counter, chains, path: build(hash, at).1 }
}

fn verify(hash: &mut Scheduler<'_>, root: &Value, value: &Value, signature: &Signature) -> bool {
    let at = Address::new().key_pair(signature.leaf);
    let [Some(digits)] = digits(hash, at, value, signature.counter) else { return false };
    let mut node = leaf(hash, at, &digits, signature.chains);
    TREE.root_from_path(hash, at, signature.path.as_flattened(), &mut node);
    signature.leaf < 1 << HEIGHT && node == *root
}

fn main() {
    // A real key has random seeds.
    let (pk_seed, sk_seed, value) = ([1; N], [2; N], *b"sixteen bytes ..");
    let (root, signature) = with_keys::<Sha2, N, _>(&pk_seed, &sk_seed, |hash| {
        (build(hash, Address::new()).0, sign(hash, 11, &value))
    });
    with_public_seed::<Sha2, N, _>(&pk_seed, |hash| {
        assert!(verify(hash, &root, &value, &signature));
        assert!(!verify(hash, &root, b"sixteen bytes ?!", &signature));
        // Some of these give the sum too, and so reach the chains.
        for counter in (0..1000).filter(|&counter| counter != signature.counter) {
            assert!(!verify(hash, &root, &value, &Signature { counter, ..signature.clone() }));
        }
    });
    let (ours, theirs) = (size_of_val(&signature), 4 + TREE.bytes());
    println!("counter {}; {ours} bytes, where WOTS+ has {theirs}", signature.counter);
}
