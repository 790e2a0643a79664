//! The chapter on magic: its kinds, its cults, and what it runs on.

use astragal_dice::Dice;
use schemars::JsonSchema;
use serde::Deserialize;

use super::spell::{OfPoints, Spell, SpellName};
use crate::calendar::Span;
use crate::characters::{AttributeName, CategoryName, CharacteristicName, SkillName};
use crate::checks::LevelName;
use crate::formula::{Formula, scope};
use crate::pile::Pile;
use crate::rules::{Flaw, stray};
use crate::sheet::label;
use crate::{Name, Result, Rules, Table};

scope!(OfCost, personal: true, "cost");
scope!(OfCaster, personal: true, "skill");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Magic {
    /// Magic points, and how they come back.
    pub points: Points,
    /// The characteristic that holds the spells that someone knows, where there is a limit.
    pub mind: Option<CharacteristicName>,
    /// Time spent before a casting, to raise its chance.
    pub ceremony: Option<Ceremony>,
    /// Fights of magic points against magic points.
    pub spirit_combat: Option<SpiritCombat>,
    /// Summoning, binding and banishing spirits.
    pub spirits: Option<super::spirits::Spirits>,
    /// Things that hold one casting of whatever spell they are bought with.
    pub scrolls: Option<Scrolls>,
    /// The characteristic that is rolled under, and lost, in calling on a god.
    pub intervention: Option<CharacteristicName>,
    /// The time in prayer that wins back a point of spells that are used up.
    pub prayer: Option<Span>,
    /// What resisting a spell on the mind very well does against its caster's later ones.
    pub immunity: Option<Immunity>,
    /// How a weapon's dice grow or shrink by a step.
    pub die_steps: Option<DieSteps>,
    /// The ways of working magic.
    pub kinds: Table<Kind>,
    /// The spells; one that does nothing here is a named effect that runs its time.
    pub spells: Table<Spell>,
    /// The kinds of charm that hold magic points.
    pub stores: Table<Store>,
    /// The ranks in a cult, from the lowest up.
    pub ranks: Table<Rank>,
    /// The cults, each with the spells that it teaches.
    pub cults: Table<Cult>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Points {
    /// The attribute that counts magic points.
    pub attribute: AttributeName,
    /// How many magic points come back in the time of `every`, one at a time.
    pub returns: Formula,
    /// The time in which so many magic points come back.
    pub every: Span,
    /// Magic points come back only in rest or sleep.
    #[serde(default)]
    pub at_rest: bool,
    /// The word for someone who has no magic points left, if that puts them down.
    pub drained: Option<Name>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Ceremony {
    /// The skill of ceremony, which is the most that one can add.
    pub skill: Name,
    /// The rounds of ceremony that it takes to add one die, two dice and so on.
    pub rounds: Vec<i32>,
    /// The die that ceremony adds to the chance.
    pub die: Pile,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SpiritCombat {
    /// The magic points that a won roll takes.
    pub drains: Dice,
    /// The most rounds of a spirit combat that is played to its end.
    pub rounds: u8,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Scrolls {
    /// What such things are called, before "of" and the spell.
    pub things: Vec<Name>,
    /// The skill that a spell out of any thing counts as cast with, for its range and the like.
    pub skill: i32,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Immunity {
    /// The level of success, in resisting a `mental` spell, that bars its caster's later ones.
    pub level: LevelName,
    /// The word for someone who has barred them.
    pub says: Name,
    /// How long they are barred.
    pub lasts: Span,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct DieSteps {
    /// The dice of each step, from the least up.
    pub ladder: Vec<Dice>,
    /// What a step adds to or takes from dice that have no rung to go to.
    pub otherwise: i32,
}

/// A way of working magic.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Kind {
    /// The skill that casts every spell of the kind.
    pub skill: Option<SkillName>,
    /// The chance to cast where there is no skill; where each spell is a skill, what that starts at.
    pub chance: Option<Formula>,
    /// The category of skills whose modifier is added to that chance.
    pub category: Option<CategoryName>,
    /// Each spell of the kind is a skill, and is shaped as it is cast by these arts.
    pub arts: Option<Arts>,
    /// The magic points that a successful casting costs.
    pub cost: Formula<OfPoints>,
    /// The magic points that a failed casting costs.
    pub wasted: Dice,
    /// The magic points that a casting costs at these levels of success, in place of the usual.
    #[serde(default)]
    pub levels: Table<Dice>,
    /// A casting uses up the points that are known.
    #[serde(default)]
    pub used_up: bool,
    /// What a spell counts as against wards and dispelling.
    pub strength: Formula<OfPoints>,
    /// The turns that a casting takes, by the magic points that go into it; one, if left out.
    pub turns: Option<Formula<OfCost>>,
    /// A spell's range in metres, by the caster's `skill`.
    pub range: Formula<OfCaster>,
    /// How long a spell of the kind lasts, unless it says.
    pub lasts: Span,
    /// What a spell takes up of the mind.
    pub fills: Formula<OfPoints>,
    /// The time that it takes to learn a point of a spell.
    pub study: Span,
    /// The experience rolls that it takes to learn a point.
    #[serde(default)]
    pub rolls: u8,
    /// What is given up for good, point for point, to learn a spell; only a cult can take it.
    pub sacrifice: Option<CharacteristicName>,
}

/// The skills that shape a spell. One that is left out is part of each spell's own.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Arts {
    /// The skill that gives a spell more points; left out, the spell's own does.
    pub intensity: Option<Name>,
    /// The skill that makes a spell last longer; left out, the spell's own does.
    pub duration: Option<Name>,
    /// The skill that makes a spell reach further; left out, the spell's own does.
    pub range: Option<Name>,
    /// The skill that casts several spells as one; left out, the spells' own do.
    pub multispell: Option<Name>,
    /// What each level multiplies a duration or a range by.
    pub factor: u8,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Store {
    /// The time in which the charm fills itself from empty; without one, its owner must charge it.
    pub refills: Option<Span>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rank {
    /// The most points of one spell that a cult teaches this rank, by kind of magic.
    pub taught: Table<i32>,
    /// The points that someone must know to hold the rank, by kind of magic.
    pub needs: Table<i32>,
    /// Prayer gives this rank back the spells that it has used up.
    pub regains: bool,
    /// Someone of this rank may call on their god.
    pub heard: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Cult {
    /// The spells that the cult teaches.
    pub spells: Vec<SpellName>,
    /// Further spells, which the cult teaches past the usual limit.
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
            .or_else(|| self.spirits.as_ref()?.flaw(self))
            .or_else(|| rankless.then(|| ("magic.ranks".into(), "needs a row, since there are cults".into())))
    }
}
