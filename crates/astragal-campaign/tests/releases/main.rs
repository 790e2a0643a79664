//! Campaigns that each release saved must open whole in every later one.
//!
//! `ASTRAGAL_RELEASE=1 cargo test -p astragal-campaign --test releases` plays the plans beside this file, and saves
//! their campaigns in the folder of the present version. A folder is never made again once its version is released.

use std::path::{Path, PathBuf};

use astragal_campaign::action::Action;
use astragal_campaign::grammar::Grammar;
use astragal_campaign::plan::Door;
use astragal_campaign::world::State;
use astragal_campaign::{Campaign, Venue, answer, grammar};
use astragal_rules::load::Layer;
use astragal_rules::{Fault, Result};
use serde_json::{Value, json};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/releases");
const HOUSE_RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/house-rules");

/// The parts of a sheet that a later release may not show otherwise.
const FACTS: [&str; 9] = ["name", "status", "hp", "fatigue", "characteristics", "skills", "gear", "purse", "age"];

struct HouseRules;

impl Door for HouseRules {
    fn read(&self, path: &Path) -> Result<String> {
        std::fs::read_to_string(Path::new(HOUSE_RULES).join(path)).map_err(Fault::new)
    }

    fn ask(&mut self, _: &str) -> Result<String> {
        unreachable!("no line asks")
    }
}

fn say(campaign: &mut Campaign, line: &str) -> Value {
    json!(campaign.say(line, &mut HouseRules).unwrap_or_else(|fault| panic!("{line}: {fault}")))
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

/// What a game master sees of a campaign, a line for each character and each entry.
fn snapshot(campaign: &mut Campaign) -> String {
    let sheets = say(campaign, "show *")["characters"].take();
    let facts = |sheet: &Value| Value::from_iter(FACTS.map(|key| (key, sheet[key].clone())));
    let entries = campaign.journal(None, i64::MAX).unwrap().into_iter().map(|entry| {
        let rolls: Vec<_> = entry.rolls.iter().map(|roll| roll.total).collect();
        let events: Vec<_> = entry.events.iter().map(|event| &event.text).collect();
        json!([entry.number, entry.standing, entry.at, entry.line, entry.note, entry.result, rolls, events])
    });
    sheets.as_array().unwrap().iter().map(facts).chain(entries).map(|line| format!("{line}\n")).collect()
}

/// A campaign's file, for `backup`.
struct Saved(PathBuf);

impl Venue for Saved {
    fn campaign(&mut self) -> Result<&mut Campaign> {
        unreachable!("a backup needs only the file")
    }

    fn release(&mut self) -> Result<PathBuf> {
        Ok(self.0.clone())
    }
}

fn save_this_release() {
    let (folder, scratch) = (Path::new(HERE).join(env!("CARGO_PKG_VERSION")), tempfile::tempdir().unwrap());
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir(&folder).unwrap();
    let mut played = vec!["run".to_owned(), "weather".to_owned(), "market".to_owned(), "roll".to_owned()];
    for plan in files(Path::new(HERE), "plan") {
        let (text, name) = (std::fs::read_to_string(&plan).unwrap(), plan.file_name().unwrap());
        let rules = text.lines().find_map(|line| line.strip_prefix("# rules: ")).unwrap();
        let (path, layers) = (scratch.path().join(name), Layer::list(rules, |_| unreachable!()).unwrap());
        let mut campaign = Campaign::create(Some(&path), layers, 7).unwrap();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let line = line.replace("LAST", &campaign.newest().unwrap().to_string());
            say(&mut campaign, &line);
            played.extend(line.split(' ').next().map(str::to_owned));
        }
        let saved = folder.join(name).with_extension("campaign");
        let line = grammar::read(&["backup", "now", "--out", saved.to_str().unwrap()].map(str::to_owned)).unwrap();
        answer(line, String::new(), &mut Saved(path), &mut HouseRules).unwrap();
        std::fs::write(saved.with_extension("jsonl"), snapshot(&mut campaign)).unwrap();
    }
    let grammar = Grammar::default();
    let actions = grammar.command().find_subcommand("odds").unwrap().get_subcommands().map(|it| it.get_name());
    let lacking: Vec<_> = actions.filter(|action| !played.iter().any(|verb| verb == action)).collect();
    assert!(lacking.is_empty(), "add these to the plans: {lacking:?}");
}

/// Checks that what was read has all that was stored. It may have more, since a later release may add a field.
fn assert_keeps(read: &Value, stored: &Value, place: &str) {
    match (read, stored) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, stored)| assert_keeps(&read[key], stored, &format!("{place}.{key}")));
        }
        (Value::Array(read), Value::Array(stored)) if read.len() == stored.len() => {
            read.iter().zip(stored).for_each(|(read, stored)| assert_keeps(read, stored, place));
        }
        _ => assert_eq!(read, stored, "{place}"),
    }
}

/// Checks that nothing in the records is lost on being read.
fn assert_reads_whole(campaign: &mut Campaign) {
    let State { world, conditions, melee } = campaign.state().unwrap();
    let mut read = json!({ "world": world, "melee": melee, "rules": campaign.layers() });
    for (id, member) in &world.members {
        read[format!("member/{id}")] = json!({ "member": member, "condition": conditions[id] });
    }
    let mut stored = say(&mut campaign.rehearsal().unwrap(), "export campaign")["records"].take();
    stored.as_object_mut().unwrap().retain(|key, _| !key.starts_with("rules/"));
    assert_keeps(&read, &stored, "records");
}

fn assert_opens_whole(saved: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.astragal");
    std::fs::copy(saved, &path).unwrap();
    let mut campaign = Campaign::open(&path).unwrap();
    let (found, expected) = (snapshot(&mut campaign), std::fs::read_to_string(saved.with_extension("jsonl")).unwrap());
    assert_eq!(found.lines().count(), expected.lines().count());
    found.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected));
    for line in ["show", "log --all", "ledger --all", "export journal", "export campaign"] {
        say(&mut campaign, line);
    }

    let (last, mut undone) = (campaign.state().unwrap(), 0);
    while let Some(entry) = campaign.last_done().unwrap() {
        assert_reads_whole(&mut campaign);
        // An amendment plays an action again from what its entry has.
        if entry.replayed.is_empty() {
            let action: Action = serde_json::from_value(entry.action.clone()).unwrap();
            assert_keeps(&json!(action), &entry.action, &entry.line);
        }
        campaign.undo(1).unwrap();
        undone += 1;
    }
    assert!(campaign.state().unwrap().world.members.is_empty());
    campaign.redo(undone).unwrap();
    assert_eq!(campaign.state().unwrap(), last);
    say(&mut campaign, "round 3 --no-stop");
}

#[test]
fn the_campaigns_of_every_release_open_whole() {
    if std::env::var_os("ASTRAGAL_RELEASE").is_some() {
        save_this_release();
    }
    let releases = Path::new(HERE).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let campaigns: Vec<_> = releases.flat_map(|release| files(&release, "campaign")).collect();
    assert!(!campaigns.is_empty());
    for saved in campaigns {
        println!("{}", saved.display());
        assert_opens_whole(&saved);
    }
}
