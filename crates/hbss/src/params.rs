//! A parameter set as a value, and the sizes that follow from it.

use hbs_core::Error;
use hbs_core::internal::tree_bytes;

/// The most positions in a signature.
pub(crate) const MAX_K: usize = 1024;
/// The most bytes in a secret or a node.
pub(crate) const MAX_N: usize = 64;
/// The strength in bits that a signer keeps to, unless told otherwise.
pub(crate) const STRENGTH: u32 = 256;

/// How secrets are made and opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// `HBSS`: two rows of secrets, and the table of their commitments as the public key.
    Table = 1,
    /// `HBSS1D`: the same with one row.
    OneRow = 2,
    /// `HBSS-Chain`, the paper's HBSS\*: a table whose secrets come from two hash chains.
    Chain = 3,
    /// `HBSS-Merkle`, the paper's HBSS\*\*: a root as the public key, and a path for each secret.
    Merkle = 4,
    /// `HBSS-Multi`: the same with the paths merged.
    Multi = 5,
}

impl Variant {
    /// Whether the public key is a whole table, and not the root of a tree.
    pub const fn has_table(self) -> bool {
        !matches!(self, Self::Merkle | Self::Multi)
    }
}

/// The hash of the entries and the tree. Messages always go through SHA-512.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Hash {
    /// Values of 32 bytes.
    Sha256 = 32,
    /// Values of 64 bytes.
    Sha512 = 64,
}

/// A valid parameter set, which need not be a secure one.
///
/// Its name is `<variant>-<hash>-m<log_m>[-k<k>][-s<step>][-t<subtree>]`, in either case.
///
/// ```
/// let params: hbss::Params = "hbss-multi-sha256-m29-k512".parse()?;
/// assert_eq!(params.to_string(), "HBSS-Multi-SHA256-m29");
/// assert_eq!(params.capacity(256), 2_575_191);
/// assert!(params.cache_bytes() <= 256 << 20);
/// # Ok::<(), hbss::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Params {
    variant: Variant,
    hash: Hash,
    log_m: u32,
    k: u32,
    log_step: u32,
    subtree: u32,
}

/// The parts of a set's name, before they are checked.
pub(crate) struct Choices {
    pub variant: Variant,
    pub hash: Hash,
    pub log_m: u32,
    pub k: u32,
    pub step: Option<u64>,
    pub subtree: Option<u32>,
}

impl Params {
    pub(crate) const DEFAULT_K: u32 = 512;

