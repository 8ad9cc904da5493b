//! A folder under one signature, and lists of digests beside those of coreutils.

use crate::{FAST, Folder, STATEFUL};

const VERIFY: &str = "verify --pub k.pub --list dist/SUMS";

/// With three files in `dist`, and the key `k`.
fn release(set: &str) -> Folder {
    let folder = Folder::with_key(set);
    folder.script(0, "mkdir -p dist/sub; echo 1 > dist/b; echo 2 > dist/a; echo 3 > dist/sub/.c");
    folder
}

fn signed(set: &str) -> Folder {
    let folder = release(set);
    assert_eq!(folder.ok("sign --key k.key --list dist/SUMS dist"), "");
    folder
}

#[test]
fn a_folder_costs_one_index_and_each_file_is_answered_for() {
    let folder = signed(STATEFUL);
    assert_eq!(folder.gone(), 1);
    assert_eq!(folder.ok(VERIFY), "dist/SUMS: OK\ndist/a: OK\ndist/b: OK\ndist/sub/.c: OK\n");
    assert_eq!(folder.ok(&format!("{VERIFY} -q")), "");
    let key = &folder.json("inspect k.pub")["fingerprint"];
    let expected = serde_json::json!({"file": "dist/a", "valid": true, "key": key, "index": 0, "reused": false});
    assert_eq!(folder.json(VERIFY)[1], expected);
    folder
        .script(0, "mv dist moved; cd moved; hbsig verify -p ../k.pub -l SUMS; sha512sum -c SUMS");
}

#[test]
fn the_list_is_the_same_however_its_files_are_named() {
    let folder = signed(FAST);
    let first = folder.read("dist/SUMS");
    for script in [
        "hbsig sign -k k.key -l dist/SUMS dist/*",
        "hbsig sign -k k.key -l dist/SUMS dist/sub dist/b ./dist/a dist/ dist/sub/../b -j 1",
        "hbsig sign -k k.key -l \"$PWD/dist/SUMS\" dist",
        "cd dist; hbsig sign -k ../k.key -l SUMS .",
    ] {
        folder.script(0, script);
        assert_eq!(folder.read("dist/SUMS"), first, "{script}");
        folder.ok(VERIFY);
    }
}

#[test]
fn a_changed_missing_or_renamed_file_is_not_valid() {
    for (change, cause) in [
        ("echo >> dist/a", "dist/a: the file has changed"),
        ("rm -r dist/sub", "dist/sub/.c: the file is in the list, and is missing"),
        ("mv dist/a dist/z", "dist/a: the file is in the list, and is missing"),
        ("sed -i 1d dist/SUMS", "dist/SUMS: the signature is not valid"),
        ("echo malformed >> dist/SUMS", "dist/SUMS: the signature is not valid"),
    ] {
        let folder = signed(FAST);
        folder.script(0, change);
        folder.fails(1, &format!("{VERIFY} --quiet"), cause);
    }
}

#[test]
fn named_paths_are_checked_alone_and_must_be_in_the_list() {
    let folder = signed(FAST);
    folder.script(0, "hbsig verify -p k.pub -l dist/SUMS dist/*; rm dist/b");
    assert_eq!(folder.ok(&format!("{VERIFY} dist/a")), "dist/SUMS: OK\ndist/a: OK\n");
    folder.fails(1, &format!("{VERIFY} -q dist"), "dist/b: the file is in the list");
    folder.write("dist/sub/extra", "");
    folder.fails(1, &format!("{VERIFY} -q dist/sub"), "dist/sub/extra: the file is not in");
    folder.fails(2, &format!("{VERIFY} dist/SUMS"), "names no file");
}

