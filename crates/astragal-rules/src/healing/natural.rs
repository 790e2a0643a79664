//! Healing that takes only time, and sleeping off shock.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calendar::{NEVER, Span, Time};
use crate::characters::AttributeName;
use crate::clock::Due;
use crate::condition::Mark;
use crate::name::counted;
use crate::wounds::{Site, worked};
use crate::{Actor, Figure, Note, seen};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Natural {
    /// The time between natural healings.
    pub every: Span,
    /// In place of `every`, for a location that has reached its first stage, its second, and so on.
    #[serde(default)]
    pub slower: Vec<Span>,
    /// The hit points that come back each time to someone who has rested throughout.
    pub resting: Dice,
    /// The hit points that come back each time to someone who has not.
    pub otherwise: Dice,
    /// The attribute that is added to each natural healing.
    pub rate: Option<AttributeName>,
    /// Taken off the natural healing of someone who has not rested.
    pub strain: Option<Dice>,
    /// A `strain` that is more than the healing makes the wound worse, in place of only halting it.
    #[serde(default)]
    pub strain_worsens: bool,
    /// A location that has reached so many stages does not mend until it is treated.
    pub stalls_at: Option<u8>,
}

/// How the time toward the next natural healing has been spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Week {
    Rested,
    Spoilt,
}

