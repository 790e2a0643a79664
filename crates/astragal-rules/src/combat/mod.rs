//! Fights: the chapter, and the procedure that plays them a blow at a time or to the end.
//!
//! An [`Arena`] holds what a fight only reads, and a [`Bout`] what it changes. A fighter's wounds go through the same
//! rules as anyone's: a bout holds each condition as a shared value, so that equal ones merge and what a blow does to
//! one is worked out once.

mod aid;
mod arena;
mod attempt;
mod blow;
mod body;
mod bout;
mod chances;
mod change;
mod entry;
mod exchange;
mod flight;
mod intent;
mod kit;
mod manoeuvre;
mod movement;
mod objects;
mod orders;
mod play;
mod rank;
mod riding;
mod round;
mod special;
mod spells;
mod swing;
mod tactics;
mod ties;
mod traits;
mod turn;
mod weapon;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::arena::{Arena, Entrant};
pub use self::bout::{Bout, Ending, Melee, Report};
pub use self::entry::Entry;
pub use self::manoeuvre::Manoeuvre;
pub use self::movement::Movement;
pub use self::objects::{Object, Objects, Smash};
pub use self::orders::{Attack, Business, Gamble, HINDERED, Order};
pub use self::rank::Turns;
pub use self::round::{MOST_ROUNDS, Standing};
pub use self::tactics::{Defence, Tactics};
pub use self::traits::{Harm, Trait};
pub use self::weapon::{Arms, Make};
pub(crate) use self::weapon::{Share, Weapon};
use crate::amount::Distance;
use crate::characters::{CharacteristicName, SkillName};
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
scope!(OfRank, personal: false, "rank");
scope!(OfBonus, personal: false, "bonus");
scope!(OfBlow, personal: true, "damage");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Combat {
    /// Who acts when, and how often.
    pub turns: Turns,
    /// The skill that dodges a blow.
    pub dodge: SkillName,
    /// The skill for a weapon that has none of its own name, and names none.
    pub weapon_skill: Option<SkillName>,
    /// How a weapon fights that the pack doesn't list.
    pub unlisted: Arms,
    /// Added to a weapon's chances for each point of a characteristic that its wielder is short of.
    #[serde(default)]
    pub too_weak: i32,
    /// How points to spare in one characteristic make up for those that a weapon's wielder is short of in another.
    pub spare: Option<Spare>,
    /// Added to the characteristics of someone with no shield, toward what a one-handed weapon needs.
    #[serde(default)]
    pub second_hand: Table<i32>,
    /// Added to a defence for each that has been made already this round.
    #[serde(default)]
    pub further_defence: i32,
    /// A hit of this level or better may break what is brittle among the foe's gear.
    pub jars: LevelName,
    /// The skill that caps a rider's weapon skills.
    pub riding: Option<SkillName>,
    /// How far a fighter can move.
    pub movement: Movement,
    /// What range, wind and aim do to a missile.
    pub missiles: Missiles,
    /// What makes an attack or a defence easier or harder.
    pub situations: Table<Situation>,
    /// The situations that a fight sees for itself, with no word from the game master.
    pub when: When,
    /// Being driven back by a blow, and falling unless a roll is made.
    pub knockback: Option<Knockback>,
    /// Settles a blow by the attack's level against the defence's; use this or `special`.
    pub matrix: Option<Matrix>,
    /// Settles a blow by special effects, which the better roll wins; use this or `matrix`.
    pub special: Option<special::Specials>,
    /// Ropes, doors and walls, and what smashing them does to a weapon.
    pub objects: Option<Objects>,
    /// What a creature or a style of fighting can do; a row with no keys is for the game master to play.
    pub traits: Table<Trait>,
    /// How a fighter chooses who states no tactics, in the words of the `tactics` command.
    pub tactics: Table<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Spare {
    /// The characteristic whose points, beyond what a weapon needs, can be spared.
    pub of: CharacteristicName,
    /// The characteristic that they make up for.
    pub toward: CharacteristicName,
    /// How many spare points make up for one.
    pub each: std::num::NonZeroU16,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Missiles {
    /// The range within which the wind has no effect on a missile.
    pub point_blank: Distance,
    /// What each of a weapon's bands of range does; the last holds for any further ones.
    pub bands: Vec<RangeBand>,
    /// What a thrown weapon makes of the damage `bonus`; left out, it takes none.
    pub thrown_bonus: Option<Formula<OfBonus>>,
    /// Any missile can be dodged, and not only a thrown one.
    #[serde(default)]
    pub dodged: bool,
    /// The grades of penalty that a round of aiming takes off a shot.
    #[serde(default)]
    pub aiming: u8,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct RangeBand {
    /// What is left of the `skill` in this band of range.
    pub chance: Formula<OfSkill>,
    /// What is left of the `damage` in this band of range; all of it, if left out.
    pub damage: Option<Formula<OfDamage>>,
    /// Added to the missile's size against a parry, in this band of range.
    #[serde(default)]
    pub force: i32,
}

/// Something that makes a roll easier or harder.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Situation {
    /// Added to the chance in this situation.
    #[serde(default)]
    pub add: i32,
    /// The grade of difficulty in this situation.
    pub grade: Option<GradeName>,
    /// The situation bears on the defence, and not on the attack.
    #[serde(default)]
    pub defence: bool,
    /// A shot that misses only for this situation hits a bystander.
    #[serde(default)]
    pub strays: bool,
    /// The defender's warding shield covers so many times its usual locations.
    pub wards: Option<u8>,
    /// A defender who is pushed falls unless they make the best of these skills, each so many grades harder.
    #[serde(default)]
    pub stumbles: Vec<(SkillName, i32)>,
}

/// The situations that a fight sees for itself.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct When {
    /// The situation of a fighter who is on the ground or lame.
    pub prone: Option<SituationName>,
    /// The situation of a fighter who is blinded.
    pub blinded: Option<SituationName>,
    /// The situation of striking a foe who is on the ground.
    pub foe_prone: Option<SituationName>,
    /// The situation of shooting at a foe who is on the ground.
    pub target_prone: Option<SituationName>,
    /// The situation of drawing a bow or throwing while on the ground.
    pub shooter_prone: Option<SituationName>,
    /// The situation of someone on foot who is struck by a rider.
    pub foe_mounted: Option<SituationName>,
    /// The situation of attacking a foe who is down.
    pub foe_helpless: Option<SituationName>,
    /// A blow at close quarters never misses a foe who is down.
    #[serde(default)]
    pub helpless_is_hit: bool,
    /// The grades by which an attack is harder through cover that leaves nothing open; it cannot choose a location either.
    pub total_cover: Option<u8>,
    /// The situation of attacking a foe who is surprised.
    pub foe_surprised: Option<SituationName>,
}

/// Being driven back by a blow, and falling unless a roll is made.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Knockback {
    /// How far a blow drives someone, by its `damage` before any parry or armour; not at all at 0 or less.
    pub metres: Formula<OfBlow>,
    /// Any blow can knock back, and not only a hit that says so.
    #[serde(default)]
    pub always: bool,
    /// Whoever is knocked back ends up that far off, and doesn't merely stagger.
    #[serde(default)]
    pub drives: bool,
    /// What the damage counts as against someone who has braced.
    pub braced: Formula<OfDamage>,
    /// The roll that keeps someone who is knocked back on their feet.
    pub footing: Multiple,
}

