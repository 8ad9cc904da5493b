//! Signs and verifies a file with one set of every family, and shows a changed file being refused.
//!
//! `cargo run --release --example tour [FILE]`. Without a file it signs its own source.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use hbsig::{Compute, Cpu, KeyFile, Options, PublicKey, Reader, Settings};

const SETS: [&str; 14] = [
    "SLH-DSA-SHA2-128s",
    "SLH-DSA-SHAKE-128f",
    "SPHINCS-Haraka-128f-simple",
    "Ascon-Sign-128s-simple",
    "K-SPHINCS-LSH-256f-simple",
    "K-SPHINCS-CHAM-128f-simple",
    "K-SPHINCS-LEA-128f-simple",
    "SLH-DSA-Streebog-128f",
    "SLH-DSA-Kupyna-128f",
    "LMS-SHA256_M32_H10_W4",
    "XMSS-SHA2_10_256",
    "K-XMSS-LSH_10_256",
    "HBSS-SHA256-m16",
    "HBSS-Multi-SHA256-m16",
];

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (own, changed) = (folder.path().join("tour.rs"), folder.path().join("changed"));
    fs::write(&own, include_str!("tour.rs"))?;
    let file = std::env::args_os().nth(1).map_or(own, PathBuf::from);
    let mut copy = File::create(&changed)?;
    let size = std::io::copy(&mut File::open(&file)?, &mut copy)?;
    copy.write_all(b"\n")?;

    println!(
        "Signing {:?}, {size} bytes, on one thread with {}.",
        file.file_name().unwrap_or_default(),
        Cpu::detect()
    );
    println!("Times are in ms, and include writing and syncing keys and state.\n");
    println!(
        "{:28} {:>10} {:>9} {:>8} {:>8} {:>8}  changed file",
        "set", "public key", "signature", "keygen", "sign", "verify"
    );

    let (settings, options) =
        (Settings::new().compute(Compute::new().one_thread()), Options::new());
    for name in SETS {
        let (set, stem) = (name.parse()?, folder.path().join(name));
        let (signer, keygen) = timed(|| KeyFile::generate(&set, &stem, &settings)?.into_signer());
        let (signer, public) = (signer?, PublicKey::open(stem.with_extension("pub"))?);

        let mut message = Reader::new(File::open(&file)?);
        let (signature, sign) = timed(|| signer.sign(&mut message, &options));
        let signature = signature?;
        let (answer, verify) = timed(|| public.verify(&mut message, &signature, &options));
        answer?;
        match public.verify(Reader::new(File::open(&changed)?), &signature, &options) {
            Err(error) if error.is_invalid_signature() => {}
            other => return Err(format!("{name} did not refuse a changed file: {other:?}").into()),
        }
        let (key, signature) = (set.public_key_bytes(), signature.len());
        println!("{name:28} {key:10} {signature:9} {keygen:8.2} {sign:8.2} {verify:8.2}  refused");
    }
    Ok(())
}
