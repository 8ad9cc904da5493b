//! SHA-256 and SHA-512 (FIPS 180-4), and the choice among their kernels.

mod library;
mod native;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod race;
pub mod single;
mod sliced;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod split;

use hbs_lanes::{
    Cpu, Family, Lanes, OneLane, Portable, Scalar32, Scalar64, Secrecy, Visitor, dispatch, on_x86,
};

use single::Single;
use sliced::Sliced;
#[allow(unused_imports, reason = "only targets with SIMD have these kernels")]
use {library::Library, native::Native};

/// Two registers of AVX-512 side by side do a little more than two in turn, if few lanes are idle.
#[allow(dead_code, reason = "only x86 has these registers")]
const FOR_TWO_STREAMS: usize = 192;

/// The kernels of SHA-256.
pub struct Sha256;

impl Family for Sha256 {
    fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        on_x86! {
            use hbs_lanes::{Token, x86::{Avx512, ShaNi, Xmm, Zmm}};
            match (Avx512::new(cpu), ShaNi::new(cpu)) {
                (Some(token), _) if visitor.has_chains(FOR_TWO_STREAMS, secrecy) => {
                    return visitor.visit(Sliced::<Lanes<[Zmm; 2], 4>>(token));
                }
                (None, Some(token)) if race::native_wins(cpu) => {
                    return visitor.visit(Native::<Xmm<ShaNi>, 8>(token));
                }
                _ => {}
            }
        }
        let _ = secrecy;
        dispatch!(cpu, visitor, {
            x86: [
                Avx512 => |t| Sliced::<Lanes<Zmm, 4>>(t),
                Avx2 => |t| Sliced::<Lanes<Ymm, 4>>(t),
            ],
            arm: [
                NeonSha2 => |t| Native::<Q<NeonSha2>, 4>(t),
                Neon => |t| Sliced::<Lanes<Q, 4>>(t),
            ],
            portable: Sliced::<Lanes<Scalar32, 4>>(Portable),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [ShaNi => |t| Native::<Xmm<ShaNi>, 1>(t)],
            arm: [NeonSha2 => |t| Native::<Q<NeonSha2>, 1>(t)],
            portable: Sliced::<Lanes<Scalar32, 4>>(Portable),
        })
    }
}

/// The kernels of SHA-512.
pub struct Sha512;

impl Family for Sha512 {
    fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        on_x86! {
            use hbs_lanes::{Token, x86::{Avx512, Zmm}};
            if let Some(token) = Avx512::new(cpu).filter(|_| visitor.has_chains(FOR_TWO_STREAMS, secrecy)) {
                return visitor.visit(Sliced::<Lanes<[Zmm; 2], 8>>(token));
            }
        }
        let _ = secrecy;
        dispatch!(cpu, visitor, {
            x86: [Avx512 => |t| Sliced::<Lanes<Zmm, 8>>(t), Avx2 => |t| Sliced::<Lanes<Ymm, 8>>(t)],
            arm: [Neon => |_| Library],
            portable: Sliced::<Lanes<Scalar64, 8>>(Portable),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [Avx512 => |t| split::Split::<Xmm<Avx512>>(t), Avx2 => |t| split::Split::<Xmm>(t)],
            arm: [Neon => |_| Library],
            portable: Sliced::<Lanes<Scalar64, 8>>(Portable),
        })
    }
}

impl OneLane for Sha256 {
    type Kernel = Single<Lanes<Scalar32, 4>>;

    fn kernel(_: &[u8], _: Secrecy) -> Self::Kernel {
        Single(core::marker::PhantomData)
    }
}

impl OneLane for Sha512 {
    type Kernel = Single<Lanes<Scalar64, 8>>;

    fn kernel(_: &[u8], _: Secrecy) -> Self::Kernel {
        Single(core::marker::PhantomData)
    }
}
