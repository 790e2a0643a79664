//! A whole set of rules, and the flaws that only show between its chapters.

use serde::Deserialize;

use crate::calendar::{Calendar, Units};
use crate::name::unknown;
use crate::{Name, Table};

/// One field for each chapter.
#[derive(Debug, Deserialize)]
pub struct Rules {
    pub ageing: crate::ageing::Ageing,
    pub calendar: Calendar,
    pub characters: crate::characters::Characters,
    pub checks: crate::checks::Checks,
    pub clock: crate::clock::Clock,
    pub combat: crate::combat::Combat,
    pub creation: crate::creation::Creation,
    pub improvement: crate::growth::Improvement,
    pub magic: crate::magic::Magic,
    pub economy: crate::economy::Economy,
    pub fatigue: crate::fatigue::Fatigue,
    pub gear: crate::gear::Gear,
    pub hazards: crate::hazards::Hazards,
    pub healing: crate::healing::Healing,
    pub hooks: crate::hooks::Hooks,
    pub load: crate::burden::Load,
    pub routine: crate::routine::Routines,
    pub survival: crate::survival::Survival,
    pub travel: crate::travel::Travel,
    pub weather: crate::weather::Climates,
    pub wounds: crate::wounds::Wounds,
    #[serde(skip)]
    pub units: Units,
}

/// The path of a value, and what is wrong with it.
pub(crate) type Flaw = (String, String);

/// The most rows in a table whose positions are kept in a byte.
const MOST_ROWS: usize = 200;

impl Rules {
    /// Every way to write each characteristic, with its proper name.
    pub fn characteristic_spellings(&self) -> impl Iterator<Item = (&'static str, Name)> {
        self.characters.characteristics.iter().flat_map(|(name, row)| {
            std::iter::once(name).chain(row.also.iter().copied()).map(move |word| (word.as_str(), name))
        })
    }

    /// The first thing that would trip a rule, though every value is of the right type.
    pub(crate) fn flaw(&self) -> Option<Flaw> {
        let lengths = [
            ("characters.characteristics", self.characters.characteristics.len()),
            ("checks.levels", self.checks.levels.len()),
            ("economy.coins", self.economy.coins.len()),
            ("fatigue.levels", self.fatigue.levels.len()),
            ("hazards.disease.degrees", self.hazards.disease.degrees.len()),
            ("healing.means", self.healing.means.len()),
            ("travel.terrains", self.travel.terrains.len()),
            ("weather.climates", self.weather.climates.len()),
            ("weather.clouds", self.weather.clouds.len()),
            ("weather.directions", self.weather.directions.len()),
            ("weather.temperatures", self.weather.temperatures.len()),
            ("weather.winds", self.weather.winds.len()),
        ];
        if let Some((path, _)) = lengths.iter().find(|(_, rows)| !(1..=MOST_ROWS).contains(rows)) {
            return Some((path.to_string(), format!("needs from 1 to {MOST_ROWS} rows")));
        }
        let characteristics = &self.characters.characteristics;
        let mut species = self.characters.species.iter();
        None.or_else(|| stray("ageing.from", &self.ageing.from, characteristics))
            .or_else(|| self.hazards.flaw(self))
            .or_else(|| self.healing.flaw(self))
            .or_else(|| {
                species.find_map(|(name, row)| {
                    stray(&format!("characters.species.{name}.characteristics"), &row.characteristics, characteristics)
                })
            })
            .or_else(|| self.checks.flaw())
            .or_else(|| self.combat.flaw(self))
            .or_else(|| self.creation.flaw(self))
            .or_else(|| self.improvement.flaw(self))
            .or_else(|| self.magic.flaw(self))
            .or_else(|| self.economy.flaw(self))
            .or_else(|| self.hooks.flaw(self))
            .or_else(|| self.load.flaw(self))
            .or_else(|| self.fatigue.flaw())
            .or_else(|| self.routine.flaw())
            .or_else(|| self.travel.flaw())
            .or_else(|| self.wounds.flaw())
    }
}

/// A key of `table` that should name a row of `known`, and doesn't.
pub(crate) fn stray<T, U>(path: &str, table: &Table<T>, known: &Table<U>) -> Option<Flaw> {
    let key = table.names().find(|name| known.get(*name).is_none())?;
    let known: Vec<_> = known.names().map(Name::as_str).collect();
    Some((format!("{path}.{key}"), format!("is astray: {}", unknown("such row", key.as_str(), &known))))
}