    /// The set, or the rule that it breaks.
    pub(crate) const fn checked(choices: Choices) -> Result<Self, &'static str> {
        let Choices { variant, hash, log_m, k, step, subtree } = choices;
        if log_m < 1 || log_m > 31 {
            return Err("an HBSS set has m1 to m31");
        }
        if k < 1 || k > MAX_K as u32 {
            return Err("an HBSS set has k1 to k1024");
        }
        let mut params = Self { variant, hash, log_m, k, log_step: 0, subtree: 0 };
        params.log_step = match step {
            None => 0,
            Some(_) if !matches!(variant, Variant::Chain) => {
                return Err("only HBSS-Chain has a step s");
            }
            Some(s) if s.is_power_of_two() && s <= params.entries() => s.ilog2(),
            Some(_) => return Err("the step s is a power of two, at most the number of entries"),
        };
        params.subtree = match subtree {
            None => params.default_subtree(),
            Some(_) if variant.has_table() => {
                return Err("only HBSS-Merkle and HBSS-Multi have a subtree height t");
            }
            Some(t) if t <= params.height() => t,
            Some(_) => return Err("the subtree height t is at most the height of the tree"),
        };
        Ok(params)
    }

    /// The set with 2^`log_m` columns, 1 to 31, and `k` positions, 1 to 1024.
    pub fn new(variant: Variant, hash: Hash, log_m: u32, k: u32) -> Result<Self, Error> {
        Self::checked(Choices { variant, hash, log_m, k, step: None, subtree: None })
            .map_err(Error::InvalidParameters)
    }

    /// How secrets are made and opened.
    pub const fn variant(self) -> Variant {
        self.variant
    }

    /// The hash of the entries and the tree.
    pub const fn hash(self) -> Hash {
        self.hash
    }

    /// The base-2 logarithm of the number of columns.
    pub const fn log_m(self) -> u32 {
        self.log_m
    }

    /// The positions that a signature opens.
    pub const fn k(self) -> u32 {
        self.k
    }

    /// For `HBSS-Chain`, the entries between the signer's checkpoints. It changes no byte of a
    /// public key or a signature.
    pub const fn step(self) -> Option<u64> {
        if matches!(self.variant, Variant::Chain) { Some(self.s()) } else { None }
    }

    /// For a tree variant, the height of the subtrees that the signer makes again for each
    /// signature. It changes no byte of a public key or a signature.
    pub const fn subtree(self) -> Option<u32> {
        if self.variant.has_table() { None } else { Some(self.subtree) }
    }

    /// The number of secrets, N.
    pub const fn entries(self) -> u64 {
        1 << self.height()
    }

    /// These bytes are equal for two sets just when they have the same keys and signatures:
    /// the variant's code, the bytes of a value, `log_m`, and k in two big-endian bytes.
    pub const fn identity(self) -> [u8; 5] {
        let [high, low] = (self.k as u16).to_be_bytes();
        [self.variant as u8, self.hash as u8, self.log_m as u8, high, low]
    }

    /// The size of a seed, which is the whole secret key.
    pub const fn seed_bytes(self) -> u64 {
        self.values(3)
    }

    /// The size of a public key.
    pub const fn public_key_bytes(self) -> u64 {
        self.values(1 + if self.variant.has_table() { self.entries() } else { 1 })
    }

    /// The size of the longest signature. Only those of `HBSS-Multi` vary. An extended signature
    /// has 4 bytes more.
    pub const fn max_signature_bytes(self) -> u64 {
        let (k, h) = (self.k as u64, self.height() as u64);
        self.values(match self.variant {
            Variant::Merkle => 1 + k * (h + 1),
            Variant::Multi => {
                // The paths can cover the levels of at most k nodes, and k nodes of each other.
                let covered = if k.ilog2() as u64 + 1 < h { k.ilog2() as u64 + 1 } else { h };
                2 + ((1 << covered) - 1) + k * (h - covered)
            }
            _ => 1 + k,
        })
    }

    /// The size of what a signer keeps beside its seed: checkpoints, or the top of the tree.
    pub const fn cache_bytes(self) -> u64 {
        match self.variant {
            Variant::Table | Variant::OneRow => 0,
            Variant::Chain => self.values(2 * self.entries() / self.s()),
            _ => tree_bytes(self.n(), self.height() - self.subtree),
        }
    }

    /// The most memory that making a key allocates, the cache included. Signing needs no more than
    /// that and the signature.
    pub const fn keygen_memory_bytes(self) -> u64 {
        // A tree on threads keeps the roots of up to 2^12 pieces.
        let buffers = if self.variant.has_table() { 2 * self.stretch() } else { 1 << 12 };
        self.cache_bytes() + self.values(buffers)
    }

    /// The entries of a table that are made between two writes: enough for every thread to fill
    /// its lanes, where a lane of `HBSS-Chain` takes s entries.
    pub(crate) const fn stretch(self) -> u64 {
        let wanted = if self.log_step > 10 { 64 * self.s() } else { 1 << 16 };
        if wanted < self.entries() { wanted } else { self.entries() }
    }

    /// The height that keeps the cache within 2^23 nodes.
    pub(crate) const fn default_subtree(self) -> u32 {
        if self.variant.has_table() { 0 } else { self.height().saturating_sub(22) }
    }

    /// The same set, keeping no more of a tree than its root.
    #[cfg(feature = "alloc")]
    pub(crate) const fn root_alone(self) -> Self {
        if self.variant.has_table() { self } else { Self { subtree: self.height(), ..self } }
    }

    /// h, which is at most 32.
    pub(crate) const fn height(self) -> u32 {
        self.log_m + !matches!(self.variant, Variant::OneRow) as u32
    }

    pub(crate) const fn n(self) -> usize {
        self.hash as usize
    }

    pub(crate) const fn s(self) -> u64 {
        1 << self.log_step
    }

    const fn values(self, count: u64) -> u64 {
        self.n() as u64 * count
    }
}
