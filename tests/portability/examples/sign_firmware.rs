//! Writes the image that `examples/firmware` verifies, with a public key and a signature of each
//! set, into the directory that its argument names. The secret keys are then forgotten.

use std::{env, error::Error, fs, path::Path};

use hbs_core::sphincs::{SigningKey, SphincsSet};
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::xmss::{SecretKey, Settings};
use hbs_core::{Options, StatefulSet};

fn save(stem: &Path, public_key: &[u8], signature: &[u8]) -> Result<(), Box<dyn Error>> {
    fs::write(stem.with_extension("key"), public_key)?;
    Ok(fs::write(stem.with_extension("sig"), signature)?)
}

fn sphincs<P: SphincsSet>(stem: &Path, image: &[u8]) -> Result<(), Box<dyn Error>> {
    let key = SigningKey::<P>::generate()?;
    save(stem, key.verifying_key().as_bytes(), key.sign_with(image, &Options::new())?.as_bytes())
}

fn stateful<P: StatefulSet>(stem: &Path, image: &[u8]) -> Result<(), Box<dyn Error>> {
    let key = SecretKey::<P>::generate(Settings::new())?.into_signer(MemoryStore::new(0..1));
    save(stem, key.verifying_key().as_bytes(), key.sign_with(image, &Options::new())?.as_bytes())
}

fn main() -> Result<(), Box<dyn Error>> {
    let directory = env::args_os().nth(1).ok_or("usage: sign_firmware DIRECTORY")?;
    let directory = Path::new(&directory);
    let image: Vec<u8> = (0..=250).cycle().take(3000).collect();
    fs::write(directory.join("image.bin"), &image)?;

    sphincs::<ascon_sign::AsconSign128sSimple>(&directory.join("ascon-sign"), &image)?;
    sphincs::<hbs_standard::slh_dsa::Sha2_128s>(&directory.join("slh-dsa"), &image)?;

    stateful::<k_xmss::lsh_256::H10>(&directory.join("k-xmss"), &image)?;
    stateful::<hbs_standard::lms::sha256_m32::H10W4>(&directory.join("lms"), &image)?;
    stateful::<hbs_standard::xmss::sha2_256::H10>(&directory.join("xmss"), &image)
}
