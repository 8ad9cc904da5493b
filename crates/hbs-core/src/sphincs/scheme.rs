//! SPHINCS+ on plain bytes, compiled once for all sets (FIPS 205, section 9).

use hbs_lanes::{MAX_LANES, declassify};
use zeroize::Zeroizing;

use crate::address::{Kind, Site};
use crate::engine::{Engine, scrub_after};
use crate::fors::Fors;
use crate::hypertree::Hypertree;
use crate::message::read_twice;
use crate::options::Randomness;
use crate::pyramid::Pyramid;
use crate::scratch::{MAX_SCRATCH, with_scratch};
use crate::tweakable::{Layer, TweakableHash};
use crate::verify::{Claim, MAX_DIGEST, Verify};
use crate::{Compute, Error, Message, Options, random};

/// What the versions of SPHINCS+ change outside the hash layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// FORS indices from the high bits down; contexts; deterministic `opt_rand` is PK.seed.
    Fips205,
    /// FORS indices from the low bits up; no contexts; deterministic `opt_rand` is PK.seed.
    Version31,
    /// As `Version31`, but deterministic `opt_rand` is zero.
    Early,
}

/// A hash layer of SPHINCS+, with the two functions that read the message.
pub trait SphincsHash<const N: usize>: TweakableHash<N> {
    /// The version of the scheme.
    const DIALECT: Dialect;

    /// PRF_msg. The inputs are SK.prf, `opt_rand` and, for a hash that is keyed with it, PK.seed.
    const PRF_MSG: MessageHash<3>;

    /// H_msg. The inputs are R and the public key.
    const H_MSG: MessageHash<2>;
}

/// Hashes `K` inputs and a message into its last argument.
pub type MessageHash<const K: usize> =
    fn([&[u8]; K], &mut dyn Message, &mut [u8]) -> Result<(), Error>;

/// A parameter set as a value.
///
/// A secret key is `SK.seed ‖ SK.prf ‖ PK.seed ‖ PK.root`, and its second half is the public key.
pub struct Scheme {
    n: usize,
    dialect: Dialect,
    fors: Fors,
    hypertree: Hypertree,
    layer: Layer,
    prf_msg: MessageHash<3>,
    h_msg: MessageHash<2>,
}

impl Scheme {
    pub(super) const fn new<H: SphincsHash<N>, const N: usize>(
        [hp, d, a, k, lg_w]: [usize; 5],
    ) -> Self {
        let scheme = Self {
            n: N,
            dialect: H::DIALECT,
            fors: Fors::new(N, a, k, !matches!(H::DIALECT, Dialect::Fips205)),
            hypertree: Hypertree::new(N, lg_w, hp, d),
            layer: H::run,
            prf_msg: H::PRF_MSG,
            h_msg: H::H_MSG,
        };
        assert!(scheme.digest_bytes() <= MAX_DIGEST, "the message digest is too long");
        scheme
    }

    /// The same set without PRF_msg, so that a program that only verifies does not link it.
    pub(super) const fn verifier(&self) -> Self {
        let mut verifier = Self { ..*self };
        verifier.prf_msg = |_, _, _| Err(Error::Unsupported("signing with a verifier"));
        verifier
    }

    /// The bytes of a hash value.
    pub const fn n(&self) -> usize {
        self.n
    }

    /// Whether the set takes contexts and pre-hashes.
    pub const fn has_framing(&self) -> bool {
        matches!(self.dialect, Dialect::Fips205)
    }

    /// The size of a signature.
    pub const fn signature_bytes(&self) -> usize {
        self.n + self.fors.bytes() + self.hypertree.bytes()
    }

    const fn tree_bits(&self) -> usize {
        self.hypertree.height as usize * (self.hypertree.layers - 1)
    }

    /// m of FIPS 205.
    const fn digest_bytes(&self) -> usize {
        let leaf_bits = self.hypertree.height as usize;
        self.fors.digest_bytes() + self.tree_bits().div_ceil(8) + leaf_bits.div_ceil(8)
    }

