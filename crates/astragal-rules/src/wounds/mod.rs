//! The chapter on hit points and locations, and the record of a wound.

mod body;
mod harm;
mod state;

use std::fmt::{self, Display};

use astragal_dice::Dice;
use schemars::JsonSchema;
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

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Wounds {
    /// Where a wound is written down.
    pub kept: Kept,
    /// When total hit points put someone down.
    pub down: Threshold,
    /// When total hit points kill.
    pub dead: Threshold,
    /// In a fight, death by the total waits for the end of the round.
    #[serde(default)]
    pub death_waits: bool,
    /// Total hit points never fall below this.
    pub lowest: Option<i32>,
    /// A single blow that is grave for its size, wherever it lands.
    pub major: Option<Major>,
    /// What follows on going down by the total, in place of staying down until healed.
    pub shock: Option<Shock>,
    /// Damage that bruises more than it kills.
    pub non_lethal: NonLethal,
    /// The die that picks where a blow lands.
    pub location_die: Dice,
    /// The kinds of location, such as a leg, and what damage does to each.
    pub parts: Table<Part>,
    /// Each plan of body, with its locations; someone who may pick where to land lands on the first.
    pub bodies: Table<Table<Location>>,
}

/// Where a wound is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kept {
    /// Against the total alone: there are no locations.
    Pool,
    /// Against its location alone: only general damage touches the total.
    Locations,
    /// Against its location and the total.
    Both,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Threshold {
    /// The total hit points at or under which it happens.
    pub at: Formula<OfHitPoints>,
    /// The word for someone that it has happened to.
    pub says: Name,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct NonLethal {
    /// Whether non-lethal damage is kept apart; otherwise it is like any other.
    pub on: bool,
    /// The weapons whose damage is non-lethal, when a person uses them.
    pub sources: Vec<Name>,
    /// The part of a non-lethal blow that comes back quickly.
    pub fleeting: Formula<OfDamage>,
    /// What non-lethal `damage` counts as toward death.
    pub deadly: Formula<OfDamage>,
}

/// A single blow that is grave for its size, wherever it lands.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Major {
    /// The least damage from one blow that is a major wound.
    pub from: Formula<OfHitPoints>,
    /// The general damage from a major wound at the end of each round, until it is tended.
    pub bleeds: Dice,
    /// Each major wound bleeds by itself.
    #[serde(default)]
    pub per_wound: bool,
}

/// What follows on going down by the total, in place of staying down until healed.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Shock {
    /// The minutes that shock keeps someone down; `damage` is how far their hit points are under 0.
    pub minutes: Formula<OfDamage>,
    /// What shock leaves of each `skill`, until a night's sleep at full hit points.
    pub skill: Formula<crate::travel::OfSkill>,
}

/// What a stage does unless the victim beats the roll that dealt the wound.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Ordeal {
    /// The skill that must beat the roll that dealt the wound.
    pub skill: crate::characters::SkillName,
    /// The word for the victim, or the part, after a lost ordeal.
    pub says: Name,
    /// A lost ordeal kills.
    #[serde(default)]
    pub dead: bool,
    /// The minutes that a lost ordeal keeps the victim down, by the `damage` of the blow.
    pub minutes: Option<Formula<OfDamage>>,
    /// A lost ordeal leaves the part useless for as long as the stage lasts.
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
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Part {
    /// The part's hit points; `max_hp` is the total.
    pub hp: Formula<OfHitPoints>,
    /// The most that the part can take, in multiples of its hit points.
    pub cap: Option<i32>,
    /// Others can see the part, when no armour covers it.
    #[serde(default)]
    pub visible: bool,
    /// What follows as the part takes more damage, from the least up.
    pub stages: Vec<Stage>,
    /// The part is for walking on.
    #[serde(default)]
    pub walks: bool,
    /// The part is for holding things.
    #[serde(default)]
    pub holds: bool,
}

/// What follows once a part has taken `at` times its hit points.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Stage {
    /// The damage that reaches the stage, in multiples of the part's hit points.
    pub at: i32,
    /// The word for a part at this stage.
    pub says: Name,
    /// The damage must all come from one blow.
    #[serde(default)]
    pub one_blow: bool,
    /// The victim cannot act at this stage.
    #[serde(default)]
    pub down: bool,
    /// The victim cannot walk at this stage.
    #[serde(default)]
    pub lame: bool,
    /// Other parts that are useless at this stage.
    #[serde(default)]
    pub disables: Vec<PartName>,
    /// Lethal damage that reaches this stage takes the part for good.
    #[serde(default)]
    pub severs: bool,
    /// Lethal damage that reaches this stage kills at once.
    #[serde(default)]
    pub dead: bool,
    /// Lethal damage that reaches this stage kills after this long, unless it is tended.
    pub dies_in: Option<Span>,
    /// What `dies_in` is multiplied by.
    pub lingers: Option<Formula>,
    /// What the stage does unless the victim beats the roll that dealt the wound.
    pub ordeal: Option<Ordeal>,
    /// The grades by which a check that uses the part is harder at this stage.
    #[serde(default)]
    pub hampers: u8,
    /// A part that heals out of this stage is left with a scar.
    #[serde(default)]
    pub scars: bool,
    /// The turns of a fight for which the victim can only defend.
    pub reels: Option<Dice>,
    /// The general damage at the end of each round, until a lethal wound at this stage is tended.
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
    /// The row of `hazards.fire.kindling.sparks` that dealt it.
    pub spark: Option<Name>,
}

impl Blow {
    pub fn general(damage: Dice) -> Self {
        Self { damage, site: Some(Site::General), non_lethal: false, bleeding: false, spark: None }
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
        let faces = self.location_die.min()..=self.location_die.max();
        let is_missed = |(_, place): &(Name, &Location)| {
            !faces.clone().any(|face| place.takes(face, false) || place.takes(face, true))
        };
        self.bodies.iter().find_map(|(name, body)| {
            let missed = || {
                body.iter()
                    .find(is_missed)
                    .map(|(at, _)| format!("has a {at} that {} can never hit", self.location_die))
            };
            Some((format!("wounds.bodies.{name}"), self.flaw_in(body).or_else(missed)?))
        })
    }
}
