//! A crate's table of named sets.

/// Defines an alias for each set, gives it its name, and lists them all in `SETS`.
///
/// `bits` is the strength of a set. Its `log_signatures`, `warning` and `identifiers` may be left out.
#[doc(hidden)]
#[macro_export]
macro_rules! sphincs_sets {
    (
        family: $family:literal;
        $($alias:ident = $($size:ident)::+<$construction:ty> {
            name: $name:literal, standing: $standing:ident, bits: $bits:literal
            $(, log_signatures: $log_signatures:literal)?
            $(, warning: $warning:expr)? $(, identifiers: $identifiers:expr)? $(,)?
        })*
    ) => {
        $(
            #[doc = concat!(
                "`", $name, "`: ", $crate::standing_text!($standing), "; ", $bits, " bits."
                $(, "\n\n**Warning:** ", $warning, ".")?
            )]
            pub type $alias = $($size)::+<$construction>;

            impl $crate::internal::Names<$alias> for $construction {
                const INFO: $crate::internal::Info = $crate::internal::Info {
                    name: $name,
                    family: $family,
                    standing: $crate::Standing::$standing,
                    strength: $bits,
                    warning: [$(Some($warning),)? None][0],
                    log_signatures: [$($log_signatures,)? 64][0],
                    identifiers: [$($identifiers,)? $crate::internal::Identifiers::None][0],
                };
            }
        )*

        #[doc(hidden)]
        pub static SETS: &[$crate::internal::Named<&$crate::internal::SphincsScheme>] = &[$(
            $crate::internal::Named {
                info: <$construction as $crate::internal::Names<$alias>>::INFO,
                scheme: <$alias as $crate::sphincs::SphincsSet>::SCHEME,
            },
        )*];

        /// The plain verifier of each of `SETS`. Unlike those, it is compiled only where it is used.
        #[doc(hidden)]
        pub const PLAIN: &[$crate::internal::VerifyPlainly<$crate::internal::SphincsShape>] =
            &[$(<$alias as $crate::sphincs::SphincsSet>::PLAIN),*];
    };
}