    /// The one-time key that a message digest selects.
    fn site(&self, digest: &[u8]) -> Site {
        let low_bits = |bytes: &[u8], bits: usize| {
            let all = bytes.iter().fold(0, |all, &byte| all << 8 | u128::from(byte));
            (all & ((1 << bits) - 1)) as u64
        };
        let rest = &digest[self.fors.digest_bytes()..self.digest_bytes()];
        let (tree, leaf) = rest.split_at(self.tree_bits().div_ceil(8));
        let leaf = low_bits(leaf, self.hypertree.height as usize) as u32;
        Site { layer: 0, tree: low_bits(tree, self.tree_bits()), leaf, kind: Kind::Chain }
    }

    fn engine<'a>(&self, compute: Compute, secret_key: &'a [u8]) -> Engine<'a> {
        let n = self.n;
        Engine::new(self.layer, compute, &secret_key[2 * n..3 * n], Some(&secret_key[..n]))
    }

    /// Writes the secret key of `seed`: FIPS 205, algorithm 18.
    pub fn derive(&self, compute: Compute, seed: &[u8], key: &mut [u8]) -> Result<(), Error> {
        Error::check_length("seed", 3 * self.n, seed.len())?;
        let (seeds, root) = key.split_at_mut(seed.len());
        seeds.copy_from_slice(seed);
        declassify(&mut seeds[2 * self.n..]);
        self.hypertree.root(&self.engine(compute, seeds), root);
        Ok(())
    }

    /// Copies `bytes` to `key` if they are a secret key whose root is that of its seed.
    pub fn import(&self, compute: Compute, bytes: &[u8], key: &mut [u8]) -> Result<(), Error> {
        Error::check_length("secret key", 4 * self.n, bytes.len())?;
        let (seed, root) = bytes.split_at(3 * self.n);
        self.derive(compute, seed, key)?;
        (key[seed.len()..] == *root).then_some(()).ok_or(Error::InvalidKey)
    }

    /// FIPS 205, algorithm 19. `kept` is empty, or from `keep_upper_layers`. `signature` is
    /// written only on success.
    pub fn sign(
        &self,
        (compute, secret_key, kept): (Compute, &[u8], &[u8]),
        message: &mut dyn Message,
        options: &Options<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let n = self.n;
        Error::check_length("signature buffer", self.signature_bytes(), signature.len())?;
        let message = &mut options.frame(self.has_framing(), message)?;
        let (mut r, mut digest) = ([0; 64], [0; MAX_DIGEST]);
        let (r, digest) = (&mut r[..n], &mut digest[..self.digest_bytes()]);
        scrub_after(|| self.randomise(secret_key, options.randomness, message, r, digest))?;

        let (randomiser, rest) = signature.split_at_mut(n);
        let (fors, layers) = rest.split_at_mut(self.fors.bytes());
        randomiser.copy_from_slice(r);
        let engine = self.engine(compute, secret_key);
        engine.run(&mut |scheduler| {
            let (mut site, value) = (self.site(digest), &mut [0; 64][..n]);
            self.fors.sign((&engine, scheduler), site, digest, fors, value);
            for layer in layers.chunks_exact_mut(self.hypertree.layer_bytes()) {
                let kept = self.kept_tree(kept, site);
                self.hypertree.sign_layer((&engine, scheduler), site, kept, value, layer);
                site = self.hypertree.above(site);
            }
        });
        Ok(())
    }

    /// Computes R and the message digest.
    fn randomise(
        &self,
        secret_key: &[u8],
        randomness: Randomness<'_>,
        message: &mut dyn Message,
        r: &mut [u8],
        digest: &mut [u8],
    ) -> Result<(), Error> {
        let n = self.n;
        let (sk_prf, public_key) = secret_key[n..].split_at(n);
        let mut opt_rand = Zeroizing::new([0; 64]);
        let opt_rand = &mut opt_rand[..n];
        match randomness {
            Randomness::System => random::from_system(opt_rand)?,
            Randomness::None if self.dialect == Dialect::Early => {}
            Randomness::None => opt_rand.copy_from_slice(&public_key[..n]),
            Randomness::Given(given) => {
                Error::check_length("randomness", n, given.len())?;
                opt_rand.copy_from_slice(given);
            }
        }
        let inputs = [sk_prf, opt_rand, &public_key[..n]];
        let prf_msg = |message: &mut dyn Message, r: &mut [u8]| (self.prf_msg)(inputs, message, r);
        read_twice(message, r, &prf_msg, &mut |message, r| {
            (self.h_msg)([r, public_key], message, digest)
        })
    }

    /// The number of a tree when all are counted from the top down, layer by layer.
    fn rank(&self, site: Site) -> u128 {
        let (height, above) = (self.hypertree.height, self.hypertree.top().layer - site.layer);
        ((1 << (height * u32::from(above))) - 1) / ((1 << height) - 1) + u128::from(site.tree)
    }

    fn kept_tree<'a>(&self, kept: &'a [u8], site: Site) -> Option<Pyramid<&'a [u8]>> {
        let (n, height) = (self.n, self.hypertree.height);
        let size = usize::try_from(Pyramid::size(n, height)).ok()?;
        let nodes = kept.chunks_exact(size).nth(self.rank(site).try_into().ok()?)?;
        Some(Pyramid { n, floor: 0, height, index: 0, nodes })
    }

    /// Builds every tree of as many upper layers as fit in `budget` bytes.
    #[cfg(feature = "alloc")]
    pub fn keep_upper_layers(
        &self,
        (compute, secret_key): (Compute, &[u8]),
        budget: usize,
    ) -> alloc::vec::Vec<u8> {
        let (n, height, top) = (self.n, self.hypertree.height, self.hypertree.top());
        let engine = self.engine(compute, secret_key);
        let mut kept = alloc::vec::Vec::new();
        for layer in (0..=top.layer).rev() {
            let trees = 1u128 << (height * u32::from(top.layer - layer));
            if trees * u128::from(Pyramid::size(n, height)) > (budget - kept.len()) as u128 {
                break;
            }
            kept.reserve_exact(trees as usize * Pyramid::size(n, height) as usize);
            engine.run(&mut |scheduler| {
                for tree in 0..trees as u64 {
                    let mut nodes = Pyramid::new(n, 0, height, 0);
                    let forest = self.hypertree.tree(Site { layer, tree, ..top });
                    forest.build(&engine, scheduler, &mut |z, i, run| nodes.keep(z, i, run));
                    kept.extend_from_slice(&nodes.nodes);
                }
            });
        }
        kept
    }
}

