//! Fights: the chapter, and the procedure that plays them a blow at a time or to the end.
//!
//! An [`Arena`] holds what a fight only reads, and a [`Bout`] what it changes. A fighter's wounds go through the same
//! rules as anyone's: a bout holds each condition as a shared value, so that equal ones merge and what a blow does to
//! one is worked out once.

mod arena;
mod attempt;
mod blow;
mod body;
mod bout;
mod change;
mod exchange;
mod kit;
mod manoeuvre;
mod orders;
mod round;
mod special;
mod spells;
mod swing;
mod tactics;
mod ties;
mod traits;
mod turn;
mod weapon;

use astragal_dice::Dice;
use serde::Deserialize;

pub use self::arena::{Arena, Entrant};
pub use self::bout::{Bout, Ending, Melee, Report};
pub use self::manoeuvre::Manoeuvre;
pub use self::orders::{Attack, Gamble, HINDERED, Order};
pub use self::round::{MOST_ROUNDS, Standing};
pub use self::tactics::{Defence, Tactics};
pub use self::traits::{Harm, Trait};
pub use self::weapon::{Arms, Make};
use crate::amount::Distance;
use crate::characters::{AttributeName, SkillName};
use crate::checks::{GradeName, LevelName, Multiple};
use crate::formula::{Formula, scope};
use crate::rules::{Flaw, stray};
use crate::table::row_name;
use crate::travel::OfSkill;
use crate::wounds::OfDamage;
use crate::{Name, Rules, Table};

row_name!(SituationName, "@combat.situations");
scope!(OfTurn, personal: true, "bonus", "weapon", "missile", "skill", "armour");
scope!(OfMovement, personal: false, "movement");
scope!(OfBonus, personal: false, "bonus");
scope!(OfBlow, personal: true, "damage");

#[derive(Debug, Deserialize)]
pub struct Combat {
    pub turns: Turns,
    pub dodge: SkillName,
    /// For a weapon that has no skill of its own name, and names none.
    pub weapon_skill: Option<SkillName>,
    /// How a weapon fights that the pack doesn't list.
    pub unlisted: Arms,
    /// Added to a weapon's chances for each point of a characteristic that its wielder is short of.
    #[serde(default)]
    pub too_weak: i32,
    /// Added for each defence that has been made already this round.
    #[serde(default)]
    pub further_defence: i32,
    /// A hit of this level or better may break what is brittle among the foe's gear.
    pub jars: LevelName,
    /// What caps a rider's skills.
    pub riding: Option<SkillName>,
    pub movement: Movement,
    pub missiles: Missiles,
    pub situations: Table<Situation>,
    pub when: When,
    pub knockback: Option<Knockback>,
    /// A blow is settled by one or the other of these.
    pub matrix: Option<Matrix>,
    pub special: Option<special::Specials>,
    pub traits: Table<Trait>,
    /// For a fighter who states none.
    pub tactics: Table<String>,
}

/// Who acts when, and how often.
#[derive(Debug, Deserialize)]
pub struct Turns {
    /// `bonus` is the attribute below with any fatigue; `weapon` is its rank; `armour` is the thickest worn.
    pub rank: Formula<OfTurn>,
    pub called: Name,
    pub bonus: Option<AttributeName>,
    /// Rolled once in a fight, and added to the rank.
    pub die: Option<Dice>,
    #[serde(default)]
    pub lowest_first: bool,
    /// Between equal ranks the higher goes first. Foes who are still equal strike together.
    pub tie: Formula<OfTurn>,
    /// The actions in a round, for attacks and defences alike: a number, an attribute, or with neither, no limit.
    pub actions: Option<u8>,
    pub action_points: Option<AttributeName>,
    /// Everyone gets another turn for as long as they have actions left, and not just the one.
    #[serde(default)]
    pub passes: bool,
    pub split: Option<Split>,
    /// Added to the rank of the surprised, who make no attack in the first round.
    #[serde(default)]
    pub surprise: i32,
}

/// A skill above `over` may be split into attacks of at least `least`, each `apart` ranks after the last.
#[derive(Debug, Deserialize)]
pub struct Split {
    pub over: i32,
    pub least: std::num::NonZeroU32,
    pub apart: i32,
}

/// In metres.
#[derive(Debug, Deserialize)]
pub struct Movement {
    pub attribute: AttributeName,
    /// In a turn of nothing else.
    pub run: Formula<OfMovement>,
    /// In a turn that ends with a blow.
    pub step: Formula<OfMovement>,
    pub charge: Option<Charge>,
}

#[derive(Debug, Deserialize)]
pub struct Charge {
    pub reach: Formula<OfMovement>,
    pub situation: SituationName,
    /// Steps up the weapon's size and the damage bonus.
    pub steps: u8,
    /// Further steps up the damage bonus, for a charger with more than two legs.
    #[serde(default)]
    pub many_legs: u8,
    /// What a weapon lists that can be set against a charge, to strike with the charger's damage bonus.
    pub set: Option<Name>,
}

#[derive(Debug, Deserialize)]
pub struct Missiles {
    /// The wind has no effect this close.
    pub point_blank: Distance,
    /// What each of a weapon's bands of range does; the last holds for any further ones.
    pub bands: Vec<RangeBand>,
    /// What a thrown weapon makes of the damage bonus; left out, it takes none.
    pub thrown_bonus: Option<Formula<OfBonus>>,
    /// Any missile can be dodged, and not only a thrown one.
    #[serde(default)]
    pub dodged: bool,
    /// The grades of penalty that a round of aiming takes off a shot.
    #[serde(default)]
    pub aiming: u8,
}

