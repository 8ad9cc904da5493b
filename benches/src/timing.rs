//! Timing on a noisy machine: subjects take short turns, and each keeps its best.

use std::time::{Duration, Instant};

use crate::{Subject, message};

/// Key generation, signing and verification, in milliseconds.
pub type Times = [f64; 3];

/// Calls in a turn. Their mean evens out the messages, on which XMSS and verification depend.
const CALLS: u64 = 32;

/// The mean of up to `CALLS` calls: as many as start within 20 ms.
pub fn turn(mut call: impl FnMut(u64)) -> f64 {
    let start = Instant::now();
    let more = |&i: &u64| i == 0 || start.elapsed() < Duration::from_millis(20);
    let calls = (0..CALLS).take_while(more).map(&mut call).count();
    start.elapsed().as_secs_f64() * 1e3 / calls as f64
}

/// One turn of each operation.
pub fn round(subject: &mut dyn Subject) -> Times {
    let keygen = turn(|_| subject.keygen());
    let [sign, verify] = sign_and_verify(subject);
    [keygen, sign, verify]
}

/// One turn of each, with the key that `subject` has.
pub fn sign_and_verify(subject: &mut dyn Subject) -> [f64; 2] {
    // A stateful key may build its tree at the first signature.
    if subject.remaining() < u64::MAX {
        subject.sign(b"warm up");
    }
    assert!(subject.remaining() >= CALLS);
    let mut signatures = Vec::new();
    let sign = turn(|i| signatures.push(subject.sign(&message(i))));
    let verify = turn(|i| {
        let i = i % signatures.len() as u64;
        assert!(subject.verify(&message(i), &signatures[i as usize]));
    });
    [sign, verify]
}

/// Something that takes one turn and gives its times.
pub type Entry<const K: usize = 3> = Box<dyn FnMut() -> [f64; K]>;

/// The entry that takes a `round` of `subject`.
pub fn entry(mut subject: Box<dyn Subject>) -> Entry {
    Box::new(move || round(&mut *subject))
}

/// The best of `rounds` for each entry. Every entry runs once before any runs again.
pub fn best_in_turns<const K: usize>(mut entries: Vec<Entry<K>>, rounds: usize) -> Vec<[f64; K]> {
    let mut best = vec![[f64::INFINITY; K]; entries.len()];
    for _ in 0..rounds {
        for (entry, best) in entries.iter_mut().zip(&mut best) {
            best.iter_mut().zip(entry()).for_each(|(best, time)| *best = best.min(time));
        }
    }
    best
}
