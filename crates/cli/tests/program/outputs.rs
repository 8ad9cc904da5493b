//! No file is destroyed, and none is left behind.

use std::os::unix::process::ExitStatusExt;

use crate::{FAST, Folder, PROGRAM, STATEFUL};

const SIZE: usize = 17088;

fn padded(text: &[u8]) -> Vec<u8> {
    [text, &vec![b'\n'; SIZE - text.len()]].concat()
}

#[test]
fn a_signature_replaces_only_what_may_be_one() {
    let folder = Folder::with_key(FAST);
    let pgp = b"-----BEGIN PGP SIGNATURE-----\n".to_vec();
    let replaced =
        [("empty", vec![]), ("old.SIG", pgp), ("ours", vec![1; SIZE]), ("other", vec![1; 7856])];
    for (name, contents) in replaced {
        folder.write(name, contents);
        folder.ok(&format!("sign --key k.key m --out {name}"));
        folder.ok(&format!("verify --pub k.pub m --sig {name}"));
    }

    folder.ok(&format!("keygen --set {STATEFUL} --out x"));
    let foreign = b"-----BEGIN EC PRIVATE KEY-----\nAA==\n-----END EC PRIVATE KEY-----\n";
    let wide = format!("\u{feff}{}", String::from_utf8(folder.read("k.key")).unwrap());
    let kept = [
        ("archive.tar", vec![0; 10240]),
        ("ec.sig", foreign.to_vec()),
        ("as-long-as-a-signature", padded(foreign)),
        ("late.sig", [vec![b'x'; 2 << 20], folder.read("k.key")].concat()),
        ("cut.sig", folder.read("k.key")[..90].to_vec()),
        ("wide.sig", wide.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("der.sig", hex::decode("30070201010400a000").unwrap()),
        ("torn.sig", [&[0; 4096], &folder.read("x.key.state")[4096..]].concat()),
    ];
    for (name, contents) in kept {
        folder.write(name, &contents);
        folder.fails(2, &format!("sign --key k.key m --out {name}"), name);
        assert!(folder.read(name) == contents);
    }
}

#[test]
fn doubt_means_refusal() {
    let folder = Folder::with_key(FAST);
    folder.script(0, "cp k.key m.sig; chmod 0 m.sig; ln -s absent broken");
    let output = folder.as_user("sign --key k.key m");
    assert!(
        output.status.code() == Some(2) && folder.path("m.sig").metadata().unwrap().len() < 999
    );
    folder.fails(2, "sign --key k.key m --out broken", "broken link");
}

#[test]
fn no_input_of_the_run_is_replaced_by_any_path() {
    let folder = Folder::new();
    folder.write("pass.sig", "open sesame");
    folder.write("in.sig", "a message");
    folder.ok(&format!("keygen --set {FAST} --out k --passphrase-file pass.sig"));
    folder.script(0, "ln in.sig hard.sig; ln -s in.sig soft.sig; cp m in");
    for rest in [
        "m --out pass.sig",
        "in.sig --out hard.sig",
        "in.sig --out soft.sig",
        "soft.sig --out in.sig",
        "- --out in.sig < in.sig",
        "in.sig --out - >> in.sig",
        "in in.sig",
    ] {
        let report =
            folder.script(2, &format!("hbsig sign --key k.key --passphrase-file pass.sig {rest}"));
        assert!(report.contains("an input of this run"), "{rest}: {report}");
    }
    assert!(folder.read("pass.sig") == b"open sesame" && folder.read("soft.sig") == b"a message");
}

#[test]
fn no_output_follows_a_link() {
    let folder = Folder::with_key(STATEFUL);
    folder.write("victim", "dear");
    folder.script(
        0,
        "for name in m.sig y.key.cache z.key.cache hbsig-sign.1 out; do ln -s victim $name; done",
    );
    folder.ok("sign --key k.key m");
    folder.ok("verify --pub k.pub m");
    folder.ok("split --key k.key --count 99 --out y");
    folder.ok("sign --key y.key m");
    folder.ok(&format!("keygen --set {STATEFUL} --out z"));
    folder.ok("man --out .");
    folder.fails(2, "export --pub k.pub --out out", "exists");
    folder.fails(2, "sign --key k.key m --out out", "not a signature");
    assert_eq!(folder.read("victim"), b"dear");
}

#[test]
fn a_path_that_names_a_stream_is_written_to() {
    let folder = Folder::with_key(FAST);
    // The link stands in for /dev/stdout, which a fault here would replace.
    folder.script(
        0,
        "ln -s /dev/fd/1 stdout; mkfifo fifo; sign='hbsig sign --key k.key m --deterministic'; $sign
         cp m image; $sign --out stdout >> image; $sign --out /dev/fd/7 7>> image
         $sign --out fifo & cat fifo >> image; wait $!
         cat m m.sig m.sig m.sig | cmp - image
         hbsig export --pub k.pub --out stdout | cmp - k.pub
         hbsig export --pub k.pub --out stdout > copy; cmp copy k.pub",
    );
}

#[test]
fn a_signature_may_go_to_a_folder_that_cannot_be_synced() {
    let folder = Folder::with_key(FAST);
    folder.script(0, "mkdir -m 0300 box");
    assert!(folder.as_user("sign --key k.key m --out box/m.sig").status.success());
    folder.script(0, "chmod 700 box; hbsig verify --pub k.pub m --sig box/m.sig");
}

#[test]
fn an_interrupt_leaves_nothing_behind() {
    let folder = Folder::with_key(FAST);
    std::fs::File::create(folder.path("huge")).unwrap().set_len(1 << 40).unwrap();
    let before = folder.names(".");
    // The last builds its second tree once the key has its name.
    for (words, awaited) in [
        ("sign --key k.key huge", ".tmp"),
        ("keygen --set HBSS-SHA256-m25 --out new", ".tmp"),
        ("keygen --set HBSS-Chain-SHA256-m22 --extendable --out new", "new.key"),
    ] {
        let mut child = folder.command(PROGRAM, words).spawn().unwrap();
        // A shell that runs the tests in the background has them ignore SIGINT, but not this.
        let kill =
            format!("until ls -A | grep -q '{awaited}$'; do :; done; kill -TERM {}", child.id());
        folder.script(0, &kill);
        assert_eq!(
            (child.wait().unwrap().signal(), folder.names(".")),
            (Some(15), before.clone()),
            "{words}"
        );
    }
}

#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let folder = Folder::with_key(FAST);
    folder.script(
        0,
        "mkfifo gate; trap '' HUP; hbsig sign --key k.key gate &
         { kill -HUP $!; echo message; } > gate; wait $!; test -s gate.sig",
    );
}
