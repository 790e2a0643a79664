//! Writing house rules, changing to them, and trying them in the laboratory.

use std::path::Path;

use astragal_campaign::plan::Door;
use astragal_campaign::{Campaign, examples};
use astragal_rules::load::{Layer, Pack};
use astragal_rules::{Fault, Result, Rules, fault};
use serde_json::Value;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const ORSA: &str = "add Orsa STR=13 CON=13 SIZ=11 enc=25";

/// The text of house.toml and of it.plan.
struct Files(String, String);

impl Door for Files {
    fn read(&self, path: &Path) -> Result<String> {
        Ok(if path.ends_with("house.toml") { &self.0 } else { &self.1 }.clone())
    }

    fn ask(&mut self, _: &str) -> Result<String> {
        Err(fault!("nobody is there"))
    }
}

struct Table(Campaign, Files);

fn housed(text: &str) -> Vec<Layer> {
    Layer::list("bronze,house.toml", |_| Ok(text.to_owned())).unwrap()
}

impl Table {
    fn new(house: &str, lines: &[&str]) -> Self {
        let campaign = Campaign::create(None, vec![Layer::built_in("bronze").unwrap()], 7).unwrap();
        let mut table = Self(campaign, Files(house.to_owned(), String::new()));
        lines.iter().for_each(|line| drop(table.say(line)));
        table
    }

    fn say(&mut self, line: &str) -> Value {
        serde_json::json!(self.0.say(line, &mut self.1).unwrap_or_else(|fault| panic!("{line}: {fault}")))
    }

    fn refusal(&mut self, line: &str) -> String {
        let before = self.0.state().unwrap();
        let fault = self.0.say(line, &mut self.1).expect_err(line);
        assert_eq!(self.0.state().unwrap(), before);
        fault.to_string()
    }
}

/// A copy of a built-in pack as a folder, which leaves its worked examples behind.
fn folder_of(pack: &str) -> Layer {
    let files = Pack::find(pack).unwrap().files().map(|(name, text)| (format!("mine/{name}.toml"), text.to_owned()));
    Layer::Folder { folder: "mine".to_owned(), files: files.collect() }
}

fn assert_examples_hold(pack: &str, text: &str) {
    let report = examples::run(Some(&[folder_of(pack), housed(text).remove(1)])).unwrap();
    assert!(report.failures.is_empty() && report.passed > 0, "{text}\n{}", report.failures.join("\n"));
}

fn figure<'v>(finding: &'v Value, what: &str) -> &'v Value {
    finding["figures"].as_array().unwrap().iter().find(|figure| figure["what"] == what).expect(what)
}

fn assert_near(found: &Value, expected: &[f64]) {
    let found: Vec<_> = found.as_array().unwrap().iter().map(|value| value.as_f64().unwrap()).collect();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9),
        "{found:?}"
    );
}

#[test]
fn the_guide_the_template_and_the_shipped_house_rules_hold() {
    let read = |path: &Path| std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    for block in read(&Path::new(ROOT).join("docs/house-rules.md")).split("```toml\n").skip(1) {
        assert_examples_hold("bronze", block.split("```").next().unwrap());
    }
    for file in Path::new(ROOT).join("examples/house-rules").read_dir().unwrap() {
        let text = read(&file.unwrap().path());
        assert_examples_hold(text["# For ".len()..].split(['.', ' ']).next().unwrap(), &text);
    }
    let template = include_str!("../src/rulebook/template.toml").lines();
    let used: Vec<_> = template.map(|line| line.strip_prefix("# ").unwrap_or(line)).collect();
    assert_examples_hold("bronze", &format!("\u{feff}{}", used.join("\r\n")));
}

