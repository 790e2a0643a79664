//! Questions about prices, markets and the ledger.

pub mod books;
mod ledger;
mod market;
pub(crate) mod offer;
mod quotation;

use astragal_rules::Result;
use clap::Subcommand;
use serde::Serialize;

pub use self::ledger::{Ledger, LedgerQuery, Posting};
pub(crate) use self::market::restocks;
pub use self::market::{Hunt, Market, MarketQuery, Stall, chance_of_finding};
pub use self::quotation::{PriceQuery, Quotation};
pub(crate) use self::quotation::{for_all, points_of};
use crate::grammar::Options;
use crate::plan::Door;
use crate::{Answer, Venue};

#[derive(Clone, Debug, Subcommand)]
pub enum TradeQuery {
    /// What any good or service costs, step by step: price broadsword --in prax --quality fine
    Price(Box<PriceQuery>),
    /// What is on offer where the party stands: market rope
    Market(MarketQuery),
    /// Where the money went: ledger Orsa --csv
    Ledger(LedgerQuery),
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Quote {
    Price(Quotation),
    Market(Market),
    Ledger(Ledger),
    Csv { csv: String },
}

pub(crate) fn answer(query: TradeQuery, _: &Options, venue: &mut dyn Venue, _: &mut dyn Door) -> Result<Answer> {
    let campaign = venue.campaign()?;
    let (rules, world) = (campaign.rules(), campaign.state()?.world);
    Ok(Answer::Trade(match query {
        TradeQuery::Price(query) => Quote::Price(Quotation::new(&query, world.books.place, rules)?),
        TradeQuery::Market(query) => Quote::Market(Market::new(&query, &world, rules)?),
        TradeQuery::Ledger(query) => match Ledger::new(&query, campaign, &world)? {
            ledger if query.csv => Quote::Csv { csv: ledger.csv(rules)? },
            ledger => Quote::Ledger(ledger),
        },
    }))
}
