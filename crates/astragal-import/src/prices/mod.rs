//! A price list as a house-rule file.

mod amount;
mod columns;
mod good;
mod spaced;

use std::collections::{HashMap, HashSet};

use astragal_dice::Ratio;
use astragal_rules::name::{counted, listed};
use astragal_rules::sheet::label;
use astragal_rules::{Result, Rules, ensure, fault};

use self::amount::{Coins, Decimal, Price};
use self::columns::{Columns, Finder, picks};
use crate::grid::{Grid, Row, delimited};
use crate::pattern::pattern;
use crate::scan::plain;
use crate::{decode, workbook};

const MOST_GOODS: usize = 5000;
/// The sort of goods in a list that has no categories.
const SUNDRIES: &str = "sundries";

/// The text of a house-rule file, and what there is to say about how it was read.
#[derive(Clone, Debug)]
pub struct PriceList {
    pub text: String,
    pub remarks: Vec<String>,
}

/// What the game master says of a list, where it leaves something open.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Each is `COIN`, for numbers with no mark, or `MARK=AMOUNT`.
    pub coins: Vec<String>,
    /// The columns to take prices from, by their heads or their numbers.
    pub columns: Vec<String>,
}

struct Reading<'a> {
    rules: &'a Rules,
    coins: Coins<'a>,
    /// What the game master says that a number with no mark is in.
    bare: Option<Ratio>,
    /// The coin that the last title gave them.
    titled: Option<String>,
    /// The sort of each good so far.
    names: HashMap<String, String>,
    sorts: Vec<String>,
    goods: Vec<String>,
    /// The pack's own items that the list gives another weight.
    items: Vec<String>,
    remarks: Vec<String>,
}

