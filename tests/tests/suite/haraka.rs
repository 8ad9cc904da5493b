//! The Haraka construction one call at a time, as docs/schemes.md defines it. No library takes other
//! constants, so this has its own, from the digits of π.

use std::sync::LazyLock;

use crate::models::Oracle;

/// Bit i, from the low bit of each byte up, is the parity of decimal i + 1 of π.
static STANDARD: LazyLock<Constants> = LazyLock::new(|| {
    let mut bytes = vec![0; 640];
    for (i, digit) in digits_of_pi(5200)[1..=5120].iter().enumerate() {
        bytes[i / 8] |= (digit % 2) << (i % 8);
    }
    Constants(bytes)
});

/// Multiplies 2 + 1/3·(2 + 2/5·(2 + …)) by 10^8 again and again. The last few are not to be trusted.
fn digits_of_pi(count: usize) -> Vec<u8> {
    const BASE: u64 = 100_000_000;
    let (mut terms, mut groups) = (vec![2 * BASE / 10; count * 4], vec![0]);
    for round in 0..count / 8 {
        let mut carry = 0;
        for (i, term) in terms.iter_mut().enumerate().rev() {
            let (i, sum) = (i as u64, *term * if round == 0 { 1 } else { BASE } + carry);
            (*term, carry) = match i {
                0 => (0, sum),
                _ => (sum % (2 * i + 1), sum / (2 * i + 1) * i),
            };
        }
        groups.push(carry);
    }
    for i in (1..groups.len()).rev() {
        groups[i - 1] += groups[i] / BASE;
        groups[i] %= BASE;
    }
    groups[1..]
        .iter()
        .flat_map(|group| format!("{group:08}").into_bytes())
        .map(|c| c - b'0')
        .collect()
}

struct Constants(Vec<u8>);

fn xor(target: &mut [u8], other: &[u8]) {
    target.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
}

impl Constants {
    /// Of 32 or 64 bytes.
    fn permute(&self, state: &mut [u8]) {
        let order: &[usize] = match state.len() {
            32 => &[0, 4, 1, 5, 2, 6, 3, 7],
            _ => &[3, 11, 7, 15, 8, 0, 12, 4, 9, 1, 13, 5, 2, 10, 6, 14],
        };
        for (round, keys) in self.0.chunks(state.len()).take(10).enumerate() {
            for (lane, key) in state.chunks_mut(16).zip(keys.chunks(16)) {
                aes::hazmat::cipher_round(lane.try_into().unwrap(), key.try_into().unwrap());
            }
            if round % 2 == 1 {
                let mixed: Vec<u8> =
                    order.iter().flat_map(|i| &state[4 * i..][..4]).copied().collect();
                state.copy_from_slice(&mixed);
            }
        }
    }

    /// Haraka-256 or Haraka-512.
    fn compress(&self, input: &[u8]) -> Vec<u8> {
        let mut y = input.to_vec();
        self.permute(&mut y);
        xor(&mut y, input);
        if y.len() == 32 { y } else { [&y[8..16], &y[24..40], &y[48..56]].concat() }
    }

    fn sponge(&self, input: &[u8], len: usize) -> Vec<u8> {
        let (mut padded, mut state, mut output) = ([input, &[0x1f]].concat(), [0; 64], vec![]);
        padded.resize(padded.len().next_multiple_of(32), 0);
        *padded.last_mut().unwrap() |= 0x80;
        for block in padded.chunks(32) {
            xor(&mut state, block);
            self.permute(&mut state);
        }
        while output.len() < len {
            output.extend(&state[..32]);
            self.permute(&mut state);
        }
        output[..len].to_vec()
    }

    fn one_value(&self, address: &[u8], value: &[u8], out: &mut [u8]) {
        let input = [address, value, &[0; 32][value.len()..]].concat();
        out.copy_from_slice(&self.compress(&input)[..value.len()]);
    }
}

pub struct Haraka<const ROBUST: bool>(Constants);

impl<const ROBUST: bool> Oracle for Haraka<ROBUST> {
    fn new(public_seed: &[u8]) -> Self {
        Self(Constants(STANDARD.sponge(public_seed, 640)))
    }

    fn prf(&self, address: [u8; 32], secret_seed: &[u8], out: &mut [u8]) {
        self.0.one_value(&address, secret_seed, out);
    }

    fn t(&self, address: [u8; 32], values: &mut [u8], out: &mut [u8]) {
        let single = values.len() == out.len();
        if ROBUST {
            let len = values.len();
            xor(
                values,
                &if single { self.0.compress(&address) } else { self.0.sponge(&address, len) },
            );
        }
        if single {
            self.0.one_value(&address, values, out);
        } else {
            out.copy_from_slice(&self.0.sponge(&[&address[..], values].concat(), out.len()));
        }
    }
}
