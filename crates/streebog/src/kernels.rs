//! Streebog on many messages at once, and on one.

use hbs_lanes::{Cpu, Family, OneLane, Secrecy, Visitor, digest_type, dispatch};

use crate::serial::Serial;

macro_rules! family {
    ($(#[$doc:meta])* $name:ident, output: $output:literal) => {
        $(#[$doc])*
        pub struct $name;

        impl Family for $name {
            fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
                // The chains of a verifier keep 16 lanes busy, and would leave half of 32 idle.
                if secrecy == Secrecy::Public {
                    return dispatch!(cpu, visitor, {
                        x86: [Avx2 => |t| crate::vector::sliced::Sliced::<Xmm, $output>::new(t, cpu)],
                        arm: [],
                        portable: Serial::<$output>::new(cpu, secrecy),
                    });
                }
                dispatch!(cpu, visitor, {
                    x86: [Avx2 => |t| crate::vector::sliced::Sliced::<Ymm, $output>::new(t, cpu)],
                    arm: [Neon => |t| crate::vector::sliced::Sliced::<Q, $output>::new(t, cpu)],
                    portable: Serial::<$output>::new(cpu, secrecy),
                })
            }

            fn serial<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
                visitor.visit(Serial::<$output>::new(cpu, secrecy));
            }
        }

        impl OneLane for $name {
            type Kernel = Serial<$output>;

            fn kernel(_: &[u8], secrecy: Secrecy) -> Self::Kernel {
                Serial::new(Cpu::detect(), secrecy)
            }
        }
    };
}

family! {
    /// The kernels of Streebog-256.
    Streebog256, output: 32
}
family! {
    /// The kernels of Streebog-512.
    Streebog512, output: 64
}

digest_type! {
    /// Streebog-256 in constant time.
    SecretStreebog256(Serial<32> = Serial::secret), output: U32, block: U64
}
digest_type! {
    /// Streebog-512 in constant time.
    SecretStreebog512(Serial<64> = Serial::secret), output: U64, block: U64
}
digest_type! {
    /// Streebog-256 by the fastest kernel, which may look up tables by the bytes of the message.
    PublicStreebog256(Serial<32> = Serial::public), output: U32, block: U64
}
digest_type! {
    /// Streebog-512 by the fastest kernel, which may look up tables by the bytes of the message.
    PublicStreebog512(Serial<64> = Serial::public), output: U64, block: U64
}
