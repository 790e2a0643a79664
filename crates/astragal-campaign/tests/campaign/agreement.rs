//! Every action gives the same odds solved, simulated and played.

use astragal_campaign::answer;
use astragal_campaign::grammar::{Grammar, read, words};
use astragal_campaign::view::SheetView;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::cases::{self, TODAY};
use crate::{Table, paired};

const PLAYS: usize = 250;
const TRIALS: usize = 4000;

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
fn played(pack: &str, first: &[&str], lines: &[&str]) -> Value {
    let mut table = Table::seeded(pack, 7, "", first);
    let lines: Vec<_> = lines.iter().map(|line| read(&words(&format!("{line} --no-stop")).unwrap()).unwrap()).collect();
    let mut shares = json!({});
    let count = |odds: &mut Value, outcome: &Value| {
        let share = &mut odds[outcome.as_str().map_or(outcome.to_string(), str::to_owned)];
        *share = json!(share.as_f64().unwrap_or(0.0) + 1.0 / PLAYS as f64);
    };
    for seed in 0..PLAYS as u64 {
        // Undo gives new dice, but the weather goes by the campaign's seed.
        if first.contains(&TODAY) {
            table = Table::seeded(pack, seed, "", first);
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
    cases::all().into_par_iter().for_each(|(pack, first, lines)| {
        let mut table = Table::seeded(pack, 7, "", &first);
        let exact = table.odds(lines, "--method exact");
        let simulated = table.odds(lines, &format!("--method simulate --trials {TRIALS} --seed 1"));
        for (seen, count) in [(simulated, TRIALS), (played(pack, &first, lines), PLAYS)] {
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
    for action in actions.filter(|action| !["run", "weather", "market"].contains(action)) {
        let mut lines = cases::all().into_iter().flat_map(|(.., lines)| lines);
        assert!(lines.any(|line| line.split(' ').next() == Some(action)), "no case plays {action}");
    }
}
