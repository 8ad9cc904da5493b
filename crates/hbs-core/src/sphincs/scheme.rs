//! SPHINCS+ on plain bytes, compiled once for all sets (FIPS 205, section 9).

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use hbs_lanes::declassify;
use zeroize::Zeroizing;

use super::parameters::{HashCalls, Parameters};
use super::plain::SphincsShape;
#[cfg(feature = "parallel")]
use super::plan::{Plan, Request};
use super::upper_layers;
use crate::error::Error;
use crate::hash::engine::Engine;
use crate::hash::scheduler::Scheduler;
use crate::hash::scheduler::WithLanes;
use crate::hash::sphincs::{Dialect, HMsgKey, MessageHashes, PrfMsgKey, SphincsHash};
use crate::message::options::Options;
use crate::message::options::Randomness;
use crate::message::source::Message;
use crate::message::twice::read_twice;
use crate::parts::fors::Fors;
use crate::parts::hypertree::Hypertree;
use crate::parts::kept::Progress;
use crate::parts::parsed::{MAX_DIGEST, Parsed};
use crate::parts::tree::MerkleTree;
use crate::parts::verify::Verify;
use crate::system::compute::Compute;
use crate::system::random;
use crate::system::scratch::{MAX_SCRATCH, with_scratch};
use crate::system::stack::scrub_after;

/// A secret key with what its owner has chosen and kept for signing.
#[derive(Clone, Copy)]
pub(crate) struct KeyInUse<'a> {
    pub secret_key: &'a [u8],
    pub compute: Compute,
    /// The upper layers of the hypertree, which may be none.
    pub kept: &'a [u8],
}

/// A parameter set as a value.
///
/// A secret key is `SK.seed ‖ SK.prf ‖ PK.seed ‖ PK.root`, and its second half is the public key.
#[derive(Clone, Copy)]
pub struct Scheme {
    n: usize,
    dialect: Dialect,
    parameters: Parameters,
    with_lanes: WithLanes,
    prf_msg: fn(PrfMsgKey<'_>, &mut dyn Message, &mut [u8]) -> Result<(), Error>,
    h_msg: fn(HMsgKey<'_>, &mut dyn Message, &mut [u8]) -> Result<(), Error>,
    fors: Fors,
    pub(super) hypertree: Hypertree,
}

/// The FORS keys and the hypertree of numbers that break no rule.
const fn trees(n: usize, dialect: Dialect, parameters: Parameters) -> (Fors, Hypertree) {
    let Parameters { h_prime, d, a, k, lg_w } = parameters;
    let fors = Fors::new(n, a, k).low_bits_first(!matches!(dialect, Dialect::Fips205));
    (fors, Hypertree::new(MerkleTree::new(n, lg_w, h_prime), d))
}

impl Scheme {
    pub(super) const fn new<H: SphincsHash<N>, const N: usize>(parameters: Parameters) -> Self {
        if let Some(rule) = parameters.broken_rule() {
            panic!("{}", rule);
        }
        let (fors, hypertree) = trees(N, H::DIALECT, parameters);
        Self {
            n: N,
            dialect: H::DIALECT,
            parameters,
            with_lanes: H::with_lanes,
            prf_msg: H::Messages::prf_msg,
            h_msg: H::Messages::h_msg,
            fors,
            hypertree,
        }
    }

    /// The same construction with other numbers, or the rule that they break.
    pub const fn with_parameters(&self, parameters: Parameters) -> Result<Self, &'static str> {
        if let Some(rule) = parameters.broken_rule() {
            return Err(rule);
        }
        let (fors, hypertree) = trees(self.n, self.dialect, parameters);
        Ok(Self { parameters, fors, hypertree, ..*self })
    }

    /// The numbers of the set.
    pub const fn parameters(&self) -> Parameters {
        self.parameters
    }

    /// Whether its trees take so long that a key with an allocator always keeps the top of one.
    pub const fn has_tall_trees(&self) -> bool {
        upper_layers::is_tall(&self.hypertree)
    }

    /// What making a key, signing and verifying cost, with nothing kept.
    pub const fn hash_calls(&self) -> HashCalls {
        self.parameters.hash_calls(self.n)
    }

    /// About how many hashes make a signature, with no more kept than `has_tall_trees` says.
    pub const fn signing_hashes(&self) -> u64 {
        let HashCalls { keygen, sign, .. } = self.hash_calls();
        if self.has_tall_trees() { sign - keygen } else { sign }
    }

    /// All that the plain verifier needs, beside the construction.
    pub const fn shape(&self) -> SphincsShape {
        SphincsShape { parameters: self.parameters, fors: self.fors, hypertree: self.hypertree }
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

    /// The engine of a secret key, or of its seed.
    pub(super) fn engine<'a>(&self, compute: Compute, seed: &'a [u8]) -> Engine<'a> {
        let n = self.n;
        Engine::new(self.with_lanes, compute, &seed[2 * n..3 * n], Some(&seed[..n]))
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
        let Hypertree { tree: xmss, .. } = self.hypertree;
        self.engine(compute, seed)
            .build(&mut |builder| xmss.root_on_threads(builder, self.hypertree.top(), root));
        Ok(())
    }

