//! A stateful key under rivals, kills and a failing disk.

use std::collections::BTreeSet;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::time::Duration;

use crate::{Folder, PROGRAM, STATEFUL};

impl Folder {
    /// Checks every signature in the folder, and that no two have one index. Returns how many.
    fn audit(&self) -> usize {
        let names = self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let signed: Vec<String> = names
            .filter_map(|name| name.to_str()?.strip_suffix(".sig").map(String::from))
            .collect();
        self.ok(&format!("verify --pub k.pub {}", signed.join(" ")));
        let index = |name: &String| self.read(&format!("{name}.sig"))[..3].to_vec();
        assert_eq!(signed.iter().map(index).collect::<BTreeSet<_>>().len(), signed.len());
        signed.len()
    }

    /// Writes files, and gives the command that signs them.
    fn job(&self, job: usize, files: usize) -> String {
        let names: Vec<_> = (0..files).map(|i| format!("{job}-{i}")).collect();
        names.iter().for_each(|name| self.write(name, name));
        format!("sign --key k.key --reserve {} {}", 1 + job % 3, names.join(" "))
    }
}

#[test]
fn eight_processes_at_once() {
    let folder = Folder::with_key(STATEFUL);
    let jobs: Vec<_> = (0..8).map(|job| folder.job(job, 24)).collect();
    let children: Vec<_> =
        jobs.iter().map(|job| folder.command(PROGRAM, job).spawn().unwrap()).collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert_eq!(folder.audit(), 8 * 24);
    assert_eq!(folder.json("inspect k.key")["used"], 8 * 24);
}

#[test]
fn three_hundred_kills() {
    let folder = Folder::with_key(STATEFUL);
    let (mut kills, mut job) = (0, 0);
    while kills < 300 {
        job += 1;
        let mut child = folder.command(PROGRAM, &folder.job(job, 20)).spawn().unwrap();
        // Half die as they start, and half once they are under way, however slow the machine is.
        while job % 2 == 0 && !folder.path(&format!("{job}-0.sig")).exists() {
            assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_micros(job as u64 * 7919 % 5000));
        child.kill().unwrap();
        kills += usize::from(child.wait().unwrap().code().is_none());
    }
    folder.ok("sign --key k.key m");
    assert!(folder.audit() > 100);
}

#[test]
fn a_disk_that_takes_no_more() {
    let folder = Folder::with_key(STATEFUL);
    // Limits in KiB that stop the first copy of a record, or the second at its start or within.
    for (job, limit) in [0, 4, 5].into_iter().enumerate() {
        let script = format!("trap '' XFSZ; ulimit -f {limit}; hbsig {}", folder.job(job, 1));
        assert_eq!(folder.shell(&script).status.code(), Some(2));
        folder.ok(&folder.job(job + 10, 1));
    }
    folder.fails(2, "sign --key k.key m --out /dev/full", "No space");
    folder.ok("sign --key k.key m");
    assert_eq!(folder.audit(), 4);
}

#[test]
fn a_read_only_folder() {
    let folder = Folder::with_key(STATEFUL);
    let chmod = |name, mode| {
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode)).unwrap()
    };
    // Permissions do not bind root, so root has a stranger run a copy of the program.
    let root = folder.path("m").metadata().unwrap().uid() == 0;
    assert!(folder.command("cp", "").args([PROGRAM, "hbsig"]).status().unwrap().success());
    folder.script(0, "chmod -R a+rwX ~");
    let run = |words| {
        let mut command = folder.command(folder.path("hbsig"), words);
        if root {
            command.uid(65534);
        }
        command.output().unwrap()
    };
    [("k.key", 0o444), ("k.key.state", 0o666), (".", 0o555)]
        .into_iter()
        .for_each(|(name, mode)| chmod(name, mode));
    assert_eq!(run("sign --key k.key m").status.code(), Some(2));
    assert_eq!(run("sign --key k.key m --out -").stdout[..3], [0, 0, 0]);
    chmod("k.key.state", 0o444);
    let refused = run("sign --key k.key m --out -");
    assert!(refused.status.code() == Some(2) && refused.stdout.is_empty());
    [("k.key.state", 0o600), (".", 0o700)].into_iter().for_each(|(name, mode)| chmod(name, mode));
    folder.ok("sign --key k.key m");
    assert_eq!(folder.read("m.sig")[..3], [0, 0, 1]);
}
