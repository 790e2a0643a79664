//! Finds the tables of prices in a file, and what each of their columns holds.

use std::ops::Range;

use astragal_rules::name::{either, folded, same};
use astragal_rules::{Result, ensure};

use super::amount::{Coins, is_price};
use crate::grid::{Grid, Row};
use crate::pattern::pattern;
use crate::scan::plain;

const MOST_TABLES: usize = 500;

pub struct Columns<'g> {
    /// The words by themselves above the head.
    pub title: Option<&'g Row>,
    /// None in a list that begins with its first good.
    pub head: Option<&'g Row>,
    pub rows: &'g [Row],
    /// Its own columns, where lists stand side by side.
    pub span: Range<usize>,
    pub name: usize,
    /// One, or one for each coin.
    pub prices: Vec<usize>,
    pub sort: Option<usize>,
    pub enc: Option<usize>,
}

/// What helps to tell a column of prices.
pub struct Finder<'a> {
    pub coins: &'a Coins<'a>,
    /// The game master's choice, by head or by number.
    pub chosen: &'a [String],
}

/// Whether the game master's words pick a column.
pub fn picks(typed: &str, head: Option<&Row>, at: usize) -> bool {
    match typed.trim().parse::<usize>() {
        Ok(number) => number == at + 1,
        Err(_) => head.is_some_and(|head| folded(head.cell(at)).contains(&folded(typed))),
    }
}

fn is_words(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && !is_price(cell)
}

fn count(rows: &[Row], at: usize, such: impl Fn(&str) -> bool) -> usize {
    rows.iter().filter(|row| such(row.cell(at))).count()
}

