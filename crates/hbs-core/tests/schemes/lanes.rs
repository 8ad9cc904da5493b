//! The scheduler fills its lanes. Idle lanes change no byte, so these kernels only count their calls.

use std::cell::Cell;

use hbs_core::hazmat::{Job, Opening, Position, Scheduler, Seeds, Site};
use hbs_core::internal::{Compressor, Engine, KeyedHash, NodeHash, Rfc8391, ValueHash};
use hbs_core::xmss::Xmss;
use hbs_core::xmss::XmssHash;
use hbs_core::{Address, TweakableHash};
use hbs_core::{Compute, Cpu, Error, Message, Options, ParameterSet, VerifyingKey};

thread_local! {
    static STEPS: Cell<usize> = const { Cell::new(0) };
    static SITES: Cell<usize> = const { Cell::new(0) };
    /// By the wide kernel, and by the serial one.
    static JOINS: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    static CPU: Cell<Option<Cpu>> = const { Cell::new(None) };
}

/// A kernel of so many lanes, and a construction with one of 16 and one of 1.
struct Counting(usize);

impl ValueHash for Counting {
    fn lanes(&self) -> usize {
        self.0
    }
    fn locate(&mut self, _: &[Site]) {}
    fn prf(&mut self, _: &[Position]) {}
    fn load(&mut self, _: usize, _: Position, _: &[u8]) {}
    fn f(&mut self, steps: usize) {
        STEPS.set(STEPS.get() + steps);
    }
    fn store(&self, _: usize, _: &mut [u8]) {}
}

impl NodeHash for Counting {
    fn lanes(&self) -> usize {
        self.0
    }
    fn locate(&mut self, sites: &[Site]) {
        SITES.set(SITES.get() + sites.len());
    }
    fn load(&mut self, _: usize, _: Position, _: &[u8], _: &[u8]) {}
    fn h(&mut self) {
        let (wide, serial) = JOINS.get();
        JOINS.set(if self.0 > 1 { (wide + 1, serial) } else { (wide, serial + 1) });
    }
    fn store(&self, _: &mut [u8]) {}
    fn compressor(&mut self) -> Option<&mut dyn Compressor> {
        None
    }
}

impl TweakableHash<32> for Counting {
    fn new(_: &[u8; 32]) -> Self {
        unreachable!("only the lanes are counted")
    }
    fn prf(&self, _: Address, _: &[u8; 32]) -> [u8; 32] {
        unreachable!()
    }
    fn t(&self, _: Address, _: usize, _: impl FnMut(usize, &mut [u8; 32])) -> [u8; 32] {
        unreachable!()
    }
    fn with_lanes(key: &Seeds<'_>, job: Job<'_>) {
        CPU.set(Some(key.cpu));
        job(&mut Scheduler::new(32, &mut Self(16), &mut Self(16), Some(&mut Self(1))));
    }
}

impl XmssHash<32> for Counting {
    type Functions = Rfc8391<Self>;
}

impl KeyedHash for Counting {
    /// Digits of 0 and 1, which with their checksum leave 960 calls of F.
    fn hash_message(_: &[&[u8]], _: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        out.fill(1);
        Ok(())
    }
}

fn verify(count: usize) {
    type Set = Xmss<Counting, 32, 10>;
    let key = VerifyingKey::<Set>::from_bytes(&[0; 64]).unwrap();
    let signed = vec![(b"m", &[0; Set::SIGNATURE_BYTES][..]); count];
    key.with_compute(Compute::new().on(Cpu::PORTABLE)).verify_batch(signed, &Options::new());
    assert_eq!(CPU.take(), Some(Cpu::PORTABLE));
}

/// The levels of its L-tree have 33, 17, 8, 4, 2, 1 and 1 nodes, and its path has 10.
#[test]
fn one_signature_leaves_to_the_serial_kernel_what_would_not_fill_the_wide_one() {
    verify(1);
    assert!((960 / 16..960 / 16 + 15).contains(&STEPS.take()));
    assert_eq!(JOINS.take(), (2 + 1 + 1 + 1, 1 + 1 + 2 + 1 + 1 + 10));
}

/// Eight signatures fit the scratch space, so a join takes two nodes of each.
#[test]
fn a_batch_has_nothing_serial() {
    verify(16);
    assert_eq!(JOINS.take(), (2 * (17 + 9 + 4 + 2 + 1 + 1 + 1 + 10), 0));
}

#[test]
fn paths_in_one_tree_share_their_site() {
    let opening = |i| Opening { site: Site::default(), index: i as u32, path: &[0; 3 * 32] };
    let engine =
        Engine::new(<Counting as TweakableHash<32>>::with_lanes, Compute::new(), &[], None);
    engine.run(&mut |scheduler| scheduler.climb(&opening, &mut [0; 17 * 32]));
    assert_eq!((JOINS.take(), SITES.take()), ((3, 3), 2));
}
