//! The scheme as `docs/hbss.md` defines it, one hash at a time.

use std::collections::BTreeSet;

use hbss::{Hash, Params, Variant};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256, Sha512};

pub struct Model {
    params: Params,
    n: usize,
    seed: Vec<u8>,
    pub secrets: Vec<Vec<u8>>,
    levels: Vec<Vec<Vec<u8>>>,
}

fn hmac(key: &[u8], parts: &[&[u8]], n: usize) -> Vec<u8> {
    let mac = Hmac::<Sha512>::new_from_slice(key).unwrap().chain_update(parts.concat());
    mac.finalize().as_bytes()[..n].to_vec()
}

impl Model {
    pub fn new(params: Params, seed: &[u8]) -> Self {
        let (n, entries) = (seed.len() / 3, params.entries() as usize);
        let mut key = Self { params, n, seed: seed.to_vec(), secrets: vec![], levels: vec![] };
        key.secrets = (0..entries).map(|i| key.t(0, 0, i, key.part(0))).collect();
        if params.variant() == Variant::Chain {
            let (mut up, mut down) = (key.part(0).to_vec(), key.part(0).to_vec());
            for i in 0..entries {
                up = key.t(3, 0, i, &up);
                key.secrets[i] = up.clone();
            }
            for i in (0..entries).rev() {
                down = key.t(4, 0, i, &down);
                key.secrets[i].iter_mut().zip(&down).for_each(|(a, b)| *a ^= b);
            }
        }
        key.levels.push((0..entries).map(|i| key.t(1, 0, i, &key.secrets[i])).collect());
        for z in 1..=entries.ilog2() as usize {
            let pairs = key.levels[z - 1].chunks(2).enumerate();
            let level = pairs.map(|(i, pair)| key.t(2, z as u8, i, &pair.concat())).collect();
            key.levels.push(level);
        }
        key
    }

    fn part(&self, i: usize) -> &[u8] {
        &self.seed[i * self.n..][..self.n]
    }

    fn dom(&self, d: u8) -> Vec<u8> {
        let start = [self.params.variant() as u8, self.n as u8, self.params.log_m() as u8];
        [&b"HBSS"[..], &start, &(self.params.k() as u16).to_be_bytes(), &[d]].concat()
    }

    fn t(&self, tag: u8, z: u8, i: usize, data: &[u8]) -> Vec<u8> {
        let mut input = [&self.dom(0), self.part(2)].concat();
        input.resize(2 * self.n, 0);
        input.extend([&[tag, z, 0, 0], &(i as u32).to_be_bytes(), data].concat());
        match self.params.hash() {
            Hash::Sha256 => Sha256::digest(input).to_vec(),
            _ => Sha512::digest(input).to_vec(),
        }
    }

    pub fn public_key(&self) -> Vec<u8> {
        let level = if self.params.variant().has_table() { 0 } else { self.levels.len() - 1 };
        [self.part(2), &self.levels[level].concat()].concat()
    }

    pub fn positions(&self, d: u8, r: &[u8], message: &[u8]) -> Vec<usize> {
        let k = self.params.k() as usize;
        let digest = Sha512::digest([&self.dom(d), self.part(2), r, message].concat());
        let block = |c: u32| Sha512::digest([&self.dom(3), &digest[..], &c.to_be_bytes()].concat());
        let s: Vec<u8> = (0..).flat_map(block).take(4 * k + k.div_ceil(8)).collect();
        let position = |j: usize| {
            let word = u32::from_be_bytes(s[4 * j..][..4].try_into().unwrap());
            let column = word as usize % (1 << self.params.log_m());
            let row = usize::from(s[4 * k + j / 8] >> (7 - j % 8)) % 2;
            if self.params.variant() == Variant::OneRow { column } else { 2 * column + row }
        };
        (0..k).map(position).collect()
    }

    pub fn sign(&self, d: u8, message: &[u8]) -> Vec<u8> {
        let mut signature = hmac(self.part(1), &[&self.dom(d), self.part(2), message], self.n);
        let (positions, h) = (self.positions(d, &signature, message), self.levels.len() - 1);
        if self.params.variant() == Variant::Multi {
            let known = |z| positions.iter().map(|p| p >> z).collect::<BTreeSet<usize>>();
            known(0).iter().for_each(|&p| signature.extend(&self.secrets[p]));
            for z in 0..h {
                let siblings: BTreeSet<_> = known(z).iter().map(|i| i ^ 1).collect();
                siblings.difference(&known(z)).for_each(|&i| signature.extend(&self.levels[z][i]));
            }
            return signature;
        }
        for p in positions {
            signature.extend(&self.secrets[p]);
            if self.params.variant() == Variant::Merkle {
                (0..h).for_each(|z| signature.extend(&self.levels[z][(p >> z) ^ 1]));
            }
        }
        signature
    }

    pub fn epoch(&self, e: u32) -> Self {
        let part = |c: u8| {
            let parts = [&self.dom(4), self.part(1), self.part(2), &e.to_be_bytes(), &[c]];
            hmac(self.part(0), &parts, self.n)
        };
        let seed = if e == 0 { self.seed.clone() } else { [0, 1, 2].map(part).concat() };
        Self::new(self.params, &seed)
    }

    pub fn link(&self, e: u32) -> Vec<u8> {
        let key = self.epoch(e).public_key();
        let statement = [&e.to_be_bytes()[..], &Sha512::digest(&key)].concat();
        let signature = self.epoch(e - 1).sign(2, &statement);
        [key, (signature.len() as u32).to_be_bytes().to_vec(), signature].concat()
    }
}
