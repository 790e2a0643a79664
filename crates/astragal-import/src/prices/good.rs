//! One row of a price list as a row of the rules.

use astragal_dice::Ratio;
use astragal_rules::amount::Quantity;
use astragal_rules::gear::Possession;
use astragal_rules::name::folded;
use astragal_rules::sheet::label;
use astragal_rules::{Name, Result, ensure, fault};
use serde_json::{Map, Value, json};

use super::amount::{Decimal, Price, rate};
use super::{Reading, Style, one_line};
use crate::grid::Row;
use crate::out::pair;
use crate::pattern::pattern;
use crate::scan::plain;

impl Reading<'_> {
    /// What a good is called, with the count or the period that its price is for, and apart from any namesake.
    fn name(&self, printed: &str, per: Option<&str>, sort: &str) -> Result<(Name, bool)> {
        ensure!(!pattern!(r";\d+$").is_match(printed), "its cells could be parted two ways; give the list a head");
        // `Spike x3` would be read as three spikes, at the price of three sets.
        let name = match Possession::counted(printed) {
            Ok((Some(count), rest)) => format!("{} ({count})", rest.trim_end_matches([',', ' ', '-'])),
            _ => printed.to_owned(),
        };
        let name = match per {
            Some(count) if count.starts_with(char::is_numeric) => format!("{name} ({count})"),
            Some(period) => format!("{name} (per {period})"),
            None => name,
        };
        let is_namesake = self.names.get(&folded(&name)).is_some_and(|other| other != sort);
        let name = label(&if is_namesake { format!("{name} ({sort})") } else { name })?;
        ensure!(!self.names.contains_key(&folded(name.as_str())), "a good of that name is above it");
        Ok((name, is_namesake))
    }

    pub(super) fn good(&mut self, row: &Row, sort: &str, Style { columns, decimal, bare }: &Style) -> Result<()> {
        let (rules, economy) = (self.rules, &self.rules.economy);
        let cell = |at: usize| {
            row.cells.get(at).map(|cell| one_line(&plain(cell))).filter(|it| !matches!(it.as_str(), "" | "-"))
        };
        let name = cell(columns.name).ok_or_else(|| fault!("it names no good"))?;
        let filled: Vec<_> =
            columns.prices.iter().zip(bare).filter_map(|(at, bare)| Some((cell(*at)?, *bare))).collect();
        let (first, _) = filled.first().ok_or_else(|| fault!("it has no price"))?;
        let printed = filled.iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join(" and ");
        let part =
            |(text, bare): &(String, Ratio)| Ok((Price::read(rate(text).0, *decimal, *bare, &self.coins)?, *bare));
        let price = Price::joined(filled.iter().map(part).collect::<Result<_>>()?)
            .ok_or_else(|| fault!("{printed} are neither one price nor the parts of one; choose with --column"))?;
        let (name, is_namesake) = self.name(&name, rate(first).1, sort)?;
        let told = |amount: Ratio| {
            Some(economy.told(amount.ceil()))
                .filter(|it| economy.amount(it).is_ok())
                .ok_or_else(|| fault!("{printed} is too much"))
        };
        let old = economy.goods.spelt(name.as_str()).map(|name| &economy.goods[name]);
        let mut good = Map::new();
        good.extend(old.is_none().then(|| ("sort".to_owned(), json!(sort))));
        good.insert("price".to_owned(), told(price.least)?.into());
        // `false` takes out what the pack's row has and the list's does not.
        let most = price.most.map(told).transpose()?.map(Value::from);
        good.extend(
            most.or(old.and_then(|it| it.up_to.as_ref()).map(|_| json!(false))).map(|it| ("up_to".to_owned(), it)),
        );
        good.extend(
            (price.or_more || old.is_some_and(|it| it.or_more)).then(|| ("or_more".to_owned(), json!(price.or_more))),
        );
        self.names.insert(folded(name.as_str()), sort.to_owned());
        if is_namesake {
            self.remarks
                .push(format!("Row {} has the name of a good above it, so it is called \"{name}\".", row.number));
        }
        if price.is_short || price.least != price.least.ceil().into() {
            let most = price.most.map(|most| format!(" to {}", economy.told(most.ceil()))).unwrap_or_default();
            self.remarks.push(format!(
                "Row {} (\"{name}\"): {printed} is taken as {}{most}.",
                row.number,
                told(price.least)?
            ));
        }

        let mut words = Vec::new();
        for (column, text) in columns
            .span
            .clone()
            .filter(|it| *it != columns.name && !columns.prices.contains(it))
            .filter_map(|it| Some((it, cell(it)?)))
        {
            let rarity = pattern!(r"\b(very rare|rare|uncom(?:mon)?|common)\b\.?\)?$").captures(&text);
            let rarity = rarity.and_then(|found| economy.rarities.find("rarity", &found[1]).ok());
            let is_lead =
                pattern!(r"^\d+ (?:day|week|month|year)s?$").is_match(&text) && rules.units.parse(&text).is_ok();
            good.extend(rarity.map(|rarity| ("rarity".to_owned(), json!(rarity))));
            if Some(column) == columns.enc {
                match weight(&text, *decimal) {
                    Some(enc) => {
                        let differs = rules.gear.spelt(name.as_str()).filter(|item| rules.gear.item(*item).enc != enc);
                        self.items.extend(differs.map(|item| pair((&item.to_string(), &json!({ "enc": enc })))));
                        good.insert("enc".to_owned(), json!(enc));
                        continue;
                    }
                    None => self.remarks.push(format!("Row {} (\"{name}\"): \"{text}\" is not a weight.", row.number)),
                }
            }
            if is_lead {
                good.insert("lead".to_owned(), text.into());
            } else if !rarity.is_some_and(|rarity| rarity.is(&text)) && !text.eq_ignore_ascii_case(sort) {
                let head = columns.head.and_then(|head| head.cells.get(column)).filter(|head| !head.is_empty());
                words.push(head.map_or(text.clone(), |head| format!("{}: {text}", one_line(head))));
            }
        }
        let new_sort = pair((&sort.to_owned(), &json!({})));
        if old.is_none() && economy.sorts.spelt(sort).is_none() && !self.sorts.contains(&new_sort) {
            self.sorts.push(new_sort);
        }
        let comment = if words.is_empty() { String::new() } else { format!(" # {}", words.join("; ")) };
        self.goods.push(pair((&name.to_string(), &good.into())) + &comment);
        Ok(())
    }
}

/// `(4)` is the ENC of a thing of which four make one.
fn weight(text: &str, decimal: Decimal) -> Option<Quantity> {
    let share = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).map(|count| format!("1/{count}"));
    decimal.number(share.as_deref().unwrap_or(text)).ok()?.to_string().parse().ok()
}
