//! Forecasts against odds that are worked out here by other means.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{ORSA, Table, assert_same_odds};

/// The chance of each value of a characteristic after so many ageing rolls, if it stops at 0.
fn aged(start: i32, rolls: usize) -> BTreeMap<i32, f64> {
    (0..rolls).fold([(start, 1.0)].into(), |odds, _| {
        let mut next = BTreeMap::new();
        for ((score, chance), (loss, ways)) in
            odds.iter().flat_map(|it| [(3, 1.0), (2, 2.0), (1, 3.0), (0, 30.0)].map(|loss| (it, loss)))
        {
            *next.entry((score - loss).max(0)).or_default() += chance * ways / 36.0;
        }
        next
    })
}

fn near(value: &Value, expected: f64) -> bool {
    (value.as_f64().unwrap() - expected).abs() < 1e-12
}

#[test]
fn thirty_years_of_ageing_are_exact() {
    let odds = Table::new(&["add Old age=50 STR=9 CON=8 SIZ=9 INT=7 POW=10 DEX=6 APP=5"]).say("odds wait 30y");
    assert_eq!(odds["method"], "exact");
    let keeps = |start, rolls| 1.0 - aged(start, rolls).get(&0).unwrap_or(&0.0);
    // Birthdays 51 to 80, with INT and SIZ from 60.
    let alive = keeps(8, 30) * keeps(9, 21);
    let status = &odds["characters"]["Old"]["status"];
    assert!(near(&status["dead"], 1.0 - alive));
    assert!(near(&status["up"], alive * keeps(9, 30) * keeps(6, 30) * keeps(7, 21)));
}

#[test]
fn a_score_that_a_rule_reads_is_not_sliced_away() {
    // STR 13 at ENC 26 rolls CON x4, and any less rolls x3. CON is kept out of it.
    let mut table = Table::under("ageing.from.CON = 999", &["add Old age=50 STR=13 CON=10 enc=26"]);
    let odds = table.odds(&["wait 1y", "tire Old --roll"], "");
    assert!(near(&odds["characters"]["Old"]["fatigue"]["Normal"], 30.0 / 36.0 * 0.4 + 6.0 / 36.0 * 0.3));
    assert_same_odds(&odds["characters"]["Old"]["DEX"], &json!(aged(11, 1)));
}

#[test]
fn one_long_wait_has_the_odds_of_many_short_ones() {
    let hurt = [ORSA, "wound Orsa 3 --location chest", "infect Orsa weakness --degree acute", "tire Orsa 2"];
    for (whole, part, parts) in [
        ("wait 21d --without food", "wait 1d --without food", 21),
        ("wait 63h --without water,sleep", "wait 7h --without water,sleep", 9),
        ("travel 15km --terrain difficult", "travel 1km --terrain difficult", 15),
        ("travel 70km --terrain hindering", "travel 7km --terrain hindering", 10),
        ("asphyxiate Orsa --in water --rounds 9", "asphyxiate Orsa --in water --rounds 3", 3),
    ] {
        let mut table = Table::new(&hurt);
        let [whole, parts] = [vec![whole], vec![part; parts]].map(|lines| table.odds(&lines, "--method exact"));
        for key in ["status", "hp", "fatigue", "STR"] {
            assert_same_odds(&whole["characters"]["Orsa"][key], &parts["characters"]["Orsa"][key]);
        }
    }
}

#[test]
fn a_disease_is_followed_to_its_end() {
    let odds = Table::new(&[ORSA, "assign Orsa rest"]).say("odds infect Orsa shakes");
    // Caught on a miss at 65%; two points go before the first recovery roll, and one more for each miss of that.
    let dexterity = &odds["characters"]["Orsa"]["DEX"];
    assert!(near(&dexterity["15"], 0.65) && dexterity["14"].is_null());
    assert!(near(&dexterity["13"], 0.35 * 0.65) && near(&dexterity["11"], 0.35_f64.powi(3) * 0.65));
}

