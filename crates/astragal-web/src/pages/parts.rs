//! What several pages are built from.

use std::fmt::Display;

use astragal_campaign::world::World;
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Rules};
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use maud::{Markup, Render, html};

use crate::order::Order;
use crate::table::Table;
use crate::trouble::Served;
use crate::{form, layout};

/// A page that has a drawer for [`opener`] to fill.
pub fn page(title: &str, section: &str, content: Markup) -> Markup {
    let drawer = html! {
        aside #drawer popover aria-label="Details" {
            button.close popovertarget="drawer" popovertargetaction="hide" aria-label="Close" { "×" }
            div #drawn aria-live="polite" {}
        }
    };
    layout::page(title, section, html! { (content) (drawer) })
}

/// A button that opens the drawer on what `url` gives.
pub fn opener(class: &str, url: &str, label: impl Render) -> Markup {
    html! {
        button class=(class) type="button" popovertarget="drawer" popovertargetaction="show" hx-get=(url)
            hx-target="#drawn" { (label) }
    }
}

/// Links to the parts of a page, each with its label and whether it is the one that is open.
pub fn tabs(name: &str, links: impl IntoIterator<Item = (String, impl Display, bool)>) -> Markup {
    html! {
        nav.leaves aria-label=(name) {
            @for (url, label, open) in links {
                a href=(url) aria-current=[open.then_some("page")] { (label.to_string()) }
            }
        }
    }
}

pub fn panel(heading: &str, content: impl Render) -> Markup {
    html! { section.panel { h2 { (heading) } (content) } }
}

/// A panel that starts shut.
pub fn folded(heading: &str, content: impl Render) -> Markup {
    html! { details.panel.folded { summary { (heading) } (content) } }
}

/// The fields of a form that are seldom wanted.
pub fn more(summary: &str, fields: Markup) -> Markup {
    html! { details.seldom { summary { (summary) } div.fields { (fields) } } }
}

/// One of some values, each with its label, starting at `chosen`.
pub fn choice(
    label: &str,
    name: &str,
    chosen: &str,
    options: impl IntoIterator<Item = (impl Display, impl Display)>,
) -> Markup {
    let options = options.into_iter().map(|(value, label)| (value.to_string(), label.to_string()));
    let options =
        html! { @for (value, label) in options { option value=(value) selected[value == chosen] { (label) } } };
    form::field(label, html! { select name=(name) { (options) } })
}

/// Some values as their own labels, after the choice of none of them.
pub fn or_none(none: &str, values: impl IntoIterator<Item = impl Display>) -> Vec<(String, String)> {
    let values = values.into_iter().map(|value| (value.to_string(), value.to_string()));
    std::iter::once((String::new(), none.to_owned())).chain(values).collect()
}

/// One of some values or none; no field at all if there are no values.
pub fn optional(label: &str, name: &str, none: &str, values: impl IntoIterator<Item = impl Display>) -> Markup {
    let options = or_none(none, values);
    html! { @if options.len() > 1 { (choice(label, name, "", options)) } }
}

pub fn number(label: &str, name: &str, example: impl Display) -> Markup {
    form::field(label, html! { input type="number" name=(name) placeholder=(example.to_string()); })
}

/// A line of text that must be given.
pub fn needed(label: &str, name: &str, example: &str) -> Markup {
    form::field(label, html! { input name=(name) placeholder=(example) required; })
}

/// A line of text that must be given, with suggestions.
pub fn suggested(label: &str, name: &str, list: &str, values: impl IntoIterator<Item = impl Display>) -> Markup {
    form::field(label, html! { input name=(name) list=(list) required; (suggestions(list, values)) })
}

pub fn suggestions(id: &str, values: impl IntoIterator<Item = impl Display>) -> Markup {
    html! { datalist id=(id) { @for value in values { option value=(value.to_string()) {} } } }
}

/// Any text as an element's id, by which a redrawing knows one field from the next.
pub fn id(text: &str) -> String {
    text.bytes()
        .map(|byte| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("_{byte:x}") })
        .collect()
}

/// Labelled lines, without those that are empty.
pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, String)>) -> Markup {
    let facts = facts.into_iter().filter(|(_, words)| !words.is_empty());
    html! { dl.particulars { @for (label, words) in facts { dt { (label) } dd { (words) } } } }
}

pub fn hint(words: impl Display) -> Markup {
    html! { p.hint { (capitalised(&words.to_string())) } }
}

/// Everyone on stage: the party's people, its beasts, and then the others.
pub fn everyone(world: &World, rules: &Rules) -> Vec<Name> {
    let mut ids: Vec<_> = world.on_stage().collect();
    ids.sort_by_key(|id| (!world.members[id].in_party(), !world.is_person(*id, rules)));
    ids.into_iter().map(|id| world.name(id)).collect()
}

pub fn nobody() -> Markup {
    html! {
        p.empty {
            "Nobody is here yet. " a href="/create" { "Make a character" } ", or "
            a href="/foes" { "paste or upload some" } "."
        }
    }
}

/// Who rolls for the one-tap buttons of a page. Its address keeps the choice.
#[derive(Clone, Copy)]
pub struct Roller {
    own: bool,
}

impl Roller {
    pub fn of(order: &Order) -> Self {
        Self { own: order.field("dice") == Some("own") }
    }

    pub fn url(self, path: &str, query: &[(&str, &str)]) -> String {
        layout::url(path, &[query, self.own.then_some(("dice", "own")).as_slice()].concat())
    }

    pub fn choice(self, path: &str, query: &[(&str, &str)]) -> Markup {
        let link = |(own, label)| (Self { own }.url(path, query), label, own == self.own);
        html! { div.roller { (tabs("Dice", [(false, "Astragal rolls"), (true, "We roll our own")].map(link))) } }
    }

    pub fn words<'a>(self, words: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
        words.into_iter().chain(self.own.then_some("--ask"))
    }

    pub fn button<'a>(self, label: impl Render, words: impl IntoIterator<Item = &'a str>) -> Markup {
        form::button(label, self.words(words))
    }
}

/// Plays a line that was put together from a form's fields, and answers the form as if it had sent that.
pub async fn relay(table: Table, form: &Order, line: Served<Order>) -> Response {
    let sent = |line: Order, name| line.with(name, form.field(name).unwrap_or_default());
    match line {
        Ok(line) => {
            crate::play::play(State(table), ["stamp", "reply"].into_iter().fold(line, sent)).await.into_response()
        }
        Err(trouble) => {
            (trouble.status, form::outcome(form, crate::trouble::complaint(&trouble.fault))).into_response()
        }
    }
}

pub fn download(name: &str, text: String) -> Response {
    let name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' }).collect();
    let saved = format!("attachment; filename=\"{name}\"");
    ([(CONTENT_TYPE, "text/plain; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, saved)], text).into_response()
}

pub fn or_blank(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
