//! Issues a root certificate, and one under it for a signing key, with `x509-cert`. It prints the
//! chain as PEM, the signer's first.
//!
//! ```text
//! cargo run --release -p hbsig --example certificate -- root.key signer.pub > chain.pem
//! ```
//!
//! The root may be of LMS, under which OpenSSL cannot issue, and then spends two indices. With no
//! arguments, it makes a root of SLH-DSA, prints that alone, and throws its key away.

use std::time::Duration;

use hbsig::{KeyFile, PublicKey, SecretKey, Settings, Signature, Signer};
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{self, Builder, CertificateBuilder};
use x509_cert::certificate::TbsCertificate;
use x509_cert::der::{EncodePem, pem::LineEnding};
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, KeyUsage, KeyUsages, SubjectKeyIdentifier,
};
use x509_cert::ext::{Extension, ToExtension};
use x509_cert::name::Name;
use x509_cert::spki::{SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef};
use x509_cert::time::Validity;

type Error = Box<dyn std::error::Error>;

const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
const ROOT: &str = "CN=Example root,O=Example,C=US";

/// The root itself, or a key that signs images (RFC 9802, section 6).
struct Profile {
    issuer: Name,
    subject: Name,
}

impl BuilderProfile for Profile {
    fn get_issuer(&self, _: &Name) -> Name {
        self.issuer.clone()
    }

    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn build_extensions(
        &self,
        key: SubjectPublicKeyInfoRef<'_>,
        issuer_key: SubjectPublicKeyInfoRef<'_>,
        _: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        let (name, ca) = (&self.subject, self.subject == self.issuer);
        let usage = if ca { KeyUsages::KeyCertSign } else { KeyUsages::DigitalSignature };
        Ok(vec![
            BasicConstraints { ca, path_len_constraint: None }.to_extension(name, &[])?,
            KeyUsage(usage.into()).to_extension(name, &[])?,
            SubjectKeyIdentifier::try_from(key)?.to_extension(name, &[])?,
            AuthorityKeyIdentifier::try_from(issuer_key)?.to_extension(name, &[])?,
        ])
    }
}

/// A real issuer gives each certificate a serial number that it has never used.
fn issue(root: &Signer, serial: u32, subject: &str, key: &PublicKey) -> Result<String, Error> {
    let profile = Profile { issuer: ROOT.parse()?, subject: subject.parse()? };
    let (validity, key) = (Validity::from_now(YEAR)?, SubjectPublicKeyInfoOwned::from_key(key)?);
    let builder = CertificateBuilder::new(profile, serial.into(), validity, key)?;
    Ok(builder.build::<_, Signature>(root)?.to_pem(LineEnding::LF)?)
}

fn main() -> Result<(), Error> {
    let root = match &Vec::from_iter(std::env::args_os().skip(1))[..] {
        [] => {
            SecretKey::generate(&"SLH-DSA-SHA2-128s".parse()?, &Settings::new())?.into_signer()?
        }
        [root, signer] => {
            let (signer, root) = (PublicKey::open(signer)?, KeyFile::open(root, &Settings::new())?);
            let root = root.into_signer()?;
            print!("{}", issue(&root, 2, "CN=Example signer,O=Example,C=US", &signer)?);
            root
        }
        _ => return Err("give the root's secret key and the signer's public key".into()),
    };
    print!("{}", issue(&root, 1, ROOT, &root.public_key()?)?);
    Ok(())
}
