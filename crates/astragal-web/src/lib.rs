//! The table: a game master's screen, live sheets for the players, and a JSON API, all served from one process.
//!
//! Every form becomes a line of the campaign's grammar, so the table has no rules of its own.

mod answers;
mod api;
mod arguments;
mod assets;
mod body;
mod file;
mod form;
mod guard;
mod layout;
mod live;
mod order;
mod owed;
mod pages;
mod play;
mod players;
mod screen;
mod seat;
mod seats;
mod server;
mod start;
mod syntax;
mod table;
mod trouble;

pub use self::server::{Server, Setup};
