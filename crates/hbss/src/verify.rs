//! Verification, which needs no allocator and reads only k entries of a table.

use core::fmt;

use hbs_core::{Compute, Error, Message, Options};

use crate::address::{COMMIT, entry};
use crate::hashes::{Domain, Instance};
use crate::params::MAX_N;
use crate::positions::{Digest, Positions, digest};
use crate::{Params, ReadAt, Variant, paths};

/// A public key whose bytes lie in `B`: PK.seed, and then a table or a root.
#[derive(Clone)]
pub struct PublicKey<B> {
    pub(crate) instance: Instance,
    bytes: B,
}

impl<B: ReadAt> PublicKey<B> {
    /// Checks the size of `bytes`, and reads PK.seed.
    ///
    /// Any set is accepted, since none costs a verifier much. If the name of the set came with the
    /// key, ask [`Params::is_insecure`] too.
    pub fn new(params: Params, bytes: B) -> Result<Self, Error> {
        if bytes.size() != params.public_key_bytes() {
            let [expected, found] = [params.public_key_bytes(), bytes.size()].map(usize::try_from);
            let (Ok(expected), Ok(found)) = (expected, found) else {
                return Err(Error::InvalidKey);
            };
            Error::check_length("public key", expected, found)?;
        }
        let public_seed = &mut [0; MAX_N][..params.n()];
        bytes.read_at(0, public_seed)?;
        Ok(Self { instance: Instance::new(params, Compute::new(), public_seed), bytes })
    }

    /// The same key on other kernels.
    #[must_use]
    pub fn with_compute(mut self, compute: Compute) -> Self {
        self.instance.compute = compute;
        self
    }

    /// The set of this key.
    pub fn params(&self) -> Params {
        self.instance.params
    }

    /// What `new` was given.
    pub fn bytes(&self) -> &B {
        &self.bytes
    }

    /// Verifies a signature of a message of any size.
    ///
    /// A signature of the wrong length is [`Error::InvalidSignature`], like any other bad one.
    pub fn verify(
        &self,
        mut message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        options.check_bare()?;
        self.check(Domain::Message, &mut message, signature).map(drop)
    }

    /// Verifies, and returns the digest that tells what the signature revealed.
    pub(crate) fn check(
        &self,
        domain: Domain,
        message: &mut dyn Message,
        signature: &[u8],
    ) -> Result<Digest, Error> {
        verify(&self.instance, &self.bytes, domain, message, signature)
    }
}

impl<B> fmt::Debug for PublicKey<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({}, {:02x?})", self.instance.params, self.instance.public_seed())
    }
}

/// Whether some message could have a signature of `len` bytes.
pub fn is_possible_length(params: Params, len: usize) -> bool {
    let longest = params.max_signature_bytes() as usize;
    let one_path = params.n() * (2 + params.height() as usize);
    let shortest = if params.variant() == Variant::Multi { one_path } else { longest };
    (shortest..=longest).contains(&len) && len.is_multiple_of(params.n())
}

fn verify(
    instance: &Instance,
    key: &dyn ReadAt,
    domain: Domain,
    message: &mut dyn Message,
    signature: &[u8],
) -> Result<Digest, Error> {
    let (params, n) = (instance.params, instance.params.n());
    if !is_possible_length(params, signature.len()) {
        return Err(Error::InvalidSignature);
    }
    let (r, body) = signature.split_at(n);
    let digest = digest(instance, domain, r, message)?;
    let positions = &mut Positions::new(instance, &digest);
    let valid = if params.variant().has_table() {
        opens_table(instance, key, positions, body)?
    } else {
        let root = &mut [0; MAX_N][..n];
        key.read_at(n as u64, root)?;
        paths::lead_to(root, instance, positions, body)
    };
    valid.then_some(digest).ok_or(Error::InvalidSignature)
}

/// Whether each secret has the commitment that the table holds at its position.
#[inline(never)]
fn opens_table(
    instance: &Instance,
    key: &dyn ReadAt,
    positions: &[u32],
    secrets: &[u8],
) -> Result<bool, Error> {
    const BATCH: usize = 2 << 10;
    let n = instance.params.n();
    let (mut made, mut published) = ([0; BATCH], [0; BATCH]);
    let mut opened = Ok::<_, Error>(0);
    instance.engine(None).run(&mut |scheduler| {
        let mut batches = positions.chunks(BATCH / n).zip(secrets.chunks(BATCH));
        opened = batches.try_fold(0, |opened, (positions, secrets)| {
            let (made, published) = (&mut made[..secrets.len()], &mut published[..secrets.len()]);
            let gather = if n == 32 { gather::<32> } else { gather::<64> };
            gather(key, positions, published)?;
            made.copy_from_slice(secrets);
            scheduler.f_each(&[COMMIT], |j| entry(positions[j]), made);
            Ok(if made == published { opened + positions.len() } else { opened })
        });
    });
    Ok(opened? == positions.len())
}

/// Reads the entries at `positions`. PK.seed comes before entry 0.
fn gather<const N: usize>(
    key: &dyn ReadAt,
    positions: &[u32],
    out: &mut [u8],
) -> Result<(), Error> {
    let mut wanted = positions.iter().zip(out.as_chunks_mut::<N>().0);
    let Some(table) = key.as_slice().map(|bytes| &bytes.as_chunks().0[1..]) else {
        return wanted
            .try_for_each(|(&p, entry)| key.read_at(N as u64 * (1 + u64::from(p)), entry));
    };
    wanted.for_each(|(&p, entry)| *entry = table[p as usize]);
    Ok(())
}
