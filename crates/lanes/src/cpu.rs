//! What the processor offers, and which part of it to use.

use core::fmt;

/// An instruction set for which every hash has a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Plain integer code, for any processor.
    Portable,
    /// x86-64 with AVX2, BMI1 and BMI2.
    Avx2,
    /// x86-64 with AVX-512 F, BW, DQ and VL.
    Avx512,
    /// 64-bit ARM.
    Neon,
}

impl Backend {
    /// Every backend, whether or not this processor runs it. Later ones are preferred.
    pub const ALL: &[Self] = &[Self::Portable, Self::Avx2, Self::Avx512, Self::Neon];

    /// The name in lower case, such as `avx2`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }

    pub(crate) const fn bits(self) -> u8 {
        match self {
            Self::Portable => 0,
            Self::Avx2 => 0b001,
            Self::Avx512 => 0b011,
            Self::Neon => 0b100,
        }
    }

    /// The features that some kernel of this backend uses.
    const fn features(self) -> &'static [Feature] {
        use Feature::*;
        match self {
            Self::Portable => &[],
            Self::Avx2 => &[Sha2, Aes, Vaes],
            Self::Avx512 => &[Sha2, Aes, Vaes, Gfni],
            Self::Neon => &[Sha2, Sha3, Aes],
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Instructions that some processors add to a backend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// SHA-NI, or the SHA-256 instructions of ARM.
    Sha2,
    /// The SHA-3 instructions of ARM.
    Sha3,
    /// AES-NI, or the AES instructions of ARM.
    Aes,
    /// AES on wide x86 registers.
    Vaes,
    /// GFNI together with the byte permutes of AVX-512 VBMI.
    Gfni,
}

impl Feature {
    pub(crate) const fn bit(self) -> u8 {
        0b1000 << self as u8
    }

    const fn name(self) -> &'static str {
        ["sha2", "sha3", "aes", "vaes", "gfni"][self as usize]
    }
}

/// A backend and its features. A value never names more than this processor has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cpu(u8);

impl Cpu {
    /// No SIMD at all.
    pub const PORTABLE: Self = Self(0);

    /// The best that this processor offers. It is asked once, and the answer is kept.
    pub fn detect() -> Self {
        let preferred = Backend::ALL.iter().rev().find_map(|&backend| Self::of(backend));
        preferred.unwrap_or(Self::PORTABLE)
    }

    /// `backend` with the features that serve it on this processor, or `None` if it cannot run here.
    pub fn of(backend: Backend) -> Option<Self> {
        // Arm's own cores run the SHA-3 instructions on one port of four, and do better without.
        let is_apple = cfg!(target_vendor = "apple");
        Self::whole(backend).map(|cpu| if is_apple { cpu } else { cpu.without(Feature::Sha3) })
    }

    fn whole(backend: Backend) -> Option<Self> {
        let present = Self(present());
        let usable = backend.features().iter().fold(backend.bits(), |bits, f| bits | f.bit());
        present.includes(backend.bits()).then_some(Self(present.0 & usable))
    }

    /// Each backend that runs here, with all its features and then with fewer and fewer.
    /// Between them these reach every kernel that this processor can run.
    pub fn all() -> impl Iterator<Item = Self> {
        let fewer = |cpu: &Self| {
            // VAES hides the kernels of AES-NI, and `of` may leave out SHA-3.
            let next = match cpu.backend() {
                Backend::Avx2 if cpu.has(Feature::Vaes) => cpu.without(Feature::Vaes),
                Backend::Neon if cpu.has(Feature::Sha3) => cpu.without(Feature::Sha3),
                backend => Self(backend.bits()),
            };
            (next != *cpu).then_some(next)
        };
        Backend::ALL.iter().flat_map(move |&b| core::iter::successors(Self::whole(b), fewer))
    }

    /// The same choice, less one feature.
    #[must_use]
    pub const fn without(self, feature: Feature) -> Self {
        Self(self.0 & !feature.bit())
    }

    /// Whether kernels may use `feature`.
    pub const fn has(self, feature: Feature) -> bool {
        self.includes(feature.bit())
    }

    /// The backend of this choice.
    pub fn backend(self) -> Backend {
        let best = Backend::ALL.iter().rev().find(|backend| self.includes(backend.bits()));
        *best.unwrap_or(&Backend::Portable)
    }

    pub(crate) const fn includes(self, bits: u8) -> bool {
        self.0 & bits == bits
    }
}

#[allow(unreachable_code)]
fn present() -> u8 {
    crate::on_x86! { return crate::x86::present(); }
    crate::on_arm! { return crate::arm::present(); }
    0
}

impl Default for Cpu {
    fn default() -> Self {
        Self::detect()
    }
}

/// Such as `avx2+sha2+aes`.
impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.backend().name())?;
        let mut features = self.backend().features().iter().filter(|&&feature| self.has(feature));
        features.try_for_each(|feature| write!(f, "+{}", feature.name()))
    }
}

impl fmt::Debug for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cpu({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_stay_within_the_processor() {
        assert_eq!(Cpu::all().next(), Some(Cpu::PORTABLE));
        assert!(Cpu::all().any(|cpu| cpu == Cpu::detect()));
        assert!(Cpu::all().all(|cpu| Cpu(present()).includes(cpu.0)));
        assert!(Cpu::of(Backend::Avx2).is_none() || Cpu::of(Backend::Neon).is_none());
    }

    #[test]
    fn each_backend_also_appears_bare() {
        for cpu in Backend::ALL.iter().filter_map(|&backend| Cpu::of(backend)) {
            assert!(Cpu::all().any(|other| other.0 == cpu.backend().bits()));
        }
    }
}
