//! Addresses, which make every hash call of a key distinct (FIPS 205, section 4.2; RFC 8391,
//! section 2.5).
//!
//! An address is a site, which stays the same through many calls and is absorbed once, and a
//! position. Each construction makes its own bytes of the two.

/// ADRS of FIPS 205: the tweak that no two calls under one key share.
///
/// ```
/// let address = hbs_core::Address::new().layer(2).tree(7).key_pair(5);
/// assert_eq!(address.to_compressed_bytes()[..14], [2, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 5]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Address {
    /// The part that many calls share.
    pub site: Site,
    /// The part that changes with each.
    pub position: Position,
}

impl Address {
    /// All zeros: the start of the first chain of the first WOTS+ key.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same in another layer of the hypertree.
    #[must_use]
    pub const fn layer(self, layer: u8) -> Self {
        Self { site: Site { layer, ..self.site }, ..self }
    }

    /// The same in another tree of its layer.
    #[must_use]
    pub const fn tree(self, tree: u64) -> Self {
        Self { site: Site { tree, ..self.site }, ..self }
    }

    /// The same for another one-time key of its tree.
    #[must_use]
    pub const fn key_pair(self, key_pair: u32) -> Self {
        Self { site: Site { key_pair, ..self.site }, ..self }
    }

    /// The same for another purpose, as [`Site::with_type`] has it.
    #[must_use]
    pub const fn with_type(self, kind: AddressType) -> Self {
        Self { site: self.site.with_type(kind), ..self }
    }

    /// The same site at another position.
    #[must_use]
    #[inline]
    pub const fn at(self, position: Position) -> Self {
        Self { position, ..self }
    }

    /// For an address of PRF, that of the call which hashes the secret. XMSS and the early rounds of
    /// SPHINCS+ derive it there.
    pub(crate) const fn of_use(self) -> Self {
        self.with_type(match self.site.kind {
            AddressType::WOTS_PRF => AddressType::WOTS_HASH,
            AddressType::FORS_PRF => AddressType::FORS_TREE,
            other => other,
        })
    }

    /// The whole address.
    pub fn to_bytes(self) -> [u8; 32] {
        self.join(&self.site.to_bytes(), 24)
    }

    /// The compressed address of FIPS 205, section 11.2.
    pub fn to_compressed_bytes(self) -> [u8; 22] {
        self.join(&self.site.to_compressed_bytes(), 14)
    }

    /// The address of RFC 8391, section 2.5.
    #[inline]
    pub fn to_xmss_bytes(self, key_and_mask: u8) -> [u8; 32] {
        let mut bytes = self.join(&self.site.to_xmss_bytes(), 20);
        bytes[31] = key_and_mask;
        bytes
    }

    #[inline(always)]
    fn join<const LEN: usize>(self, site: &[u8; 24], len: usize) -> [u8; LEN] {
        let mut bytes = [0; LEN];
        bytes[..len].copy_from_slice(&site[..len]);
        bytes[len..][..8].copy_from_slice(&self.position.to_bytes());
        bytes
    }
}

impl From<Site> for Address {
    #[inline]
    fn from(site: Site) -> Self {
        Self { site, position: Position::default() }
    }
}

impl From<Address> for Site {
    #[inline]
    fn from(address: Address) -> Self {
        address.site
    }
}

/// What a hash call is for. The constants are the types of FIPS 205, and the first three are also
/// those of RFC 8391. A scheme with other addresses, such as HBSS, numbers its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddressType(pub u8);

impl AddressType {
    /// A step of a WOTS+ chain. RFC 8391 calls it the OTS hash address.
    pub const WOTS_HASH: Self = Self(0);
    /// The compression of the chain ends into a leaf. RFC 8391 calls it the L-tree address.
    pub const WOTS_PK: Self = Self(1);
    /// An inner node above WOTS+ leaves.
    pub const TREE: Self = Self(2);
    /// A leaf or inner node of FORS.
    pub const FORS_TREE: Self = Self(3);
    /// The compression of the FORS roots into the FORS public key.
    pub const FORS_ROOTS: Self = Self(4);
    /// The secret that starts a WOTS+ chain.
    pub const WOTS_PRF: Self = Self(5);
    /// The secret under a FORS leaf.
    pub const FORS_PRF: Self = Self(6);
}

