//! Other Rust libraries. Each function gives `None` for a set that is not compared.

use pqcrypto_traits::sign::DetachedSignature;
use purecrypto::{lms, slhdsa, xmss};

use crate::{SEED, Subject};

struct PureSlhDsa(slhdsa::PrivateKey, slhdsa::PublicKey);

impl PureSlhDsa {
    fn new(set: slhdsa::ParamSet, n: usize) -> Self {
        let (secret, public) =
            slhdsa::PrivateKey::from_seeds(set, &SEED[..n], &SEED[..n], &SEED[..n]);
        Self(secret, public)
    }
}

impl Subject for PureSlhDsa {
    fn keygen(&mut self) {
        *self = Self::new(self.1.parameter_set(), self.1.to_bytes().len() / 2);
    }

    fn sign(&mut self, message: &[u8]) -> Vec<u8> {
        self.0.sign_deterministic(message, b"").expect("no context")
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        self.1.verify(signature, message, b"")
    }
}

struct PureXmss(xmss::XmssPrivateKey, xmss::XmssPublicKey);

impl PureXmss {
    fn new() -> Self {
        let secret = xmss::XmssPrivateKey::from_seed(xmss::XmssParamSet::Sha2_10_256, &SEED[..96]);
        let public = secret.public_key();
        Self(secret, public)
    }
}

impl Subject for PureXmss {
    fn keygen(&mut self) {
        *self = Self::new();
    }

    fn remaining(&self) -> u64 {
        self.0.remaining()
    }

    fn sign(&mut self, message: &[u8]) -> Vec<u8> {
        self.0.sign(message).expect("an index is left")
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        self.1.verify(message, signature)
    }
}

struct PureLms(lms::LmsPrivateKey, lms::LmsPublicKey);

impl PureLms {
    fn new(width: lms::LmotsType) -> Self {
        let secret =
            lms::LmsPrivateKey::from_seed(lms::LmsType::Sha256M32H10, width, &[1; 16], &[2; 32]);
        let public = secret.public_key();
        Self(secret, public)
    }
}

/// That crate draws C at random. This gives it bytes at no cost, so that only its hashes are timed.
struct Constant;

impl purecrypto::rng::RngCore for Constant {
    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        bytes.fill(1);
    }
}

impl Subject for PureLms {
    fn keygen(&mut self) {
        *self = Self::new(self.0.ots_type());
    }

    fn remaining(&self) -> u64 {
        self.0.remaining()
    }

    fn sign(&mut self, message: &[u8]) -> Vec<u8> {
        self.0.sign(&mut Constant, message).expect("an index is left")
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        self.1.verify(message, signature)
    }
}

/// The crate `purecrypto`.
pub fn purecrypto(name: &str) -> Option<Box<dyn Subject>> {
    use slhdsa::ParamSet::*;
    let (set, n) = match name {
        "SLH-DSA-SHA2-128s" => (Sha2_128s, 16),
        "SLH-DSA-SHA2-128f" => (Sha2_128f, 16),
        "SLH-DSA-SHA2-256f" => (Sha2_256f, 32),
        "SLH-DSA-SHAKE-128s" => (Shake_128s, 16),
        "SLH-DSA-SHAKE-128f" => (Shake_128f, 16),
        "XMSS-SHA2_10_256" => return Some(Box::new(PureXmss::new())),
        "LMS-SHA256_M32_H10_W4" => {
            return Some(Box::new(PureLms::new(lms::LmotsType::Sha256N32W4)));
        }
        "LMS-SHA256_M32_H10_W8" => {
            return Some(Box::new(PureLms::new(lms::LmotsType::Sha256N32W8)));
        }
        _ => return None,
    };
    Some(Box::new(PureSlhDsa::new(set, n)))
}

struct RustCrypto<P: slh_dsa::ParameterSet>(slh_dsa::SigningKey<P>, usize);

impl<P: slh_dsa::ParameterSet> RustCrypto<P> {
    fn new(n: usize) -> Self {
        Self(slh_dsa::SigningKey::slh_keygen_internal(&SEED[..n], &SEED[..n], &SEED[..n]), n)
    }
}

impl<P: slh_dsa::ParameterSet> Subject for RustCrypto<P> {
    fn keygen(&mut self) {
        *self = Self::new(self.1);
    }

    fn sign(&mut self, message: &[u8]) -> Vec<u8> {
        self.0.try_sign_with_context(message, b"", None).expect("no context").to_vec()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        let key: &slh_dsa::VerifyingKey<P> = self.0.as_ref();
        signature.try_into().and_then(|s| key.try_verify_with_context(message, b"", &s)).is_ok()
    }
}

/// The crate `slh-dsa`.
pub fn slh_dsa(name: &str) -> Option<Box<dyn Subject>> {
    Some(match name {
        "SLH-DSA-SHA2-128s" => Box::new(RustCrypto::<slh_dsa::Sha2_128s>::new(16)),
        "SLH-DSA-SHA2-128f" => Box::new(RustCrypto::<slh_dsa::Sha2_128f>::new(16)),
        "SLH-DSA-SHA2-256f" => Box::new(RustCrypto::<slh_dsa::Sha2_256f>::new(32)),
        "SLH-DSA-SHAKE-128s" => Box::new(RustCrypto::<slh_dsa::Shake128s>::new(16)),
        "SLH-DSA-SHAKE-128f" => Box::new(RustCrypto::<slh_dsa::Shake128f>::new(16)),
        _ => return None,
    })
}

/// The crate `pqcrypto-sphincsplus`: SPHINCS+ 3.1, which does the work of SLH-DSA with other bytes.
pub fn pqcrypto(name: &str) -> Option<Box<dyn Subject>> {
    macro_rules! subject {
        ($module:ident) => {{
            use pqcrypto_sphincsplus::$module::*;
            struct Keys((PublicKey, SecretKey));
            impl Subject for Keys {
                fn keygen(&mut self) {
                    self.0 = keypair();
                }

                fn sign(&mut self, message: &[u8]) -> Vec<u8> {
                    detached_sign(message, &self.0.1).as_bytes().to_vec()
                }

                fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
                    let signature = pqcrypto_traits::sign::DetachedSignature::from_bytes(signature);
                    signature
                        .is_ok_and(|s| verify_detached_signature(&s, message, &self.0.0).is_ok())
                }
            }
            Box::new(Keys(keypair()))
        }};
    }
    Some(match name {
        "SLH-DSA-SHA2-128s" => subject!(sphincssha2128ssimple),
        "SLH-DSA-SHA2-128f" => subject!(sphincssha2128fsimple),
        "SLH-DSA-SHA2-256f" => subject!(sphincssha2256fsimple),
        "SLH-DSA-SHAKE-128s" => subject!(sphincsshake128ssimple),
        "SLH-DSA-SHAKE-128f" => subject!(sphincsshake128fsimple),
        _ => return None,
    })
}
