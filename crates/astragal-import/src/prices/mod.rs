//! A price list as a house-rule file.

mod amount;
mod columns;

use std::collections::HashSet;

use astragal_dice::Ratio;
use astragal_rules::amount::Quantity;
use astragal_rules::gear::Possession;
use astragal_rules::name::{counted, folded, listed};
use astragal_rules::sheet::label;
use astragal_rules::{Result, Rules, ensure, fault};
use serde_json::{Map, Value, json};

use self::amount::{Coins, Decimal, Price};
use self::columns::{Columns, coin_in};
use crate::grid::{Grid, Row, grids};
use crate::out::pair;
use crate::pattern::pattern;
use crate::scan::plain;

const MOST_GOODS: usize = 5000;
/// The sort of goods in a list that has no categories.
const SUNDRIES: &str = "sundries";

/// The text of a house-rule file, and what there is to say about how it was read.
#[derive(Clone, Debug)]
pub struct PriceList {
    pub text: String,
    pub remarks: Vec<String>,
}

struct Reading<'a> {
    rules: &'a Rules,
    coins: Coins<'a>,
    /// What the game master says that a number with no mark is in.
    bare: Option<Ratio>,
    names: HashSet<String>,
    sorts: Vec<String>,
    goods: Vec<String>,
    /// The pack's own items that the list gives another weight.
    items: Vec<String>,
    remarks: Vec<String>,
}

/// Reads CSV, a paste or a workbook. Each of `coins` is `COIN`, for numbers with no mark, or `MARK=AMOUNT`.
pub fn price_list(file: &str, bytes: &[u8], coins: &[String], rules: &Rules) -> Result<PriceList> {
    let mut reading = Reading {
        coins: Coins { economy: &rules.economy, given: Vec::new() },
        bare: None,
        names: HashSet::new(),
        sorts: Vec::new(),
        goods: Vec::new(),
        items: Vec::new(),
        remarks: Vec::new(),
        rules,
    };
    for typed in coins {
        let (mark, worth) =
            typed.split_once('=').map_or((None, typed.trim()), |(mark, worth)| (Some(mark), worth.trim()));
        let worth = if worth.starts_with(char::is_alphabetic) { format!("1 {worth}") } else { worth.to_owned() };
        let unit = rules.economy.value_of(rules.economy.unit.0).into();
        let worth = Price::read(&worth, Decimal::Point, unit, &reading.coins)
            .map_err(|it| fault!("in --coin {typed}, {it}"))?;
        match mark {
            Some(mark) => reading.coins.given.push((mark.trim().to_owned(), worth.least)),
            None => reading.bare = Some(worth.least),
        }
    }
    for grid in grids(file, bytes)? {
        Columns::find(&grid.rows).map_or(Ok(()), |columns| reading.table(&grid, &columns))?;
    }
    let Reading { sorts, goods, items, mut remarks, .. } = reading;
    ensure!(
        !goods.is_empty(),
        "{file} has no prices that can be read. {}A list needs a column of names and one headed Cost or Price; for \
         characters, use `add`",
        remarks.iter().take(3).map(|remark| format!("{remark} ")).collect::<String>()
    );
    let mut text: String = remarks
        .iter()
        .filter(|remark| remark.starts_with("Row"))
        .map(|remark| format!("# {}\n", one_line(remark)))
        .collect();
    for (table, rows) in [("economy.sorts", &sorts), ("economy.goods", &goods), ("gear.items", &items)] {
        text.extend((!rows.is_empty()).then(|| format!("\n[{table}]\n{}\n", rows.join("\n"))));
    }
    remarks.insert(0, format!("Read {}.", counted(goods.len() as i64, "price")));
    Ok(PriceList { text: text.trim_start().to_owned(), remarks })
}

fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A table's own way of writing.
struct Style<'c> {
    columns: &'c Columns<'c>,
    decimal: Decimal,
    /// For each column of prices, the worth of its coin.
    bare: Vec<Ratio>,
}

