//! The table: a game master's screen, live sheets for the players, and a JSON API, all served from one process.
//!
//! Every form becomes a line of the campaign's grammar, so the table has no rules of its own.

pub mod answers;
mod api;
mod arguments;
mod assets;
pub mod body;
pub mod form;
mod guard;
pub mod layout;
mod live;
pub mod order;
mod owed;
mod pages;
mod play;
mod players;
mod screen;
mod seat;
mod server;
mod start;
pub mod table;
pub mod trouble;

pub use self::server::{Server, Setup};
