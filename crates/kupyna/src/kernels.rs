//! Kupyna on many messages at once, as the signature schemes use it.

use hbs_lanes::bytes::Swar;
use hbs_lanes::{Cpu, Family, OneLane, Portable, Secrecy, Visitor, dispatch};

use crate::serial::Serial;
use crate::sliced::Sliced;

macro_rules! family {
    ($(#[$doc:meta])* $name:ident, columns: $columns:literal) => {
        $(#[$doc])*
        pub struct $name;

        impl Family for $name {
            fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
                const BLOCK: usize = 8 * $columns;
                // The chains of a verifier keep 16 lanes busy, and would leave half of 32 idle.
                if secrecy == Secrecy::Public {
                    return dispatch!(cpu, visitor, {
                        x86: [Avx2 => |t| Sliced::<Xmm, BLOCK>(t, cpu)],
                        arm: [],
                        portable: Serial::<$columns, { 4 * $columns }>::new(cpu, secrecy),
                    });
                }
                dispatch!(cpu, visitor, {
                    x86: [Avx2 => |t| Sliced::<Ymm, BLOCK>(t, cpu)],
                    arm: [Neon => |t| Sliced::<Q, BLOCK>(t, cpu)],
                    portable: Sliced::<Swar, BLOCK>(Portable, cpu),
                })
            }

            fn serial<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
                visitor.visit(Serial::<$columns, { 4 * $columns }>::new(cpu, secrecy));
            }
        }

        impl OneLane for $name {
            type Kernel = Serial<$columns, { 4 * $columns }>;

            fn kernel(_: &[u8], secrecy: Secrecy) -> Self::Kernel {
                Serial::new(Cpu::detect(), secrecy)
            }
        }
    };
}

family! {
    /// The kernels of Kupyna-256.
    Kupyna256, columns: 8
}
family! {
    /// The kernels of Kupyna-512.
    Kupyna512, columns: 16
}
