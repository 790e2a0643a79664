//! A whole set of rules, and the flaws that only show between its chapters.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::calendar::{Calendar, Units};
use crate::name::unknown;
use crate::{Name, Table};

/// One field for each chapter.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Rules {
    /// What birthdays take: from old age, from an idle year, and from skills left unused.
    pub ageing: crate::ageing::Ageing,
    /// The names and lengths of weeks, seasons and years.
    pub calendar: Calendar,
    /// What characters are made of: characteristics, species and skills.
    pub characters: crate::characters::Characters,
    /// How a d100 is read: alone, against another, or on the resistance table.
    pub checks: crate::checks::Checks,
    /// The length of a round, and the order of things that fall due together.
    pub clock: crate::clock::Clock,
    /// Who acts when in a fight, and how a blow is settled.
    pub combat: crate::combat::Combat,
    /// How characters are made.
    pub creation: crate::creation::Creation,
    /// How skills and characteristics grow, by experience and by training.
    pub improvement: crate::growth::Improvement,
    /// Magic points, spells, spirits and cults.
    pub magic: crate::magic::Magic,
    /// Money, and what it buys: goods, services and a way of living.
    pub economy: crate::economy::Economy,
    /// The ladder of fatigue: what tires someone, what it costs them and how they recover.
    pub fatigue: crate::fatigue::Fatigue,
    /// Weapons, armour and whatever else can be carried.
    pub gear: crate::gear::Gear,
    /// Falls, lack of air, fire, acid, poison and disease.
    pub hazards: crate::hazards::Hazards,
    /// How hit points come back, by time or by care.
    pub healing: crate::healing::Healing,
    /// House rules that hang something on a roll, a wound, a rest or the passing of time.
    pub hooks: crate::hooks::Hooks,
    /// What someone can carry, and what it costs them.
    pub load: crate::burden::Load,
    /// The hours of sleep, and what each way of spending time counts as.
    pub routine: crate::routine::Routines,
    /// Going without water, food, sleep or shelter.
    pub survival: crate::survival::Survival,
    /// How far a party goes, and how often the road tires it.
    pub travel: crate::travel::Travel,
    /// How a day's weather is rolled, and what it does.
    pub weather: crate::weather::Climates,
    /// Hit points and locations, and what damage does to each.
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
            .or_else(|| self.characters.damage_bonus.flaw())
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
