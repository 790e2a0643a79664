//! Finds the table of prices in a file, and what each of its columns holds.

use super::amount::is_price;
use crate::grid::Row;
use crate::pattern::pattern;
use crate::scan::plain;

pub struct Columns<'g> {
    /// None in a list that begins with its first good.
    pub head: Option<&'g Row>,
    pub rows: &'g [Row],
    pub name: usize,
    /// Each row's price is in the first of these that it fills.
    pub prices: Vec<usize>,
    pub sort: Option<usize>,
    pub enc: Option<usize>,
}

/// The words in the head of a column that name a coin, if any do.
pub fn coin_in(head: &str) -> Option<String> {
    let coin = pattern!(
        r"\b(?:(?:gold|silver|copper|bronze|platinum|marks?|crowns?|shillings?|pence|penn(?:y|ies)|lunars?|wheels?|",
        r"clacks?|guilders?|ducats?|florins?|[gscpb]p|[lwg])\b ?)+|[£$€]",
    );
    coin.find(&plain(head)).map(|words| words.as_str().trim().to_owned())
}

fn is_price_head(cell: &str) -> bool {
    let is_named = pattern!(r"\b(?:costs?|prices?|value|worth)\b").is_match(&plain(cell));
    (is_named || coin_in(cell).is_some()) && cell.len() < 40 && !cell.contains(|c: char| c.is_ascii_digit() || c == '=')
}

fn cell(row: &Row, at: usize) -> &str {
    row.cells.get(at).map_or("", String::as_str)
}

fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}

fn is_head(row: &Row) -> bool {
    let names_it = |cell: &String| pattern!(r"^(?:costs?|prices?)\b").is_match(&plain(cell));
    filled(row) > 1
        && row.cells.iter().skip(1).any(|cell| is_price_head(cell)) | names_it(&row.cells[0])
        && !row.cells.iter().any(|cell| is_price(cell))
}

impl<'g> Columns<'g> {
    /// The table with the most prices in it.
    pub fn find(rows: &'g [Row]) -> Option<Self> {
        let heads: Vec<_> = (0..rows.len()).filter(|at| is_head(&rows[*at])).collect();
        let ends = heads.iter().skip(1).copied().chain([rows.len()]);
        // A head that is only repeated, as at the top of a page, begins no new table.
        let mut spans: Vec<(usize, usize)> = Vec::new();
        for (&start, end) in heads.iter().zip(ends) {
            match spans.last_mut() {
                Some(last) if rows[last.0].cells == rows[start].cells => last.1 = end,
                _ => spans.push((start, end)),
            }
        }
        let tables = spans.into_iter().filter_map(|(start, end)| Self::new(Some(&rows[start]), &rows[start + 1..end]));
        let first = rows.iter().position(|row| filled(row) > 1).unwrap_or(0);
        tables.max_by_key(Self::priced).or_else(|| Self::new(None, &rows[first..]))
    }

    fn priced(&self) -> usize {
        self.rows.iter().filter(|row| self.prices.iter().any(|at| is_price(cell(row, *at)))).count()
    }

    fn new(head: Option<&'g Row>, rows: &'g [Row]) -> Option<Self> {
        // Three lines of words together are the page going on.
        let end = rows.windows(3).position(|three| three.iter().all(|row| row.cells.len() == 1));
        let rows = &rows[..end.unwrap_or(rows.len())];
        let width = head.or(rows.first())?.cells.len();
        let headed = |pattern: &regex::Regex| head?.cells.iter().position(|cell| pattern.is_match(plain(cell).trim()));
        let count = |at: usize, such: fn(&str) -> bool| rows.iter().filter(|row| such(cell(row, at))).count();
        let prices: Vec<_> = match head {
            Some(head) => (0..width).filter(|at| is_price_head(cell(head, *at)) && count(*at, is_price) > 0).collect(),
            None => (0..width).find(|at| count(*at, is_price) * 2 > rows.len()).into_iter().collect(),
        };
        let is_words = |cell: &str| cell.contains(char::is_alphabetic) && !is_price(cell);
        let first = *prices.first()?;
        let name = headed(pattern!(r"^(?:item |english )?name\b"))
            .or_else(|| headed(pattern!("^(?:items?|goods?|articles?|equipment|things?|weapons?|armou?r|wares?)$")))
            .or_else(|| (0..first).rev().max_by_key(|at| count(*at, is_words)))?;
        let is_unheaded = |at: &usize| head.is_none_or(|head| cell(head, *at).is_empty()) && count(*at, is_words) > 0;
        let sort =
            headed(pattern!("^(?:category|type|kind|sort|class|group|section)$")).or((0..name).find(is_unheaded));
        Some(Self { enc: headed(pattern!(r"^(?:enc\b|encumbrance|things$|load$)")), head, rows, name, prices, sort })
    }
}
