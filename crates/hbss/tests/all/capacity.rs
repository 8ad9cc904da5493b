//! The bound on forgery, against a table and against a forger.

use crate::model::Model;
use crate::*;

#[test]
fn capacities_and_load_limits() {
    let table = [
        ("HBSS-SHA256-m16", [470, 313, 176], [110_217, 92_681]),
        ("HBSS1D-SHA512-m17-k1024", [318, 234, 156], [120_193, 110_217]),
        ("HBSS-Multi-SHA256-m20", [7_528, 5_029, 2_838], [1_763_487, 1_482_910]),
        ("HBSS-SHA256-m29", [3_854_983, 2_575_191, 1_453_634], [902_905_650, 759_250_124]),
        (
            "HBSS1D-SHA512-m31-k1024",
            [5_219_734, 3_854_983, 2_575_191],
            [1_969_251_187, 1_805_811_301],
        ),
    ];
    for (name, capacities, loads) in table {
        assert_eq!([128, 256, 512].map(|bits| set(name).capacity(bits)), capacities);
        assert_eq!([128, 256].map(|bits| set(name).load_limit(bits)), loads);
    }
    assert_eq!(set("HBSS-SHA256-m16").load_limit(512), 1 << 16);
    assert_eq!(set("HBSS-SHA256-m31").capacity(u32::MAX), 0);
    assert!(TOYS.iter().all(|name| set(name).is_insecure() && set(name).capacity(256) == 0));
    assert!(!Params::NAMED.iter().any(|params| params.is_insecure()));
}

/// Each trial has a fresh set of q signatures, so the trials are independent. The forger uses only
/// the secrets in those signatures, and the real verifier judges it.
#[test]
fn toy_keys_are_forged_at_the_predicted_rate() {
    const TRIALS: u32 = 6000;
    let rows = [
        ("HBSS-SHA256-m5-k8", 8, 0.0293),
        ("HBSS-SHA256-m5-k8", 14, 0.2351),
        ("HBSS1D-SHA256-m6-k8", 8, 0.0293),
        ("HBSS-Chain-SHA256-m6-k16", 14, 0.0545),
    ];
    for (name, q, predicted) in rows {
        let key = key(name);
        let (model, public) = (Model::new(key.params(), key.seed()), public(&key));
        let forged = (0..TRIALS).filter(|trial| {
            let mut seen = vec![[0; 32]; model.secrets.len()];
            for i in 0..q {
                let message = format!("{trial}, {i}");
                let signature = key.sign(&message, &bare()).unwrap();
                let positions = model.positions(1, &signature[..32], message.as_bytes());
                for (p, secret) in positions.into_iter().zip(signature[32..].chunks(32)) {
                    seen[p].copy_from_slice(secret);
                }
            }
            let (mut forgery, message) = (vec![0; 32], format!("forged {trial}"));
            let positions = model.positions(1, &forgery, message.as_bytes());
            forgery.extend(positions.into_iter().flat_map(|p| seen[p]));
            public.verify(&message, &forgery, &bare()).is_ok()
        });
        let rate = forged.count() as f64 / f64::from(TRIALS);
        let deviation = f64::sqrt(predicted * (1.0 - predicted) / f64::from(TRIALS));
        assert!((rate - predicted).abs() < 3.5 * deviation, "{name}, q = {q}: {rate}");
    }
}
