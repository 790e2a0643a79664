//! A table with a character on each row, whose cells read as they would in a stat block.

use astragal_rules::{Result, Rules};

use crate::block::Block;
use crate::grid::{Grid, Row};
use crate::pattern::pattern;
use crate::scan::{self, Label, is_section, plain};

/// How far down a table its head may be.
const DEEPEST_HEAD: usize = 12;

fn is_name(head: &str) -> bool {
    pattern!("^(?:(?:character|creature|monster|foe|npc) )?name$|^(?:character|creature|monster|foe|who)$")
        .is_match(head)
}

/// Whether some text may be a roster, which is worth knowing before its dialect is looked for.
pub(crate) fn may_be(text: &str) -> bool {
    let has_name =
        |line: &str| line.split([',', ';', '\t', '|']).any(|cell| is_name(plain(cell).trim_matches([' ', '"'])));
    text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric)).take(DEEPEST_HEAD).any(has_name)
}

/// The blocks in a table and its ragged rows, if it has a head with a name and some figure.
pub(crate) fn blocks(grid: &Grid, rules: &Rules) -> Result<Option<(Vec<Block>, Vec<String>)>> {
    let heads = |row: &Row| row.cells.iter().map(|cell| plain(cell).trim().to_owned()).collect::<Vec<_>>();
    let is_figure = |head: &String| {
        matches!(Label::of(head), Some(Label::Characteristic | Label::Hp))
            || rules.characters.skills.spelt(head).is_some()
    };
    let is_head = |row: &Row| {
        let heads = heads(row);
        heads.iter().any(|head| is_name(head))
            && heads.iter().any(is_figure)
            && !heads.iter().any(|it| it.parse::<i32>().is_ok())
    };
    let Some(at) = grid.rows.iter().take(DEEPEST_HEAD).position(is_head) else { return Ok(None) };
    let (heads, mut blocks, mut remarks) = (heads(&grid.rows[at]), Vec::new(), Vec::new());
    let named = heads.iter().position(|head| is_name(head)).unwrap_or(0);
    let rows = grid.aligned(&grid.rows[at], &grid.rows[at + 1..], &mut remarks);
    for row in rows.into_iter().filter(|row| row.cells != grid.rows[at].cells) {
        let name = row.cells.get(named).map_or("", String::as_str);
        let cells =
            || heads.iter().zip(&row.cells).enumerate().filter(|(at, (_, cell))| *at != named && !cell.is_empty());
        if name.is_empty() || cells().next().is_none() {
            remarks.push(format!(
                "Row {} has no {}, so it is left out.",
                row.number,
                if name.is_empty() { "name" } else { "figures" }
            ));
            continue;
        }
        let is_notes = |head: &str| pattern!("^notes?$").is_match(head);
        let lines =
            cells().filter(|(_, (head, _))| !is_notes(head)).map(|(_, (head, cell))| line(head, cell, grid, rules));
        let mut block = scan::block(name, &lines.collect::<String>())?;
        block.notes.splice(..0, cells().filter(|(_, (head, _))| is_notes(head)).map(|(_, (_, cell))| cell.clone()));
        blocks.push(block);
    }
    Ok(Some((blocks, remarks)))
}

/// A cell as a line of a stat block.
fn line(head: &str, cell: &str, grid: &Grid, rules: &Rules) -> String {
    if cell.contains('\n') && !is_section(head) {
        return format!("{head}:\n{cell}\n\n");
    }
    let cell = cell.replace(['\n', '\r'], ", ");
    let cell = match grid.has_decimal_commas() {
        true => pattern!(r"^(\d+),(\d+)\b").replace(&cell, "$1.$2").into_owned(),
        false => cell,
    };
    let cell = pattern!(r"^(\d+)\.0+$").replace(&cell, "$1");
    let bare = head.trim_end_matches(['%', ' ']);
    let is_skill = bare != head
        || rules.characters.skills.spelt(bare).is_some()
        || rules.gear.spelt(bare).is_some_and(|item| rules.gear.item(item).damage.is_some());
    match Label::of(head) {
        // A workbook keeps 45% as 0.45.
        None if is_skill && pattern!(r"^\d\.\d\d?$").is_match(&cell) => {
            format!("{bare} {}%\n\n", format!("{cell:0<4}").replace('.', ""))
        }
        None if is_skill && pattern!(r"^\d+$").is_match(&cell) => format!("{bare} {cell}%\n\n"),
        None if cell != "none" && !is_section(head) && pattern!("^(?:attack|weapon)s?(?: ?\\d)?$").is_match(head) => {
            format!("{cell}\n\n")
        }
        _ => format!("{head}: {cell}\n\n"),
    }
}
