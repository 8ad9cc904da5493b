//! Issues a self-signed SLH-DSA certificate with `x509-cert`, and prints it as PEM.
//!
//! ```text
//! cargo run --release -p hbsig --example certificate > root.pem
//! openssl verify -check_ss_sig -CAfile root.pem root.pem
//! ```
//!
//! The key is thrown away. A real issuer would take its own from `KeyFile::open`.

use std::time::Duration;

use hbsig::{SecretKey, Settings, Signature};
use x509_cert::builder::profile::cabf::Root;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::{EncodePem, pem::LineEnding};
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::SubjectPublicKeyInfoOwned;
use x509_cert::time::Validity;

const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let key = SecretKey::generate(&"SLH-DSA-SHA2-128s".parse()?, &Settings::new())?;
    let issuer = key.into_signer()?;

    let builder = CertificateBuilder::new(
        Root::new(false, "CN=Example root,O=Example,C=US".parse()?)?,
        SerialNumber::from(1u32),
        Validity::from_now(YEAR)?,
        SubjectPublicKeyInfoOwned::from_key(&issuer.public_key()?)?,
    )?;
    let certificate = builder.build::<_, Signature>(&issuer)?;
    print!("{}", certificate.to_pem(LineEnding::LF)?);
    Ok(())
}
