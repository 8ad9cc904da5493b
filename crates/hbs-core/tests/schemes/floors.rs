//! No import points up, and no scheme knows another.

use std::path::{Path, PathBuf};

const FLOORS: [&[&str]; 9] = [
    &["error"],
    &["system"],
    &["message"],
    &["hash"],
    &["parts"],
    &["typed"],
    &["stateful"],
    &["lms", "sphincs", "xmss"],
    &["listed"],
];

fn files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn each_module_imports_only_from_those_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(source.read_dir().unwrap().count(), FLOORS.concat().len() + 1, "one has no floor");
    for (floor, modules) in FLOORS.iter().enumerate() {
        for module in *modules {
            let mut forbidden = FLOORS[floor..].concat();
            forbidden.retain(|other| other != module);
            for file in files(source.join(module)) {
                let text = std::fs::read_to_string(&file).unwrap();
                // Macros expand in other crates, and comments may link to anything.
                let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
                for line in code.map(|line| line.replace("$crate", "")) {
                    let names = |other| line.contains(&format!("crate::{other}::"));
                    assert!(!forbidden.iter().any(names), "{file:?}: {line}");
                }
            }
        }
    }
}
