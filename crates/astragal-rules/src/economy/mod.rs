//! Coins.

mod tab;

use serde::Deserialize;

pub use self::tab::{Tab, Trace};
use crate::amount::measures;
use crate::formula::ratio;
use crate::name::{either, find};
use crate::{Name, Result, Table, ensure};

/// The most coins of one kind in a purse.
pub const MOST_COINS: i64 = 1_000_000_000_000;

/// How many of each coin someone has.
pub type Purse = Table<i64>;

#[derive(Debug, Deserialize)]
pub struct Economy {
    pub coins: Table<Coin>,
}

#[derive(Debug, Deserialize)]
pub struct Coin {
    /// In the smallest coin.
    pub worth: std::num::NonZeroU32,
    pub mark: Name,
    #[serde(default)]
    pub also: Vec<Name>,
}

impl Economy {
    /// Reads `3 W 12 L` as the coins that it names.
    pub fn purse(&self, text: &str) -> Result<Purse> {
        let mut purse = Purse::new();
        for (number, typed) in measures(text)?.into_iter().filter(|(number, _)| *number != ratio(0)) {
            ensure!(!typed.is_empty(), "\"{text}\" needs a coin: {}", either(self.coins.rows().map(|coin| coin.mark)));
            let spellings = self.coins.iter().flat_map(|(name, coin)| {
                [name, coin.mark].into_iter().chain(coin.also.iter().copied()).map(move |word| (word.as_str(), name))
            });
            let singular = typed.strip_suffix(['s', 'S']).filter(|stem| stem.len() > 1).unwrap_or(typed);
            let coin = find("coin", singular, spellings)?;
            ensure!(number == ratio(number.floor()), "a purse holds whole coins, not {number} {typed}");
            let count = number.floor().saturating_add(purse.get(coin).copied().unwrap_or(0));
            ensure!(count <= MOST_COINS, "{number} {typed} is past the limit of {MOST_COINS} coins");
            purse.insert(coin, count);
        }
        Ok(purse)
    }

    /// In the smallest coin.
    pub fn worth(&self, purse: &Purse) -> i64 {
        purse.iter().map(|(coin, count)| count * i64::from(self.coins[coin].worth.get())).fold(0, i64::saturating_add)
    }

    /// "3 W 12 L"
    pub fn words(&self, purse: &Purse) -> String {
        let held = self.coins.iter().filter_map(|(name, coin)| Some(format!("{} {}", purse.get(name)?, coin.mark)));
        held.collect::<Vec<_>>().join(" ")
    }
}

impl Economy {
    pub(crate) fn flaw(&self, _: &crate::Rules) -> Option<crate::rules::Flaw> {
        None
    }
}

#[derive(Clone, Debug)]
pub enum Cue {}

impl<C: astragal_dice::chance::Chance, L: astragal_dice::chance::Log<crate::Note>> crate::Actor<'_, C, L> {
    pub(crate) fn take_trade(&mut self, cue: &Cue) -> crate::Outcome {
        match *cue {}
    }
}
