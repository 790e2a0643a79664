//! The chapter on hit points and locations, and the record of a wound.

mod body;
mod harm;
mod state;

use std::fmt::{self, Display};

use astragal_dice::Dice;
use serde::{Deserialize, Serialize};

pub use self::body::{Location, MOST_LOCATIONS};
use crate::calendar::Span;
use crate::formula::{Formula, scope};
use crate::rules::Flaw;
use crate::table::row_name;
use crate::{Name, Table};

row_name!(BodyName, "@wounds.bodies");
row_name!(PartName, "@wounds.parts");
scope!(OfHitPoints, personal: true, "max_hp");
scope!(OfDamage, personal: false, "damage");

#[derive(Debug, Deserialize)]
pub struct Wounds {
    pub kept: Kept,
    pub down: Threshold,
    pub dead: Threshold,
    /// In a fight, death by the total waits for the end of the round.
    #[serde(default)]
    pub death_waits: bool,
    /// Total hit points never fall below this.
    pub lowest: Option<i32>,
    pub major: Option<Major>,
    pub shock: Option<Shock>,
    pub non_lethal: NonLethal,
    pub location_die: Dice,
    pub parts: Table<Part>,
    pub bodies: Table<Table<Location>>,
}

/// Where a wound is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kept {
    /// Against the total alone: there are no locations.
    Pool,
    /// Against its location alone: only general damage touches the total.
    Locations,
    Both,
}

#[derive(Debug, Deserialize)]
pub struct Threshold {
    /// Total hit points.
    pub at: Formula<OfHitPoints>,
    pub says: Name,
}

#[derive(Debug, Deserialize)]
pub struct NonLethal {
    pub on: bool,
    /// What deals it.
    pub sources: Vec<Name>,
    /// The part of a blow that comes back quickly.
    pub fleeting: Formula<OfDamage>,
    /// What it counts as toward death.
    pub deadly: Formula<OfDamage>,
}

/// A single blow that is grave for its size, wherever it lands.
#[derive(Debug, Deserialize)]
pub struct Major {
    pub from: Formula<OfHitPoints>,
    /// General damage at the end of each round, until tended.
    pub bleeds: Dice,
    /// Each such wound bleeds by itself.
    #[serde(default)]
    pub per_wound: bool,
}

/// What follows on going down by the total, in place of staying down until healed.
#[derive(Debug, Deserialize)]
pub struct Shock {
    /// How long they are down.
    pub minutes: Formula<OfDamage>,
    /// What is left of each skill, until a night's sleep at full hit points.
    pub skill: Formula<crate::travel::OfSkill>,
}

/// What a stage does unless the victim beats the roll that dealt the wound.
#[derive(Debug, Deserialize)]
pub struct Ordeal {
    pub skill: crate::characters::SkillName,
    pub says: Name,
    #[serde(default)]
    pub dead: bool,
    /// They are down for so long, by the damage of the blow.
    pub minutes: Option<Formula<OfDamage>>,
    /// The part is useless for as long as the stage lasts, and so they cannot walk if it is one to walk on.
    #[serde(default)]
    pub useless: bool,
}

/// One blow's damage, remembered so that care can be given to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Cut {
    pub site: Site,
    pub size: i32,
    pub major: bool,
    /// What hands and what magic have healed of it.
    pub by_hand: i32,
    pub by_magic: i32,
    /// It has had its one try at first aid.
    pub tried: bool,
}

/// A kind of location, such as a leg.
#[derive(Debug, Deserialize)]
pub struct Part {
    pub hp: Formula<OfHitPoints>,
    /// The most that it can take, in multiples of its hit points.
    pub cap: Option<i32>,
    /// Others can see it, when no armour covers it.
    #[serde(default)]
    pub visible: bool,
    pub stages: Vec<Stage>,
    /// What it is for.
    #[serde(default)]
    pub walks: bool,
    #[serde(default)]
    pub holds: bool,
}

/// What follows once a part has taken `at` times its hit points.
#[derive(Debug, Deserialize)]
pub struct Stage {
    pub at: i32,
    pub says: Name,
    /// It must all come from one blow.
    #[serde(default)]
    pub one_blow: bool,
    #[serde(default)]
    pub down: bool,
    /// They cannot walk.
    #[serde(default)]
    pub lame: bool,
    /// Other parts that are useless meanwhile.
    #[serde(default)]
    pub disables: Vec<PartName>,
    // The rest follow from lethal damage alone.
    #[serde(default)]
    pub severs: bool,
    #[serde(default)]
    pub dead: bool,
    pub dies_in: Option<Span>,
    /// What `dies_in` is multiplied by.
    pub lingers: Option<Formula>,
    pub ordeal: Option<Ordeal>,
    /// For so many turns of a fight, they can only defend.
    pub reels: Option<Dice>,
    /// General damage at the end of each round.
    pub bleeds: Option<Dice>,
}

/// Where damage is: at a location, or to general hit points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Site {
    At(Name),
    #[default]
    General,
}

impl Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At(location) => location.fmt(f),
            Self::General => f.write_str("general"),
        }
    }
}

/// All the damage at one site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Wound {
    pub site: Site,
    pub damage: i32,
    /// The part of `damage` that is non-lethal.
    pub soft: i32,
    /// The part of `soft` that comes back quickly.
    pub fleeting: i32,
    /// The worst single blow, as far as it is still unhealed.
    pub blow: i32,
    pub severed: bool,
}

impl Wound {
    pub fn lethal(self) -> i32 {
        self.damage - self.soft
    }
}

/// Damage that has got past any armour.
#[derive(Clone, Debug)]
pub struct Blow {
    pub damage: Dice,
    /// Rolled when left out.
    pub site: Option<Site>,
    pub non_lethal: bool,
    /// It calls for Fatigue Rolls until tended.
    pub bleeding: bool,
}

impl Blow {
    pub fn general(damage: Dice) -> Self {
        Self { damage, site: Some(Site::General), non_lethal: false, bleeding: false }
    }
}

/// How damage to a location is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Manner {
    pub non_lethal: bool,
    /// A limb takes all of it.
    pub uncapped: bool,
    /// The roll that dealt it.
    pub dealt_by: Option<crate::checks::Standing>,
}

/// "4 hit points (1d6)"
pub(crate) fn worked(points: i32, dice: &Dice) -> String {
    let points = crate::name::counted(points, "hit point");
    if dice.as_constant().is_some() { points } else { format!("{points} ({dice})") }
}

impl Wounds {
    pub(crate) fn flaw(&self) -> Option<Flaw> {
        self.bodies.iter().find_map(|(name, body)| Some((format!("wounds.bodies.{name}"), self.flaw_in(body)?)))
    }
}
