//! Working a price out, step by step. It stays exact until the end, and is rounded once.

use astragal_dice::Ratio;

use super::{Economy, Place, Tags, Ware};
use crate::formula::ratio;
use crate::{Result, Rules, ensure, fault};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dealing {
    Buying,
    Selling,
}

#[derive(Clone, Debug)]
pub struct Price {
    /// In the smallest coin.
    pub exact: Ratio,
    pub steps: Vec<String>,
}

impl Price {
    /// The first step: "Broadsword 60 L".
    pub fn new(what: impl std::fmt::Display, exact: Ratio, economy: &Economy) -> Self {
        let step = format!("{what} {}", economy.exactly(exact));
        let mut letters = step.chars();
        Self { exact, steps: vec![letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()] }
    }

    pub fn times(&mut self, factor: Ratio, why: impl std::fmt::Display) {
        if factor != ratio(1) {
            self.exact = self.exact * factor;
            self.steps.push(format!("x{factor} {why}"));
        }
    }

    pub fn plus(&mut self, more: Ratio, why: impl std::fmt::Display, economy: &Economy) {
        let (word, size) = if more < ratio(0) { ("less", -more) } else { ("plus", more) };
        self.exact = self.exact + more;
        self.steps.push(format!("{word} {} {why}", economy.exactly(size)));
    }

    /// The amount, rounded against the buyer or seller to a coin that the place takes, and its working in words.
    pub fn settle(&self, dealing: Dealing, place: Place, economy: &Economy) -> Result<(i64, String)> {
        let coin = economy.coin_at(place);
        let least = coin.map_or(1, |coin| economy.value_of(coin));
        let (coins, way) = match dealing {
            Dealing::Buying => ((self.exact / ratio(least)).ceil(), "up"),
            Dealing::Selling => ((self.exact / ratio(least)).floor(), "down"),
        };
        let amount = economy.within_limit(coins.max(0).saturating_mul(least))?;
        let rounded = (ratio(amount) != self.exact).then(|| match coin {
            Some(coin) => format!("rounded {way} to a whole {coin}"),
            None => format!("rounded {way}"),
        });
        let steps: Vec<_> = self.steps.iter().cloned().chain(rounded).collect();
        let total = if steps.len() > 1 { format!(" = {}", economy.told(amount)) } else { String::new() };
        Ok((amount, steps.join(", ") + &total))
    }
}

impl Economy {
    /// An amount that may have a part of the smallest coin in it.
    fn exactly(&self, amount: Ratio) -> String {
        match amount == ratio(amount.floor()) {
            true => self.told(amount.floor()),
            false => format!("{} {}", amount / ratio(self.value_of(self.unit.0)), self.coins[self.unit.0].mark),
        }
    }

    /// What cutting a ware to a size multiplies its price and its metal by.
    pub fn fitting(&self, size: Option<i32>) -> Ratio {
        let sizing = self.sizing.as_ref().zip(size);
        sizing.map_or(ratio(1), |(sizing, size)| sizing.times.exact(&[ratio(size)], |_| 0))
    }

    /// Armour that has been made over for a beast comes in one size.
    pub fn is_fitted(&self, ware: &Ware) -> bool {
        let made_over = ware.qualities.iter().any(|quality| self.qualities[*quality].worn_as.is_some());
        self.sizing.is_some() && !made_over && ware.listing(self).is_some_and(|good| self.sorts[good.sort.0].fitted)
    }
}

impl Ware {
    /// What one costs to buy at a place.
    pub fn price(&self, place: Place, rules: &Rules) -> Result<Price> {
        let (economy, Tags { size, worth, .. }) = (&rules.economy, self.tags);
        let name = self.good.or(self.item).unwrap_or_else(|| self.name(economy));
        let listed = self.listing(economy).map(|good| economy.listed(good));
        let base =
            worth.or(listed).ok_or_else(|| fault!("the list has no price for the {name}; give one with --price"))?;
        if let Some(good) = self.listing(economy).filter(|good| !good.or_more || base < economy.listed(good)) {
            let range = economy.listed(good)..=good.up_to.as_ref().map_or(economy.listed(good), |it| economy.sum(it));
            ensure!(range.contains(&base), "the {name} is worth {}; --price overrules that", economy.range(good));
        }

        let (mut price, weight) = (Price::new(name, ratio(base), economy), self.plain_weight(rules));
        if let Some(metal) = self.metal {
            let ((usual, plain), row) = (economy.metals.nth(0), &economy.metals[metal]);
            price.plus(
                -price.exact.min(weight * ratio(economy.sum(&plain.worth))),
                format_args!("of {usual}"),
                economy,
            );
            price.times(row.working.map_or(ratio(1), |it| it.0), format_args!("to work {metal}"));
            price.plus(weight * ratio(economy.sum(&row.worth)), format_args!("of {metal}"), economy);
        }
        if let Some(enchanting) = economy.enchanting.as_ref().filter(|_| self.enchanted) {
            price.plus(weight * ratio(economy.sum(&enchanting.metal_price)), enchanting.says, economy);
        }
        if let Some((sizing, size)) = economy.sizing.as_ref().zip(size) {
            price.times(economy.fitting(Some(size)), format_args!("for {} {size}", sizing.by));
        }
        for (hardship, why) in economy.hardships(self, place) {
            price.times(hardship.times.0, why);
        }
        for quality in &self.qualities {
            price.times(economy.qualities[*quality].times.0, quality);
        }
        Ok(price)
    }
}
