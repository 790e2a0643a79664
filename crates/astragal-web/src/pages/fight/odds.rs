//! The odds of a fight, and of one blow in it.

use astragal_campaign::Answer;
use astragal_campaign::forecast::Forecast;
use axum::extract::State;
use maud::{Markup, html};

use crate::answers;
use crate::order::Order;
use crate::pages::parts;
use crate::table::Table;
use crate::trouble::caveat;

/// Few enough to follow every blow. The seed is fixed, so that the figures move only when the fight does.
const GLANCE: [&str; 4] = ["--trials", "2000", "--seed", "1"];

/// How the fight that is on, or the one that a form describes, would end if everyone kept to their tactics.
pub async fn odds(State(table): State<Table>, order: Order) -> Markup {
    let is_new = order.field("word").is_some();
    if is_new && ["first,", "second,"].iter().any(|side| order.field(side).is_none()) {
        return parts::hint("tick someone on each side to see the odds.");
    }
    let question = if is_new { order.clone() } else { Order::of(["fight"]) };
    match table.ask(question.after(["odds"].into_iter().chain(GLANCE))).await {
        Ok(Answer::Forecast(forecast)) => {
            let sides = forecast.result.iter().map(|(side, chance)| match side.as_str() {
                "draw" => (side.clone(), *chance),
                _ => (format!("{side} side wins"), *chance),
            });
            let shares = html! { div.winning { (answers::shares(&sides.collect())) } (parts::hint(forecast.basis)) };
            in_brief(shares, "What it may cost", &forecast)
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
