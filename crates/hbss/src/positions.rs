//! From a message to the positions that its signature opens.
//!
//! ```text
//! R = HMAC-SHA-512(SK.prf, dom(d) ‖ PK.seed ‖ M), cut to n bytes
//! D = SHA-512(dom(d) ‖ PK.seed ‖ R ‖ M)
//! S = SHA-512(dom(3) ‖ D ‖ u32(0)) ‖ SHA-512(dom(3) ‖ D ‖ u32(1)) ‖ …
//! ```
//!
//! The paper has no R. Without it anyone can work out which messages would reveal the secrets of a
//! chosen one, and have those signed.

use core::ops::Deref;

use hbs_core::internal::hash::messages;
use hbs_core::internal::{read_twice, scrub_after};
use hbs_core::{Error, Message};
use hbs_lanes::{
    Absorber, Family, LaneHash, Midstate, Secrecy, Token, Visitor, Word, Words, load_lane,
    store_lane,
};

use crate::Variant;
use crate::hashes::{DOMAIN_BYTES, Domain, Instance};
use crate::params::{MAX_K, MAX_N};

const DIGEST_BYTES: usize = 64;

/// D, which is public.
pub type Digest = [u8; DIGEST_BYTES];

/// D, for a verifier.
pub fn digest(
    instance: &Instance,
    domain: Domain,
    r: &[u8],
    message: &mut dyn Message,
) -> Result<Digest, Error> {
    let mut digest = [0; DIGEST_BYTES];
    let prefix = [&domain.of(instance.params), instance.public_seed(), r];
    messages::hash::<sha2::Sha512>(&prefix, message, &mut digest)?;
    Ok(digest)
}

/// All that a signer takes from a message. Making one reveals nothing.
pub struct Request {
    /// R is the first n bytes.
    pub r: [u8; MAX_N],
    pub digest: Digest,
}

impl Request {
    pub fn new(
        instance: &Instance,
        prf_key: &[u8],
        domain: Domain,
        message: &mut dyn Message,
    ) -> Result<Self, Error> {
        let mut request = Self { r: [0; MAX_N], digest: [0; DIGEST_BYTES] };
        let prefix = [&domain.of(instance.params), instance.public_seed()];
        scrub_after(|| {
            read_twice(
                instance.compute,
                message,
                &mut request.r[..instance.params.n()],
                &|message, r| messages::hmac::<sha2::Sha512>(prf_key, &prefix, message, r),
                &mut |message, r| digest(instance, domain, r, message).map(|d| request.digest = d),
            )
        })?;
        Ok(request)
    }
}

/// Indices of entries. They are public, so they may decide branches and addresses.
#[derive(Clone)]
pub struct Positions {
    all: [u32; MAX_K],
    len: usize,
}

impl Positions {
    /// The k positions of `digest` in order, repeats and all.
    pub fn new(instance: &Instance, digest: &Digest) -> Self {
        let (params, k) = (instance.params, instance.params.k() as usize);
        let mut stream = [[0; DIGEST_BYTES]; stream_blocks(MAX_K)];
        let blocks = &mut stream[..stream_blocks(k)];
        let expand = Expand { domain: Domain::Positions.of(params), digest, blocks };
        hbs_sha::Sha512.wide(instance.compute.cpu(), Secrecy::Public, expand);

        let (columns, rows) = stream.as_flattened().split_at(4 * k);
        let mut positions = Self { all: [0; MAX_K], len: k };
        for (j, column) in columns.as_chunks().0.iter().enumerate() {
            let column = u32::from_be_bytes(*column) & ((1 << params.log_m()) - 1);
            let row = u32::from(rows[j / 8] >> (7 - j % 8) & 1);
            positions.all[j] =
                if params.variant() == Variant::OneRow { column } else { 2 * column + row };
        }
        positions
    }

    /// Sorts the positions and drops the repeats.
    pub fn make_distinct(&mut self) -> &mut [u32] {
        self.all[..self.len].sort_unstable();
        let mut last = 0;
        for j in 1..self.len {
            last += usize::from(self.all[j] != self.all[last]);
            self.all[last] = self.all[j];
        }
        self.len = last + 1;
        &mut self.all[..self.len]
    }
}

impl Deref for Positions {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.all[..self.len]
    }
}

/// S has four bytes for each column, and then a bit for each row.
const fn stream_blocks(k: usize) -> usize {
    (4 * k + k.div_ceil(8)).div_ceil(DIGEST_BYTES)
}

/// Makes S in lanes. One block at a time, it would take as long as the rest of a table signature.
struct Expand<'a> {
    domain: [u8; DOMAIN_BYTES],
    digest: &'a Digest,
    blocks: &'a mut [[u8; DIGEST_BYTES]],
}

impl Visitor for Expand<'_> {
    #[inline(never)]
    fn visit<H: LaneHash>(self, hash: H) {
        let mut midstate = Midstate::blank(&hash);
        let mut words = <H::Word as Word>::Value::zero(hash.token());
        hash.token().run(
            #[inline(always)]
            || {
                for (batch, blocks) in self.blocks.chunks_mut(H::Word::LANES).enumerate() {
                    for lane in 0..H::Word::LANES {
                        let counter = (batch * H::Word::LANES + lane) as u32;
                        load_lane(words.as_mut(), lane, &counter.to_be_bytes());
                    }
                    let mut input = Absorber::start(&hash, &mut midstate);
                    input.bytes(&self.domain);
                    input.bytes(self.digest);
                    input.words(words.as_ref(), size_of::<u32>());
                    H::finish(input, words.as_mut(), DIGEST_BYTES);
                    for lane in 0..blocks.len() {
                        store_lane(words.as_ref(), lane, &mut blocks[lane]);
                    }
                }
            },
        );
    }
}
