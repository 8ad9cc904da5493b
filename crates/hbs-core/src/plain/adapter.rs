//! Plain functions as a kernel of one lane.

use crate::address::{Position, Site};
use crate::scheduler::{MAX_CHAINS, Scheduler};
use crate::tweakable::{ChainHash, Compressor, Job, Key, NodeHash};

/// A hash layer as its specification writes it: one call at a time, on bytes.
pub trait Functions {
    /// Whether many values are compressed by an L-tree, and never by `t`.
    const L_TREE: bool = false;

    /// Keys the functions.
    fn new(public_seed: &[u8]) -> Self;
    /// The secret that is first hashed at this address.
    fn prf(&self, secret_seed: &[u8], site: Site, position: Position, out: &mut [u8]);
    /// F, H or T. It may overwrite `values`.
    fn t(&self, site: Site, position: Position, values: &mut [u8], out: &mut [u8]);
}

/// `TweakableHash::run` over `F`.
pub fn run<F: Functions, const N: usize>(key: &Key<'_>, job: Job<'_>) {
    let functions = F::new(key.public_seed);
    let mut chains = Lane::<F, N, 1>::new(&functions, key);
    let mut nodes = Lane::<F, N, MAX_CHAINS>::new(&functions, key);
    job(&mut Scheduler::new(N, &mut chains, &mut nodes, None));
}

struct Lane<'a, F, const N: usize, const INPUTS: usize> {
    functions: &'a F,
    key: &'a Key<'a>,
    site: Site,
    position: Position,
    inputs: [[u8; N]; INPUTS],
    value: [u8; N],
}

impl<'a, F: Functions, const N: usize, const INPUTS: usize> Lane<'a, F, N, INPUTS> {
    fn new(functions: &'a F, key: &'a Key<'a>) -> Self {
        let (site, position) = Default::default();
        Self { functions, key, site, position, inputs: [[0; N]; INPUTS], value: [0; N] }
    }

    fn t(&mut self, count: usize) {
        let inputs = self.inputs[..count].as_flattened_mut();
        self.functions.t(self.site, self.position, inputs, &mut self.value);
    }
}

impl<F: Functions, const N: usize> ChainHash for Lane<'_, F, N, 1> {
    fn lanes(&self) -> usize {
        1
    }

    fn locate(&mut self, sites: &[Site]) {
        self.site = sites[0];
    }

    fn derive(&mut self, positions: &[Position]) {
        let seed = self.key.secret_seed.expect("only a signer derives secrets");
        self.position = positions[0];
        self.functions.prf(seed, self.site, self.position, &mut self.value);
    }

    fn load(&mut self, _: usize, position: Position, value: &[u8]) {
        self.position = position;
        self.value.copy_from_slice(value);
    }

    fn step(&mut self, steps: usize) {
        for _ in 0..steps {
            self.inputs[0] = self.value;
            self.t(1);
            self.position.1 = self.position.1.wrapping_add(1);
        }
    }

    fn store(&self, _: usize, values: &mut [u8]) {
        values.copy_from_slice(&self.value);
    }
}

impl<F: Functions, const N: usize> NodeHash for Lane<'_, F, N, MAX_CHAINS> {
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

    fn join(&mut self) {
        self.t(2);
    }

    fn store(&self, values: &mut [u8]) {
        values.copy_from_slice(&self.value);
    }

    fn compressor(&mut self) -> Option<&mut dyn Compressor> {
        if F::L_TREE { None } else { Some(self) }
    }
}

impl<F: Functions, const N: usize> Compressor for Lane<'_, F, N, MAX_CHAINS> {
    fn absorb(&mut self, before: usize, _: usize, rows: &[u8]) {
        self.inputs[before..].as_flattened_mut()[..rows.len()].copy_from_slice(rows);
    }

    fn finish(&mut self, rows: usize) {
        self.position = Position::default();
        self.t(rows);
    }
}
