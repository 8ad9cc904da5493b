//! The other commands.

use crate::{FAST, Folder, PROGRAM, STATEFUL};

#[test]
fn list() {
    let folder = Folder::new();
    let sets = folder.json("list slh-dsa-sha2-128S");
    let expected = serde_json::json!([{
        "set": "SLH-DSA-SHA2-128s", "family": "SLH-DSA", "stateful": false, "public_key_bytes": 32,
        "signature_bytes": 7856,
        "secret_key_bytes": 64, "keygen_hashes": 287743, "sign_hashes": 2186234, "verify_hashes": 2143, "capacity": null, "takes_context": true, "standing": "a standard",
        "strength_bits": 128, "warning": null, "signature_limit": null,
    }]);
    assert_eq!(sets, expected);
    assert_eq!(folder.ok("list k-xmss-*_10_").lines().count(), 5);
    assert_eq!(folder.json("list nothing"), serde_json::json!([]));
    folder.fails(2, "list nothing", "no set");
}

#[test]
fn export_and_import() {
    for set in ["SLH-DSA-SHA2-128f", "K-SPHINCS-LSH-128f-simple", STATEFUL] {
        let folder = Folder::with_key(set);
        assert_eq!(folder.ok("export --key k.key").as_bytes(), folder.read("k.pub"));
        for form in ["raw", "hex"] {
            folder.ok(&format!("export --pub k.pub --format {form} --out {form}"));
            folder.ok(&format!("import --set {set} --public {form} --out {form}"));
            assert_eq!(folder.read(&format!("{form}.pub")), folder.read("k.pub"));
        }
        let header = folder.ok("export --pub k.pub --format c");
        let bytes =
            header.split("0x").skip(1).map(|rest| u8::from_str_radix(&rest[..2], 16).unwrap());
        assert!(
            bytes.eq(folder.read("raw")) && header.contains(&format!("HBSIG_KEY_SET \"{set}\""))
        );
        let inspected = folder.json("inspect k.key")["public_key"].as_str().unwrap().to_owned();
        assert!(hex::encode(folder.read("raw")).ends_with(&inspected));
        folder.fails(2, "export --key k.key --out k.key", "exists");
    }
}

#[test]
fn an_imported_secret_is_checked() {
    let folder = Folder::new();
    folder.write("seed", "07".repeat(48));
    folder.ok("keygen --set SLH-DSA-SHA2-128f --seed-file seed --out k");
    let public = hex::decode(folder.json("inspect k.pub")["public_key"].as_str().unwrap()).unwrap();
    folder.write("raw", [&[7; 32], &public[..]].concat());
    folder.ok("import --set SLH-DSA-SHA2-128f --secret raw --out same");
    assert_eq!(folder.read("same.key"), folder.read("k.key"));
    folder.fails(2, "import --set SLH-DSA-SHAKE-128f --secret raw --out other", "do not belong");
    folder.fails(2, "import --set XMSS-SHA2_10_256 --secret raw --out other", "stateful");
    folder.fails(2, "import --set SLH-DSA-SHA2-128f --public raw --out other", "32 bytes");
    folder.fails(2, "export --pub k.pub --format botan", "Botan");
}

#[test]
fn hash() {
    let folder = Folder::new();
    folder.write("ones", [0xff; 96]);
    let digest = "cec87784e5b15bb20e1717ff8e940c9ef9a156401f31546f48a4314ad9f34606";
    assert_eq!(folder.ok("hash --alg streebog-256 ones"), format!("{digest}  ones\n"));
    let piped = folder.pipe("hash --alg Streebog-256", &[0xff; 96]).stdout;
    assert_eq!(piped, format!("{digest}  -\n").as_bytes());
    folder.fails(2, "hash --alg md5 ones", "Tandem-DM-LEA");
    folder.script(
        0,
        "hbsig hash ones | cmp - <(sha256sum ones); hbsig hash -a SHA-512 m | sha512sum -c",
    );
    // The example of FIPS 202 for the empty message.
    assert!(folder.ok("hash --alg SHAKE128").starts_with("7f9c2ba4e88f827d616045507605853e"));
}