#[test]
fn every_fault_is_told_once_with_its_words_marked() {
    let text = "[fatige]\n[fatigue]\nhours_of_sleep = '20 / CNO'\nlevels.Wary = false\nlevels.Winded.add = 'lots'\n\
                [hazards.disease.kinds.Gout]\naffects = 'DEX'\nsymtoms = 'x'\n[wounds.bodies.humanoid]\nchest = false";
    let fault = Rules::load(&housed(text)).unwrap_err();
    let marked = |fault: &Fault| {
        let snippet = fault.snippet.as_ref().unwrap();
        (fault.place.as_ref().unwrap().line, snippet.line[snippet.marked.clone()].to_owned())
    };
    let expected = [(1, "fatige"), (3, "'20 / CNO'"), (4, "Wary"), (5, "'lots'"), (8, "symtoms"), (10, "false")];
    assert_eq!(fault.all().map(marked).collect::<Vec<_>>(), expected.map(|(line, words)| (line, words.to_owned())));
}

#[test]
fn a_hostile_or_hopeless_file_is_refused() {
    let rows: String = (0..1001).map(|row| format!("a{row} = 1\n")).collect();
    for (text, expected) in [
        (format!("a{} = 1", ".a".repeat(60)), "tables deep"),
        (format!("a = {}", "[".repeat(50_000)), "recurs"),
        (format!("[characters.attributes]\n{rows}"), "1000 rows"),
        ("#".repeat(2 << 20), "1 MiB"),
        ("[fatigue.levels]\nA.after = 'B'\nB.after = 'A'".to_owned(), "depends on A"),
        ("combat = false".to_owned(), "cannot be switched off"),
        ("characters.skills.Dodge = false".to_owned(), "house.toml:1: \"Dodge\" is removed, but combat.dodge needs it"),
    ] {
        let fault = Rules::load(&housed(&text)).unwrap_err().to_string();
        assert!(fault.contains(expected), "{text:.60}: {fault}");
    }
    let alone = Rules::load(&[Layer::built_in("marks").unwrap()]).unwrap_err();
    assert!(alone.message.contains("bronze,marks"), "{alone}");
}

#[test]
fn chapters_switch_off_under_every_core() {
    let off = ["ageing", "fatigue", "improvement", "load", "survival", "weather"].map(|it| format!("{it} = false\n"));
    for pack in ["bronze", "heroic", "saga"] {
        let mut table = Table::new(&off.concat(), &[&format!("rules use {pack},house.toml"), "track weather on"]);
        table.say("add Orsa age=70 STR=9 CON=9 SIZ=9 enc=80");
        let before = table.say("show Orsa");
        table.say("travel 15km --terrain difficult");
        table.say("wait 2y --without water,food");
        let after = table.say("show Orsa");
        assert!(["hp", "fatigue", "characteristics"].iter().all(|key| before[key] == after[key]), "{pack}: {after}");
    }
}

#[test]
fn a_change_of_rules_is_an_entry_like_any_other() {
    let mut table = Table::new("characters.hit_points = 'CON + SIZ'", &[ORSA]);
    assert!(table.say("rules use house.toml")["text"].to_string().contains("max hp 12 → 24"));
    table.1.0 = "no longer TOML".to_owned();
    for (line, hp) in [("undo", 12), ("redo", 24)] {
        table.say(line);
        assert_eq!(table.say("show Orsa")["max_hp"], hp);
    }
    assert!(table.refusal("amend 1 add Orsa CON=3").contains("entry 2 changed the rules"));
    table.say("rules use --without house");
    assert_eq!(table.0.layers().len(), 1);
}

#[test]
fn a_plan_goes_on_under_its_new_rules_or_not_at_all() {
    let mut table = Table::new("gear.items.falx = { damage = '2d6', enc = 2 }", &[]);
    table.1.1 = "rules use house.toml\nadd Orsa gear=falx\ncheck Nobody STRx5".to_owned();
    table.refusal("run it.plan");
    assert_eq!(table.0.layers().len(), 1);
    table.1.1 = "rules use house.toml\nadd Orsa gear=falx\ntire Orsa --roll".to_owned();
    table.say("odds run it.plan");
    table.say("run it.plan");
    assert_eq!(table.say("show Orsa")["weapons"][0]["damage"], "2d6");
    assert!(table.refusal("odds tire Orsa --roll --then 'rules use bronze'").contains("before any dice"));
}

