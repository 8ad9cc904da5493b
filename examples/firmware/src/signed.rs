//! The chosen set, and an image that was signed with it.
//!
//! `tests/portability/examples/sign_firmware.rs` writes the files.

use library::ParameterSet;

macro_rules! choose {
    ($feature:literal, $library:ident, $set:ty) => {
        #[cfg(feature = $feature)]
        pub use $library as library;

        #[cfg(feature = $feature)]
        pub type Set = $set;

        #[cfg(feature = $feature)]
        #[unsafe(link_section = ".signed")]
        pub static PUBLIC_KEY: [u8; Set::PUBLIC_KEY_BYTES] =
            *include_bytes!(concat!("../signed/", $feature, ".key"));

        #[cfg(feature = $feature)]
        #[unsafe(link_section = ".signed")]
        pub static SIGNATURE: [u8; Set::SIGNATURE_BYTES] =
            *include_bytes!(concat!("../signed/", $feature, ".sig"));
    };
}
choose!("ascon-sign", ascon_sign, ascon_sign::AsconSign128sSimple);
choose!("k-xmss", k_xmss, k_xmss::lsh_256::H10);
choose!("lms", hbs_standard, hbs_standard::lms::sha256_m32::H10W4);
choose!("xmss", hbs_standard, hbs_standard::xmss::sha2_256::H10);
choose!("slh-dsa", hbs_standard, hbs_standard::slh_dsa::Sha2_128s);

#[cfg(not(any(feature = "ascon-sign", feature = "k-xmss", feature = "lms", feature = "slh-dsa", feature = "xmss")))]
compile_error!("choose one of the features ascon-sign, k-xmss, lms, slh-dsa and xmss");

#[unsafe(link_section = ".signed")]
pub static IMAGE: [u8; 3000] = *include_bytes!("../signed/image.bin");
