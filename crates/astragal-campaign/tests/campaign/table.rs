//! The game master's own controls.

use crate::{ORSA, Table};

#[test]
fn a_skill_is_set_by_a_prefix_but_never_by_a_slip() {
    let mut table = Table::new(&[ORSA, "set Orsa skills.scim 81", "set Orsa skills.Haggle 30"]);
    assert!(table.try_say("set Orsa skills.Scimtar 80").unwrap_err().message.contains("did you mean \"Scimitar\""));
    table.say("set Orsa skills.Scimtar 5 --new");
    assert_eq!(table.say("show Orsa")["skills"], serde_json::json!({ "Scimitar": 81, "Haggle": 30, "Scimtar": 5 }));
}

#[test]
fn a_characteristic_set_to_nothing_has_its_effect_until_set_again() {
    let mut table = Table::new(&[ORSA, "set Orsa STR 0"]);
    assert_eq!(table.say("show Orsa")["status"], "down");
    table.say("set Orsa STR 9");
    let sheet = table.say("show Orsa");
    assert!(sheet["status"] == "up" && sheet["characteristics"]["STR"] == 9);
}

#[test]
fn the_dead_come_back_only_when_nothing_would_kill_them() {
    let mut table = Table::new(&[ORSA, "set Orsa hp -99"]);
    assert!(table.try_say("set Orsa status up").is_err());
    table.say("set Orsa hp 9");
    table.say("set Orsa status up");
    table.say("rest 1w --dice 2");
    assert_eq!(table.say("show Orsa")["hp"], 11);
}

#[test]
fn setting_the_date_moves_only_what_has_no_date_of_its_own() {
    let mut table = Table::new(&["remind feast --at \"Fire 13\"", "remind tide --in 5h", "date Fire 1"]);
    let upcoming = table.say("show")["upcoming"].take();
    assert_eq!([&upcoming[0]["when"], &upcoming[1]["when"]], ["13:00", "Fire 13, 08:00"]);
}

#[test]
fn a_dead_beasts_water_is_still_drunk() {
    let mut table = Table::new(&[ORSA, "add Mule species=mule \"gear=3 water,3 rations\"", "set Mule status dead"]);
    table.say("track supplies on");
    assert_eq!(table.say("travel 70km --dice 1,1,1")["result"], "done");
    assert_eq!(table.say("show Mule")["gear"]["water"], 1);
}

#[test]
fn a_party_with_nobody_on_their_feet_does_not_travel() {
    let mut table = Table::new(&[ORSA, "wound Orsa 4 --location \"left leg\""]);
    assert!(table.try_say("travel 5km").unwrap_err().message.starts_with("nobody is fit"));
    table.say("add Dunn CON=10");
    assert!(table.say("travel 5km")["text"][1].as_str().unwrap().ends_with("unfit to walk: Orsa."));
}

#[test]
fn the_log_for_one_character_counts_only_their_entries() {
    let mut table = Table::new(&[ORSA, "set Orsa CON 9", "add Dunn CON=10", "check Dunn scan"]);
    assert_eq!(table.say("log --who Orsa --last 1")["entries"][0]["line"], "set Orsa CON 9");
}
