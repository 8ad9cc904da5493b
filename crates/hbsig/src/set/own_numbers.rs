//! The numbers after the colon in a name such as `Ascon-Sign-128s-simple:h=20,d=2,a=15,k=10,q=20`.

use hbs_core::sphincs::Parameters;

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
}
