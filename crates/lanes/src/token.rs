//! Proofs that CPU features exist.

use crate::Cpu;

pub trait Sealed {}

/// A value of no size that exists only if the processor has a certain set of features.
pub trait Token: Copy + Send + Sync + Sealed + 'static {
    /// The token, if `cpu` allows its features.
    fn new(cpu: Cpu) -> Option<Self>;

    /// Calls `f` with the features enabled.
    ///
    /// `f` and all that it calls on registers must be `#[inline(always)]`. Otherwise the result
    /// is right, but each instruction becomes a call. The operations on registers are so marked
    /// only without debug assertions: unoptimised, inlining them all makes frames of a megabyte.
    fn run<T>(self, f: impl FnOnce() -> T) -> T;
}

/// No feature.
#[derive(Clone, Copy)]
pub struct Portable;

impl Sealed for Portable {}

impl Token for Portable {
    fn new(_: Cpu) -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn run<T>(self, f: impl FnOnce() -> T) -> T {
        f()
    }
}

/// Aligns the caller's frame for values of `T`. A kernel that runs out of registers calls this.
///
/// The compiler aligns a frame for its variables, but not for the registers that it spills there.
/// Those would then straddle cache lines.
#[inline(always)]
pub fn align_spills<T>() {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    if const { align_of::<T>() > 16 } {
        let anchor = core::mem::MaybeUninit::<T>::uninit();
        // SAFETY: there is no instruction, so nothing is read or changed.
        unsafe {
            core::arch::asm!(
                "/* {} */",
                in(reg) anchor.as_ptr().expose_provenance(),
                options(nomem, nostack, preserves_flags),
            );
        }
    }
}

/// Defines a token. `$backend` and `$feature` must between them imply all of `$enable`.
#[allow(unused_macros)]
macro_rules! token {
    ($(#[$doc:meta])* $name:ident: $backend:ident $(+ $feature:ident)* => $enable:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(());

        impl $crate::token::Sealed for $name {}

        impl $crate::Token for $name {
            #[inline]
            fn new(cpu: $crate::Cpu) -> Option<Self> {
                let bits = $crate::Backend::$backend.bits() $(| $crate::Feature::$feature.bit())*;
                cpu.includes(bits).then_some(Self(()))
            }

            #[inline(always)]
            fn run<T>(self, f: impl FnOnce() -> T) -> T {
                #[target_feature(enable = $enable)]
                fn enter<T>(f: impl FnOnce() -> T) -> T {
                    f()
                }
                // SAFETY: only `new` makes a token, and a `Cpu` names only detected features.
                unsafe { enter(f) }
            }
        }
    };
}
#[allow(unused_imports)]
pub(crate) use token;

/// Hands `$visitor` the kernel of the first token that `$cpu` allows, and returns.
///
/// ```text
/// dispatch!(cpu, visitor, {
///     x86: [Avx512 => |t| Kernel::<Zmm>(t), Avx2 => |t| Kernel::<Ymm>(t)],
///     arm: [Neon => |t| Kernel::<Q>(t)],
///     portable: Kernel::<Scalar32>(Portable),
/// })
/// ```
#[macro_export]
macro_rules! dispatch {
    ($cpu:expr, $visitor:expr, {
        x86: [$($x_token:ident => |$x:pat_param| $x_kernel:expr),* $(,)?],
        arm: [$($a_token:ident => |$a:pat_param| $a_kernel:expr),* $(,)?],
        portable: $portable:expr $(,)?
    }) => {{
        let _ = $cpu;
        $crate::on_x86! {$(
            if let Some($x) = <$crate::x86::$x_token as $crate::Token>::new($cpu) {
                #[allow(unused_imports)]
                use $crate::x86::*;
                return $visitor.visit($x_kernel);
            }
        )*}
        $crate::on_arm! {$(
            if let Some($a) = <$crate::arm::$a_token as $crate::Token>::new($cpu) {
                #[allow(unused_imports)]
                use $crate::arm::*;
                return $visitor.visit($a_kernel);
            }
        )*}
        $visitor.visit($portable)
    }};
}
