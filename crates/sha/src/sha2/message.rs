//! The hashes of one long message. A host takes the crate `sha2`, whose kernels are made for that.
//! A microcontroller takes the kernel that it has anyway, and so links SHA-2 only once.

cfg_select! {
    any(hbs_compact, all(target_os = "none", target_pointer_width = "32")) => {
        use hbs_lanes::{Lanes, Portable, Scalar32, Scalar64, digest_type};

        use super::sliced::Sliced;

        digest_type! {
            /// SHA-256 with the traits of `digest`.
            MessageSha256(Sliced<Lanes<Scalar32, 4>> = |_| Sliced(Portable)),
            output: U32, block: U64
        }
        digest_type! {
            /// SHA-512 with the traits of `digest`.
            MessageSha512(Sliced<Lanes<Scalar64, 8>> = |_| Sliced(Portable)),
            output: U64, block: U128
        }
    }
    _ => {
        pub use sha2::{Sha256 as MessageSha256, Sha512 as MessageSha512};
    }
}
