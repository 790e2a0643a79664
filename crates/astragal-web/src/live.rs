//! Tells open pages that something has changed. An event says nothing more, so the stream has no secret to leak.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};

use crate::table::Table;

const POLL: Duration = Duration::from_millis(400);

pub(crate) async fn events(State(table): State<Table>) -> impl IntoResponse {
    let mut changes = table.changes.subscribe();
    // A phone that has slept connects again, and must catch up.
    changes.mark_changed();
    let stream = futures_util::stream::unfold(changes, |mut changes| async {
        changes.changed().await.ok()?;
        Some((Ok::<_, Infallible>(Event::default().event("changed").data("1")), changes))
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
