//! Random histories of one key on one machine, in which no index may sign twice.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::{Folder, PROGRAM};

const SET: &str = "HSS-SHA256_M24_H5_W2+H5_W2";

/// Knuth's linear congruential generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

/// Any command may be refused or killed, and every claim is from 0, so only the journal knows.
pub fn live(seed: u64, database: Option<&str>) {
    let (folder, mut dice) = (Folder::new(), Dice(seed));
    folder.write("seed", format!("{seed:080x}"));
    folder.ok(&format!("keygen --set {SET} --seed-file seed --out 0"));
    folder.ok("claim --key 0.key --from 0");
    let (mut keys, mut backups, mut refusals) = (vec![0], Vec::new(), 0);
    for step in 1..400 {
        let (key, count) = (keys[dice.below(keys.len())], 1 + dice.below(40));
        let journal = ["", "", "", "", "--journal a", "--journal b"][dice.below(6)];
        let state = |key| format!("{key}.key.state");
        folder.write(&format!("{step}.m"), step.to_string());
        let words = match dice.below(24) {
            0 => format!("split -k {key}.key --count {count} --out {step} {journal}"),
            1 => format!("keygen --set {SET} --seed-file seed --out {step}"),
            2 => {
                folder.write(&state(step), folder.read(&state(key)));
                folder.write(&format!("{step}.key"), folder.read(&format!("{key}.key")));
                String::new()
            }
            3 | 4 => {
                backups.push((key, folder.read(&state(key))));
                continue;
            }
            5 | 6 if !backups.is_empty() => {
                let (key, bytes) = &backups[dice.below(backups.len())];
                folder.write(&state(*key), bytes);
                continue;
            }
            7 if database.is_some() => {
                format!("deposit -k {key}.key --count {count} --database-env DB")
            }
            8 | 9 if database.is_some() => format!("sign -k {key}.key --database-env DB {step}.m"),
            10..=15 => format!("claim -k {key}.key --from 0 {journal}"),
            _ => {
                format!("sign -k {key}.key --reserve {} {step}.m {step}.m {journal}", 1 + count % 3)
            }
        };
        let mut child =
            folder.command(PROGRAM, &words).env("DB", database.unwrap_or("")).spawn().unwrap();
        if dice.below(4) == 0 {
            std::thread::sleep(Duration::from_micros(dice.below(12_000) as u64));
            child.kill().unwrap();
        }
        let status = child.wait().unwrap().code();
        assert!(matches!(status, None | Some(0 | 2)), "{words}");
        refusals += usize::from(status == Some(2));
        keys.extend(folder.path(&format!("{step}.key")).exists().then_some(step));
        // Old key files mostly refuse, and would crowd out those that sign.
        keys.drain(..keys.len().saturating_sub(4));
    }

    let signed = Vec::from_iter(
        folder.names(".").iter().filter_map(|name| Some(name.strip_suffix(".sig")?.to_owned())),
    );
    let answers = folder.json(&format!("verify --pub 0.pub {}", signed.join(" ")));
    let indices = BTreeSet::from_iter(
        answers.as_array().unwrap().iter().map(|answer| answer["index"].as_u64()),
    );
    assert_eq!(indices.len(), signed.len());
    assert!(signed.len() >= 20 && refusals >= 20, "{} signed, {refusals} refused", signed.len());
}

#[test]
fn no_history_repeats_an_index() {
    (1..=3).for_each(|seed| live(seed, None));
}
