//! SLH-DSA with OpenSSL.

use anyhow::Result;

use super::trial::Trial;

/// Not text, and with a zero byte, which would end a C string.
const CONTEXT: &str = "00ff6669726d77617265";

/// For the checks that do not depend on the set.
const QUICK: &str = "SLH-DSA-SHA2-128f";

const FAILURE: &str = "Signature Verification Failure";

pub fn sets() -> impl Iterator<Item = String> {
    ["256s", "192s", "128s", "256f", "192f", "128f"]
        .into_iter()
        .flat_map(|size| ["SHAKE", "SHA2"].map(|hash| format!("SLH-DSA-{hash}-{size}")))
}

fn generate(t: &Trial, set: &str) -> Result<()> {
    t.run(&format!("hbsig keygen --set {set} --out ours"))?;
    t.run(&format!("openssl genpkey -algorithm {set} -out theirs.key"))?;
    t.run("openssl pkey -in theirs.key -pubout -out theirs.pub").map(drop)
}

/// `command` must print the contents of the file `name`.
fn prints(t: &Trial, command: &str, name: &str) -> Result<()> {
    t.write("printed", t.run(command)?)?;
    t.same_files("printed", name)
}

/// Each side signs with the other's secret key. OpenSSL signs only twice, since it takes seconds.
pub fn exchange(t: &Trial, set: &str) -> Result<()> {
    generate(t, set)?;
    t.check("our secret key's root", t.run("openssl pkey -in ours.key -check -noout"));
    t.check("our secret key", prints(t, "openssl pkey -in ours.key", "ours.key"));
    t.check("our public key", prints(t, "openssl pkey -in ours.key -pubout", "ours.pub"));
    t.check("their keys", prints(t, "hbsig export --key theirs.key", "theirs.pub"));

    let our_context = format!("--context-hex {CONTEXT}");
    let their_context = format!("-pkeyopt hexcontext-string:{CONTEXT}");
    t.run(&format!("hbsig sign --key theirs.key msg --out a {our_context}"))?;
    t.damage("a")?;
    let verify = "openssl pkeyutl -verify -pubin -inkey theirs.pub -in msg -sigfile";
    t.check("our signature", t.run(&format!("{verify} a {their_context}")));
    t.check("ours, damaged", t.refuse(&format!("{verify} a.bad {their_context}"), 1, FAILURE));
    t.check("ours, without its context", t.refuse(&format!("{verify} a"), 1, FAILURE));

    t.run(&format!("openssl pkeyutl -sign -inkey ours.key -in msg -out b {their_context}"))?;
    t.damage("b")?;
    let verify = "--pub ours.pub msg --sig";
    t.check("their signature", t.run(&format!("hbsig verify {verify} b {our_context}")));
    t.check("theirs, damaged", t.invalid(&format!("{verify} b.bad {our_context}")));
    t.check("theirs, without its context", t.invalid(&format!("{verify} b")));

    t.run("hbsig sign --key ours.key msg --out c --deterministic")?;
    t.run("openssl pkeyutl -sign -inkey ours.key -in msg -out d -pkeyopt deterministic:1")?;
    t.check("deterministic signatures", t.same_files("c", "d"));
    t.check("theirs, with no context", t.run(&format!("hbsig verify {verify} d")));
    let verify = "openssl pkeyutl -verify -pubin -inkey ours.pub -in msg -sigfile c";
    t.check("ours, with no context", t.run(verify));
    Ok(())
}

pub fn encrypted_keys(t: &Trial) -> Result<()> {
    generate(t, QUICK)?;
    t.write("wrong", "other\n")?;
    let export = "hbsig export --key sealed --passphrase-file";
    for options in [
        "",
        "-outform DER",
        "-scrypt",
        "-scrypt -v2 aes-128-cbc",
        "-v2 aes-128-cbc -v2prf hmacWithSHA1",
        "-v2 aes-192-cbc -v2prf hmacWithSHA224",
        "-v2 aes-256-cbc -v2prf hmacWithSHA384",
        "-v2 aes-256-cbc -v2prf hmacWithSHA512",
    ] {
        let seal = format!("openssl pkcs8 -topk8 -in theirs.key -passout file:pass {options}");
        t.run(&format!("{seal} -out sealed"))?;
        t.check(&seal, prints(t, &format!("{export} pass"), "theirs.pub"));
    }
    t.check(
        "theirs, wrong passphrase",
        t.refuse(&format!("{export} wrong"), 2, "wrong passphrase"),
    );

    t.run(&format!("hbsig keygen --set {QUICK} --out locked --passphrase-file pass"))?;
    let open = "openssl pkey -in locked.key -pubout -passin";
    t.check("ours", prints(t, &format!("{open} file:pass"), "locked.pub"));
    t.check("ours, wrong passphrase", t.refuse(&format!("{open} file:wrong"), 1, "locked.key"));
    Ok(())
}

