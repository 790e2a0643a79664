//! The routes, and the sockets that they are served on.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;

use astragal_campaign::{Answer, Campaign};
use astragal_rules::{Fault, Result, ensure, fault};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
use tokio::runtime::Runtime;

use crate::guard::Token;
use crate::table::{Table, lock};
use crate::trouble::{Served, Trouble};
use crate::{api, assets, guard, live, owed, pages, play, players, screen, seat, start};

const USUAL_PORT: u16 = 4646;
const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// The game master may send the largest file that can be read, in a form; a player sends a few words.
const LARGEST_BODY: usize = astragal_import::LARGEST_FILE as usize + (64 << 10);
const LARGEST_FROM_PLAYER: usize = 4 << 10;

pub struct Setup {
    /// With none, the table offers to start one in `folder`, or to open one of those `found` there.
    pub campaign: Option<Campaign>,
    /// Where that campaign is kept, unless it is in memory.
    pub file: Option<PathBuf>,
    pub folder: PathBuf,
    pub found: Vec<PathBuf>,
    /// With 0, any that is free. With none, the usual one if it is free.
    pub port: Option<u16>,
    /// An answer as plain text, for those that have no layout here.
    pub in_words: fn(&Answer) -> String,
}

/// A table that is listening on the loopback address, and will answer once it is run.
pub struct Server {
    table: Table,
    runtime: Runtime,
    listener: TcpListener,
}

/// This machine's addresses on its networks, those of a home network first.
pub fn local_addresses() -> Vec<IpAddr> {
    let all = if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|interface| interface.ip());
    let mut found: Vec<_> = all.filter_map(|it| if let IpAddr::V4(it) = it { Some(it) } else { None }).collect();
    found.retain(|it| !it.is_loopback() && !it.is_link_local());
    found.sort_by_key(|it| (!it.is_private(), it.octets()[0] != 192));
    found.into_iter().map(IpAddr::V4).collect()
}

fn listen(address: IpAddr, port: u16) -> Result<TcpListener> {
    let bound = TcpListener::bind((address, port)).and_then(|it| it.set_nonblocking(true).map(|()| it));
    bound.map_err(|error| fault!("cannot listen at {address}, port {port}: {error}; try another"))
}

async fn serve(table: Table, listener: TcpListener) -> std::io::Result<()> {
    axum::serve(tokio::net::TcpListener::from_std(listener)?, routes(&table)).await
}

impl Server {
    pub fn bind(setup: Setup) -> Result<Self> {
        let listener = match setup.port {
            Some(port) => listen(LOOPBACK, port),
            None => listen(LOOPBACK, USUAL_PORT).or_else(|_| listen(LOOPBACK, 0)),
        }?;
        let port = listener.local_addr().map_err(Fault::new)?.port();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Fault::new)?;
        Ok(Self { table: Table::new(setup, port)?, runtime, listener })
    }

    /// Listens on the local network too, at an address or else the likeliest, and says which.
    pub fn share(&self, address: Option<IpAddr>) -> Result<IpAddr> {
        let address = address.or_else(|| local_addresses().first().copied());
        let address = address.ok_or_else(|| fault!("this computer is on no network, so leave out --share"))?;
        self.runtime.block_on(self.table.share(address)).map(|()| address).map_err(|trouble| trouble.fault)
    }

    pub fn url(&self) -> String {
        format!("http://{LOOPBACK}:{}", self.table.port)
    }

    /// The game master's.
    pub fn token(&self) -> String {
        self.table.token.to_string()
    }

    /// Opens the table as its game master.
    pub fn link(&self) -> String {
        self.table.link(None, &self.table.token)
    }

    /// A link that does so only once, for a browser's command line, which other users of the machine can read.
    pub fn ticket(&self) -> String {
        self.table.link(None, lock(&self.table.ticket).insert(Token::new()))
    }

    /// Serves until the process ends. Every action is saved as it is played, so it may end at any moment.
    pub fn run(self) -> Result<()> {
        self.runtime.spawn(live::watch(self.table.clone()));
        self.runtime.block_on(serve(self.table, self.listener)).map_err(Fault::new)
    }
}

impl Table {
    pub fn link(&self, address: Option<IpAddr>, token: &Token) -> String {
        format!("http://{}/enter?token={token}", SocketAddr::new(address.unwrap_or(LOOPBACK), self.port))
    }

    pub fn shared_at(&self) -> Option<IpAddr> {
        lock(&self.sharing).as_ref().map(|(address, _)| *address)
    }

    /// Listens at one more address, and gives everyone in the party a seat.
    pub async fn share(&self, address: IpAddr) -> Served<()> {
        if self.shared_at() != Some(address) {
            self.listen_also(address)?;
        }
        if self.is_open() { self.invite(|_| true).await } else { Ok(()) }
    }

    fn listen_also(&self, address: IpAddr) -> Result<()> {
        ensure!(!address.is_unspecified(), "share at one of this computer's own addresses, which a phone can be given");
        let serving = tokio::spawn(serve(self.clone(), listen(address, self.port)?));
        self.stop_sharing();
        *lock(&self.sharing) = Some((address, serving.abort_handle()));
        Ok(())
    }

    pub fn stop_sharing(&self) {
        if let Some((_, serving)) = lock(&self.sharing).take() {
            serving.abort();
        }
    }
}

fn routes(table: &Table) -> Router {
    let master = Router::new()
        .route("/play", post(play::play))
        .route("/preview", post(play::preview))
        .route("/events", get(live::events))
        .merge(owed::routes())
        .merge(screen::routes())
        .merge(players::routes())
        .merge(pages::routes())
        .route_layer(from_fn_with_state(table.clone(), start::divert))
        .route("/start", get(start::page).post(start::start))
        .merge(api::routes())
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .route_layer(from_fn_with_state(table.clone(), guard::master));
    let player = seat::routes()
        .layer(DefaultBodyLimit::max(LARGEST_FROM_PLAYER))
        .route_layer(from_fn_with_state(table.clone(), guard::player));
    Router::new()
        .route("/enter", get(guard::enter))
        .route("/assets/{name}", get(assets::asset))
        .merge(master)
        .merge(player)
        .fallback(async || Trouble::new(StatusCode::NOT_FOUND, "there is no such page"))
        .layer(from_fn_with_state(table.clone(), guard::gate))
        .with_state(table.clone())
}
