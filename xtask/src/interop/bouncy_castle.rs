//! XMSS, XMSS^MT, LMS and HSS with Bouncy Castle, through `Peer.java`.

use anyhow::{Result, ensure};

use super::FOREIGN_STATE;
use super::trial::Trial;

/// None has 192 bits: there Bouncy Castle 1.87 pads its prefixes to 24 bytes, and SP 800-208 to 4.
const HASHES: [(&str, u32); 5] =
    [("SHAKE", 512), ("SHA2", 512), ("SHAKE", 256), ("SHAKE256", 256), ("SHA2", 256)];

/// Each hash and each width, in one tree and in several.
const LMS: [&str; 8] = [
    "LMS-SHA256_M32_H10_W4",
    "LMS-SHA256_M24_H5_W8",
    "LMS-SHAKE_M32_H5_W1",
    "LMS-SHAKE_M24_H10_W2",
    "HSS-SHA256_M32_H5_W8+H5_W1",
    "HSS-SHA256_M24_H10_W4+H5_W2",
    "HSS-SHAKE_M32_H5_W2+H5_W4+H5_W8",
    "HSS-SHAKE_M24_H5_W4+H5_W4",
];

/// Our name, and the name by which `Peer.java` knows the set and its files.
fn sets() -> impl Iterator<Item = (String, String)> {
    let xmss = HASHES.into_iter().flat_map(|(hash, n)| {
        let layers = |d| (format!("XMSSMT-{hash}_20/{d}_{n}"), format!("XMSSMT_{hash}_20d{d}_{n}"));
        [(format!("XMSS-{hash}_10_{n}"), format!("{hash}_10_{n}")), layers(2), layers(4)]
    });
    xmss.chain(LMS.map(|name| (name.into(), name.into())))
}

/// Java takes seconds for each tree of height 10, so it makes a 20/2 key with one hash only.
fn java_signs(id: &str) -> bool {
    !id.contains("20d2") || id.ends_with("SHA2_20d2_256")
}

/// Java starts twice in all, since it compiles the program each time.
pub fn exchange(t: &Trial) -> Result<()> {
    t.write("Peer.java", include_str!("Peer.java"))?;
    let mut ids = Vec::new();
    for (set, id) in sets() {
        t.run(&format!("hbsig keygen --set {set} --out {id}"))?;
        t.run(&format!("hbsig export --pub {id}.pub --format der --out {id}.der"))?;
        t.run(&format!("hbsig sign --key {id}.key msg --out {id}.sig"))?;
        t.damage(&format!("{id}.sig"))?;
        ids.push(id);
    }
    let verdicts = t.run(&format!("java Peer.java verify {}", ids.join(" ")))?;
    let said = |line: &str| {
        ensure!(verdicts.lines().any(|found| found == line), "not among Java's verdicts");
        Ok(())
    };
    for id in &ids {
        for line in [format!("{id}.sig true"), format!("{id}.sig.bad false")] {
            t.check(&line, said(&line));
        }
    }

    ids.retain(|id| java_signs(id));
    print!("{}", t.run(&format!("java Peer.java sign {}", ids.join(" ")))?);
    for id in ids {
        let check = |what, result| t.check(&format!("{id}, {what}"), result);
        let verify = format!("--pub {id}.bc.der msg --sig {id}.bc.sig");
        t.damage(&format!("{id}.bc.sig"))?;
        check("their signature", t.run(&format!("hbsig verify {verify}")).map(drop));
        check("theirs, damaged", t.invalid(&format!("{verify}.bad")));
        t.run(&format!("hbsig export --pub {id}.bc.der --format der --out {id}.again"))?;
        check("their public key", t.same_files(&format!("{id}.bc.der"), &format!("{id}.again")));
        let sign = format!("hbsig sign --key {id}.bc.key msg");
        check("their secret key", t.refuse(&sign, 2, FOREIGN_STATE));
    }
    Ok(())
}
