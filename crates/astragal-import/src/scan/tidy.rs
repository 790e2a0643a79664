//! Takes out what Markdown, the web and PDFs put into text. The cells of a table come out with tabs between them.

use super::labels::Label;
use crate::pattern::{end_of, numbers, pattern};

#[derive(Clone, Debug)]
pub struct Line {
    /// In the file, from 1.
    pub number: usize,
    pub text: String,
    /// Of a Markdown heading.
    pub level: Option<usize>,
}

/// Text without markup, and with typographers' marks as they would be typed.
pub fn plain(text: &str) -> String {
    let text = pattern!(r"!?\[([^\]\n]*)\]\([^)\n]*\)").replace_all(text, "$1");
    let text = pattern!(r"</?[a-z][^<>\n]*>|&nbsp;").replace_all(&text, " ");
    let text = pattern!(r"\b(<characteristic>) ?\* ?(\d)").replace_all(&text, "${1}x$2");
    let mut plain = String::with_capacity(text.len());
    for c in text.replace("&amp;", "&").chars() {
        match c {
            '\u{2010}'..='\u{2015}' | '−' => plain.push('-'),
            '×' => plain.push('x'),
            '！'..='～' => plain.extend(char::from_u32(c as u32 - '！' as u32 + '!' as u32)),
            '‘' | '’' => plain.push('\''),
            '…' => plain.push_str("..."),
            'ﬀ'..='ﬄ' => plain.push_str(["ff", "fi", "fl", "ffi", "ffl"][c as usize - 'ﬀ' as usize]),
            '\\' | '*' | '`' | '\u{ad}' | '\u{200b}' | '\u{feff}' => {}
            '\t' | '\n' => plain.push(c),
            '_' | '•' => plain.push(' '),
            _ => plain.push(if c.is_whitespace() || c.is_control() { ' ' } else { c }),
        }
    }
    plain
}

fn line(number: usize, raw: &str) -> Option<Line> {
    let text = plain(raw);
    let text = text.trim_matches([' ', '>']);
    let level = pattern!("^#{1,6} ").find(text).map(|marks| marks.len() - 1);
    let text = text[level.unwrap_or(0)..].trim_matches(' ');
    if text.contains('|') && !text.contains(char::is_alphanumeric) {
        return None;
    }
    let text = text.trim_start_matches("- ");
    let text = text.strip_prefix('|').unwrap_or(text);
    let text = pattern!(r" *(?:-{2,} *\||[|\t]|-{2,}|\.{2,}|(?:\. ){3,}) *").replace_all(text, "\t");
    let text = pattern!(" {2,}").replace_all(&text, " ");
    // A page of templates loses the space between a skill and its formula.
    let text = pattern!(r"(?-i)([a-z)])(<characteristic>[+x])").replace_all(&text, "$1 $2");
    let text = if text.contains(char::is_alphanumeric) { text.trim_end().trim_start_matches(' ') } else { "" };
    Some(Line { number, text: text.to_owned(), level })
}

pub fn lines(text: &str) -> Vec<Line> {
    let text = text.replace("\r\n", "\n");
    let mut lines = (1..).zip(text.split(['\n', '\r'])).filter_map(|(number, raw)| line(number, raw)).peekable();
    let mut tidied: Vec<Line> = Vec::new();
    while let Some(mut line) = lines.next() {
        if let Some(labels) = heads(&line.text) {
            let mut rows = Vec::new();
            while let Some(row) = lines.peek().and_then(|next| row(&next.text, labels.len())) {
                rows.push(row);
                lines.next();
            }
            if !rows.is_empty() {
                line.text = labelled(&labels, &rows);
            }
        }
        line.text = abreast(&line.text).unwrap_or(line.text);
        match tidied.last_mut() {
            Some(last) if line.level.is_none() && breaks_dice(&last.text, &line.text) => last.text += &line.text,
            Some(last) if line.level.is_none() && wraps(&last.text, &line.text) => {
                last.text += &format!(" {}", line.text)
            }
            _ => tidied.push(line),
        }
    }
    tidied.into_iter().map(|line| Line { text: with_symbols(&line.text), ..line }).collect()
}

/// Text in which each way of adding the damage bonus to some dice is `+db` or `+½db`.
fn with_symbols(text: &str) -> String {
    let added = pattern!(
        r"(<dice>) ?(\(? ?(?:\+|plus\b) ?\(?)(?:(½|1/2|0?\.5|half)(?: of| ?x)? ?)?(?:(?:the|its|his|her|their) )?",
        r"(?:d\.[bm]\b\.?|(?:d[bm]|(?:(?:damage|dam|dmg)\.? ?)?(?:bonus|modifier|mod))\b)( ?/ ?2\b)?(\))?",
    );
    let symbol = |found: &regex::Captures| {
        let half = if found.get(3).or(found.get(4)).is_some() { "½" } else { "" };
        let closing = if found.get(5).is_some() && !found[2].contains('(') { ")" } else { "" };
        format!("{}+{half}db{closing}", &found[1])
    };
    added.replace_all(text, symbol).into_owned()
}

