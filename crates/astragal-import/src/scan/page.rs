//! A block's text, from which each figure is struck out as it is read.

use std::ops::Range;

use crate::block::Block;
use crate::pattern::pattern;

/// Stands for each byte that has been read.
pub const STRUCK: char = '\u{1}';

pub struct Page {
    pub whole: String,
    /// The same length as `whole`.
    pub left: String,
    pub block: Block,
}

/// Whether text is only headings and the modifiers of categories, which say nothing by themselves.
pub fn is_heading(text: &str) -> bool {
    let heading = pattern!(
        r"^(?:[\t :/&(),.%-]|[+-]\d+ ?%|\b0+ ?%|\b(?:1?d20|and|1|of|characteristics?|char|attributes?|",
        "stat(?:istic)?s?|",
        "derived|rolls?|averages?|avg|value|hit|locations?|melee|missile|ranged?|points|pts|armou?r|ap|hp|weapons?|",
        "details|attacks?|damage|skills?|standard|professional|basic|advanced|other|combat|styles?|special|notes?|",
        "magic(?:al)?|spells|abilities|equipment|description|agility|communication|knowledge|manipulation|perception|",
        r"stealth|mental|physical|practical|resistances?|creature|name|meg|entry|natural)\b)*$",
    );
    heading.is_match(text)
}

impl Page {
    pub fn new(text: String, block: Block) -> Self {
        Self { left: text.clone(), whole: text, block }
    }

    pub fn strike(&mut self, span: Range<usize>) {
        let marks: String = self.left[span.clone()].bytes().map(|it| if it == b'\n' { '\n' } else { STRUCK }).collect();
        self.left.replace_range(span, &marks);
    }

    /// Where each line is, without its end.
    pub fn lines(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let span = |line: &str| {
            let span = start..start + line.len();
            start = span.end + 1;
            span
        };
        self.left.split('\n').map(span).collect()
    }

    /// Gives up the block, with whatever is left as not understood.
    pub fn finish(mut self) -> Block {
        let is_edge = |c: char| c.is_whitespace() || ",.;:-".contains(c);
        let mut last = 0;
        for found in pattern!(r"[^\x01\n]+").find_iter(&self.left) {
            let text = found.as_str().trim_matches(is_edge);
            if !text.contains(char::is_alphanumeric) || is_heading(text) {
                continue;
            }
            // The end of a phrase means little without the figure that it began with.
            let goes_on = !found.as_str().trim_start_matches(' ').starts_with([',', '.', ';', '\t', '-']);
            let before = &self.whole[last..found.start()];
            let phrase = before.rfind([',', '.', ';', '\n']).map_or(0, |at| at + 1);
            let start = if goes_on { last + phrase } else { found.start() };
            self.block.unread.push(self.whole[start..found.end()].trim_matches(is_edge).replace('\t', " "));
            last = found.end();
        }
        let has = |label| self.block.characteristics.iter().any(|(name, _)| name == label);
        let is_spirit = pattern!(r"\b(?:spirit|ghost|spectral)\b");
        self.block.bodiless = !["STR", "CON", "SIZ"].into_iter().any(has)
            && self.block.weapons.is_empty()
            && (is_spirit.is_match(&self.block.name) || (self.block.hp.is_none() && is_spirit.is_match(&self.whole)));
        self.block
    }
}
