//! Figures that carry their unit in their type, so that a table's heading cannot name another.

use hbs_benches::timing::Times;

use crate::{figure, figures};

pub trait Unit: Copy {
    const NAME: &str;

    fn of(milliseconds: Times, megahertz: f64) -> Self;

    /// As a paper printed it.
    fn exact(self) -> String;

    /// With the digits that a measurement has.
    fn rounded(self) -> String;
}

/// Key generation, signing and verification.
#[derive(Clone, Copy)]
pub struct Cycles(pub [f64; 3]);

impl Unit for Cycles {
    const NAME: &str = "millions of cycles";

    fn of(milliseconds: Times, megahertz: f64) -> Self {
        Self(milliseconds.map(|ms| ms * megahertz / 1e3))
    }

    fn exact(self) -> String {
        self.0.map(|value| value.to_string()).join(" / ")
    }

    fn rounded(self) -> String {
        figures(self.0)
    }
}

/// All three operations together.
#[derive(Clone, Copy)]
pub struct Seconds(pub f64);

impl Unit for Seconds {
    const NAME: &str = "seconds";

    fn of(milliseconds: Times, _: f64) -> Self {
        Self(milliseconds.iter().sum::<f64>() / 1e3)
    }

    fn exact(self) -> String {
        self.0.to_string()
    }

    fn rounded(self) -> String {
        figure(self.0)
    }
}
