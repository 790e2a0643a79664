//! Magic.

mod chapter;
mod known;
pub mod spell;

use astragal_dice::chance::{Chance, Log};
use serde::{Deserialize, Serialize};

pub use self::chapter::{Cult, Kind, Magic, Rank};
pub use self::known::{Charm, Known};
pub use self::spell::Spell;
use crate::figure::Reason;
use crate::{Actor, Figure, Name, Note, Outcome, Troupe};

/// The most points that a spell or a charm may have.
pub const MOST_POINTS: i32 = 1000;

#[derive(Clone, Debug)]
pub enum Cue {}

#[derive(Clone, Debug)]
pub enum JointCue {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Due {}

impl std::fmt::Display for Due {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {}
    }
}

/// Something lasting, which a condition counts in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trace {}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn take_magic(&mut self, cue: &Cue) -> Outcome {
        match *cue {}
    }

    pub(crate) fn meet_magic(&mut self, due: Due) {
        match due {}
    }

    /// Time is about to pass.
    pub(crate) fn heed_magic(&mut self) {}
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(crate) fn take_magic(&mut self, cue: &JointCue) -> Outcome {
        match *cue {}
    }
}

/// What spells do to someone's use of one weapon, and to their defence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edge {
    /// Added to the chance to hit.
    pub attack: i32,
    /// Percentages of the chances to hit and to dodge that are gained or lost.
    pub attack_percent: i32,
    pub dodge_percent: i32,
    /// Taken off a foe's chance to hit them.
    pub elusive: i32,
    pub cannot_attack: bool,
    pub cannot_parry: bool,
    /// In place of the weapon's own dice.
    pub dice: Option<astragal_dice::Dice>,
    /// Added to the damage, and never doubled.
    pub damage: Option<astragal_dice::Dice>,
    /// Further missiles, each rolled for by itself.
    pub missiles: u8,
    /// A blow must overcome this on the resistance table to do any harm.
    pub resists_damage: i32,
}

impl Figure<'_> {
    /// Why a lack of magic points has them down, if it does.
    pub(crate) fn drained(self) -> Option<Reason> {
        None
    }

    pub(crate) fn edge(self, _weapon: Name, _dice: &astragal_dice::Dice, _missile: bool) -> Edge {
        Edge::default()
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// They have loosed a missile, which uses up any spell that was for one shot.
    pub(crate) fn spend_missile_spells(&mut self) {}

    /// They have been attacked, which ends any spell that a threat breaks.
    pub(crate) fn break_fragile_spells(&mut self) {}
}
