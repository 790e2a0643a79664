//! Stat blocks as text.
//!
//! No two share a layout, so nothing here expects one. Each kind of figure is looked for anywhere in a block and struck
//! out when it is found, the least doubtful kinds first. Whatever is left over was not understood.

mod entries;
mod labels;
mod page;
mod places;
mod scores;
mod sections;
mod split;
mod tidy;
mod weapons;

use astragal_rules::{Result, ensure};

pub(crate) use self::labels::Label;
use self::page::Page;
pub(crate) use self::page::is_heading;
pub(crate) use self::sections::is_section;
pub(crate) use self::tidy::plain;
use crate::block::Block;

const MOST_BLOCKS: usize = 10_000;
/// In bytes.
const LONGEST_BLOCK: usize = 100_000;

/// The blocks in a text, and a remark on each run of lines that belongs to none.
pub(crate) fn blocks(text: &str) -> Result<(Vec<Block>, Vec<String>)> {
    let lines = tidy::lines(text);
    let (parts, remarks) = split::parts(&lines);
    ensure!(parts.len() <= MOST_BLOCKS, "a text may hold at most {MOST_BLOCKS} stat blocks");
    Ok((parts.into_iter().map(|(name, text)| read(name, text)).collect::<Result<_>>()?, remarks))
}

/// Whether a line has any of the figures that every block has some of.
pub fn has_figures(line: &str) -> bool {
    !labels::anchors(line).is_empty()
}

/// Reads text that is known to be one block, without its name.
pub(crate) fn block(name: &str, text: &str) -> Result<Block> {
    read(name.to_owned(), tidy::lines(text).iter().map(|line| format!("{}\n", line.text)).collect())
}

fn read(name: String, text: String) -> Result<Block> {
    ensure!(text.len() <= LONGEST_BLOCK, "the stat block of {name:.40} is past the limit of {LONGEST_BLOCK} bytes");
    let mut page = Page::new(text, Block { name, ..Block::default() });
    page.weapon_tables();
    page.sections();
    page.styles();
    page.prose();
    page.places();
    page.labels(|label| !label.is_of_weapons_too());
    page.entries(true);
    page.labels(Label::is_of_weapons_too);
    page.entries(false);
    Ok(page.finish())
}
