//! What a thing's name remembers of it, in brackets: "plate (SIZ 4)", "book (500 g)", "tent (from Sartar)".

use super::Economy;
use crate::Name;
use crate::name::same;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tags {
    /// The size that it was cut for.
    pub size: Option<i32>,
    /// Its figure in the list's range, or one that the list lacks.
    pub worth: Option<i64>,
    /// Where it was made, in place of where the list says.
    pub from: Option<Name>,
}

impl Tags {
    /// Takes the tags off the end of a name.
    pub fn split<'a>(name: &'a str, economy: &Economy) -> (&'a str, Self) {
        let last_of = |name: &'a str| {
            let (stem, words) = name.strip_suffix(')')?.rsplit_once(" (")?;
            let size = || {
                let (by, size) = words.rsplit_once(' ')?;
                size.parse().ok().filter(|size| *size > 0 && economy.sizing.iter().any(|it| it.by.is(by)))
            };
            let worth = economy.amount(words).ok().filter(|worth| same(&economy.told(*worth), words));
            let from = words.strip_prefix("from ").and_then(|region| economy.regions.spelt(region));
            Some((stem, Self { size: size(), worth, from })).filter(|(_, tag)| *tag != Self::default())
        };
        let (mut stem, mut tags) = (name, Self::default());
        while let Some((rest, tag)) = last_of(stem) {
            (stem, tags) = (rest, tags.or(tag));
        }
        (stem, tags)
    }

    /// These, and the `others` wherever these are silent.
    pub fn or(self, others: Self) -> Self {
        Self { size: self.size.or(others.size), worth: self.worth.or(others.worth), from: self.from.or(others.from) }
    }

    /// A name with them on it.
    pub fn on(self, stem: &str, economy: &Economy) -> Name {
        let tags = [
            self.size.zip(economy.sizing.as_ref()).map(|(size, sizing)| format!("{} {size}", sizing.by)),
            self.worth.map(|worth| economy.told(worth)),
            self.from.map(|region| format!("from {region}")),
        ];
        Name::new(&tags.into_iter().flatten().fold(stem.to_owned(), |name, tag| format!("{name} ({tag})")))
    }
}