#[test]
fn coreutils_and_hbsig_read_each_other() {
    let folder = release(FAST);
    folder.script(
        0,
        r#"cd dist; rm -r sub
        for name in 'two words' ' lead' '*star' 'back\slash' $'new\nline' $'cr\r' $'\xff\e' \
            'x) = (y' '#hash' ü; do echo "$name" > "$name"; done
        for bits in 256 512; do
            hbsig sign -k ../k.key -l SUMS -a sha$bits .
            mv SUMS ../ours; rm SUMS.sig
            LC_ALL=C; sha${bits}sum -- * | cmp - ../ours
            for options in '' --binary --tag; do for edit in '' 's/$/\r/' '1s/^/\xef\xbb\xbf\n/'; do
                sha${bits}sum $options ./* | sed "$edit" > ../theirs
                mv ../theirs SUMS; hbsig sign -k ../k.key SUMS
                test "$(hbsig verify -p ../k.pub -l SUMS . | grep -c ': OK$')" = 13
                rm SUMS SUMS.sig
            done; done
        done
        hbsig hash -- * | hbsig hash --check - | grep -c OK | grep -x 12
        hbsig hash -a sha384 a 'back\slash' | sha384sum -c"#,
    );
}

#[test]
fn the_hash_is_as_strong_as_the_set_and_of_its_nation() {
    let folder = signed("SLH-DSA-Streebog-128f");
    assert!(folder.read("dist/SUMS").starts_with(b"Streebog-256 (a) = "));
    folder.ok(VERIFY);
    folder.ok("hash --check dist/SUMS");
    folder.fails(2, &format!("{VERIFY} --alg sha256"), "of Streebog-256, not of SHA2-256");

    let folder = release("SLH-DSA-SHA2-192f");
    folder.fails(0, "sign -k k.key -l dist/SUMS dist --alg SHAKE128", "weaker");
    folder.fails(0, &format!("{VERIFY} -q"), "weaker");
    folder.script(0, "cd dist; hbsig hash -a Kupyna-512 a b > SUMS; hbsig sign -k ../k.key SUMS");
    assert!(folder.expect(1, VERIFY).contains("give --alg"));
    folder.ok(&format!("{VERIFY} --alg kupyna-512"));
}

#[test]
fn a_signed_list_that_is_unfit_is_an_error() {
    let folder = release(FAST);
    let digest = &folder.ok("hash m")[..64];
    folder.script(0, "ln -s ../m dist/link; mkfifo dist/pipe");
    for (list, cause) in [
        ("\n# nothing\n".into(), "is empty"),
        (format!("{digest}  a\nwords\n"), "line 2: this is not a digest"),
        (format!("{digest}  a\r{digest}  b\r"), "carriage return"),
        (format!("{digest}  ../m\n"), "leaves the folder"),
        (format!("{digest}  {}\n", folder.path("m").display()), "absolute"),
        (format!("{digest}  link\n"), "outside the list's folder"),
        (format!("{digest}  pipe\n"), "not an ordinary file"),
        (format!("{}  a\n", &digest[..32]), "MD5"),
    ] {
        folder.write("dist/SUMS", list);
        folder.ok("sign --key k.key dist/SUMS");
        folder.fails(2, &format!("{VERIFY} -q"), cause);
        folder.fails(2, "hash --check dist/SUMS", cause);
    }
    std::fs::File::create(folder.path("dist/SUMS")).unwrap().set_len(1 << 40).unwrap();
    folder.fails(2, VERIFY, "256 MiB");
}

#[test]
fn a_list_that_cannot_be_made_spends_and_destroys_nothing() {
    let folder = signed(STATEFUL);
    folder.script(0, "mkdir empty out; ln -s ../m out/link; ln -s . dist/sub/circle; cp k.key key");
    let before = (folder.names("dist"), folder.read("dist/SUMS"));
    for (rest, cause) in [
        ("dist/SUMS m", "outside the list's folder"),
        ("dist/SUMS dist/a dist/absent", "dist/absent"),
        ("dist/SUMS dist", "a folder that holds it"),
        ("out/SUMS out", "outside the list's folder"),
        ("empty/SUMS empty", "no file to list"),
        ("dist/a dist/b", "not a list of digests"),
        ("key m", "a secret key"),
        ("- m", "needs a file"),
        ("SUMS -", "standard input"),
        ("SUMS m --out ./SUMS", "its own list"),
        ("dist/SUMS dist/a --out dist/b", "not a signature"),
        ("dist/SUMS dist/a --alg md5", "unknown hash"),
    ] {
        folder.fails(2, &format!("sign --key k.key --list {rest}"), cause);
    }
    folder.script(2, "ulimit -f 0; hbsig sign --key k.key --list dist/SUMS dist/a");
    assert_eq!(folder.gone(), 1);
    folder.script(2, "ulimit -f 5; hbsig sign --key k.key --list dist/SUMS dist/a");
    assert_eq!((folder.names("dist"), folder.read("dist/SUMS")), before);
    folder.ok(VERIFY);
}

#[test]
fn the_signers_own_files_are_left_out() {
    let folder = Folder::new();
    folder.write("pass", "open sesame");
    folder.ok(&format!("keygen --set {STATEFUL} --out k --passphrase-file pass"));
    for _ in 0..2 {
        let report = folder.ok("sign -k k.key --passphrase-file pass --journal j --list SUMS .");
        assert!(report.contains("k.key is the signer's own"), "{report}");
        assert_eq!(folder.ok("verify -p k.pub -l SUMS"), "SUMS: OK\nk.pub: OK\nm: OK\n");
    }
}

#[test]
fn a_list_takes_a_context_and_a_prehash() {
    let folder = release(FAST);
    folder.ok("sign -k k.key -l dist/SUMS dist -c v1 --prehash sha256 -o s");
    folder.ok(&format!("{VERIFY} -c v1 --prehash sha256 -s s"));
    folder.fails(1, &format!("{VERIFY} -s s"), "context");
}
