//! SPHINCS+ on plain bytes, compiled once for all sets (FIPS 205, section 9).

use hbs_lanes::declassify;
use zeroize::Zeroizing;

use super::hash::{Dialect, HMsgKey, MessageHashes, PrfMsgKey, SphincsHash};
#[cfg(feature = "parallel")]
use super::plan::{Plan, Request};
use super::upper_layers;
use crate::address::{AddressType, Site};
use crate::engine::{Engine, scrub_after};
use crate::fors::Fors;
use crate::hypertree::Hypertree;
use crate::message::read_twice;
use crate::options::Randomness;
use crate::parsed::{MAX_DIGEST, Parsed};
use crate::scratch::{MAX_SCRATCH, with_scratch};
use crate::tweakable::Runner;
use crate::verify::Verify;
use crate::xmss_tree::XmssTree;
use crate::{Compute, Error, Message, Options, random};

/// The numbers of FIPS 205, table 2, apart from n.
pub(super) struct Parameters {
    pub h_prime: usize,
    pub d: usize,
    pub a: usize,
    pub k: usize,
    pub lg_w: usize,
}

/// A secret key with what its owner has chosen and kept for signing.
#[derive(Clone, Copy)]
pub(crate) struct Signer<'a> {
    pub secret_key: &'a [u8],
    pub compute: Compute,
    /// The upper layers of the hypertree, which may be none.
    pub kept: &'a [u8],
}

