//! Lines that begin with a label and go on in words, and sentences, whose numbers are no figures of the block.

use std::ops::Range;

use astragal_rules::name::same;

use super::labels::anchors;
use super::page::{Page, STRUCK};
use crate::block::{List, Score, items};
use crate::pattern::{numbers, pattern};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    List(List),
    /// A key of a character file.
    Field(&'static str),
    Name,
    Names,
    Notes,
    /// Words that are kept with their label.
    Aside,
}

const FIELDS: [&str; 10] =
    ["species", "npc", "age", "birthday", "wealth", "money", "savings", "enc", "mount", "toughness"];

fn section(label: &str) -> Option<Section> {
    let label = label.trim();
    let spells = pattern!(
        r"^(?:(?:spirit|battle|folk|divine|rune|personal|common|basic) (?:magic|spells)|magic|spells|sorcery|theism|",
        r"miracles)(?: known)?(?: ?\(.*\))?(?: \d+%)?$",
    );
    let aside = pattern!(
        "^(?:special(?: [a-z]+)?|description|tactics|treasure|loot|ransom|passions?|runes?|cults?|habitat|personality|",
        "motivation|san(?:ity)? loss|(?:allied|bound) [a-z]+|spirits?|fetch|familiar|magic items?|poison|venom|",
        "chaotic features?|reputation|languages|background|attacks per round|charms)$",
    );
    Some(match label {
        _ if pattern!("^(?:(?:special |creature )?abilities|traits|features|powers)$").is_match(label) => {
            Section::List(List::Traits)
        }
        _ if pattern!("^(?:equipment|gear|possessions|carries|items)$").is_match(label) => Section::List(List::Gear),
        _ if pattern!("^(?:name|creature)$").is_match(label) => Section::Name,
        _ if pattern!("^notes?$").is_match(label) => Section::Notes,
        _ if same(label, "names") => Section::Names,
        _ if same(label, "race") => Section::Field("species"),
        _ if same(label, "encumbrance") => Section::Field("enc"),
        _ if spells.is_match(label) => Section::List(List::Spells),
        _ if aside.is_match(label) => Section::Aside,
        _ => Section::Field(FIELDS.into_iter().find(|key| same(key, label))?),
    })
}

pub(crate) fn is_section(label: &str) -> bool {
    section(label).is_some()
}

/// Where the first small word of a sentence is, if a line has enough of them and too few figures to be anything else.
fn sentence(line: &str) -> Option<usize> {
    let small = pattern!(
        r"\([^)]*\)|\b(?:the|a|an|is|are|has|have|can|and|of|it|its|with|if|when|by|for|his|her|",
        r"their|to|in|on|each|per|",
        r"that|who|they|he|she|must|will)\b",
    );
    let words: Vec<_> = small.find_iter(line).filter(|word| !word.as_str().starts_with('(')).take(3).collect();
    (words.len() == 3 && anchors(line).len() + line.matches('%').count() < 3).then(|| words[0].start())
}

pub(super) fn is_prose(line: &str) -> bool {
    sentence(line).is_some()
}

impl Page {
    pub(super) fn sections(&mut self) {
        let lines = self.lines();
        for (at, line) in lines.iter().enumerate() {
            let form = pattern!(
                r"^(?:(enc|encumbrance|age|wealth) \d|([^:\t\x01]{3,50})(?::[ \t]*|\t+)|([a-z ]{3,20} \d+%) \(",
                "|([a-z ]{3,20})$)",
            );
            let Some(found) = form.captures(&self.left[line.clone()]) else { continue };
            let label = found.iter().skip(1).flatten().next().map_or("", |label| label.as_str()).trim().to_owned();
            let Some(section) = section(&label) else { continue };
            let start = line.start + found[0].trim_end_matches(|c: char| c == '(' || c.is_ascii_digit()).len();
            // It goes on for as long as its lines were plainly wrapped.
            let mut end = line.end;
            for next in &lines[at + 1..] {
                let (so_far, text) = (&self.left[start..end], &self.left[next.clone()]);
                let is_open = so_far.is_empty() || so_far.ends_with(',') || text.starts_with(char::is_lowercase);
                let is_other = pattern!(r"^[^,.]{2,30}[:\t]|^\x01|^$").is_match(text) || !anchors(text).is_empty();
                if !is_open || is_other || matches!(section, Section::Field(_) | Section::Name | Section::Names) {
                    break;
                }
                end = next.end;
            }
            if let Some(read) = self.section(section, &label, start..end) {
                self.strike(line.start..read);
            }
        }
    }

