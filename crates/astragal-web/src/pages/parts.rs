//! What several pages are built from.

use std::fmt::Display;

use astragal_campaign::world::World;
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Rules};
use axum::extract::State;
use axum::response::Response;
use maud::{Markup, Render, html};

use crate::order::Order;
use crate::table::Table;
use crate::trouble::Served;
use crate::{form, layout};

pub fn panel(heading: &str, content: impl Render) -> Markup {
    html! { section.panel { h2 { (heading) } (content) } }
}

/// A panel that starts shut.
pub fn folded(heading: &str, content: impl Render) -> Markup {
    html! { details.panel.folded { summary { (heading) } (content) } }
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
        html! { div.roller { (layout::tabs("Dice", [(false, "Astragal rolls"), (true, "We roll our own")].map(link))) } }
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
    match line {
        Ok(line) => crate::play::play(State(table), line.answering(form)).await,
        Err(trouble) => form::reply(form, Err(trouble)),
    }
}

pub fn or_blank(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
