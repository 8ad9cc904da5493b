//! Key files and certificates: a key that is read is written and read again as the same key.
//!
//! The first byte chooses a PEM label to put around the rest, or none.

use arbitrary::{Result, Unstructured};
use hbsig::{Encoding, Error, Options, PublicKey, SecretKey};
use pem_rfc7468::LineEnding;
use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::der::asn1::{AnyRef, OctetStringRef};
use pkcs8::der::{Decode, Encode, Tag};
use pkcs8::pkcs5::pbes2::{Kdf, Parameters};
use pkcs8::pkcs5::scrypt;

use crate::assert_printable;
use crate::files::{Folder, MESSAGE, secret_key, settings};

const LABELS: [&str; 8] = [
    "",
    "PUBLIC KEY",
    "CERTIFICATE",
    "PRIVATE KEY",
    "ENCRYPTED PRIVATE KEY",
    "HBSIG PUBLIC KEY",
    "HBSIG PRIVATE KEY",
    "HBSIG ENCRYPTED PRIVATE KEY",
];
const PASSPHRASE: &[u8] = b"fuzz";

pub fn seeds() -> Vec<Vec<u8>> {
    let sets = [
        "SLH-DSA-SHA2-128f",
        "Ascon-Sign-128f-simple",
        "XMSSMT-SHA2_20/4_192",
        "K-XMSSMT-LSH_20/4_256",
        "LMS-SHAKE_M24_H5_W2",
        "HSS-SHA256_M32_H5_W1+H5_W4",
        "HBSS-SHA256-m2-k3",
        "HBSS-Multi-SHA256-m10",
    ];
    let mut files = Vec::new();
    for key in sets.map(secret_key) {
        let (secret, public) = (key.to_pem().expect("PEM"), key.public_key().expect("a key"));
        files.extend(
            [Encoding::Pem, Encoding::Der, Encoding::BotanPem]
                .into_iter()
                .flat_map(|form| public.encode(form)),
        );
        files.extend(public.encode(Encoding::Der).map(|der| certificate(&der)));
        files.extend(public.encode(Encoding::Raw).ok().filter(|_| key.set().family() == "LMS"));
        files.extend(encrypted(secret.as_bytes()));
        files.push(secret.as_bytes().to_vec());
    }
    let bare = files.iter().flat_map(|file| pem_rfc7468::decode_vec(file)).map(|(label, bytes)| {
        let choice = LABELS.iter().position(|known| *known == label).expect("a label");
        [&[choice as u8], &bytes[..]].concat()
    });
    bare.chain(files.iter().map(|file| [&[0], &file[..]].concat())).collect()
}

fn pem(label: &str, bytes: &[u8]) -> Vec<u8> {
    pem_rfc7468::encode_string(label, LineEnding::LF, bytes).expect("a valid label").into()
}

fn certificate(key: &[u8]) -> Vec<u8> {
    let sequence = |parts: &[&[u8]]| {
        AnyRef::new(Tag::Sequence, &parts.concat()).and_then(|any| any.to_der()).expect("short")
    };
    let (version, serial, empty) = ([0xa0, 3, 2, 1, 2], [2, 1, 1], sequence(&[]));
    let validity = sequence(&[b"\x17\x0d000101000000Z", b"\x18\x0f99991231235959Z"]);
    let body = sequence(&[&version, &serial, &empty, &empty, &validity, &empty, key]);
    pem("CERTIFICATE", &sequence(&[&body, &empty, &[3, 1, 0]]))
}

/// The key under each derivation, at its least cost.
fn encrypted(key: &[u8]) -> [Vec<u8>; 2] {
    let (label, plain) = pem_rfc7468::decode_vec(key).expect("PEM");
    let cheap = scrypt::Params::new(1, 1, 1).expect("valid");
    let pbkdf2 = Parameters::generate_pbkdf2_sha256_aes256cbc(1, &[1; 8], [2; 16]);
    [pbkdf2, Parameters::generate_scrypt_aes128cbc(cheap, &[1; 8], [2; 16])].map(|parameters| {
        let parameters = parameters.expect("valid");
        let sealed = parameters.encrypt(PASSPHRASE, &plain).expect("valid");
        let encrypted_data = OctetStringRef::new(&sealed).expect("short");
        let info =
            EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data };
        pem(&label.replace("PRIVATE", "ENCRYPTED PRIVATE"), &info.to_der().expect("short"))
    })
}

/// A cost within the library's limits can take seconds, which the fuzzer has better uses for.
fn is_cheap(file: &[u8]) -> Option<bool> {
    let der = pem_rfc7468::decode_vec(file).map_or(file.to_vec(), |(_, der)| der);
    let info = EncryptedPrivateKeyInfoRef::from_der(&der).ok()?;
    let cost = match &info.encryption_algorithm.pbes2()?.kdf {
        Kdf::Pbkdf2(kdf) => kdf.iteration_count.into(),
        Kdf::Scrypt(kdf) => {
            let blocks = u64::from(kdf.block_size) * u64::from(kdf.parallelization);
            kdf.cost_parameter.saturating_mul(blocks)
        }
        _ => 0,
    };
    Some(cost <= 1 << 10)
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    let label = input.choose(&LABELS)?;
    let bytes = input.take_rest();
    let file = if label.is_empty() { bytes.to_vec() } else { pem(label, bytes) };
    _ = hbsig::files::identify(&file);
    Ok(reads_as_public(&file) | reads_as_secret(&file))
}

fn reads_as_public(file: &[u8]) -> bool {
    thread_local!(static FOLDER: Folder = Folder::empty());
    // Only from a path is a table read by offset, and an insecure set allowed.
    let from_path = |file: &[u8]| {
        FOLDER.with(|folder| {
            folder.write("pub", file);
            PublicKey::open_with(folder.path("pub"), &settings())
        })
    };
    let key = match PublicKey::decode(file).inspect_err(assert_printable) {
        Err(Error::Scheme(hbsig::SchemeError::Insecure)) => from_path(file).expect("allowed"),
        Err(_) if file.starts_with(b"HBSIG TABLE") => {
            return from_path(file).inspect(|_| panic!("only one reader took it")).is_ok();
        }
        Err(_) => return false,
        Ok(key) => key,
    };
    let written = key.encode(Encoding::Pem).expect("every key has this form");
    let again = from_path(&written).expect("our own file");
    assert_eq!((again.set(), again.prehash()), (key.set(), key.prehash()));
    assert_eq!(again.encode(Encoding::Raw).ok(), key.encode(Encoding::Raw).ok());
    let zeros = vec![0; key.set().signature_bytes()];
    let refusal = key.verify(MESSAGE, &zeros, &Options::new());
    // A certificate may be refused for its dates.
    assert!(
        refusal.is_err_and(|error| error.is_invalid_signature() || key.certificate().is_some())
    );
    true
}

fn reads_as_secret(file: &[u8]) -> bool {
    match SecretKey::decode(file, &settings()).inspect_err(assert_printable) {
        Ok(key) => {
            let written = key.to_pem().expect("every key has this form");
            let again = SecretKey::decode(written.as_bytes(), &settings()).expect("our own file");
            assert_eq!((again.set(), again.as_bytes()), (key.set(), key.as_bytes()));
            assert_eq!(again.is_extendable(), key.is_extendable());
            true
        }
        Err(Error::PassphraseNeeded) if is_cheap(file) == Some(true) => {
            let settings = settings().passphrase(PASSPHRASE);
            SecretKey::decode(file, &settings).inspect_err(assert_printable).is_ok()
        }
        Err(_) => false,
    }
}