    /// Reads what follows a label, and says where that ends.
    fn section(&mut self, section: Section, label: &str, body: Range<usize>) -> Option<usize> {
        let (whole, block) = (&self.left[body.clone()], &mut self.block);
        let text = whole.trim();
        match section {
            _ if text.is_empty() => return None,
            Section::Name | Section::Field(_) => {
                // Other values may follow on the same line.
                let next = pattern!(r"\t|[,;]? [a-z]+:").find(whole).map(|next| next.start());
                let comma = whole.find(", ").filter(|_| matches!(section, Section::Field("enc" | "age")));
                let length = next
                    .into_iter()
                    .chain(comma)
                    .chain(anchors(whole).first().map(|it| it.1))
                    .min()
                    .unwrap_or(whole.len());
                let value = whole[..length].trim().trim_end_matches([',', '.']).to_owned();
                match section {
                    Section::Field(key) => block.fields.push((key.to_owned(), value)),
                    _ => block.name = value,
                }
                return Some(body.start + length);
            }
            Section::Names => block.names = text.split(';').map(|name| name.trim().to_owned()).collect(),
            Section::Notes => block.notes.push(text.replace(['\n', '\t'], " ")),
            Section::Aside => block.notes.push(format!("{label}: {}", text.replace(['\n', '\t'], " "))),
            Section::List(List::Spells) => {
                let chance = pattern!(r"^\(?(\d+)%\)?[ :,]*").captures(text);
                let list = &text[chance.as_ref().map_or(0, |found| found[0].len())..];
                // Magic is also a category of skills, and a skill.
                if list.contains('%') && same(label, "magic") {
                    return None;
                }
                let percent = chance.or_else(|| pattern!(r"(\d+)%").captures(label));
                let name = label.split(|c: char| c == '(' || c.is_ascii_digit()).next()?.trim();
                block
                    .skills
                    .extend(percent.and_then(|it| Some((name.to_owned(), Score::from(numbers(&it[1]).next()?)))));
                let bare = list.strip_prefix('(').and_then(|list| list.trim_end_matches('.').strip_suffix(')'));
                block.lists.push((List::Spells, name.to_owned(), items(bare.unwrap_or(list))));
            }
            Section::List(list) => block.lists.push((list, label.to_owned(), items(text))),
        }
        Some(body.end)
    }

    /// Reads `Combat Style: Raider (Axe, Shield) 67%; Sling 40%`.
    pub(super) fn styles(&mut self) {
        let style =
            pattern!(r"^[ \t:;]*([^%()\d\n\x01;]*?) ?(?:\(([^)\x01]*)\))?[ \t,:-]*(\d{1,4}) ?%(?: ?\(([^)\x01]*)\))?",);
        let labels = pattern!(r"\b(?:combat|fighting) styles?(?: (?:&|and) weapons)?\b");
        for label in labels.find_iter(&self.left).map(|label| label.range()).collect::<Vec<_>>() {
            let heads_line = label.start == 0 || self.left[..label.start].ends_with('\n');
            let mut end = label.end + usize::from(self.left[label.end..].starts_with('\n'));
            while let Some(found) = style.captures(&self.left[end..]) {
                let weapons = found.get(2).or(found.get(4)).map_or("", |list| list.as_str()).replace('\n', " ");
                let name = Some(found[1].trim()).filter(|name| !name.is_empty()).unwrap_or(&weapons);
                let skill = if name.is_empty() { "Combat Style".to_owned() } else { format!("Combat Style ({name})") };
                self.block.skills.push((skill.clone(), numbers(&found[3]).sum::<i32>().into()));
                self.block.styles.push((skill, format!("{name}, {weapons}")));
                end += found[0].len();
                self.strike(label.start..end);
                let is_listed = heads_line && pattern!(r"^, [^,%]*\([^)]*,").is_match(&self.left[end..]);
                if !self.left[end..].starts_with(';') && !is_listed {
                    break;
                }
                end += 1;
            }
        }
    }

    /// Sets aside each sentence, but for any figures that its line begins with.
    pub(super) fn prose(&mut self) {
        for line in self.lines() {
            let text = &self.left[line.clone()];
            let Some(word) = sentence(text).filter(|_| !text.contains(STRUCK)) else { continue };
            let figures = pattern!(r"%|\b<dice>|^[a-z ]{2,20}[:\t] ?[+-]?\d|^armou?r \d").is_match(&text[..word]);
            let start = line.start + if figures { word } else { 0 };
            let words = self.left[start..line.end].replace('\t', " ");
            match figures {
                true => self.block.unread.push(text.replace('\t', " ")),
                false if words.contains(|c: char| c.is_ascii_digit()) => self.block.unread.push(words),
                false => self.block.notes.push(words),
            }
            self.strike(start..line.end);
        }
    }
}