    /// `keygen_internal`, which also returns the upper layers that fit in `budget` bytes. The top
    /// layer costs no time, since the root needs it anyway.
    #[cfg(feature = "alloc")]
    pub(super) fn keygen_keeping(
        &self,
        compute: Compute,
        seed: &[u8],
        budget: usize,
        progress: Progress<'_>,
        key: &mut [u8],
    ) -> Result<Vec<u8>, Error> {
        if upper_layers::bytes_within(&self.hypertree, budget) == 0 {
            return self.keygen_internal(compute, seed, key).map(|()| Vec::new());
        }
        self.copy_seed(seed, key)?;
        let kept =
            self.upper_layers(KeyInUse { secret_key: key, compute, kept: &[] }, budget, progress)?;
        key[seed.len()..].copy_from_slice(&kept[..self.n]);
        declassify(&mut key[seed.len()..]);
        Ok(kept)
    }

    /// The seed at the start of a secret key.
    pub(super) fn seed_of<'k>(&self, secret_key: &'k [u8]) -> Result<&'k [u8], Error> {
        Error::check_length("secret key", self.secret_key_bytes(), secret_key.len())?;
        Ok(&secret_key[..self.seed_bytes()])
    }

    /// Refuses a `stored` key unless it has the root of the key that was `made` from its seed.
    pub(super) fn check_root(&self, stored: &[u8], made: &[u8]) -> Result<(), Error> {
        let root = self.seed_bytes()..;
        (stored[root.clone()] == made[root]).then_some(()).ok_or(Error::InvalidKey)
    }

    /// The upper layers that fit in `budget` bytes, starting from those that `signer` has.
    #[cfg(feature = "alloc")]
    pub(super) fn upper_layers(
        &self,
        signer: KeyInUse<'_>,
        budget: usize,
        progress: Progress<'_>,
    ) -> Result<Vec<u8>, Error> {
        let mut kept = Ok(Vec::new());
        self.engine(signer.compute, signer.secret_key).build(&mut |builder| {
            kept = upper_layers::build(&self.hypertree, builder, signer.kept, budget, progress);
        });
        kept
    }

    /// `slh_sign_internal` (FIPS 205, algorithm 19), on the message as `options` frame it.
    /// `signature` is written only on success. `progress` hears of the leaves of FORS.
    pub(crate) fn sign_internal(
        &self,
        signer: KeyInUse<'_>,
        message: &mut dyn Message,
        options: &Options<'_>,
        progress: Progress<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let (n, KeyInUse { secret_key, compute, kept }) = (self.n, signer);
        Error::check_length("signature buffer", self.signature_bytes(), signature.len())?;
        let (mut r, mut digest) = ([0; 64], [0; MAX_DIGEST]);
        let (r, digest) = (&mut r[..n], &mut digest[..self.parameters.digest_bytes()]);
        options.with_frame(self.has_framing(), message, |message| {
            scrub_after(|| self.hash_message(signer, options.randomness, message, r, digest))
        })?;

        let (sig_r, rest) = signature.split_at_mut(n);
        sig_r.copy_from_slice(r);
        let (site, engine) =
            (self.parameters.split_digest(digest), self.engine(compute, secret_key));
        #[cfg(feature = "parallel")]
        {
            let request =
                Request { fors: &self.fors, hypertree: &self.hypertree, kept, site, digest };
            if request.is_worth_sharing() && compute.thread_count() > 1 {
                let plan = Plan::new(&request, compute.thread_count(), progress, rest);
                engine.build(&mut |builder| plan.run(builder));
                return Ok(());
            }
        }
        let (sig_fors, sig_ht) = rest.split_at_mut(self.fors.bytes());
        let kept = |site| upper_layers::tree(&self.hypertree, kept, site);
        engine.build(&mut |builder| {
            let pk_fors = &mut [0; 64][..n];
            self.fors.opened(site, digest).sign(builder.scheduler, progress, sig_fors, pk_fors);
            self.hypertree.sign_with_kept(builder, kept, site, pk_fors, sig_ht);
        });
        Ok(())
    }

    /// Computes R by PRF_msg, and then the message digest by H_msg.
    fn hash_message(
        &self,
        KeyInUse { secret_key, compute, .. }: KeyInUse<'_>,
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
        options.check(self.has_framing())?;
        if signature.len() != self.signature_bytes() {
            return Err(Error::InvalidSignature);
        }
        let (pk_seed, pk_root) = public_key.split_at(self.n);
        let (r, rest) = signature.split_at(self.n);
        let mut digest = [0; MAX_DIGEST];
        let used = &mut digest[..self.parameters.digest_bytes()];
        options.with_frame(self.has_framing(), message, |message| {
            (self.h_msg)(HMsgKey { r, pk_seed, pk_root }, message, used)
        })?;
        Ok(Parsed::new(digest, self.parameters.split_digest(&digest), rest))
    }

    /// `slh_verify_internal` (FIPS 205, algorithm 20), from where the digest has been split.
    fn verify_internal(&self, compute: Compute, public_key: &[u8], signatures: &mut [Parsed<'_>]) {
        let (pk_seed, pk_root) = public_key.split_at(self.n);
        Engine::new(self.with_lanes, compute, pk_seed, None)
            .for_chains(self.hypertree.tree.wots.len())
            .run(&mut |scheduler| self.verify_in_batches(scheduler, pk_root, signatures));
    }
}

impl Scheme {
    #[inline(never)]
    fn verify_in_batches(
        &self,
        scheduler: &mut Scheduler<'_>,
        pk_root: &[u8],
        signatures: &mut [Parsed<'_>],
    ) {
        let most = MAX_SCRATCH / self.fors.roots_bytes();
        for batch in signatures.chunks_mut(self.hypertree.tree.max_batch(scheduler).min(most)) {
            with_scratch(batch.len() * self.n, &mut |pk_fors| {
                self.fors.pk_from_sigs(scheduler, batch, pk_fors);
                self.hypertree.verify_each(scheduler, batch, pk_fors, pk_root);
            });
        }
    }
}
