//! What a player can do from their seat, and how long it lasts.

use astragal_campaign::Campaign;
use serde_json::json;

use crate::common::browser::Browser;
use crate::common::{Table, has};
use crate::{ARLIA, TAVRA};

const OUTFIT: [&str; 7] = [
    ARLIA,
    TAVRA,
    "set Arlia spells.Heal 2",
    "set Arlia money \"100 L\"",
    "carry Arlia 3 dagger",
    "wound Tavra 3 --location chest",
    "wound Tavra 2 --location head",
];

fn last_line(table: &Table) -> String {
    table.say("log --last 1")["entries"][0]["line"].as_str().unwrap().to_owned()
}

#[test]
fn a_player_casts_gives_aid_and_handles_their_gear() {
    let table = Table::new("bronze", &OUTFIT);
    let seat = table.seat("Arlia");
    let deeds: [(&[(&str, &str)], &str); 7] = [
        (&[("cast", "Heal"), ("at", "Tavra"), ("points", "2"), ("total", "10")], "cast Arlia Heal Tavra --points 2"),
        (&[("aid", "Tavra"), ("total", "10")], "aid Arlia Tavra"),
        (&[("doff", "light scale")], "doff Arlia \"light scale\""),
        (&[("wear", "light scale")], "wear Arlia \"light scale\""),
        (&[("wield", "dagger")], "set Arlia tactics.weapon dagger"),
        (&[("drop", "dagger")], "drop Arlia 1 dagger"),
        (&[("check", "Climb")], "check Arlia Climb"),
    ];
    for (fields, line) in deeds {
        let reply = table.post_as(&seat, "/seat/act", fields);
        assert_eq!(reply.status, 200, "{fields:?}: {}", reply.text);
        has(&last_line(&table), line);
    }
    assert_eq!(table.say("show Arlia")["gear"]["dagger"], 2);
}

#[test]
fn a_player_can_do_nothing_that_their_page_does_not_offer() {
    let table = Table::new("bronze", &[&OUTFIT[..], &["add Spy npc=true", "carry Tavra rope"]].concat());
    let (seat, before) = (table.seat("Arlia"), last_line(&table));
    let refused = |fields: &[(&str, &str)]| {
        assert!([400, 403].contains(&table.post_as(&seat, "/seat/act", fields).status), "{fields:?}");
    };
    refused(&[("cast", "Befuddle")]);
    refused(&[("cast", "Heal"), ("at", "Spy")]);
    refused(&[("cast", "Heal"), ("at", "Tavra"), ("points", "3")]);
    refused(&[("cast", "Heal"), ("on", "--willing")]);
    refused(&[("aid", "Spy")]);
    refused(&[("drop", "rope")]);
    refused(&[("drop", "dagger"), ("count", "4")]);
    refused(&[("wear", "dagger")]);
    refused(&[("buy", "dagger")]);
    refused(&[("sell", "dagger")]);
    assert_eq!(last_line(&table), before);

    table.say("arrive town");
    refused(&[("buy", "dagger"), ("count", "-1")]);
    refused(&[("buy", "mule")]);
    table.say("effect Arlia helpless --for 1h");
    refused(&[("buy", "dagger")]);
    refused(&[("drop", "dagger")]);
}

#[test]
fn a_player_is_told_what_they_cannot_afford() {
    let table = Table::new("bronze", &[ARLIA, "arrive town"]);
    let seat = table.seat("Arlia");
    for path in ["/seat/quote", "/seat/act"] {
        has(&table.post_as(&seat, path, &[("buy", "broadsword"), ("count", "2")]).text, "120 L");
    }
}

#[test]
fn a_player_shops_and_heals_in_a_browser() {
    let table = Table::new("bronze", &[&OUTFIT[..], &["arrive town"]].concat());
    let Some(player) = Browser::open(&format!("{}/enter?token={}", table.url, table.seat("Arlia"))) else { return };
    player.click("summary", "Spells");
    player.click("#magic option", "Tavra");
    player.fill("#magic .total", "10");
    player.click("#magic button", "Heal");
    player.sees("#notice", "Heal");
    player.click("nav a", "Market");
    player.fill("[type=search]", "broads");
    player.click("[open] .stall", "broadsword");
    player.sees("#drawer .preview", "60 L");
    player.click("#drawer button", "Buy");
    player.sees("#drawer .outcome", "pays");
    player.sees("#trading", "40 L");
    assert_eq!(table.say("show Arlia")["gear"]["broadsword"], 1);
    assert_eq!(player.errors(), [""; 0]);
}

#[test]
fn a_seat_outlasts_the_program_until_it_is_revoked() {
    let first = Table::new("bronze", &[ARLIA, TAVRA]);
    let seats = ["Arlia", "Tavra"].map(|name| first.seat(name));
    first.post("/players/revoke", &[("who", "Tavra")]);
    ["set Arlia name Orsolya", "undo", "redo"].iter().for_each(|line| drop(first.say(line)));

    let second = Table::serve(|_| Some(Campaign::open(&first.folder.path().join("test.astragal")).unwrap()));
    has(&second.get_as(&seats[0], "/seat").text, "Orsolya");
    assert_eq!([&seats[1], &first.token].map(|token| second.get_as(token, "/seat").status), [401; 2]);
    for line in ["export campaign", "export journal", "export journal --players", "export party --as json", "log --all"]
    {
        assert!(!second.api(json!({ "line": line })).1.to_string().contains(&seats[0]), "{line}");
    }
}
