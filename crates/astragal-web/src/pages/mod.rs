//! The game master's pages beside the screen.

use axum::Router;

use crate::table::Table;

/// The path and name of each in the navigation.
pub const LINKS: &[(&str, &str)] = &[];

pub fn routes() -> Router<Table> {
    Router::new()
}
