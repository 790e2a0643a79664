//! The rolls that are owed, as the game master and each player see them.

use astragal_campaign::journal::Played;
use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::{get, post};
use maud::{Markup, html};

use super::Debt;
use crate::answers::lines;
use crate::form::{button_to, hidden, reply};
use crate::order::Order;
use crate::table::{Table, lock};
use crate::trouble::Served;

pub fn routes() -> Router<Table> {
    Router::new()
        .route("/owed", get(list))
        .route("/owed/give", post(give))
        .route("/owed/send", post(send))
        .route("/owed/finish", post(finish))
        .route("/owed/cancel", post(cancel))
}

/// A place for a total, and a button that gives it, or has it rolled if there is none.
fn total_form(path: &str, Debt { id, roll, .. }: &Debt) -> Markup {
    let total = html! {
        (hidden("id", id))
        input.total name="total" inputmode="numeric" placeholder=(roll.dice) aria-label={ "Total of " (roll.dice) }
            autocomplete="off";
    };
    button_to(path, html! { span.if-empty { "Roll it" } span.if-typed { "Enter" } }, total)
}

/// Those that have been sent to the player of someone.
pub fn calls_on(table: &Table, name: &str) -> Markup {
    let waiting = lock(&table.waiting);
    html! {
        div aria-live="assertive" {
            @for debt in waiting.iter().flat_map(|it| &it.owed).filter(|debt| debt.sent && debt.roll.who == name) {
                section.owed.panel id={ "call-" (debt.id) } {
                    h2 { "Roll " (debt.roll.dice) @if !debt.secret { " for " (debt.roll.purpose) } }
                    (total_form("/seat/roll", debt))
                }
            }
        }
    }
}

/// They stand above every page of the game master's.
async fn list(State(table): State<Table>) -> Markup {
    html! {
        @for waiting in lock(&table.waiting).iter() {
            @let which = hidden("id", &waiting.id);
            section.owed.panel id={ "waiting-" (waiting.id) } aria-label="Rolls owed" {
                div.row.spread {
                    h2 { "Rolls owed for " q { (waiting.typed) } }
                    div {
                        (button_to("/owed/finish", "Roll all the rest", which.clone())) " "
                        (button_to("/owed/cancel", "Call it off", which))
                    }
                }
                @for debt @ Debt { id, roll, secret, sent } in &waiting.owed {
                    div.row id={ "debt-" (id) } {
                        span.what { b { (roll.who) } " " (roll.purpose) @if *secret { " " span.tag { "secret" } } }
                        (total_form("/owed/give", debt))
                        @if table.is_seated(&roll.who) {
                            @if *sent { span.hint { "Sent to their phone" } }
                            @else { (button_to("/owed/send", "Send, without the reason", hidden("id", id))) }
                        }
                    }
                }
            }
        }
    }
}

fn id(order: &Order) -> String {
    order.field("id").unwrap_or_default().to_owned()
}

fn told(order: &Order, played: Served<Option<Played>>) -> Response {
    reply(order, played.map(|played| lines(&played.map(|it| it.text).unwrap_or_default())))
}

async fn give(State(table): State<Table>, order: Order) -> Response {
    told(&order, table.give_roll(&order, None).await)
}

async fn finish(State(table): State<Table>, order: Order) -> Response {
    told(&order, table.carry_on(id(&order), true, |_| Ok(())).await)
}

async fn send(State(table): State<Table>, order: Order) -> Response {
    let (id, mut waiting) = (id(&order), lock(&table.waiting));
    waiting.iter_mut().flat_map(|it| &mut it.owed).for_each(|debt| debt.sent |= debt.id == id);
    table.announce();
    told(&order, Ok(None))
}

async fn cancel(State(table): State<Table>, order: Order) -> Response {
    let (id, held) = (id(&order), table.clone());
    // With the campaign held, no total is on its way in.
    let call_off = move |_: &mut _| {
        lock(&held.waiting).retain(|waiting| waiting.id != id);
        Ok(None)
    };
    let dropped = table.hold(call_off).await;
    table.announce();
    told(&order, dropped)
}
