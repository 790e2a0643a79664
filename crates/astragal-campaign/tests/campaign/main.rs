//! A campaign, tested through the lines that a game master types.

mod agreement;
mod backups;
mod cases;
mod fights;
mod file;
mod forecasts;
mod journal;
mod packs;
mod table;
mod why;

use std::path::Path;

use astragal_campaign::Campaign;
use astragal_campaign::plan::Door;
use astragal_rules::load::Layer;
use astragal_rules::{Result, fault};
use serde_json::Value;

const ORSA: &str = "add Orsa age=24 STR=13 CON=13 SIZ=11 INT=14 POW=12 DEX=15 APP=12 Scimitar=77 enc=25";

/// Files in memory, and answers to be given in order.
#[derive(Default)]
struct Files {
    files: Vec<(&'static str, String)>,
    answers: Vec<&'static str>,
    asked: Vec<String>,
}

impl Door for Files {
    fn read(&self, path: &Path) -> Result<String> {
        let file = self.files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.clone()).ok_or_else(|| fault!("no file {}", path.display()))
    }

    fn ask(&mut self, question: &str) -> Result<String> {
        self.asked.push(question.to_owned());
        self.answers.get(self.asked.len() - 1).map(|answer| answer.to_string()).ok_or_else(|| fault!("no more answers"))
    }
}

struct Table {
    campaign: Campaign,
    door: Files,
}

impl Table {
    fn new(lines: &[&str]) -> Self {
        Self::seeded("bronze", 7, "", lines)
    }

    fn under(house: &str, lines: &[&str]) -> Self {
        Self::seeded("bronze", 7, house, lines)
    }

    fn seeded(pack: &str, seed: u64, house: &str, lines: &[&str]) -> Self {
        let house = Layer::House { file: "house.toml".to_owned(), text: house.to_owned() };
        let campaign =
            Campaign::create(None, [Layer::list(pack, |_| unreachable!()).unwrap(), vec![house]].concat(), seed)
                .unwrap();
        let mut table = Self { campaign, door: Files::default() };
        lines.iter().for_each(|line| drop(table.say(line)));
        table
    }

    fn try_say(&mut self, line: &str) -> Result<Value> {
        self.campaign.say(line, &mut self.door).map(|answer| serde_json::json!(answer))
    }

    fn say(&mut self, line: &str) -> Value {
        self.try_say(line).unwrap_or_else(|fault| panic!("{line}: {fault}"))
    }

    /// The odds of some lines, one after another.
    fn odds(&mut self, lines: &[&str], flags: &str) -> Value {
        self.door.files = vec![("it.plan", lines.join("\n"))];
        self.say(&format!("odds run it.plan {flags}"))
    }
}

/// Each outcome that either gives a chance to, with both chances.
fn paired<'a>(a: &'a Value, b: &'a Value) -> impl Iterator<Item = (&'a String, f64, f64)> {
    let outcomes = [a, b].into_iter().flat_map(|odds| odds.as_object().unwrap().keys());
    outcomes.map(|outcome| (outcome, a[outcome].as_f64().unwrap_or(0.0), b[outcome].as_f64().unwrap_or(0.0)))
}

fn assert_same_odds(a: &Value, b: &Value) {
    for (outcome, a, b) in paired(a, b) {
        assert!((a - b).abs() < 1e-12, "{outcome}: {a} against {b}");
    }
}

/// A number from the environment, which makes a test longer.
fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} should be a number")))
}
