//! Constant time, by the clock, for the kernels that valgrind cannot run. The method is dudect's
//! (Reparaz, Balasch and Verbauwhede, 2017): one fixed secret and ever new ones take random turns,
//! and Welch's test asks whether their times differ.
//!
//! Key generation is timed. It runs every kernel on secrets, and unlike signing it has no step that
//! depends on a public result.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hbs_core::{Backend, Cpu};
use hbs_lanes::testing::test_bytes;

use super::families::{Subject, families};

/// Above this, dudect calls a leak certain. Chance alone rarely gives more than 4.5.
const LEAK: f64 = 10.0;

/// Seeds are made so many at a time, so that making one disturbs no measurement.
const ROUND: usize = 500;

pub fn run(each: Duration) -> Result<bool> {
    let Subject { seed_bytes, work, .. } = families().swap_remove(0);
    let leaky = move |seed: &[u8], cpu, signs| {
        (0..32).filter(|i| seed[i / 8] >> (i % 8) & 1 == 1).for_each(|i| _ = black_box(i));
        work(seed, cpu, signs)
    };
    let control = Subject { name: "control".into(), seed_bytes, work: Box::new(leaky) };
    ensure!(
        measure(&control, Cpu::detect(), each)? > LEAK,
        "a branch on 32 secret bits was missed"
    );

    let mut cpus = vec![Cpu::detect()];
    cpus.extend(Cpu::of(Backend::Avx2).filter(|&cpu| cpu != Cpu::detect()));
    let mut largest = 0.0f64;
    for subject in families() {
        for &cpu in &cpus {
            largest = largest.max(measure(&subject, cpu, each)?);
        }
    }
    println!("the largest |t| is {largest:.1}, and above {LEAK} is a leak");
    Ok(largest <= LEAK)
}

fn measure(Subject { name, seed_bytes, work }: &Subject, cpu: Cpu, each: Duration) -> Result<f64> {
    let (start, fixed) = (Instant::now(), test_bytes(1, *seed_bytes));
    let mut samples = Vec::new();
    while start.elapsed() < each {
        // An even number gives uniform bytes.
        let mut bytes = test_bytes(2 * samples.len() as u64 + 2, ROUND * (1 + seed_bytes));
        let turns = Vec::from_iter(bytes.chunks_exact_mut(1 + seed_bytes).map(|turn| {
            // The last third of a seed is public, and is the same in both classes.
            let (is_fixed, seed) = (turn[0] & 1 == 1, &mut turn[1..]);
            let from = if is_fixed { 0 } else { seed_bytes / 3 * 2 };
            seed[from..].copy_from_slice(&fixed[from..]);
            (is_fixed, &*seed)
        }));
        for (is_fixed, seed) in turns {
            let start = Instant::now();
            work(seed, cpu, false)?;
            samples.push((start.elapsed().as_secs_f64(), is_fixed));
        }
    }
    // The speed of a shared machine drifts by far more than any leak, so each time is taken
    // relative to the median of its neighbours.
    for neighbours in samples.chunks_mut(20) {
        neighbours.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let median = neighbours[neighbours.len() / 2].0;
        neighbours.iter_mut().for_each(|sample| sample.0 /= median);
    }
    // Interrupts add a long tail, so the test is also run on the quicker samples alone.
    samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let cropped = [100, 99, 90, 50].map(|percent| welch(&samples[..samples.len() * percent / 100]));
    let t = cropped.into_iter().fold(0.0, f64::max);
    println!("{t:6.1}  {:7} keys  {name} on {cpu}", samples.len());
    Ok(t)
}

/// How many standard errors lie between the means of the two classes.
fn welch(samples: &[(f64, bool)]) -> f64 {
    let [(a, error_a), (b, error_b)] = [false, true].map(|class| {
        let times = || samples.iter().filter(|sample| sample.1 == class).map(|sample| sample.0);
        let count = times().count() as f64;
        let mean = times().sum::<f64>() / count;
        (mean, times().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
    });
    (a - b).abs() / (error_a + error_b).sqrt()
}

#[test]
fn welchs_statistic_of_a_small_sample() {
    // The means are 2 and 7, and the squares of their errors 1/3 and 4/3.
    let samples = [(1.0, false), (2.0, false), (3.0, false), (5.0, true), (7.0, true), (9.0, true)];
    assert!((welch(&samples) - 15f64.sqrt()).abs() < 1e-9);
}
