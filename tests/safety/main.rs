//! What the binary does when things go wrong around it.
#![cfg(unix)]

mod disks;
#[allow(dead_code)]
#[path = "../cli/folder.rs"]
mod folder;
mod kills;
mod limits;

use std::path::PathBuf;
use std::process::Command;

use astragal_campaign::Campaign;
use astragal_campaign::plan::Shut;
use serde_json::{Value, json};

use self::folder::Folder;

const ASTRAGAL: &str = env!("CARGO_BIN_EXE_astragal");
const HILLS: [&str; 3] = ["new hills --seed 7", "add Orsa CON=13 money=900L", "add Dunn CON=9 money=900L"];

impl Folder {
    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// Runs a script of the system's shell here, in which `$0` is the binary.
    fn script(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, ASTRAGAL]).current_dir(&self.0).env_remove("ASTRAGAL_CAMPAIGN");
        command
    }

    /// All that a campaign file holds.
    fn contents(&self, file: &str) -> Value {
        json!(Campaign::open(&self.path(file)).unwrap().say("export campaign", &mut Shut).unwrap())
    }

    /// Whether a script works on this machine. If not, says which test is left out.
    fn can(&self, script: &str, test: &str) -> bool {
        let works = self.script(script).output().is_ok_and(|output| output.status.success());
        if !works {
            eprintln!("Left out: {test}, since `{script}` fails here.");
        }
        works
    }
}

#[test]
fn a_damaged_or_deleted_campaign_comes_back_by_the_command_that_its_error_gives() {
    let folder = Folder::new(&HILLS);
    let whole = folder.contents("hills.astragal");
    for damage in ["echo nonsense > hills.astragal", ": > hills.astragal", "rm hills.astragal"] {
        assert!(folder.script(damage).status().unwrap().success());
        let error = folder.error("show");
        folder.json(error.split('`').nth(1).and_then(|it| it.strip_prefix("astragal ")).expect(&error));
        assert_eq!(folder.contents("hills.astragal"), whole);
    }
    assert_eq!(folder.read("hills.astragal-backups/2-replaced.backup"), "nonsense\n");
}

#[test]
fn restore_is_still_the_action_when_it_names_a_characteristic() {
    let folder = Folder::new(&HILLS);
    assert!(folder.error("restore Orsa").contains("`restore WHO DEX` gives back a characteristic"));
    assert!(folder.text("restore").contains("entry 2: add Dunn"));
    folder.json("infect Orsa shakes --degree severe");
    folder.json("wait 3h --no-stop");
    assert!(folder.json("restore Orsa DEX")["entry"].is_number());
}

#[test]
fn several_programs_at_once_lose_nothing() {
    let folder = Folder::new(&HILLS);
    let writers = "for writer in 1 2 3; do yes 'pay Orsa 1L --to Dunn' | head -n 20 | \"$0\" shell & done; wait";
    let output = folder.script(writers).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(!String::from_utf8_lossy(&output.stdout).contains("Warning"));
    assert_eq!(["Orsa", "Dunn"].map(|who| folder.json(&format!("show {who}"))["money"].take()), [840 * 50, 960 * 50]);
    let newest = folder.json("backup")["backups"][0]["file"].take();
    assert_eq!(folder.contents(newest.as_str().unwrap()), folder.contents("hills.astragal"));
}

#[test]
fn a_copy_taken_while_the_prompt_is_open_and_idle_is_whole() {
    let folder = Folder::new(&HILLS);
    let script =
        "mkfifo said; { echo 'wound Orsa 2'; read line; cp hills.astragal copy; } < said | \"$0\" shell > said";
    assert!(folder.script(script).status().unwrap().success());
    assert_eq!(folder.contents("copy")["journal"].as_array().unwrap().len(), 3);
    assert_eq!(folder.contents("copy"), folder.contents("hills.astragal"));
}

#[test]
fn an_export_that_has_changed_is_refused_unless_its_checksum_is_deleted() {
    let folder = Folder::new(&HILLS);
    let edited = folder.text("export campaign").replace("Dunn", "Bram");
    folder.write("edited.json", &edited);
    assert!(folder.error("new copy --from edited.json").contains("has changed since it was exported"));
    folder.write("edited.json", edited.lines().filter(|line| !line.contains("checksum")).collect::<String>());
    folder.json("new copy --from edited.json");
    folder.json("show Bram -c copy");
}
