//! Every action gives the same odds solved, simulated and played.

use astragal_campaign::answer;
use astragal_campaign::grammar::{Grammar, words};
use astragal_campaign::view::SheetView;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::{ORSA, Table, paired};

const PLAYS: usize = 250;
const TRIALS: usize = 4000;

const CAST: [&str; 4] = [
    ORSA,
    "carry Orsa rope",
    "add Dunn age=66 STR=9 CON=6 SIZ=10 INT=12 POW=9 DEX=4 APP=9 \"Treat Poison=60\" Jump=50 \"gear=ringmail,helmet,small shield,2 water\"",
    "add Mule species=mule STR=22 CON=12 \"gear=22 water\"",
];

/// A forecast knows today's weather, so it is made the same under every seed.
const TODAY: &str = "fix-weather --wind 5 --dry --temperature 15";

/// Lines to play first, and the lines whose odds are compared. Each action comes with whatever shows its effect.
const CASES: &[(&[&str], &[&str])] = &[
    (&[], &["add Ketta CON=8", "tire Ketta 3 --roll"]),
    (&[], &["roll 3d6", "check Orsa scimitar"]),
    (&[], &["set Orsa CON 6", "tire Orsa 2 --roll --for 1h", "wait 30min"]),
    (&[], &["remove Mule", "track supplies on", "wait 3d"]),
    (&["track supplies on"], &["carry Orsa 12 water", "drop Mule 5 water", "wait 4d"]),
    (&[], &["doff Dunn helmet", "fight Orsa vs Dunn", "round 20"]),
    (&["doff Dunn ringmail"], &["wear Dunn ringmail", "fight Orsa vs Dunn", "round 12 --guarding Dunn", "peace"]),
    (&[], &["ride Dunn Mule", "travel 22km --terrain hindering", "dismount Dunn", "travel 8km --terrain hindering"]),
    (&["tire Orsa 2"], &["check Orsa CONx3 --modifier 10"]),
    (&[], &["resist Orsa POW 15"]),
    (&[], &["lift Dunn 12"]),
    (&[], &["move Dunn --wind 40"]),
    (&["date Storm 3", TODAY], &["wait 1d", "move Dunn --quick"]),
    (&["date Dark 3", TODAY], &["travel 70km --terrain hindering"]),
    (&[TODAY], &["fix-weather --cloud 90 --in 1d", "travel 45km --terrain hindering"]),
    (&[], &["travel 30km --terrain difficult --push"]),
    (&[], &["wait 4d --without water"]),
    (&[], &["wait 15d --without food", "wait 1d"]),
    (&[], &["wait 4d --without sleep"]),
    (&[], &["wait 5h --exposure mild"]),
    (&[], &["wait 8y"]),
    (&["wound Orsa 3 --location chest", "wound Orsa 4 --location general"], &["rest 1w"]),
    (&["wound Orsa 4 --location chest"], &["assign Orsa train scimitar", "wait 2w"]),
    (&[], &["tire Orsa 4 --roll", "sleep 3h"]),
    (&[], &["sprint Orsa,Dunn --rounds 25"]),
    (&[], &["wound Orsa 2d6", "wait 6min"]),
    (&[], &["wound Orsa 2d6 --with club", "wait 10min"]),
    (&[], &["wound Orsa 2d4 --location head", "tend Orsa", "wait 6min"]),
    (&["wound Orsa 4 --location chest"], &["heal Orsa 1d3"]),
    (&[], &["fall Dunn 5m --skill jump"]),
    (&[], &["asphyxiate Orsa,Dunn --in smoke --rounds 8 --surprised"]),
    (&[], &["burn Dunn small fire --rounds 2", "round 4"]),
    (&[], &["acid Dunn --pot 24 --shield --location chest"]),
    (
        &["acid Dunn --pot 6 --immersed --location chest"],
        &["repair Dunn ringmail", "acid Dunn --pot 9 --location chest"],
    ),
    (&[], &["poison Orsa snake --pot 14", "round 4", "antidote Orsa wyvern --pot 12", "round 6"]),
    (&[], &["poison Orsa snake --pot 14", "treat Dunn Orsa", "round 10"]),
    (&[], &["infect Dunn creeping", "rest 2d"]),
    (&[], &["infect Orsa brittleskin --degree acute", "wait 10d"]),
    (&["infect Orsa fever --degree severe"], &["wait 2h", "infect Orsa pox --degree mild", "cure Orsa pox", "wait 8d"]),
    (&["infect Orsa shakes --degree acute"], &["wait 2d", "restore Orsa DEX 1", "wait 1d"]),
    (&[], &["effect Orsa \"skills -30\" --for 3round", "round 2", "check Orsa scimitar"]),
    (
        &["remind \"the tide\" --in 1h"],
        &["remind dusk --in 5h", "forget the", "date Fire 3", "wait 2d --without water"],
    ),
];