impl Figure<'_> {
    fn stalls(self, site: Site) -> bool {
        let natural = self.rules.healing.natural.as_ref();
        natural.and_then(|it| it.stalls_at).is_some_and(|depth| self.depth(site) >= depth.max(1).into())
    }

    /// Whether a site will not mend until it is treated.
    pub fn awaits_treatment(self, site: Site) -> bool {
        matches!(site, Site::At(location) if self.stalls(site) && self.condition.mark(Mark::Treated(location)) == 0)
    }

    /// When they will next have slept for a whole night's length, starting now at the earliest.
    fn full_night(self) -> Option<Time> {
        let (night, spell) = (self.rules.routine.night(), |from| (from, self.sleep_at(from)));
        let spells = std::iter::successors(Some(spell(self.now)), |&(_, (_, to))| (to < NEVER).then(|| spell(to)));
        // Being overcome, the rest of a night and a day may all come first.
        spells.take(4).find_map(|(from, (asleep, to))| (asleep && from + night <= to).then_some(from + night))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Keeps a site's timers in step with its damage.
    pub(crate) fn heed_wound(&mut self, site: Site) {
        if self.figure().has_trait(|it| it.regenerates > 0) {
            self.condition.keep(self.figure().is_wounded(), self.next_round(), Due::Regenerate);
        }
        let (wound, healing) = (self.condition.wound(site), &self.rules.healing);
        if let Site::At(location) = site
            && let treated @ 1.. = self.condition.mark(Mark::Treated(location))
        {
            let holds = wound.damage <= treated && self.figure().stalls(site);
            self.condition.set_mark(Mark::Treated(location), if holds { wound.damage } else { 0 });
        }
        self.heed_neglect(site);
        let slower = healing.natural.as_ref().map_or(&[][..], |natural| &natural.slower);
        let pace = if slower.is_empty() { 0 } else { self.figure().depth(site).min(slower.len()) as u8 };
        let mending = healing.natural.as_ref().filter(|_| wound.damage > 0 && !self.figure().awaits_treatment(site));
        self.condition.cancel(
            |due| matches!(due, Due::Heal { site: at, pace: was, .. } if at == site && (mending.is_none() || was != pace)),
        );
        let heals = |due| matches!(due, Due::Heal { site: at, .. } if at == site);
        if let Some(natural) = mending
            && !self.routine.activity.bout
            && !self.condition.awaits(heals)
        {
            let every = pace.checked_sub(1).map_or(natural.every, |at| slower[usize::from(at)]);
            self.condition.schedule(self.after(every), Due::Heal { site, week: Week::Rested, pace });
        }
        self.condition.keep(wound.fleeting > 0, self.after(healing.non_lethal.every), Due::Rally(site));
    }

    /// A wound dealt in a fight starts to heal once the fight is over.
    pub(crate) fn heed_healing(&mut self) {
        for wound in self.condition.wounds.clone() {
            self.heed_wound(wound.site);
        }
    }

    /// Something strenuous happens, however short.
    pub(crate) fn spoil_week(&mut self) {
        self.condition.retime(|timer| {
            if let Due::Heal { week, .. } | Due::Convalesce { week, .. } = &mut timer.due {
                *week = Week::Spoilt;
            }
        });
    }

    pub(crate) fn heal_naturally(&mut self, site: Site, week: Week) {
        let (Some(natural), rested) = (&self.rules.healing.natural, week == Week::Rested) else { return };
        let dice = if rested { &natural.resting } else { &natural.otherwise };
        let rolled = self.points(&format_args!("healing ({site})"), dice);
        let rate = natural.rate.map(|rate| (rate.0, self.figure().attribute(rate.0)));
        let strain = natural.strain.as_ref().filter(|_| !rested);
        let strain = strain.map_or(0, |dice| self.points(&format_args!("strain on healing ({site})"), dice));
        let change = rolled + rate.map_or(0, |(_, rate)| rate) - strain;
        if change < 0 && natural.strain_worsens {
            self.deepen(site, -change, false);
            return self.tell(|me| {
                format!(
                    "{me} has not rested, and the wound is {} worse: {}.",
                    counted(-change, "hit point"),
                    me.mended(site)
                )
            });
        }
        let points = self.mend(site, change.max(0));
        self.note(|me| {
            let how = if rested { "resting" } else { "not resting" };
            let less = if strain > 0 { format!(", less {strain} for the strain") } else { String::new() };
            let healed = match rate {
                Some((name, rate)) => format!("{} ({name} {rate}{less})", counted(points, "hit point")),
                None => format!("{}{less}", worked(points, dice)),
            };
            format!("{me}, {how}, heals {healed}: {}.", me.mended(site))
        });
    }

    pub(crate) fn regenerate(&mut self) {
        let points = self.rules.traits(&self.profile.sheet).map(|it| it.regenerates).fold(0, i32::saturating_add);
        if let Some(wound) = self.figure().worst_wound(None) {
            let healed = self.mend(wound.site, points.max(0));
            self.note(|me| {
                (
                    format!("{me} regenerates {healed}: {}.", me.mended(wound.site)),
                    seen!("{}'s wounds are closing.", me),
                )
            });
        }
    }

    pub(crate) fn rally(&mut self, site: Site) {
        let dice = self.rules.healing.non_lethal.dice(!self.routine.activity.strains);
        let rolled = self.points(&format_args!("non-lethal recovery ({site})"), dice);
        let mut wound = self.condition.wound(site);
        let points = rolled.min(wound.fleeting);
        wound.fleeting -= points;
        wound.soft -= points;
        self.condition.set_wound(wound);
        self.mend(site, points);
        self.note(|me| format!("{me} shakes off {}: {}.", worked(points, dice), me.mended(site)));
    }

    /// Shock ends with a whole night's sleep at full hit points.
    pub(crate) fn heed_sleeping_off(&mut self) {
        if self.condition.mark(Mark::Shock) == 0 {
            return;
        }
        let me = self.figure();
        let (asleep, waking) = me.sleep_at(me.now);
        let planned = me.condition.timers.iter().find(|timer| timer.due == Due::SleepOff).map(|timer| timer.at);
        let begun = |at: &Time| at - me.rules.routine.night() <= me.now && (*at == me.now || asleep && *at <= waking);
        let due = (me.damage() == 0).then(|| planned.filter(begun).or_else(|| me.full_night())).flatten();
        self.condition.cancel(|due| due == Due::SleepOff);
        if let Some(at) = due {
            self.condition.schedule(at, Due::SleepOff);
        }
    }

    pub(crate) fn sleep_off(&mut self) {
        self.condition.set_mark(Mark::Shock, 0);
        self.tell(|me| format!("{me} has slept a whole night at full hit points, and is over the shock."));
    }
}
