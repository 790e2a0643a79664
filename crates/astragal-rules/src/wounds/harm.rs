//! Taking damage.

use std::fmt::Display;

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};

use super::{Blow, Manner, Site, worked};
use crate::amount::MOST;
use crate::clock::Due;
use crate::condition::Mark;
use crate::formula::ratio;
use crate::name::listed;
use crate::{Actor, DONE, Name, Note, Outcome};

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn roll_location(&mut self) -> Site {
        let body = self.body();
        let hit = |face| body.iter().find(|(_, place)| (place.roll.0..=place.roll.1).contains(&face));
        match body.len() {
            0 => Site::General,
            1 => Site::At(body.nth(0).0),
            _ => {
                let site = |face| hit(face).map_or(Site::General, |(location, _)| Site::At(location));
                self.chance.band(self.ask(&"hit location"), &self.setting.rules.wounds.location_die, site).outcome
            }
        }
    }

    pub(crate) fn take_blow(&mut self, blow: &Blow) -> Outcome {
        let points = self.points(&"damage", &blow.damage);
        let site = blow.site.unwrap_or_else(|| self.roll_location());
        self.hurt(site, points, Manner { non_lethal: blow.non_lethal, ..Manner::default() });
        if blow.bleeding && points > 0 {
            self.condition.keep(true, self.after(self.rules.fatigue.bleeding.every), Due::Ooze);
        }
        DONE
    }

    /// Rolls damage to general hit points, and takes it.
    pub(crate) fn suffer(&mut self, cause: &dyn Display, dice: &Dice) {
        let points = self.points(&format_args!("damage from {cause}"), dice);
        self.deepen(Site::General, points, false);
        self.note(|me| format!("{me} loses {} to {cause}: {}.", worked(points, dice), me.health()));
    }

    /// Takes damage at a site, with all that follows from it.
    pub(crate) fn hurt(&mut self, site: Site, points: i32, manner: Manner) {
        let soft = manner.non_lethal && self.rules.wounds.non_lethal.on;
        let kind = if soft { " non-lethal" } else { "" };
        let Site::At(location) = site else {
            self.deepen(site, points, soft);
            return self.note(|me| format!("{me} takes {points}{kind} general damage: {}.", me.health()));
        };
        let (part, hp) = (self.part(location), self.figure().location_max_hp(location));
        let cap = part.cap.filter(|_| !manner.uncapped).map_or(MOST, |cap| cap.saturating_mul(hp));
        let taken = points.min(cap);
        // What a limb has no room for is still felt.
        let there = taken.min(cap - self.condition.wound(site).damage).max(0);
        self.deepen(site, there, soft);
        self.deepen(Site::General, taken - there, soft);

        let mut wound = self.condition.wound(site);
        wound.blow = wound.blow.max(taken).min(wound.damage);
        wound.severed |= !soft && part.stages.iter().any(|stage| stage.severs && points >= stage.at.saturating_mul(hp));
        self.condition.set_wound(wound);
        self.note(|me| {
            let capped = match (there < taken, taken < points) {
                (true, _) => format!(" ({} of it to the total alone; a limb takes no more)", taken - there),
                (_, true) => format!(" (of {points}; a limb takes no more)"),
                _ => String::new(),
            };
            let state = me.location_state(location).map(|state| format!(": {state}")).unwrap_or_default();
            let left = me.location_hp(location);
            format!(
                "{me} takes {taken}{kind}{capped} to the {location} ({left} of {hp}{state}); in all, {}.",
                me.health()
            )
        });
        if taken > 0 && !soft {
            self.condition.set_mark(Mark::Repaired(location), 0);
            self.open_wound(location);
        }
    }

    /// Adds to the damage at a site, and sets it healing.
    pub(crate) fn deepen(&mut self, site: Site, points: i32, soft: bool) {
        let mut wound = self.condition.wound(site);
        let points = points.min(MOST - wound.damage);
        wound.damage += points;
        if soft {
            wound.soft += points;
            wound.fleeting += self.rules.wounds.non_lethal.fleeting.given(&[ratio(points)]).clamp(0, points);
        }
        self.condition.set_wound(wound);
        self.heed_wound(site);
    }

    /// Starts whatever a fresh wound brings on unless it is tended.
    pub(crate) fn open_wound(&mut self, location: Name) {
        let (bleeds, dies_in) = self.figure().perils(location);
        let bleeding = &self.rules.fatigue.bleeding;
        if bleeding.always {
            self.condition.keep(true, self.after(bleeding.every), Due::Ooze);
        }
        let known = self.condition.timers.len();
        self.condition.keep(bleeds, self.next_round(), Due::Bleed(location));
        self.condition.keep(dies_in.is_some(), self.now + dies_in.unwrap_or(0), Due::Succumb(location));
        if self.condition.timers.len() > known && self.figure().why_dead().is_none() {
            self.tell(|me| {
                let dying = dies_in.map(|span| format!("will die in {}", me.rules.units.words(span)));
                let perils = bleeds.then(|| "bleeds every round".to_owned()).into_iter().chain(dying);
                format!("Unless the {location} is tended, {me} {}.", listed(perils))
            });
        }
    }

    pub(crate) fn bleed(&mut self, location: Name) {
        if let Some(dice) = self.part(location).stages.iter().rev().find_map(|stage| stage.bleeds.as_ref()) {
            self.suffer(&"bleeding", dice);
            self.condition.schedule(self.next_round(), Due::Bleed(location));
        }
    }
}