/// Whether a line was broken before or after a sign in some dice.
fn breaks_dice(first: &str, second: &str) -> bool {
    pattern!(r"<dice> ?([+-])?$").captures(end_of(first)).is_some_and(|found| match found.get(1) {
        Some(_) => pattern!(r"^(?:<dice>|\d+(?:$|[+,;./])|½|d[bm]\b)").is_match(second),
        None => pattern!(r"^[+-](?:<dice>|\d+(?:$|[+,;./])|½|d[bm]\b)|^\+ <dice>").is_match(second),
    })
}

/// Whether a line was broken between a label and its value, before a weapon's damage, or within the name of a skill.
fn wraps(first: &str, second: &str) -> bool {
    let tail = end_of(first);
    let is_value =
        || pattern!(r"^[+-]?(?:<dice>|\d+m?)(?: ?\([^)]*\))?(?:$|[,.;]| <characteristic>\b)").is_match(second);
    let in_skill = || pattern!(r"(?-i)%[,;]? (?:[A-Z][a-z/']* ?)+(?:\([^)]*\)?)?$").is_match(tail);
    let is_damage = pattern!("^<dice>").is_match(second) && pattern!(r"%,?(?: damage:?)?$").is_match(tail);
    is_damage || (is_value() && Label::ends(tail)) || (pattern!(r"^[a-z/' (),]*\d+ ?%").is_match(second) && in_skill())
}

/// A line of a table that has a column for each of several people, as `STR 12/14/11`.
fn abreast(line: &str) -> Option<String> {
    let others = pattern!(r"^([a-z][a-z .]*?):?(?:((?:[ \t](?:[+-]?<dice>|[+-]?\d+|none|-)){2,})|((?:\t\d+%){2,}))$");
    if let Some(found) = others.captures(line)
        && let Some(cells) = found.get(3).or(found.get(2).filter(|_| Label::of(&found[1]).is_some_and(Label::is_plain)))
    {
        return Some(format!("{} {}", &found[1], cells.as_str().split_whitespace().collect::<Vec<_>>().join("/")));
    }
    let found = pattern!(r"^(<characteristic>|hp|mp|hit points|magic points):?((?:[ \t]\d+){2,})$").captures(line)?;
    let mut scores: Vec<_> = found[2].split_whitespace().collect();
    // Some games print a score's half and fifth beside it.
    let is_split = numbers(scores[0]).next()? / 2 == numbers(scores[1]).next()?;
    if scores.iter().all(|score| *score == scores[0]) {
        scores.truncate(1);
    }
    (!is_split || scores.len() > 3).then(|| format!("{} {}", &found[1], scores.join("/")))
}

/// The labels of a line that is the head of a table of characteristics.
fn heads(line: &str) -> Option<Vec<String>> {
    if line.contains(|c: char| c.is_ascii_digit()) || pattern!(r"\b<characteristic>\b").find_iter(line).count() < 3 {
        return None;
    }
    let cells = line.split(if line.contains('\t') { '\t' } else { ' ' });
    let labels: Vec<_> = cells.skip_while(|cell| Label::of(cell).is_none()).map(str::to_owned).collect();
    labels.iter().all(|cell| Label::of(cell).is_some()).then_some(labels)
}

/// A row of such a table: any words that it begins with, and its values.
fn row(line: &str, width: usize) -> Option<(String, Vec<String>)> {
    let cell = pattern!(r"(?:<dice>(?: ?\([^)]*\))?|[+-]<dice>|[+-]?\d+(?: ?- ?\d+)?m?|-|none|n/a)$");
    let (mut rest, mut cells) = (line, Vec::new());
    for _ in 0..width {
        // Only a tab can part two cells that could be read as one.
        let from = rest.rfind('\t').map_or(0, |at| at + 1);
        let found = cell.find(&rest[from..])?;
        cells.insert(0, found.as_str().to_owned());
        rest = rest[..from + found.start()].trim_end();
    }
    Some((rest.trim().to_owned(), cells))
}

/// A table as labelled values: dice over their averages, or a row for each of several people.
fn labelled(labels: &[String], rows: &[(String, Vec<String>)]) -> String {
    let has_dice = |row: &[String]| row.iter().filter(|cell| pattern!("^<dice>").is_match(cell)).count() > 1;
    let averaged = rows.len() == 2 && (has_dice(&rows[0].1) || has_dice(&rows[1].1));
    let value = |at: usize| {
        let cells: Vec<_> = rows.iter().map(|(_, cells)| cells[at].as_str()).collect();
        match &cells[..] {
            [first, rest @ ..] if rest.iter().all(|cell| cell == first) => (*first).to_owned(),
            [first, second] if averaged => format!("{first} ({second})"),
            _ => cells.join("/"),
        }
    };
    let values: Vec<_> = labels.iter().enumerate().map(|(at, label)| format!("{label} {}", value(at))).collect();
    let is_name = |name: &str| name.contains(char::is_alphabetic) && !super::page::is_heading(name);
    match rows {
        [(name, _)] if is_name(name) => format!("{name} {}", values.join(", ")),
        _ if !averaged && rows.iter().all(|(name, _)| is_name(name)) => {
            let names: Vec<_> = rows.iter().map(|(name, _)| name.as_str()).collect();
            format!("{}\nNames: {}", values.join(", "), names.join("; "))
        }
        _ => values.join(", "),
    }
}
