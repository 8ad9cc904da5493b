//! Issues a self-signed SLH-DSA certificate with `x509-cert`, and prints it as PEM.
//!
//! ```text
//! cargo run --release -p hbsig --example certificate > root.pem
//! openssl verify -check_ss_sig -CAfile root.pem root.pem
//! ```
//!
//! The key is thrown away. A real issuer would take its own from `KeyFile::open`.

use std::time::Duration;

use hbsig::signature::Keypair;
use hbsig::{Encoding, Options, SecretKey, Settings};
use x509_cert::builder::profile::cabf::Root;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::asn1::BitString;
use x509_cert::der::{Decode, Document, EncodePem, pem::LineEnding};
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::{
    self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier, EncodePublicKey,
    SubjectPublicKeyInfoOwned,
};
use x509_cert::time::Validity;

const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// What the builder asks about an issuer, all of which its public key tells.
#[derive(Clone)]
struct Issuer(SubjectPublicKeyInfoOwned);

impl Keypair for Issuer {
    type VerifyingKey = Self;

    fn verifying_key(&self) -> Self {
        self.clone()
    }
}

impl EncodePublicKey for Issuer {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        Ok(Document::encode_msg(&self.0)?)
    }
}

impl DynSignatureAlgorithmIdentifier for Issuer {
    /// RFC 9909 gives a key and its signatures one identifier.
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        Ok(self.0.algorithm.clone())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let key = SecretKey::generate(&"SLH-DSA-SHA2-128s".parse()?, &Settings::new())?;
    let public = SubjectPublicKeyInfoOwned::from_der(&key.public_key()?.encode(Encoding::Der)?)?;
    let issuer = Issuer(public.clone());

    let profile = Root::new(false, "CN=Example root,O=Example,C=US".parse()?)?;
    let mut builder = CertificateBuilder::new(
        profile,
        SerialNumber::from(1u32),
        Validity::from_now(YEAR)?,
        public,
    )?;

    // A certificate is signed whole, with the empty context.
    let body = builder.finalize(&issuer)?;
    let signature = key.into_signer()?.sign(&body[..], &Options::new())?;
    let certificate = builder.assemble(BitString::from_bytes(&signature)?, &issuer)?;
    print!("{}", certificate.to_pem(LineEnding::LF)?);
    Ok(())
}
