//! Questions about prices, markets and the ledger.

use astragal_rules::Result;
use clap::Subcommand;
use serde::Serialize;

use crate::grammar::Options;
use crate::plan::Door;
use crate::{Answer, Venue};

#[derive(Clone, Debug, Subcommand)]
pub enum TradeQuery {}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Quote {}

pub(crate) fn answer(query: TradeQuery, _: &Options, _: &mut dyn Venue, _: &mut dyn Door) -> Result<Answer> {
    match query {}
}
