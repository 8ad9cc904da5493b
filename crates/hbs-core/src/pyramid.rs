//! The upper levels of one tree, kept in memory.

/// The nodes of the subtree under node `index` of `height`, down to height `floor`.
///
/// They lie root first and level by level, in bytes that are owned or borrowed.
#[derive(Clone)]
pub struct Pyramid<B> {
    /// The bytes of a node.
    pub n: usize,
    /// The lowest height kept.
    pub floor: u32,
    /// The height of the root.
    pub height: u32,
    /// The index of the root at its height.
    pub index: u32,
    /// `Pyramid::size` bytes.
    pub nodes: B,
}

impl Pyramid<()> {
    /// The bytes of `levels` levels below a root, and the root.
    pub const fn size(n: usize, levels: u32) -> u64 {
        ((2 << levels) - 1) * n as u64
    }
}

#[cfg(feature = "alloc")]
impl Pyramid<alloc::vec::Vec<u8>> {
    /// Zeros, to be filled by `keep`.
    pub fn new(n: usize, floor: u32, height: u32, index: u32) -> Self {
        let size = usize::try_from(Pyramid::size(n, height - floor)).expect("fits in memory");
        Self { n, floor, height, index, nodes: alloc::vec![0; size] }
    }
}

impl<B: AsRef<[u8]>> Pyramid<B> {
    fn offset(&self, z: u32, index: u32) -> usize {
        let width = 1u64 << (self.height - z);
        (width - 1 + u64::from(index) - u64::from(self.index) * width) as usize * self.n
    }

    /// One node, which must be among those kept.
    pub fn node(&self, z: u32, index: u32) -> &[u8] {
        &self.nodes.as_ref()[self.offset(z, index)..][..self.n]
    }

    /// The top node.
    pub fn root(&self) -> &[u8] {
        self.node(self.height, self.index)
    }

    /// Writes the kept part of the path of `leaf`. `path` starts at height 0.
    pub fn path(&self, leaf: u32, path: &mut [u8]) {
        for z in self.floor..self.height {
            path[z as usize * self.n..][..self.n].copy_from_slice(self.node(z, (leaf >> z) ^ 1));
        }
    }

    /// A visitor of `Forest::build`: stores a run of nodes, unless it is below the floor.
    pub fn keep(&mut self, z: u32, first: u32, nodes: &[u8])
    where
        B: AsMut<[u8]>,
    {
        if z >= self.floor {
            let offset = self.offset(z, first);
            self.nodes.as_mut()[offset..][..nodes.len()].copy_from_slice(nodes);
        }
    }
}
