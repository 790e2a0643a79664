//! Tells open pages that something has changed. An event says nothing more, so the stream has no secret to leak.

use std::convert::Infallible;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};

use crate::players::Seat;
use crate::table::Table;

const POLL: Duration = Duration::from_millis(400);

pub(crate) async fn events(State(table): State<Table>, seat: Option<Extension<Seat>>) -> impl IntoResponse {
    let mut changes = table.changes.subscribe();
    // A phone that has slept connects again, and must catch up.
    changes.mark_changed();
    let stream = futures_util::stream::unfold(Some((changes, table, seat)), |listening| async {
        let (mut changes, table, seat) = listening?;
        changes.changed().await.ok()?;
        // One last event sends a player whose seat is revoked to find that out.
        let stays = seat.as_ref().is_none_or(|seat| table.seat_of(&seat.token.to_string()).is_some());
        Some((
            Ok::<_, Infallible>(Event::default().event("changed").data("1")),
            stays.then_some((changes, table, seat)),
        ))
    });
    Sse::new(stream).keep_alive(KeepAlive::default())
}

/// Notices what another program does to the campaign's file.
pub(crate) async fn watch(table: Table) {
    loop {
        tokio::time::sleep(POLL).await;
        if let Ok(newest) = table.read(|campaign| campaign.newest()).await {
            table.notice(newest);
        }
    }
}
