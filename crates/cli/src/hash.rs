//! `hash`.

use std::path::Path;

use anyhow::{Context, Result};
use digest::Digest;
use hbs_tandem_dm::TandemDm;
use hbsig::ascon_sign::sponge::Variant;
use hbsig::{Message, SchemeError, Stream};

use crate::args::Hash;
use crate::input::{choose, open};
use crate::output::{print, show};
use crate::status::Status;

type Function = fn(&mut dyn Message) -> Result<Vec<u8>, SchemeError>;

/// The two XOFs give 32 bytes.
const FUNCTIONS: &[(&str, Function)] = &[
    ("LSH-256-224", digest::<hbs_lsh::Lsh256_224>),
    ("LSH-256-256", digest::<hbs_lsh::Lsh256_256>),
    ("LSH-512-224", digest::<hbs_lsh::Lsh512_224>),
    ("LSH-512-256", digest::<hbs_lsh::Lsh512_256>),
    ("LSH-512-384", digest::<hbs_lsh::Lsh512_384>),
    ("LSH-512-512", digest::<hbs_lsh::Lsh512_512>),
    ("Kupyna-256", digest::<hbs_kupyna::Kupyna256>),
    ("Kupyna-384", digest::<hbs_kupyna::Kupyna384>),
    ("Kupyna-512", digest::<hbs_kupyna::Kupyna512>),
    ("Streebog-256", digest::<hbs_streebog::kernels::PublicStreebog256>),
    ("Streebog-512", digest::<hbs_streebog::kernels::PublicStreebog512>),
    ("Ascon-Hash", |message| ascon(Variant::HASH, message)),
    ("Ascon-XOF", |message| ascon(Variant::XOF, message)),
    ("Ascon-Hash256", |message| ascon(Variant::HASH256, message)),
    ("Ascon-XOF128", |message| ascon(Variant::XOF128, message)),
    ("Tandem-DM-CHAM", digest::<TandemDm<hbs_cham::Cham128_256>>),
    ("Tandem-DM-LEA", digest::<TandemDm<hbs_lea::Lea256>>),
];

fn digest<D: Digest>(message: &mut dyn Message) -> Result<Vec<u8>, SchemeError> {
    let mut hash = D::new();
    message.feed(&mut |piece| hash.update(piece))?;
    Ok(hash.finalize().to_vec())
}

fn ascon(variant: Variant, message: &mut dyn Message) -> Result<Vec<u8>, SchemeError> {
    let mut digest = vec![0; 32];
    variant.hash(&[], message, &mut digest).map(|()| digest)
}

pub fn run(args: &Hash) -> Result<Status> {
    let (_, function) = choose("hash", &args.alg, FUNCTIONS, |entry| entry.0)?;
    let digest = |path: &Path| function(&mut Stream::new(open(path)?)).with_context(|| show(path));
    let mut status = Status::Done;
    for path in &args.files {
        match digest(path) {
            Ok(digest) => print(line(&digest, path))?,
            Err(error) => status = Status::of(Err(error)),
        }
    }
    Ok(status)
}

/// As in GNU coreutils, a line whose name has escapes starts with a backslash. Control characters
/// and bytes that are not UTF-8 are escaped too, so that they cannot steer a terminal.
fn line(digest: &[u8], path: &Path) -> String {
    let mut name = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        for c in chunk.valid().chars() {
            if c == '\\' || c.is_control() { name.extend(c.escape_default()) } else { name.push(c) }
        }
        name += &chunk.invalid().escape_ascii().to_string();
    }
    format!("{}{}  {name}\n", if name.contains('\\') { "\\" } else { "" }, hex::encode(digest))
}
