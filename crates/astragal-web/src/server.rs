//! The routes, and the socket that they are served on.

use std::net::{Ipv4Addr, TcpListener};

use astragal_campaign::{Answer, Campaign};
use astragal_rules::{Fault, Result, fault};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};

use crate::table::Table;
use crate::trouble::Trouble;
use crate::{assets, guard, live, pages, play};

/// The largest file that can be read, and room for the form around it.
const LARGEST_BODY: usize = astragal_import::LARGEST_FILE as usize + (64 << 10);

pub struct Setup {
    pub campaign: Option<Campaign>,
    /// With 0, any that is free.
    pub port: u16,
    /// An answer as plain text, for those that have no layout here.
    pub in_words: fn(&Answer) -> String,
}

/// A table that is listening on the loopback address, and will answer once it is run.
pub struct Server {
    table: Table,
    listener: TcpListener,
}

impl Server {
    pub fn bind(setup: Setup) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, setup.port))
            .map_err(|error| fault!("cannot listen on port {}: {error}; choose another with --port", setup.port))?;
        let port = listener.local_addr().map_err(Fault::new)?.port();
        Ok(Self { table: Table::new(setup, port), listener })
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}", Ipv4Addr::LOCALHOST, self.table.port)
    }

    /// The game master's.
    pub fn token(&self) -> String {
        self.table.token.to_string()
    }

    /// Opens the table as its game master.
    pub fn link(&self) -> String {
        format!("{}/enter?token={}", self.url(), self.token())
    }

    /// Serves until the process ends. Every action is saved as it is played, so it may end at any moment.
    pub fn run(self) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Fault::new)?;
        let serving = async {
            tokio::spawn(live::watch(self.table.clone()));
            self.listener.set_nonblocking(true)?;
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes(&self.table)).await
        };
        runtime.block_on(serving).map_err(Fault::new)
    }
}

fn routes(table: &Table) -> Router {
    let master = Router::new()
        .route("/play", post(play::play))
        .route("/preview", post(play::preview))
        .route("/events", get(live::events))
        .merge(pages::routes())
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .route_layer(from_fn_with_state(table.clone(), guard::master));
    Router::new()
        .route("/enter", get(guard::enter))
        .route("/assets/{name}", get(assets::asset))
        .merge(master)
        .fallback(async || Trouble::new(StatusCode::NOT_FOUND, "there is no such page"))
        .layer(from_fn_with_state(table.clone(), guard::gate))
        .with_state(table.clone())
}