/// FIPS 205, algorithm 20.
impl Verify for Scheme {
    fn claim<'s>(
        &self,
        public_key: &[u8],
        message: &mut dyn Message,
        signature: &'s [u8],
        options: &Options<'_>,
    ) -> Result<Claim<'s>, Error> {
        let message = &mut options.frame(self.has_framing(), message)?;
        if signature.len() != self.signature_bytes() {
            return Err(Error::InvalidSignature);
        }
        let (r, signature) = signature.split_at(self.n);
        let mut digest = [0; MAX_DIGEST];
        (self.h_msg)([r, public_key], message, &mut digest[..self.digest_bytes()])?;
        Ok(Claim { digest, site: self.site(&digest), signature, valid: false })
    }

    fn decide(&self, compute: Compute, public_key: &[u8], claims: &mut [Claim<'_>]) {
        let (seed, root) = public_key.split_at(self.n);
        Engine::new(self.layer, compute, seed, None).run(&mut |scheduler| {
            let batch = self.hypertree.batch(scheduler).min(MAX_SCRATCH / self.fors.roots_bytes());
            for claims in claims.chunks_mut(batch) {
                with_scratch(claims.len() * self.n, &mut |values| {
                    let sites: [Site; MAX_LANES] =
                        core::array::from_fn(|i| claims.get(i).unwrap_or(&claims[0]).site);
                    let parts = |i: usize| claims[i].signature.split_at(self.fors.bytes());
                    let fors = |i: usize| (&claims[i].digest[..], parts(i).0);
                    self.fors.keys(scheduler, &sites[..claims.len()], &fors, values);
                    self.hypertree.decide(scheduler, claims, self.fors.bytes(), values, root);
                });
            }
        });
    }
}