/// A parameter set as a value.
///
/// A secret key is `SK.seed ‖ SK.prf ‖ PK.seed ‖ PK.root`, and its second half is the public key.
pub struct Scheme {
    n: usize,
    dialect: Dialect,
    fors: Fors,
    pub(super) hypertree: Hypertree,
    runner: Runner,
    prf_msg: fn(PrfMsgKey<'_>, &mut dyn Message, &mut [u8]) -> Result<(), Error>,
    h_msg: fn(HMsgKey<'_>, &mut dyn Message, &mut [u8]) -> Result<(), Error>,
}

impl Scheme {
    pub(super) const fn new<H: SphincsHash<N>, const N: usize>(parameters: Parameters) -> Self {
        let Parameters { h_prime, d, a, k, lg_w } = parameters;
        let scheme = Self {
            n: N,
            dialect: H::DIALECT,
            fors: Fors::new(N, a, k, !matches!(H::DIALECT, Dialect::Fips205)),
            hypertree: Hypertree::new(XmssTree::new(N, lg_w, h_prime), d),
            runner: H::run,
            prf_msg: H::Messages::prf_msg,
            h_msg: H::Messages::h_msg,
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

    /// The size of a seed, `SK.seed ‖ SK.prf ‖ PK.seed`.
    pub const fn seed_bytes(&self) -> usize {
        3 * self.n
    }

    /// The size of a secret key, which is a seed and the root.
    pub const fn secret_key_bytes(&self) -> usize {
        self.seed_bytes() + self.n
    }

    /// The size of a public key.
    pub const fn public_key_bytes(&self) -> usize {
        2 * self.n
    }

    /// The size of a signature.
    pub const fn signature_bytes(&self) -> usize {
        self.n + self.fors.bytes() + self.hypertree.bytes()
    }

    const fn leaf_bits(&self) -> usize {
        self.hypertree.xmss.height as usize
    }

    const fn tree_bits(&self) -> usize {
        self.leaf_bits() * (self.hypertree.layers - 1)
    }

    /// The size of the message digest, which FIPS 205 calls m.
    const fn digest_bytes(&self) -> usize {
        self.fors.digest_bytes() + self.tree_bits().div_ceil(8) + self.leaf_bits().div_ceil(8)
    }

    /// The key pair that a message digest selects by its `idx_tree` and `idx_leaf`. FORS reads `md`
    /// from the start of the digest itself.
    fn split_digest(&self, digest: &[u8]) -> Site {
        let low_bits = |bytes: &[u8], bits: usize| {
            let all = bytes.iter().fold(0, |all, &byte| all << 8 | u128::from(byte));
            (all & ((1 << bits) - 1)) as u64
        };
        let rest = &digest[self.fors.digest_bytes()..self.digest_bytes()];
        let (idx_tree, idx_leaf) = rest.split_at(self.tree_bits().div_ceil(8));
        Site {
            layer: 0,
            tree: low_bits(idx_tree, self.tree_bits()),
            key_pair: low_bits(idx_leaf, self.leaf_bits()) as u32,
            kind: AddressType::WOTS_HASH,
        }
    }

    /// The engine of a secret key, or of its seed.
    pub(super) fn engine<'a>(&self, compute: Compute, seed: &'a [u8]) -> Engine<'a> {
        let n = self.n;
        Engine::new(self.runner, compute, &seed[2 * n..3 * n], Some(&seed[..n]))
    }

    /// Starts the secret key `key` with `seed`, and leaves its root to the caller.
    pub(super) fn copy_seed(&self, seed: &[u8], key: &mut [u8]) -> Result<(), Error> {
        Error::check_length("seed", self.seed_bytes(), seed.len())?;
        key[..seed.len()].copy_from_slice(seed);
        declassify(&mut key[2 * self.n..]);
        Ok(())
    }

    /// `slh_keygen_internal` (FIPS 205, algorithm 18) writes the secret key of `seed`.
    pub(crate) fn keygen_internal(
        &self,
        compute: Compute,
        seed: &[u8],
        key: &mut [u8],
    ) -> Result<(), Error> {
        self.copy_seed(seed, key)?;
        let (seed, root) = key.split_at_mut(self.seed_bytes());
        let Hypertree { xmss, .. } = self.hypertree;
        self.engine(compute, seed)
            .build(&mut |builder| xmss.node(builder, self.hypertree.top(), root));
        Ok(())
    }

    /// Copies `bytes` to `key` if they are a secret key whose root is that of its seed.
    pub(crate) fn import(
        &self,
        compute: Compute,
        bytes: &[u8],
        key: &mut [u8],
    ) -> Result<(), Error> {
        Error::check_length("secret key", self.secret_key_bytes(), bytes.len())?;
        let (seed, root) = bytes.split_at(self.seed_bytes());
        self.keygen_internal(compute, seed, key)?;
        (key[seed.len()..] == *root).then_some(()).ok_or(Error::InvalidKey)
    }

    /// The upper layers that fit in `budget` bytes, starting from those that `signer` has.
    #[cfg(feature = "alloc")]
    pub(crate) fn upper_layers(
        &self,
        signer: Signer<'_>,
        budget: usize,
    ) -> Result<alloc::vec::Vec<u8>, Error> {
        let mut kept = Ok(alloc::vec::Vec::new());
        self.engine(signer.compute, signer.secret_key).build(&mut |builder| {
            kept = upper_layers::build(&self.hypertree, builder, signer.kept, budget);
        });
        kept
    }

    /// `slh_sign_internal` (FIPS 205, algorithm 19), on the message as `options` frame it.
    /// `signature` is written only on success.
    pub(crate) fn sign_internal(
        &self,
        signer: Signer<'_>,
        message: &mut dyn Message,
        options: &Options<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let (n, Signer { secret_key, compute, kept }) = (self.n, signer);
        Error::check_length("signature buffer", self.signature_bytes(), signature.len())?;
        let message = &mut options.frame(self.has_framing(), message)?;
        let (mut r, mut digest) = ([0; 64], [0; MAX_DIGEST]);
        let (r, digest) = (&mut r[..n], &mut digest[..self.digest_bytes()]);
        scrub_after(|| self.hash_message(signer, options.randomness, message, r, digest))?;

        let (sig_r, rest) = signature.split_at_mut(n);
        sig_r.copy_from_slice(r);
        let (site, engine) = (self.split_digest(digest), self.engine(compute, secret_key));
        #[cfg(feature = "parallel")]
        {
            let request =
                Request { fors: &self.fors, hypertree: &self.hypertree, kept, site, digest };
            if request.is_worth_sharing() && compute.thread_count() > 1 {
                let plan = Plan::new(&request, compute.thread_count(), rest);
                engine.build(&mut |builder| plan.run(builder));
                return Ok(());
            }
        }
        let (sig_fors, sig_ht) = rest.split_at_mut(self.fors.bytes());
        let kept = |site| upper_layers::tree(&self.hypertree, kept, site);
        engine.run(&mut |scheduler| {
            let pk_fors = &mut [0; 64][..n];
            self.fors.opened(site, digest).sign(scheduler, sig_fors, pk_fors);
            self.hypertree.sign(scheduler, kept, site, pk_fors, sig_ht);
        });
        Ok(())
    }

    /// Computes R by PRF_msg, and then the message digest by H_msg.
    fn hash_message(
        &self,
        Signer { secret_key, compute, .. }: Signer<'_>,
        randomness: Randomness<'_>,
        message: &mut dyn Message,
        r: &mut [u8],
        digest: &mut [u8],
    ) -> Result<(), Error> {
        let n = self.n;
        let [sk_prf, pk_seed, pk_root] = [1, 2, 3].map(|part| &secret_key[part * n..][..n]);
        let mut opt_rand = Zeroizing::new([0; 64]);
        let opt_rand = &mut opt_rand[..n];
        match randomness {
            Randomness::System => random::from_system(opt_rand)?,
            Randomness::None if self.dialect == Dialect::Early => {}
            Randomness::None => opt_rand.copy_from_slice(pk_seed),
            Randomness::Given(given) => {
                Error::check_length("randomness", n, given.len())?;
                opt_rand.copy_from_slice(given);
            }
        }
        let key = PrfMsgKey { sk_prf, opt_rand, pk_seed };
        read_twice(
            compute,
            message,
            r,
            &|message, r| (self.prf_msg)(key, message, r),
            &mut |message, r| (self.h_msg)(HMsgKey { r, pk_seed, pk_root }, message, digest),
        )
    }
}

impl Verify for Scheme {
    fn parse<'s>(
        &self,
        public_key: &[u8],
        message: &mut dyn Message,
        signature: &'s [u8],
        options: &Options<'_>,
    ) -> Result<Parsed<'s>, Error> {
        let message = &mut options.frame(self.has_framing(), message)?;
        if signature.len() != self.signature_bytes() {
            return Err(Error::InvalidSignature);
        }
        let (pk_seed, pk_root) = public_key.split_at(self.n);
        let (r, rest) = signature.split_at(self.n);
        let mut digest = [0; MAX_DIGEST];
        (self.h_msg)(HMsgKey { r, pk_seed, pk_root }, message, &mut digest[..self.digest_bytes()])?;
        Ok(Parsed { digest, site: self.split_digest(&digest), rest, valid: false })
    }

    /// `slh_verify_internal` (FIPS 205, algorithm 20), from where the digest has been split.
    fn verify_internal(&self, compute: Compute, public_key: &[u8], signatures: &mut [Parsed<'_>]) {
        let (pk_seed, pk_root) = public_key.split_at(self.n);
        Engine::new(self.runner, compute, pk_seed, None).run(&mut |scheduler| {
            let size =
                self.hypertree.max_batch(scheduler).min(MAX_SCRATCH / self.fors.roots_bytes());
            for batch in signatures.chunks_mut(size) {
                with_scratch(batch.len() * self.n, &mut |pk_fors| {
                    self.fors.pk_from_sig(scheduler, batch, pk_fors);
                    self.hypertree.verify(scheduler, batch, pk_fors, pk_root);
                });
            }
        });
    }
}
