//! Coins, purses and making change. An amount of money is a whole number of the smallest coin.

use std::cmp::Reverse;
use std::fmt;
use std::num::NonZeroU32;

use astragal_dice::Ratio;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::Economy;
use crate::amount::measures;
use crate::formula::ratio;
use crate::name::{either, find};
use crate::schema::single;
use crate::table::row_name;
use crate::{Name, Result, Table, ensure, fault};

/// The most coins of one kind in a purse, and the most that anything may cost in the smallest.
pub const MOST_COINS: i64 = 1_000_000_000_000;

/// How many of each coin someone has.
pub type Purse = Table<i64>;

row_name!(CoinName, "@economy.coins");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Coin {
    /// What the coin is worth, in the smallest coin.
    pub worth: NonZeroU32,
    /// What is written after a number of the coin.
    pub mark: Name,
    /// The coin's other names.
    #[serde(default)]
    pub also: Vec<Name>,
}

/// A pack's amount of money: a number of the usual coin, or words such as `"5 s"`.
#[derive(Clone, Debug)]
pub enum Sum {
    Units(i64),
    Written(String),
}

single!(Sum, "money", ["number", "string"]);

impl<'de> Deserialize<'de> for Sum {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Money;

        impl de::Visitor<'_> for Money {
            type Value = Sum;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an amount of money")
            }

            fn visit_i64<E: de::Error>(self, units: i64) -> Result<Sum, E> {
                Ok(if units < 0 { Sum::Written(units.to_string()) } else { Sum::Units(units) })
            }

            fn visit_f64<E: de::Error>(self, units: f64) -> Result<Sum, E> {
                Ok(Sum::Written(units.to_string()))
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Sum, E> {
                Ok(Sum::Written(text.to_owned()))
            }
        }

        deserializer.deserialize_any(Money)
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Units(units) => units.fmt(f),
            Self::Written(text) => text.fmt(f),
        }
    }
}

impl Economy {
    pub fn value_of(&self, coin: Name) -> i64 {
        self.coins[coin].worth.get().into()
    }

    /// Each coin that is worth no more than `most`, with its worth, from the largest down.
    fn coins_up_to(&self, most: i64) -> Vec<(Name, i64)> {
        let mut coins: Vec<_> = self.coins.names().map(|coin| (coin, self.value_of(coin))).collect();
        coins.retain(|(_, worth)| *worth <= most);
        coins.sort_by_key(|(_, worth)| Reverse(*worth));
        coins
    }

    pub fn coin(&self, typed: &str) -> Result<Name> {
        let spellings = || {
            self.coins.iter().flat_map(|(name, coin)| {
                [name, coin.mark].into_iter().chain(coin.also.iter().copied()).map(move |word| (word.as_str(), name))
            })
        };
        let singular = typed.strip_suffix(['s', 'S']).filter(|stem| stem.len() > 1).unwrap_or(typed);
        find("coin", singular, spellings())
    }

    /// Each number in `3 W 12 L`, with its coin.
    fn counts(&self, text: &str) -> Result<Vec<(Ratio, Name)>> {
        let count = |(number, typed): (Ratio, &str)| {
            ensure!(!typed.is_empty(), "\"{text}\" needs a coin: {}", either(self.coins.rows().map(|coin| coin.mark)));
            Ok((number, self.coin(typed)?))
        };
        measures(text)?.into_iter().filter(|(number, _)| *number != ratio(0)).map(count).collect()
    }

    /// Reads `3 W 12 L` as the coins that it names.
    pub fn purse(&self, text: &str) -> Result<Purse> {
        let mut purse = Purse::new();
        for (number, coin) in self.counts(text)? {
            ensure!(number == ratio(number.floor()), "a purse holds whole coins, not {number} {coin}");
            self.put(&mut purse, &[(coin, number.floor())].into_iter().collect())?;
        }
        Ok(purse)
    }

    /// Reads `3 W 12 L` or `1.5 L` as an amount.
    pub fn amount(&self, text: &str) -> Result<i64> {
        let worth = |(number, coin)| number * ratio(self.value_of(coin));
        let total = self.counts(text)?.into_iter().map(worth).fold(ratio(0), |sum, part| sum + part);
        ensure!(total == ratio(total.floor()), "no coins make exactly {text}; the smallest is {}", self.told(1));
        self.within_limit(total.floor())
    }

    pub(super) fn within_limit(&self, amount: i64) -> Result<i64> {
        ensure!(amount <= MOST_COINS, "that is past the limit of {}", self.told(MOST_COINS));
        Ok(amount)
    }

    pub(super) fn read_sum(&self, sum: &Sum) -> Result<i64> {
        match sum {
            Sum::Units(units) => Ok(units * self.value_of(self.unit.0)),
            Sum::Written(text) if text.trim().parse::<f64>().is_ok() => self.amount(&format!("{text} {}", self.unit.0)),
            Sum::Written(text) => self.amount(text),
        }
    }

