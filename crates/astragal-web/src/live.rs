//! Tells open pages that something has changed. An event says nothing more, so the stream has no secret to leak.

use std::convert::Infallible;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use futures_util::{StreamExt, stream};
use maud::html;

use crate::seats::Seat;
use crate::table::Table;

const PULSE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(400);

pub async fn events(
    State(table): State<Table>,
    seat: Option<Extension<Seat>>,
    headers: HeaderMap,
) -> impl IntoResponse {
    let (mut changes, shared_at, is_page) =
        (table.changes.subscribe(), table.shared_at(), headers.contains_key("hx-request"));
    // A phone that has slept connects again, and must catch up.
    changes.mark_changed();
    let stream = stream::unfold(Some((changes, table, seat)), move |listening| async move {
        let (mut changes, table, seat) = listening?;
        let changed = tokio::time::timeout(PULSE, changes.changed()).await.is_ok();
        let events = changed.then(|| Event::default().event("changed").data("1")).into_iter().chain([pulse(is_page)]);
        // One last event sends a player who has been shut out to find that out.
        let is_welcome =
            |seat: &Seat| table.seat_of(&seat.token.to_string()).is_some() && table.shared_at() == shared_at;
        let stays = seat.as_deref().is_none_or(is_welcome);
        Some((stream::iter(events), stays.then_some((changes, table, seat))))
    });
    Sse::new(stream.flatten().map(Ok::<_, Infallible>))
}

/// A page gets a warning that its stylesheet shows only if the next pulse is late.
fn pulse(is_page: bool) -> Event {
    let warning = html! { p.adrift { "Out of touch with Astragal. It may have been closed, or this device may be off the network." } };
    if is_page { Event::default().data(warning.0) } else { Event::default().comment("") }
}

/// Notices what another program does to the campaign's file.
pub async fn watch(table: Table) {
    loop {
        tokio::time::sleep(POLL).await;
        let noticing = table.clone();
        // A file that cannot be read is met by the next page that is asked for.
        let _ = table.hold(move |campaign| noticing.notice(campaign)).await;
    }
}
