//! Questions about prices, markets and the ledger.

use astragal_rules::{Name, Result};
use clap::Subcommand;
use serde::{Deserialize, Serialize};

use crate::grammar::Options;
use crate::plan::Door;
use crate::{Answer, Venue};

/// Money that came to someone or left them. The journal keeps it with the event that tells of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posting {
    pub who: Name,
    /// What the ledger totals it under.
    pub heading: String,
    pub what: String,
    /// In the smallest coin, as is the balance that it left.
    pub amount: i64,
    pub balance: i64,
}

#[derive(Clone, Debug, Subcommand)]
pub enum TradeQuery {}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Quote {}

pub(crate) fn answer(query: TradeQuery, _: &Options, _: &mut dyn Venue, _: &mut dyn Door) -> Result<Answer> {
    match query {}
}