pub fn certificates(t: &Trial) -> Result<()> {
    generate(t, QUICK)?;
    t.run("hbsig sign --key ours.key msg")?;
    // The default configuration file need not exist.
    t.write("config", "")?;
    let request = "openssl req -config config -new";
    t.run(&format!("{request} -x509 -key ours.key -subj /CN=Self -out self.pem"))?;
    t.run("openssl x509 -in self.pem -outform DER -out self.der")?;
    t.run("openssl x509 -in self.pem -text -out text.pem")?;
    t.run("openssl x509 -in self.pem -addtrust codeSigning -out trusted.pem")?;
    t.run(&format!("{request} -x509 -newkey ed25519 -noenc -keyout ca.key -subj /CN=CA -out ca"))?;
    t.run(&format!("{request} -key ours.key -subj /CN=Leaf -CA ca -CAkey ca.key -out leaf.pem"))?;
    t.write("chain.pem", [t.read("leaf.pem")?, t.read("ca")?].concat())?;
    for name in ["self.pem", "self.der", "text.pem", "trusted.pem", "leaf.pem", "chain.pem"] {
        t.check(name, t.run(&format!("hbsig verify --pub {name} msg")));
    }
    t.run(&format!("{request} -key ours.key -subj /CN=Leaf -outform DER -out request"))?;
    t.check("a request", t.refuse("hbsig verify --pub request msg", 2, "certificate request"));

    t.write("issued.pem", t.run("example")?)?;
    // A trusted root's own signature is checked only on request.
    let verify = "openssl verify -x509_strict -check_ss_sig -CAfile";
    t.check("the example", t.run(&format!("{verify} issued.pem issued.pem")));
    t.run("openssl x509 -in issued.pem -outform DER -out issued")?;
    t.damage("issued")?;
    t.run("openssl x509 -in issued.bad -out bad.pem")?;
    let damaged = t.refuse(&format!("{verify} bad.pem bad.pem"), 2, "signature failure");
    t.check("the example, damaged", damaged);
    t.run("openssl x509 -in issued.pem -pubkey -noout -out issued.pub")?;
    t.check("the example's key", prints(t, "hbsig export --pub issued.pem", "issued.pub"));
    Ok(())
}

/// In the order of their identifiers, which are 2.16.840.1.101.3.4.2.1 and on, with the options
/// of `openssl dgst`.
const PREHASHES: [(&str, &str); 12] = [
    ("SHA2-256", "-sha256"),
    ("SHA2-384", "-sha384"),
    ("SHA2-512", "-sha512"),
    ("SHA2-224", "-sha224"),
    ("SHA2-512/224", "-sha512-224"),
    ("SHA2-512/256", "-sha512-256"),
    ("SHA3-224", "-sha3-224"),
    ("SHA3-256", "-sha3-256"),
    ("SHA3-384", "-sha3-384"),
    ("SHA3-512", "-sha3-512"),
    ("SHAKE-128", "-shake128 -xoflen 32"),
    ("SHAKE-256", "-shake256 -xoflen 64"),
];

/// OpenSSL has no HashSLH-DSA, but takes the M′ of FIPS 205 when its own framing is off.
pub fn prehash(t: &Trial) -> Result<()> {
    generate(t, QUICK)?;
    let context = hex::decode(CONTEXT)?;
    for (arc, (name, digest)) in (1..).zip(PREHASHES) {
        t.run(&format!("openssl dgst {digest} -binary -out digest msg"))?;
        let oid = [6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, arc];
        let head = [1, context.len() as u8];
        t.write("framed", [&head[..], &context, &oid, &t.read("digest")?].concat())?;

        let framing = format!("msg --prehash {name} --context-hex {CONTEXT}");
        let openssl = "openssl pkeyutl -inkey ours.key -in framed -pkeyopt message-encoding:0";
        t.run(&format!("hbsig sign --key ours.key {framing} --out a{arc}"))?;
        t.check(&format!("ours, {name}"), t.run(&format!("{openssl} -verify -sigfile a{arc}")));
        t.run(&format!("{openssl} -sign -out b"))?;
        let verify = format!("hbsig verify --pub ours.pub {framing} --sig b");
        t.check(&format!("theirs, {name}"), t.run(&verify));
    }
    let pure = format!("--pub ours.pub msg --sig b --context-hex {CONTEXT}");
    t.check("not valid as a pure signature", t.invalid(&pure));
    Ok(())
}
