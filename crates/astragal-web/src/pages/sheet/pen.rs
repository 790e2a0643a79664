//! The values on a sheet: each tells why it is what it is, or can be written over.

use std::fmt::Display;

use astragal_rules::Name;
use axum::extract::State;
use axum::response::Response;
use maud::{Markup, Render, html};

use crate::form::{self, hidden, receipt};
use crate::layout::{self, url};
use crate::order::Order;
use crate::pages::parts::{self, Roller};
use crate::table::Table;

#[derive(Clone, Copy)]
pub struct Pen {
    pub who: &'static str,
    pub roller: Roller,
    pub editing: bool,
}

impl Pen {
    /// The name of a thing or a spell of theirs, which opens to what `path` offers to do with it.
    pub fn handle(self, path: &str, name: Name) -> Markup {
        layout::opener("plain", &url(path, &[("who", self.who), ("what", name.as_str())]), name.as_str())
    }

    /// A value that opens to its reasons.
    pub fn why(self, topic: &str, shown: impl Display) -> Markup {
        let topic_name = topic.split_once('.').map_or(topic, |(_, name)| name);
        let label = html! { span.unseen { "Why " (topic_name) " is " } (shown.to_string()) };
        layout::opener("figure", &url("/sheet/why", &[("who", self.who), ("of", topic)]), label)
    }

    /// The same, or while they are being edited, a box with the value that is `written` at its key.
    pub fn figure(self, topic: &str, shown: impl Display, key: &str, written: impl Display) -> Markup {
        if self.editing { self.line(key, written, "") } else { self.why(topic, shown) }
    }

    pub fn line(self, key: &str, written: impl Display, example: &str) -> Markup {
        let control = html! { input name="value" value=(written.to_string()) placeholder=(example) aria-label=(key); };
        self.saving(key, control)
    }

    pub fn one_of(self, key: &str, written: &str, values: impl IntoIterator<Item = impl Display>) -> Markup {
        let values = values.into_iter().map(|value| value.to_string());
        let options = html! { @for value in values { option selected[value == written] { (value) } } };
        // A menu that has been used ignores a redrawing, so it is a new one for each value.
        let id = form::id(&format!("{key}={written}"));
        self.saving(key, html! { select id=(id) name="value" aria-label=(key) { (options) } })
    }

    /// A control named `value`, which is saved when it changes.
    pub fn saving(self, key: &str, control: impl Render) -> Markup {
        html! {
            form.cell id=(form::id(key)) hx-post="/sheet/set" hx-trigger="change, submit" hx-target="find .outcome"
                hx-sync="drop" autocomplete="off" {
                (hidden("who", self.who)) (hidden("key", key)) (control) (receipt("notice"))
            }
        }
    }
}

pub async fn set(State(table): State<Table>, order: Order) -> Response {
    let [who, key] = ["who", "key"].map(|name| order.field(name).unwrap_or_default());
    let key = order.field("row").map_or(key.to_owned(), |row| format!("{key}.{row}"));
    let blank = match key.split('.').next() {
        Some("tactics") => "default",
        Some("damage_bonus") => "derived",
        _ => "none",
    };
    let value = order.field("value").or((key != "name").then_some(blank)).unwrap_or(who);
    let mut line = Order::of(["set", who, &key, value]).with("word", order.field("new").unwrap_or_default());
    if key == "name" {
        line = line.with("next", url("/sheet", &[("who", value), ("edit", "yes")]));
    }
    parts::relay(table, &order, Ok(line)).await
}
