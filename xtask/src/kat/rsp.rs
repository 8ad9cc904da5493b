//! Reading an `.rsp` file as cases of the kind `sphincs`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use hbsig::Set;
use serde_json::{Value, json};

use super::group::{Case, Group};
use crate::rsp::{SEED_BYTES, randomness};

const FIELDS: [&str; 8] = ["count", "seed", "mlen", "msg", "pk", "sk", "smlen", "sm"];

type Record<'a> = BTreeMap<&'static str, &'a str>;

/// Each case is a group, so that all cores share a file.
pub fn read(text: &str, set: Option<&Set>) -> Result<Vec<Group>> {
    let set = set.context("an .rsp file does not name its set, so give it with --set")?;
    let mut records = Vec::<Record<'_>>::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, value) =
            line.split_once('=').with_context(|| format!("line {number} has no ="))?;
        let name = FIELDS.into_iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
        let name = name.with_context(|| format!("line {number} has an unknown field"))?;
        records.extend((name == FIELDS[0]).then(Record::new));
        let record =
            records.last_mut().with_context(|| format!("line {number} is before a count"))?;
        ensure!(record.insert(name, value.trim()).is_none(), "line {number} repeats `{name}`");
    }
    let group = |record: &Record<'_>| {
        let case =
            Case { label: format!("count {:?}", record["count"]), fields: convert(set, record) };
        Group::new("sphincs", set.name(), vec![case])
    };
    Ok(records.iter().map(group).collect())
}

fn convert(set: &Set, record: &Record<'_>) -> Result<Value> {
    let text = |name| {
        let value = record.get(name).filter(|value| !value.is_empty());
        value.with_context(|| format!("no `{name}`; is this a .req file?"))
    };
    let bytes = |name| hex::decode(text(name)?).with_context(|| format!("`{name}`"));
    let seed = bytes("seed")?.try_into().ok();
    let seed = seed.with_context(|| format!("`seed` does not have {SEED_BYTES} bytes"))?;
    let [seed, opt_rand] = randomness(set, &seed)?.map(hex::encode);
    let (message, signed) = (bytes("msg")?, bytes("sm")?);
    for (name, len) in [("mlen", message.len()), ("smlen", signed.len())] {
        ensure!(text(name)?.parse() == Ok(len), "`{name}` is not {len}");
    }
    let signature = signed.strip_suffix(&message[..]).context("`sm` does not end with `msg`")?;
    Ok(json!({
        "seed": seed, "pk": text("pk")?, "sk": text("sk")?, "msg": text("msg")?,
        "opt_rand": opt_rand, "sig": hex::encode(signature),
    }))
}
