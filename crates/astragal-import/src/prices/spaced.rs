//! A list pasted from a PDF, whose cells are parted only by spaces or by rows of dots.

use astragal_rules::{Result, ensure};

use super::columns::Finder;
use crate::grid::{Grid, row};
use crate::pattern::{end_of, pattern};
use crate::scan::plain;

const LEADER: &str = r" *(?:\.{2,}|(?:\. ){2,}\.?|…+|·{2,}|_{2,}|-{3,}) *";

/// Whether a text has leaders, or else nothing that could part cells: its commas are in numbers and names.
pub fn is_spaced(text: &str) -> Result<bool> {
    let lines = || text.lines().filter(|line| line.contains(char::is_numeric));
    let led = lines().filter(|line| pattern!(LEADER, r"[£$€]?\d").is_match(line)).count();
    if led * 2 > lines().count() {
        return Ok(true);
    }
    let is_unparted = !pattern!(r"\d,\d|, <letter>").replace_all(text, "").contains([',', ';', '\t', '|']);
    let written = || text.lines().filter(|line| !line.trim().is_empty());
    ensure!(
        !is_unparted || !written().all(|line| pattern!(r"\d,\d").is_match(line)),
        "the comma in \"{:.40}\" could part two cells or be in a number; give the list a head",
        written().next().unwrap_or_default()
    );
    Ok(is_unparted)
}

pub fn grid(text: &str, finder: &Finder) -> Grid {
    let rows = (1..).zip(pattern!(r"\r\n?|\n").split(text));
    let rows = rows.filter_map(|(number, line)| row(number, cells(line, finder).into_iter()));
    Grid { rows: rows.collect(), delimiter: Some(b' ') }
}

fn cells(line: &str, finder: &Finder) -> Vec<String> {
    let line = plain(&pattern!(LEADER).replace_all(line, "\t"));
    let line = line.trim();
    if !line.contains(char::is_numeric) {
        let gap = if line.contains('\t') || line.contains("  ") { pattern!(r"\s*\t\s*| {2,}") } else { pattern!(" ") };
        let joined = pattern!(r" (\(|name\b)").replace_all(line, "\u{a0}$1");
        let heads: Vec<_> = gap.split(&joined).map(|head| head.replace('\u{a0}', " ")).collect();
        let is_head =
            heads.iter().skip(1).any(|head| finder.is_price_head(head) && pattern!("cost|price|value").is_match(head));
        if is_head && finder.coins.titled(line).is_none_or(|_| line.ends_with(')')) && heads.len() < 8 {
            return heads;
        }
    }
    let figure = pattern!(
        r"\s(?:<dice>|[£$€]?[\d½¼][\d.,/½¼]*k?(?: ?- ?[\d.,]+k?)?\+?",
        r"(?: ?([a-z]{1,10})\.?)?\+?(?:/[a-z]+)?|\(\d+\)|-|free)$",
    );
    // Whatever stands before a leader is the name, figures and all.
    let least = line.find('\t').unwrap_or(0);
    let (mut name, mut cells, mut was_coin) = (line, Vec::<String>::new(), false);
    while let Some(found) = figure.captures(end_of(&name[least.min(name.len())..])) {
        let unit = found.get(1).map(|unit| unit.as_str());
        let is_coin = unit.is_some_and(|unit| finder.coins.worth(unit).is_some());
        // The length in `Rope 10m 5 SP` is part of the name.
        if unit.is_some_and(|unit| !is_coin && !pattern!("^(?:lbs?|kg|oz)$").is_match(unit)) && least == 0 && was_coin {
            break;
        }
        match cells.last_mut().filter(|_| is_coin && was_coin) {
            Some(change) => *change = format!("{} {change}", found[0].trim()),
            None => cells.push(found[0].trim().to_owned()),
        }
        (name, was_coin) = (name[..name.len() - found[0].len()].trim_end_matches(' '), is_coin);
    }
    if pattern!(r"^(?:page|chapter|table)$").is_match(name.trim()) {
        return vec![line.to_owned()];
    }
    name.trim_end().split('\t').map(str::to_owned).chain(cells.into_iter().rev()).collect()
}