/// Attack against defence, by their levels.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Matrix {
    /// What an attack of each level does; one that isn't here does its plain damage.
    pub hits: Table<Hit>,
    /// What a parry does; the first row that fits holds, and with none the attack lands as it was rolled.
    pub parry: Vec<Meeting>,
    /// What a dodge does; the first row that fits holds, and with none the attack lands as it was rolled.
    pub dodge: Vec<Meeting>,
    /// One action of dodging serves against all of one foe's blows in a round, and is rolled for each.
    #[serde(default)]
    pub dodge_lasts: bool,
    /// What a weapon that impales lists among its effects.
    pub impales: Option<Name>,
    /// Whether weapons and shields wear.
    pub wear: bool,
    /// What goes wrong when an attack or a defence is fumbled.
    pub fumbles: Option<Fumbles>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Hit {
    /// How many times the weapon's own dice count; once, if left out.
    pub rolls: u8,
    /// How many times the dice of a weapon that impales count; as for any other, if left out.
    pub impaling: Option<u8>,
    /// The weapon's dice show their most.
    pub maximum: bool,
    /// The hit ignores armour, and magical protection too.
    pub ignores_armour: bool,
    /// The hit knocks the foe back, unless the weapon impales.
    pub knocks_back: bool,
}

impl Default for Hit {
    fn default() -> Self {
        Self { rolls: 1, impaling: None, maximum: false, ignores_armour: false, knocks_back: false }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Meeting {
    /// The levels of attack that the row is for; any hit, if left out. A defence is rolled against a miss that is named.
    #[serde(default)]
    pub attack: Vec<LevelName>,
    /// The levels of defence that the row is for.
    pub defence: Vec<LevelName>,
    /// How much of the damage the defence stops.
    #[serde(default)]
    pub stops: Stops,
    /// The level that the attack then counts as.
    pub lands: Option<LevelName>,
    /// The points that the attacking weapon loses, and those that the parrying one does.
    #[serde(default)]
    pub wears: (i32, i32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stops {
    /// None of it.
    #[default]
    Nothing,
    /// The parrying item's armour points; it wears only if more than that struck it.
    Points,
    /// All of it.
    All,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fumbles {
    /// The level that is a fumble.
    pub level: LevelName,
    /// The mishaps of a fumble, which are equally likely.
    pub table: Vec<Mishap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mishap {
    /// They lose their next defence.
    LoseDefence,
    /// They lose their next attack.
    LoseAttack,
    /// They lose their next attack and defence.
    LoseBoth,
    /// They fall over.
    Fall,
    /// They drop their weapon.
    Drop,
    /// Their weapon breaks.
    Break,
    /// They hit a friend within reach, or else themselves.
    HitFriend,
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
