//! The functions of a `TweakableHash`, as kernels of one lane.

use super::address::{Address, Position, Site};
use super::scheduler::{Compressor, Job, MAX_CHAINS, NodeHash, Scheduler, Seeds, ValueHash};
use super::tweakable::TweakableHash;

/// Views `bytes` as one value.
pub(crate) fn value<const N: usize>(bytes: &[u8]) -> &[u8; N] {
    bytes.try_into().expect("a value has N bytes")
}

/// `TweakableHash::with_lanes` by the other methods of `H`.
pub(super) fn run<H: TweakableHash<N>, const N: usize>(seeds: &Seeds<'_>, job: Job<'_>) {
    let new = if seeds.secret_seed.is_some() { H::new } else { H::for_verifier };
    let functions = &new(value(seeds.public_seed));
    let mut values = Lane::<_, N, 0>::new(functions, seeds);
    let mut nodes = Lane::<_, N, MAX_CHAINS>::new(functions, seeds);
    job(&mut Scheduler::new(N, &mut values, &mut nodes, None));
}

/// One lane, with room for `INPUTS` inputs of H or T.
struct Lane<'a, F, const N: usize, const INPUTS: usize> {
    functions: &'a F,
    seeds: &'a Seeds<'a>,
    address: Address,
    inputs: [[u8; N]; INPUTS],
    /// The input of F, and every result.
    value: [u8; N],
}

impl<'a, F, const N: usize, const INPUTS: usize> Lane<'a, F, N, INPUTS> {
    fn new(functions: &'a F, seeds: &'a Seeds<'a>) -> Self {
        Self { functions, seeds, address: Address::new(), inputs: [[0; N]; INPUTS], value: [0; N] }
    }
}

impl<F: TweakableHash<N>, const N: usize> ValueHash for Lane<'_, F, N, 0> {
    fn lanes(&self) -> usize {
        1
    }

    fn locate(&mut self, sites: &[Site]) {
        self.address.site = sites[0];
    }

    fn prf(&mut self, positions: &[Position]) {
        let seed = self.seeds.secret_seed.expect("only a signer derives secrets");
        self.address.position = positions[0];
        self.value = self
            .functions
            .prf(Address { site: self.address.site.of_secrets(), ..self.address }, value(seed));
    }

    fn load(&mut self, _: usize, position: Position, value: &[u8]) {
        self.address.position = position;
        self.value.copy_from_slice(value);
    }

    fn f(&mut self, steps: usize) {
        self.functions.chain(self.address, &mut self.value, steps as u8);
        let position = self.address.position;
        self.address.position =
            Position::node(position.chain_number(), position.step().wrapping_add(steps as u32));
    }

    fn store(&self, _: usize, values: &mut [u8]) {
        values.copy_from_slice(&self.value);
    }
}

impl<F: TweakableHash<N>, const N: usize> NodeHash for Lane<'_, F, N, MAX_CHAINS> {
    fn lanes(&self) -> usize {
        1
    }

    fn locate(&mut self, sites: &[Site]) {
        self.address.site = sites[0];
    }

    fn load(&mut self, _: usize, position: Position, left: &[u8], right: &[u8]) {
        self.address.position = position;
        self.inputs[0].copy_from_slice(left);
        self.inputs[1].copy_from_slice(right);
    }

    fn h(&mut self) {
        self.value = self.functions.h(self.address, &[self.inputs[0], self.inputs[1]]);
    }

    fn store(&self, values: &mut [u8]) {
        values.copy_from_slice(&self.value);
    }

    fn compressor(&mut self) -> Option<&mut dyn Compressor> {
        Some(self)
    }
}

impl<F: TweakableHash<N>, const N: usize> Compressor for Lane<'_, F, N, MAX_CHAINS> {
    fn absorb(&mut self, before: usize, _: usize, rows: &[u8]) {
        self.inputs[before..].as_flattened_mut()[..rows.len()].copy_from_slice(rows);
    }

    fn finish(&mut self, rows: usize) {
        self.value =
            self.functions.t(self.address.site.into(), rows, |i, value| *value = self.inputs[i]);
    }
}
