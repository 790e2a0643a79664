//! Automatic backups, and bringing one back.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use astragal_campaign::grammar::{read, words};
use astragal_campaign::plan::Shut;
use astragal_campaign::{Campaign, Venue, answer, usual_layers};
use astragal_rules::Result;
use serde_json::{Value, json};

use crate::{Files, ORSA};

const HOUR: Duration = Duration::from_secs(3600);

/// A campaign in a file, which is opened when a line needs it.
pub struct Hills {
    folder: tempfile::TempDir,
    pub path: PathBuf,
    open: Option<Campaign>,
}

impl Venue for Hills {
    fn campaign(&mut self) -> Result<&mut Campaign> {
        let campaign = self.open.take().map_or_else(|| Campaign::open(&self.path), Ok)?;
        Ok(self.open.insert(campaign))
    }

    fn release(&mut self) -> Result<PathBuf> {
        self.open = None;
        Ok(self.path.clone())
    }
}

impl Hills {
    pub fn new(lines: &[&str]) -> Self {
        // The turn of the hour begins a new backup, which the tests do not count on.
        let left = 3600 - SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() % 3600;
        std::thread::sleep(Duration::from_secs(if left < 30 { left } else { 0 }));
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hills.astragal");
        let open = Some(Campaign::create(Some(&path), usual_layers().unwrap(), 1).unwrap());
        let mut hills = Self { folder, path, open };
        lines.iter().for_each(|line| drop(hills.say(line)));
        hills
    }

    pub fn try_say(&mut self, line: &str) -> Result<Value> {
        answer(read(&words(line)?)?, line.to_owned(), self, &mut Files::default()).map(|answer| json!(answer))
    }

    pub fn say(&mut self, line: &str) -> Value {
        self.try_say(line).unwrap_or_else(|fault| panic!("{line}: {fault}"))
    }

    fn backup(&self, name: &str) -> PathBuf {
        self.folder.path().join(format!("hills.astragal-backups/{name}.backup"))
    }

    /// Each backup's name and its newest entry, oldest first.
    fn backups(&mut self) -> Vec<String> {
        let listed = |it: &Value| {
            format!("{} at {}", Path::new(it["file"].as_str().unwrap()).file_stem().unwrap().display(), it["entry"])
        };
        self.say("backup")["backups"].as_array().unwrap().iter().rev().map(listed).collect()
    }

    /// Makes it seem that every backup was saved so much earlier.
    fn pass(&self, span: Duration) {
        for entry in self.backup("any").parent().unwrap().read_dir().unwrap() {
            let file = std::fs::File::options().write(true).open(entry.unwrap().path()).unwrap();
            file.set_modified(file.metadata().unwrap().modified().unwrap() - span).unwrap();
        }
    }
}

fn contents(path: &Path) -> Value {
    json!(Campaign::open(path).unwrap().say("export campaign", &mut Shut).unwrap())
}

#[test]
fn the_newest_backup_is_the_campaign_after_every_change() {
    let mut hills = Hills::new(&[]);
    let lines = [ORSA, "wound Orsa 2", "wait 1h", "undo 2", "redo", "add Dunn hp=9", "amend 2 wound Orsa 1", "undo 3"];
    for line in lines.into_iter().chain(["redo 3", "rules use saga/calendar", "remove Dunn", "undo 2"]) {
        hills.say(line);
        assert_eq!(contents(&hills.backup("1")), hills.say("export campaign"), "{line}");
    }
}

#[test]
fn rotation_keeps_the_last_hours_days_and_months_of_play() {
    let mut hills = Hills::new(&[]);
    for span in [[HOUR * 24 * 30; 8], [HOUR * 24; 8], [HOUR; 8]].concat() {
        hills.pass(span);
        hills.say("wait 1h");
    }
    // The files were aged together, and so have crossed days and months in ways that hang on today's date.
    let backups = hills.backups();
    assert!((8..=10).contains(&backups.len()), "{backups:?}");
    assert!(backups.ends_with(&["22 at 21", "23 at 22", "24 at 23", "25 at 24"].map(str::to_owned)), "{backups:?}");
    let ages: Vec<_> =
        hills.say("backup")["backups"].as_array().unwrap().iter().map(|it| it["saved"].clone()).collect();
    let days = |age: &Value| age.as_str()?.strip_suffix(" days ago")?.parse::<u32>().ok();
    assert!(ages.iter().filter_map(days).any(|days| days < 5), "{ages:?}");
    assert!(ages.iter().filter_map(days).any(|days| days > 60), "{ages:?}");
}

#[test]
fn a_large_backup_is_made_a_piece_at_a_time_while_the_newest_keeps_up() {
    let note = format!("wait 1h --note {}", "long".repeat(50_000));
    let mut hills = Hills::new(&[&*note; 8]);
    hills.pass(HOUR);
    for line in ["undo 7", "redo 2"] {
        hills.say(line);
        assert!(hills.backup("unfinished").exists() && !hills.backup("2").exists());
        assert_eq!(contents(&hills.backup("1")), contents(&hills.path));
    }
    hills.say("wait 1h");
    assert_eq!(hills.backups(), ["1 at 17", "2 at 18"]);
    assert_eq!(contents(&hills.backup("2")), contents(&hills.path));
}

