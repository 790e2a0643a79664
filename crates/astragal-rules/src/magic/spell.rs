//! A spell, as the things that it does. One that does none of them is a named effect that runs its time.

use astragal_dice::Dice;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::MOST_POINTS;
use crate::calendar::Span;
use crate::characters::CharacteristicName;
use crate::combat::Arms;
use crate::formula::{Formula, ratio, scope};
use crate::hazards::poison::PoisonName;
use crate::table::row_name;
use crate::travel::OfSkill;
use crate::{Name, Rules, Table};

row_name!(SpellName, "@magic.spells");
row_name!(KindName, "@magic.kinds");
row_name!(Resistance, "@characters.attributes|characters.skills");
scope!(OfPoints, personal: false, "points");

/// A figure that goes by a spell's points, and is 0 when left out.
#[derive(Debug, Default, Deserialize, JsonSchema)]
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

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Spell {
    /// The kind of magic that the spell is.
    #[serde(deserialize_with = "kind")]
    #[schemars(with = "KindName")]
    pub kind: Name,
    /// The spell's points; left out, it can be cast with any number.
    pub points: Option<i32>,
    /// What resists the spell: an attribute on the resistance table, or a skill that must beat the casting.
    pub resisted: Option<Resistance>,
    /// The only thing that the spell comes in; `use` casts it, and no caster can be hired for it.
    pub comes_in: Option<Name>,
    /// The spell works on the mind, so `magic.immunity` can bar it.
    #[serde(default)]
    pub mental: bool,
    /// The spell takes a touch.
    #[serde(default)]
    pub touch: bool,
    /// The least and the most cloud that the spell can be cast under, in percent.
    pub cloud: Option<(i32, i32)>,
    /// The spell cannot be cast at night.
    #[serde(default)]
    pub by_day: bool,
    /// What the log says of a spell whose working is left to the table.
    pub says: Option<String>,
    /// What the spell does at once; one with this leaves nothing behind.
    pub instant: Option<Instant>,
    /// What the spell does for as long as it lasts.
    #[serde(default)]
    pub lasting: Lasting,
}

