//! Names, sizes and limits.

use hbss::Error;

use crate::*;

#[test]
fn names_are_read_in_any_case_and_written_in_one() {
    assert_eq!(Params::NAMED.len(), 16);
    for &params in Params::NAMED {
        assert_eq!(set(&params.to_string().to_lowercase()), params);
        assert_eq!(set(&params.to_string().to_uppercase()), params);
    }
    for (given, canonical) in [
        ("hbss-chain-sha512-m3-k512-s1", "HBSS-Chain-SHA512-m3"),
        ("HBSS-Chain-SHA256-m31-s4294967296", "HBSS-Chain-SHA256-m31-s4294967296"),
        ("HBSS-Multi-SHA256-m29-t8", "HBSS-Multi-SHA256-m29"),
        ("HBSS-Merkle-SHA256-m29-t0", "HBSS-Merkle-SHA256-m29-t0"),
    ] {
        assert_eq!(set(given).to_string(), canonical);
    }
}

#[test]
fn other_names_are_refused() {
    let tables = "m0 m32 m m+5 m05 m5- m5-k0 m5-k1025 m5-s1 m5-t0 k8-m5 m5-k8-k8 m99999999999 mé é";
    let others = "HBSS HBSé- HBSS-SHA256 HBSS-SHA384-m5 HBSS1D-Chain-SHA256-m5 \
        HBSS-Chain-SHA256-m5-s0 HBSS-Chain-SHA256-m5-s3 HBSS-Chain-SHA256-m5-s128 \
        HBSS-Multi-SHA256-m5-t7 HBSS-Multi-SHA256-m5-s2";
    let tables = tables.split(' ').map(|rest| format!("HBSS-SHA256-{rest}"));
    for name in tables.chain(others.split(' ').map(String::from)).chain([String::new()]) {
        assert!(matches!(name.parse::<Params>(), Err(Error::InvalidParameters(_))), "{name}");
    }
}

#[test]
fn sizes() {
    for (name, public_key, signature, cache) in [
        ("HBSS-SHA512-m16", 8_388_672, 32_832, 0),
        ("HBSS-Chain-SHA256-m29-s4", (32 << 30) + 32, 16_416, 16 << 30),
        ("HBSS-Merkle-SHA256-m29", 64, 507_936, (256 << 20) - 32),
        ("HBSS-Multi-SHA256-m16", 64, 147_488, (8 << 20) - 32),
        ("HBSS-Multi-SHA256-m29", 64, 360_480, (256 << 20) - 32),
        ("HBSS-Multi-SHA256-m1-k40", 64, 160, 224),
        ("HBSS1D-SHA512-m31-k1024", (128 << 30) + 64, 65_600, 0),
    ] {
        let p = set(name);
        let sizes = (p.public_key_bytes(), p.max_signature_bytes(), p.cache_bytes());
        assert_eq!(sizes, (public_key, signature, cache), "{name}");
    }
}

#[test]
fn limits_are_checked_before_any_work() {
    let load =
        |name, limits| SecretKey::from_seed(set(name), &seed(set(name), 0), limits, Compute::new());
    let refusal = |name| load(name, Limits::new()).unwrap_err().to_string();
    assert!(matches!(load(TOYS[0], Limits::new()), Err(Error::Insecure)));
    assert!(refusal("HBSS-SHA256-m29").contains("32.0 GiB (34359738400 bytes) of disk space"));
    assert!(refusal("HBSS-Merkle-SHA512-m31-t0").starts_with("this needs 512.0 GiB"));
    load("HBSS-Multi-SHA256-m29", Limits::new().memory(260 << 20)).unwrap();

    // The largest table signs from its seed, and is too large to hold.
    let key = load("HBSS-SHA512-m31", Limits::new().disk(u64::MAX)).unwrap();
    key.sign("m", &bare()).unwrap();
    assert!(matches!(key.public_key(), Err(Error::TooLarge { what: "memory", .. })));
}
