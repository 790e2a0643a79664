//! Quoting the rules, and filling their formulas in.

use std::cell::RefCell;
use std::fmt::Display;

use astragal_dice::Ratio;

use super::{Amount, Citation, Part, Why};
use crate::effects::{Effect, Target};
use crate::formula::{Formula, Scope, ratio};
use crate::load::{Node, Value};
use crate::{Condition, Figure, Name};

/// A dotted key, with a name for each `*` in it.
pub(super) type Key<'k> = (&'k str, &'k [Name]);

pub(super) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Each value at or under a node.
pub(super) fn quoted(key: String, node: &Node) -> Vec<Citation> {
    match &node.value {
        Value::Table(rows) => rows.iter().flat_map(|(name, node)| quoted(format!("{key}.{name}"), node)).collect(),
        _ => vec![Citation { key, value: node.to_string(), basis: node.basis, place: node.place() }],
    }
}

/// `ceil((CON 13 + SIZ 11) / 2)`, or nothing for a formula with no name in it.
fn filled(text: &str, figure: impl Fn(&str) -> Option<String>) -> Option<String> {
    // A name may run on into a factor, as in DEXx2.
    let fill = |word: &str| {
        figure(word).or_else(|| {
            word.rmatch_indices(['x', 'X']).find_map(|(at, _)| {
                let (left, right) = (&word[..at], &word[at + 1..]);
                let [first, second] = [left, right].map(&figure);
                let is_number = |word: &str| word.chars().all(|c| c.is_ascii_digit());
                let fits = (first.is_some() && (second.is_some() || is_number(right)))
                    || (second.is_some() && is_number(left));
                fits.then(|| format!("{} x {}", first.as_deref().unwrap_or(left), second.as_deref().unwrap_or(right)))
            })
        })
    };
    let pieces = text.split_inclusive(|c| !is_in_word(c)).map(|piece| {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        fill(word).map_or(piece.to_owned(), |filled| filled + &piece[word.len()..])
    });
    Some(pieces.collect()).filter(|filled| filled != text)
}

impl<'a> Why<'a> {
    pub(super) fn node(&self, (pattern, names): Key) -> Option<(String, &'a Node)> {
        let mut names = names.iter().map(|name| name.as_str());
        let path: Vec<_> =
            pattern.split('.').map(|key| if key == "*" { names.next().unwrap_or(key) } else { key }).collect();
        Some((path.join("."), path.into_iter().try_fold(self.book, Node::get)?))
    }

    /// The values at or under a key; none, if the rules leave it out.
    pub(super) fn cite(&self, pattern: &str, names: &[Name]) -> Vec<Citation> {
        self.node((pattern, names)).map(|(key, node)| quoted(key, node)).unwrap_or_default()
    }

    /// A figure that the rules state.
    pub(super) fn ruled(&self, label: impl Display, value: impl Into<Amount>, (pattern, names): Key) -> Part {
        Part::new(label, value).under(self.cite(pattern, names))
    }

    /// A formula's exact value, with any characteristic in it unfolded that is not simply as written.
    pub(super) fn exact<S: Scope>(&self, label: impl Display, key: Key, formula: &Formula<S>, given: &[Ratio]) -> Part {
        let (me, read) = (self.me, RefCell::new(Vec::new()));
        let figure = |word: &str| match S::GIVEN.iter().zip(given).find(|(name, _)| name.eq_ignore_ascii_case(word)) {
            Some((name, value)) => Some(format!("{name} {}", Amount::from(*value))),
            None => {
                let name = me.rules.characters.characteristics.spelt(word).filter(|_| S::PERSONAL)?;
                read.borrow_mut().push(name);
                Some(format!("{name} {}", me.score(name)))
            }
        };
        let working = self.node(key).and_then(|(_, node)| filled(&node.text().ok()?, figure));
        let read = read.take();
        let scores = me.rules.characters.characteristics.names().filter(|name| read.contains(name));
        let altered = scores.map(|name| (name, self.characteristic(name)));
        let altered = altered.filter(|(name, part)| part.parts.len() > 1 || me.assumes(*name)).map(|(_, part)| part);
        let value = formula.exact(given, |position| me.characteristic(position));
        Part { working, ..self.ruled(label, value, key) }.given(altered)
    }

    /// The same, to the nearest whole number.
    pub(super) fn whole<S: Scope>(&self, label: impl Display, key: Key, formula: &Formula<S>, given: &[Ratio]) -> Part {
        let (part, whole) = (self.exact(label, key, formula, given), formula.of(self.me, given));
        let rounded = if part.value == ratio(whole).into() { "" } else { ", rounded" };
        Part { value: whole.into(), working: part.working.map(|working| working + rounded), ..part }
    }

    /// How far a stated figure has followed its formula since it was written.
    pub(super) fn drift(&self, what: impl Display, key: Key, formula: &Formula) -> Part {
        let now = formula.of(self.me, &[]);
        self.whole(format_args!("change in {what}"), key, formula, &[]).moving(now - self.me.drift(formula), now)
    }

    /// What a rule makes of each effect on them, were it the only one.
    pub(super) fn each_effect<T>(&self, rule: impl Fn(Figure) -> T) -> Vec<(Effect, T)> {
        let alone = |(effect, until)| {
            let mut condition = Condition::default();
            condition.schedule(until, crate::clock::Due::Expire(effect));
            (effect, rule(Figure { condition: &condition, ..self.me }))
        };
        self.me.effects().map(alone).collect()
    }

    /// What an effect does; for a spell, by this key of what it does while it lasts.
    pub(super) fn effect(&self, effect: Effect, value: impl Into<Amount>, key: &str, names: &[Name]) -> Part {
        let rules = match effect.target {
            Target::Spell(_) => self.cite(&format!("magic.spells.*.lasting.{key}"), &[&[effect.label], names].concat()),
            _ => Vec::new(),
        };
        Part::played(effect, value).under(rules)
    }

    /// What each effect and spell adds to a characteristic, an attribute or a skill.
    pub(super) fn boosts(&self, score: Name, is_skill: bool) -> Vec<Part> {
        let adds = |me: Figure| me.boost(Target::Score(score)) + if is_skill { me.boost(Target::Skills) } else { 0 };
        let part = |(effect, adds): (Effect, i32)| {
            let key = if effect.target == Target::Spell(Some(score)) { "chosen" } else { "scores.*" };
            self.effect(effect, adds, key, &[score])
        };
        self.each_effect(adds).into_iter().map(part).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_filled_in_wherever_they_stand() {
        let filled = |text| super::filled(text, |word| word.eq_ignore_ascii_case("dex").then(|| "DEX 15".to_owned()));
        assert_eq!(filled("max(dex, 3)").unwrap(), "max(DEX 15, 3)");
        assert_eq!(filled("DEXx2 + 2xDEX").unwrap(), "DEX 15 x 2 + 2 x DEX 15");
        assert_eq!(filled("max(2x3, 1)"), None);
    }
}
