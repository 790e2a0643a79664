//! Foes: pasted, uploaded or taken from the bestiary, and seen before they are added.

use astragal_campaign::export::Document;
use astragal_campaign::plan::Door;
use astragal_campaign::world::World;
use astragal_campaign::{Answer, Campaign};
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Status};
use axum::extract::State;
use maud::{Markup, html};

use super::parts::{self, panel};
use super::sheet;
use crate::answers;
use crate::form::{self, Form, field, switch, text, words};
use crate::layout::{self, live, url};
use crate::order::Order;
use crate::table::Table;
use crate::trouble::{Served, complaint};

const MOST_SHOWN: usize = 12;

pub async fn page(State(table): State<Table>) -> Served {
    let paste = html! {
        (words(["add", "-"]))
        div.wide {
            (field("Stat blocks, from a book or a web page, or just a line", html! {
                textarea name="text:-" rows="9" required spellcheck="false"
                    placeholder="Bandit\nHP 11, armour 2\nSpear 45%, damage 1D8+1\nDodge 30%" {}
            }))
        }
    };
    let upload = html! {
        (words(["add"]))
        div.wide {
            (field("A character file, stat blocks, an encounter or a roster", html! {
                input type="file" name="word" required;
            }))
        }
    };
    let draw = |campaign: &Campaign| {
        let kinds = campaign.rules().characters.species.names();
        let kind =
            |name: Name| layout::opener("", &url("/foes/kind", &[("of", name.as_str())]), capitalised(name.as_str()));
        Ok(html! {
            (panel("Bestiary", html! { div.row { @for name in kinds { (kind(name)) } } }))
            (panel("In the campaign", roster(&campaign.state()?.world)))
        })
    };
    let content = html! {
        h1 { "Foes" }
        div.halves {
            div { (panel("Paste", adding(paste))) (panel("Upload", adding(upload))) }
            (live("foes", "/foes", table.read(draw).await?))
        }
    };
    Ok(layout::page("Foes", "/foes", content))
}

fn adding(source: Markup) -> Form {
    let fields = html! {
        (source) (form::number("How many of each", "--count", 1)) (text("Name", "name=", "as it is given"))
        (text("Keep off stage as", "--group", "such as ambush"))
        (switch("Average, with nothing rolled", "--average"))
    };
    Form::new("Add", fields).preview(Some("/foes/read"))
}

pub async fn kind(order: Order) -> Markup {
    let species = order.field("of").unwrap_or_default();
    html! {
        h2 { (capitalised(species)) } (adding(html! { (words(["add", species])) (form::hidden("species", species)) }))
    }
}

/// What a form would add, and what in it was not understood.
pub async fn read(State(table): State<Table>, order: Order) -> Markup {
    let is_blank = order.bytes("-".as_ref()).is_ok_and(|paste| paste.trim_ascii().is_empty());
    if is_blank || order.words().is_ok_and(|words| words.get(1).is_none_or(|source| source.starts_with("--"))) {
        return parts::hint("what is read appears here, before anyone is added.");
    }
    // A species is shown as its average, since each one's own dice are rolled as it is added.
    let (question, is_species) = match order.field("species") {
        Some(species) => (Order::of(["add", species, "--average"]), true),
        None => (order, false),
    };
    match table.ask(question.with("word", "--preview")).await {
        Ok(Answer::File(Document::Preview { characters, text })) => html! {
            @for character in characters.iter().take(MOST_SHOWN) { (sheet::summary(character)) }
            @if characters.len() > MOST_SHOWN { p { "And " (characters.len() - MOST_SHOWN) " more." } }
            @if is_species { p.hint { "That is an average one." } } @else { div.remarks { (answers::lines(&text)) } }
        },
        Ok(other) => table.show(&other),
        Err(trouble) => complaint(&trouble.fault, &Order::default()),
    }
}

/// Buttons that bring on each waiting group, and clear away the fallen.
pub fn stagehands(world: &World) -> Markup {
    let mut groups: Vec<_> = world.members.values().filter_map(|it| Some(it.waiting?.group.as_str())).collect();
    groups.sort_unstable();
    let has_fallen = world.members.values().any(|it| it.sheet.npc && (it.status != Status::Up || it.beaten));
    html! {
        @for group in groups.chunk_by(|a, b| a == b) {
            (form::button(format!("Bring on {} ({})", group[0], group.len()), ["call", group[0]]))
        }
        @if has_fallen { (form::button("Clear away the fallen", ["clear"])) }
    }
}

fn roster(world: &World) -> Markup {
    let foes: Vec<_> = world.members.values().filter(|it| it.sheet.npc).collect();
    let names = foes.iter().map(|it| it.sheet.name.as_str()).collect::<Vec<_>>().join(",");
    html! {
        @if foes.is_empty() {
            p.empty { "There are no foes yet. Paste some, or pick one from the bestiary." }
        } @else {
            table.roll {
                @for foe in foes {
                    @let name = foe.sheet.name.as_str();
                    tr id={ "foe-" (form::id(name)) } {
                        th scope="row" { a href=(url("/sheet", &[("who", name)])) { (name) } }
                        td {
                            span.hint { (foe.sheet.species.as_str()) } " "
                            @if foe.status != Status::Up { span.tag.bad { (foe.status.word()) } }
                            @if let Some(waiting) = foe.waiting { span.tag { "off stage: " (waiting.group.as_str()) } }
                        }
                        td.number { (form::button(html! { "Remove" span.unseen { " " (name) } }, ["remove", name])) }
                    }
                }
            }
            div.row {
                a.button.primary href="/fight" { "To the fight" }
                (stagehands(world))
                a.button href=(url("/sheet/file", &[("who", &names), ("as", "block")])) { "Stat blocks" }
            }
        }
    }
}
