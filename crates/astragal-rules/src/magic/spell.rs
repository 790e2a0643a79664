//! A spell, as the things that it does. One that does none of them is a named effect that runs its time.

use astragal_dice::Dice;
use serde::{Deserialize, Deserializer};

use super::MOST_POINTS;
use crate::calendar::Span;
use crate::characters::CharacteristicName;
use crate::combat::Arms;
use crate::formula::{Formula, ratio, scope};
use crate::hazards::poison::PoisonName;
use crate::table::row_name;
use crate::{Name, Rules, Table};

row_name!(SpellName, "@magic.spells");
row_name!(KindName, "@magic.kinds");
row_name!(Resistance, "@characters.attributes|characters.skills");
scope!(OfPoints, personal: false, "points");

/// A figure that goes by a spell's points, and is 0 when left out.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Scaled(Option<Formula<OfPoints>>);

impl Scaled {
    pub fn at(&self, points: i32) -> i32 {
        self.0.as_ref().map_or(0, |formula| formula.given(&[ratio(points)]))
    }

    pub fn is_stated(&self) -> bool {
        self.0.is_some()
    }
}

#[derive(Debug, Deserialize)]
pub struct Spell {
    #[serde(deserialize_with = "kind")]
    pub kind: Name,
    /// `None` for a spell that can be cast with any number.
    pub points: Option<i32>,
    /// An attribute, matched on the resistance table; or a skill, which must beat the casting roll.
    pub resisted: Option<Resistance>,
    #[serde(default)]
    pub touch: bool,
    /// The least and the most cloud that it can be cast under, in percent.
    pub cloud: Option<(i32, i32)>,
    #[serde(default)]
    pub by_day: bool,
    /// What the log says of a spell whose working is left to the table.
    pub says: Option<String>,
    /// What it does at once. A spell with this leaves nothing behind.
    pub instant: Option<Instant>,
    /// What it does for as long as it lasts.
    #[serde(default)]
    pub lasting: Lasting,
}

fn kind<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
    KindName::deserialize(deserializer).map(|kind| kind.0)
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Instant {
    pub heals: Option<Cure>,
    pub harms: Option<Bolt>,
    /// A dose with the spell's points for its POT.
    pub poison: Option<PoisonName>,
    pub repairs: bool,
    pub dispels: bool,
    /// It can be cast in answer to a spell, to stop it.
    pub counters: bool,
    /// It puts out burning gear.
    pub douses: bool,
}

#[derive(Debug, Deserialize)]
pub struct Cure {
    /// A row of `healing.means`.
    pub means: Name,
    pub extent: Extent,
}

/// How much a spell heals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    /// A hit point for each of its points, unless its means heals a wound whole.
    Points,
    /// A hit point for each magic point that is put into it.
    Boost,
    Body,
}

#[derive(Debug, Deserialize)]
pub struct Bolt {
    pub damage: Dice,
    pub strikes: Strikes,
    /// The thinnest armour on the body counts against it.
    #[serde(default)]
    pub armoured: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strikes {
    /// A location, rolled as for a missile.
    Location,
    General,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Lasting {
    /// In place of its kind's duration, and what that is multiplied by for the caster.
    pub lasts: Option<Span>,
    pub times: Option<Formula>,
    /// It lasts until it is ended.
    pub endless: bool,
    /// Its magic points don't come back meanwhile.
    pub holds: bool,
    /// It stays with the caster, whoever it is aimed at.
    pub personal: bool,
    /// An attack on its bearer ends it.
    pub fragile: bool,
    /// A spell that it ends, and is spent in ending.
    pub cancels: Option<SpellName>,
    /// What it adds to characteristics, attributes and skills.
    pub scores: Table<Scaled>,
    /// What it adds to a characteristic of the caster's choice.
    pub chosen: Scaled,
    pub protection: Scaled,
    /// The strongest spell that it stops.
    pub blocks: Scaled,
    /// What a spell, or a blow's damage, must overcome on the resistance table.
    pub resists_spells: Scaled,
    pub resists_damage: Scaled,
    /// Added to magic points in defending against a spirit.
    pub screens: Scaled,
    /// Added to the cloud overhead.
    pub clouds: Scaled,
    /// Percentages of the chances to hit and to dodge that are gained or lost.
    pub attack_percent: i32,
    pub dodge_percent: i32,
    /// Taken off a foe's chance to hit.
    pub elusive: Scaled,
    pub cannot_attack: bool,
    pub cannot_parry: bool,
    pub weapon: Option<Enchantment>,
    /// It disables a rolled location that has fewer hit points than it has points.
    pub numbs: bool,
    pub sleep: Option<Slumber>,
    /// Fatigue from labour is put off until it ends.
    pub invigorates: bool,
    /// They need no air meanwhile.
    pub breathes: bool,
}

/// What a spell does for the one weapon that it is cast on.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Enchantment {
    /// The weapon must do one of these kinds of harm, if any are listed.
    pub harms: Vec<Name>,
    /// It is only for shooting and throwing, or only for striking.
    pub missile: bool,
    pub melee: bool,
    /// It is for a part of the body, where other spells are for a thing that is held.
    pub natural: bool,
    /// One shot uses it up.
    pub once: bool,
    pub attack: Scaled,
    pub damage: Scaled,
    /// Further dice of damage.
    pub adds: Option<Dice>,
    /// In place of the weapon's own dice.
    pub dice: Option<Dice>,
    /// How many times the weapon's own dice are rolled.
    pub times: Option<u8>,
    /// Rungs up `magic.die_steps`.
    pub steps: u8,
    pub missiles: Scaled,
}

/// Sleep that comes on anyone who is not in a fight.
#[derive(Debug, Deserialize)]
pub struct Slumber {
    /// In rounds.
    pub onset: Dice,
    /// The sleeper's characteristic that may be no more than the caster's `within`.
    pub bulk: CharacteristicName,
    pub within: CharacteristicName,
}

impl Enchantment {
    pub fn fits(&self, weapon: &Arms) -> bool {
        // A weapon that the pack doesn't describe may be of any sort.
        let harms = self.harms.is_empty()
            || weapon.effects.is_empty()
            || weapon.effects.iter().any(|harm| self.harms.contains(harm));
        let shoots = !weapon.ranges.is_empty();
        let used = (shoots && self.serves(true)) || ((!shoots || weapon.thrown) && self.serves(false));
        harms && used && self.natural == weapon.natural
    }

    pub(super) fn serves(&self, missile: bool) -> bool {
        if missile { !self.melee } else { !self.missile }
    }
}

impl Spell {
    pub fn cure(&self) -> Option<&Cure> {
        self.instant.as_ref()?.heals.as_ref()
    }

    pub(super) fn flaw(&self, rules: &Rules) -> Option<String> {
        let characters = &rules.characters;
        let is_known = |score: &Name| {
            characters.characteristics.get(*score).is_some()
                || characters.attributes.get(*score).is_some()
                || characters.skills.get(*score).is_some()
        };
        let means = self.cure().map(|cure| cure.means);
        if let Some(score) = self.lasting.scores.names().find(|score| !is_known(score)) {
            Some(format!("changes \"{score}\", which is no characteristic, attribute or skill"))
        } else if let Some(means) = means.filter(|means| rules.healing.means.get(*means).is_none()) {
            Some(format!("heals by \"{means}\", which is no row of healing.means"))
        } else {
            let wrong = self.points.is_some_and(|points| !(1..=MOST_POINTS).contains(&points));
            wrong.then(|| format!("needs from 1 to {MOST_POINTS} points, or none if it is variable"))
        }
    }
}
