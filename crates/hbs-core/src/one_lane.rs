//! Functions of one input, as kernels of one lane.

use crate::address::{Position, Site};
use crate::scheduler::{Compression, Compressor, MAX_CHAINS, NodeHash, Scheduler, ValueHash};
use crate::tweakable::{Job, Key};

/// PRF, F, H and T of either scheme, keyed with the public seed.
pub(crate) trait Functions<const N: usize> {
    /// T, or `None` if many values are compressed by an L-tree.
    const T: Option<Compress<Self, N>>;

    /// The secret that is first hashed at this address.
    fn prf(&self, site: Site, position: Position, secret_seed: &[u8; N]) -> [u8; N];
    fn f(&self, site: Site, position: Position, value: [u8; N]) -> [u8; N];
    fn h(&self, site: Site, position: Position, children: [[u8; N]; 2]) -> [u8; N];
}

pub(crate) type Compress<F, const N: usize> = fn(&F, Site, &mut [[u8; N]]) -> [u8; N];

/// Views `bytes` as one value.
pub(crate) fn value<const N: usize>(bytes: &[u8]) -> &[u8; N] {
    bytes.try_into().expect("a value has N bytes")
}

/// `TweakableHash::run` over `functions`.
pub(crate) fn run<const N: usize>(functions: &impl Functions<N>, key: &Key<'_>, job: Job<'_>) {
    let mut values = Lane::<_, N, 0>::new(functions, key);
    let mut nodes = Lane::<_, N, MAX_CHAINS>::new(functions, key);
    job(&mut Scheduler::new(N, &mut values, &mut nodes, None));
}

/// One lane, with room for `INPUTS` inputs of H or T.
struct Lane<'a, F, const N: usize, const INPUTS: usize> {
    functions: &'a F,
    key: &'a Key<'a>,
    site: Site,
    position: Position,
    inputs: [[u8; N]; INPUTS],
    /// The input of F, and every result.
    value: [u8; N],
}

impl<'a, F, const N: usize, const INPUTS: usize> Lane<'a, F, N, INPUTS> {
    fn new(functions: &'a F, key: &'a Key<'a>) -> Self {
        let (site, position) = Default::default();
        Self { functions, key, site, position, inputs: [[0; N]; INPUTS], value: [0; N] }
    }
}

impl<F: Functions<N>, const N: usize> ValueHash for Lane<'_, F, N, 0> {
    fn lanes(&self) -> usize {
        1
    }

    fn locate(&mut self, sites: &[Site]) {
        self.site = sites[0];
    }

    fn prf(&mut self, positions: &[Position]) {
        let seed = self.key.secret_seed.expect("only a signer derives secrets");
        self.position = positions[0];
        self.value = self.functions.prf(self.site, self.position, value(seed));
    }

    fn load(&mut self, _: usize, position: Position, value: &[u8]) {
        self.position = position;
        self.value.copy_from_slice(value);
    }

    fn f(&mut self, steps: usize) {
        for _ in 0..steps {
            self.value = self.functions.f(self.site, self.position, self.value);
            self.position = self.position.next_step();
        }
    }

    fn store(&self, _: usize, values: &mut [u8]) {
        values.copy_from_slice(&self.value);
    }
}

impl<F: Functions<N>, const N: usize> NodeHash for Lane<'_, F, N, MAX_CHAINS> {
    fn lanes(&self) -> usize {
        1
    }

    fn locate(&mut self, sites: &[Site]) {
        self.site = sites[0];
    }

    fn load(&mut self, _: usize, position: Position, left: &[u8], right: &[u8]) {
        self.position = position;
        self.inputs[0].copy_from_slice(left);
        self.inputs[1].copy_from_slice(right);
    }

    fn h(&mut self) {
        self.value = self.functions.h(self.site, self.position, [self.inputs[0], self.inputs[1]]);
    }

    fn store(&self, values: &mut [u8]) {
        values.copy_from_slice(&self.value);
    }

    fn compression(&mut self) -> Compression<'_> {
        if F::T.is_some() { Compression::T(self) } else { Compression::L_TREE }
    }
}

impl<F: Functions<N>, const N: usize> Compressor for Lane<'_, F, N, MAX_CHAINS> {
    fn absorb(&mut self, before: usize, _: usize, rows: &[u8]) {
        self.inputs[before..].as_flattened_mut()[..rows.len()].copy_from_slice(rows);
    }

    fn finish(&mut self, rows: usize) {
        let t = F::T.expect("only functions with a T give a compressor");
        self.value = t(self.functions, self.site, &mut self.inputs[..rows]);
    }
}
