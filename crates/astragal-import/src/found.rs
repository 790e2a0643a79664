//! Tells from its content what kind of file someone has, and reads the characters in it.

use std::ops::Range;

use astragal_rules::{Place, Result, Rules, Sheet, ensure, fault};

use serde_json::Value;

use crate::block::Block;
use crate::pattern::pattern;
use crate::{character, decode, generator, grid, out, roster, scan, workbook};

#[derive(Clone, Debug)]
pub enum Found {
    /// Character files of our own, which are complete as they stand.
    Sheets(Vec<Sheet>),
    /// Stat blocks, creatures or the rows of a roster, with remarks on the file as a whole.
    Blocks(Vec<Block>, Vec<String>),
}

/// Reads a character file, stat blocks, the Encounter Generator's JSON or a roster. `file` names it in faults.
pub fn characters(file: &str, bytes: &[u8], rules: &Rules) -> Result<Found> {
    let (blocks, remarks) = if workbook::is_workbook(bytes) {
        let rosters = workbook::sheets(file, bytes)?.into_iter().map(|grid| roster::blocks(&grid, rules));
        let (blocks, remarks): (Vec<_>, Vec<_>) = rosters.collect::<Result<Vec<_>>>()?.into_iter().flatten().unzip();
        (blocks.concat(), remarks.concat())
    } else {
        let text = decode(file, bytes)?;
        ensure!(!text.trim().is_empty(), "{file} is empty");
        let (json, has_more) = json_in(&text);
        if !json.is_empty() {
            let mut all = Vec::new();
            for span in json {
                let value = serde_json::from_str(&text[span.clone()]).map_err(|error| {
                    let line = text[..span.start].matches('\n').count() + error.line();
                    fault!("this is not valid JSON: {error}").at(Place { file: file.to_owned(), line })
                })?;
                all.extend(if let Value::Array(all) = value { all } else { vec![value] });
            }
            if !all.is_empty() && !all.iter().any(generator::is_its) {
                return all.iter().map(|json| own(file, json, rules)).collect::<Result<_>>().map(Found::Sheets);
            }
            let (blocks, mut remarks) = generator::blocks(file, all)?;
            remarks.extend(has_more.then(|| "The text around the JSON is passed over.".to_owned()));
            (blocks, remarks)
        } else if is_toml(file, &text) {
            return Ok(Found::Sheets(vec![character(file, &text, rules)?]));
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

/// Where the JSON in a text is, by itself or in Markdown's fences, and whether there are words besides.
fn json_in(text: &str) -> (Vec<Range<usize>>, bool) {
    let is_json =
        |text: &str| pattern!(r"^\s*(?:\{|\[\s*[\[\]{])").is_match(text) && !text.trim_start().starts_with("[[gear");
    if is_json(text) {
        return (std::iter::once(0..text.len()).collect(), false);
    }
    let fence = pattern!(r"(?ms)^ *(?:```|~~~)[a-z0-9 ]*\r?\n(.*?)(?:^ *(?:```|~~~)|\z)");
    let fenced = fence.captures_iter(text).filter_map(|found| found.get(1)).filter(|body| is_json(body.as_str()));
    (fenced.map(|body| body.range()).collect(), fence.split(text).any(|rest| rest.contains(char::is_alphanumeric)))
}

/// A character file as JSON.
fn own(file: &str, json: &Value, rules: &Rules) -> Result<Sheet> {
    ensure!(json.get("journal").is_none(), "{file} is a whole campaign; restore it with `new NAME --from {file}`");
    // The lines of the TOML that stands in for it mean nothing to whoever has the JSON.
    character(file, &out::toml(json), rules).map_err(|fault| fault!("{file}: {}", fault.message))
}

/// `HP = 9` by itself would pass for a stat block, so there the file's name decides.
fn is_toml(file: &str, text: &str) -> bool {
    let shows = pattern!(r#"(?m)^\s*(?:"?name"?\s*=|[a-z_]+ *= *["'\[]|\[(?:characteristics|skills)\]\s*$)"#);
    shows.is_match(text) || (text.contains('=') && file.to_lowercase().ends_with(".toml"))
}
