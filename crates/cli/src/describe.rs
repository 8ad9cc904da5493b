//! `list` and `inspect`.

use anyhow::{Result, ensure};
use hbsig::{Encoding, PublicKey, Set, Settings};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::args::{Inspect, List};
use crate::input::{is_standard, read_start};
use crate::output::{check_randomness, print_json, print_table};
use crate::passphrase::open_key;

fn fields(set: &Set) -> Map<String, Value> {
    let fields = [
        ("set", json!(set.name())),
        ("family", json!(set.family())),
        ("stateful", json!(set.is_stateful())),
        ("public_key_bytes", json!(set.public_key_bytes())),
        ("signature_bytes", json!(set.signature_bytes())),
        ("capacity", json!(set.capacity())),
        ("takes_context", json!(set.takes_context())),
        ("standing", json!(set.standing().to_string())),
        ("strength_bits", json!(set.strength())),
        ("warning", json!(set.warning())),
    ];
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

pub fn list(args: &List) -> Result<()> {
    check_randomness()?;
    let pattern = args.pattern.as_deref().unwrap_or_default();
    let wanted = wildmatch::WildMatch::new_case_insensitive(&format!("*{pattern}*"));
    let matches = |set: &Set| wanted.matches(set.name()) || wanted.matches(set.family());
    let mut sets: Vec<_> = Set::all().filter(matches).collect();
    if sets.is_empty() {
        sets.extend(pattern.parse::<Set>());
    }
    if args.json {
        return print_json(&sets.iter().map(fields).collect());
    }
    ensure!(!sets.is_empty(), "no set matches {pattern:?}");
    let head = ["set", "public key", "signature", "signatures", "strength", "standing"];
    let row = |set: &Set| {
        let capacity = match set.capacity() {
            None => "stateless".into(),
            Some(count) if count.is_power_of_two() => format!("2^{}", count.ilog2()),
            Some(count) => count.to_string(),
        };
        let sizes = [set.public_key_bytes().to_string(), set.signature_bytes().to_string()];
        let strength = format!("{} bits{}", set.strength(), set.warning().map_or("", |_| " (!)"));
        [&[set.to_string()][..], &sizes, &[capacity, strength, set.standing().to_string()]].concat()
    };
    print_table(&[vec![head.map(String::from).to_vec()], sets.iter().map(row).collect()].concat())
}

pub fn inspect(args: &Inspect, settings: Settings) -> Result<()> {
    check_randomness()?;
    // The file is read twice: once to see what it is, and once as that.
    ensure!(!is_standard(&args.file), "inspect takes a file, not standard input");
    let kind = hbsig::identify(&read_start(&args.file, 1 << 20)?);
    let (mut fields, key, usage);
    if kind.is_some_and(hbsig::Kind::is_secret) {
        let file = open_key(&args.file, &args.passphrase, settings)?;
        let secret = file.secret_key();
        fields = self::fields(secret.set());
        fields.insert("extendable".into(), secret.is_extendable().into());
        // A table would have to be built again.
        key = (!secret.set().has_table()).then(|| secret.public_key()).transpose()?;
        usage = file.usage()?;
    } else {
        let public = PublicKey::open_with(&args.file, &settings)?;
        (fields, key, usage) = (self::fields(public.set()), Some(public), None);
    }

    fields.insert("kind".into(), json!(kind.map(|kind| kind.to_string().replace("a ", ""))));
    fields
        .insert("prehash".into(), json!(key.as_ref().and_then(|key| Some(key.prehash()?.name()))));
    let short = key.as_ref().filter(|key| !key.set().has_table());
    fields.insert("public_key".into(), json!(short.map(|key| hex::encode(key.as_bytes()))));
    if let Some(key) = key.filter(|key| key.set().family() == "HBSS") {
        let mut hash = Sha256::new();
        key.write(Encoding::Raw, &mut |piece| {
            hash.update(piece);
            Ok(())
        })?;
        fields.insert("public_key_sha256".into(), hex::encode(hash.finalize()).into());
    }
    if let Some(usage) = usage {
        let counts =
            [("used", usage.used), ("remaining", usage.remaining), ("next_index", usage.next)];
        fields.extend(counts.map(|(name, count)| (name.into(), count.into())));
    }
    if args.json {
        return print_json(&fields.into());
    }
    let row = |(name, value): (String, Value)| {
        vec![name.replace('_', " ") + ":", value.as_str().map_or(value.to_string(), String::from)]
    };
    print_table(
        &fields.into_iter().filter(|(_, value)| !value.is_null()).map(row).collect::<Vec<_>>(),
    )
}
