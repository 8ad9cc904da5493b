//! HBSS: budgets, tables, chains and limits.

use crate::Folder;

/// Its budget is four signatures.
const SMALL: &str = "SHA256-m10";

#[test]
fn every_variant_signs_up_to_its_budget() {
    for variant in ["HBSS", "HBSS-Chain", "HBSS-Merkle", "HBSS-Multi"] {
        let folder = Folder::with_key(&format!("{variant}-{SMALL}"));
        assert_eq!(folder.json("inspect k.pub")["capacity"], 4);
        folder.ok("split --key k.key --count 1 --out spare");
        assert_eq!(folder.read("spare.pub"), folder.read("k.pub"));
        for key in ["k", "k", "k", "spare"] {
            folder.ok(&format!("sign --key {key}.key m"));
            folder.ok("verify --pub k.pub m");
        }
        folder.fails(2, "sign --key k.key m", "no signatures left");
        assert_eq!(folder.json("inspect k.key")["remaining"], 0);
        assert_eq!(
            folder.path("k.key.cache").exists(),
            variant.contains("-M"),
            "checkpoints are secret"
        );
        folder.write("m", "changed");
        folder.expect(1, "verify --pub k.pub m");
    }
}

#[test]
fn an_extendable_key_goes_on() {
    for variant in ["HBSS", "HBSS-Multi"] {
        let folder = Folder::with_key(&format!("{variant}-{SMALL} --extendable"));
        let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
        for name in names {
            folder.write(name, name);
            assert_eq!(folder.ok(&format!("sign --key k.key {name}")), "");
        }
        assert_eq!(
            names.map(|name| folder.read(&format!("{name}.sig"))[3]),
            [0, 0, 0, 1, 1, 1, 2, 2]
        );
        folder.ok(&format!("verify --pub k.pub --chain k.chain {}", names.join(" ")));
        folder.fails(1, "verify --pub k.pub a", "--chain");
        folder.fails(2, "split --key k.key --count 1 --out b", "cannot be split");

        let chain = folder.read("k.chain");
        for damaged in [&chain[..chain.len() - 1], &[&chain[..], &[0]].concat(), &chain[..100]] {
            folder.write("other", damaged);
            folder.fails(1, "verify --pub k.pub --chain other a", "other");
        }
        folder.fails(2, "verify --pub k.pub --chain m a", "not a chain");
        // What a crash cut short is made again.
        folder.write("k.chain", &chain[..chain.len() / 3]);
        folder.ok("sign --key k.key m");
        assert!(folder.read("k.chain") == chain);
    }
    Folder::new().fails(2, "keygen --out k --extendable", "only HBSS");
}

#[test]
fn a_damaged_cache_or_table_is_noticed() {
    let folder = Folder::with_key(&format!("HBSS-Merkle-{SMALL}"));
    let good = folder.read("k.key.cache");
    folder.write("k.key.cache", [&good[..100], &vec![0; good.len() - 100]].concat());
    folder.ok("sign --key k.key m");
    folder.ok("verify --pub k.pub m");
    assert!(folder.read("k.key.cache") == good);

    let folder = Folder::with_key(&format!("HBSS-{SMALL}"));
    folder.ok("sign --key k.key m");
    let table = folder.read("k.pub");
    folder.ok("export --key k.key --out again");
    assert!(folder.read("again") == table);
    for len in [12, 20, 100, table.len() - 1] {
        folder.write("short", &table[..len]);
        folder.fails(2, "verify --pub short m", "short");
    }
}

#[test]
fn limits_are_checked_before_any_work() {
    let folder = Folder::new();
    folder.fails(2, "keygen --set HBSS-SHA256-m29 --out k", "32");
    folder.fails(2, "keygen --set HBSS-Merkle-SHA256-m29-t0 --out k", "--max-memory");
    folder.fails(2, "keygen --set HBSS-SHA256-m32 --out k", "HBSS-SHA256-m32");
    folder.fails(2, "keygen --set HBSS-SHA256-m5-k19 --out k", "--allow-insecure");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);

    assert!(
        folder.warnings("keygen --set hbss-sha256-m5-k19 --out k --allow-insecure")[0]
            .contains("too small")
    );
    folder.fails(2, "sign --key k.key m", "--allow-insecure");
    folder.fails(2, "sign --key k.key m --allow-insecure --max-disk 1KiB", "--max-disk");
    folder.ok("sign --key k.key m --allow-insecure");
    folder.fails(2, "verify --pub k.pub m", "--allow-insecure");
    folder.ok("verify --pub k.pub m --allow-insecure");
}

#[test]
fn a_refusal_names_its_own_cause() {
    let plain = Folder::with_key(&format!("HBSS-Multi-{SMALL}"));
    plain.ok("sign --key k.key m");
    plain.write("empty.chain", b"HBSIG CHAIN\0\x01");
    plain.fails(1, "verify --pub k.pub --chain empty.chain m", "leave out --chain");
    // That is the length of an XMSS signature, and in theory of a very short one with an epoch.
    plain.write("other", [1; 2500]);
    plain.fails(1, "verify --pub k.pub m --sig other", "XMSS-SHA2_10_256");
    plain.write("m", "changed");
    assert_eq!(plain.expect(1, "verify --pub k.pub m"), "hbsig: m: the signature is not valid\n");

    let folder = Folder::with_key(&format!("HBSS-Multi-{SMALL} --extendable"));
    folder.write("stale", folder.read("k.chain"));
    folder.ok("sign --key k.key m m m m");
    folder.fails(
        1,
        "verify --pub k.pub --chain stale m",
        "of epoch 1, and the chain ends at epoch 0",
    );
    folder.write("m", "changed");
    assert!(folder.expect(1, "verify --pub k.pub --chain k.chain m").ends_with("not valid\n"));
}
