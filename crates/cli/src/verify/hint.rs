//! What can be told of why a signature is not valid.

use std::path::Path;

use hbsig::{PublicKey, Set};

use super::Run;
use super::job::Job;
use crate::output::show;
use crate::paths::is_standard;
use crate::signature_file::{disguise, sets_with_length};

/// What is wrong with the signature's file, or else what may be wrong with the options.
pub(super) fn hint(job: &Job<'_>, run: &Run<'_>) -> Option<String> {
    let (bytes, keys) = (&job.signature, run.keyring.keys());
    if let Some(what) = disguise(bytes) {
        return Some(format!("{} is {what}", show(&job.signature_file)));
    }
    if let Some(set) = Set::of_signature(bytes)
        && keys
            .iter()
            .all(|key| key.set().index_of(bytes).is_none() || key.set().family() != set.family())
    {
        return Some(format!("{} is a signature of another set, {set}", show(&job.signature_file)));
    }
    let fitting =
        Vec::from_iter(keys.iter().filter(|key| key.set().writes_signatures_of(bytes.len())));
    if fitting.is_empty() {
        return Some(of_length(job, keys));
    }
    let options = run.frame.options();
    if let Some(refusal) = fitting.iter().find_map(|key| key.check_options(&options).err()) {
        return Some(format!("a key that it could be of was passed over: {refusal}"));
    }
    if fitting.iter().any(|key| key.certificate().is_some_and(|first| first.followed_by > 0)) {
        return Some(
            "of several certificates in a file only the first is used; is that the signer's?"
                .into(),
        );
    }
    if let Some(cause) = fitting.iter().find_map(|key| key.chain_mismatch(bytes)) {
        return Some(cause);
    }
    let framing = match run.frame.context.is_some() || run.frame.prehash.is_some() {
        true => "--context and --prehash are not the signer's",
        false => "it needs a context or pre-hash (--context, --prehash)",
    };
    let hint = format!("the file has changed, another key signed it, or {framing}");
    fitting.iter().any(|key| key.set().takes_context()).then_some(hint)
}

/// The hint for a signature whose length fits none of the keys.
fn of_length(job: &Job<'_>, keys: &[PublicKey]) -> String {
    let sets = || keys.iter().map(PublicKey::set);
    let set = sets().max_by_key(|set| set.signature_bytes()).expect("clap requires one");
    let (name, size) = (show(&job.signature_file), set.signature_bytes());
    // Only the start of a long file was read.
    let len = length_of(&job.signature_file).unwrap_or(job.signature.len() as u64);
    let is_signature = |len| sets().any(|set| set.signature_bytes() as u64 == len);
    if let [first, others @ ..] = &sets_with_length(len)[..] {
        let ours = Vec::from_iter(sets().map(Set::name)).join(" or ");
        let more = if others.is_empty() { "" } else { " and others (see `hbsig inspect`)" };
        format!("{name} has {len} bytes, the length of another set than {ours}: {first}{more}")
    } else if job.file.and_then(length_of).is_some_and(is_signature) {
        format!("this file has the size of a signature and {name} has not; are they swapped?")
    } else if len > size as u64 {
        format!("{name} has more than the {size} bytes of a signature of {set}")
    } else {
        format!("{name} has {len} bytes, and the longest signature of {set} has {size}")
    }
}

fn length_of(path: &Path) -> Option<u64> {
    let found = path.metadata().ok().filter(|found| found.is_file() && !is_standard(path));
    found.map(|found| found.len())
}
