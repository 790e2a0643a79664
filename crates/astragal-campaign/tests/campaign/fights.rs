//! Fights against odds that were worked out by other means, and corrections to them.

use std::path::Path;

use crate::Table;

fn simple_duel(plan: &str) -> serde_json::Value {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/simple-duel");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let mut table = Table::seeded("heroic", 1, &read("rules.toml"), &[]);
    table.door.files =
        vec![("first.toml", read("first.toml")), ("second.toml", read("second.toml")), ("it.plan", read(plan))];
    table.say("odds run it.plan --method exact")
}

/// The figures are the Storm model checker's.
fn assert_first_wins(plan: &str, expected: f64) {
    let odds = simple_duel(plan);
    assert!((odds["result"]["first"].as_f64().unwrap() - expected).abs() < 1e-12, "{}", odds["result"]);
}

#[test]
fn the_simple_duel_is_exact() {
    assert_first_wins("duel.plan", 0.543_803_845_840_6);
    assert_first_wins("pairs-first.plan", 0.591_107_962_781_2);
}

#[test]
#[ignore = "over a million states; run it with --release"]
fn the_simple_duel_is_exact_for_opposite_pairs() {
    assert_first_wins("pairs-opposite.plan", 0.569_385_842_939_4);
}

#[test]
fn the_mean_length_is_that_of_a_geometric_wait() {
    // Only the first can do harm, any hit ends it, and 30 rolls in 100 hit.
    let house = "checks.levels.fumble.from = 101\ncombat.tactics = { defence = 'none', yield = 'never' }";
    let mut table =
        Table::seeded("heroic", 1, house, &["add Ana DEX=15 Sword=30 gear=broadsword", "add Post hp=1 DEX=3 Brawl=0"]);
    let odds = table.say("odds fight Ana vs Post");
    assert!(odds["method"] == "exact" && (odds["mean_rounds"].as_f64().unwrap() - 1.0 / 0.3).abs() < 1e-9, "{odds}");
}

#[test]
fn twins_are_evenly_matched_in_every_core() {
    for pack in ["bronze", "heroic", "saga"] {
        let twins = "add Twin STR=13 CON=11 SIZ=12 DEX=12 INT=12 skills.dagger=60 gear=dagger --count 2";
        let odds =
            Table::seeded(pack, 1, "", &[twins]).say("odds fight \"Twin 1\" vs \"Twin 2\" --trials 3000 --seed 1");
        let [first, second] = ["first", "second"].map(|side| odds["result"][side].as_f64().unwrap());
        assert!((first - second).abs() < 0.07 && first > 0.3, "{pack}: {first} against {second}");
    }
}

#[test]
fn a_fight_that_nobody_can_win_is_called_off() {
    let mut table = Table::seeded("heroic", 1, "checks.levels.impale.up_to = 0", &[]);
    for name in ["Ana", "Bor"] {
        table.say(&format!("add {name} Brawl=0 attributes.movement=0"));
    }
    assert_eq!(table.say("odds fight Ana vs Bor --range 50m --trials 20")["result"]["draw"], 1.0);
    assert_eq!(table.say("fight Ana vs Bor --range 50m --auto")["result"], "draw");
}

const SKIRMISH: [&str; 6] = [
    "add Orsa STR=10 SIZ=10 DEX=15 Sword=70 gear=broadsword",
    "add Bandit npc=true hp=12 STR=10 SIZ=10 Club=50 gear=club tactics.defence=none --count 2",
    "fight Orsa vs \"Bandit*\"",
    "attack Orsa \"Bandit 1\" --dice 50,5",
    "attack \"Bandit 1\" Orsa --defence none --dice 30,4",
    "wound Orsa 1d3",
];

fn hit_points(table: &mut Table) -> [i64; 3] {
    ["Orsa", "Bandit 1", "Bandit 2"].map(|name| table.say(&format!("show {name}"))["hp"].as_i64().unwrap())
}

#[test]
fn an_amendment_keeps_the_dice_and_can_be_undone_or_amended_again() {
    let mut table = Table::seeded("heroic", 1, "", &SKIRMISH);
    let (before, [orsa, ..]) = (table.campaign.state().unwrap(), hit_points(&mut table));
    table.say("amend 4 attack Orsa \"Bandit 2\"");
    assert_eq!(hit_points(&mut table), [orsa, 12, 7]);
    table.say("amend 5 attack \"Bandit 1\" Orsa --defence none --dice 30,1");
    assert_eq!(hit_points(&mut table), [orsa + 3, 12, 7]);
    table.say("undo 2");
    assert_eq!(table.campaign.state().unwrap(), before);
}

#[test]
fn an_amendment_that_breaks_a_later_action_is_refused() {
    let mut table = Table::seeded("heroic", 1, "", &SKIRMISH);
    let before = table.campaign.state().unwrap();
    let fault = table.try_say("amend 4 wound \"Bandit 1\" 13").unwrap_err().message;
    assert!(fault.starts_with("entry 5 ") && fault.contains("Bandit 1 is out of the fight"), "{fault}");
    assert!(table.try_say("amend 99 peace").is_err());
    assert_eq!(table.campaign.state().unwrap(), before);
}