fn kind<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
    KindName::deserialize(deserializer).map(|kind| kind.0)
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Instant {
    /// The spell gives back hit points.
    pub heals: Option<Cure>,
    /// The spell does damage.
    pub harms: Option<Bolt>,
    /// The spell is a dose of this poison, with its points for the POT.
    pub poison: Option<PoisonName>,
    /// The spell mends a corroded item, or readies a scaled location for healing.
    pub repairs: bool,
    /// The spell ends another that is no stronger.
    pub dispels: bool,
    /// The spell can be cast in answer to another, to stop it.
    pub counters: bool,
    /// The spell puts out burning gear.
    pub douses: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Cure {
    /// The row of `healing.means` that the spell heals by.
    pub means: Name,
    /// How much the spell heals.
    pub extent: Extent,
}

/// How much a spell heals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    /// A hit point for each of its points, unless its means heals a wound whole.
    Points,
    /// A hit point for each magic point that is put into it.
    Boost,
    /// Every wound, whole.
    Body,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Bolt {
    /// The spell's dice of damage.
    pub damage: Dice,
    /// The dice of magic points that the spell destroys.
    pub drains: Option<Dice>,
    /// The dice are for each of the spell's points.
    #[serde(default)]
    pub per_point: bool,
    /// Where the spell's damage goes.
    pub strikes: Strikes,
    /// Armour counts against the spell: that of the location, or for general damage the thinnest on the body.
    #[serde(default)]
    pub armoured: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Strikes {
    /// A location, rolled as for a missile.
    Location,
    /// Total hit points.
    General,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Lasting {
    /// How long the spell lasts, in place of its kind's time.
    pub lasts: Option<Span>,
    /// What the time that the spell lasts is multiplied by, for its caster.
    pub times: Option<Formula>,
    /// The spell lasts until it is ended.
    pub endless: bool,
    /// The spell's points don't come back as magic points while it lasts.
    pub holds: bool,
    /// The spell stays with its caster, whoever it is aimed at.
    pub personal: bool,
    /// An attack on its bearer ends the spell.
    pub fragile: bool,
    /// Each time that it has lasted its time, the spell loses a point and goes on.
    pub wanes: bool,
    /// The spell needs bare skin, so any armour ends it.
    pub bare: bool,
    /// Another spell that this one ends, and is spent in ending.
    pub cancels: Option<SpellName>,
    /// What the spell adds to characteristics, attributes and skills.
    pub scores: Table<Scaled>,
    /// What the spell adds to a characteristic of the caster's choice.
    pub chosen: Scaled,
    /// The armour that the spell gives, against blows and hazards alike.
    pub protection: Scaled,
    /// The strength of the strongest spell that this one stops.
    pub blocks: Scaled,
    /// The same, for hostile spells alone.
    pub repels: Scaled,
    /// What another spell must overcome on the resistance table to reach the bearer.
    pub resists_spells: Scaled,
    /// What a blow's damage must overcome on the resistance table to harm the bearer.
    pub resists_damage: Scaled,
    /// Added to magic points in defending against a spirit.
    pub screens: Scaled,
    /// Added to the percentage of cloud overhead, for the bearer's spells.
    pub clouds: Scaled,
    /// The percentage of the bearer's chance to hit that is gained, or if negative, lost.
    pub attack_percent: i32,
    /// The percentage of the bearer's chance to dodge that is gained, or if negative, lost.
    pub dodge_percent: i32,
    /// Taken off a foe's chance to hit the bearer.
    pub elusive: Scaled,
    /// The bearer cannot attack.
    pub cannot_attack: bool,
    /// The bearer cannot parry.
    pub cannot_parry: bool,
    /// What the spell does for the one weapon that it is cast on.
    pub weapon: Option<Enchantment>,
    /// The spell disables a rolled location that has fewer hit points than the spell has points.
    pub numbs: bool,
    /// The spell brings sleep on anyone who is not in a fight.
    pub sleep: Option<Slumber>,
    /// Fatigue from labour is put off until the spell ends.
    pub invigorates: bool,
    /// The bearer needs no air.
    pub breathes: bool,
}

/// What a spell does for the one weapon that it is cast on.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Enchantment {
    /// The weapon must do one of these kinds of harm, if any are listed.
    pub harms: Vec<Name>,
    /// The spell is only for shooting and throwing.
    pub missile: bool,
    /// The spell is only for striking.
    pub melee: bool,
    /// The spell is for a part of the body, and not for a thing that is held.
    pub natural: bool,
    /// The spell serves every weapon of its bearer's that it suits, and not only the one that it is cast on.
    pub every: bool,
    /// The spell consumes a `wooden` haft by the time that it ends, and a wooden shaft as it flies.
    pub burns: bool,
    /// The percent chance, by the caster's `skill`, that a missile which does not impale sets its target alight.
    pub ignites: Option<Formula<OfSkill>>,
    /// One shot uses the spell up.
    pub once: bool,
    /// Added to the weapon's chance to hit.
    pub attack: Scaled,
    /// Added to the weapon's damage.
    pub damage: Scaled,
    /// Further dice of damage for the weapon.
    pub adds: Option<Dice>,
    /// The dice that stand in place of the weapon's own.
    pub dice: Option<Dice>,
    /// How many times the weapon's own dice are rolled.
    pub times: Option<u8>,
    /// The rungs of `magic.die_steps` that the weapon's dice go up.
    pub steps: u8,
    /// The further missiles that each shot looses, each rolled for by itself.
    pub missiles: Scaled,
}

/// Sleep that comes on anyone who is not in a fight.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Slumber {
    /// The rounds until sleep comes.
    pub onset: Dice,
    /// The sleeper's characteristic that may be no more than the caster's `within`.
    pub bulk: CharacteristicName,
    /// The caster's characteristic that the sleeper's `bulk` may be no more than.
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