    /// One of the pack's amounts, all of which were read when it was loaded.
    pub fn sum(&self, sum: &Sum) -> i64 {
        self.read_sum(sum).unwrap_or(0)
    }

    /// What is wrong with any of the amounts in the row at `path`.
    pub(super) fn sums_flaw<'a>(
        &self,
        path: fmt::Arguments,
        sums: impl IntoIterator<Item = &'a Sum>,
    ) -> Option<crate::rules::Flaw> {
        let fault = sums.into_iter().find_map(|sum| self.read_sum(sum).err())?;
        Some((format!("economy.{path}"), format!("has a bad amount: {fault}")))
    }

    pub fn worth(&self, purse: &Purse) -> i64 {
        purse.iter().map(|(coin, count)| count * self.value_of(coin)).fold(0, i64::saturating_add)
    }

    /// "3 W 12 L"
    pub fn words(&self, purse: &Purse) -> String {
        let held = self.coins.iter().filter_map(|(name, coin)| Some(format!("{} {}", purse.get(name)?, coin.mark)));
        held.collect::<Vec<_>>().join(" ")
    }

    /// The fewest coins that make an amount, with none larger than `largest`.
    pub fn count_out(&self, mut amount: i64, largest: Name) -> Purse {
        let share = |(coin, worth): (Name, i64)| {
            let count = amount / worth;
            amount %= worth;
            (count > 0).then_some((coin, count))
        };
        self.coins_up_to(self.value_of(largest)).into_iter().filter_map(share).collect()
    }

    /// An amount as prices are told: "72 L 3 C".
    pub fn told(&self, amount: i64) -> String {
        match amount {
            0 => format!("0 {}", self.coins[self.unit.0].mark),
            ..0 => format!("-{}", self.told(amount.saturating_neg())),
            _ => self.words(&self.count_out(amount, self.unit.0)),
        }
    }

    /// Puts coins in a purse.
    pub fn put(&self, purse: &mut Purse, coins: &Purse) -> Result<()> {
        for (coin, more) in coins.iter() {
            let count = more.saturating_add(purse.get(coin).copied().unwrap_or(0));
            ensure!(count <= MOST_COINS, "{count} {coin} is past the limit of {MOST_COINS} coins");
            purse.insert(coin, count);
        }
        Ok(())
    }

    /// Takes exactly these coins out of a purse.
    pub fn take_out(&self, purse: &mut Purse, coins: &Purse) -> Result<()> {
        for (coin, count) in coins.iter() {
            let (has, mark) = (purse.get(coin).copied().unwrap_or(0), self.coins[coin].mark);
            match has - count {
                ..0 => return Err(fault!("{} {mark} short of {count} {mark} in that coin", count - has)),
                0 => purse.remove(coin),
                left => purse.insert(coin, left),
            }
        }
        Ok(())
    }

    /// The fewest of a purse's coins that will pay an amount, and the change from them. A larger coin is broken only
    /// when all the smaller ones together would not do. The purse must be worth enough.
    pub fn tender(&self, purse: &Purse, amount: i64) -> (Purse, Purse) {
        let (mut handed, mut owed, mut smaller) = (Purse::new(), amount, self.worth(purse));
        for (coin, worth) in self.coins_up_to(i64::MAX) {
            let has = purse.get(coin).copied().unwrap_or(0);
            smaller -= has * worth;
            let whole = has.min(owed / worth);
            let count = whole + i64::from(owed - whole * worth > smaller);
            owed -= count * worth;
            if count > 0 {
                handed.insert(coin, count);
            }
            if owed <= 0 {
                return (handed, self.count_out(-owed, coin));
            }
        }
        (handed, Purse::new())
    }

    /// Deals coins into equal shares. What will not go round is changed for smaller coins, and the last few of the
    /// smallest go to the first shares.
    pub fn shares(&self, coins: &Purse, ways: usize) -> Vec<Purse> {
        let (mut each, mut over) = (Purse::new(), 0);
        let ladder = self.coins_up_to(i64::MAX);
        for &(coin, worth) in &ladder {
            over += coins.get(coin).copied().unwrap_or(0) * worth;
            each.insert(coin, over / worth / ways as i64);
            over -= each[coin] * worth * ways as i64;
        }
        let smallest = ladder.last().map(|(coin, _)| *coin);
        let share = |at: usize| {
            let odd = |coin| i64::from(Some(coin) == smallest && (at as i64) < over);
            each.iter().map(|(coin, count)| (coin, count + odd(coin))).filter(|(_, count)| *count > 0).collect()
        };
        (0..ways).map(share).collect()
    }
}
