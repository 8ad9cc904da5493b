//! Secret keys under a passphrase: PBES2 in the EncryptedPrivateKeyInfo of PKCS #8.

use hbs_core::internal::{from_system, scrub_after};
use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::der::{Decode, Encode, asn1::OctetStringRef};
use pkcs8::pkcs5::pbes2::{Kdf, Parameters};
use zeroize::Zeroizing;

use crate::error::Error;

/// OWASP's figure for PBKDF2 with SHA-256, which every tool can read.
const ROUNDS: u32 = 600_000;

// A file names its own cost, so without limits it could take any time or memory.
const MAX_ROUNDS: u32 = 10_000_000;
/// Of N·r·p. Memory is 128·N·r bytes, so at most 128 MiB.
const MAX_SCRYPT: u128 = 1 << 20;

pub(super) fn encrypt(plain: &[u8], passphrase: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut salt, mut iv) = ([0; 16], [0; 16]);
    from_system(&mut salt).and_then(|()| from_system(&mut iv))?;
    let seal = || -> Result<_, pkcs8::Error> {
        let parameters = Parameters::generate_pbkdf2_sha256_aes256cbc(ROUNDS, &salt, iv)?;
        let sealed = parameters.encrypt(passphrase, plain)?;
        let encrypted_data = OctetStringRef::new(&sealed)?;
        let encryption_algorithm = parameters.into();
        Ok(EncryptedPrivateKeyInfoRef { encryption_algorithm, encrypted_data }.to_der()?)
    };
    Ok(scrub_after(seal).expect("fixed, valid parameters"))
}

pub(super) fn decrypt(der: &[u8], passphrase: Option<&[u8]>) -> Result<Zeroizing<Vec<u8>>, Error> {
    let unreadable = || {
        Error::format(
            "the key is damaged, or its encryption is not AES-CBC with scrypt or PBKDF2 (SHA-1, or \
             SHA-224 to SHA-512; at most 32 bytes of salt); `openssl pkcs8 -topk8` encrypts it \
             again in that way. Only Botan can remove its own encryption, and of its stateful keys \
             only LMS and HSS can be taken over",
        )
    };
    let info = EncryptedPrivateKeyInfoRef::from_der(der).map_err(|_| unreadable())?;
    let parameters = info.encryption_algorithm.pbes2().ok_or_else(unreadable)?;
    let affordable = match &parameters.kdf {
        Kdf::Pbkdf2(kdf) => (1..=MAX_ROUNDS).contains(&kdf.iteration_count),
        Kdf::Scrypt(kdf) => {
            let (r, p) = (u128::from(kdf.block_size), u128::from(kdf.parallelization));
            kdf.cost_parameter > 1
                && (1..=MAX_SCRYPT).contains(&(u128::from(kdf.cost_parameter) * r * p))
        }
        _ => return Err(unreadable()),
    };
    if !affordable {
        return Err(Error::Format(format!(
            "the key's passphrase cost is outside the limits: 1 to {MAX_ROUNDS} rounds of PBKDF2, \
             or scrypt with N·r·p at most {MAX_SCRYPT}"
        )));
    }
    let passphrase = passphrase.ok_or(Error::PassphraseNeeded)?;
    let plain = scrub_after(|| parameters.decrypt(passphrase, info.encrypted_data.as_bytes()));
    plain.map(Zeroizing::new).map_err(|_| Error::WrongPassphrase)
}