/// Reads CSV, a paste or a workbook.
pub fn price_list(file: &str, bytes: &[u8], hints: &Hints, rules: &Rules) -> Result<PriceList> {
    let mut reading = Reading {
        coins: Coins { economy: &rules.economy, given: Vec::new() },
        bare: None,
        titled: None,
        names: HashMap::new(),
        sorts: Vec::new(),
        goods: Vec::new(),
        items: Vec::new(),
        remarks: Vec::new(),
        rules,
    };
    for typed in &hints.coins {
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
    let mut unpicked: Vec<_> = hints.columns.iter().collect();
    let finder = Finder { coins: &reading.coins, chosen: &hints.columns };
    let grids = grids(file, bytes, &finder)?;
    for ((grid, tables), number) in grids.iter().zip(finder.tables(&grids)?).zip(1..) {
        if tables.is_empty() && !grid.rows.is_empty() && grids.len() > 1 {
            reading.remarks.push(format!("Sheet {number} has no column of prices, and is passed over."));
        }
        unpicked.retain(|typed| !tables.iter().any(|it| it.prices.iter().any(|at| picks(typed, it.head, *at))));
        reading.sheet(grid, &tables)?;
    }
    if let Some(typed) = unpicked.first() {
        return Err(fault!("{file} has no prices in a column \"{typed}\"; give --column a head, or a number from 1"));
    }
    let (Reading { sorts, goods, items, mut remarks, .. }, mut said) = (reading, HashSet::new());
    remarks.retain(|remark| said.insert(remark.clone()));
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

fn grids(file: &str, bytes: &[u8], finder: &Finder) -> Result<Vec<Grid>> {
    if workbook::is_workbook(bytes) {
        return workbook::sheets(file, bytes);
    }
    let text = decode(file, bytes)?;
    ensure!(!text.trim().is_empty(), "{file} is empty");
    Ok(vec![if spaced::is_spaced(&text)? { spaced::grid(&text, finder) } else { delimited(file, &text)? }])
}

/// The sort of goods that a heading names.
fn sort_in(heading: &str) -> Option<String> {
    let words = plain(heading.trim_start_matches('#'));
    (!pattern!(r"[\d=]|\b(?:prices?|costs?)\b").is_match(&words)).then_some(())?;
    Some(label(words.trim()).ok()?.as_str().to_lowercase())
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
    fn sheet(&mut self, grid: &Grid, tables: &[Columns]) -> Result<()> {
        let extent = |table: &Columns| Some((table.head.or(table.rows.first())?.number, table.rows.last()?.number));
        let mut extents: Vec<_> = tables.iter().filter_map(extent).collect();
        extents.dedup();
        let is_read = |row: &Row| {
            extents.iter().any(|(first, last)| (first..=last).contains(&&row.number))
                || tables.iter().any(|table| table.title.is_some_and(|title| title.number == row.number))
        };
        if !extents.is_empty() && !grid.rows.iter().all(is_read) {
            let rows = listed(extents.iter().map(|(first, last)| format!("{first} to {last}")));
            self.remarks.push(format!("The list is rows {rows}; the rest is passed over."));
        }
        // A note at the foot speaks for all that is above it.
        self.titled = grid.rows.last().and_then(|row| self.coin_titled(row));
        let mut above = grid.rows.iter().peekable();
        for table in tables {
            let Some((first, _)) = extent(table) else { continue };
            while let Some(row) = above.next_if(|row| row.number < first) {
                self.titled = self.coin_titled(row).or(self.titled.take());
            }
            // The title of a file is no category, but that of one table among several is.
            let title = table.title.and_then(|row| row.filled().next());
            let sort = title.filter(|title| extents.len() > 1 || title.starts_with("##")).and_then(sort_in);
            self.table(grid, table, sort.unwrap_or(SUNDRIES.to_owned()))?;
        }
        Ok(())
    }

    /// The coin that a row of words by themselves gives to the prices.
    fn coin_titled(&self, row: &Row) -> Option<String> {
        let words = row.filled().collect::<Vec<_>>();
        // `Ring (gold)` with no price is a good.
        let is_title = |words: &str| {
            row.cells.len() == 1 || row.number == 1 || !words.ends_with(')') || pattern!("price|cost").is_match(words)
        };
        if let [words] = words[..] { self.coins.titled(words).filter(|_| is_title(words)) } else { None }
    }

    fn table(&mut self, grid: &Grid, columns: &Columns, mut sort: String) -> Result<()> {
        ensure!(self.goods.len() + columns.rows.len() <= MOST_GOODS, "a price list may have at most {MOST_GOODS} rows");
        let figures = || columns.prices.iter().chain(&columns.enc);
        let cells = columns.rows.iter().flat_map(|row| figures().map(|at| row.cell(*at)));
        let decimal = Decimal::shown_by(cells, grid.has_decimal_commas());
        let mut style = Style { decimal, bare: self.coins_of(columns)?, columns };
        let Some(head) = columns.head.or(columns.rows.first()) else { return Ok(()) };
        // A few words on a row by themselves head the goods below.
        let is_heading = |row: &Row| {
            row.cells.iter().skip(1).all(String::is_empty)
                && !row.cells[0].contains(char::is_numeric)
                && row.cells[0].len() < 30
                && (row.cells.len() == 1 || columns.name > 0)
        };
        let goods: Vec<_> =
            columns.rows.iter().filter(|row| !is_heading(row) && self.coin_titled(row).is_none()).collect();
        let mut lined_up = grid.aligned(head, goods, &mut self.remarks).into_iter().peekable();
        for row in columns.rows {
            if let Some(coin) = self.coin_titled(row) {
                self.titled = Some(coin);
                style.bare = self.coins_of(columns)?;
            }
            let is_good = lined_up.next_if(|next| next.number == row.number).is_some();
            if columns.head.is_some_and(|head| head.cells == row.cells) {
                continue;
            }
            let heading = if is_good { columns.sort } else { Some(0).filter(|_| is_heading(row)) };
            sort = heading.and_then(|at| sort_in(row.cell(at))).unwrap_or(sort);
            if is_good
                && columns.span.clone().any(|at| !row.cell(at).is_empty())
                && let Err(fault) = self.good(row, &sort, &style)
            {
                let name = Some(row.cell(columns.name)).filter(|it| !it.is_empty()).unwrap_or(row.cell(0));
                self.remarks.push(format!("Row {} (\"{name:.40}\") is left out: {fault}.", row.number));
            }
        }
        Ok(())
    }

    fn coins_of(&mut self, columns: &Columns) -> Result<Vec<Ratio>> {
        columns.prices.iter().map(|at| self.coin_of(columns, *at)).collect()
    }

    /// The worth of the coin that a column's bare numbers are in.
    fn coin_of(&mut self, columns: &Columns, at: usize) -> Result<Ratio> {
        let economy = &self.rules.economy;
        let has_bare = columns.rows.iter().any(|row| pattern!(r"^[\d., +-]+$").is_match(amount::rate(row.cell(at)).0));
        let headed = columns.head.and_then(|head| self.coins.named_in(head.cell(at)));
        let titled = self.titled.clone().filter(|_| headed.is_none() && has_bare && self.bare.is_none());
        self.remarks
            .extend(titled.iter().map(|words| format!("A title gives the coin as {words}; --coin gives another.")));
        let named = headed.or(titled);
        let known = named.as_ref().and_then(|words| self.coins.among(words));
        match (if columns.prices.len() > 1 { known } else { self.bare.or(known) }, named) {
            (Some(worth), _) => return Ok(worth),
            (_, Some(words)) => {
                let coins = listed(economy.coins.names());
                return Err(fault!(
                    "the prices are in {words}, and the rules have {coins}; say what one is worth with \
                     --coin \"{words}=AMOUNT\""
                ));
            }
            _ if has_bare => {
                self.remarks
                    .push(format!("The list names no coin, so 1 is 1 {}; --coin gives another.", economy.unit.0));
            }
            _ => {}
        }
        Ok(economy.value_of(economy.unit.0).into())
    }
}
