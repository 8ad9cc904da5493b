//! `inspect`.

use anyhow::{Result, ensure};
use hbsig::{Encoding, KeyFile, PublicKey, Set, Settings};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::args::Inspect;
use crate::input::open_key_file;
use crate::machine::check_randomness;
use crate::output::{print_json, print_table, show, show_plainly};
use crate::passphrase::unlock;
use crate::signature_file::{disguise, has_signature_name, sets_with_length};

pub fn fields(set: &Set) -> Map<String, Value> {
    let fields = [
        ("set", json!(set.name())),
        ("family", json!(set.family())),
        ("stateful", json!(set.is_stateful())),
        ("public_key_bytes", json!(set.public_key_bytes())),
        ("secret_key_bytes", json!(set.secret_key_bytes())),
        ("signature_bytes", json!(set.signature_bytes())),
        ("keygen_hashes", json!(set.hash_calls().map(|calls| calls.keygen))),
        ("sign_hashes", json!(set.hash_calls().map(|calls| calls.sign))),
        ("verify_hashes", json!(set.hash_calls().map(|calls| calls.verify))),
        ("capacity", json!(set.capacity())),
        ("signature_limit", json!(set.signature_limit())),
        ("takes_context", json!(set.takes_context())),
        ("standing", json!(set.standing().to_string())),
        ("strength_bits", json!(set.strength())),
        ("warning", json!(set.warning())),
    ];
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

pub fn inspect(args: &Inspect, settings: Settings) -> Result<()> {
    check_randomness()?;
    let opened = open_key_file(&args.file)?;
    let kind = hbsig::files::identify(opened.head());
    if kind.is_none()
        && let Some(fields) = of_signature(args, opened.head())?
    {
        return print_fields(fields, args.json);
    }
    let (mut fields, key, counts);
    if kind.is_some_and(hbsig::files::Kind::is_secret) {
        let file = unlock(&opened, &args.file, &args.passphrase, settings)?;
        let secret = file.secret_key();
        fields = self::fields(secret.set());
        fields.insert("extendable".into(), secret.is_extendable().into());
        // A table would have to be built again.
        key = (!secret.set().has_table()).then(|| secret.public_key()).transpose()?;
        counts = match stored_elsewhere(args, || secret.store_id())? {
            Some(remaining) => vec![("remaining", remaining.into())],
            None => counts_in_file(&file)?,
        };
    } else {
        let public = PublicKey::from_opened(opened, &settings)?;
        let remaining = stored_elsewhere(args, || public.store_id())?;
        counts = Vec::from_iter(remaining.map(|remaining| ("remaining", remaining.into())));
        (fields, key) = (self::fields(public.set()), Some(public));
    }

    fields.insert("kind".into(), json!(kind.map(|kind| kind.to_string().replace("a ", ""))));
    fields
        .insert("prehash".into(), json!(key.as_ref().and_then(|key| Some(key.prehash()?.name()))));
    let fingerprint = key.as_ref().map(PublicKey::fingerprint).transpose()?;
    fields.insert("fingerprint".into(), json!(fingerprint.map(|print| print.to_string())));
    fields.insert("short_fingerprint".into(), json!(fingerprint.map(|print| print.short())));
    let short = key.as_ref().filter(|key| !key.set().has_table());
    fields.insert(
        "public_key".into(),
        json!(short.map(PublicKey::as_bytes).transpose()?.map(hex::encode)),
    );
    if let Some(certificate) = key.as_ref().and_then(PublicKey::certificate) {
        fields.extend([
            ("subject".into(), json!(certificate.subject)),
            ("issuer".into(), json!(certificate.issuer)),
            ("not_before".into(), json!(certificate.not_before)),
            ("not_after".into(), json!(certificate.not_after)),
            ("usage".into(), json!(certificate.usage)),
        ]);
    }
    if let Some(key) = key.filter(|key| key.set().is_few_time()) {
        let mut hash = Sha256::new();
        key.write(Encoding::Raw, &mut |piece| {
            hash.update(piece);
            Ok(())
        })?;
        fields.insert("public_key_sha256".into(), hex::encode(hash.finalize()).into());
    }
    fields.extend(counts.into_iter().map(|(name, count)| (name.into(), count)));
    print_fields(fields, args.json)
}

/// What can be told of a signature without its key, if `bytes` may be one.
fn of_signature(args: &Inspect, bytes: &[u8]) -> Result<Option<Map<String, Value>>> {
    let mut sets = sets_with_length(bytes.len() as u64);
    // The fields of an LMS signature tell its set, and no other signature has them by chance.
    let has_index =
        |set: &Set| set.index_of(bytes).zip(set.capacity()).is_some_and(|(at, all)| at < all);
    sets.retain(|set| !set.is_stateful() || set.is_few_time() || has_index(set));
    let sets = Set::of_signature(bytes).map_or(sets, |set| vec![set]);
    // A signature is random bytes, which are never text.
    let is_other = str::from_utf8(bytes).is_ok() || hbsig::files::key_material(bytes).is_some();
    let disguise = disguise(bytes);
    if sets.is_empty() || is_other || disguise.is_some() {
        // A file by any other name is explained as a key.
        let what = disguise.unwrap_or_else(|| "not a signature of any listed set".into());
        ensure!(!has_signature_name(&args.file), "{}: this is {what}", show(&args.file));
        return Ok(None);
    }
    Ok(Some(Map::from_iter([
        ("kind".into(), json!("signature")),
        ("signature_bytes".into(), json!(bytes.len())),
        ("index".into(), json!(sets.iter().find_map(|set| set.index_of(bytes)))),
        ("sets".into(), sets.iter().map(Set::name).collect()),
    ])))
}

/// Prints JSON, or a row for each field that has a value and for each item of an array.
fn print_fields(fields: Map<String, Value>, as_json: bool) -> Result<()> {
    if as_json {
        return print_json(&fields.into());
    }
    let mut rows = Vec::new();
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        let mut label = name.replace('_', " ") + ":";
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let text = item.as_str().map_or(item.to_string(), |text| show_plainly(text.as_ref()));
            rows.push(vec![std::mem::take(&mut label), text]);
        }
    }
    print_table(&rows)
}

fn counts_in_file(file: &KeyFile) -> Result<Vec<(&'static str, Value)>> {
    let Some(usage) = file.usage()? else { return Ok(Vec::new()) };
    Ok(vec![
        ("used", usage.used.into()),
        ("remaining", usage.remaining.into()),
        ("next_index", usage.next.into()),
        ("needs_claim", usage.needs_claim.into()),
        ("journal", file.journal().ok().map(|folder| folder.to_string_lossy().into_owned()).into()),
    ])
}

/// How many indices the database has left, if one was named.
#[cfg_attr(not(feature = "postgres"), expect(unused_variables))]
fn stored_elsewhere(
    args: &Inspect,
    store_id: impl FnOnce() -> Result<Vec<u8>, hbsig::Error>,
) -> Result<Option<u64>> {
    #[cfg(feature = "postgres")]
    if let Some(variable) = &args.database.database_env {
        use hbsig::store::Store;
        return Ok(Some(crate::database::store(variable)?.remaining(&store_id()?)?));
    }
    Ok(None)
}
