//! Falling.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::amount::{Distance, bounded};
use crate::formula::{Formula, ratio, scope};
use crate::pile::Pile;
use crate::wounds::{Manner, OfDamage, Site};
use crate::{Actor, DONE, Name, Note, Outcome, Table};

scope!(OfHeight, personal: false, "metres");
scope!(OfSize, personal: false, "size");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Falling {
    /// The die of falling damage.
    pub die: Pile,
    /// The number of dice for a fall of so many `metres`.
    pub dice_for_height: Formula<OfHeight>,
    /// The dice that are added for the faller's size.
    pub dice_for_size: Formula,
    /// The dice that are added for landing on a stake.
    pub dice_for_stake: i32,
    /// How many locations each take the whole roll; one, if left out.
    pub locations: Option<Formula<OfHeight>>,
    /// The faller's own damage bonus is added.
    #[serde(default)]
    pub damage_bonus: bool,
    /// Nothing that the faller wears helps.
    #[serde(default)]
    pub ignores_armour: bool,
    /// The dice for something of a `size` that falls on someone, besides those for its height.
    pub dice_for_object: Formula<OfSize>,
    /// What is left of the `damage` on soft ground.
    pub soft_ground: Formula<OfDamage>,
    /// Falls that are known by name.
    pub heights: Table<Distance>,
    /// For each skill that can break a fall, what each level of success does.
    pub skills: Table<Table<Landing>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Landing {
    /// The dice that such a landing adds to the fall, or if negative, takes away.
    #[serde(default)]
    pub dice: i32,
    /// What is left of the damage that the remaining dice do.
    pub damage: Option<Formula<OfDamage>>,
}

#[derive(Clone, Debug)]
pub struct Tumble {
    /// With the length of any throw.
    pub height: Distance,
    pub soft: bool,
    pub stake: bool,
    pub horizontal: bool,
    pub skill: Option<Name>,
    /// Where they land: for certain, or if they use a skill, on a success.
    pub location: Option<Name>,
}

/// Something that falls on someone.
#[derive(Clone, Debug)]
pub struct Debris {
    pub size: i32,
    pub height: Distance,
    /// Rolled when left out.
    pub location: Option<Name>,
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Rolls the skill, if they are up to it: what it does to the fall, and whether it succeeded.
    fn break_fall<'r>(&mut self, skill: Name, landings: &'r Table<Landing>) -> (Option<&'r Landing>, bool) {
        if self.unable().is_some() {
            return (None, false);
        }
        let percent = self.figure().skill(skill);
        let (throw, level) = self.grade(skill, &skill, percent);
        self.practise(skill);
        self.learn_from(skill, level);
        self.note(|me| format!("{me}, {skill} {percent}: {throw}: {level}."));
        (
            super::at_level(landings, level, self.rules).map(|(_, landing)| landing),
            self.rules.checks.levels[level].succeeds,
        )
    }

    pub(crate) fn fall(&mut self, tumble: &Tumble) -> Outcome {
        let rules = &self.rules.hazards.fall;
        let (landing, picks) = match tumble.skill {
            Some(skill) => self.break_fall(skill, &rules.skills[skill]),
            None => (None, tumble.location.is_some()),
        };
        let strikes = rules.locations.as_ref().map_or(1, |locations| locations.given(&[tumble.height.metres()]));
        for strike in 0..strikes.clamp(1, self.body().len().max(1) as i32) {
            if !self.condition.dead {
                self.land(tumble, landing, picks && strike == 0);
            }
        }
        DONE
    }

    /// One location meets the ground: the one of their choice, if they are the one who `picks`.
    fn land(&mut self, tumble: &Tumble, landing: Option<&Landing>, picks: bool) {
        let rules = &self.rules.hazards.fall;
        let for_height = rules.dice_for_height.given(&[tumble.height.metres()]);
        let for_size = rules.dice_for_size.of(self.figure(), &[]);
        let for_skill = landing.map_or(0, |landing| landing.dice);
        let for_stake = if tumble.stake { rules.dice_for_stake } else { 0 };
        let dice = rules.die.of((for_height + for_size + for_skill).max(0) + for_stake);
        let rolled = self.points(&"falling damage", dice);
        let bonus = (rules.damage_bonus && rolled > 0).then(|| self.figure().damage_bonus());
        let weighted =
            (rolled + bonus.map_or(0, |it| bounded(self.chance.roll(self.ask(&"damage bonus"), &it)))).max(0);

        let lessen = |damage, by: Option<&Formula<OfDamage>>| by.map_or(damage, |by| by.given(&[ratio(damage)]));
        let broken = lessen(weighted, landing.and_then(|landing| landing.damage.as_ref()));
        let softened = lessen(broken, tumble.soft.then_some(&rules.soft_ground));
        let site = match tumble.location.or(self.body().names().next()).filter(|_| picks) {
            Some(location) => Site::At(location),
            None if softened > 0 => self.roll_location(),
            None => Site::General,
        };
        let armour = match tumble.horizontal {
            _ if rules.ignores_armour => 0,
            true => self.armour(site),
            false => self.figure().padding(site),
        };
        let damage = (softened - armour - self.figure().protection()).max(0);

        self.tell(|me| {
            let changes = [(for_size, "size"), (for_skill, "skill"), (for_stake, "the stake")];
            let changes = changes.iter().filter(|it| it.0 != 0).map(|(by, why)| format!(", {by:+} for {why}"));
            let changes: String = changes.collect();
            let made_up = if changes.is_empty() { changes } else { format!(" ({for_height} for the height{changes})") };
            let steps = [
                (rolled, weighted, "their damage bonus"),
                (weighted, broken, "the landing"),
                (broken, softened, "soft ground"),
                (
                    softened,
                    damage,
                    if me.protection() > 0 {
                        "protection"
                    } else if tumble.horizontal {
                        "armour"
                    } else {
                        "padding"
                    },
                ),
            ];
            let steps: String =
                steps.iter().filter(|it| it.0 != it.1).map(|(_, to, why)| format!(", {to} after {why}")).collect();
            match dice.as_constant() {
                Some(0) => format!("{me} falls {} unhurt: no dice are left{made_up}.", tumble.height),
                _ => format!("{me} falls {}: {dice}{made_up} does {rolled}{steps}.", tumble.height),
            }
        });
        if damage > 0 {
            let manner = Manner { non_lethal: tumble.soft && !tumble.stake, uncapped: true, ..Manner::default() };
            self.hurt(site, damage, manner);
        }
        if softened > 0 {
            self.jar(site);
        }
    }

    pub(crate) fn be_struck(&mut self, &Debris { size, height, location }: &Debris) -> Outcome {
        let rules = &self.rules.hazards.fall;
        let count = rules.dice_for_object.given(&[ratio(size)]) + rules.dice_for_height.given(&[height.metres()]);
        let dice = rules.die.of(count);
        let rolled = self.points(&"damage from a falling object", dice);
        let site = location.map_or_else(|| self.roll_location(), Site::At);
        let stopped = self.armour(site) + self.figure().protection();
        self.tell(|me| {
            let less = if stopped > 0 { format!(", less {stopped} for protection") } else { String::new() };
            format!("Something of SIZ {size} falls {height} onto {me}: {dice} does {rolled}{less}.")
        });
        if rolled > stopped {
            self.hurt(site, rolled - stopped, Manner::default());
        }
        DONE
    }
}
