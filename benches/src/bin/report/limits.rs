//! How near signing comes to the limit of its kernel: the time of the bare compressions that a
//! signature needs, over the time that it takes.

use std::hint::black_box;
use std::time::Instant;

use hbs_benches::ours::Named;
use hbs_benches::timing::{Entry, best_in_turns, turn};
use hbs_benches::{Subject, message};
use hbs_lanes::{Family, LaneHash, Midstate, Secrecy, Visitor, Word};
use hbs_tandem_dm::kernels::Fixed;
use hbsig::{Cpu, Options};

use crate::{figure, one_thread};

const BATCH: u64 = 128;

/// The calls that a signature makes, of PRF, of F, of H, and of T on a whole WOTS+ key.
#[derive(Clone, Copy)]
struct Calls([f64; 4]);

/// The calls of a SPHINCS+ set with h′, d, a and k, and `len` chains of 16 values.
fn sphincs([h_prime, d, a, k]: [u32; 4], len: u32) -> Calls {
    let (keys, leaves) = (f64::from(d << h_prime), f64::from(k << a));
    let chains = keys * f64::from(len);
    Calls([chains + leaves, 15.0 * chains + leaves, keys + leaves - f64::from(d + k), keys])
}

/// The milliseconds of one compression in one lane of the widest kernel.
fn kernel(family: &impl Family, cpu: Cpu) -> f64 {
    struct Compress<'a>(&'a mut f64);

    impl Visitor for Compress<'_> {
        fn visit<H: LaneHash>(self, hash: H) {
            let Midstate { mut state, block } = Midstate::blank(&hash);
            let thousand =
                |_| (0..1000).for_each(|_| hash.compress(&mut state, black_box(&block), 0));
            *self.0 = turn(thousand) / (1000 * H::Word::LANES) as f64;
        }
    }
    let mut time = 0.0;
    family.wide(cpu, Secrecy::Secret, Compress(&mut time));
    time
}

/// A set, its calls, the compressions of each kind of call once prefixes are cached, and its kernel.
type Row = (&'static str, Calls, [f64; 4], fn(Cpu) -> f64);

fn rows() -> [Row; 10] {
    let (s128, f128, f256) =
        (sphincs([9, 7, 12, 14], 35), sphincs([3, 22, 6, 33], 35), sphincs([4, 17, 9, 35], 67));
    // A stateful signature walks half of each chain, on average.
    let half = |chains: f64, steps: f64| Calls([chains, chains * steps / 2.0, 0.0, 0.0]);
    let sha256: fn(Cpu) -> f64 = |cpu| kernel(&hbs_sha::Sha256, cpu);
    [
        ("SLH-DSA-SHA2-128s", s128, [1.0, 1.0, 1.0, 10.0], sha256),
        ("XMSS-SHA2_10_256", half(67.0, 15.0), [2.0, 4.0, 0.0, 0.0], sha256),
        ("LMS-SHA256_M32_H10_W4", half(67.0, 15.0), [1.0, 1.0, 0.0, 0.0], sha256),
        ("LMS-SHA256_M32_H10_W8", half(34.0, 255.0), [1.0, 1.0, 0.0, 0.0], sha256),
        ("SLH-DSA-SHAKE-128s", s128, [1.0, 1.0, 1.0, 5.0], |cpu| {
            kernel(&hbs_sha::Shake256 {}, cpu)
        }),
        ("Ascon-Sign-128s-simple", s128, [5.0, 5.0, 7.0, 73.0], |cpu| {
            kernel(&hbsig::ascon_sign::sponge::Variant::HASH, cpu)
        }),
        ("K-SPHINCS-LSH-256f-simple", f256, [1.0, 1.0, 2.0, 18.0], |cpu| {
            kernel(&hbs_lsh::kernels::Lsh256, cpu)
        }),
        ("K-SPHINCS-LEA-256f-simple", f256, [1.0, 3.0, 5.0, 135.0], |cpu| {
            kernel(&Fixed::<hbs_lea::Lea256, false>::KERNELS, cpu)
        }),
        ("SLH-DSA-Streebog-128f", f128, [2.48, 2.48, 2.48, 11.48], |cpu| {
            kernel(&hbs_streebog::kernels::Streebog512, cpu)
        }),
        ("SLH-DSA-Kupyna-128f", f128, [1.5, 1.5, 2.5, 10.5], |cpu| {
            kernel(&hbs_kupyna::kernels::Kupyna256, cpu)
        }),
    ]
}

pub fn table(cpus: &[Cpu]) -> String {
    let row = |(set, Calls(calls), each, kernel): Row| {
        let count: f64 = calls.iter().zip(each).map(|(calls, each)| calls * each).sum();
        let share = |&cpu: &Cpu| {
            let mut key = Named::new(set, one_thread().on(cpu));
            let is_stateful = key.signer.set().is_stateful();
            let all: Entry = Box::new(move || {
                if is_stateful {
                    key.keygen();
                }
                let alone = turn(|i| drop(key.sign(&message(i))));
                let messages = Vec::from_iter((0..BATCH).map(message));
                let start = Instant::now();
                if is_stateful {
                    assert!(
                        key.signer.sign_batch(&messages, &Options::new()).iter().all(Result::is_ok)
                    );
                }
                let in_batch = start.elapsed().as_secs_f64() * 1e3 / BATCH as f64;
                [kernel(cpu), alone, in_batch]
            });
            let [compression, alone, in_batch] = best_in_turns(vec![all], 15)[0];
            let share = |time: f64| format!("{:.0}%", 100.0 * count * compression / time);
            let of_batch =
                if is_stateful { format!("; batch {}", share(in_batch)) } else { "".into() };
            format!("{} ns, {}{of_batch}", figure(compression * 1e6), share(alone))
        };
        [set.into(), format!("{count:.0}")].into_iter().chain(cpus.iter().map(share)).collect()
    };
    let head = Vec::from_iter(cpus.iter().map(|cpu| format!("on {}", cpu.backend())));
    let head = ["set", "compressions"].into_iter().chain(head.iter().map(String::as_str));
    crate::table(&Vec::from_iter(head), rows().map(row))
}
