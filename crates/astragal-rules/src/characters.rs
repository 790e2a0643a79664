//! The chapter on what characters are made of: characteristics, species and skills.

use astragal_dice::Dice;
use schemars::JsonSchema;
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

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Characters {
    /// The characteristics, in the order that a sheet shows them.
    pub characteristics: Table<Characteristic>,
    /// Someone's total hit points.
    pub hit_points: Formula,
    /// The dice that build adds to the damage of a blow.
    pub damage_bonus: DamageBonus,
    /// Other figures that follow from the characteristics, such as movement or magic points.
    pub attributes: Table<Formula>,
    /// The species of a sheet that names none.
    pub default_species: SpeciesName,
    /// The kinds of person and creature.
    pub species: Table<Species>,
    /// What each category adds to its skills; a skill stated on a sheet includes it already.
    pub categories: Table<Formula>,
    /// The skills that anyone can have.
    pub skills: Table<Skill>,
    /// Words that `add` takes for a skill, each with the dice that are rolled for it.
    #[serde(default)]
    pub competence: Table<Dice>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Characteristic {
    /// Other spellings of the characteristic that a sheet may use.
    #[serde(default)]
    pub also: Vec<Name>,
    /// What becomes of someone who loses all of the characteristic.
    pub at_zero: Option<AtZero>,
    /// What a score in the characteristic makes of someone, from the lowest up.
    #[serde(default)]
    pub makes: Vec<Nature>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Nature {
    /// The least score that makes someone so.
    pub from: i32,
    /// The word for someone with such a score.
    pub says: Name,
}

/// What becomes of someone who loses all of a characteristic.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct AtZero {
    /// The word for someone who has lost all of it.
    pub says: Name,
    /// Falling under the least that their species can roll counts as losing all of it.
    #[serde(default)]
    pub under_least: bool,
    /// Losing all of it leaves them unable to act.
    #[serde(default)]
    pub down: bool,
    /// Losing all of it kills them.
    #[serde(default)]
    pub dead: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Species {
    /// The plan of the species' hit locations.
    pub body: BodyName,
    /// The dice for each characteristic that the species has.
    pub characteristics: Table<Dice>,
    /// What a characteristic makes of them whatever its score, as when a beast's wits are only instinct.
    #[serde(default)]
    pub nature: Table<Name>,
    /// The species' total hit points, in place of the usual formula.
    pub hit_points: Option<Formula>,
    /// The skills of one that is added as a foe, if it has average characteristics.
    #[serde(default)]
    pub skills: Table<i32>,
    /// What one carries when it is added as a foe.
    #[serde(default)]
    pub gear: Vec<crate::gear::ItemName>,
    /// The spells that one knows when it is added as a foe; any that the rules lack are left out.
    #[serde(default)]
    pub spells: Vec<Name>,
    /// The species' natural armour.
    #[serde(default)]
    pub hide: i32,
    /// The species' printed attributes, which stand in place of the derived ones.
    #[serde(default)]
    pub attributes: Table<i32>,
    /// The printed figures of the species' locations, which stand in place of the derived ones.
    #[serde(default)]
    pub locations: Table<Printed>,
    /// The weapons that the species is born with, the usual one first.
    #[serde(default)]
    pub weapons: Vec<crate::gear::ItemName>,
    /// The rows of `combat.traits` that the whole species has.
    #[serde(default)]
    pub traits: Vec<Name>,
    /// How the species fights, over `combat.tactics` and under a sheet's own.
    #[serde(default)]
    pub tactics: Table<String>,
    /// The level of protection from cold and heat that the species has with no gear.
    #[serde(default)]
    pub shelter: u8,
    /// The litres that one drinks in a day.
    pub water: u32,
    /// The rations that must be carried for one each day; a grazer needs none.
    pub food: u32,
}

/// A location's printed figures.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Printed {
    /// The location's hit points.
    pub hp: Option<i32>,
    /// The location's natural armour.
    pub hide: Option<i32>,
}

impl DamageBonus {
    pub(crate) fn flaw(&self) -> Option<crate::rules::Flaw> {
        let is_ordered = self.bands.is_sorted_by(|lower, higher| lower.up_to < higher.up_to);
        (!is_ordered).then(|| ("characters.damage_bonus.bands".to_owned(), "must go up by `up_to`".to_owned()))
    }
}

impl Species {
    /// What stands in for a characteristic that a sheet leaves out; 0 for one that the species lacks.
    pub fn average(&self, characteristic: Name) -> i32 {
        self.characteristics.get(characteristic).map_or(0, |dice| bounded((dice.min() + dice.max() + 1) / 2))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Skill {
    /// What the skill starts at, before its category is added.
    pub base: Formula,
    /// The category whose modifier is added to the skill.
    pub category: Option<CategoryName>,
    /// The skill cannot be used until it is on the sheet.
    #[serde(default)]
    pub professional: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct DamageBonus {
    /// The figure that the damage bonus is looked up by.
    pub by: Formula,
    /// The bonus for each range of that figure, from the lowest up.
    pub bands: Vec<BonusBand>,
    /// The bonus past the last band.
    pub beyond: Beyond,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct BonusBand {
    /// The highest figure that has this damage bonus.
    pub up_to: i32,
    /// The damage bonus in this band.
    pub dice: Dice,
}

/// Past the last band the bonus is `from` of `die`, and one more for each `every` or part of it.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Beyond {
    /// Each so many points past the last band, or part of them, adds a die.
    pub every: std::num::NonZeroU32,
    /// The die of the damage bonus past the last band.
    pub die: Pile,
    /// The number of dice that those are added to.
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
