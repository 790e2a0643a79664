//! Disks that are full, and files that cannot be written.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Output};

use crate::{ASTRAGAL, Folder, HILLS};

fn complaint(output: Output) -> String {
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{error}");
    error
}

#[test]
fn a_file_that_cannot_grow_is_left_as_it_was() {
    let folder = Folder::new(&HILLS);
    let before = std::fs::read(folder.path("hills.astragal")).unwrap();
    // The limit is in blocks of 512 bytes. It stops first the rollback journal, and then the file itself.
    for blocks in [0, 1, 8, before.len() / 512, before.len() / 512 + 8] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" add wolf --count 60");
        let error = complaint(folder.script(&script).output().unwrap());
        assert!(error.contains("has no room, so hills.astragal is as it was"), "{blocks}: {error}");
        folder.json("show");
        assert!(std::fs::read(folder.path("hills.astragal")).unwrap() == before, "{blocks}");
    }
    folder.json("add wolf --count 60");
}

#[test]
fn a_full_disk_loses_nothing_that_was_answered() {
    let folder = Folder::new(&[]);
    let mount = "mount -t tmpfs -o size=400k small samples";
    if !folder.can(&format!("unshare --map-root-user --mount {mount}"), "a full disk") {
        return;
    }
    let evening = "\"$0\" new hills && while \"$0\" add wolf --count 3; do :; done; \
        cat /dev/zero > rest; \"$0\" new other; cp -R . ../after";
    folder.write("evening.sh", format!("{mount} && cd samples && {evening}"));
    let output = folder.script("unshare --map-root-user --mount sh -c '. ./evening.sh' \"$0\"").output().unwrap();
    let [said, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());

    assert!(errors.contains("the disk is full, so hills.astragal is as it was"), "{errors}");
    let answered = said.lines().filter(|line| line.starts_with("Added")).count();
    assert!(answered > 3, "{said}");
    assert_eq!(folder.contents("after/hills.astragal")["journal"].as_array().unwrap().len(), answered);
    assert!(errors.contains("other.astragal") && !folder.path("after/other.astragal").exists(), "{errors}");
    folder.json("restore latest -c after/hills");
}

#[test]
fn a_read_only_folder_or_file_can_be_read_and_is_left_alone() {
    const NOBODY: u32 = 65_534;
    let folder = Folder::new(&HILLS);
    let before = std::fs::read(folder.path("hills.astragal")).unwrap();
    // Root ignores permissions, so someone else runs a copy of the binary.
    let is_root = folder.0.path().metadata().unwrap().uid() == 0;
    let binary = if is_root { folder.path("astragal") } else { ASTRAGAL.into() };
    if is_root && !folder.can(&format!("cp \"$0\" . && chown -R {NOBODY} ."), "read-only files") {
        return;
    }
    let run = |words: &[&str]| {
        let mut command = Command::new(&binary);
        let command = if is_root { command.uid(NOBODY).gid(NOBODY) } else { &mut command };
        command.args(words).current_dir(&folder.0).env_remove("ASTRAGAL_CAMPAIGN").output().unwrap()
    };
    for locked in [".", "hills.astragal"] {
        folder.script(&format!("chmod a-w {locked}")).status().unwrap();
        let (shown, waited) = (run(&["show", "Orsa"]), run(&["wait", "1h"]));
        folder.script(&format!("chmod u+w {locked}")).status().unwrap();
        assert!(shown.status.success(), "{locked}");
        assert!(complaint(waited).contains("hills.astragal or its folder is read-only"), "{locked}");
        assert!(std::fs::read(folder.path("hills.astragal")).unwrap() == before, "{locked}");
    }
    assert!(run(&["wait", "1h"]).status.success());
}
