//! Skills and weapons in running text: a name, and then facts about it in any order.

use std::ops::Range;

use super::labels::Label;
use super::page::{Page, is_heading};
use super::weapons::DAMAGE;
use crate::block::{Score, Weapon, size_of};
use crate::pattern::{end_of, numbers, pattern};

/// The most that `Agility 10%:` may be, to be the heading of a category.
const LARGEST_MODIFIER: i32 = 25;

/// Adds a chance that is marked as an attack's or a parry's: `65% parry`, `Parry (20) 40%` or `A 55% P 20%`.
fn marked(entry: &mut Weapon, text: &str) -> Option<usize> {
    let number = |found: &regex::Captures, at| numbers(found.get(at)?.as_str()).next();
    if let Some(found) = pattern!(r"^(\d{1,4}) ?% (?:(attack)|parry)\b").captures(text)
        && !pattern!(r"^:|^ ?\(?\d+(?: ?%|\))").is_match(&text[found[0].len()..])
    {
        match found.get(2) {
            Some(_) if entry.chance.is_none() => entry.chance = number(&found, 1).map(Score::from),
            None if entry.parry.is_none() => entry.parry = number(&found, 1),
            _ => return None,
        }
        return Some(found[0].len());
    }
    if let Some(found) = pattern!(r"^parry ?\((\d+)(?: ?(?:pts?|points?))?\):? ?(\d{1,4}) ?%").captures(text) {
        entry.parry.is_none().then_some(())?;
        (entry.points, entry.parry) = (number(&found, 1), number(&found, 2));
        return Some(found[0].len());
    }
    let both = pattern!(r"^(?:a|att?|atk)[:.]? ?(\d{1,4}) ?%?[ \t,/]+(?:p|parr?)[:.]? ?(\d{1,4})\b(?: ?%)?");
    let found = both.captures(text).filter(|_| entry.chance.is_none())?;
    (entry.chance, entry.parry) = (number(&found, 1).map(Score::from), number(&found, 2));
    Some(found[0].len())
}

