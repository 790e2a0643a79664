//! Tells from its content what kind of file someone has, and reads the characters in it.

use astragal_rules::{Fault, Place, Result, Rules, Sheet, ensure, fault};

use crate::block::Block;
use crate::pattern::pattern;
use crate::{character, decode, generator, grid, out, roster, scan};

#[derive(Clone, Debug)]
pub enum Found {
    /// A character file of our own, which is complete as it stands.
    Sheet(Box<Sheet>),
    /// Stat blocks, creatures or the rows of a roster, with remarks on the file as a whole.
    Blocks(Vec<Block>, Vec<String>),
}

/// Reads a character file, stat blocks, the Encounter Generator's JSON or a roster. `file` names it in faults.
pub fn characters(file: &str, bytes: &[u8], rules: &Rules) -> Result<Found> {
    let (blocks, remarks) = if grid::is_workbook(bytes) {
        let rosters = grid::grids(file, bytes)?.into_iter().map(|grid| roster::blocks(&grid, rules));
        let (blocks, remarks): (Vec<_>, Vec<_>) = rosters.collect::<Result<Vec<_>>>()?.into_iter().flatten().unzip();
        (blocks.concat(), remarks.concat())
    } else {
        let text = decode(file, bytes)?;
        ensure!(!text.trim().is_empty(), "{file} is empty");
        if pattern!(r#"^\s*(?:\{|\[\s*[\[\]{])"#).is_match(&text) && !text.trim_start().starts_with("[[gear") {
            let json = serde_json::from_str(&text).map_err(|error| {
                fault!("this is not valid JSON: {error}").at(Place { file: file.to_owned(), line: error.line() })
            })?;
            if !generator::is_its(&json) {
                ensure!(
                    json.get("journal").is_none(),
                    "{file} is a whole campaign; restore it with `new NAME --from {file}`"
                );
                let sheet = character(file, &out::toml(&json), rules)
                    .map_err(|fault| Fault::new(format!("{file}: {}", fault.message)))?;
                return Ok(Found::Sheet(sheet.into()));
            }
            generator::blocks(file, json)?
        } else if pattern!(r#"(?m)^\s*(?:"?name"?\s*=|[a-z_]+ *= *["'\[]|\[[a-z.]+\]\s*$)"#).is_match(&text) {
            return Ok(Found::Sheet(character(file, &text, rules)?.into()));
        } else {
            let grid = roster::may_be(&text).then(|| grid::delimited(file, &text)).transpose()?;
            let roster = grid.map(|grid| roster::blocks(&grid, rules)).transpose()?.flatten();
            roster.map_or_else(|| scan::blocks(&text), Ok)?
        }
    };
    ensure!(
        !blocks.is_empty(),
        "{file} has no character in it. {}A stat block needs a characteristic or hit points, as in \"Guard STR 12 HP \
         11\", and a table needs a head with Name and one of those; for a price list, use `import`",
        remarks.iter().take(3).map(|remark| format!("{remark} ")).collect::<String>()
    );
    Ok(Found::Blocks(blocks, remarks))
}
