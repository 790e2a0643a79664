//! Finds where each block in a text begins, and its name. A characteristic that comes again belongs to the next one.

use super::labels::{Label, anchors};
use super::page::is_heading;
use super::sections::{is_prose, is_section};
use super::tidy::Line;
use crate::pattern::pattern;

const NAMELESS: &str = "Foe";

/// Where a block's name is.
struct Title {
    line: usize,
    /// How much of the line it takes up.
    length: usize,
    name: String,
}

/// The name that some text begins with, and its length.
fn name_in(text: &str) -> Option<(String, usize)> {
    if let Some(found) = pattern!(r"^(?:name|creature)(?::[ \t]*|\t)([^\t]*[^\t ,;])").captures(text) {
        return Some((found[1].to_owned(), found[0].len()));
    }
    let found = pattern!(r"^\t*((?:[^,:;\t(]|\([^)]*\))+?)(?: - |[,:;\t]|\.? *$)").captures(text)?;
    let name = found[1].trim().trim_end_matches(" -");
    let is_name = name.contains(char::is_alphabetic)
        && name.chars().count() <= 60
        && !pattern!(r"%|\b<dice>|\d/\d").is_match(text)
        && !is_heading(name)
        && !is_section(name)
        && Label::of(name.trim_end_matches(|c: char| !c.is_alphabetic())).is_none();
    is_name.then(|| (name.to_owned(), found[0].len()))
}

/// A line with no figures, that could be a title or a description.
fn is_words(line: &Line) -> bool {
    !pattern!(r"%|\b<dice>|\d/\d|\t[+-]?\d").is_match(&line.text)
}

/// The name before line `at`, whose first figure is at `column`. It is not above line `floor`.
fn title(lines: &[Line], floor: usize, at: usize, column: usize) -> Option<Title> {
    let titled = |line: usize, text: &str| name_in(text).map(|(name, length)| Title { line, length, name });
    let whole = |line: usize| titled(line, &lines[line].text);
    let on_line = titled(at, lines[at].text[..column].trim_end_matches([' ', '(']));
    let is_title = |line: &usize| {
        let text = &lines[*line].text;
        let first = name_in(text).map(|(name, _)| name);
        first.is_some_and(|name| !is_prose(&name))
            && (!text.ends_with('.') || pattern!("^[^ ]*(?: [^ ]*){0,3},").is_match(text))
    };
    let opens = |line: &usize| *line == 0 || lines[line - 1].text.is_empty();
    let is_marked = |line: &usize| lines[*line].level.is_some();
    let is_labelled = |line: &usize| pattern!(r"^(?:name|creature)[:\t]").is_match(&lines[*line].text);
    let near = || (floor..at).rev().take_while(|line| is_words(&lines[*line]));
    let paragraph = (floor..at).rev().take_while(|line| !lines[*line].text.is_empty()).last().filter(opens);
    on_line
        .or_else(|| near().filter(is_marked).find_map(whole))
        .or_else(|| near().filter(is_labelled).find_map(whole))
        .or_else(|| paragraph.filter(is_title).and_then(whole))
        .or_else(|| near().filter(opens).filter(is_title).find_map(whole))
        .or_else(|| {
            near()
                .filter(is_title)
                .filter(|line| !lines[*line].text.starts_with(char::is_lowercase))
                .last()
                .and_then(whole)
        })
        .or_else(|| (floor..at).rev().filter(|line| is_marked(line) || (floor == 0 && is_title(line))).find_map(whole))
        .or_else(|| near().find(is_title).and_then(whole))
}

fn titles(lines: &[Line]) -> Vec<Title> {
    let (mut titles, mut seen, mut floor) = (Vec::<Title>::new(), Vec::new(), 0);
    for (at, line) in lines.iter().enumerate() {
        let found = anchors(&line.text);
        let Some(&(_, column)) = found.first() else { continue };
        let before = &line.text[..column];
        let label = before.split([':', '\t']).next().filter(|label| label.len() < before.len());
        // Characteristics are named in passing too: a bound spirit's, or those that a weapon needs.
        let in_passing = label.is_some_and(|label| is_section(label) && name_in(&line.text).is_none())
            || is_prose(&line.text)
            || pattern!(r"%|\b<dice>|\d-\d").is_match(before)
            || pattern!(r"\b(?:arm|leg|head|chest|abdomen)\b[^a-z]*(?:ap[^a-z]*)?$").is_match(before);
        if in_passing && !(found.len() >= 5 && label.is_none()) {
            continue;
        }
        let repeats = found.iter().any(|(name, _)| seen.contains(name));
        let stands_apart = at == 0 || lines[at - 1].text.is_empty();
        let is_fresh = found.iter().any(|(name, _)| name != "HP") || stands_apart || column > 0;
        let begins = if titles.is_empty() || (repeats && is_fresh) {
            let is_whole = titles.is_empty() || found.len() >= 3 || (column == 0 && found[0].0 == seen[0]);
            title(lines, floor, at, column).or(is_whole.then(|| Title {
                line: if titles.is_empty() { 0 } else { at },
                length: 0,
                name: NAMELESS.to_owned(),
            }))
        } else {
            // With no figure to repeat, it takes a name of its own at the head of a paragraph.
            let near = if repeats || found[0].0 != "HP" { floor.max(at - 1) } else { at };
            title(lines, near, at, column).filter(|title| repeats || lines[title.line - 1].text.is_empty())
        };
        if let Some(title) = begins {
            titles.push(title);
            seen.clear();
        }
        for (name, _) in found {
            if !seen.contains(&name) {
                seen.push(name);
            }
        }
        floor = at + 1;
    }
    titles
}

fn passed_over(lines: &[Line]) -> Option<String> {
    let mut written = lines.iter().filter(|line| !line.text.is_empty());
    let first = written.next()?;
    let which = match written.next_back() {
        Some(last) => format!("Lines {} to {} belong", first.number, last.number),
        None => format!("Line {} belongs", first.number),
    };
    Some(format!("{which} to no stat block: \"{:.50}\".", first.text))
}

/// The name and text of each block, and a remark on each run of lines that belongs to none.
pub fn parts(lines: &[Line]) -> (Vec<(String, String)>, Vec<String>) {
    let titles = titles(lines);
    let mut remarks: Vec<_> = titles.first().and_then(|first| passed_over(&lines[..first.line])).into_iter().collect();
    let part = |(at, title): (usize, &Title)| {
        let all = &lines[title.line..titles.get(at + 1).map_or(lines.len(), |next| next.line)];
        let is_peer = |line: &Line| {
            line.level
                .zip(all[0].level)
                .is_some_and(|(own, first)| own < first || (own == first && !is_heading(&line.text)))
        };
        let (own, rest) = all.split_at(all[1..].iter().position(is_peer).map_or(all.len(), |peer| peer + 1));
        remarks.extend(passed_over(rest));
        let texts = own.iter().enumerate().map(|(at, line)| &line.text[if at == 0 { title.length } else { 0 }..]);
        (title.name.clone(), texts.flat_map(|text| [text.trim_start_matches(' '), "\n"]).collect())
    };
    (titles.iter().enumerate().map(part).collect(), remarks)
}