/// Adds the fact that some text begins with, unless the entry has one of its kind, and gives its length.
fn fact(entry: &mut Weapon, text: &str, after_comma: bool) -> Option<usize> {
    let first = |text| numbers(text).next();
    let armed = entry.damage.is_some();
    if let Some(length) = marked(entry, text) {
        return Some(length);
    }
    if let Some(found) =
        pattern!(r"^(x ?\d|\dx|\d attacks)\)?[ \t,:]+(?:\d+ ?%[ \t,]*)?(?:damage )?<dice>").captures(text)
    {
        entry.remarks.push(found[1].to_owned());
        return Some(found[1].len());
    }
    if let Some(found) = pattern!(r"^at ([+-]\d{1,4})%").captures(text).filter(|_| armed) {
        entry.handicap = found[1].parse().ok()?;
        return Some(found[0].len());
    }
    if entry.chance.is_none() {
        let percent = pattern!(r"^(?:(?:attack|att|skill|chance):? )?(\d{1,4}(?:%?/\d{1,4})*) ?%(?: ?\(\d+/\d+\))?");
        // After a comma, a percentage before a name belongs to that name.
        let is_next = |end: usize| after_comma && pattern!(r"(?-i)^ [A-Z][a-z]").is_match(&text[end..]);
        if let Some(found) = percent.captures(text).filter(|found| !is_next(found[0].len())) {
            entry.chance = Some(Score { each: numbers(&found[1]).collect(), ..Score::default() });
            return Some(found[0].len());
        }
        let formula = pattern!(r"^(<characteristic>(?: ?[x+] ?(?:<characteristic>|<dice>|\d+))+)\b%?");
        if let Some(found) = formula.captures(text) {
            entry.chance = Some(Score { formula: Some(found[1].to_owned()), ..Score::default() });
            return Some(found[0].len());
        }
        if let Some(found) = pattern!(r"^(\d{1,3})[ \t]+<dice>").captures(text) {
            entry.chance = Some(first(&found[1])?.into());
            return Some(found[1].len());
        }
    }
    if let Some(found) = pattern!(r"^(?:(?:damage|dam|dmg|for|does|doing)[:.]? )?(", DAMAGE, ")( ?%)?").captures(text) {
        // In `1d6 - 40%` the last number is no part of the dice.
        let cut = found.get(2).and_then(|_| found[1].rfind(['-', '+']));
        let dice = found[1][..cut.unwrap_or(found[1].len())].trim_end();
        (!armed).then(|| entry.deal(dice))?;
        return Some(found.get(1)?.start() + dice.len());
    }
    if let Some(found) = pattern!(r"(?-i)^([SMLHEC])(?:[ \t/](?:[TSML-]|VL))?[ \t]+\d*[dD]\d").captures(text) {
        entry.size = size_of(&found[1]).filter(|_| !armed);
        return found[0].rfind([' ', '\t']);
    }
    if let Some(found) = pattern!(r"^(impal|bleed|crush|entangl)(?:ing|es?)?\b").captures(text).filter(|_| armed) {
        entry.remarks.push(format!("{}ing", &found[1]));
        return Some(found[0].len());
    }
    let labelled = pattern!(
        r"^(?:(sr|parry|(?-i:P)|ap/hp|ap|hp|range|pts):? ?(\d+(?:/\d+)*)(?: ?%|m\b)?",
        r"|(\d+) ?(ap|hp|pts)\b|(\d+/\d+)\b|as location)",
    );
    let found = labelled.captures(text)?;
    let label = found.get(1).or(found.get(4)).map_or(String::new(), |label| label.as_str().to_lowercase());
    let figures: Vec<_> = numbers(&found[0]).collect();
    // After a comma these are the creature's own, unless the weapon has had others.
    let is_own = armed && (!after_comma || entry.strike_rank.or(entry.ap).or(entry.parry).is_some());
    match (label.as_str(), &figures[..]) {
        ("sr", &[rank]) if entry.strike_rank.is_none() => entry.strike_rank = Some(rank),
        ("parry" | "p", &[chance]) if armed || entry.chance.is_some() => entry.parry = Some(chance),
        ("range", _) => entry.ranges = figures,
        ("ap", &[points]) if is_own => entry.ap = Some(points),
        ("hp", &[points]) if is_own => entry.hp = Some(points),
        ("pts", &[points]) if is_own => entry.points = Some(points),
        ("ap/hp" | "", &[ap, hp]) if armed => (entry.ap, entry.hp) = (Some(ap), Some(hp)),
        ("", []) => entry.natural = true,
        _ => return None,
    }
    Some(found[0].len())
}

/// The facts that some text begins with, and their length.
fn facts(text: &str) -> (Weapon, usize) {
    let (mut entry, mut length) = (Weapon::default(), 0);
    loop {
        let gap = match length {
            0 => pattern!(r"^(?:[ \t]*(?:[,:]|- )?[ \t]*|\n)\(? ?"),
            _ => pattern!(r"^\)?[ \t]*(?:[,:;]|- )?[ \t]*\(?"),
        };
        let wrapped = length == 0 && pattern!(r"^\n\d+ ?%").is_match(text);
        let gap = if wrapped { "\n" } else { gap.find(&text[length..]).map_or("", |gap| gap.as_str()) };
        match fact(&mut entry, &text[length + gap.len()..], gap.contains([',', ';'])) {
            Some(more) => length += gap.len() + more,
            None => break,
        }
    }
    let is_open = text[..length].matches('(').count() > text[..length].matches(')').count();
    (entry, length + usize::from(is_open && text[length..].starts_with(')')))
}

