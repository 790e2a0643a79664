//! The chapter on what characters are made of: characteristics, species and skills.

use astragal_dice::Dice;
use serde::Deserialize;

use crate::amount::bounded;
use crate::condition::Mark;
use crate::effects::Target;
use crate::formula::Formula;
use crate::pile::Pile;
use crate::table::row_name;
use crate::wounds::BodyName;
use crate::{Figure, Name, Table};

row_name!(CharacteristicName, "@characters.characteristics");
row_name!(SkillName, "@characters.skills");
row_name!(
    /// A characteristic or a skill.
    ScoreName,
    "@characters.characteristics|characters.skills"
);
row_name!(AttributeName, "@characters.attributes");
row_name!(SpeciesName, "@characters.species");
row_name!(CategoryName, "@characters.categories");

#[derive(Debug, Deserialize)]
pub struct Characters {
    pub characteristics: Table<Characteristic>,
    pub hit_points: Formula,
    pub damage_bonus: DamageBonus,
    /// Other figures that follow from the characteristics, such as movement or magic points.
    pub attributes: Table<Formula>,
    pub default_species: SpeciesName,
    pub species: Table<Species>,
    pub categories: Table<Formula>,
    pub skills: Table<Skill>,
}

#[derive(Debug, Deserialize)]
pub struct Characteristic {
    /// Other spellings that a sheet may use.
    #[serde(default)]
    pub also: Vec<Name>,
    pub at_zero: Option<AtZero>,
    /// What a score makes of someone, from the lowest up.
    #[serde(default)]
    pub makes: Vec<Nature>,
}

#[derive(Debug, Deserialize)]
pub struct Nature {
    pub from: i32,
    pub says: Name,
}

/// What becomes of someone who loses all of a characteristic.
#[derive(Debug, Deserialize)]
pub struct AtZero {
    pub says: Name,
    /// It follows from falling under the least that their species can have.
    #[serde(default)]
    pub under_least: bool,
    #[serde(default)]
    pub down: bool,
    #[serde(default)]
    pub dead: bool,
}

#[derive(Debug, Deserialize)]
pub struct Species {
    pub body: BodyName,
    pub characteristics: Table<Dice>,
    /// What a characteristic makes of them whatever its score, as when a beast's wits are only instinct.
    #[serde(default)]
    pub nature: Table<Name>,
    /// In place of the usual formula.
    pub hit_points: Option<Formula>,
    /// What one of them has when added as a foe; the skills are for average characteristics.
    #[serde(default)]
    pub skills: Table<i32>,
    #[serde(default)]
    pub gear: Vec<crate::gear::ItemName>,
    /// Natural armour.
    #[serde(default)]
    pub hide: i32,
    /// Printed figures, which stand in place of the derived ones.
    #[serde(default)]
    pub attributes: Table<i32>,
    #[serde(default)]
    pub locations: Table<Printed>,
    /// Rows of `gear.items` that they are born with, the usual one first.
    #[serde(default)]
    pub weapons: Vec<crate::gear::ItemName>,
    /// Rows of `combat.traits`.
    #[serde(default)]
    pub traits: Vec<Name>,
    /// Over the pack's `combat.tactics`, and under a sheet's.
    #[serde(default)]
    pub tactics: Table<String>,
    /// Protection from cold and heat that needs no gear.
    #[serde(default)]
    pub shelter: u8,
    /// Litres a day.
    pub water: u32,
    /// Rations a day; a grazer needs none carried.
    pub food: u32,
}

/// A location's printed figures.
#[derive(Debug, Deserialize)]
pub struct Printed {
    pub hp: Option<i32>,
    pub hide: Option<i32>,
}

impl Species {
    /// What stands in for a characteristic that a sheet leaves out; 0 for one that the species lacks.
    pub fn average(&self, characteristic: Name) -> i32 {
        self.characteristics.get(characteristic).map_or(0, |dice| bounded((dice.min() + dice.max() + 1) / 2))
    }
}

#[derive(Debug, Deserialize)]
pub struct Skill {
    pub base: Formula,
    pub category: Option<CategoryName>,
    /// It cannot be used until it is on the sheet.
    #[serde(default)]
    pub professional: bool,
}

#[derive(Debug, Deserialize)]
pub struct DamageBonus {
    pub by: Formula,
    pub bands: Vec<BonusBand>,
    pub beyond: Beyond,
}

#[derive(Debug, Deserialize)]
pub struct BonusBand {
    pub up_to: i32,
    pub dice: Dice,
}

/// Past the last band the bonus is `from` of `die`, and one more for each `every` or part of it.
#[derive(Debug, Deserialize)]
pub struct Beyond {
    pub every: std::num::NonZeroU32,
    pub die: Pile,
    pub from: u32,
}

impl Figure<'_> {
    /// What each characteristic makes of them, such as sapient.
    pub fn nature(self) -> Table<Name> {
        let made = self.rules.characters.characteristics.iter().filter_map(|(name, row)| {
            let by_score = row.makes.iter().rfind(|nature| self.score(name) >= nature.from)?.says;
            Some((name, self.species().nature.get(name).copied().unwrap_or(by_score)))
        });
        made.collect()
    }

    /// The most that they have of an attribute.
    pub fn attribute(self, name: Name) -> i32 {
        self.laden(name, self.unladen(name))
    }

    /// The same, were they carrying nothing that tells.
    pub fn unladen(self, name: Name) -> i32 {
        let formula = &self.rules.characters.attributes[name];
        let stated = self.profile.sheet.attributes.get(name).or(self.species().attributes.get(name));
        stated.map_or_else(|| formula.of(self, &[]), |stated| stated + self.drift(formula))
            + self.boost(Target::Score(name))
    }

    /// What is left of an attribute that is spent, such as luck points.
    pub fn left(self, name: Name) -> i32 {
        let most = self.attribute(name);
        (most - self.condition.mark(Mark::Spent(name))).max(most.min(0))
    }

    pub fn damage_bonus(self) -> Dice {
        if let Some(stated) = &self.profile.sheet.damage_bonus {
            return stated.clone();
        }
        self.damage_bonus_stepped(0)
    }

    /// The bonus from the table, so many bands further up it.
    pub(crate) fn damage_bonus_stepped(self, steps: usize) -> Dice {
        // Something without a body has neither a bonus nor a penalty.
        if self.rules.characters.damage_bonus.by.exact(&[], |at| self.profile.characteristics[at]) == 0.into() {
            return Dice::constant(0);
        }
        let table = &self.rules.characters.damage_bonus;
        let build = table.by.of(self, &[]);
        if let Some(at) = table.bands.iter().position(|band| build <= band.up_to) {
            return table.bands[(at + steps).min(table.bands.len() - 1)].dice.clone();
        }
        let Beyond { every, die, from } = &table.beyond;
        let past = build.abs_diff(table.bands.last().map_or(0, |last| last.up_to));
        die.of(bounded((from + past.div_ceil(every.get())).into())).clone()
    }
}
