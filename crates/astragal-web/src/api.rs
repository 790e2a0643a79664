//! The JSON API, whose answers are those of `--json`.

use std::collections::BTreeMap;

use astragal_campaign::Answer;
use astragal_rules::fault;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;

use crate::order::Order;
use crate::table::Table;
use crate::trouble::{Served, Trouble};

const DESCRIPTION: &str = include_str!("../assets/openapi.json");

pub fn routes() -> Router<Table> {
    Router::new()
        .route("/api/actions", post(act))
        .route("/api/campaign", get(async |table| ask(table, Order::of(["show"])).await))
        .route("/api/characters/{name}", get(character))
        .route("/api/journal", get(journal))
        .route("/api/events", get(crate::live::events))
        .route("/api/openapi.json", get(async || ([(CONTENT_TYPE, "application/json")], DESCRIPTION)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Action {
    line: String,
    #[serde(default)]
    id: String,
    #[serde(default)]
    files: BTreeMap<String, String>,
}

async fn act(State(table): State<Table>, body: Result<Bytes, BytesRejection>) -> Served<Json<Answer>> {
    let body = body.map_err(|why| Trouble::new(why.status(), why.body_text()))?;
    let Action { line, id, files } =
        serde_json::from_slice(&body).map_err(|why| fault!("{why}; send JSON such as {{\"line\": \"roll 3d6\"}}"))?;
    let order = Order::default().with("line", line).with("stamp", id);
    let order = files.into_iter().fold(order, |order, (name, text)| order.with(&format!("text:{name}"), text));
    table.play(order).await.map(Json)
}

async fn ask(State(table): State<Table>, order: Order) -> Served<Json<Answer>> {
    table.ask(order).await.map(Json)
}

async fn character(table: State<Table>, Path(name): Path<String>) -> Served<Json<Answer>> {
    ask(table, Order::of(["show", "--", &name])).await
}

async fn journal(table: State<Table>, query: Order) -> Served<Json<Answer>> {
    ask(table, Order::of(["log"]).with("--last", query.field("last").unwrap_or_default())).await
}