#[test]
fn a_campaign_that_stays_open_takes_up_rules_that_another_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hills.astragal");
    let files = || Files("characters.hit_points = 'CON + SIZ'".to_owned(), String::new());
    let mut one = Table(Campaign::create(Some(&path), housed("")[..1].to_vec(), 7).unwrap(), files());
    let mut other = Table(Campaign::open(&path).unwrap(), files());
    one.say(ORSA);
    other.say("rules use house.toml");
    assert_eq!(one.say("show Orsa")["max_hp"], 24);
    one.say("undo");
    assert_eq!(other.say("show Orsa")["max_hp"], 12);
}

#[test]
fn what_the_new_rules_lack_is_converted() {
    let house = "economy.coins.wheel = false\neconomy.regions.'Sun Dome' = false\n\
                 wounds.kept = 'pool'\n\
                 calendar.seasons = { replace = true, Wet = { days = 100 }, Dry = { days = 100 } }\n\
                 [fatigue.levels]\nTired = { after = 'Normal' }\nWeary = false";
    let lines = [ORSA, "set Orsa money 2W", "tire Orsa 2", "wound Orsa 3 --location chest", "date Earth 36"];
    let mut table = Table::new(house, &lines);
    // Earth 36 is 147 days into a year of 294.
    assert!(table.say("rules use house.toml")["text"].to_string().contains("day 1 of Dry, 1621"));
    let sheet = table.say("show Orsa");
    assert!(sheet["purse"]["lunar"] == 40 && sheet["fatigue"] == "Winded" && sheet["hp"] == 9, "{sheet}");
    assert_eq!(table.say("log 1")["entries"][0]["date"], "Sea 1 1621, 08:00");
}

#[test]
fn a_wage_keeps_its_worth_when_a_smaller_coin_comes_in() {
    let house = "[economy.coins]\nwheel.worth = 2000\nlunar.worth = 100\nclack.worth = 10\nbolg.worth = 2\n\
                 mite = { worth = 1, mark = 'M' }";
    let mut table = Table::new(house, &[ORSA, "live Orsa --income 3L", "rules use house.toml"]);
    assert_eq!(table.0.state().unwrap().world.members[&1].account.income, Some(300));
    table.say("undo");
    assert_eq!(table.0.state().unwrap().world.members[&1].account.income, Some(150));
}

#[test]
fn what_cannot_be_converted_is_refused_by_name_until_it_is_renamed() {
    let house = "characters.species.wolf = false\nhazards.disease.kinds.Shakes = false\ngear.items.scimitar = false";
    let lines = [ORSA, "add wolf", "set Orsa gear.scimitar 1", "infect Orsa shakes --dice 99,99,1"];
    let mut table = Table::new(house, &lines);
    for line in ["rules use house.toml", "odds --compare house.toml wait 1d"] {
        let fault = table.refusal(line);
        assert!(["\"wolf\"", "\"Shakes\"", "\"scimitar\""].iter().all(|name| fault.contains(name)), "{fault}");
    }
    assert!(table.refusal("odds wait 1d --vary characters.species.wolf=false").contains("\"wolf\""));
    table.say("rules use house.toml --rename wolf=horse --rename shakes=pox --rename scimitar=broadsword");
    assert!(table.say("show Orsa")["conditions"].to_string().contains("Pox"));
    table.say("wait 3w --no-stop");

    let mut table = Table::new("wounds.kept = 'pool'", &[ORSA, "set Orsa 'locations.left arm' severed"]);
    assert!(table.refusal("rules use house.toml").contains("left arm"));
}

