//! Reading the files of NIST's ACVP, which hold questions and answers together
//! (`internalProjection.json`), as cases of our own kinds.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::group::{Case, Group};

/// The vector set in a file, if it is ACVP's. On the wire, an array puts a version before it.
pub fn vector_set(file: &Value) -> Option<&Value> {
    let parts = file.as_array().map_or(std::slice::from_ref(file), Vec::as_slice);
    parts.iter().find(|part| part.get("testGroups").is_some())
}

pub fn read(vector_set: &Value) -> Result<Vec<Group>> {
    let [algorithm, mode] = ["algorithm", "mode"].map(|name| vector_set[name].as_str());
    let (algorithm, mode) = algorithm.zip(mode).context("no `algorithm` and `mode`")?;
    type Convert = fn(&Test<'_>) -> Result<Value>;
    let (kind, convert): (_, Convert) = match &*format!("{algorithm} {mode}").to_lowercase() {
        "slh-dsa keygen" => ("sphincs", slh_dsa_keygen),
        "slh-dsa siggen" => ("sphincs", slh_dsa_siggen),
        "slh-dsa sigver" => ("verify", slh_dsa_sigver),
        "lms keygen" => ("lms", lms_keygen),
        // These have no seed, so their signatures can only be verified.
        "lms siggen" => ("verify", |test| lms_verify(test, true)),
        "lms sigver" => ("verify", |test| lms_verify(test, test.flag("testPassed")?)),
        _ => bail!("{algorithm:?} {mode:?} is not keyGen, sigGen or sigVer of SLH-DSA or LMS"),
    };
    let group = |group: &Value| {
        let header = Test { group, test: &Value::Null };
        let set = match algorithm.eq_ignore_ascii_case("LMS") {
            true => lms_set(&header),
            false => header.text("parameterSet").map(String::from),
        };
        let case = |test: &Value| Case {
            label: format!("tgId {}, tcId {}", group["tgId"], test["tcId"]),
            fields: match &set {
                Ok(_) => convert(&Test { group, test }),
                Err(error) => Err(anyhow::anyhow!("{error:#}")),
            },
        };
        let cases = group["tests"].as_array().into_iter().flatten().map(case).collect();
        Group::new(kind, set.as_deref().unwrap_or_default(), cases)
    };
    Ok(vector_set["testGroups"].as_array().into_iter().flatten().map(group).collect())
}

/// A test with its group, which has the fields that its tests share.
struct Test<'a> {
    group: &'a Value,
    test: &'a Value,
}

impl Test<'_> {
    fn get(&self, name: &str) -> Option<&Value> {
        self.test.get(name).or(self.group.get(name))
    }

    fn missing(name: &str) -> String {
        format!("no `{name}`; only internalProjection.json has both questions and answers")
    }

    fn text(&self, name: &str) -> Result<&str> {
        self.get(name).and_then(Value::as_str).with_context(|| Self::missing(name))
    }

    fn flag(&self, name: &str) -> Result<bool> {
        self.get(name).and_then(Value::as_bool).with_context(|| Self::missing(name))
    }

    /// The one of `choices` that a field has, in any letter case.
    fn choice(&self, name: &str, choices: [&'static str; 2]) -> Result<&'static str> {
        let found = self.text(name)?;
        let known = choices.into_iter().find(|choice| choice.eq_ignore_ascii_case(found));
        known.with_context(|| format!("`{name}` is {found:?}, and not one of {choices:?}"))
    }

    /// Adds the message of SLH-DSA to `case`, and how it is framed.
    fn with_message(&self, mut case: Value) -> Result<Value> {
        case["msg"] = self.text("message")?.into();
        // Files from before FIPS 205 was final have no such field, and test the internal functions.
        let interface = "signatureInterface";
        if self.get(interface).is_none()
            || self.choice(interface, ["internal", "external"])? == "internal"
        {
            case["internal"] = true.into();
            return Ok(case);
        }
        case["context"] = self.text("context").unwrap_or_default().into();
        if self.choice("preHash", ["pure", "preHash"])? == "preHash" {
            case["prehash"] = self.text("hashAlg")?.into();
        }
        Ok(case)
    }

    fn why(&self) -> &str {
        self.text("reason").unwrap_or_default()
    }
}

fn slh_dsa_keygen(test: &Test<'_>) -> Result<Value> {
    let seed = [test.text("skSeed")?, test.text("skPrf")?, test.text("pkSeed")?].concat();
    Ok(json!({ "seed": seed, "pk": test.text("pk")?, "sk": test.text("sk")? }))
}

fn slh_dsa_siggen(test: &Test<'_>) -> Result<Value> {
    let sk = hex::decode(test.text("sk")?).context("`sk`")?;
    let [seed, public_half] = [&sk[..sk.len() / 4 * 3], &sk[sk.len() / 2..]].map(hex::encode);
    let pk = test.text("pk").unwrap_or(&public_half);
    let mut case =
        json!({ "seed": seed, "pk": pk, "sk": test.text("sk")?, "sig": test.text("signature")? });
    if !test.flag("deterministic")? {
        case["opt_rand"] = test.text("additionalRandomness")?.into();
    }
    test.with_message(case)
}

fn slh_dsa_sigver(test: &Test<'_>) -> Result<Value> {
    let (pk, sig, valid) = (test.text("pk")?, test.text("signature")?, test.flag("testPassed")?);
    test.with_message(json!({ "pk": pk, "sig": sig, "valid": valid, "why": test.why() }))
}

/// Joins two types, such as `LMS_SHA256_M24_H10` and `LMOTS_SHA256_N24_W1`, into the name of a set.
fn lms_set(group: &Test<'_>) -> Result<String> {
    let (tree, one_time) = (group.text("lmsMode")?.to_uppercase(), group.text("lmOtsMode")?);
    let (hash, _) = tree.rsplit_once("_H").context("`lmsMode` has no height")?;
    let start = hash.replace("LMS_", "LMOTS_").replace("_M", "_N");
    let width = one_time.to_uppercase().strip_prefix(&start).map(String::from);
    let width = width.with_context(|| format!("{one_time:?} has another hash than {tree:?}"))?;
    ensure!(tree.starts_with("LMS_"), "{tree:?} is not a type of LMS");
    Ok(tree.replacen('_', "-", 1) + &width)
}

/// ACVP's keys are bare, and so lack the number of levels.
fn hss_key(test: &Test<'_>) -> Result<String> {
    Ok(format!("00000001{}", test.text("publicKey")?))
}

fn lms_keygen(test: &Test<'_>) -> Result<Value> {
    let seed = [test.text("seed")?, test.text("i")?].concat();
    Ok(json!({ "seed": seed, "pk": hss_key(test)? }))
}

fn lms_verify(test: &Test<'_>, valid: bool) -> Result<Value> {
    let (msg, sig) = (test.text("message")?, format!("00000000{}", test.text("signature")?));
    Ok(json!({ "pk": hss_key(test)?, "msg": msg, "sig": sig, "valid": valid, "why": test.why() }))
}
