//! The game master's pages beside the screen.

mod backups;
mod calendar;
mod create;
mod fight;
mod foes;
mod lab;
mod market;
mod parts;
mod sheet;

use axum::Router;
use axum::routing::{get, post};

pub use self::foes::stagehands;
use crate::table::Table;

/// The path and name of each in the navigation.
pub const LINKS: &[(&str, &str)] = &[
    ("/sheet", "Sheets"),
    ("/fight", "Fight"),
    ("/foes", "Foes"),
    ("/market", "Market"),
    ("/calendar", "Calendar"),
    ("/lab", "Laboratory"),
    ("/backups", "Backups"),
];

pub fn routes() -> Router<Table> {
    Router::new()
        .route("/sheet", get(sheet::page))
        .route("/sheet/why", get(sheet::why))
        .route("/sheet/thing", get(sheet::thing))
        .route("/sheet/spell", get(sheet::spell))
        .route("/sheet/file", get(sheet::file))
        .route("/sheet/set", post(sheet::set))
        .route("/create", get(create::page).post(create::make))
        .route("/create/draft", post(create::redraw))
        .route("/fight", get(fight::page))
        .route("/fight/turn", get(fight::out_of_turn))
        .route("/fight/odds", post(fight::odds))
        .route("/fight/rough", post(fight::rough_odds))
        .route("/fight/blow", post(fight::blow))
        .route("/foes", get(foes::page))
        .route("/foes/kind", get(foes::kind))
        .route("/foes/read", post(foes::read))
        .route("/market", get(market::page))
        .route("/market/stalls", get(market::stalls))
        .route("/market/counter", get(market::counter))
        .route("/market/quote", post(market::quote))
        .route("/market/ledger.csv", get(market::ledger_file))
        .route("/market/list", post(market::take_list))
        .route("/market/list/read", post(market::read_list))
        .route("/calendar", get(calendar::page))
        .route("/calendar/day", get(calendar::day))
        .route("/backups", get(backups::page).post(backups::act))
        .route("/lab", get(lab::page))
        .route("/lab/question", get(lab::question))
        .route("/lab/run", post(lab::run))
        .route("/lab/check", post(lab::check))
        .route("/lab/use", post(lab::take_up))
}
