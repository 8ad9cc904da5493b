//! A crate's table of named sets.

/// Defines a module for each hash, with the eleven shapes of RFC 8391, and lists them in `SETS`.
///
/// `hash` and `size` are parts of the names. The sets of one tree are numbered from `first_oid` on,
/// and the others from `first_mt_oid` on. `bits` is their strength, and `warning` may be left out.
#[doc(hidden)]
#[macro_export]
macro_rules! xmss_sets {
    (
        family: $family:literal, identifiers: $identifiers:expr, mt_identifiers: $mt_identifiers:expr;
        $($module:ident {
            construction: $construction:ty, n: $n:literal, hash: $hash:literal, size: $size:literal,
            first_oid: $oid:literal, first_mt_oid: $mt_oid:literal,
            standing: $standing:ident, bits: $bits:literal $(, warning: $warning:literal)? $(,)?
        })*
    ) => {
        $(
            #[doc = concat!(
                "`", $family, "-", $hash, "_*_", $size, "`: ", $crate::standing_text!($standing),
                "; ", $bits, " bits." $(, "\n\n**Warning:** ", $warning, ".")?
            )]
            pub mod $module {
                use $crate::internal::Info;
                use $crate::xmss::{Xmss, XmssMt};

                use super::*;

                const ONE: Info = Info {
                    name: "",
                    family: $family,
                    standing: $crate::Standing::$standing,
                    strength: $bits,
                    warning: [$(Some($warning),)? None][0],
                    log_signatures: 64,
                    identifiers: $identifiers,
                };
                const MT: Info = Info { identifiers: $mt_identifiers, ..ONE };

                $crate::xmss_shapes! {
                    family: $family, hash: $hash, size: $size, construction: $construction;
                    H10 = Xmss<$construction, $n, 10, $oid> { info: ONE, kind: "", shape: "10" }
                    H16 = Xmss<$construction, $n, 16, { $oid + 1 }> { info: ONE, kind: "", shape: "16" }
                    H20 = Xmss<$construction, $n, 20, { $oid + 2 }> { info: ONE, kind: "", shape: "20" }
                    H20D2 = XmssMt<$construction, $n, 20, 2, $mt_oid> { info: MT, kind: "MT", shape: "20/2" }
                    H20D4 = XmssMt<$construction, $n, 20, 4, { $mt_oid + 1 }> { info: MT, kind: "MT", shape: "20/4" }
                    H40D2 = XmssMt<$construction, $n, 40, 2, { $mt_oid + 2 }> { info: MT, kind: "MT", shape: "40/2" }
                    H40D4 = XmssMt<$construction, $n, 40, 4, { $mt_oid + 3 }> { info: MT, kind: "MT", shape: "40/4" }
                    H40D8 = XmssMt<$construction, $n, 40, 8, { $mt_oid + 4 }> { info: MT, kind: "MT", shape: "40/8" }
                    H60D3 = XmssMt<$construction, $n, 60, 3, { $mt_oid + 5 }> { info: MT, kind: "MT", shape: "60/3" }
                    H60D6 = XmssMt<$construction, $n, 60, 6, { $mt_oid + 6 }> { info: MT, kind: "MT", shape: "60/6" }
                    H60D12 = XmssMt<$construction, $n, 60, 12, { $mt_oid + 7 }> { info: MT, kind: "MT", shape: "60/12" }
                }
            }
        )*

        #[doc(hidden)]
        pub static SETS: &[&[$crate::internal::Named<&$crate::internal::XmssScheme>]] =
            &[$($module::SETS),*];

        /// The plain verifier of each module. Unlike `SETS`, it is compiled only where it is used.
        #[doc(hidden)]
        pub const PLAIN: &[$crate::internal::VerifyPlainly<$crate::internal::XmssShape>] =
            &[$(<$module::H10 as $crate::xmss::XmssSet>::PLAIN),*];
    };
}

/// Defines the aliases of one module of `xmss_sets!`, gives each its name, and lists them.
#[doc(hidden)]
#[macro_export]
macro_rules! xmss_shapes {
    (
        family: $family:literal, hash: $hash:literal, size: $size:literal,
        construction: $construction:ty;
        $($alias:ident = $set:ty { info: $info:ident, kind: $kind:literal, shape: $shape:literal })*
    ) => {
        $(
            #[doc = concat!("`", $family, $kind, "-", $hash, "_", $shape, "_", $size, "`.")]
            pub type $alias = $set;

            impl $crate::internal::Names<$alias> for $construction {
                const INFO: $crate::internal::Info = $crate::internal::Info {
                    name: concat!($family, $kind, "-", $hash, "_", $shape, "_", $size),
                    ..$info
                };
            }
        )*

        pub(super) const SETS: &[$crate::internal::Named<&$crate::internal::XmssScheme>] = &[$(
            $crate::internal::Named {
                info: <$construction as $crate::internal::Names<$alias>>::INFO,
                scheme: <$alias as $crate::xmss::XmssSet>::SCHEME,
            },
        )*];
    };
}
