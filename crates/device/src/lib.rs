//! The plain verifier of any set but those of HBSS, by its name.
//!
//! That verifier hashes one value at a time, needs no allocator, and reads a signature in pieces. In
//! a constant, the name is looked up while compiling, so the code of no other set is linked. The C
//! library for boot loaders is made of this.
//!
//! ```
//! use hbs_device::{Error, Options, Verifier};
//!
//! const VERIFIER: Verifier = match Verifier::by_name(b"SLH-DSA-SHA2-128s") {
//!     Ok(verifier) => verifier,
//!     Err(cause) => panic!("{}", cause),
//! };
//! let answer = VERIFIER.verify(&[7; 32], &mut b"image", &mut &[0; 7856][..], &Options::new());
//! assert!(matches!(answer, Err(Error::InvalidSignature)));
//! ```

#![no_std]
#![forbid(unsafe_code)]

mod names;

use hbs_core::internal::{LmsShape, Signed, SphincsShape, VerifyPlainly, XmssShape};
pub use hbs_core::{Error, Message, Options, Pieces, SignaturePieces, SignatureSource};

/// The verifier of one set.
#[derive(Clone, Copy)]
pub struct Verifier(Scheme);

#[derive(Clone, Copy)]
enum Scheme {
    Sphincs(SphincsShape, VerifyPlainly<SphincsShape>),
    /// With the number that may start a key, and the size of a key without it.
    Xmss(XmssShape, VerifyPlainly<XmssShape>, u32, usize),
    Lms(LmsShape, VerifyPlainly<LmsShape>),
}

impl Verifier {
    /// Verifies under the bytes that `hbsig export --format raw` writes. An XMSS key may lack its
    /// number, and the key or signature of one LMS tree may be bare.
    #[inline(always)]
    pub fn verify(
        self,
        public_key: &[u8],
        message: &mut dyn Message,
        signature: &mut dyn SignatureSource,
        options: &Options<'_>,
    ) -> Result<(), Error> {
        let signed = Signed { public_key, message, signature, options };
        match self.0 {
            Scheme::Sphincs(shape, verify) => verify(&shape, signed),
            Scheme::Lms(shape, verify) => verify(&shape, signed),
            Scheme::Xmss(shape, verify, number, len) => {
                let rest =
                    public_key.strip_prefix(&number.to_be_bytes()).filter(|rest| rest.len() == len);
                verify(&shape, Signed { public_key: rest.unwrap_or(public_key), ..signed })
            }
        }
    }
}
