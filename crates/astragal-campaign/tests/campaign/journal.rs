//! Undo, plans, entered dice and the log.

use crate::{ORSA, Table};

const EVENING: [&str; 12] = [
    ORSA,
    "add Mule species=mule \"gear=30 water,4 rations\"",
    "track supplies on",
    "fix-weather --rain --for 2d",
    "ride Orsa Mule",
    "remind \"the tide turns\" --in 5h",
    "travel 50km --terrain hindering --no-stop",
    "poison Orsa snake --pot 8",
    "infect Orsa pox --degree acute",
    "set Mule name Burro",
    "wait 3d --no-stop",
    "remove Burro",
];

#[test]
fn undo_and_redo_give_back_each_state_exactly() {
    let mut table = Table::new(&[]);
    let mut states = vec![table.campaign.state().unwrap()];
    for line in EVENING {
        table.say(line);
        states.push(table.campaign.state().unwrap());
    }
    for (verb, states) in [("undo", states.iter().rev().collect::<Vec<_>>()), ("redo", states.iter().collect())] {
        for state in &states[1..] {
            table.say(verb);
            assert_eq!(table.campaign.state().unwrap(), **state);
        }
        assert_eq!(table.try_say(verb).unwrap_err().message, format!("there is nothing to {verb}"));
    }
}

#[test]
fn what_was_undone_stays_in_the_log_and_cannot_be_redone_after_something_new() {
    let mut table = Table::new(&[ORSA, "check Orsa scimitar --dice 7", "undo", "wait 1h"]);
    assert!(table.try_say("redo").is_err());
    let entry = table.say("log 2")["entries"][0].take();
    assert!(entry["standing"] == "abandoned" && entry["rolls"][0]["total"] == 7);
    assert_eq!(table.say("undo 2")["text"][1], format!("Undid 1: {ORSA}"));
}

#[test]
fn the_journal_holds_names_in_full() {
    let action =
        Table::new(&[ORSA, "poison or sn --pot 3"]).say("log 2")["entries"][0]["action"]["harm"]["poison"].take();
    assert!(action["who"] == "Orsa" && action["poison"][0] == "snake venom");
}

#[test]
fn a_plan_is_an_entry_a_line_and_happens_whole_or_not_at_all() {
    let mut table = Table::new(&[ORSA]);
    let before = table.campaign.state().unwrap();
    table.door.files = vec![
        ("bad.plan", "wait 1h\n\n# a comment\ncheck Orsa simitar".to_owned()),
        ("trip/good.plan", "add dunn.toml\r\nWAIT 1h # Dunn's late".to_owned()),
        ("trip/dunn.toml", "name = 'Dunn'".to_owned()),
        ("loop.plan", "run loop.plan".to_owned()),
    ];
    let fault = table.try_say("run bad.plan").unwrap_err().to_string();
    assert_eq!(fault, "bad.plan:4: no skill is called \"simitar\"; did you mean \"Scimitar\"?");
    assert!(table.try_say("run loop.plan").unwrap_err().message.contains("run itself"));
    assert_eq!(table.campaign.state().unwrap(), before);

    assert_eq!(table.say("run trip/good.plan")["steps"].as_array().unwrap().len(), 2);
    table.say("undo");
    let state = table.campaign.state().unwrap();
    assert_eq!((state.world.members.len(), state.world.now), (2, before.world.now));
}

#[test]
fn characters_take_turns_at_each_moment_in_the_order_that_they_were_added() {
    let mut table = Table::new(&["add Zed CON=10", "add Abe CON=10"]);
    let rolls = table.say("wait 2d --without water --dice 10,1,00,2,_,3")["rolls"].take();
    let seen: Vec<_> = rolls
        .as_array()
        .unwrap()
        .iter()
        .map(|roll| format!("{} {}", roll["who"], roll["dice"]).replace('"', ""))
        .collect();
    assert_eq!(seen, ["Zed 1d100", "Zed 1d6", "Abe 1d100", "Abe 1d6"].repeat(2));
    assert!(rolls[2]["total"] == 100 && rolls[4]["entered"] == false && rolls[5]["total"] == 3);
}

#[test]
fn bad_dice_change_nothing() {
    let mut table = Table::new(&[ORSA]);
    let before = table.campaign.state().unwrap();
    for line in ["travel 20km --dice 50,50", "travel 20km --dice 101", "fall Orsa 7m --dice 2", "wait 1h --dice 5"] {
        assert!(table.try_say(line).is_err(), "{line}");
    }
    assert_eq!(table.campaign.state().unwrap(), before);
}

#[test]
fn asking_goes_on_until_each_roll_is_possible() {
    let mut table = Table::new(&[ORSA]);
    table.door.answers = vec!["70 1", "9", "4"];
    table.say("wait 1d --without water --ask");
    assert_eq!(table.door.asked[..2], ["Orsa, Fatigue Roll (thirst), 1d100: ", "Orsa, thirst damage, 1d6: "]);
    let sheet = table.say("show Orsa");
    assert!(sheet["hp"] == 8 && sheet["fatigue"] == "Winded");
}

#[test]
fn a_long_skip_is_summed_up_and_the_log_has_the_detail() {
    let mut table = Table::new(&["add Scout CON=18 --count 3"]);
    let answer = table.say("travel 600km --no-stop");
    let text = answer["text"].as_array().unwrap();
    assert_eq!(text.iter().filter(|line| line.as_str().unwrap().starts_with("Scout")).count(), 3);
    assert!(text.len() < 10 && answer["rolls"].as_array().unwrap().len() == 90);
    assert!(table.say("log 2")["entries"][0]["text"].as_array().unwrap().len() > 90);
}

#[test]
fn the_same_seed_gives_the_same_campaign() {
    let [first, second] = [(); 2].map(|()| Table::new(&EVENING).say("log --all"));
    assert_eq!(first, second);
}
