//! Making a character, with a running budget. Whatever is left blank is drawn by lot, and shown as it would be.

mod draft;
mod steps;

use astragal_campaign::view::SheetView;
use astragal_campaign::{Campaign, answer};
use astragal_rules::{Result, fault};
use axum::extract::State;
use axum::response::Response;
use maud::{Markup, html};

use self::draft::Draft;
use super::{parts, sheet};
use crate::form::{hidden, receipt};
use crate::layout::{self, url};
use crate::order::Order;
use crate::table::{Table, aside};
use crate::trouble::{Served, complaint};

pub async fn page(State(table): State<Table>) -> Served {
    let content = html! {
        h1 { "A new character" }
        p.hint { "Choose as much or as little as you like. What is left blank is drawn by lot, and shows in grey." }
        (redraw(State(table), Order::default()).await?)
    };
    Ok(layout::page("A new character", "/sheet", content))
}

pub async fn redraw(State(table): State<Table>, order: Order) -> Served {
    let mut copy = table.read(Campaign::rehearsal).await?;
    aside(move || {
        let rules = copy.rules().clone();
        let drawn = match order.field("drawn").filter(|_| order.field("do") != Some("again")) {
            Some(name) => name.to_owned(),
            None => drawn_name(&copy)?,
        };
        let draft = Draft::new(&order, &drawn, &rules)?;
        let made = draft.faults().and_then(|()| tried(draft.line(), &mut copy));
        Ok(form(&draft, &drawn, made))
    })
    .await
}

pub async fn make(State(table): State<Table>, order: Order) -> Response {
    let form = order.clone();
    let line = table.read(move |campaign| {
        let draft = Draft::new(&form, form.field("drawn").unwrap_or_default(), campaign.rules())?;
        draft.faults()?;
        Ok(draft.line().with("next", url("/sheet", &[("who", &draft.name)])))
    });
    let line = line.await;
    parts::relay(table, &order, line).await
}

/// Whom a line would make.
fn tried(mut line: Order, copy: &mut Campaign) -> Result<SheetView> {
    let (read, typed) = line.line()?;
    answer(read, typed, copy, &mut line)?;
    let state = copy.state()?;
    let newest = state.world.members.keys().last().ok_or_else(|| fault!("nobody was made"))?;
    Ok(SheetView::new(*newest, &state, copy.rules()))
}

/// A name that the rules draw, and that nobody has.
fn drawn_name(campaign: &Campaign) -> Result<String> {
    let seed = astragal_campaign::fresh_seed()?.to_string();
    let anyone = tried(Order::of(["create", "--seed", &seed]), &mut campaign.rehearsal()?);
    Ok(anyone.map_or("Newcomer".to_owned(), |sheet| sheet.name.to_string()))
}

fn button(label: &str, deed: &str) -> Markup {
    html! {
        button type="button" hx-post="/create/draft" hx-vals=(format!(r#"{{"do": "{deed}"}}"#)) hx-target="#maker"
            hx-swap="outerMorph" hx-sync="closest form:replace" { (label) }
    }
}

fn form(draft: &Draft, drawn: &str, made: Result<SheetView>) -> Markup {
    let breaches = draft.build.breaches();
    html! {
        // Each key drops the request before it, whose answer would put back what has since been typed over.
        form.maker #maker hx-post="/create/draft" hx-trigger="input, submit" hx-swap="outerMorph"
            hx-sync="this:replace" autocomplete="off" novalidate {
            (hidden("seed", draft.seed)) (hidden("drawn", drawn))
            div { (steps::all(draft)) }
            aside.panel.tally aria-label="So far" {
                h2 { "Budget" }
                @for budget in draft.budgets() { (budget) }
                div #breaches aria-live="polite" {
                    @for alike in breaches.chunk_by(|a, b| a.rule == b.rule) {
                        @let rule = alike[0].rule;
                        div.fault {
                            @for breach in alike { p { (breach.says) } }
                            label.switch {
                                input type="checkbox" name="waive=" value=(rule) id={ "waive-" (rule) }
                                    checked[draft.build.choices.waived.contains(&rule)];
                                "Allow it"
                            }
                        }
                    }
                    @if let Err(fault) = &made { @if draft.build.unwaived().is_empty() { (complaint(fault, &Order::default())) } }
                }
                div.row {
                    button.primary #make type="button" hx-post="/create" hx-target="#made .outcome" hx-sync="drop"
                        disabled[made.is_err()] { "Make " (draft.name) }
                    (button("Draw again", "again"))
                    (button("Fill in the blanks", "keep"))
                }
                div #made { (receipt("here")) }
                @if let Ok(sheet) = &made { (sheet::summary(sheet)) }
            }
        }
    }
}
