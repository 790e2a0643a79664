//! Where a player buys and sells, at the prices of the place.

use astragal_campaign::Answer;
use astragal_campaign::bazaar::Quote;
use astragal_campaign::view::{SeatView, Ware};
use astragal_rules::Name;
use astragal_rules::sheet::capitalised;
use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};

use super::choice::{Choice, MOST};
use super::{frame, lines, unreadable, view};
use crate::form::{Form, field, hidden};
use crate::layout::{opener, url};
use crate::order::Order;
use crate::seats::Seat;
use crate::table::Table;
use crate::trouble::Served;

/// What is for sale that has `wanted` in its name or its sort.
pub async fn wares(table: &Table, me: &SeatView, wanted: &str) -> Served<Vec<Ware>> {
    let answer = table.ask(Order::of(["market"])).await.map_err(unreadable)?;
    let (Some(_), Answer::Trade(Quote::Market(market))) = (&me.market, answer) else { return Ok(Vec::new()) };
    let mut wares = table.read(|campaign| Ok(Ware::all(market, campaign.rules()))).await.map_err(unreadable)?;
    let wanted = wanted.to_lowercase();
    wares.retain(|ware| [ware.name.as_str(), ware.sort].iter().any(|word| word.to_lowercase().contains(&wanted)));
    Ok(wares)
}

fn stall(verb: &str, name: Name, label: &str, price: &str) -> Markup {
    opener("stall", &url("/seat/counter", &[(verb, name.as_str())]), html! { span { (label) } span.price { (price) } })
}

pub async fn page(State(table): State<Table>, Extension(seat): Extension<Seat>) -> Served {
    let me = view(&table, &seat).await?;
    let content = html! {
        @if let Some(place) = &me.market {
            div #trading {
                div.row.spread { h2 { (capitalised(place)) } p { "Purse: " b { (me.money) } } }
                details.panel.folded #selling {
                    summary { "Sell" }
                    @if me.things.is_empty() { p.hint { "You have nothing to sell." } }
                    @for thing in &me.things { (stall("sell", thing.name, &thing.in_words, "")) }
                }
                form.fields.search role="search" hx-get="/seat/wares" hx-target="#wares" hx-swap="innerMorph"
                    hx-trigger="load, submit, input delay:150ms, changed from:body" hx-sync="replace" {
                    (field("Buy", html! { input type="search" name="for" placeholder="a thing, or a sort of them"; }))
                }
                div #wares hx-morph-skip {}
            }
        } @else {
            p.empty #shut { "There is nowhere that you can trade just now." }
        }
    };
    Ok(frame(&table, &me, "/seat/market", content))
}

pub async fn search(State(table): State<Table>, Extension(seat): Extension<Seat>, sent: Order) -> Served {
    let wanted = sent.field("for");
    let wares = wares(&table, &view(&table, &seat).await?, wanted.unwrap_or_default()).await?;
    Ok(html! {
        @if wares.is_empty() { p.empty { "Nothing of the kind is for sale here. The game master can sell you anything." } }
        @for sort in wares.chunk_by(|a, b| a.sort == b.sort) {
            // A redrawing leaves a fold as it was, so a search has folds of its own.
            details.panel.folded open[wanted.is_some()] id={ "sort-" (crate::form::id(sort[0].sort)) (wanted.is_some()) } {
                summary { (capitalised(sort[0].sort)) }
                @for ware in sort { (stall("buy", ware.name, ware.name.as_str(), &ware.price)) }
            }
        }
    })
}

pub async fn counter(State(table): State<Table>, Extension(seat): Extension<Seat>, sent: Order) -> Served {
    let Choice { verb, what, .. } = Choice::read(&table, &view(&table, &seat).await?, &sent).await?;
    let fields = html! {
        (hidden(verb, what))
        (field("How many", html! { input type="number" name="count" min="1" max=(MOST) value="1"; }))
    };
    let form = Form::new(capitalised(verb), fields).action("/seat/act").preview(Some("/seat/quote"));
    Ok(html! { h2 { (capitalised(what.as_str())) } (form) })
}

/// The price with its reasons, and anything that stands in the way.
pub async fn quote(State(table): State<Table>, Extension(seat): Extension<Seat>, sent: Order) -> Served {
    let choice = match Choice::read(&table, &view(&table, &seat).await?, &sent).await {
        Ok(choice) if ["buy", "sell"].contains(&choice.verb) => choice,
        // Whatever has just been sold is no longer theirs to ask about.
        _ => return Ok(html! {}),
    };
    let question = Order::of(["price", &choice.count.to_string(), choice.what.as_str()]);
    let price = match table.ask(question.maybe("word", (choice.verb == "sell").then_some("--sell"))).await {
        Ok(Answer::Trade(Quote::Price(quotation))) => quotation.text,
        _ => Vec::new(),
    };
    Ok(html! {
        (lines(&price[..price.len().min(1)]))
        @if let Some(fault) = choice.objection(&table).await { p.danger { (capitalised(&fault.message)) "." } }
    })
}
