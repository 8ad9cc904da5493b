//! A key that is given in the place of a path or a value is never shown.

use crate::{FAST, Folder, PROGRAM};

/// Every place where an argument can stand, as `@`.
const PLACES: [&str; 42] = [
    "@",
    "sign --key @ m",
    "sign --key=@ m",
    "sign --key k.key @",
    "sign --key k.key -- @",
    "sign --key k.key m --out=absent/@",
    "sign --key k.key m --passphrase-file=@",
    "sign --key k.key m --passphrase-env=@",
    "sign --key k.key m --prehash=@",
    "sign --key k.key m --reserve=@",
    "sign --key k.key m --threads=@",
    "sign --key k.key m --max-memory=@",
    "sign --key k.key m --deterministic=@",
    "sign --key k.key m --journal=m/@",
    "sign --key k.key m --@",
    "sign --key-env=@ m",
    "sign --key k.key --list=absent/@ m",
    "sign --key k.key --list SUMS -- @",
    "sign --key k.key --list SUMS m --alg=@",
    "sign --key k.key --prehash sha256 --out s --digest=@",
    "verify --pub k.pub --list=@",
    "verify --pub k.pub --json -- @",
    "passwd --key=@ --no-passphrase",
    "passwd --key k.key --new-passphrase-file=@",
    "passwd --key k.key --new-passphrase-env=@",
    "hash --check=@",
    "speed -- @",
    "verify --pub=@ m",
    "verify --pub k.pub m --sig=@",
    "verify --pub k.pub m --chain=@",
    "inspect -- @",
    "inspect k.key -- @",
    "keygen --set=@ --out new",
    "keygen --seed-file=@ --out new",
    "keygen --out=@/",
    "import --set SLH-DSA-SHA2-128f --secret=@ --out new",
    "export --key=@",
    "export --key k.key --format=@",
    "split --key k.key --count=@ --out new",
    "list -- @",
    "hash --alg=@ m",
    "speed --set SLH-DSA-SHA2-128f --backend=@",
];

#[test]
fn no_form_of_a_key_is_shown_from_any_place() {
    let folder = Folder::new();
    let seed: Vec<u8> = (1..=48u8).map(|i| i.wrapping_mul(i).wrapping_mul(37) ^ i).collect();
    folder.write("seed", hex::encode(&seed));
    folder.ok(&format!("keygen --set {FAST} --seed-file seed --out k"));
    let pem = String::from_utf8(folder.read("k.key")).unwrap();
    let lines: Vec<_> = pem.lines().filter(|line| !line.starts_with('-')).collect();
    let pairs: Vec<_> = seed.iter().map(|byte| format!("{byte:02X}")).collect();
    let forms = [
        pem.clone(),
        pem.replace('\n', "\\n"),
        lines.concat(),
        lines.join("\n"),
        String::from_utf8(folder.shell("base64 k.key").stdout).unwrap(),
        hex::encode(&seed),
        pairs.join(":"),
        pairs.join(" "),
    ];
    for (form, place) in forms.iter().flat_map(|form| PLACES.map(|place| (form, place))) {
        let arguments = place.split(' ').map(|word| word.replace('@', form));
        let output = folder.command(PROGRAM, "").args(arguments).output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(2), "{place}: {shown}");
        let mut fragments = (0..form.len() - 8).map(|at| &form[at..at + 8]);
        assert!(!fragments.any(|fragment| shown.contains(fragment)), "{place}: {shown}");
    }
    let unquoted = folder.script(2, "hbsig sign --key $(cat k.key) m");
    assert!(lines.iter().all(|line| !unquoted.contains(&line[..8])), "{unquoted}");
}

#[test]
fn other_mistakes_are_still_quoted() {
    let (folder, digest) = (Folder::with_key(FAST), "0123456789abcdef".repeat(4));
    let report = folder.expect(2, &format!("sign --key k.key m --context-hex {digest} --mistake"));
    assert!(report.contains("--mistake"), "{report}");
    folder.write(&digest, "named by its digest");
    folder.fails(2, &format!("verify --pub k.pub {digest}"), &format!("{digest}.sig"));
}
