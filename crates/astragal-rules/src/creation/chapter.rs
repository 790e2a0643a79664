//! The chapter on making characters.

use astragal_dice::Dice;
use schemars::JsonSchema;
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
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Creation {
    /// The species that are open to a player.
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
    /// The dice for each coin that everyone starts with.
    #[serde(default)]
    pub purse: Table<Dice>,
    /// The ways of getting characteristics; the first is the usual one.
    pub methods: Table<Method>,
    /// The levels of power that a character can be made at; the first is the usual one.
    #[serde(default)]
    pub levels: Table<Level>,
    /// The gifts that a level of power may grant.
    #[serde(default)]
    pub advantages: Table<Advantage>,
    /// The times of life, each with its free points; the first is the usual one.
    pub ages: Table<Years>,
    /// The points that may go on any skill.
    pub free: Free,
    /// The quick method: fixed amounts, each for one skill, in place of all the pools.
    pub quick: Option<Quick>,
    /// The passions that a new character starts with.
    pub passions: Option<Passions>,
    /// The parts that a random name is made of.
    pub names: Names,
    /// What each skill is narrowed to when it is picked at random.
    #[serde(default)]
    pub specialities: Table<Vec<Name>>,
    /// What comes with each skill, in place of the first weapon that it wields.
    #[serde(default)]
    pub kits: Table<Kit>,
    /// What someone has one of each of, such as a culture and a career.
    #[serde(default)]
    pub backgrounds: Table<Stage>,
    /// The standings in magic that a character can start with, and what each may buy.
    #[serde(default)]
    pub callings: Table<Calling>,
}

/// A way of getting characteristics.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Method {
    /// How many more dice the method rolls for a characteristic; as many of the lowest are dropped.
    pub extra_dice: u32,
    /// A roll may go to any characteristic that has the same dice.
    pub placed: bool,
    /// Nothing is rolled: the characteristics add up to the level's total.
    pub bought: bool,
}

/// A level of power.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Level {
    /// What bought characteristics add up to, for the usual species.
    pub total: i32,
    /// How many more dice the level rolls for a characteristic; as many of the lowest are dropped.
    pub extra_dice: u32,
    /// How many more rolls are made of each kind of dice; the lowest are left out.
    pub spare_rolls: u32,
    /// At this level a roll may go to any characteristic that has the same dice.
    pub placed: bool,
    /// Added to the free points.
    pub points: i32,
    /// What each attribute is multiplied by at this level.
    pub multiplies: Table<i32>,
    /// How many advantages the level grants.
    pub advantages: u8,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Advantage {
    /// What the advantage adds to each attribute, for a level that grants so many `advantages`.
    pub attributes: Table<Formula<OfAdvantages>>,
    /// What the advantage adds to the hit points of every location.
    pub toughness: Option<Formula<OfAdvantages>>,
    /// What the advantage makes of each `skill`.
    pub skills: Table<Formula<crate::travel::OfSkill>>,
}

/// A time of life.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Years {
    /// The dice for an age in this time of life.
    pub years: Dice,
    /// The greatest age that may be chosen, where that is past what the dice give.
    pub up_to: Option<i32>,
    /// The free points at an `age`.
    pub points: Formula<OfAge>,
    /// The most free points that may go on one skill.
    pub most: Option<Formula<OfAge>>,
    /// The points that `age` takes off characteristics.
    pub decline: Option<Formula<OfAge>>,
}

/// The points that may go on any skill.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Free {
    /// What the pool of free points is called.
    pub name: Name,
    /// The most skills that free points may go on.
    pub breadth: Option<u8>,
    /// How many skills free points go on when they are spent at random.
    pub spread: u8,
    /// The skills that are favoured when points are spent at random.
    #[serde(default)]
    pub staples: Vec<SkillName>,
}