#[test]
fn a_comparison_has_both_odds_and_their_difference() {
    let mut table = Table::new("travel.terrains.difficult.interval = '10km'", &[ORSA]);
    let found = table.say("odds --compare house.toml travel 12km --terrain difficult");
    let winded = figure(&found, "Winded or worse");
    let figures = ["before", "after", "difference"].map(|key| winded[key].clone());
    assert_near(&figures.into_iter().collect(), &[1.0 - 0.52 * 0.52, 0.48, 0.52 * 0.52 - 0.52]);
    assert_eq!(winded["within_margin"], false);

    // The rule has no bearing on thirst, and both simulations meet the same luck.
    let found = table.say("odds --compare house.toml wait 3d --without water --trials 200");
    assert!(found["shown"] == 0 && figure(&found, "hp")["within_margin"] == true, "{found}");
}

#[test]
fn a_sweep_varies_a_sheet_a_rule_an_argument_or_a_blank() {
    let mut table = Table::new("", &[ORSA]);
    table.1.1 = "travel {far}km --terrain difficult".to_owned();
    for (line, expected) in [
        ("travel 5km --terrain difficult --vary Orsa.CON=10..20:5", &[0.6, 0.4, 0.2][..]),
        ("travel 5km --terrain difficult --vary fatigue.roll.times=1..2", &[0.87, 0.74]),
        ("travel 5km --terrain ideal --vary terrain=hindering,difficult", &[0.0, 0.48]),
        ("travel --terrain difficult --vary distance=10..5km:5", &[1.0 - 0.52 * 0.52, 0.48]),
        ("run it.plan --vary far=4-5", &[0.0, 0.48]),
    ] {
        assert_near(&figure(&table.say(&format!("odds {line}")), "Winded or worse")["values"], expected);
    }
    assert_eq!(table.say("odds {n}d6 --vary n=1,2 --csv")["csv"], "n,total,trials\n1,3.5,\n2,7,\n");
    assert!(table.refusal("odds wait 1d --vary CON=1..999:1").contains("200 values"));
}

#[test]
fn a_sweep_counts_foes_and_finds_a_goal() {
    let mut table = Table::new("", &[ORSA, "add Bandit npc=true hp=9 gear=dagger"]);
    let found = table.say("odds fight Orsa vs Bandit --vary bandits=1..2 --trials 50 --show 'Bandit 1.standing'");
    let values = &found["figures"][0]["values"];
    assert!(values[0].is_null() && values[1].as_f64() > Some(0.0), "{found}");

    // Death takes 24 points: 1 in 1296 on 4d6, and 457 in 7776 on 5d6.
    for (range, points) in [("3..9", 3), ("6..1", 3)] {
        let found = table.say(&format!("odds wait {{n}}d --without water --vary n={range} --until 'dead < 5%'"));
        assert!(found["goal"]["value"] == "4" && found["points"].as_array().unwrap().len() == points, "{found}");
    }
    assert!(table.refusal("odds wait 1d --vary CON=8..9 --until 'dead < 5'").contains("percentage"));
}

#[test]
fn a_misspelt_row_is_never_taken_for_a_rule_that_changes_nothing() {
    let mut table = Table::new("characters.skills.Clim.base = 90", &[ORSA]);
    assert!(table.refusal("odds check Orsa climb --vary characters.skills.Climbing.base=10,90").contains("\"Climb\""));
    for line in ["odds check Orsa climb --compare house.toml", "rules use house.toml"] {
        assert!(table.say(line).to_string().contains("is a new row; did you mean"), "{line}");
    }
}

#[test]
fn a_file_that_is_used_again_comes_out_from_under_a_later_chapter() {
    let uses = ["rules use house.toml", "rules use bronze/fatigue", "rules use house.toml"];
    let mut table = Table::new("fatigue.hours_of_rest = 1", &uses);
    assert_eq!(table.say("rules show fatigue.hours_of_rest")["values"][0]["value"], "1");
    table.say("rules use --without ./house.toml");
    assert_eq!(table.say("rules show fatigue.hours_of_rest")["values"][0]["value"], "4");
}