impl Reading<'_> {
    fn table(&mut self, grid: &Grid, columns: &Columns) -> Result<()> {
        ensure!(self.goods.len() + columns.rows.len() <= MOST_GOODS, "a price list may have at most {MOST_GOODS} rows");
        let figures = || columns.prices.iter().chain(&columns.enc);
        let cells = columns.rows.iter().flat_map(|row| figures().filter_map(|at| Some(row.cells.get(*at)?.as_str())));
        let style = Style {
            decimal: Decimal::shown_by(cells, grid.has_decimal_commas()),
            bare: columns.prices.iter().map(|at| self.coin_of(columns, *at)).collect::<Result<_>>()?,
            columns,
        };
        let (Some(first), Some(last)) = (columns.rows.first(), columns.rows.last()) else { return Ok(()) };
        let head = columns.head.unwrap_or(first);
        if grid.rows.iter().any(|row| !(head.number..=last.number).contains(&row.number)) {
            self.remarks.push(format!("The list is rows {} to {}; the rest is passed over.", head.number, last.number));
        }
        // A few words on a row by themselves head the goods below.
        let is_heading = |row: &Row| {
            row.cells.iter().skip(1).all(String::is_empty)
                && !row.cells[0].contains(char::is_numeric)
                && row.cells[0].len() < 30
                && (row.cells.len() == 1 || columns.name > 0)
        };
        let lined_up = grid.aligned(head, columns.rows.iter().filter(|row| !is_heading(row)), &mut self.remarks);
        let (mut lined_up, mut sort) = (lined_up.into_iter().peekable(), SUNDRIES.to_owned());
        for row in columns.rows {
            let is_good = lined_up.next_if(|next| next.number == row.number).is_some();
            let heading = if is_good {
                columns.sort.and_then(|at| row.cells.get(at))
            } else {
                row.cells.first().filter(|_| is_heading(row))
            };
            let heading = heading.filter(|it| !pattern!(r"[\d=]").is_match(it)).and_then(|it| label(&plain(it)).ok());
            sort = heading.map_or(sort, |name| name.as_str().to_lowercase());
            if is_good
                && columns.head.is_none_or(|head| head.cells != row.cells)
                && let Err(fault) = self.good(row, &sort, &style)
            {
                let name = row.cells.get(columns.name).filter(|it| !it.is_empty()).unwrap_or(&row.cells[0]);
                self.remarks.push(format!("Row {} (\"{name:.40}\") is left out: {fault}.", row.number));
            }
        }
        Ok(())
    }

    /// The worth of the coin that a column's bare numbers are in.
    fn coin_of(&mut self, columns: &Columns, at: usize) -> Result<Ratio> {
        let economy = &self.rules.economy;
        let named = columns.head.and_then(|head| coin_in(&head.cells[at]));
        let known = named
            .as_ref()
            .and_then(|words| self.coins.worth(words).or_else(|| words.split(' ').find_map(|it| self.coins.worth(it))));
        let is_bare = |row: &Row| row.cells.get(at).is_some_and(|cell| pattern!(r"^[\d., +-]+$").is_match(cell));
        match (if columns.prices.len() > 1 { known.or(self.bare) } else { self.bare.or(known) }, named) {
            (Some(worth), _) => return Ok(worth),
            (_, Some(words)) => {
                let coins = listed(economy.coins.names());
                return Err(fault!(
                    "the prices are in {words}, and the rules have {coins}; say what one is worth with --coin"
                ));
            }
            _ if columns.rows.iter().any(is_bare) => {
                self.remarks
                    .push(format!("The list names no coin, so 1 is 1 {}; --coin gives another.", economy.unit.0));
            }
            _ => {}
        }
        Ok(economy.value_of(economy.unit.0).into())
    }

    fn good(&mut self, row: &Row, sort: &str, Style { columns, decimal, bare }: &Style) -> Result<()> {
        let (rules, economy) = (self.rules, &self.rules.economy);
        let cell = |at: usize| {
            row.cells.get(at).map(|cell| one_line(&plain(cell))).filter(|it| !matches!(it.as_str(), "" | "-"))
        };
        let name = label(&cell(columns.name).ok_or_else(|| fault!("it names no good"))?)?;
        ensure!(
            !pattern!(r";\d+$").is_match(name.as_str()),
            "its cells could be parted two ways; give the list a head"
        );
        // `Spike x3` would be read as three spikes, at the price of three sets.
        let name = match Possession::counted(name.as_str()) {
            Ok((Some(count), rest)) => label(&format!("{} ({count})", rest.trim_end_matches([',', ' ', '-'])))?,
            _ => name,
        };
        let (at, printed, bare) = (columns.prices.iter().zip(bare))
            .find_map(|(at, bare)| Some((*at, cell(*at)?, *bare)))
            .ok_or_else(|| fault!("it has no price"))?;
        let price = Price::read(&printed, *decimal, bare, &self.coins)?;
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
        ensure!(self.names.insert(folded(name.as_str())), "a good of that name is above it");
        if price.is_short || price.least != price.least.ceil().into() {
            let most = price.most.map(|most| format!(" to {}", economy.told(most.ceil()))).unwrap_or_default();
            self.remarks.push(format!(
                "Row {} (\"{name}\"): {printed} is taken as {}{most}.",
                row.number,
                told(price.least)?
            ));
        }

        let mut words = Vec::new();
        for (column, text) in
            (0..row.cells.len()).filter(|it| ![columns.name, at].contains(it)).filter_map(|it| Some((it, cell(it)?)))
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
