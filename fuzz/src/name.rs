//! Names of sets: one that parses is written as a name of the same set, and has its sizes.

use arbitrary::{Result, Unstructured};
use hbsig::Set;
use hbsig::hbss::{Limits, Params};

pub fn seeds() -> Vec<Vec<u8>> {
    let extremes = [
        "hbss-chain-sha512-m31-k1024-s4294967296",
        "HBSS-Multi-SHA256-m1-k1-t2",
        "HSS-SHAKE_M24_H25_W1+H25_W8+H10_W2",
        "hss-sha256_m32_h10_w4_l8",
        "Ascon-Sign-128s-simple:h=20,d=2,a=15,k=10,lgw=4,q=20",
        "id-slh-dsa-shake-128s: H=22, d=2, a=15, k=9, lgw=8, q=20",
    ];
    let named = Set::all().step_by(7).map(|set| set.to_string());
    named.chain(extremes.map(String::from)).map(String::into_bytes).collect()
}

pub fn check(input: Unstructured<'_>) -> Result<bool> {
    let name = String::from_utf8_lossy(input.take_rest());
    if let Ok(params) = name.parse::<Params>() {
        assert_eq!(params.to_string().parse().ok(), Some(params));
        assert_eq!(params.is_insecure(), params.capacity(256) == 0);
        assert!(params.capacity(128) >= params.capacity(256));
        assert!(params.load_limit(128) <= params.entries());
        assert!(params.keygen_memory_bytes() >= params.cache_bytes());
        _ = Limits::new().check(params).inspect_err(crate::assert_printable);
    }
    let of_device = hbs_device::Verifier::by_name(name.as_bytes());
    let Ok(set) = name.parse::<Set>().inspect_err(crate::assert_printable) else {
        assert!(of_device.is_err(), "only a device knows this name");
        return Ok(false);
    };
    assert_eq!(set.name().parse().ok().as_ref(), Some(&set));
    assert!(set.signature_bytes() > 0 && set.public_key_bytes() > 0);
    assert_eq!(set.is_stateful(), set.capacity().is_some() || set.family() == "LMS");
    Ok(true)
}