#[test]
fn the_party_figures_multiply_out_unless_the_weather_is_shared() {
    let mut table = Table::new(&["add Twin CON=13 SIZ=11 --count 2"]);
    let party = table.say("odds wait 4d --without water")["party"].take();
    assert!(party["method"] == "exact" && near(&party["anyone_dies"], 1.0 - (1295.0_f64 / 1296.0).powi(2)));

    table.say("track weather on");
    let odds = table.say("odds travel 90km --terrain hindering");
    assert!(odds["method"] == "exact" && odds["party"]["method"] == "simulated");
}

#[test]
fn a_simulation_is_the_same_on_any_number_of_cores() {
    let mut table = Table::new(&[ORSA]);
    let [one, three] =
        [1, 3].map(|threads| table.say(&format!("odds burn Orsa large --trials 500 --seed 4 --threads {threads}")));
    assert_eq!(one["characters"], three["characters"]);
    assert_eq!((&one["method"], &one["trials"]), (&json!("simulated"), &json!(500)));
}

#[test]
fn odds_change_nothing() {
    let mut table = Table::new(&[ORSA]);
    let before = (table.campaign.state().unwrap(), table.say("log"));
    table.say("odds wait 3d --without water --first \"add Dunn CON=9\" --then \"rest 1d\"");
    assert_eq!((table.campaign.state().unwrap(), table.say("log")), before);
}

#[test]
fn a_market_that_has_not_been_seen_is_rolled_and_one_that_has_is_known() {
    let mut table = Table::seeded("saga,marks", 7, "", &["add Orsa STR=13 SIZ=11 \"money=500 g\""]);
    // Silk rope is rare, which is 30% in a city.
    let plan = ["arrive city", "buy Orsa silk rope"];
    let odds = table.odds(&plan, "--trials 1500 --seed 1");
    let refused = odds["result"]["refused"].as_f64().unwrap();
    assert!((refused - 0.7).abs() < 0.05, "{odds}");
    assert_eq!(odds["characters"]["Orsa"]["money_left"]["500 g"], refused);

    table.say(plan[0]);
    let known = table.try_say("odds buy Orsa silk rope").map(|odds| odds["method"].clone()).ok();
    assert_eq!(known, table.try_say(plan[1]).ok().map(|_| json!("exact")));
}

#[test]
fn a_paid_casting_that_is_refused_costs_nothing() {
    let mut table = Table::new(&["add Orsa CON=13 SIZ=11 DEX=10 POW=10 \"money=900 L\""]);
    let odds = table.say("odds commission Orsa heal");
    assert_eq!((&odds["method"], &odds["result"]), (&json!("exact"), &json!({ "refused": 1.0 })));
    assert!(odds["characters"]["Orsa"]["money_left"].is_null(), "only what can change is given: {odds}");

    // Half of these blows do no damage, and leave nothing to heal.
    let odds = table.odds(&["wound Orsa 1d2-1 --location chest", "commission Orsa heal"], "--seed 1");
    let kept = odds["characters"]["Orsa"]["money_left"]["900 L"].as_f64().unwrap();
    assert!((kept - 0.5).abs() < 0.05 && odds["result"]["refused"] == kept, "{odds}");
}

#[test]
fn a_keeper_stops_paying_for_someone_who_dies() {
    let lines = [
        "add Orsa wealth=3 CON=13 SIZ=11 \"money=900 L\"",
        "add Dunn wealth=3 CON=10 SIZ=10",
        "live Dunn --kept-by Orsa",
        "track upkeep on",
    ];
    let plan = ["wait 9d --no-stop", "wound Dunn 50 --location head", "wait 4w --no-stop"];
    let mut table = Table::new(&lines);
    let odds = table.odds(&plan, "--trials 20");
    plan.iter().for_each(|line| drop(table.say(line)));
    let money = table.say("show Orsa")["money"].as_i64().unwrap();
    let left = table.campaign.rules().economy.told(money);
    assert_eq!(odds["characters"]["Orsa"]["money_left"], json!({ left: 1.0 }));
}
