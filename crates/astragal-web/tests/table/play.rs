//! Forms, real dice and live updates.

use std::io::{BufRead, BufReader, Read, Write};
use std::time::Duration;

use astragal_campaign::Campaign;
use astragal_campaign::plan::Shut;
use serde_json::{Value, json};

use crate::common::{Table, agent, between, has};
use crate::{ARLIA, TAVRA};

fn entries(table: &Table) -> Vec<Value> {
    table.say("log --all")["entries"].as_array().unwrap().clone()
}

#[test]
fn a_form_is_previewed_and_then_played_once() {
    let table = Table::new("bronze", &[ARLIA]);
    let form = [
        ("word", "travel"),
        ("word", "12km"),
        ("--terrain", "difficult"),
        ("--exposure", ""),
        ("--dice", "30,71"),
        ("stamp", "a"),
    ];
    has(&table.post("/preview", &form), "Winded <b>48.48%");
    assert_eq!(entries(&table).len(), 1);
    (0..2).for_each(|_| has(&table.post("/play", &form), "71, missed"));
    assert_eq!(entries(&table).len(), 2);
}

#[test]
fn the_api_plays_an_id_once() {
    let table = Table::new("bronze", &[ARLIA]);
    let line = json!({ "line": "check Arlia scimitar --dice 4", "id": "1" });
    assert_eq!([table.api(line.clone()), table.api(line)].map(|(_, answer)| answer["result"].clone()), ["critical"; 2]);
    assert_eq!(entries(&table).len(), 2);
    has(&table.get("/api/characters/arl"), "\"Scimitar\":77");
    has(table.api(json!({ "lime": "" })).1["error"].as_str().unwrap(), "unknown field `lime`");
}

#[test]
fn every_action_has_a_form() {
    let table = Table::new("bronze", &[ARLIA, TAVRA]);
    let screen = table.get("/");
    let list = between(&screen, "Anything else", "</select>").next().unwrap();
    assert!(list.matches("<option").count() > 70);
    between(list, "value=\"", "\"").for_each(|action| has(&table.get(&format!("/?do={action}")), "More choices"));
}

#[test]
fn an_amendment_starts_from_what_was_given() {
    let table = Table::new("bronze", &[ARLIA, TAVRA, "fall Tavra 2m --soft"]);
    let page = table.get("/?amend=3");
    ["value=\"Tavra\" checked", "value=\"2m\"", "value=\"--soft\" checked"].iter().for_each(|part| has(&page, part));
}

#[test]
fn each_gives_their_own_rolls_in_any_order() {
    let table = Table::new("bronze", &[ARLIA, TAVRA]);
    let seat = table.seat("Tavra");
    table.say("travel 12km --terrain difficult --ask");
    for total in ["11", "12"] {
        let page = table.get_as(&seat, "/seat").text;
        has(&page, "for Fatigue Roll");
        let id = between(&page, "id=\"call-", "\"").next().unwrap();
        let give = |total| table.post_as(&seat, "/seat/roll", &[("id", id), ("total", total)]).status;
        assert_eq!([give("101"), give(total), give(total)], [400, 200, 400]);
    }
    for total in ["21", "22"] {
        assert_eq!(entries(&table).len(), 2);
        table.post(
            "/owed/give",
            &[("id", between(&table.get("/owed"), "debt-", "\"").next().unwrap()), ("total", total)],
        );
    }
    let rolls = entries(&table).pop().unwrap()["rolls"].take();
    assert_eq!(rolls.as_array().unwrap().iter().map(|roll| &roll["total"]).collect::<Vec<_>>(), [21, 11, 22, 12]);
    assert_eq!(table.get("/owed"), "");
}

#[test]
fn several_actions_wait_for_their_dice_at_once() {
    let table = Table::new("bronze", &[ARLIA, TAVRA]);
    for check in ["Arlia dodge", "Tavra scan", "Arlia scimitar"] {
        table.say(&format!("check {check} --ask"));
    }
    let owed = table.get("/owed");
    let [actions, debts] = ["waiting-", "debt-"].map(|id| between(&owed, id, "\"").collect::<Vec<_>>());
    has(&table.post("/owed/give", &[("id", debts[1]), ("total", "55")]), "Tavra, Scan 60: 55: success");
    table.post("/owed/cancel", &[("id", actions[0])]);
    has(&table.post("/owed/give", &[("id", debts[2]), ("total", "78")]), "Arlia, Scimitar 77: 78: failure");
    assert_eq!((table.get("/owed"), entries(&table).len()), (String::new(), 4));
}

#[test]
fn a_forecast_stops_when_whoever_asked_has_gone() {
    let table = Table::new("bronze", &[ARLIA, "add Troll npc=true hp=500 gear=dagger --count 30"]);
    let body =
        json!({ "line": "odds fight \"Troll 1*\" vs \"Troll 2*\" --vary range=1..60m --trials 200000" }).to_string();
    // As many as may run at once, each of which would take hours.
    let askers = [(); 2].map(|()| {
        let (host, token) = (table.url.trim_start_matches("http://"), &table.token);
        let mut asker = std::net::TcpStream::connect(host).unwrap();
        let head = format!("Host: {host}\r\nAuthorization: Bearer {token}\r\nContent-Length: {}", body.len());
        write!(asker, "POST /api/actions HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
        asker.set_read_timeout(Some(Duration::from_millis(500))).unwrap();
        assert!(asker.read(&mut [0]).is_err(), "it was answered at once");
        asker
    });
    drop(askers);
    table.say("odds check Arlia dodge");
}

#[test]
fn a_stream_tells_of_a_terminals_command_and_ends_with_its_seat() {
    let table = Table::new("bronze", &[ARLIA]);
    let seat = table.seat("Arlia");
    let stream =
        agent().get(format!("{}/seat/events", table.url)).header("authorization", format!("Bearer {seat}")).call();
    let mut lines = BufReader::new(stream.unwrap().into_body().into_reader()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "event: changed");
    Campaign::open(&table.folder.path().join("test.astragal")).unwrap().say("wound Arlia 3", &mut Shut).unwrap();
    assert!(lines.any(|line| line == "event: changed"));
    has(&table.get_as(&seat, "/seat").text, "Arlia takes 3");
    table.post("/players/revoke", &[("who", "Arlia")]);
    lines.for_each(|line| assert!(["event: changed", "data: 1", ":", ""].contains(&line.trim()), "{line}"));
}
