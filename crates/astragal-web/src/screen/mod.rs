//! The game master's screen: where things stand, what to do next, and the journal.

mod bar;
pub mod card;
mod deed;
mod journal;

use astragal_campaign::view::{Overview, Upcoming};
use astragal_rules::name::{counted, listed};
use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use maud::{Markup, html};

use self::deed::Deed;
pub use self::deed::has_form;
use crate::form::button;
use crate::layout::{live, page};
use crate::order::Order;
use crate::pages::stagehands;
use crate::table::Table;
use crate::trouble::Served;

/// How many of the things that fall due are shown unasked, and how many cards of those outside the party.
const SOON: usize = 3;
const MOST_OTHERS: usize = 60;

pub fn routes() -> Router<Table> {
    Router::new()
        .route("/", get(screen))
        .route("/journal", get(journal::earlier))
        .route("/complete", get(bar::complete))
        .route("/command", post(bar::command))
}

async fn screen(State(table): State<Table>, order: Order) -> Served {
    let content = table.read(move |campaign| {
        let (now, deed) = (Overview::new(campaign)?, Deed::asked(&order, campaign)?);
        let (others, party): (Vec<_>, Vec<_>) = now.characters.iter().partition(|sheet| sheet.npc);
        Ok(live("screen", &deed.url(), html! {
            div.stage {
                (situation(&now, stagehands(&campaign.state()?.world)))
                @if party.is_empty() {
                    div.empty.panel {
                        p { "Nobody is in the party yet." }
                        a.button.primary href="/create" { "Create a character" } " "
                        a.button href="/foes" { "Paste or upload some" }
                    }
                }
                section.cards aria-label="The party" { @for sheet in &party { (card::card(sheet)) } }
                (deed.panel(campaign, &now)?)
                @if !others.is_empty() {
                    h2.heading { "Others" }
                    section.cards aria-label="Others" { @for sheet in others.iter().take(MOST_OTHERS) { (card::card(sheet)) } }
                    @if others.len() > MOST_OTHERS { p.hint { "And " (others.len() - MOST_OTHERS) " more." } }
                }
            }
            aside.side aria-label="The journal" { (bar::bar()) (journal::latest(campaign)?) }
        }))
    });
    Ok(page("The screen", "/", content.await?))
}

fn situation(now: &Overview, stagehands: Markup) -> Markup {
    let (hour, day) = now.date.split_once(", ").unwrap_or((&now.date, ""));
    let due: Vec<_> = now.upcoming.chunk_by(|a, b| (a.time, &a.what) == (b.time, &b.what)).collect();
    let item = |alike: &[Upcoming]| {
        let who = listed(alike.iter().map(|item| item.who.map_or("Reminder", |who| who.as_str())));
        html! { li { b { (alike[0].when) } " " (who) ": " (alike[0].what) @if alike[0].secret { " " span.tag { "secret" } } } }
    };
    let tracked =
        [("weather", now.tracking.weather), ("supplies", now.tracking.supplies), ("upkeep", now.tracking.upkeep)];
    html! {
        section.situation aria-label="Where things stand" {
            div {
                h1 { (hour) " " small { (day) } }
                p {
                    @if let Some(place) = &now.place { "In " (place) ". " }
                    @if let Some(day) = &now.weather { (day.text) ". " }
                    @for effect in now.weather.iter().flat_map(|day| day.effects()) { span.tag.warn { (effect) } " " }
                }
                div.row.small {
                    @for stock in now.stores.iter().filter(|stock| now.tracking.supplies && stock.daily > 0) {
                        @let days = stock.carried / stock.daily;
                        span.tag.bad[days < 1] { (stock.store) " for " (counted(days as i64, "day")) }
                    }
                    @for (what, _) in tracked.iter().filter(|(_, on)| !on) { (button(format!("Track {what}"), ["track", what, "on"])) }
                    (stagehands)
                    @if let Some(fight) = &now.fight { a.tag.bad href="/fight" { "Fight: " (fight) } }
                }
            }
            div.due {
                h2.hint { "Coming up" }
                @if due.is_empty() { p.hint { "Nothing falls due." } }
                ul.told { @for alike in due.iter().take(SOON) { (item(alike)) } }
                @if due.len() > SOON {
                    details { summary.hint { (due.len() - SOON) " more" } ul.told { @for alike in &due[SOON..] { (item(alike)) } } }
                }
            }
        }
    }
}
