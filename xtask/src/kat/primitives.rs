//! Cases of the kinds `hash` and `cipher`.

use anyhow::{Result, anyhow, bail, ensure};
use ascon_sign::sponge::Variant;
use cipher::{Block, BlockCipherDecrypt, BlockCipherEncrypt, Key, KeyInit};
use hbs_lanes::digest::Digest;
use hbs_lanes::{Cpu, Family, LaneHash, Secrecy, Visitor, Word, testing};
use hbs_tandem_dm::kernels::FusedTandemDm;
use serde::Deserialize;

use super::{Hex, expect};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HashCase {
    msg: Hex,
    digest: Hex,
}

impl HashCase {
    fn by(&self, hash: impl Digest) -> Result<()> {
        expect("digest", &hash.chain_update(&*self.msg).finalize(), &self.digest)
    }

    /// Checks every lane of the kernels that the schemes use, on up to 64 bytes of the digest.
    fn in_lanes(&self, family: &impl Family, cpu: Cpu) -> Result<()> {
        struct AllLanes<'a>(&'a HashCase, &'a mut Vec<Vec<u8>>);

        impl Visitor for AllLanes<'_> {
            fn visit<H: LaneHash>(self, hash: H) {
                let messages = vec![self.0.msg.to_vec(); H::Word::LANES];
                self.1.extend(testing::hash_lanes(
                    &hash,
                    &messages,
                    0,
                    self.0.digest.len().min(64),
                ));
            }
        }
        let mut digests = Vec::new();
        for secrecy in [Secrecy::Secret, Secrecy::Public] {
            family.wide(cpu, secrecy, AllLanes(self, &mut digests));
            family.serial(cpu, secrecy, AllLanes(self, &mut digests));
        }
        digests.iter().try_for_each(|d| expect("digest in a lane", d, &self.digest[..d.len()]))
    }

    fn by_ascon(&self, variant: Variant, fixed: bool, cpu: Cpu) -> Result<()> {
        let mut digest = vec![0; if fixed { 32 } else { self.digest.len() }];
        variant.hash(&[], &mut &*self.msg, &mut digest)?;
        expect("digest", &digest, &self.digest)?;
        self.in_lanes(&variant, cpu)
    }
}

pub fn hash(name: &str, case: &HashCase, cpu: Cpu) -> Result<()> {
    use hbs_kupyna::kernels as kupyna;
    use hbs_lsh::*;
    use hbs_streebog::kernels as streebog;
    match name {
        "Ascon-Hash" => case.by_ascon(Variant::HASH, true, cpu),
        "Ascon-XOF" => case.by_ascon(Variant::XOF, false, cpu),
        "Ascon-Hash256" => case.by_ascon(Variant::HASH256, true, cpu),
        "Ascon-XOF128" => case.by_ascon(Variant::XOF128, false, cpu),
        "Kupyna-256" => {
            case.by(hbs_kupyna::vartime::Kupyna256Vartime::with_cpu(cpu))?;
            case.by(hbs_kupyna::Kupyna256::with_cpu(cpu))?;
            case.in_lanes(&kupyna::Kupyna256, cpu)
        }
        "Kupyna-384" => case.by(hbs_kupyna::vartime::Kupyna384Vartime::with_cpu(cpu)),
        "Kupyna-512" => {
            case.by(hbs_kupyna::vartime::Kupyna512Vartime::with_cpu(cpu))?;
            case.by(hbs_kupyna::Kupyna512::with_cpu(cpu))?;
            case.in_lanes(&kupyna::Kupyna512, cpu)
        }
        "Streebog-256" => {
            case.by(streebog::PublicStreebog256::with_cpu(cpu))?;
            case.in_lanes(&streebog::Streebog256, cpu)
        }
        "Streebog-512" => {
            case.by(streebog::PublicStreebog512::with_cpu(cpu))?;
            case.in_lanes(&streebog::Streebog512, cpu)
        }
        "LSH-256-224" => case.by(Lsh256_224::with_cpu(cpu)),
        "LSH-256-256" => {
            case.by(Lsh256_256::with_cpu(cpu)).and_then(|()| case.in_lanes(&kernels::Lsh256, cpu))
        }
        "LSH-512-224" => case.by(Lsh512_224::with_cpu(cpu)),
        "LSH-512-256" => case.by(Lsh512_256::with_cpu(cpu)),
        "LSH-512-384" => case.by(Lsh512_384::with_cpu(cpu)),
        "LSH-512-512" => {
            case.by(Lsh512_512::with_cpu(cpu)).and_then(|()| case.in_lanes(&kernels::Lsh512, cpu))
        }
        "Tandem-DM-CHAM" => case.by(FusedTandemDm::<hbs_cham::Cham128_256>::with_cpu(cpu)),
        "Tandem-DM-LEA" => case.by(FusedTandemDm::<hbs_lea::Lea256>::with_cpu(cpu)),
        _ => bail!("unknown hash {name:?}"),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CipherCase {
    key: Hex,
    plain: Hex,
    cipher: Hex,
}

impl CipherCase {
    fn by<C>(&self, new: fn(&Key<C>, Cpu) -> C, cpu: Cpu) -> Result<()>
    where
        C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt,
    {
        let cipher = new((*self.key).try_into().map_err(|_| anyhow!("wrong key size"))?, cpu);
        let plain = Block::<C>::try_from(&*self.plain).map_err(|_| anyhow!("wrong block size"))?;
        // Enough for a batch in lanes, and one block alone.
        let mut blocks = vec![plain.clone(); 33];
        cipher.encrypt_blocks(&mut blocks);
        blocks.iter().try_for_each(|block| expect("ciphertext", block, &self.cipher))?;
        cipher.decrypt_blocks(&mut blocks);
        ensure!(blocks.iter().all(|block| *block == plain), "does not decrypt back");
        Ok(())
    }
}

pub fn cipher(name: &str, case: &CipherCase, cpu: Cpu) -> Result<()> {
    use hbs_cham::*;
    match name {
        "CHAM-64/128" => case.by(Cham64_128::with_cpu, cpu),
        "CHAM-128/128" => case.by(Cham128_128::with_cpu, cpu),
        "CHAM-128/256" => case.by(Cham128_256::with_cpu, cpu),
        "CHAM-64/128-2017" => case.by(Cham64_128Of2017::with_cpu, cpu),
        "CHAM-128/128-2017" => case.by(Cham128_128Of2017::with_cpu, cpu),
        "CHAM-128/256-2017" => case.by(Cham128_256Of2017::with_cpu, cpu),
        "LEA-128" => case.by(hbs_lea::Lea128::with_cpu, cpu),
        "LEA-192" => case.by(hbs_lea::Lea192::with_cpu, cpu),
        "LEA-256" => case.by(hbs_lea::Lea256::with_cpu, cpu),
        _ => bail!("unknown cipher {name:?}"),
    }
}
