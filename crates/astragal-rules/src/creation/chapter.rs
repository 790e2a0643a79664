//! The chapter on making characters.

use astragal_dice::Dice;
use serde::Deserialize;

use super::pools::row;
use crate::characters::{CharacteristicName, SkillName, SpeciesName};
use crate::formula::{Formula, scope};
use crate::gear::ItemName;
use crate::rules::{Flaw, stray};
use crate::sheet::label;
use crate::{Name, Rules, Table};

scope!(OfAge, personal: false, "age");
scope!(OfAdvantages, personal: false, "advantages");

/// The most dice that may be added to a roll, and the most rolls that may be spare.
const MOST_EXTRA: u32 = 10;

/// Of methods, levels and ages, the first is the usual one.
#[derive(Debug, Deserialize)]
pub struct Creation {
    /// Those open to a player.
    pub species: Vec<SpeciesName>,
    /// Skills that only a background can open, besides the professional ones.
    #[serde(default)]
    pub closed: Vec<SkillName>,
    /// Characteristics that the toll of age is not taken from.
    #[serde(default)]
    pub never_declines: Vec<CharacteristicName>,
    /// What everyone starts with.
    #[serde(default)]
    pub gear: Vec<ItemName>,
    #[serde(default)]
    pub purse: Table<Dice>,
    pub methods: Table<Method>,
    #[serde(default)]
    pub levels: Table<Level>,
    #[serde(default)]
    pub advantages: Table<Advantage>,
    pub ages: Table<Years>,
    pub free: Free,
    pub quick: Option<Quick>,
    pub passions: Option<Passions>,
    pub names: Names,
    /// By skill, what it is narrowed to when it is picked by lot.
    #[serde(default)]
    pub specialities: Table<Vec<Name>>,
    /// By skill, what comes with it in place of the first weapon that it wields.
    #[serde(default)]
    pub kits: Table<Kit>,
    /// What someone has one of each of, such as a culture and a career.
    #[serde(default)]
    pub backgrounds: Table<Stage>,
    #[serde(default)]
    pub callings: Table<Calling>,
}

/// A way of getting characteristics.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Method {
    /// So many more dice are rolled, and as many of the lowest dropped.
    pub extra_dice: u32,
    /// A roll may go to any characteristic that has the same dice.
    pub placed: bool,
    /// Nothing is rolled: they add up to the level's total.
    pub bought: bool,
}

/// A level of power.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Level {
    /// What bought characteristics add up to, for the usual species.
    pub total: i32,
    pub extra_dice: u32,
    /// So many more rolls are made of each kind of dice, and the lowest left out.
    pub spare_rolls: u32,
    pub placed: bool,
    /// Added to the free points.
    pub points: i32,
    /// By attribute.
    pub multiplies: Table<i32>,
    pub advantages: u8,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Advantage {
    /// What is added to each.
    pub attributes: Table<Formula<OfAdvantages>>,
    pub toughness: Option<Formula<OfAdvantages>>,
    /// What each becomes.
    pub skills: Table<Formula<crate::travel::OfSkill>>,
}

/// A time of life.
#[derive(Debug, Deserialize)]
pub struct Years {
    pub years: Dice,
    /// The greatest age that may be chosen, where that is past what the dice give.
    pub up_to: Option<i32>,
    /// The free points, and the most of them on one skill.
    pub points: Formula<OfAge>,
    pub most: Option<Formula<OfAge>>,
    /// Points to be taken off characteristics.
    pub decline: Option<Formula<OfAge>>,
}

/// The points that may go on any skill.
#[derive(Debug, Deserialize)]
pub struct Free {
    pub name: Name,
    /// The most skills that they may go on.
    pub breadth: Option<u8>,
    /// How many skills they go on by lot, and those that always have some.
    pub spread: u8,
    #[serde(default)]
    pub staples: Vec<SkillName>,
}

/// Fixed amounts, each for one skill, in place of all the pools.
#[derive(Debug, Deserialize)]
pub struct Quick {
    pub steps: Vec<i32>,
    /// How many go on professional skills.
    pub professional: u8,
    /// The most that one may bring a skill to.
    pub ceiling: i32,
}

#[derive(Debug, Deserialize)]
pub struct Passions {
    /// Added to the first, the second and so on.
    pub bonuses: Vec<i32>,
}

