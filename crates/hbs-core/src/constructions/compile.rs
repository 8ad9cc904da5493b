//! How a crate of sets describes its constructions, and has them compiled.
//!
//! A generic `TweakableHash::run` would be compiled again, with all its kernels, in each crate that
//! uses a set. So these macros write one that is not generic for each size of value.

use hbs_lanes::{COMPACT, Family};

use super::formats::{ForVerifier, Format};
use super::setup::Kernels;
use super::sphincs;
use crate::sphincs::hash::MessageHashes;
use crate::tweakable::{Job, Key};

/// The choices that make a SPHINCS+ construction of some hashes.
pub trait Recipe {
    /// How the inputs of PRF, F, H and T are laid out.
    type Format: Format;
    /// PRF_msg and H_msg.
    type Messages: MessageHashes;

    /// The hashes of PRF, F, H and T.
    fn kernels(key: &Key<'_>) -> Kernels<impl Family, impl Family>;
}

/// `TweakableHash::RUN_VERIFIER` on a microcontroller. Anywhere else, a second copy of every kernel
/// would cost more than it saves.
pub fn run_verifier<R: Recipe, const N: usize, const ROBUST: bool>(key: &Key<'_>, job: Job<'_>) {
    if const { COMPACT } {
        sphincs::run::<ForVerifier<R::Format, ROBUST>, N>(&R::kernels(key), ROBUST, key, job);
    }
}

/// Makes a type a SPHINCS+ construction, by a [`Recipe`] for each size of value.
///
/// `robust` says whether it has masks. It may be the type's parameter, and the simple and the
/// robust construction then share their code.
#[doc(hidden)]
#[macro_export]
macro_rules! compile_sphincs {
    ($name:ident $(<$param:ident>)? { dialect: $dialect:ident, robust: $robust:expr, recipes: [] }) => {};
    ($name:ident $(<$param:ident>)? {
        dialect: $dialect:ident,
        robust: $robust:expr,
        recipes: [$n:literal => $recipe:ty $(, $($more:tt)+)?] $(,)?
    }) => {
        const _: () = {
            use $crate::internal::constructions::{COMPACT, Recipe, run_verifier, sphincs};
            use $crate::internal::{Dialect, Job, Key, Runner, SphincsHash, TweakableHash};

            #[inline(never)]
            fn run(key: &Key<'_>, robust: bool, job: Job<'_>) {
                let kernels = <$recipe as Recipe>::kernels(key);
                sphincs::run::<<$recipe as Recipe>::Format, $n>(&kernels, robust, key, job);
            }

            impl$(<const $param: bool>)? TweakableHash<$n> for $name$(<$param>)? {
                fn run(key: &Key<'_>, job: Job<'_>) {
                    run(key, $robust, job);
                }

                const RUN_VERIFIER: Runner = match COMPACT {
                    true => run_verifier::<$recipe, $n, { $robust }>,
                    false => <Self as TweakableHash<$n>>::run,
                };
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

/// Makes a `KeyedHash` an XMSS construction over the same hash in lanes, for each size of value.
#[doc(hidden)]
#[macro_export]
macro_rules! compile_xmss {
    ($name:ident { kernels: $kernels:expr, n: [$($n:literal),*] }) => {$(
        impl $crate::internal::TweakableHash<$n> for $name {
            #[inline(never)]
            fn run(key: &$crate::internal::Key<'_>, job: $crate::internal::Job<'_>) {
                use $crate::internal::constructions::{Kernels, xmss};

                xmss::run::<$n>(&Kernels { values: $kernels, nodes: $kernels }, key, job);
            }
        }

        impl $crate::internal::XmssHash<$n> for $name {
            type Functions = $crate::internal::Rfc8391<Self>;
        }
    )*};
}
