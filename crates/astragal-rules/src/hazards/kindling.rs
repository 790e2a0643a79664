//! Gear that catches after a time in a fire, spreads the flames, and burns until it gutters or is smothered.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::fire::{Blaze, FireName, Sites};
use crate::characters::SkillName;
use crate::clock::Due;
use crate::combat::Harm;
use crate::formula::{Formula, ratio};
use crate::name::listed;
use crate::wounds::{OfDamage, Site};
use crate::{Actor, DONE, Figure, Name, Note, Outcome, REFUSED, Table, seen};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Kindling {
    /// What each location burns as once it is out of the fire, until its damage comes up 0.
    pub burns_as: FireName,
    /// The percentage chance that a brief flame sets a location alight.
    pub flash: Formula<OfDamage>,
    /// The percentage chance that a wound dealt with each of these sets its location alight.
    #[serde(default)]
    pub sparks: Table<Formula<OfDamage>>,
    /// The skill that smothers a fire.
    pub smothered_by: SkillName,
}

impl Figure<'_> {
    /// Whether the fire that they are in has caught their gear.
    pub(super) fn is_alight(self) -> bool {
        self.condition.awaits(|due| due == Due::Kindle { alight: true })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(super) fn heed_kindling(&mut self) {
        let (rules, kindles) = (&self.rules.hazards.fire, |due| matches!(due, Due::Kindle { .. }));
        let blaze = self.routine.fire.as_ref().filter(|blaze| blaze.ignites && rules.kindling.is_some());
        match blaze.and_then(|blaze| rules.intensities[blaze.fire].kindles_in.as_ref()) {
            None => drop(self.condition.cancel(kindles)),
            Some(_) if self.condition.awaits(kindles) => {}
            Some(dice) => match self.points(&"rounds to catch fire", dice) {
                0 => self.kindle(false),
                rounds => {
                    let at = self.now + i64::from(rounds) * self.rules.units.round;
                    self.condition.schedule(at, Due::Kindle { alight: false });
                }
            },
        }
    }

    pub(crate) fn kindle(&mut self, alight: bool) {
        let Some(blaze) = &self.routine.fire else { return };
        self.condition.schedule(self.next_round(), Due::Kindle { alight: true });
        if !alight {
            return self.tell(|me| seen!("{}'s gear catches fire, and armour is no more help.", me));
        }
        let (burning, more) = (self.figure().scorched(), self.rules.hazards.fire.intensities[blaze.fire].spreads);
        let (before, sites) = (burning.len(), self.figure().spread_from(burning, more.into()));
        self.catch(&sites);
        if sites.len() > before {
            self.note(|me| format!("The fire spreads to {me}'s {}.", listed(&sites[before..])));
        }
    }

    /// Some locations go on burning with nothing to feed them.
    pub(super) fn burn_on(&mut self, sites: &[Site]) -> Outcome {
        let Some(kindling) = self.rules.hazards.fire.kindling.as_ref().filter(|_| !sites.is_empty()) else {
            return DONE;
        };
        for &location in sites {
            self.condition.keep(
                true,
                self.next_round(),
                Due::Smoulder { fire: kindling.burns_as.0, location, rounds: 0 },
            );
        }
        self.tell(|me| {
            (
                format!("{me} is on fire ({}), until it dies down or is smothered.", listed(sites)),
                seen!("{} is on fire.", me),
            )
        });
        "alight"
    }

    pub(super) fn gutter(&mut self, fire: Name, location: Site) {
        match self.burn(fire, location, |me| me.figure().natural_armour(location)) {
            0 => self.note(|me| seen!("The fire on {} ({}) goes out.", me, location)),
            _ if self.condition.dead => {}
            _ => self.condition.schedule(self.next_round(), Due::Smoulder { fire, location, rounds: 0 }),
        }
    }

    /// A flame that is gone at once.
    pub(crate) fn flash(&mut self, blaze: &Blaze) -> Outcome {
        let kindling = self.rules.hazards.fire.kindling.as_ref().filter(|_| blaze.ignites);
        let mut caught = Sites::new();
        for site in self.reached_by(blaze) {
            let damage = self.burn(blaze.fire, site, |me| me.armour(site));
            if self.condition.dead {
                return DONE;
            }
            let Some(percent) = kindling.map(|kindling| kindling.flash.given(&[ratio(damage)])) else { continue };
            caught.extend(self.catches(site, percent).then_some(site));
        }
        self.burn_on(&caught)
    }

    fn catches(&mut self, site: Site, percent: i32) -> bool {
        let roll = self.chance.d100(self.ask(&"catching fire"), |face| face <= percent.into());
        self.note(|me| format!("{me}, catching fire ({site}; {percent}%): {:02}.", roll.total % 100));
        roll.outcome
    }

    /// Something that may set them alight has struck them.
    pub(crate) fn risk_kindling(&mut self, site: Site, percent: i32) {
        let burns = percent > 0 && !self.condition.dead && !self.figure().is_spared(Harm::Fire);
        if burns && self.catches(site, percent) {
            self.burn_on(&[site]);
        }
    }

    /// Beats out one location after another until a roll fails. Help, and each one out, makes it a grade easier.
    pub(crate) fn smother(&mut self, helped: bool) -> Outcome {
        let burns = |due: &Due| matches!(due, Due::Smoulder { .. });
        let fires: Vec<_> = self.condition.timers.iter().map(|timer| timer.due).filter(burns).collect();
        if fires.is_empty() {
            return self.decline(REFUSED, |me| format!("{me} is not on fire."));
        }
        if let Some(unable) = (!helped).then(|| self.unable()).flatten() {
            return unable;
        }
        for (easier, fire) in (i32::from(helped)..).zip(fires) {
            if let Some(skill) = self.rules.hazards.fire.kindling.as_ref().map(|kindling| kindling.smothered_by.0) {
                let percent = self.figure().skill_at(skill, 0, self.rules.checks.standard().harder(-easier));
                let (throw, level) = self.grade(skill, &skill, percent);
                self.tell(|me| format!("{me}, {skill} {percent} to smother a fire: {throw}: {level}."));
                self.practise(skill);
                self.learn_from(skill, level);
                if !self.rules.checks.levels[level].succeeds {
                    self.tell(|me| seen!("{} is still on fire.", me));
                    return "alight";
                }
            }
            self.condition.cancel(|due| due == fire);
        }
        self.tell(|me| seen!("The fire on {} is out.", me));
        "out"
    }
}