#[test]
fn a_restore_keeps_the_file_that_it_replaces_and_can_be_taken_back() {
    let mut hills = Hills::new(&[ORSA, "backup now"]);
    let early = hills.say("export campaign");
    hills.say("remove Orsa");
    let (late, bytes) = (hills.say("export campaign"), std::fs::read(&hills.path).unwrap());

    assert_eq!(hills.say("restore 2")["text"][1], "The file that it replaces is now backup 3.");
    assert_eq!(hills.say("export campaign"), early);
    hills.say("wait 1h");
    assert_eq!(hills.backups(), ["1 at 2", "2-kept at 1", "3-replaced at 2", "4 at 2"]);
    assert_eq!(std::fs::read(hills.backup("3-replaced")).unwrap(), bytes);
    hills.say("backup restore 3");
    assert_eq!(hills.say("export campaign"), late);
}

#[test]
fn a_new_campaign_of_the_same_name_never_rotates_the_old_one_away() {
    let mut hills = Hills::new(&[ORSA, "wait 1d"]);
    let old = hills.say("export campaign");
    std::fs::remove_file(hills.release().unwrap()).unwrap();
    assert!(hills.try_say("show").unwrap_err().message.contains("`astragal restore 1` brings that back"));

    Campaign::create(Some(&hills.path), usual_layers().unwrap(), 2).unwrap();
    for _ in 0..6 {
        hills.pass(HOUR * 24 * 30);
        hills.say("wait 1h");
    }
    assert_eq!(contents(&hills.backup("1-diverged")), old);
}

#[test]
fn damage_never_spreads_between_a_campaign_and_its_backups() {
    let spoil = |path: &Path| {
        let edit = "UPDATE journal SET entry = replace(entry, 'Orsa', 'Orsb') WHERE number = 1";
        rusqlite::Connection::open(path).unwrap().execute_batch(edit).unwrap();
    };
    let mut hills = Hills::new(&[ORSA, "wait 1h", "backup now"]);
    spoil(&hills.backup("2-kept"));
    let bytes = std::fs::read(&hills.path).unwrap();
    assert!(hills.try_say("restore 2").unwrap_err().message.contains("2-kept.backup: the file is damaged (entry 1"));
    assert_eq!(std::fs::read(&hills.path).unwrap(), bytes);

    spoil(&hills.path);
    hills.pass(HOUR);
    let said = hills.say("wait 1h")["text"].to_string();
    assert!(said.contains("Warning: this is saved") && said.contains("entry 1 is not as it was saved"), "{said}");
    assert!(hills.try_say("backup now").is_err());
    hills.say("restore latest");
    assert_eq!(hills.say("log --all")["entries"].as_array().unwrap().len(), 3);
}

#[test]
fn a_backup_that_fails_is_a_warning_and_the_action_stands() {
    let mut hills = Hills::new(&[]);
    let folder = hills.backup("1").parent().unwrap().to_owned();
    std::fs::remove_dir_all(&folder).unwrap();
    std::fs::write(&folder, "in the way").unwrap();
    assert!(hills.say(ORSA)["text"].to_string().contains("cannot make the folder hills.astragal-backups"));
    std::fs::remove_file(&folder).unwrap();
    assert!(!hills.say("wait 1h")["text"].to_string().contains("Warning"));
    assert_eq!(hills.backups(), ["1 at 2"]);
}

#[test]
fn a_backup_can_be_read_but_not_played_on() {
    let hills = Hills::new(&[ORSA]);
    let mut backup = Campaign::open(&hills.backup("1")).unwrap();
    backup.say("show Orsa", &mut Shut).unwrap();
    assert!(backup.say("wait 1h", &mut Shut).unwrap_err().message.contains("can only be read"));
}

#[cfg(unix)]
#[test]
fn a_table_that_was_open_during_a_restore_writes_to_neither_file() {
    let mut hills = Hills::new(&[ORSA]);
    let mut table = Campaign::open(&hills.path).unwrap();
    hills.say("restore latest");
    assert!(table.say("wait 1h", &mut Shut).unwrap_err().message.contains("since it was opened; start again"));
    assert_eq!(hills.backups(), ["1 at 1", "2-replaced at 1"]);
}

#[test]
fn only_the_command_line_reaches_the_backups() {
    let mut table = Campaign::open(&Hills::new(&[]).path).unwrap();
    for line in ["backup", "backup now --out elsewhere", "restore latest"] {
        assert_eq!(table.say(line, &mut Shut).unwrap_err().message, "that works only on the command line");
    }
}

#[test]
fn settings_stay_in_the_file_and_are_in_no_copy_of_it() {
    let mut hills = Hills::new(&[]);
    hills.campaign().unwrap().set_setting("seats", "a secret token").unwrap();
    for line in [ORSA, "undo", "backup now"] {
        hills.say(line);
    }
    assert_eq!(hills.campaign().unwrap().setting("seats").unwrap().unwrap(), "a secret token");
    for name in ["1", "2-kept"] {
        assert!(!String::from_utf8_lossy(&std::fs::read(hills.backup(name)).unwrap()).contains("secret token"));
    }
    hills.say("restore latest");
    assert_eq!(hills.campaign().unwrap().setting("seats").unwrap(), None);
}
