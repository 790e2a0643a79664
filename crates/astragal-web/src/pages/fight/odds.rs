//! The odds of a fight, and of one blow in it.

use astragal_campaign::Answer;
use astragal_campaign::forecast::Forecast;
use axum::extract::State;
use maud::{Markup, html};

use crate::answers;
use crate::guard::Token;
use crate::order::Order;
use crate::pages::parts;
use crate::table::Table;
use crate::trouble::caveat;

/// Trials for an answer at once, and for the one that takes its place.
const ROUGH: &str = "100";
const FULL: &str = "2000";

/// How the fight that is on, or the one that a form describes, would end if everyone kept to their tactics.
pub async fn odds(State(table): State<Table>, order: Order) -> Markup {
    reckon(table, order, FULL).await
}

/// A first answer, which asks for the full one as soon as it is shown.
pub async fn rough_odds(State(table): State<Table>, order: Order) -> Markup {
    reckon(table, order, ROUGH).await
}

async fn reckon(table: Table, order: Order, trials: &str) -> Markup {
    let is_new = order.field("word").is_some();
    if is_new && ["first,", "second,"].iter().any(|side| order.field(side).is_none()) {
        return parts::hint("tick someone on each side to see the odds.");
    }
    let question = if is_new { order.clone() } else { Order::of(["fight"]) };
    // The seed is fixed, so that the figures move only when the fight does.
    match table.ask(question.after(["odds", "--seed", "1", "--trials", trials])).await {
        Ok(Answer::Forecast(forecast)) => {
            let sides = forecast.result.iter().map(|(side, chance)| match side.as_str() {
                "draw" => (side.clone(), *chance),
                _ => (format!("{side} side wins"), *chance),
            });
            let shares = html! { div.winning { (answers::shares(&sides.collect())) } (parts::hint(forecast.basis)) };
            let place = if is_new { "closest .preview" } else { "#winning" };
            html! {
                (in_brief(shares, "What it may cost", &forecast))
                @if trials == ROUGH {
                    // A new id makes it load each time, and a newer question in the same place calls it off.
                    p.hint id={ "refining-" (Token::new()) } hx-post="/fight/odds" hx-trigger="load" hx-target=(place)
                        hx-sync={ (place) ":replace" } hx-swap="innerMorph" { "A closer figure is on its way…" }
                }
            }
        }
        Ok(other) => table.show(&other),
        Err(trouble) => caveat(&trouble.fault, &order),
    }
}

/// The odds of one attack, with all that may come of it folded away.
pub async fn blow(State(table): State<Table>, order: Order) -> Markup {
    match table.ask(order.clone().without_rolls().after(["odds"])).await {
        Ok(Answer::Forecast(forecast)) => in_brief(answers::shares(&forecast.result), "What it may do", &forecast),
        Ok(other) => table.show(&other),
        Err(trouble) => caveat(&trouble.fault, &order),
    }
}

fn in_brief(shares: Markup, summary: &str, forecast: &Forecast) -> Markup {
    html! { (shares) details.seldom { summary { (summary) } (answers::forecast(forecast)) } }
}
