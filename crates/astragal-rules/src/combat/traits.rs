//! What a creature, or a style of fighting, can do that others can't.

use schemars::JsonSchema;
use serde::Deserialize;

use super::flight::Flight;
use super::{OfMovement, SituationName};
use crate::amount::Distance;
use crate::calendar::Span;
use crate::characters::SkillName;
use crate::checks::LevelName;
use crate::formula::Formula;
use crate::wounds::OfDamage;
use crate::{Figure, Name, Rules, Sheet, Table};

/// Something that a creature or a style of fighting can do. One with none of these is for the game master to play.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Trait {
    /// Wounds neither stun them nor call for an ordeal, and they don't bleed.
    pub ignores_pain: bool,
    /// No wound fells them or leaves them dying, but the worst to one of these parts destroys them.
    pub animated_by: Vec<Name>,
    /// They can be met only in spirit combat.
    pub bodiless: bool,
    /// Rungs of `magic.die_steps` for a weapon with each kind of harm against them; the attacker has the best.
    pub suffers: Table<i8>,
    /// How many of them side by side it takes to cost each foe at close quarters an action a round.
    pub formation: Option<usize>,
    /// A leap that brings a foe down strikes them too.
    pub pounces: bool,
    /// The hit points that come back each round of a fight.
    pub regenerates: i32,
    /// They can parry with their own body, as a weapon of at least this size.
    pub parries_unarmed: Option<i32>,
    /// Added to the size of a parry in a round in which they have not attacked.
    pub holding_back: i32,
    /// They stay on their feet when they dodge a blow, or dodge a missile with success.
    pub stays_up: bool,
    /// Riding doesn't cap their skills.
    pub rides: bool,
    /// A special effect that they have with every missile that hits.
    pub with_missiles: Option<Name>,
    /// Situations that make no difference to them.
    pub ignores: Vec<SituationName>,
    /// Situations that make no difference to them in the saddle.
    pub ignores_mounted: Vec<SituationName>,
    /// They can take to the air.
    pub flies: Option<Flight>,
    /// The metres of height, or for a swimmer of distance, from which one charge a round is a dive, with no penalty.
    pub dives_from: Option<Formula<OfMovement>>,
    /// A roll that each foe makes at the start of a fight.
    pub frightens: Option<Fright>,
    /// What does them no harm.
    pub spared: Vec<Harm>,
    /// The skill that they dodge with, in place of the usual one.
    pub dodges_with: Option<SkillName>,
    /// The grades by which each of these skills is harder when it is rolled against them.
    pub hides_from: Table<u8>,
    /// What cold does to them; the first row that fits holds.
    pub chills: Vec<Chill>,
    /// They can shoot as they fall back.
    pub skirmishes: bool,
    /// They can throw any weapon that they wield.
    pub throws: Option<Fling>,
    /// What a stunning blow does to a foe whom they have surprised.
    pub knocks_out: Option<Knockout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Harm {
    /// They never tire.
    Fatigue,
    /// No poison works on them.
    Poison,
    /// They catch nothing.
    Disease,
    /// They don't burn.
    Fire,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Chill {
    /// The temperature below which the row holds.
    pub under: i32,
    /// Added to their initiative in such cold.
    pub initiative: i32,
    /// Added to their actions in a round in such cold.
    pub actions: i32,
    /// They have no actions at all in such cold.
    pub helpless: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fling {
    /// The far edge of each band of range for a weapon so thrown.
    pub ranges: Vec<Distance>,
    /// What is left of the `damage` of a weapon so thrown.
    pub damage: Formula<OfDamage>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Knockout {
    /// The word for a foe who is knocked out.
    pub says: Name,
    /// How long the foe is out, for each point of damage.
    pub each: Span,
}

/// A roll that each foe makes at the start of a fight.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fright {
    /// The skill that is rolled against fright.
    pub skill: SkillName,
    /// The levels at which a foe holds back for a round.
    pub hesitate: Vec<LevelName>,
    /// The levels at which a foe flees.
    pub flee: Vec<LevelName>,
    /// What becomes of a foe who is too frightened even to flee.
    pub faint: Option<Faint>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Faint {
    /// The level at which a foe faints.
    pub on: LevelName,
    /// The word for a foe who has fainted.
    pub says: Name,
    /// How long a faint lasts.
    pub lasts: Span,
}

impl Rules {
    /// Someone's traits, as positions among the pack's.
    pub(crate) fn trait_positions<'a>(&'a self, sheet: &'a Sheet) -> impl Iterator<Item = usize> {
        let names = self.characters.species[sheet.species].traits.iter().chain(&sheet.traits);
        names.filter_map(|name| self.combat.traits.position(*name))
    }

    pub(crate) fn traits<'a>(&'a self, sheet: &'a Sheet) -> impl Iterator<Item = &'a Trait> {
        self.trait_positions(sheet).map(|at| self.combat.traits.nth(at).1)
    }

    /// The grades by which someone's traits make a skill harder to use against them.
    pub fn hiding(&self, sheet: &Sheet, skill: Name) -> i32 {
        self.traits(sheet).filter_map(|it| it.hides_from.get(skill)).max().map_or(0, |grades| (*grades).into())
    }
}

impl Figure<'_> {
    pub(crate) fn has_trait(self, which: impl Fn(&Trait) -> bool) -> bool {
        self.profile.traits.iter().any(|at| which(self.rules.combat.traits.nth(*at).1))
    }

    pub(crate) fn is_spared(self, harm: Harm) -> bool {
        self.has_trait(|it| it.spared.contains(&harm))
    }
}
