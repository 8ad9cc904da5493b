//! What the builds of firmware need.

use serde_json::{Value, json};

use crate::Folder;

#[test]
fn json_gives_the_index_of_each_file_that_was_signed() {
    let folder = Folder::new();
    folder.script(0, "hbsig keygen --set LMS-SHA256_M32_H5_W2 --out k; cp m n");
    let rows = |arguments: &str| -> Value {
        serde_json::from_slice(
            &folder.shell(&format!("hbsig sign -k k.key --json {arguments}")).stdout,
        )
        .unwrap()
    };
    let row =
        |file, signature, index| json!({ "file": file, "signature": signature, "index": index });
    assert_eq!(rows("m absent n --bare"), json!([row("m", "m.sig", 0), row("n", "n.sig", 1)]));
    folder.fails(2, "sign -k k.key --json m --out -", "--out FILE");
    assert_eq!(rows("--list SUMS m n"), json!([row("SUMS", "SUMS.sig", 2)]));
}

#[test]
fn the_public_key_of_opentitan_is_read() {
    let folder = Folder::new();
    folder.script(
        0,
        "hbsig keygen --out k; hbsig sign -k k.key m; label='RAW:SPHINCS+_SHA2_128s_simple PUBLIC KEY'
        (echo -----BEGIN $label-----; hbsig export -p k.pub -f raw | base64; echo -----END $label-----) > ot
        hbsig verify --pub ot m; hbsig export --pub ot | cmp - k.pub; sed s/PUBLIC/PRIVATE/ ot > secret",
    );
    folder.fails(2, "sign --key secret m", "OpenTitan");
}
