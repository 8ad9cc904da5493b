//! XMSS with Botan 2, which has the single trees of RFC 8391 only.

use anyhow::Result;
use base64ct::{Base64, Encoding};

use super::FOREIGN_STATE;
use super::trial::{Trial, from_base64};

pub const SETS: [&str; 4] =
    ["XMSS-SHAKE_10_512", "XMSS-SHA2_10_512", "XMSS-SHAKE_10_256", "XMSS-SHA2_10_256"];

pub fn exchange(t: &Trial, set: &str) -> Result<()> {
    t.run(&format!("hbsig keygen --set {set} --out ours"))?;
    t.run("hbsig export --pub ours.pub --format botan --out ours.botan")?;
    t.run("hbsig sign --key ours.key msg --out a")?;
    t.damage("a")?;
    // Botan's status is 0 whatever its verdict.
    for (name, verdict) in [("a", "Signature is valid"), ("a.bad", "Signature is invalid")] {
        t.write("base64", Base64::encode_string(&t.read(name)?))?;
        t.check(verdict, t.refuse("botan verify ours.botan msg base64", 0, verdict));
    }

    t.run(&format!("botan keygen --algo=XMSS --params={set} --output=theirs.key"))?;
    t.write("theirs.pub", t.run("botan pkcs8 --pub-out theirs.key")?)?;
    t.write("b", from_base64(&t.run("botan sign theirs.key msg")?)?)?;
    t.damage("b")?;
    t.check("their signature", t.run("hbsig verify --pub theirs.pub msg --sig b"));
    t.check("theirs, damaged", t.invalid("--pub theirs.pub msg --sig b.bad"));
    t.run("hbsig export --pub theirs.pub --format botan --out again.pub")?;
    t.check("their public key, written again", t.same_files("theirs.pub", "again.pub"));

    t.write("sealed.key", t.run("botan pkcs8 --pass-out=test theirs.key")?)?;
    for key in ["theirs.key", "sealed.key"] {
        let sign = format!("hbsig sign --key {key} --passphrase-file pass msg");
        t.check(key, t.refuse(&sign, 2, FOREIGN_STATE));
    }
    Ok(())
}
