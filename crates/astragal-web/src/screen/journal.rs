//! The journal, newest first, with each entry opening to its dice and reasons.

use astragal_campaign::Campaign;
use astragal_campaign::journal::{Event, Standing};
use astragal_campaign::view::EntryView;
use astragal_rules::Result;
use axum::extract::State;
use maud::{Markup, html};

use crate::form::button;
use crate::layout::page;
use crate::order::Order;
use crate::syntax::linked;
use crate::table::Table;
use crate::trouble::Served;

const ENTRIES: i64 = 25;
/// The lines of an entry that show while it is shut, and the most lines or rolls that show when it is open.
const GIST: usize = 2;
const MOST_LINES: usize = 400;

pub fn latest(campaign: &Campaign) -> Result<Markup> {
    Ok(html! {
        section.journal.panel {
            div.row.spread.small { h2 { "Journal" } div { (button("Undo", ["undo"])) " " (button("Redo", ["redo"])) } }
            (entries(campaign, None)?)
        }
    })
}

pub async fn earlier(State(table): State<Table>, order: Order) -> Served {
    let last = order.field("last").and_then(|last| last.parse().ok());
    let whole = order.field("entry").and_then(|number| number.parse().ok());
    let entries = table.read(move |campaign| match whole {
        Some(number) => Ok(html! {
            @for it in campaign.journal(Some(number), 1)? { (entry(&EntryView::new(it, campaign.rules()), true)) }
        }),
        None => entries(campaign, last),
    });
    let entries = entries.await?;
    Ok(page("The journal", "/", html! { section.journal.panel { h1 { "Journal" } (entries) } }))
}

fn entries(campaign: &Campaign, last: Option<i64>) -> Result<Markup> {
    let entries = campaign.journal(last, ENTRIES)?;
    let earlier = entries.first().map(|first| first.number - 1).filter(|number| *number > 0);
    let shown = entries.into_iter().rev().filter(|entry| entry.standing != Standing::Reversal);
    Ok(html! {
        @if campaign.newest()? == 0 { p.empty { "All that you do is written here, with its dice, and can be undone." } }
        @for it in shown { (entry(&EntryView::new(it, campaign.rules()), false)) }
        @if let Some(last) = earlier { p { a href={ "/journal?last=" (last) } { "Earlier entries" } } }
    })
}

fn entry(EntryView { entry, date, text }: &EntryView, whole: bool) -> Markup {
    let room = if whole { usize::MAX } else { MOST_LINES };
    let lines = || entry.events.iter().zip(text);
    // News of someone says most, as does money paid, and then whatever else is told of someone.
    let weight =
        |event: &Event| u8::from(event.who.is_some() || event.posting.is_some()) * (2 - u8::from(event.routine));
    let most = entry.events.iter().map(weight).max();
    let gist = lines().filter(|(event, _)| Some(weight(event)) == most).take(GIST);
    let line = |(event, text): (&Event, &String)| {
        html! { span.line { (linked(text, &Order::default())) @if event.secret { " " span.tag { "secret" } } } }
    };
    let stands = entry.standing == Standing::Done;
    html! {
        details.entry.undone[!stands] open[whole] id={ "entry-" (entry.number) } {
            summary {
                span.hint { (entry.number) " · " (date) @if !stands { " · undone" } }
                b { (entry.line) }
                span.gist { @for it in gist { (line(it)) } }
            }
            @if let Some(note) = &entry.note { p.note { (note) } }
            p { @for it in lines().take(room) { (line(it)) } }
            @if !entry.rolls.is_empty() {
                table {
                    thead { tr { th { "Who" } th { "For" } th { "Dice" } th.number { "Total" } } }
                    @for roll in entry.rolls.iter().take(room) {
                        tr {
                            td { (roll.who) } td { (roll.purpose) }
                            td { (roll.faces.as_ref().unwrap_or(&roll.dice)) @if roll.entered { ", by hand" } }
                            td.number { (roll.total) }
                        }
                    }
                }
            }
            @if text.len().max(entry.rolls.len()) > room {
                p { a href={ "/journal?entry=" (entry.number) } { "Show all of it" } }
            }
            @if stands && entry.replayed.is_empty() { p.small { a.button href={ "/?amend=" (entry.number) "#do" } { "Amend" } } }
        }
    }
}