impl Finder<'_> {
    pub fn is_price_head(&self, cell: &str) -> bool {
        let text = plain(cell);
        let is_named = pattern!(r"\b(?:costs?|prices?|value|worth)\b").is_match(&text);
        let is_other = pattern!(r"\b(?:weight|wt|mass|length|volume|capacity)\b|armou?r value").is_match(&text);
        let is_short = cell.len() < 40 && !cell.contains(|c: char| c.is_ascii_digit() || c == '=');
        (is_short && !is_other && (is_named || self.coins.named_in(cell).is_some()))
            || (is_words(cell) && self.chosen.iter().any(|typed| same(typed, cell)))
    }

    fn is_head(&self, row: &Row) -> bool {
        row.filled().count() > 1
            && !row.cells.iter().any(|cell| is_price(cell))
            && (row.cells.iter().skip(1).any(|cell| self.is_price_head(cell))
                || pattern!(r"^(?:costs?|prices?)\b").is_match(&plain(row.cell(0))))
    }

    /// Every table that has a head.
    fn headed<'g>(&self, rows: &'g [Row]) -> Result<Vec<Columns<'g>>> {
        let mut heads: Vec<_> = (0..rows.len()).filter(|at| self.is_head(&rows[*at])).collect();
        // A head that is only repeated, as at the top of a page, begins no new table.
        heads.dedup_by_key(|at| &rows[*at].cells);
        // A good with no price is no title for the next table, unless it stands apart.
        let title = |head: usize| {
            let at = head.checked_sub(1)?;
            let is_apart = at == 0 || rows[at - 1].number + 1 < rows[at].number || rows[at].cells.len() == 1;
            (rows[at].filled().count() == 1 && is_apart).then_some(at)
        };
        let ends = heads.iter().skip(1).map(|next| title(*next).unwrap_or(*next)).chain([rows.len()]);
        let mut tables = Vec::new();
        for (&at, end) in heads.iter().zip(ends) {
            for span in self.spans(&rows[at]) {
                ensure!(tables.len() < MOST_TABLES, "a file may have at most {MOST_TABLES} tables of prices");
                let table = self.table(Some(&rows[at]), &rows[at + 1..end], span)?;
                tables.extend(table.map(|table| Columns { title: title(at).map(|at| &rows[at]), ..table }));
            }
        }
        Ok(tables)
    }

    /// The tables of each sheet. Only a file with no head at all may begin with its first good.
    pub fn tables<'g>(&self, grids: &'g [Grid]) -> Result<Vec<Vec<Columns<'g>>>> {
        let headed: Vec<_> = grids.iter().map(|grid| self.headed(&grid.rows)).collect::<Result<_>>()?;
        let headless = |Grid { rows, .. }: &'g Grid| {
            let Some(first) = rows.iter().position(|row| row.filled().count() > 1) else { return Ok(Vec::new()) };
            Ok(self.table(None, &rows[first..], 0..rows[first].cells.len())?.into_iter().collect())
        };
        if headed.iter().all(Vec::is_empty) { grids.iter().map(headless).collect() } else { Ok(headed) }
    }

    /// The columns of each list under a head. Where the head of the prices comes again, so does a list.
    fn spans(&self, head: &Row) -> Vec<Range<usize>> {
        let width = head.cells.len();
        let price = head.cells.iter().position(|cell| self.is_price_head(cell)).unwrap_or(0);
        let again = (price + 2..width).filter(|at| same(head.cell(*at), head.cell(price)));
        let lead = head.cells[..price].iter().filter(|cell| !cell.is_empty()).count();
        let starts: Vec<_> = std::iter::once(0).chain(again.map(|at| at - lead)).chain([width]).collect();
        starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    fn table<'g>(&self, head: Option<&'g Row>, rows: &'g [Row], span: Range<usize>) -> Result<Option<Columns<'g>>> {
        // Three lines of words together are the page going on.
        let end = rows.windows(3).position(|three| three.iter().all(|row| row.cells.len() == 1));
        let rows = &rows[..end.unwrap_or(rows.len())];
        let prices = self.prices(head, rows, span.clone())?;
        let headed = |pattern: &regex::Regex| {
            span.clone().find(|at| head.is_some_and(|it| pattern.is_match(plain(it.cell(*at)).trim())))
        };
        let Some(&first) = prices.first() else { return Ok(None) };
        let name = headed(pattern!(r"^(?:item |english )?name\b"))
            .or_else(|| headed(pattern!("^(?:items?|goods?|articles?|equipment|things?|weapons?|armou?r|wares?)$")))
            .or_else(|| {
                (span.start..first)
                    .rev()
                    .max_by_key(|at| count(rows, *at, is_words))
                    .filter(|at| count(rows, *at, is_words) > 0)
            });
        let is_unheaded =
            |at: &usize| head.is_none_or(|head| head.cell(*at).is_empty()) && count(rows, *at, is_words) > 0;
        let sort = headed(pattern!("^(?:category|type|kind|sort|class|group|section)$"));
        let enc = headed(pattern!(r"^(?:enc\b|encumbrance|things$|load$)"));
        Ok(name.map(|name| {
            let sort = sort.or((span.start..name).find(is_unheaded));
            Columns { title: None, head, rows, span, name, prices, sort, enc }
        }))
    }

    /// The column of prices, or one for each coin. It takes the game master to choose among others.
    fn prices(&self, head: Option<&Row>, rows: &[Row], span: Range<usize>) -> Result<Vec<usize>> {
        let priced: Vec<_> = span.clone().filter(|at| count(rows, *at, is_price) > 0).collect();
        let such = |test: &dyn Fn(usize) -> bool| {
            Some(priced.iter().copied().filter(|at| test(*at)).collect::<Vec<_>>()).filter(|all| !all.is_empty())
        };
        let goods = rows.iter().filter(|row| row.filled().count() > 1).count();
        let named = span.clone().find(|at| count(rows, *at, is_words) > 0).unwrap_or(span.end);
        let is_marked = |cell: &str| is_price(cell) && self.coins.among(&cell.replace(char::is_numeric, " ")).is_some();
        let usual = || match head {
            Some(head) => such(&|at| self.is_price_head(head.cell(at))),
            None => such(&|at| count(rows, at, is_marked) * 2 > goods)
                .or_else(|| such(&|at| at > named && count(rows, at, is_price) * 2 > goods)),
        };
        let exact = such(&|at| head.is_some_and(|head| self.chosen.iter().any(|typed| same(typed, head.cell(at)))));
        let chosen = exact.or_else(|| such(&|at| self.chosen.iter().any(|typed| picks(typed, head, at))));
        let prices = chosen.or_else(usual).unwrap_or_default();

        // Heads that differ only in their coins are of one price.
        let parted = |at: &usize| {
            let text = plain(head?.cell(*at));
            let coin = self.coins.named_in(&text)?;
            let rest = pattern!(r"\b(?:costs?|prices?|pieces?|in)\b|\W")
                .replace_all(&text.replace(&coin, ""), "")
                .to_lowercase();
            Some((folded(&coin), rest))
        };
        let parts: Option<Vec<_>> = prices.iter().map(parted).collect();
        let is_one = parts.is_some_and(|parts| parts.windows(2).all(|it| it[0].0 != it[1].0 && it[0].1 == it[1].1));
        let called = |at: &usize| head.map_or((at + 1).to_string(), |head| format!("\"{}\"", head.cell(*at)));
        ensure!(
            prices.len() < 2 || is_one,
            "the list at row {} has several columns that could be its prices; choose with --column {}",
            head.or(rows.first()).map_or(1, |row| row.number),
            either(prices.iter().map(called))
        );
        Ok(prices)
    }
}