/// A name without the small words that lead up to it.
fn trimmed(text: &str, name: Range<usize>) -> Range<usize> {
    let capital = pattern!(r"(?-i)(?:^| )[A-Z0-9]").find(&text[name.clone()]);
    let lead = pattern!(r"^(?:(?:and|or|with|skills?|weapons?|attacks?) )+").find(&text[name.clone()]);
    let skipped = capital.map(|found| found.end() - 1).max(lead.map(|found| found.end()));
    name.start + skipped.unwrap_or(0)..name.end
}

impl Page {
    /// Reads the entries that have damage, or else those that have only a percentage.
    pub(super) fn entries(&mut self, weapons: bool) {
        let word = pattern!(
            r"^(?:(?:lang(?:uage)?|lore|craft|speak): |[12]-?h(?:anded)? |& |(?:med|lg|sm)\. )?",
            r"<letter>+(?:['/-]<letter>+)*(?: ?\((?:[12]h|[^()\d\n\x01]*)\))?",
        );
        let (mut at, mut start, mut words) = (0, 0, 0);
        // A percentage that stands before several attacks, and whether a list of skills is going on.
        let (mut shared, mut listing) = (None, false);
        while let Some(next) = self.left[at..].chars().next() {
            let in_word = self.left[..at].ends_with(char::is_alphanumeric);
            let Some(found) = word.find(&self.left[at..]).filter(|_| !in_word) else {
                let ahead = pattern!(r"^(\d{1,3})% <letter>[^\d%\n]{0,30}<dice>").captures(&self.left[at..]);
                if let Some(ahead) = ahead.filter(|_| weapons && !in_word) {
                    let percent = at..at + ahead[1].len() + 1;
                    shared = numbers(&ahead[1]).next();
                    self.strike(percent);
                } else if next == '\n' {
                    let line = end_of(&self.whole[..at]);
                    (shared, listing) = (None, listing && (line.ends_with([',', ':']) || line.ends_with("kills")));
                }
                words = if next == ' ' { words } else { 0 };
                at += next.len_utf8();
                continue;
            };
            listing |= found.as_str().eq_ignore_ascii_case("skills");
            (start, words) = if words == 0 || words > 6 { (at, 1) } else { (start, words + 1) };
            at += found.len();
            let (mut entry, mut length) = facts(&self.left[at..]);
            if let Some(bare) = pattern!(r"^:?[ \t](\d{2,3})(?:[,;\n]|\.[^\d]|$)").captures(&self.left[at..])
                && listing
                && length == 0
            {
                (entry.chance, length) =
                    (numbers(&bare[1]).next().map(Score::from), bare.get(1).map_or(0, |it| it.end()));
            }
            if length == 0 {
                continue;
            }
            let name = trimmed(&self.left, start..at);
            entry.name = self.left[name.clone()].to_owned();
            // A category's modifier is small, and a way of fighting is a skill whatever follows it.
            let is_small = entry.chance.iter().flat_map(|it| &it.each).all(|percent| *percent <= LARGEST_MODIFIER);
            let is_category = is_heading(&entry.name)
                && self.left[at + length..].starts_with(':')
                && is_small
                && !pattern!("combat$").is_match(&entry.name);
            let only_parries = entry.parry.is_some() && (entry.chance.is_none() || entry.points.is_some());
            let is_thing = Label::of(&entry.name).is_none() && (entry.chance.is_some() || !is_heading(&entry.name));
            if weapons && (entry.damage.is_some() || only_parries) && is_thing {
                entry.chance = entry.chance.or(shared.map(Score::from));
                self.block.weapons.push(entry);
            } else if let Some(mut chance) = entry.chance.filter(|_| !weapons && !is_category) {
                chance.each.extend(entry.parry);
                // A second strike rank or range is left for the report.
                length = pattern!(r"(?s)^.*(?:%(?: attack| parry)?|\))")
                    .find(&self.left[at..at + length])
                    .map_or(length, |it| it.end());
                self.block.skills.push((entry.name, chance));
                listing = true;
            } else {
                (at, words) = (at + length, 0);
                continue;
            }
            self.strike(name.start..at + length);
            (at, words) = (at + length, 0);
        }
    }
}