/// The slowly changing part of an address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// The tree within its layer.
    pub tree: u64,
    /// The one-time key within its tree, which is also the index of its leaf.
    pub key_pair: u32,
    /// The layer of the hypertree, counted from 0 at the bottom.
    pub layer: u8,
    /// What the calls at this site are for.
    pub kind: AddressType,
}

impl Site {
    /// The same place, for another purpose. The nodes of a tree belong to no key pair.
    #[must_use]
    #[inline]
    pub const fn with_type(self, kind: AddressType) -> Self {
        let key_pair = if matches!(kind, AddressType::TREE) { 0 } else { self.key_pair };
        Self { kind, key_pair, ..self }
    }

    /// The site at which FIPS 205 derives the secrets that this site hashes.
    #[must_use]
    #[inline]
    pub const fn of_secrets(self) -> Self {
        self.with_type(match self.kind {
            AddressType::WOTS_HASH => AddressType::WOTS_PRF,
            _ => AddressType::FORS_PRF,
        })
    }

    /// The first 24 bytes of an address of FIPS 205.
    #[inline]
    pub fn to_bytes(self) -> [u8; 24] {
        let mut bytes = [0; 24];
        bytes[3] = self.layer;
        bytes[8..16].copy_from_slice(&self.tree.to_be_bytes());
        bytes[19] = self.kind.0;
        bytes[20..].copy_from_slice(&self.key_pair.to_be_bytes());
        bytes
    }

    /// The first 14 bytes of a compressed address (FIPS 205, section 11.2), and then zeros.
    #[inline(always)]
    pub fn to_compressed_bytes(self) -> [u8; 24] {
        let (full, mut short) = (self.to_bytes(), [0; 24]);
        short[0] = full[3];
        short[1..9].copy_from_slice(&full[8..16]);
        short[9..14].copy_from_slice(&full[19..]);
        short
    }

    /// The first 20 bytes of an address of RFC 8391, and then zeros.
    #[inline(always)]
    pub fn to_xmss_bytes(self) -> [u8; 24] {
        // The number of the tree has 8 bytes here, and 12 in FIPS 205.
        let (full, mut bytes) = (self.to_bytes(), [0; 24]);
        bytes[3] = self.layer;
        bytes[4..20].copy_from_slice(&full[8..]);
        bytes
    }
}

/// The part of an address that changes with each call: a place in a chain, or in a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    chain_or_height: u32,
    step_or_index: u32,
}

impl Position {
    /// The call of F that takes chain number `chain` from `step` to the next step.
    #[inline(always)]
    pub const fn chain(chain: usize, step: u8) -> Self {
        Self { chain_or_height: chain as u32, step_or_index: step as u32 }
    }

    /// The call that makes node `index` at `height`.
    #[inline(always)]
    pub const fn node(height: u32, index: u32) -> Self {
        Self { chain_or_height: height, step_or_index: index }
    }

    /// The calls that make leaf `index` and its secret.
    #[inline(always)]
    pub const fn leaf(index: u32) -> Self {
        Self::node(0, index)
    }

    /// The number of a chain.
    #[inline(always)]
    pub const fn chain_number(self) -> u32 {
        self.chain_or_height
    }

    /// The step that a call of F takes along its chain.
    #[inline(always)]
    pub const fn step(self) -> u32 {
        self.step_or_index
    }

    /// The height of a node.
    #[inline(always)]
    pub const fn height(self) -> u32 {
        self.chain_or_height
    }

    /// The index of a node at its height.
    #[inline(always)]
    pub const fn index(self) -> u32 {
        self.step_or_index
    }

    /// The following step of the same chain.
    #[must_use]
    #[inline]
    pub const fn next_step(self) -> Self {
        Self { step_or_index: self.step_or_index.wrapping_add(1), ..self }
    }

    /// A node as RFC 8391 addresses it, which is by the height of its children.
    #[must_use]
    #[inline(always)]
    pub const fn by_children(self) -> Self {
        Self::node(self.height() - 1, self.index())
    }

    /// The last 8 bytes of an address of FIPS 205.
    #[inline]
    pub const fn to_bytes(self) -> [u8; 8] {
        ((self.chain_or_height as u64) << 32 | self.step_or_index as u64).to_be_bytes()
    }
}
