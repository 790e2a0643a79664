//! Magic: its points, its spells and how they are cast, spirits, and gods.
//!
//! A spell in force is one [`crate::effects::Effect`], whose label is the spell and whose amount is its points. What it
//! does is read from the pack whenever a rule asks.

mod casting;
mod chapter;
mod edge;
mod faith;
mod instant;
mod known;
mod lasting;
mod points;
mod ready;
mod resisting;
pub mod spell;
mod spirits;

use std::fmt;

use astragal_dice::chance::{Chance, Log};
use serde::{Deserialize, Serialize};

pub use self::casting::{Aim, Casting};
pub use self::chapter::{Cult, Kind, Magic, Rank};
pub use self::edge::Edge;
pub use self::known::{Charm, Known};
pub(crate) use self::ready::{Purpose, Ready};
pub use self::spell::Spell;
pub use self::spirits::{Spirits, UNDECIDED};
use crate::{Actor, Name, Note, Outcome, Troupe};

/// The most points that a spell or a charm may have.
pub const MOST_POINTS: i32 = 1000;

/// A spell did its work.
const WORKED: Outcome = "success";
/// A spell reached its target, and found nothing to do.
const WASTED: Outcome = "wasted";

#[derive(Clone, Debug)]
pub enum Cue {
    /// So many more points of a spell have been written on their sheet.
    Learn {
        spell: Name,
        points: i32,
    },
    /// Their prayers win back so many points, of one spell before any other.
    Pray {
        points: i32,
        first: Option<Name>,
    },
    Intervene,
    /// They put their own magic points in a store: so many, or all that they can spare.
    Charge {
        charm: Name,
        points: Option<i32>,
    },
    /// They lose magic points, or get them back if the dice come to less than nothing.
    Drain(astragal_dice::Dice),
}

#[derive(Clone, Debug)]
pub enum JointCue {
    /// The caster, then anyone who counters, then the target.
    Cast(Box<Casting>),
    /// One round, between two. Any but the first passes in silence once the combat is over, with the same outcome.
    SpiritCombat { round: i32 },
    /// A spirit, and then someone that it has beaten.
    Possess,
    /// A spirit, any that it may be in, and then whoever gets rid of it: by binding it into a charm, if one is named.
    Expel { into: Option<Name> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Due {
    Regain,
    /// A store gets a point back by itself.
    Refill(Name),
    Drowse {
        spell: Name,
        seconds: u32,
    },
}

impl fmt::Display for Due {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Regain => write!(f, "regains a magic point"),
            Self::Refill(charm) => write!(f, "{charm} regains a magic point"),
            Self::Drowse { spell, .. } => write!(f, "{spell} takes hold"),
        }
    }
}

/// Something lasting, which a condition counts in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trace {
    /// What has been cast of a spell that casting uses up.
    Used(Name),
    /// What has been drawn from a store.
    Drawn(Name),
    /// Classes of fatigue that a spell is holding off.
    PutOff,
    /// The percent chance that missiles under a spell set their target alight.
    Ignites(Name),
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn take_magic(&mut self, cue: &Cue) -> Outcome {
        match *cue {
            Cue::Learn { spell, points } => self.learn_spell(spell, points),
            Cue::Pray { points, first } => self.pray(points, first),
            Cue::Intervene => self.call_on_god(),
            Cue::Charge { charm, points } => self.charge_store(charm, points),
            Cue::Drain(ref dice) => self.be_drained(dice),
        }
    }

    pub(crate) fn meet_magic(&mut self, due: Due) {
        match due {
            Due::Regain => self.regain_magic_point(),
            Due::Refill(charm) => self.refill(charm),
            Due::Drowse { spell, seconds } => self.drowse(spell, seconds),
        }
    }

    /// Time is about to pass.
    pub(crate) fn heed_magic(&mut self) {
        self.heed_magic_points();
        self.heed_charms();
        self.heed_armour();
        self.hold_off_air();
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(crate) fn take_magic(&mut self, cue: &JointCue) -> Outcome {
        match cue {
            JointCue::Cast(casting) => self.cast(casting),
            JointCue::SpiritCombat { round } => self.spirit_round(*round),
            JointCue::Possess => self.possess(),
            JointCue::Expel { into } => self.expel(*into),
        }
    }
}
