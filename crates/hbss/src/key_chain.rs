//! Key extension, on the verifier's side.

use alloc::vec::Vec;
use core::fmt;

use hbs_core::internal::make_room;
use hbs_core::{Error, Message, Options};
use sha2::{Digest as _, Sha512};

use crate::epochs::statement;
use crate::hashes::Domain;
use crate::positions::Digest;
use crate::verify::{PublicKey, is_possible_length};
use crate::{Limits, ReadAt};

/// Fills some of its argument and says how much: none only at the end.
type Source<'a> = &'a mut dyn FnMut(&mut [u8]) -> Result<usize, Error>;

pub(crate) struct Link {
    key: PublicKey<Vec<u8>>,
    /// This tells what the key before this one revealed in certifying it.
    pub digest: Digest,
}

/// The public keys of an extended key, each certified by the one before.
///
/// Links are checked once, as they are read. A bad link or a stray byte makes the whole chain
/// [`Error::InvalidChain`]. The keys are kept in memory, which suits tree variants best.
pub struct Chain<B> {
    pub(crate) anchor: PublicKey<B>,
    pub(crate) links: Vec<Link>,
}

impl<B: ReadAt> Chain<B> {
    /// Checks the links in `bytes`, starting from `anchor`, the key of epoch 0.
    pub fn from_bytes(
        anchor: PublicKey<B>,
        mut bytes: &[u8],
        limits: Limits,
    ) -> Result<Self, Error> {
        Self::parse(anchor, limits, &mut |out| {
            let len = out.len().min(bytes.len());
            out[..len].copy_from_slice(&bytes[..len]);
            bytes = &bytes[len..];
            Ok(len)
        })
    }

    /// Checks the links in `reader`, to its end, starting from `anchor`, the key of epoch 0.
    #[cfg(feature = "std")]
    pub fn from_reader(
        anchor: PublicKey<B>,
        mut reader: impl std::io::Read,
        limits: Limits,
    ) -> Result<Self, Error> {
        Self::parse(anchor, limits, &mut |out| {
            loop {
                match reader.read(out) {
                    Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                    result => return Ok(result?),
                }
            }
        })
    }

    /// The number of links, which is the last epoch that can be verified.
    pub fn links(&self) -> u32 {
        self.links.len() as u32
    }

    /// The key of epoch 0.
    pub fn anchor(&self) -> &PublicKey<B> {
        &self.anchor
    }

    /// Verifies an extended signature. One of an epoch beyond the chain is not valid.
    pub fn verify(
        &self,
        mut message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        options.check_bare()?;
        self.check_extended(&mut message, signature).map(drop)
    }

    pub(crate) fn check_extended(
        &self,
        message: &mut dyn Message,
        signature: &[u8],
    ) -> Result<(u32, Digest), Error> {
        let (epoch, signature) = signature.split_first_chunk().ok_or(Error::InvalidSignature)?;
        let epoch = u32::from_be_bytes(*epoch);
        Ok((epoch, self.check(epoch, Domain::Message, message, signature)?))
    }

    fn check(
        &self,
        epoch: u32,
        domain: Domain,
        message: &mut dyn Message,
        signature: &[u8],
    ) -> Result<Digest, Error> {
        let Some(link) = epoch.checked_sub(1) else {
            return self.anchor.check(domain, message, signature);
        };
        let link = self.links.get(link as usize).ok_or(Error::InvalidSignature)?;
        link.key.check(domain, message, signature)
    }

    fn parse(anchor: PublicKey<B>, limits: Limits, source: Source<'_>) -> Result<Self, Error> {
        let (params, compute) = (anchor.params(), anchor.instance.compute);
        let link_memory = params.public_key_bytes() + size_of::<Link>() as u64;
        let mut chain = Self { anchor, links: Vec::new() };
        let mut first_byte = [0];
        while source(&mut first_byte)? > 0 {
            let epoch = chain.links().checked_add(1).ok_or(Error::InvalidChain)?;
            limits.check_memory(link_memory.saturating_mul(epoch.into()))?;
            let key = read_to(params.public_key_bytes() as usize, first_byte.to_vec(), source)?;
            let len = read_to(size_of::<u32>(), Vec::new(), source)?;
            let len = len.iter().fold(0, |len, &byte| len << 8 | usize::from(byte));
            if !is_possible_length(params, len) {
                return Err(Error::InvalidChain);
            }
            let signature = read_to(len, Vec::new(), source)?;

            let statement = statement(epoch, Sha512::new_with_prefix(&key));
            let digest = match chain.check(epoch - 1, Domain::Link, &mut &statement, &signature) {
                Err(Error::InvalidSignature) => return Err(Error::InvalidChain),
                result => result?,
            };
            chain
                .links
                .push(Link { key: PublicKey::new(params, key)?.with_compute(compute), digest });
        }
        Ok(chain)
    }
}

/// Reads until `bytes` has `len` of them. It grows only as they arrive, so a cut chain cannot claim
/// the memory of a whole table.
fn read_to(len: usize, mut bytes: Vec<u8>, source: Source<'_>) -> Result<Vec<u8>, Error> {
    let mut filled = bytes.len();
    while filled < len {
        if filled == bytes.len() {
            let more = filled.max(1 << 16).min(len - filled);
            make_room(&mut bytes, more)?;
            bytes.resize(filled + more, 0);
        }
        match source(&mut bytes[filled..])? {
            0 => return Err(Error::InvalidChain),
            read => filled += read,
        }
    }
    Ok(bytes)
}

impl<B> fmt::Debug for Chain<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Chain({:?} and {} links)", self.anchor, self.links.len())
    }
}
