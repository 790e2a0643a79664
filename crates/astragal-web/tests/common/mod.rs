//! A table of the test's own on the loopback address, a client for it, and a browser.
#![allow(dead_code, reason = "each file of tests uses a part of it")]

pub mod browser;

use std::path::PathBuf;

use astragal_campaign::plan::Shut;
use astragal_campaign::{Campaign, rulebook};
use astragal_web::{Server, Setup};
use serde_json::{Value, json};

pub struct Table {
    pub url: String,
    /// The game master's.
    pub token: String,
    pub link: String,
    pub ticket: String,
    pub folder: tempfile::TempDir,
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

/// It follows no redirect, and goes through no proxy.
pub fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None).build().into()
}

impl Table {
    /// A campaign under some rules, with seed 7, in which some lines have been played.
    pub fn new(rules: &str, lines: &[&str]) -> Self {
        Self::serve(|file| {
            let mut campaign =
                Campaign::create(Some(&file), rulebook::layers(rules, &file, &Shut).unwrap(), 7).unwrap();
            lines
                .iter()
                .for_each(|line| drop(campaign.say(line, &mut Shut).unwrap_or_else(|why| panic!("{line}: {why}"))));
            Some(campaign)
        })
    }

    /// With whatever campaign is made in the file that it is offered.
    pub fn serve(campaign: impl FnOnce(PathBuf) -> Option<Campaign>) -> Self {
        Self::serve_with(campaign, |_| {})
    }

    pub fn serve_with(campaign: impl FnOnce(PathBuf) -> Option<Campaign>, prepare: impl FnOnce(&Server)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let server = Server::bind(Setup {
            campaign: campaign(folder.path().join("test.astragal")),
            file: Some(folder.path().join("test.astragal")),
            folder: folder.path().to_owned(),
            found: Vec::new(),
            port: Some(0),
            in_words: |answer| serde_json::to_string_pretty(answer).unwrap(),
        });
        let server = server.unwrap();
        prepare(&server);
        let table =
            Self { url: server.url(), token: server.token(), link: server.link(), ticket: server.ticket(), folder };
        std::thread::spawn(|| server.run());
        table
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let (head, mut body) = agent().run(request.body(body).unwrap()).unwrap().into_parts();
        let is_endless = head.headers.get("content-type").is_some_and(|kind| kind == "text/event-stream");
        let text = if is_endless { String::new() } else { body.read_to_string().unwrap() };
        Reply { status: head.status.as_u16(), headers: head.headers, text }
    }

    pub fn get_as(&self, token: &str, path: &str) -> Reply {
        self.send("GET", path, &[("authorization", &format!("Bearer {token}"))], "")
    }

    pub fn post_as(&self, token: &str, path: &str, fields: &[(&str, &str)]) -> Reply {
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let headers =
            [("authorization", &*format!("Bearer {token}")), ("content-type", "application/x-www-form-urlencoded")];
        self.send("POST", path, &headers, &body)
    }

    /// A page of the game master's.
    pub fn get(&self, path: &str) -> String {
        let reply = self.get_as(&self.token, path);
        assert_eq!(reply.status, 200, "{path}: {}", reply.text);
        reply.text
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> String {
        self.post_as(&self.token, path, fields).text
    }

    pub fn api(&self, body: Value) -> (u16, Value) {
        let reply = self.send(
            "POST",
            "/api/actions",
            &[("authorization", &format!("Bearer {}", self.token))],
            &body.to_string(),
        );
        (reply.status, serde_json::from_str(&reply.text).unwrap())
    }

    /// The JSON of a line that must succeed.
    pub fn say(&self, line: &str) -> Value {
        let (status, answer) = self.api(json!({ "line": line }));
        assert_eq!(status, 200, "{line}: {answer}");
        answer
    }

    /// Has the program roll whatever the oldest action is still owed.
    pub fn finish(&self) {
        self.post("/owed/finish", &[("id", between(&self.get("/owed"), "waiting-", "\"").next().unwrap())]);
    }

    /// Invites a player for someone who is after every other seated character, and gives their token.
    pub fn seat(&self, name: &str) -> String {
        self.post("/players/invite", &[("who", name)]);
        between(&self.get("/players"), "/enter?token=", "\"").last().unwrap().to_owned()
    }
}

/// Each stretch of a text from after `start` up to `end`.
pub fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

#[track_caller]
pub fn has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text}");
}