#[test]
fn speed_reports_what_it_was_asked_for() {
    let rows =
        Folder::new().json(&format!("speed --set SLH-DSA-SHA2-128f {STATEFUL} --backend portable"));
    assert_eq!(rows[1]["set"], STATEFUL);
    assert_eq!((&rows[0]["backend"], &rows[0]["threads"]), (&"portable".into(), &1.into()));
    assert!(["keygen_ms", "sign_ms", "verify_ms"].iter().all(|field| rows[1][field].is_f64()));
}

#[test]
fn speed_takes_patterns_and_writes_csv() {
    let folder = Folder::new();
    let csv = folder.ok("speed slh-dsa-sha*-128f --set SPHINCS-SHA2-128f-simple --csv");
    let rows = Vec::from_iter(csv.lines().map(|line| Vec::from_iter(line.split(','))));
    let column = |at: usize| Vec::from_iter(rows.iter().map(|row| row[at]));
    assert_eq!(column(0), ["set", FAST, "SLH-DSA-SHAKE-128f", "SPHINCS-SHA2-128f-simple"]);
    assert_eq!(column(7), ["signature_bytes", "17088", "17088", "17088"]);
    folder.fails(2, "speed SLH-DSA-SHA2-129f", "the nearest are");
    let partial = folder.expect(2, &format!("speed HBSS-SHA256-m29 {FAST}"));
    assert!(partial.contains("--max-") && partial.contains("17088"), "{partial}");
}

#[test]
fn inspect_tells_what_a_signature_could_be() {
    let folder = Folder::with_key(STATEFUL);
    folder
        .script(0, "hbsig sign -k k.key m m; base64 m.sig > text.sig; head -c 99 m.sig > cut.sig");
    let found = folder.json("inspect m.sig");
    assert_eq!((&found["kind"], &found["index"]), (&"signature".into(), &1.into()));
    assert_eq!(found["sets"], serde_json::json!([STATEFUL, "XMSSMT-SHAKE256_20/4_192"]));
    assert!(folder.ok("inspect m.sig").contains(STATEFUL));
    folder.fails(2, "inspect text.sig", "base64");
    folder.fails(2, "inspect cut.sig", "not a signature");
    folder.write("text", "word ".repeat(500));
    folder.fails(2, "inspect text", "not a key");
}

#[test]
fn help_completions_and_manual() {
    let folder = Folder::new();
    assert!(folder.ok("verify --help").contains("not who issued it"));
    assert!(folder.ok("completions bash").contains("--passphrase-file"));
    assert!(folder.ok("man").contains(".TH hbsig"));
    folder.ok("man --out .");
    assert!(folder.path("hbsig-sign.1").exists());
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let folder = Folder::with_key("SLH-DSA-SHA2-128f");
    folder.ok("sign --key k.key m");
    let cases = [
        ("list", 0),
        ("completions zsh", 0),
        ("verify --pub k.pub m", 0),
        ("verify --pub k.pub k.pub --sig m.sig", 1),
        ("sign --key k.key m --out -", 2),
    ];
    for (words, status) in cases {
        let closed = || std::io::pipe().unwrap().1;
        let found = folder.command(PROGRAM, words).stdout(closed()).stderr(closed()).status();
        assert_eq!(found.unwrap().code(), Some(status), "{words}");
    }
}

#[test]
fn a_stateless_key_gets_a_cache_if_asked() {
    let folder = Folder::with_key("SLH-DSA-SHA2-128f --cache 20KB");
    assert_eq!(folder.names("."), ["k.key", "k.key.cache", "k.pub", "m"]);
    folder.ok("sign --key k.key m");
    folder.ok("verify --pub k.pub m");
    folder.fails(2, &format!("keygen --set {STATEFUL} --cache 1MiB --out x"), "its own cache");
    folder.fails(2, "keygen --cache 1GiB --out x", "128 MiB");
}
