//! How a crate of sets describes its constructions, and has them compiled.
//!
//! A generic `TweakableHash::with_lanes` would be compiled again, with all its kernels, in each crate
//! that uses a set. So these macros write one that is not generic for each size of value.

use hbs_lanes::Family;

use super::formats::Format;
use super::lanes::Kernels;
use super::scheduler::Seeds;
use super::sphincs::MessageHashes;

/// The choices that make a SPHINCS+ construction of some hashes, in lanes.
pub trait Recipe {
    /// How the inputs of PRF, F, H and T are laid out.
    type Format: Format;
    /// PRF_msg and H_msg.
    type Messages: MessageHashes;

    /// The hashes of PRF, F, H and T.
    fn kernels(seeds: &Seeds<'_>) -> Kernels<impl Family, impl Family>;
}

/// Writes the methods of `TweakableHash` on one value, for a struct whose only field has them.
#[doc(hidden)]
#[macro_export]
macro_rules! forward_to_plain {
    ($n:expr $(, $check:expr)?) => {
        #[inline(always)]
        fn new(pk_seed: &[u8; $n]) -> Self {
            $($check;)?
            Self($crate::TweakableHash::new(pk_seed))
        }

        #[inline(always)]
        fn for_verifier(pk_seed: &[u8; $n]) -> Self {
            Self($crate::TweakableHash::for_verifier(pk_seed))
        }

        #[inline(always)]
        fn prf(&self, address: $crate::Address, sk_seed: &[u8; $n]) -> [u8; $n] {
            self.0.prf(address, sk_seed)
        }

        #[inline(always)]
        fn f(&self, address: $crate::Address, value: &[u8; $n]) -> [u8; $n] {
            self.0.f(address, value)
        }

        #[inline(always)]
        fn h(&self, address: $crate::Address, children: &[[u8; $n]; 2]) -> [u8; $n] {
            self.0.h(address, children)
        }

        #[inline(always)]
        fn t(
            &self,
            address: $crate::Address,
            count: usize,
            value: impl FnMut(usize, &mut [u8; $n]),
        ) -> [u8; $n] {
            self.0.t(address, count, value)
        }

        #[inline(always)]
        fn chain(&self, address: $crate::Address, value: &mut [u8; $n], steps: u8) {
            self.0.chain(address, value, steps);
        }
    };
}

/// Makes a struct, whose field is the plain construction, a SPHINCS+ construction in lanes too, by a
/// [`Recipe`] for each size of value.
///
/// `robust` says whether it has masks. It may be the type's parameter, and the simple and the
/// robust construction then share their code.
#[doc(hidden)]
#[macro_export]
macro_rules! compile_sphincs {
    ($name:ident $(<$param:ident>)? { dialect: $dialect:ident, robust: $robust:expr, recipes: [] }) => {
        impl$(<const $param: bool>)? core::fmt::Debug for $name$(<$param>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(stringify!($name))
            }
        }
    };
    ($name:ident $(<$param:ident>)? {
        dialect: $dialect:ident,
        robust: $robust:expr,
        recipes: [$n:literal => $recipe:ty $(, $($more:tt)+)?] $(,)?
    }) => {
        const _: () = {
            use $crate::hazmat::{Job, Seeds};
            use $crate::internal::hash::{Recipe, lanes::sphincs};
            use $crate::sphincs::{Dialect, SphincsHash};

            #[inline(never)]
            fn run(seeds: &Seeds<'_>, robust: bool, job: Job<'_>) {
                let kernels = <$recipe as Recipe>::kernels(seeds);
                sphincs::run::<<$recipe as Recipe>::Format, $n>(&kernels, robust, seeds, job);
            }

            impl$(<const $param: bool>)? $crate::TweakableHash<$n> for $name$(<$param>)? {
                $crate::forward_to_plain!($n);

                fn with_lanes(seeds: &Seeds<'_>, job: Job<'_>) {
                    run(seeds, $robust, job);
                }
            }

            impl$(<const $param: bool>)? SphincsHash<$n> for $name$(<$param>)? {
                const DIALECT: Dialect = Dialect::$dialect;
                type Messages = <$recipe as Recipe>::Messages;
            }
        };
        $crate::compile_sphincs!($name $(<$param>)? {
            dialect: $dialect, robust: $robust, recipes: [$($($more)+)?]
        });
    };
}

/// The same for a `KeyedHash` and XMSS.
#[doc(hidden)]
#[macro_export]
macro_rules! compile_xmss {
    ($name:ident { kernels: $kernels:expr, n: [$($n:literal),*] }) => {
        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(stringify!($name))
            }
        }

        $(impl $crate::TweakableHash<$n> for $name {
            $crate::forward_to_plain!($n);

            #[inline(never)]
            fn with_lanes(seeds: &$crate::hazmat::Seeds<'_>, job: $crate::hazmat::Job<'_>) {
                use $crate::internal::hash::lanes::{Kernels, xmss};

                xmss::run::<$n>(&Kernels { values: $kernels, nodes: $kernels }, seeds, job);
            }
        }

        impl $crate::xmss::XmssHash<$n> for $name {
            type Functions = $crate::internal::Rfc8391<Self>;
        })*
    };
}
