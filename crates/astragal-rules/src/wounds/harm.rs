//! Taking damage.

use std::fmt::Display;

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};

use super::{Blow, Cut, Kept, Manner, Site, Stage, worked};
use crate::amount::MOST;
use crate::calendar::MINUTE;
use crate::checks::Wager;
use crate::clock::Due;
use crate::condition::Mark;
use crate::effects::{Effect, Target};
use crate::formula::ratio;
use crate::name::listed;
use crate::{Actor, DONE, Name, Note, Outcome, seen};

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn roll_location(&mut self) -> Site {
        self.roll_location_for(false)
    }

    pub(crate) fn roll_location_for(&mut self, missile: bool) -> Site {
        let body = self.body();
        let hit = |face| body.iter().find(|(_, place)| place.takes(face, missile));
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
        let sparks =
            self.rules.hazards.fire.kindling.as_ref().zip(blow.spark).and_then(|(it, spark)| it.sparks.get(spark));
        if let Some(percent) = sparks {
            self.risk_kindling(site, percent.given(&[ratio(points)]));
        }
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
        let points = self.with_luck(site, points);
        self.take_damage(site, points, manner);
        self.heed_wound_hooks(site, points);
    }

    /// The damage of a blow, once they have spent any luck that they meant to on softening it.
    fn with_luck(&mut self, site: Site, points: i32) -> i32 {
        if self.condition.mark(Wager::Soften.mark()) == 0 {
            return points;
        }
        let softened = self.soften(site, points);
        self.condition.set_mark(Wager::Soften.mark(), (softened == points).into());
        softened
    }

    fn take_damage(&mut self, site: Site, points: i32, manner: Manner) {
        let soft = manner.non_lethal && self.rules.wounds.non_lethal.on;
        let kind = if soft { " non-lethal" } else { "" };
        let Site::At(location) = site else {
            self.deepen(site, points, soft);
            let pooled = self.body().is_empty();
            self.note(|me| {
                (
                    format!(
                        "{me} takes {points}{kind}{} damage: {}.",
                        if pooled { "" } else { " general" },
                        me.health()
                    ),
                    seen!("{} is {}.", me, if points > 0 { "wounded" } else { "unhurt" }),
                )
            });
            return self.record(site, if pooled && !soft { points } else { 0 });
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
        let dealt = |stage: &Stage| if stage.one_blow { points } else { wound.lethal() };
        wound.severed |=
            !soft && part.stages.iter().any(|stage| stage.severs && dealt(stage) >= stage.at.saturating_mul(hp));
        self.condition.set_wound(wound);
        self.note(|me| {
            let capped = match (there < taken, taken < points) {
                (true, _) => format!(" ({} of it to the total alone; a limb takes no more)", taken - there),
                (_, true) => format!(" (of {points}; a limb takes no more)"),
                _ => String::new(),
            };
            let state = me.location_state(location).map(|state| format!(": {state}")).unwrap_or_default();
            let left = me.location_hp(location);
            let (how, shown) = (
                if taken > 0 { "wounded" } else { "unhurt" },
                me.location_state(location).map(|it| seen!(": {}", Name::new(&it))),
            );
            let total = if me.rules.wounds.kept == Kept::Locations {
                String::new()
            } else {
                format!("; in all, {}", me.health())
            };
            (
                format!("{me} takes {taken}{kind}{capped} to the {location} ({left} of {hp}{state}){total}."),
                seen!("{} is {} in the {}{}.", me, how, location, shown),
            )
        });
        if taken > 0 && !soft {
            self.condition.set_mark(Mark::Repaired(location), 0);
            self.open_wound(location);
        }
        self.record(site, there);
        if taken > 0 {
            self.undergo_ordeal(location, taken, manner);
        }
    }

    /// Remembers a blow for whoever will care for it, and starts the bleeding of a major one.
    fn record(&mut self, site: Site, size: i32) {
        let max_hp = || [ratio(self.figure().max_hp())];
        let major = self
            .rules
            .wounds
            .major
            .as_ref()
            .filter(|major| size > 0 && size >= major.from.of(self.figure(), &max_hp()));
        if size > 0 && self.condition.wound(site).damage > 0 {
            let cut = Cut { site, size, major: major.is_some(), ..Cut::default() };
            self.condition.cuts.insert(self.condition.cuts.partition_point(|other| *other < cut), cut);
        }
        let bleeding = self.condition.awaits(|due| due == Due::Bleed(Site::General));
        if let Some(major) = major.filter(|major| (major.per_wound || !bleeding) && self.room() > 0) {
            self.condition.schedule(self.next_round(), Due::Bleed(Site::General));
            self.tell(|me| {
                (
                    format!("It is a major wound: {me} loses {} a round until it is tended.", major.bleeds),
                    seen!("It is a major wound, and {} is bleeding.", me),
                )
            });
        }
    }

    fn undergo_ordeal(&mut self, location: Name, damage: i32, manner: Manner) {
        let stage = self.figure().stages(location, false).next_back().map(|stage| stage.at);
        let stage = self.part(location).stages.iter().rfind(|it| Some(it.at) == stage);
        let Some(ordeal) = stage.and_then(|stage| stage.ordeal.as_ref()) else { return };
        if self.figure().has_trait(|it| it.ignores_pain)
            || self.withstand(ordeal.skill.0, &"the wound", manner.dealt_by)
        {
            return;
        }
        if ordeal.dead && !manner.non_lethal {
            return self.die(&format_args!("{} ({location})", ordeal.says));
        }
        if ordeal.useless {
            self.condition.set_mark(Mark::Useless(location), 1);
            self.tell(|me| seen!("{}'s {} is {}.", me, location, ordeal.says));
        }
        if let Some(minutes) = &ordeal.minutes {
            self.knock_out(ordeal.says, minutes.given(&[ratio(damage)]));
        }
    }

    /// They are down for so many minutes, or for the rest of the round at least.
    fn knock_out(&mut self, says: Name, minutes: i32) {
        let effect = Effect { label: says, target: Target::Helpless, amount: 0 };
        let span = (i64::from(minutes) * MINUTE).max(self.rules.units.round);
        let earlier = self.figure().effects().filter(|(other, _)| *other == effect).map(|(_, until)| until).max();
        self.condition.cancel(|due| due == Due::Expire(effect));
        self.condition.schedule(earlier.unwrap_or(0).max(self.now + span), Due::Expire(effect));
        self.note(|me| Note {
            text: format!("{me} is {says} for {}.", me.rules.units.words(span)),
            ..seen!("{} is {}.", me, says).into()
        });
    }

    /// A location that has healed past its stages is of use again.
    pub(crate) fn heed_use(&mut self, site: Site) {
        if let Site::At(location) = site
            && self.figure().stages(location, false).next().is_none()
        {
            self.condition.set_mark(Mark::Useless(location), 0);
        }
    }

    /// Shock knocks someone out when they reach the threshold. Its mark is 2 while they are there, and 1 above it.
    pub(crate) fn heed_shock(&mut self) {
        let wounds = &self.rules.wounds;
        let Some(shock) = wounds.shock.as_ref().filter(|_| !self.condition.dead) else { return };
        let was = self.condition.mark(Mark::Shock);
        let low = self.figure().past(&wounds.down, self.figure().damage()).is_some();
        self.condition.set_mark(Mark::Shock, if low { 2 } else { was.min(1) });
        if low && was < 2 {
            self.tell(|me| seen!("{} goes into shock.", me));
            self.knock_out(wounds.down.says, shock.minutes.given(&[ratio(-self.figure().hp())]));
        }
    }

    /// How much more the total can take.
    fn room(&self) -> i32 {
        self.rules.wounds.lowest.map_or(MOST, |lowest| (self.figure().hp() - lowest).max(0))
    }

    /// Adds to the damage at a site, and sets it healing.
    pub(crate) fn deepen(&mut self, site: Site, points: i32, soft: bool) {
        let mut wound = self.condition.wound(site);
        let points = points.min(MOST - wound.damage).min(self.room());
        wound.damage += points;
        if soft {
            wound.soft += points;
            wound.fleeting += self.rules.wounds.non_lethal.fleeting.given(&[ratio(points)]).clamp(0, points);
        }
        self.condition.set_wound(wound);
        self.heed_wound(site);
        if self.room() == 0 {
            self.condition.cancel(|due| matches!(due, Due::Bleed(_)));
        }
    }

    /// Starts whatever a fresh wound brings on unless it is tended.
    pub(crate) fn open_wound(&mut self, location: Name) {
        let (bleeds, dies_in) = self.figure().perils(location);
        let bleeding = &self.rules.fatigue.bleeding;
        if bleeding.always {
            self.condition.keep(true, self.after(bleeding.every), Due::Ooze);
        }
        let known = self.condition.timers.len();
        self.condition.keep(bleeds, self.next_round(), Due::Bleed(Site::At(location)));
        self.condition.keep(dies_in.is_some(), self.now + dies_in.unwrap_or(0), Due::Succumb(location));
        if self.condition.timers.len() > known && self.figure().why_dead().is_none() {
            self.tell(|me| {
                let dying = dies_in.map(|span| format!("will die in {}", me.rules.units.words(span)));
                let perils = bleeds.then(|| "bleeds every round".to_owned()).into_iter().chain(dying);
                (
                    format!("Unless the {location} is tended, {me} {}.", listed(perils)),
                    seen!("{} needs the {} tended.", me, location),
                )
            });
        }
    }

    pub(crate) fn bleed(&mut self, site: Site) {
        let dice = match site {
            Site::At(location) => self.part(location).stages.iter().rev().find_map(|stage| stage.bleeds.as_ref()),
            Site::General => self.rules.wounds.major.as_ref().map(|major| &major.bleeds),
        };
        if let Some(dice) = dice {
            self.condition.schedule(self.next_round(), Due::Bleed(site));
            self.suffer(&"bleeding", dice);
        }
    }
}
