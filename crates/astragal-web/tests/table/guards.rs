//! Who may ask for what.

use std::path::Path;

use serde_json::json;

use crate::common::{Table, between, has};
use crate::{ARLIA, TAVRA};

fn sources(folder: &Path) -> String {
    let read = |path: &Path| if path.is_dir() { sources(path) } else { std::fs::read_to_string(path).unwrap() };
    folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

/// Every route in the source, so that a new one cannot be forgotten here.
fn routes() -> Vec<String> {
    let source = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let literal =
        |rest: &str| rest.trim_start().strip_prefix('"').expect("a path").split('"').next().unwrap().to_owned();
    source.split(".route(").skip(1).map(literal).collect()
}

#[test]
fn every_route_refuses_no_token_and_the_wrong_role() {
    let table = Table::new("bronze", &[ARLIA]);
    let (seat, routes) = (table.seat("Arlia"), routes());
    assert!(routes.len() > 25);
    for route in routes.iter().filter(|route| !["/enter", "/assets/{name}"].contains(&route.as_str())) {
        let path = route.replace("{name}", "Arlia");
        let (wrong, refusal) = if path.starts_with("/seat") { (&table.token, 401) } else { (&seat, 403) };
        for method in ["GET", "POST"] {
            let status =
                |token: &str| table.send(method, &path, &[("authorization", &format!("Bearer {token}"))], "").status;
            assert_eq!(table.send(method, &path, &[], "").status, 401, "{method} {path}");
            assert_eq!([status(""), status(&table.token[1..])], [401; 2], "{method} {path}");
            assert_eq!(status(wrong), if path == "/" { 303 } else { refusal }, "{method} {path}");
        }
    }
}

#[test]
fn every_route_refuses_another_site() {
    let table = Table::new("bronze", &[ARLIA]);
    let (bearer, lookalike) = (format!("Bearer {}", table.token), format!("{}.example", table.url));
    let foreign =
        [("host", "table.example"), ("origin", "null"), ("origin", &*lookalike), ("sec-fetch-site", "same-site")];
    for (route, header) in routes().iter().flat_map(|route| foreign.map(|header| (route, header))) {
        let reply = table.send("POST", &route.replace("{name}", "x"), &[("authorization", &bearer), header], "");
        assert_eq!(reply.status, 403, "{route} {header:?}");
        has(reply.headers["content-security-policy"].to_str().unwrap(), "default-src 'none'; script-src 'self';");
    }
}

#[test]
fn a_link_gives_a_cookie_and_a_ticket_does_so_once() {
    let table = Table::new("bronze", &[]);
    let ticket = table.ticket.strip_prefix(&table.url).unwrap();
    let cookie = table.send("GET", ticket, &[], "").headers["set-cookie"].to_str().unwrap().to_owned();
    has(&cookie, "HttpOnly; SameSite=Lax");
    assert_eq!(table.send("GET", "/", &[("cookie", cookie.split(';').next().unwrap())], "").status, 200);
    for spent in [ticket, "/enter", "/enter?token="] {
        assert_eq!(table.send("GET", spent, &[], "").status, 401);
    }
}

#[test]
fn a_player_acts_for_their_own_character_until_the_seat_is_revoked() {
    let table = Table::new("bronze", &[ARLIA, TAVRA]);
    let seat = table.seat("Arlia");
    let act = |fields: &[(&str, &str)]| table.post_as(&seat, "/seat/act", fields);
    has(
        &act(&[("check", "Scimitar"), ("total", "10"), ("who", "Tavra"), ("word", "--modifier=50")]).text,
        "Arlia, Scimitar 77:",
    );
    for field in [("line", "wound Tavra 3"), ("check", "Scimitar --modifier 50"), ("attack", "Tavra"), ("act", "wait")]
    {
        assert_eq!(act(&[field]).status, 403, "{field:?}");
    }
    assert_eq!(act(&[("check", "Scimitar"), ("total", "10,10")]).status, 400);
    assert_eq!(act(&[("check", &"x".repeat(5000))]).status, 413);

    table.say("check Tavra scan --ask");
    let owed = table.get("/owed");
    let id = between(&owed, "debt-", "\"").next().unwrap();
    assert_eq!(table.post_as(&seat, "/seat/roll", &[("id", id), ("total", "1")]).status, 400);

    table.post("/players/revoke", &[("who", "Arlia")]);
    assert_eq!(table.get_as(&seat, "/seat").status, 401);
    assert_ne!(table.seat("Arlia"), seat);
}

#[test]
fn a_seat_does_not_pass_to_whoever_is_added_in_its_place() {
    let table = Table::new("bronze", &[ARLIA]);
    let seat = table.seat("Arlia");
    table.say("undo");
    table.say(TAVRA);
    assert_eq!(table.get_as(&seat, "/seat").status, 401);
}

#[test]
fn no_line_reaches_a_path() {
    let table = Table::new("bronze", &[ARLIA]);
    let file = |name: &str| table.folder.path().join(name).display().to_string();
    std::fs::write(file("spy.toml"), "name = \"Spy\"").unwrap();
    std::fs::write(file("a.plan"), "roll 1d6").unwrap();
    let lines = [
        "add @spy.toml",
        "run @a.plan",
        "odds run @a.plan",
        "rules check @spy.toml",
        "rules use @spy.toml",
        "add -",
        "import @a.plan",
        "export Arlia --out @out",
        "rules new @out",
        "new @out",
        "show -c @test.astragal",
        "serve",
        "shell",
    ];
    for line in lines {
        let line = line
            .split(' ')
            .map(|word| word.strip_prefix('@').map_or(word.to_owned(), |it| format!("\"{}\"", file(it))));
        let line = line.collect::<Vec<_>>().join(" ");
        assert_eq!(table.api(json!({ "line": line })).0, 400, "{line}");
    }
    assert!(!table.folder.path().join("out").exists() && !table.folder.path().join("out.astragal").exists());
    assert_eq!(table.api(json!({ "line": "add spy.toml", "files": { "spy.toml": "name = \"Sent\"" } })).0, 200);
    table.say("show Sent");
}

#[test]
fn a_new_campaign_stays_in_the_folder() {
    let table = Table::serve(|_| None);
    assert_eq!(table.get_as(&table.token, "/").headers["location"], "/start");
    has(&table.post("/start", &[("name", "../..")]), "give it a name");
    table.post("/start", &[("name", "../The Long Road"), ("rules", "saga")]);
    assert!(table.folder.path().join("the-long-road.astragal").exists());
    assert_eq!(table.say("show")["rules"], "saga");
}

/// Linux has a whole network of loopback addresses, so one of them can stand for the local network.
#[cfg(target_os = "linux")]
#[test]
fn a_second_address_answers_only_while_it_is_shared() {
    let mut table = Table::serve_with(|_| None, |server| assert!(server.share(Some([127, 0, 0, 2].into())).is_ok()));
    table.post("/start", &[("name", "x")]);
    let is_heard = |url: &str| std::net::TcpStream::connect(url.trim_start_matches("http://")).is_ok();
    assert!(!is_heard(&table.url.replace("127.0.0.1", "127.0.0.3")));
    table.url = table.url.replace("127.0.0.1", "127.0.0.2");
    assert_eq!(table.send("GET", "/", &[], "").status, 401);
    table.say("add Arlia CON=10");
    table.seat("Arlia");
    has(&table.get("/players"), "QR code for Arlia");
    table.post("/players/share", &[]);
    let shared = table.url.clone();
    table.url = shared.replace("127.0.0.2", "127.0.0.1");
    has(&table.get("/players"), "Only this computer");
    assert!(!is_heard(&shared));
}

#[test]
fn a_forecast_has_limits() {
    let table = Table::new("bronze", &[ARLIA]);
    for line in ["odds wait 1d --trials 999999999", "odds wait 1d --threads 200", "odds wait 1d --method exact"] {
        let (status, answer) = table.api(json!({ "line": line }));
        assert_eq!(status, 400);
        has(answer["error"].as_str().unwrap(), "ask in a terminal");
    }
}

#[test]
fn the_description_has_every_route_of_the_api() {
    let description: serde_json::Value =
        serde_json::from_str(&Table::new("bronze", &[]).get("/api/openapi.json")).unwrap();
    let described: Vec<_> = description["paths"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(described, routes().into_iter().filter(|route| route.starts_with("/api/")).collect::<Vec<_>>());
}