#[derive(Debug, Deserialize)]
pub struct RangeBand {
    pub chance: Formula<OfSkill>,
    pub damage: Option<Formula<OfDamage>>,
    #[serde(default)]
    pub force: i32,
}

/// Something that makes a roll easier or harder.
#[derive(Debug, Deserialize)]
pub struct Situation {
    #[serde(default)]
    pub add: i32,
    pub grade: Option<GradeName>,
    /// It bears on the defence, and not on the attack.
    #[serde(default)]
    pub defence: bool,
}

/// The situations that a fight sees for itself.
#[derive(Debug, Deserialize)]
pub struct When {
    pub prone: Option<SituationName>,
    pub blinded: Option<SituationName>,
    pub foe_prone: Option<SituationName>,
    pub foe_helpless: Option<SituationName>,
    pub foe_surprised: Option<SituationName>,
}

/// Being driven back by a blow, and falling unless a roll is made.
#[derive(Debug, Deserialize)]
pub struct Knockback {
    /// How far, by the damage before any parry or armour; nothing happens at 0 or less.
    pub metres: Formula<OfBlow>,
    /// Any blow can do it, and not only a hit that says so.
    #[serde(default)]
    pub always: bool,
    /// What the damage counts as against someone who has braced.
    pub braced: Formula<OfDamage>,
    pub footing: Multiple,
}

/// Attack against defence, by their levels.
#[derive(Debug, Deserialize)]
pub struct Matrix {
    /// What an attack of each level does; one that isn't here does its plain damage.
    pub hits: Table<Hit>,
    /// The first row that fits holds; with none, the attack lands as it was rolled.
    pub parry: Vec<Meeting>,
    pub dodge: Vec<Meeting>,
    /// What a weapon that impales lists among its effects.
    pub impales: Option<Name>,
    /// Whether weapons and shields wear.
    pub wear: bool,
    pub fumbles: Option<Fumbles>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub struct Hit {
    /// How many times the weapon's own dice count: for any weapon, and for one that impales.
    pub rolls: u8,
    pub impaling: Option<u8>,
    /// They show their most.
    pub maximum: bool,
    /// Magical protection too.
    pub ignores_armour: bool,
    /// With a weapon that doesn't impale.
    pub knocks_back: bool,
}

impl Default for Hit {
    fn default() -> Self {
        Self { rolls: 1, impaling: None, maximum: false, ignores_armour: false, knocks_back: false }
    }
}

#[derive(Debug, Deserialize)]
pub struct Meeting {
    /// Any, if left out.
    #[serde(default)]
    pub attack: Vec<LevelName>,
    pub defence: Vec<LevelName>,
    #[serde(default)]
    pub stops: Stops,
    /// The level that the attack counts as.
    pub lands: Option<LevelName>,
    /// Points off the attacking weapon, and off the parrying one.
    #[serde(default)]
    pub wears: (i32, i32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stops {
    #[default]
    Nothing,
    /// The parrying item's armour points; it wears only if more than that struck it.
    Points,
    All,
}

#[derive(Debug, Deserialize)]
pub struct Fumbles {
    pub level: LevelName,
    /// A die with a face for each of these is rolled.
    pub table: Vec<Mishap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mishap {
    LoseDefence,
    LoseAttack,
    LoseBoth,
    Fall,
    Drop,
    Break,
    HitFriend,
}

impl Turns {
    /// Turns a rank as the table says it into one of which the least goes first, or back.
    fn sense(&self) -> i32 {
        if self.lowest_first { 1 } else { -1 }
    }
}

impl Combat {
    pub(crate) fn flaw(&self, rules: &Rules) -> Option<Flaw> {
        let flaw = |path: &str, flaw: &str| Some((format!("combat{path}"), flaw.to_owned()));
        let fumbles = self.matrix.as_ref().and_then(|matrix| matrix.fumbles.as_ref());
        if self.matrix.is_some() == self.special.is_some() {
            flaw("", "needs one of `matrix` and `special`, and not both")
        } else if self.missiles.bands.is_empty() {
            flaw(".missiles.bands", "needs at least one band")
        } else if self.situations.len() > 64 {
            flaw(".situations", "may have at most 64 rows")
        } else if fumbles.is_some_and(|fumbles| fumbles.table.is_empty()) {
            flaw(".matrix.fumbles.table", "needs at least one mishap")
        } else if self.turns.passes && self.turns.actions.is_none() && self.turns.action_points.is_none() {
            flaw(".turns.passes", "needs a limit on actions")
        } else if let Some((species, name)) = rules.characters.species.iter().find_map(|(species, row)| {
            Some((species, row.traits.iter().find(|name| self.traits.get(**name).is_none())?))
        }) {
            Some((
                format!("characters.species.{species}.traits"),
                format!("has \"{name}\", which is not in combat.traits"),
            ))
        } else if let Err(fault) = Tactics::new(self, &[]) {
            flaw(".tactics", &format!("is at fault: {fault}"))
        } else {
            self.matrix.as_ref().and_then(|matrix| stray("combat.matrix.hits", &matrix.hits, &rules.checks.levels))
        }
    }
}
