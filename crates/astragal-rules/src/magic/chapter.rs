//! The chapter on magic: its kinds, its cults, and what it runs on.

use astragal_dice::Dice;
use serde::Deserialize;

use super::spell::{OfPoints, Spell, SpellName};
use crate::calendar::Span;
use crate::characters::{AttributeName, CategoryName, CharacteristicName, SkillName};
use crate::formula::{Formula, scope};
use crate::pile::Pile;
use crate::rules::{Flaw, stray};
use crate::sheet::label;
use crate::{Name, Result, Rules, Table};

scope!(OfCost, personal: true, "cost");
scope!(OfCaster, personal: true, "skill");

#[derive(Debug, Deserialize)]
pub struct Magic {
    pub points: Points,
    /// What holds the spells that someone knows, where there is a limit.
    pub mind: Option<CharacteristicName>,
    pub ceremony: Option<Ceremony>,
    pub spirit_combat: Option<SpiritCombat>,
    /// What is rolled under, and lost, in calling on a god.
    pub intervention: Option<CharacteristicName>,
    /// The prayer that wins back a point of spells that are used up.
    pub prayer: Option<Span>,
    pub die_steps: Option<DieSteps>,
    pub kinds: Table<Kind>,
    pub spells: Table<Spell>,
    /// The kinds of charm that hold magic points.
    pub stores: Table<Store>,
    /// From the lowest up.
    pub ranks: Table<Rank>,
    pub cults: Table<Cult>,
}

#[derive(Debug, Deserialize)]
pub struct Points {
    pub attribute: AttributeName,
    /// So many come back in `every`, one at a time.
    pub returns: Formula,
    pub every: Span,
    /// They come back only in rest or sleep.
    #[serde(default)]
    pub at_rest: bool,
    /// What someone is who has none left, if that puts them down.
    pub drained: Option<Name>,
}

#[derive(Debug, Deserialize)]
pub struct Ceremony {
    pub skill: Name,
    /// The rounds that each further die takes, in all.
    pub rounds: Vec<i32>,
    pub die: Pile,
}

#[derive(Debug, Deserialize)]
pub struct SpiritCombat {
    /// The magic points that a won roll takes.
    pub drains: Dice,
    /// The most rounds of a combat that is played to its end.
    pub rounds: u8,
}

#[derive(Debug, Deserialize)]
pub struct DieSteps {
    pub ladder: Vec<Dice>,
    /// What a step adds to or takes from dice that have no rung to go to.
    pub otherwise: i32,
}

/// A way of working magic.
#[derive(Debug, Deserialize)]
pub struct Kind {
    /// The skill that casts every spell of the kind.
    pub skill: Option<SkillName>,
    /// The chance where there is no skill; where each spell is a skill, what that starts at.
    pub chance: Option<Formula>,
    pub category: Option<CategoryName>,
    /// Each spell is a skill, and is shaped as it is cast.
    pub arts: Option<Arts>,
    /// The magic points for a success and for a failure, unless `levels` has the roll's level.
    pub cost: Formula<OfPoints>,
    pub wasted: Dice,
    #[serde(default)]
    pub levels: Table<Dice>,
    /// A casting uses up the points that are known.
    #[serde(default)]
    pub used_up: bool,
    /// What a spell counts as against wards and dispelling.
    pub strength: Formula<OfPoints>,
    /// The turns that a casting takes, by the magic points that go into it; one, if left out.
    pub turns: Option<Formula<OfCost>>,
    /// In metres.
    pub range: Formula<OfCaster>,
    pub lasts: Span,
    /// What a spell takes up of the mind.
    pub fills: Formula<OfPoints>,
    /// The time to learn a point.
    pub study: Span,
    /// The experience rolls that it takes to learn a point.
    #[serde(default)]
    pub rolls: u8,
    /// What is given up for good, point for point, to learn a spell; only a cult can take it.
    pub sacrifice: Option<CharacteristicName>,
}

/// The skills that shape a spell. One that is left out is part of each spell's own.
#[derive(Debug, Deserialize)]
pub struct Arts {
    pub intensity: Option<Name>,
    pub duration: Option<Name>,
    pub range: Option<Name>,
    pub multispell: Option<Name>,
    /// What each level multiplies a duration or a range by.
    pub factor: u8,
}

#[derive(Debug, Deserialize)]
pub struct Store {
    /// The time in which it fills itself from empty; without one, its owner must charge it.
    pub refills: Option<Span>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Rank {
    /// By kind, the most points of one spell that a cult teaches them.
    pub taught: Table<i32>,
    /// By kind, the points that they must know to hold the rank.
    pub needs: Table<i32>,
    /// Prayer gives them back the spells that they have used up.
    pub regains: bool,
    /// They may call on their god.
    pub heard: bool,
}

#[derive(Debug, Deserialize)]
pub struct Cult {
    pub spells: Vec<SpellName>,
    /// Further spells, which it teaches past the usual limit.
    #[serde(default)]
    pub specialities: Vec<SpellName>,
}

impl Cult {
    pub fn teaches(&self, spell: Name) -> bool {
        self.spells.iter().chain(&self.specialities).any(|it| it.0 == spell)
    }
}

impl Magic {
    /// Finds a row of a sheet's `spells`, `cults` or `charms`.
    pub fn row(&self, group: &str, typed: &str) -> Result<Name> {
        match group {
            "spells" => self.spells.find("spell", typed),
            "cults" => self.cults.find("cult", typed),
            _ => label(typed),
        }
    }

    pub fn kind_of(&self, spell: Name) -> &Kind {
        &self.kinds[self.spells[spell].kind]
    }

    pub(crate) fn flaw(&self, rules: &Rules) -> Option<Flaw> {
        let kind = |(name, kind): (Name, &Kind)| {
            let path = format!("magic.kinds.{name}");
            let uncastable = kind.skill.is_none() && kind.chance.is_none();
            stray(&format!("{path}.levels"), &kind.levels, &rules.checks.levels)
                .or_else(|| uncastable.then(|| (path, "needs a skill or a chance".into())))
        };
        let rank = |(name, rank): (Name, &Rank)| {
            stray(&format!("magic.ranks.{name}.taught"), &rank.taught, &self.kinds)
                .or_else(|| stray(&format!("magic.ranks.{name}.needs"), &rank.needs, &self.kinds))
        };
        let spell = |(name, spell): (Name, &Spell)| Some((format!("magic.spells.{name}"), spell.flaw(rules)?));
        let rankless = self.ranks.is_empty() && !self.cults.is_empty();
        None.or_else(|| self.kinds.iter().find_map(kind))
            .or_else(|| self.ranks.iter().find_map(rank))
            .or_else(|| self.spells.iter().find_map(spell))
            .or_else(|| rankless.then(|| ("magic.ranks".into(), "needs a row, since there are cults".into())))
    }
}