#[derive(Debug, Deserialize)]
pub struct Names {
    pub starts: Vec<Name>,
    pub ends: Vec<Name>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Kit {
    pub gear: Vec<ItemName>,
    /// Rows of `combat.traits`.
    pub traits: Vec<Name>,
}

/// A kind of background, with the pool that it gives.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Stage {
    /// Left out, each of its skills just gets `least`.
    pub points: Option<i32>,
    pub least: i32,
    pub most: Option<i32>,
    pub kinds: Table<Background>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Background {
    pub skills: Vec<SkillName>,
    pub picks: Vec<Pick>,
    /// In place of the chapter's.
    pub specialities: Table<Vec<Name>>,
    /// Where the highest scores go.
    pub best: Vec<CharacteristicName>,
    /// For each passion, those that are drawn from, with their objects.
    pub passions: Vec<Table<Name>>,
    pub gear: Vec<ItemName>,
    pub wealth: Option<i32>,
    pub purse: Table<Dice>,
}

/// Some of a list of skills. One with no speciality stands for any.
#[derive(Debug, Deserialize)]
pub struct Pick {
    pub take: u8,
    pub of: Vec<Name>,
    /// The lots always take so many from the head of the list, and look no further down it than `usual`.
    #[serde(default)]
    pub always: u8,
    pub usual: Option<u8>,
}

/// A standing in magic, and what it may buy.
#[derive(Debug, Deserialize)]
pub struct Calling {
    /// The points that go on magic.
    #[serde(default)]
    pub least: i32,
    pub most: Formula<OfAge>,
    /// The lots spend any amount from the least to the most, and not all that they can.
    #[serde(default)]
    pub rolled: bool,
    /// They are not taken from the free points.
    #[serde(default)]
    pub apart: bool,
    /// A skill, characteristics and an age that they must have.
    pub skill: Option<SkillName>,
    #[serde(default)]
    pub needs: Table<i32>,
    #[serde(default)]
    pub age: i32,
    /// Their rank in a cult, whose spells they keep to.
    pub rank: Option<Name>,
    /// By kind of magic.
    #[serde(default)]
    pub spells: Table<Price>,
    #[serde(default)]
    pub skills: Table<Lore>,
    /// By characteristic.
    #[serde(default)]
    pub raises: Table<Raise>,
    pub companion: Option<Companion>,
}

#[derive(Debug, Deserialize)]
pub struct Price {
    /// For a point; or for a spell that is a skill, to have it at its base.
    pub cost: i32,
    /// The points of this kind that they must have.
    #[serde(default)]
    pub least: i32,
    /// The most points that the lots give one spell.
    pub usual: Option<i32>,
}

/// A skill that is bought as magic.
#[derive(Debug, Deserialize)]
pub struct Lore {
    pub cost: i32,
    pub base: Formula,
}

#[derive(Debug, Deserialize)]
pub struct Raise {
    pub cost: i32,
    pub up_to: i32,
}

/// A spirit that holds magic points and spells.
#[derive(Debug, Deserialize)]
pub struct Companion {
    /// A row of `magic.stores`.
    pub name: Name,
    pub cost: i32,
    pub least: i32,
    pub mind: Dice,
}

impl Creation {
    pub(crate) fn flaw(&self, rules: &Rules) -> Option<Flaw> {
        let wrong = |path: &str, is: bool, flaw: &str| is.then(|| (format!("creation.{path}"), flaw.to_owned()));
        let nameless = |parts: &[Name]| parts.is_empty() || parts.iter().any(|part| label(part.as_str()).is_err());
        let extras = self.methods.rows().map(|method| method.extra_dice);
        let mut extras = extras.chain(self.levels.rows().flat_map(|level| [level.extra_dice, level.spare_rolls]));
        let characters = &rules.characters;
        let advantage = |(name, row): (Name, &Advantage)| {
            stray(&format!("creation.advantages.{name}.attributes"), &row.attributes, &characters.attributes)
                .or_else(|| stray(&format!("creation.advantages.{name}.skills"), &row.skills, &characters.skills))
        };
        let level = |(name, row): (Name, &Level)| {
            stray(&format!("creation.levels.{name}.multiplies"), &row.multiplies, &characters.attributes)
        };
        let stage = |(stage, row): (Name, &Stage)| {
            wrong(&format!("backgrounds.{stage}"), row.kinds.is_empty(), "needs some kinds").or_else(|| {
                row.kinds.iter().find_map(|(name, kind)| {
                    Some((format!("creation.backgrounds.{stage}.kinds.{name}"), kind.flaw(rules)?))
                })
            })
        };
        None.or_else(|| wrong("methods", self.methods.is_empty(), "needs a row"))
            .or_else(|| wrong("ages", self.ages.is_empty(), "needs a row"))
            .or_else(|| wrong("names", nameless(&self.names.starts) || nameless(&self.names.ends), "needs letters"))
            .or_else(|| wrong("methods", extras.any(|it| it > MOST_EXTRA), &format!("may add {MOST_EXTRA} at most")))
            .or_else(|| self.advantages.iter().find_map(advantage))
            .or_else(|| self.levels.iter().find_map(level))
            .or_else(|| self.backgrounds.iter().find_map(stage))
            .or_else(|| {
                self.callings.iter().find_map(|(name, row)| row.flaw(&format!("creation.callings.{name}"), rules))
            })
    }
}

impl Background {
    fn flaw(&self, rules: &Rules) -> Option<String> {
        let mut skills = self.picks.iter().flat_map(|pick| &pick.of);
        if let Some(skill) = skills.find(|skill| row(**skill, rules).is_none()) {
            return Some(format!("lists \"{skill}\", which is no row of characters.skills"));
        }
        let is_known = |object| rules.checks.passions.as_ref().is_none_or(|it| it.bases.get(object).is_some());
        let object = self.passions.iter().flat_map(Table::rows).find(|object| !is_known(**object))?;
        Some(format!("has a passion for \"{object}\", which is no row of checks.passions.bases"))
    }
}

impl Calling {
    /// Its kinds of magic go unchecked, so that another pack's chapter on magic may be laid over this one's.
    fn flaw(&self, path: &str, rules: &Rules) -> Option<Flaw> {
        let characteristics = &rules.characters.characteristics;
        let costs = self.spells.rows().map(|it| it.cost).chain(self.raises.rows().map(|it| it.cost));
        let mut costs =
            costs.chain(self.skills.rows().map(|it| it.cost)).chain(self.companion.iter().map(|it| it.cost));
        stray(&format!("{path}.needs"), &self.needs, characteristics)
            .or_else(|| stray(&format!("{path}.raises"), &self.raises, characteristics))
            .or_else(|| {
                costs
                    .any(|cost| !(1..=1000).contains(&cost))
                    .then(|| (path.into(), "needs costs from 1 to 1000".into()))
            })
    }
}
