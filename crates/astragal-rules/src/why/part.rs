//! A figure and what it is made of, as plain data.

use std::fmt::{self, Display};

use astragal_dice::{Dice, Ratio};
use serde::{Serialize, Serializer};

use crate::Place;
use crate::formula::ratio;
use crate::load::Basis;

/// The label of whatever the named parts of a sum fall short by, which only a fault in the program can bring about.
pub const UNEXPLAINED: &str = "unexplained";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Part {
    pub label: String,
    pub value: Amount,
    /// The value as a sheet puts it, where that is not as a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    /// The formula, with the figure after each of its names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub working: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Source>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Citation>,
    /// These add up to the value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// The value rests on these, but is not their sum.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<Part>,
    /// What to ask about to unfold it further.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask: Option<String>,
}

/// Where a figure that no rule gives is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Sheet,
    /// It has come about in the campaign, and is in the journal.
    Play,
}

/// A value of the rules, and where it was set.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Citation {
    pub key: String,
    /// As TOML.
    pub value: String,
    pub basis: Basis,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Amount {
    Number(Ratio),
    Dice(Dice),
}

impl Amount {
    pub(super) const ZERO: Self = Self::Number(Ratio::ZERO);

    /// The first alone, if the two are more than can be rolled.
    fn plus(self, more: &Self) -> Self {
        let dice = |amount: &Self| match amount {
            Self::Number(number) => Dice::constant(number.round()),
            Self::Dice(dice) => dice.clone(),
        };
        match (&self, more) {
            (Self::Number(a), Self::Number(b)) => Self::Number(*a + *b),
            (&Self::ZERO, _) => more.clone(),
            _ => dice(&self).plus(&dice(more)).map_or(self, Self::Dice),
        }
    }
}

impl From<i32> for Amount {
    fn from(whole: i32) -> Self {
        Self::Number(ratio(whole))
    }
}

impl From<Ratio> for Amount {
    fn from(number: Ratio) -> Self {
        Self::Number(number)
    }
}

impl From<Dice> for Amount {
    fn from(dice: Dice) -> Self {
        dice.as_constant().map_or(Self::Dice(dice), |whole| ratio(whole).into())
    }
}

/// A fraction to three places, as a sheet has it.
fn decimal(number: Ratio) -> Result<i64, f64> {
    let whole = number.round();
    if number == ratio(whole) { Ok(whole) } else { Err((number * ratio(1000)).round() as f64 / 1000.0) }
}

impl Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => match decimal(*number) {
                Ok(whole) => whole.fmt(f),
                Err(fraction) => fraction.fmt(f),
            },
            Self::Dice(dice) => dice.fmt(f),
        }
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => match decimal(*number) {
                Ok(whole) => serializer.serialize_i64(whole),
                Err(fraction) => serializer.serialize_f64(fraction),
            },
            Self::Dice(dice) => serializer.collect_str(dice),
        }
    }
}

impl Part {
    pub(super) fn new(label: impl Display, value: impl Into<Amount>) -> Self {
        Self {
            label: label.to_string(),
            value: value.into(),
            words: None,
            working: None,
            from: None,
            rules: Vec::new(),
            parts: Vec::new(),
            given: Vec::new(),
            ask: None,
        }
    }

    pub(super) fn written(label: impl Display, value: impl Into<Amount>) -> Self {
        Self { from: Some(Source::Sheet), ..Self::new(label, value) }
    }

    pub(super) fn played(label: impl Display, value: impl Into<Amount>) -> Self {
        Self { from: Some(Source::Play), ..Self::new(label, value) }
    }

    /// The sum of some parts, for a figure that no one rule gives. The first is kept even if it is nothing.
    pub(super) fn total(label: impl Display, parts: impl IntoIterator<Item = Self>) -> Self {
        let telling = parts.into_iter().enumerate().filter(|(at, part)| *at == 0 || part.value != Amount::ZERO);
        let parts: Vec<_> = telling.map(|(_, part)| part).collect();
        let value = parts.iter().fold(Amount::ZERO, |sum, part| sum.plus(&part.value));
        Self { parts, ..Self::new(label, value) }
    }

    /// Holds a sum to the figure that the rule itself gives, which is never below `least`.
    pub(super) fn comes_to(mut self, figure: impl Into<Amount>, least: Option<i32>) -> Self {
        let figure = figure.into();
        if let (Amount::Number(sum), Amount::Number(real)) = (&self.value, &figure)
            && sum != real
        {
            let floor = least.filter(|least| sum < real && *real == ratio(*least));
            let label = floor.map_or(UNEXPLAINED.to_owned(), |least| format!("never less than {least}"));
            self.parts.push(Self::new(label, *real - *sum));
        }
        Self { value: figure, ..self }
    }

    /// A further part of a sum.
    pub(super) fn and(self, more: impl IntoIterator<Item = Self>) -> Self {
        Self::total(self.label, self.parts.into_iter().chain(more))
    }

    pub(super) fn under(mut self, rules: Vec<Citation>) -> Self {
        self.rules.extend(rules);
        self
    }

    pub(super) fn given(mut self, more: impl IntoIterator<Item = Self>) -> Self {
        self.given.extend(more);
        self
    }

    /// Says what a name stands for, if the formula has it.
    pub(super) fn reading(self, name: &str, part: impl FnOnce() -> Self) -> Self {
        let mut words = self.working.iter().flat_map(|working| working.split(|c| !super::working::is_in_word(c)));
        let part = words.any(|word| word == name).then(part);
        self.given(part)
    }

    pub(super) fn called(self, label: impl Display) -> Self {
        Self { label: label.to_string(), ..self }
    }

    pub(super) fn in_words(self, words: impl Display) -> Self {
        Self { words: Some(words.to_string()), ..self }
    }

    pub(super) fn worked(self, working: impl Display) -> Self {
        Self { working: Some(working.to_string()), ..self }
    }

    /// A figure that is unfolded by asking about it.
    pub(super) fn see(label: impl Display, value: impl Into<Amount>, ask: impl Display) -> Self {
        Self { ask: Some(ask.to_string()), ..Self::new(label, value) }
    }

    /// Makes a formula's result the change from one figure to another.
    pub(super) fn moving(self, before: i32, after: i32) -> Self {
        let formula = self.working.as_ref().map(|working| format!("{working}: ")).unwrap_or_default();
        Self { value: (after - before).into(), ..self.worked(format_args!("{formula}{before} → {after}")) }
    }

    /// This part and all that lie under it.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts.iter().chain(&self.given).flat_map(Self::all)).collect()
    }
}
