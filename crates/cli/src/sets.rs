//! `list`, and finding sets by a pattern.

use anyhow::{Result, bail};
use hbsig::Set;
use hbsig::files::unless_key;

use crate::args::List;
use crate::describe::fields;
use crate::machine::check_randomness;
use crate::output::{print_json, print_table};

/// The sets with `pattern` in their name or family, or else the unlisted set that it names.
pub fn matching(pattern: &str) -> Vec<Set> {
    let wanted = wildmatch::WildMatch::new_case_insensitive(&format!("*{pattern}*"));
    let matches = |set: &Set| wanted.matches(set.name()) || wanted.matches(set.family());
    let mut sets: Vec<_> = Set::all().filter(matches).collect();
    if sets.is_empty() {
        sets.extend(pattern.parse::<Set>());
    }
    sets
}

pub fn list(args: &List) -> Result<()> {
    check_randomness()?;
    let pattern = args.pattern.as_deref().unwrap_or_default();
    let sets = matching(pattern);
    // In JSON a pattern may match nothing, but numbers after a colon can only be meant as a name.
    if sets.is_empty() && (!args.json || pattern.contains(':')) {
        match pattern.parse::<Set>() {
            Err(rule @ hbsig::Error::Format(_)) => bail!(rule),
            _ => bail!("no set matches {:?}", unless_key(pattern)),
        }
    }
    if args.json {
        return print_json(&sets.iter().map(fields).collect());
    }
    let head = [
        "set",
        "public key",
        "secret key",
        "signature",
        "signatures",
        "strength",
        "hashes: keygen/sign/verify",
        "standing",
    ];
    let are_alike = |one: &Set, other: &Set| {
        args.pattern.is_none() && lms_hash(one).is_some() && lms_hash(one) == lms_hash(other)
    };
    let rows = sets.chunk_by(are_alike).map(row);
    print_table(&Vec::from_iter([head.map(String::from).to_vec()].into_iter().chain(rows)))
}

/// The name of an LMS set up to its height. Unless a pattern asks for them, the twenty sets that
/// share it get one row.
fn lms_hash(set: &Set) -> Option<&str> {
    set.name().split_once("_H").filter(|_| set.has_bare_forms()).map(|(start, _)| start)
}

/// The row of one set, or of several that differ only in their sizes.
fn row(sets: &[Set]) -> Vec<String> {
    let set = &sets[0];
    let span = |value: fn(&Set) -> Option<u64>, show: fn(u64) -> String| {
        let (least, most) =
            (sets.iter().filter_map(value).min()?, sets.iter().filter_map(value).max()?);
        Some(if least == most { show(least) } else { format!("{}-{}", show(least), show(most)) })
    };
    let power = |count: u64| match count.is_power_of_two() {
        true => format!("2^{}", count.ilog2()),
        false => count.to_string(),
    };
    let signatures = match (span(Set::capacity, power), set.signature_limit()) {
        (Some(capacity), _) => capacity,
        (None, Some(limit)) => format!("stateless, {}", power(limit)),
        (None, None) => if set.is_stateful() { "verifies only" } else { "stateless" }.into(),
    };
    let (name, standing) = match lms_hash(set).filter(|_| sets.len() > 1) {
        Some(start) => {
            let more =
                format!("{}; {} sets, which `hbsig list lms` shows", set.standing(), sets.len());
            (format!("{start}_H*_W*"), more)
        }
        None => (set.to_string(), set.standing().to_string()),
    };
    vec![
        name,
        set.public_key_bytes().to_string(),
        set.secret_key_bytes().to_string(),
        span(|set| Some(set.signature_bytes() as u64), |bytes| bytes.to_string())
            .unwrap_or_default(),
        signatures,
        format!("{} bits{}", set.strength(), set.warning().map_or("", |_| " (!)")),
        set.hash_calls().map_or("-".into(), |calls| {
            format!("{}/{}/{}", calls.keygen, calls.sign, calls.verify)
        }),
        standing,
    ]
}
