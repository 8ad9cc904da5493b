//! A record of the secrets that a key has been seen to reveal.

use alloc::vec::Vec;
use core::fmt;

use hbs_core::internal::zeroed;
use hbs_core::{Error, Message, Options};

use crate::hashes::{Domain, Instance};
use crate::key_chain::Chain;
use crate::positions::{Digest, Positions};
use crate::verify::PublicKey;
use crate::{Limits, ReadAt};

/// A verifier that stops trusting a key once it has seen too much of it.
///
/// It keeps a bit for each secret of each epoch. A valid signature that would take a key beyond its
/// [load limit](crate::Params::load_limit) is [`Error::Overloaded`], and so is every later
/// signature or link by that key.
///
/// A verifier sees only some signatures, so this exposes a careless signer and guarantees nothing.
pub struct Monitor {
    instance: Instance,
    limits: Limits,
    limit: u64,
    /// There is one for epoch 0, and one for each epoch whose link was accepted.
    loads: Vec<Load>,
}

struct Load {
    seen: Vec<u64>,
    count: u64,
    overloaded: bool,
}

impl Monitor {
    /// The strength in bits for a verifier to insist on. A signer within its budget stays well
    /// clear of it.
    pub const DEFAULT_BITS: u32 = 128;

    /// Watches `key`, and its successors, for `bits` of strength.
    pub fn new<B: ReadAt>(key: &PublicKey<B>, bits: u32, limits: Limits) -> Result<Self, Error> {
        let limit = key.params().load_limit(bits);
        let mut monitor = Self { instance: key.instance, limits, limit, loads: Vec::new() };
        monitor.add_epoch().map(|()| monitor)
    }

    /// Verifies and records a signature. A key other than the one watched is [`Error::InvalidKey`].
    pub fn verify<B: ReadAt>(
        &mut self,
        key: &PublicKey<B>,
        mut message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        options.check_bare()?;
        self.check_key(&key.instance)?;
        self.record(0, &key.check(Domain::Message, &mut message, signature)?)
    }

    /// Verifies and records an extended signature, after the links that are new in `chain`.
    pub fn verify_extended<B: ReadAt>(
        &mut self,
        chain: &Chain<B>,
        mut message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        options.check_bare()?;
        self.check_key(&chain.anchor.instance)?;
        let (epoch, digest) = chain.check_extended(&mut message, signature)?;
        for (signer, link) in chain.links.iter().enumerate().skip(self.loads.len() - 1) {
            // A refused link cuts off the epochs after it, and none before.
            if self.record(signer, &link.digest).is_err() {
                break;
            }
            self.add_epoch()?;
        }
        self.record(epoch as usize, &digest)
    }

    /// How many secrets of `epoch` the accepted signatures have revealed.
    pub fn revealed(&self, epoch: u32) -> u64 {
        self.loads.get(epoch as usize).map_or(0, |load| load.count)
    }

    /// The most that `revealed` can be.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    fn check_key(&self, other: &Instance) -> Result<(), Error> {
        let same = self.instance.params.identity() == other.params.identity()
            && self.instance.public_seed() == other.public_seed();
        same.then_some(()).ok_or(Error::InvalidKey)
    }

    fn add_epoch(&mut self) -> Result<(), Error> {
        let words = self.instance.params.entries().div_ceil(64);
        self.limits.check_memory((self.loads.len() as u64 + 1) * words * 8)?;
        self.loads.push(Load { seen: zeroed(words as usize)?, count: 0, overloaded: false });
        Ok(())
    }

    fn record(&mut self, epoch: usize, digest: &Digest) -> Result<(), Error> {
        let load = self.loads.get_mut(epoch).ok_or(Error::Overloaded)?;
        let mut positions = Positions::new(&self.instance, digest);
        let bits = positions.make_distinct().iter().map(|&p| (p as usize / 64, 1 << (p % 64)));
        let fresh = bits.clone().filter(|&(word, bit)| load.seen[word] & bit == 0).count() as u64;
        load.overloaded |= load.count + fresh > self.limit;
        if load.overloaded {
            return Err(Error::Overloaded);
        }
        bits.for_each(|(word, bit)| load.seen[word] |= bit);
        load.count += fresh;
        Ok(())
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Monitor({}, {} epochs)", self.instance.params, self.loads.len())
    }
}
