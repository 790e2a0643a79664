//! A table with a character on each row or in each column, whose cells read as they would in a stat block.

mod cells;

use astragal_rules::{Result, Rules, ensure};

use crate::block::Block;
use crate::grid::{Grid, Row};
use crate::pattern::pattern;
use crate::scan::{Label, is_heading, plain};

/// How far down a table its head may be.
const DEEPEST_HEAD: usize = 12;
const MOST_HEADS: usize = 1000;

fn is_name(head: &str) -> bool {
    pattern!("^(?:(?:character|creature|monster|foe|npc) )?name$|^(?:character|creature|monster|foe|who)$")
        .is_match(head)
}

/// Whether some text may be a roster, which is worth knowing before its dialect is looked for.
pub(crate) fn may_be(text: &str) -> bool {
    let has_name = |line: &str| {
        line.starts_with([',', ';'])
            || line.split([',', ';', '\t', '|']).any(|cell| is_name(plain(cell).trim_matches([' ', '"'])))
    };
    text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric)).take(DEEPEST_HEAD).any(has_name)
}

fn heads(row: &Row) -> Vec<String> {
    let head = |cell: &String| {
        let (head, bare) = (plain(cell), plain(cell).replace(['(', ')'], ""));
        if Label::of(&bare).is_some() { bare } else { head }.trim().to_owned()
    };
    row.cells.iter().map(head).collect()
}

fn is_figure(head: &str, rules: &Rules) -> bool {
    matches!(Label::of(head), Some(Label::Characteristic | Label::Hp)) || rules.characters.skills.spelt(head).is_some()
}

fn is_head(row: &Row, rules: &Rules) -> bool {
    row.cells.iter().all(|it| it.parse::<i32>().is_err()) && {
        let heads = heads(row);
        heads.iter().any(|head| is_name(head)) && heads.iter().any(|head| is_figure(head, rules))
    }
}

/// The blocks in a file's tables and their ragged rows, if it has a head with a name and some figure.
pub(crate) fn blocks(grid: &Grid, rules: &Rules) -> Result<Option<(Vec<Block>, Vec<String>)>> {
    let (mut blocks, mut remarks) = (Vec::new(), Vec::new());
    if let Some(first) = grid.rows.iter().take(DEEPEST_HEAD).position(|row| is_head(row, rules)) {
        for table in grid.rows[first..].chunk_by(|_, next| !is_head(next, rules)) {
            let rows = grid.aligned(&table[0], &table[1..], &mut remarks);
            blocks.extend(people(&table[0], &rows, "Row", grid, rules, &mut remarks)?);
        }
    } else {
        let Some(columns) = turned(grid, rules, &mut remarks) else { return Ok(None) };
        let rest: Vec<_> = columns[1..].iter().collect();
        blocks = people(&columns[0], &rest, "Column", grid, rules, &mut remarks)?;
    }
    Ok(Some((blocks, remarks)))
}

/// The columns of a table that has its labels down the side and its names along the top.
fn turned(grid: &Grid, rules: &Rules, remarks: &mut Vec<String>) -> Option<Vec<Row>> {
    let at = grid.rows.iter().take(DEEPEST_HEAD).position(|row| row.filled().count() > 1)?;
    let (top, below) = (&grid.rows[at], &grid.rows[at + 1..]);
    let side = (0..top.cells.len()).find(|at| below.iter().any(|row| !row.cell(*at).is_empty()))?;
    let names = heads(top).split_off(side);
    let is_person = |name: &String| name.is_empty() || (Label::of(name).is_none() && !is_heading(name));
    // A paste may be stat blocks that only begin with a table.
    let is_paste = matches!(grid.delimiter, Some(b'\t' | b'|'));
    let is_whole = top.filled().count() > 2 && below.iter().all(|row| row.cells.len() == top.cells.len());
    let is_turned = (names[0].is_empty() || is_name(&names[0]))
        && names[1..].iter().all(is_person)
        && below.iter().any(|row| is_figure(plain(row.cell(side)).trim(), rules))
        && (is_whole || !is_paste);
    is_turned.then_some(())?;
    let rows = grid.aligned(top, below, remarks);
    let column = |at: usize| {
        let name = if at == side { "Name" } else { top.cell(at) };
        let cells = std::iter::once(name).chain(rows.iter().map(|row| row.cell(at))).map(str::to_owned);
        Row { number: at + 1, cells: cells.collect() }
    };
    Some((side..top.cells.len()).map(column).filter(|it| it.filled().next().is_some()).collect())
}

/// A block for each row under a head. `kind` is what the file has them as.
fn people(
    head: &Row,
    rows: &[&Row],
    kind: &str,
    grid: &Grid,
    rules: &Rules,
    remarks: &mut Vec<String>,
) -> Result<Vec<Block>> {
    ensure!(head.cells.len() <= MOST_HEADS, "a roster may have at most {MOST_HEADS} figures for each person");
    let heads = heads(head);
    let named = heads.iter().position(|head| is_name(head)).unwrap_or(0);
    let (table, mut blocks) = (cells::Table::new(heads, named, rows, grid, rules), Vec::new());
    for row in rows {
        match (row.cell(named), row.filled().count()) {
            ("", _) => remarks.push(format!("{kind} {} has no name, so it is left out.", row.number)),
            (_, 1) => remarks.push(format!("{kind} {} has no figures, so it is left out.", row.number)),
            _ => blocks.push(table.block(row)?),
        }
    }
    Ok(blocks)
}
