//! A player's pages. They are drawn from a `SeatView` alone, and a player sends choices from them, never a line.

mod choice;
mod market;
mod sheet;

use astragal_campaign::Answer;
use astragal_campaign::view::SeatView;
use astragal_rules::fault;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Router};
use maud::{Markup, html};

use self::choice::Choice;
use crate::form::outcome;
use crate::layout::{document, live};
use crate::order::Order;
use crate::seats::Seat;
use crate::syntax::unlinked;
use crate::table::Table;
use crate::trouble::{Served, Trouble};

pub fn routes() -> Router<Table> {
    Router::new()
        .route("/seat", get(page))
        .route("/seat/events", get(crate::live::events))
        .route("/seat/act", post(act))
        .route("/seat/roll", post(roll))
        .route("/seat/market", get(market::page))
        .route("/seat/wares", get(market::search))
        .route("/seat/counter", get(market::counter))
        .route("/seat/quote", post(market::quote))
}

/// What went wrong is for the game master, who will meet it too.
fn unreadable(_: Trouble) -> Trouble {
    Trouble::new(StatusCode::SERVICE_UNAVAILABLE, "the campaign cannot be read just now")
}

async fn view(table: &Table, &Seat { id, name, .. }: &Seat) -> Served<SeatView> {
    let view = table.read(move |campaign| SeatView::new(campaign, id, name)).await.map_err(unreadable)?;
    view.ok_or_else(|| Trouble::new(StatusCode::GONE, "this character has left the party; ask for a new seat"))
}

/// One of a player's pages, under the rolls that they owe.
fn frame(table: &Table, me: &SeatView, path: &str, content: Markup) -> Markup {
    let content = html! { (sheet::heading(me, path)) (crate::owed::calls_on(table, me.name.as_str())) (content) };
    let body = html! { main.player { (live("seat", path, content)) (crate::layout::drawer()) } };
    document(me.name.as_str(), Some("/seat/events"), body)
}

async fn page(State(table): State<Table>, Extension(seat): Extension<Seat>) -> Served {
    let me = view(&table, &seat).await?;
    Ok(frame(&table, &me, "/seat", sheet::sheet(&me)))
}

fn lines(text: &[String]) -> Markup {
    html! { @if !text.is_empty() { ul.told { @for line in text { li { (unlinked(line)) } } } } }
}

/// What the player hears of an entry.
async fn heard(table: &Table, seat: &Seat, entry: Option<i64>) -> Served {
    let passage = view(table, seat).await?.story.into_iter().find(|passage| Some(passage.entry) == entry);
    Ok(lines(&passage.map(|passage| passage.text).unwrap_or_default()))
}

async fn act(State(table): State<Table>, Extension(seat): Extension<Seat>, sent: Order) -> Response {
    let told = async {
        let choice = Choice::read(&table, &view(&table, &seat).await?, &sent).await?;
        match table.play(choice.line.clone().answering(&sent)).await {
            Ok(Answer::Played(played)) => heard(&table, &seat, played.entry).await,
            _ => Err(choice.objection(&table).await.unwrap_or_else(|| fault!("{}", choice.excuse())).into()),
        }
    };
    reply(&sent, told.await)
}

async fn roll(State(table): State<Table>, Extension(seat): Extension<Seat>, sent: Order) -> Response {
    let told = async {
        view(&table, &seat).await?;
        let played = table.give_roll(&sent, Some(seat.name.as_str())).await?;
        heard(&table, &seat, played.and_then(|played| played.entry)).await
    };
    reply(&sent, told.await)
}

fn reply(sent: &Order, told: Served) -> Response {
    let (status, told) = match told {
        Ok(told) => (StatusCode::OK, told),
        Err(Trouble { status, fault }) => (status, html! { div.fault role="alert" { p { (fault.message) } } }),
    };
    axum::response::IntoResponse::into_response((status, outcome(sent, told)))
}
