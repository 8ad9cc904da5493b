//! Finding the best numbers for a SPHINCS+ set.

use hbs_core::sphincs::{HashCalls, Parameters};

use super::own_numbers::Numbers;
use super::{MOST_HASHES, Scheme, Set};
use crate::error::Error;

/// What [`Set::search`] looks for. Begin with [`new`](Self::new), and change the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search {
    /// A key makes at most 2^q signatures.
    pub q: u32,
    /// The least strength after so many. By default it is that of the set.
    pub bits: Option<u32>,
    /// The most hash calls to make a key.
    pub max_keygen_hashes: Option<u64>,
    /// The most to sign.
    pub max_sign_hashes: Option<u64>,
    /// The most to verify.
    pub max_verify_hashes: Option<u64>,
    /// The size of the largest signature.
    pub max_signature_bytes: Option<u64>,
}

impl Search {
    /// For 2^`q` signatures, with no limit but that `keygen` would take the set.
    pub fn new(q: u32) -> Self {
        Self {
            q,
            bits: None,
            max_keygen_hashes: None,
            max_sign_hashes: None,
            max_verify_hashes: None,
            max_signature_bytes: None,
        }
    }

    /// The size and the calls to sign and to verify, unless a limit is passed.
    fn costs(
        &self,
        bytes: usize,
        HashCalls { keygen, sign, verify, .. }: HashCalls,
    ) -> Option<[u64; 3]> {
        let limits = [
            (bytes as u64, self.max_signature_bytes),
            (keygen, self.max_keygen_hashes),
            (sign, self.max_sign_hashes),
            (verify, self.max_verify_hashes),
        ];
        let is_within = limits.iter().all(|&(cost, limit)| cost <= limit.unwrap_or(u64::MAX));
        (is_within && sign <= MOST_HASHES).then_some([bytes as u64, sign, verify])
    }
}

impl Set {
    /// The sets over this one's hash that no other beats in size, signing and verifying at once,
    /// smallest signature first. Of sets with equal costs there is one.
    ///
    /// ```
    /// let mut search = hbsig::Search::new(20);
    /// search.max_sign_hashes = Some(25_000_000);
    /// let found = "SLH-DSA-SHA2-128s".parse::<hbsig::Set>()?.search(&search)?;
    /// assert!(found[0].signature_bytes() <= 3248 && found[0].strength() == 128);
    /// # Ok::<(), hbsig::Error>(())
    /// ```
    pub fn search(&self, search: &Search) -> Result<Vec<Self>, Error> {
        let listed: Self = self.name().split(':').next().unwrap_or_default().parse()?;
        let Scheme::Sphincs(base) = listed.scheme() else {
            return Err(Error::refused(format!(
                "{self} is not of SPHINCS+, whose numbers are searched"
            )));
        };
        let (q, bits) = (search.q, search.bits.unwrap_or(listed.strength()));
        if q > 64 {
            return Err(Error::refused(
                "q is at most 64: it is the base-2 logarithm of the number of signatures",
            ));
        } else if bits > listed.strength() {
            return Err(Error::refused(format!(
                "no numbers give {listed} over {} bits",
                listed.strength()
            )));
        }
        let mut found = Vec::new();
        for (h, a) in (1..=94).flat_map(|h| (1..=25).map(move |a| (h, a))) {
            // Strength depends on h, a and k alone, and more trees than it needs only cost more.
            let is_weak =
                |&k: &usize| Parameters { h_prime: h, d: 1, a, k, lg_w: 4 }.forgery_bits(q) < bits;
            if is_weak(&64) {
                continue;
            }
            let k = 2 + Vec::from_iter(2..64).partition_point(is_weak);
            for (d, lg_w) in
                (1..=h).filter(|d| h % d == 0).flat_map(|d| (2..=8).map(move |w| (d, w)))
            {
                let Ok(scheme) = base.with_parameters(Parameters { h_prime: h / d, d, a, k, lg_w })
                else {
                    continue;
                };
                let costs = search.costs(scheme.signature_bytes(), scheme.hash_calls());
                found.extend(costs.map(|costs| (costs, scheme.parameters())));
            }
        }
        // In this order, a set can be beaten only by an earlier one.
        found.sort_by_key(|(costs, _)| *costs);
        let mut best = Vec::<([u64; 3], Parameters)>::new();
        for (costs, parameters) in found {
            if !best.iter().any(|(other, _)| other[1] <= costs[1] && other[2] <= costs[2]) {
                best.push((costs, parameters));
            }
        }
        let set = |(_, parameters)| Self::own(&listed.0.info, base, Numbers { parameters, q });
        best.into_iter().map(set).collect::<Result<_, _>>().map_err(Error::refused)
    }
}