/// Five standard errors, and room for a rare outcome to turn up a few times.
fn assert_near(case: &str, exact: &Value, seen: &Value, count: usize) {
    for (outcome, exact, seen) in paired(exact, seen) {
        let allowed = 5.0 * (exact * (1.0 - exact).max(0.0) / count as f64).sqrt() + 2.0 / count as f64;
        assert!(
            (exact - seen).abs() <= allowed && exact > 0.0,
            "{case}, {outcome}: exactly {exact}, but {seen} in {count}"
        );
    }
}

/// How often each result, and each value on each sheet, comes up in play.
fn played(first: &[&str], lines: &[&str]) -> Value {
    let mut table = Table::new(first);
    let mut grammar = Grammar::default();
    let lines: Vec<_> =
        lines.iter().map(|line| grammar.read(&words(&format!("{line} --no-stop")).unwrap()).unwrap()).collect();
    let mut shares = json!({});
    let count = |odds: &mut Value, outcome: &Value| {
        let share = &mut odds[outcome.as_str().map_or(outcome.to_string(), str::to_owned)];
        *share = json!(share.as_f64().unwrap_or(0.0) + 1.0 / PLAYS as f64);
    };
    for seed in 0..PLAYS as u64 {
        // Undo gives new dice, but the weather goes by the campaign's seed.
        if first.contains(&TODAY) {
            table = Table::seeded(seed, "", first);
        }
        // A line is refused when everyone in it is down or dead, which a forecast calls "unable".
        let (mut done, mut result) = (0, Value::Null);
        for line in &lines {
            let answered = answer(line.clone(), String::new(), &mut table.campaign, &mut table.door);
            let mut answered = answered.map_or(json!({ "result": "unable" }), |answer| json!(answer));
            done += u32::from(answered["entry"].is_number());
            result = answered["result"].take();
        }
        count(&mut shares["result"], &result);
        let state = table.campaign.state().unwrap();
        for id in state.world.members.keys() {
            let sheet = json!(SheetView::new(*id, &state, table.campaign.rules()));
            let figures = ["status", "hp", "fatigue"].map(|key| (key, &sheet[key]));
            let scores = sheet["characteristics"].as_object().unwrap().iter().map(|(key, score)| (key.as_str(), score));
            for (key, value) in figures.into_iter().chain(scores.filter(|_| sheet["name"] != "Mule")) {
                count(&mut shares["characters"][sheet["name"].as_str().unwrap()][key], value);
            }
        }
        table.campaign.undo(done).unwrap();
    }
    shares
}

#[test]
fn solved_simulated_and_played_agree() {
    CASES.par_iter().for_each(|(first, lines)| {
        let first = [&CAST, *first].concat();
        let mut table = Table::new(&first);
        let exact = table.odds(lines, "--method exact");
        let simulated = table.odds(lines, &format!("--method simulate --trials {TRIALS} --seed 1"));
        for (seen, count) in [(simulated, TRIALS), (played(&first, lines), PLAYS)] {
            assert_near(&format!("{lines:?}: result"), &exact["result"], &seen["result"], count);
            for (name, figures) in seen["characters"].as_object().unwrap() {
                for (key, seen) in figures.as_object().unwrap() {
                    let exact = &exact["characters"][name][key];
                    let total: f64 = exact.as_object().unwrap().values().filter_map(Value::as_f64).sum();
                    assert!((total - 1.0).abs() < 1e-9, "{lines:?}: {name}'s {key} totals {total}");
                    assert_near(&format!("{lines:?}: {name}'s {key}"), exact, seen, count);
                }
            }
        }
    });
}

#[test]
fn every_action_has_a_case() {
    let grammar = Grammar::default();
    let actions = grammar.command().find_subcommand("odds").unwrap().get_subcommands().map(|action| action.get_name());
    // Every case is a plan, and the weather is not an action.
    for action in actions.filter(|action| !["run", "weather"].contains(action)) {
        let mut lines = CASES.iter().flat_map(|(_, lines)| *lines);
        assert!(lines.any(|line| line.split(' ').next() == Some(action)), "no case plays {action}");
    }
}
