//! Where descriptors or threads run short, the program works or exits with 2.

#![cfg(target_os = "linux")]

use crate::{FAST, Folder, STATEFUL};

/// A jobserver's descriptors are inherited, and would count against the limit.
const CLOSE_INHERITED: &str = "exec 3<&- 4<&- 5<&- 6<&- 7<&- 8<&- 9<&- 10<&- 11<&-";

#[test]
fn verifying_many_files_takes_few_descriptors() {
    let folder = Folder::with_key(FAST);
    folder.script(
        0,
        &format!(
            "for i in $(seq 40); do echo $i > $i; done; hbsig sign --key k.key $(seq 40)
             {CLOSE_INHERITED}; ulimit -n 8; hbsig verify --pub k.pub $(seq 40)"
        ),
    );
}

#[test]
fn the_system_gives_its_own_words() {
    let folder = Folder::with_key(STATEFUL);
    folder.fails(2, "sign --key k.key m --out absent/m.sig", "No such file or directory");
    let mut outcomes = Vec::new();
    for limit in 4..12 {
        let output = folder.shell(&format!(
            "{CLOSE_INHERITED}; ulimit -n {limit}; hbsig sign --key k.key m --journal j"
        ));
        let report = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() || report.contains("Too many open files"),
            "{limit}: {report}"
        );
        outcomes.push(output.status.code().unwrap());
    }
    outcomes.dedup();
    assert_eq!(outcomes, [2, 0]);
}

#[test]
fn every_command_works_where_no_thread_can_start() {
    // No system has room for a stack of this size.
    Folder::new().script(
        0,
        "export RUST_MIN_STACK=4000000000000000000 RAYON_NUM_THREADS=4
         for set in SLH-DSA-SHA2-128s XMSS-SHA2_10_256 HBSS-SHA256-m16 HBSS-Multi-SHA256-m16; do
             hbsig keygen --set $set --out $set; hbsig inspect $set.key
             hbsig sign --key $set.key m --threads 3; hbsig verify --pub $set.pub m
             hbsig export --key $set.key --out $set.copy
         done",
    );
}

#[test]
fn too_little_memory_is_an_error_and_leaves_nothing() {
    let folder = Folder::new();
    for set in ["HBSS-Multi-SHA256-m21", "HBSS-Chain-SHA256-m21-s1"] {
        let report =
            folder.script(2, &format!("ulimit -v 200000; hbsig keygen --set {set} --out k"));
        assert!(report.contains("of memory, which the system refused"), "{report}");
        assert_eq!(folder.names("."), ["m"]);
    }
}
