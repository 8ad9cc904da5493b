//! The numbers after the colon in a name such as `Ascon-Sign-128s-simple:h=20,d=2,a=15,k=10,q=20`,
//! and the strength that they give.

use std::f64::consts::LN_2;

use hbs_core::internal::SphincsParameters as Parameters;

/// The numbers of FIPS 205, and the base-2 logarithm of the most signatures that a key may make.
#[derive(Clone, Copy)]
pub(super) struct Numbers {
    pub parameters: Parameters,
    pub q: u32,
}

impl Numbers {
    /// These numbers with the changes of a list such as `a=15,k=10`, or the rule that it breaks.
    pub fn changed(self, list: &str) -> Result<Self, &'static str> {
        const NAMES: [&str; 6] = ["h", "d", "a", "k", "lgw", "q"];
        const FORM: &str = "after the colon come some of h, d, a, k, lgw and q, as in h=20,d=2";
        let mut given = [None; NAMES.len()];
        for item in list.split(',') {
            let (name, value) = item.split_once('=').ok_or(FORM)?;
            let place = NAMES.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
            let value =
                value.trim().parse::<u16>().map_err(|_| "each number is whole, and small")?;
            if given[place.ok_or(FORM)?].replace(usize::from(value)).is_some() {
                return Err("each number is given once");
            }
        }
        let ([h, d, a, k, lg_w, q], old) = (given, self.parameters);
        let (h, d) = (h.unwrap_or(self.h()), d.unwrap_or(old.d));
        if d == 0 || !h.is_multiple_of(d) {
            return Err("the number of layers, d, divides the height, h");
        }
        let q = q.map_or(self.q, |q| q as u32);
        if q > 64 {
            return Err("a key makes at most 2^64 signatures, so q is at most 64");
        }
        let (a, k, lg_w) = (a.unwrap_or(old.a), k.unwrap_or(old.k), lg_w.unwrap_or(old.lg_w));
        Ok(Self { parameters: Parameters { h_prime: h / d, d, a, k, lg_w }, q })
    }

    fn h(self) -> usize {
        self.parameters.h_prime * self.parameters.d
    }

    /// The numbers that keys and signatures depend on, which are all but q.
    pub fn of_keys(self) -> String {
        let Parameters { d, a, k, lg_w, .. } = self.parameters;
        format!("h={},d={d},a={a},k={k},lgw={lg_w}", self.h())
    }

    /// Minus the base-2 logarithm of the chance that one try forges a signature, after 2^q.
    ///
    /// The number r of signatures that fell on the FORS key of the try is Poisson, with the mean
    /// 2^(q − h). They have opened a given leaf with the chance 1 − (1 − 2^−a)^r, and the try needs
    /// one leaf in each of k trees. The terms underflow, so their logarithms are added.
    pub fn forgery_bits(self) -> f64 {
        let Parameters { a, k, .. } = self.parameters;
        let log_mean = f64::from(self.q) - self.h() as f64;
        if log_mean > a as f64 + 6.0 {
            return 0.0;
        }
        // Where the mean is small, the terms still grow until r is about k.
        let (mean, spread) = (log_mean.exp2(), 40.0 * (log_mean / 2.0).exp2());
        let counts = (mean - spread).max(0.0) as u64..(mean + spread) as u64 + 300;
        let ln_closed = (-(-(a as f64)).exp2()).ln_1p();
        // Each Poisson weight follows from the last, so they are known up to a factor: their sum.
        let (mut ln_weight, mut ln_all, mut ln_forged) = (0.0, f64::MIN, f64::MIN);
        for r in counts.map(|r| r as f64) {
            let ln_opened = (-(r * ln_closed).exp_m1()).ln();
            ln_all = ln_sum(ln_all, ln_weight);
            ln_forged = ln_sum(ln_forged, ln_weight + k as f64 * ln_opened);
            ln_weight += (mean / (r + 1.0)).ln();
        }
        (ln_all - ln_forged) / LN_2
    }
}

/// The logarithm of the sum of two numbers, from their logarithms.
fn ln_sum(x: f64, y: f64) -> f64 {
    x.max(y) + (x.min(y) - x.max(y)).exp().ln_1p()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chance_of_a_forgery_is_that_of_the_formula() {
        for (h, a, k, q, expected) in [
            (63, 12, 14, 64, 133.75),
            (66, 6, 33, 64, 131.36),
            (63, 14, 17, 64, 193.91),
            (68, 9, 35, 64, 255.91),
            (22, 24, 6, 24, 128.63),
            (22, 24, 6, 27, 113.38),
            (20, 12, 14, 20, 140.51),
            (20, 12, 14, 30, 30.37),
            (20, 12, 14, 39, 0.0),
        ] {
            let parameters = Parameters { h_prime: h, d: 1, a, k, lg_w: 4 };
            let found = Numbers { parameters, q }.forgery_bits();
            assert!((found - expected).abs() < 0.006, "h={h} a={a} k={k} q={q}: {found}");
        }
    }
}