/// Fixed amounts, each for one skill, in place of all the pools.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Quick {
    /// The amounts that the quick method gives, each to one skill.
    pub steps: Vec<i32>,
    /// How many of the amounts go on professional skills.
    pub professional: u8,
    /// The most that an amount may bring a skill to.
    pub ceiling: i32,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Passions {
    /// Added to the first passion, the second and so on.
    pub bonuses: Vec<i32>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Names {
    /// The beginnings of random names.
    pub starts: Vec<Name>,
    /// The endings of random names.
    pub ends: Vec<Name>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Kit {
    /// The items that come with the skill.
    pub gear: Vec<ItemName>,
    /// The rows of `combat.traits` that come with the skill.
    pub traits: Vec<Name>,
}

/// A kind of background, with the pool that it gives.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Stage {
    /// The points that such a background gives; left out, each of its skills just gets `least`.
    pub points: Option<i32>,
    /// The fewest points that go on each of the background's skills.
    pub least: i32,
    /// The most points that may go on one of the background's skills.
    pub most: Option<i32>,
    /// The backgrounds of this kind to choose from.
    pub kinds: Table<Background>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Background {
    /// The skills that the background's points may always go on.
    pub skills: Vec<SkillName>,
    /// Lists of further skills, from each of which some are picked.
    pub picks: Vec<Pick>,
    /// What the background narrows each skill to, in place of `creation.specialities`.
    pub specialities: Table<Vec<Name>>,
    /// The characteristics that the highest scores go to, where they may be placed.
    pub best: Vec<CharacteristicName>,
    /// For each passion, the ones that it is drawn from, with the row of `checks.passions.bases` for each.
    pub passions: Vec<Table<Name>>,
    /// The items that the background gives.
    pub gear: Vec<ItemName>,
    /// The Wealth that the background gives.
    pub wealth: Option<i32>,
    /// The dice for each coin that the background gives.
    pub purse: Table<Dice>,
}

/// Some of a list of skills. One with no speciality stands for any.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Pick {
    /// How many skills are picked from the list.
    pub take: u8,
    /// The skills to pick from; one with no speciality stands for any.
    pub of: Vec<Name>,
    /// How many from the head of the list a random pick always takes.
    #[serde(default)]
    pub always: u8,
    /// How far down the list a random pick looks; all the way, if left out.
    pub usual: Option<u8>,
}

/// A standing in magic, and what it may buy.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Calling {
    /// The fewest points that go on magic.
    #[serde(default)]
    pub least: i32,
    /// The most points that may go on magic, at an `age`.
    pub most: Formula<OfAge>,
    /// A random character spends any amount from the least to the most, and not all that they can.
    #[serde(default)]
    pub rolled: bool,
    /// The points for magic are not taken from the free points.
    #[serde(default)]
    pub apart: bool,
    /// A skill that the calling demands.
    pub skill: Option<SkillName>,
    /// The least of each characteristic that the calling demands.
    #[serde(default)]
    pub needs: Table<i32>,
    /// The least age that the calling demands.
    #[serde(default)]
    pub age: i32,
    /// The calling's rank in a cult, whose spells it keeps to.
    pub rank: Option<Name>,
    /// What the calling pays for spells, by kind of magic.
    #[serde(default)]
    pub spells: Table<Price>,
    /// The skills that the calling can buy as magic.
    #[serde(default)]
    pub skills: Table<Lore>,
    /// The characteristics that the calling can raise with its points for magic.
    #[serde(default)]
    pub raises: Table<Raise>,
    /// A spirit that the calling has, which holds magic points and spells.
    pub companion: Option<Companion>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Price {
    /// The cost of a point of a spell; or for a spell that is a skill, of having it at its base.
    pub cost: i32,
    /// The points of this kind of magic that the calling must have.
    #[serde(default)]
    pub least: i32,
    /// The most points that a random character puts in one spell.
    pub usual: Option<i32>,
}

/// A skill that is bought as magic.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Lore {
    /// The cost of having the skill at its base; each percent more costs 1.
    pub cost: i32,
    /// What the skill starts at.
    pub base: Formula,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Raise {
    /// The cost of a point of the characteristic.
    pub cost: i32,
    /// The most that the characteristic can be raised to.
    pub up_to: i32,
}

/// A spirit that holds magic points and spells.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Companion {
    /// The row of `magic.stores` that the spirit is.
    pub name: Name,
    /// The cost of each magic point that the spirit holds.
    pub cost: i32,
    /// The fewest magic points that the spirit may hold.
    pub least: i32,
    /// The dice for the room that the spirit has for spells.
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
