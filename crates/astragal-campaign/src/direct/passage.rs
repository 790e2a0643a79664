//! Letting time pass: waiting, resting and sleeping, and the loop that every other use of time goes through.

use std::collections::BTreeMap;

use astragal_rules::calendar::{DAY, Span, Time};
use astragal_rules::name::listed;
use astragal_rules::routine::{Activity, Sleep};
use astragal_rules::sheet::label;
use astragal_rules::survival::Exposure;
use astragal_rules::{Result, Routine, Status, ensure};

use super::harm::points;
use super::stores::Larder;
use super::{Director, phrase, pick};
use crate::action::{Assign, Passing, Rest, Wait, Want};
use crate::stage::{Halt, Stretch};
use crate::world::{Id, Standing};

/// What those who take part in an action are doing. Everyone else keeps to their usual routine.
pub(super) type Duties = BTreeMap<Id, Routine>;

/// Who takes part in an action, and what its flags make of their routine.
pub(super) struct Company {
    pub ids: Vec<Id>,
    /// Whether they were named, in place of being the whole party.
    named: bool,
    without: Vec<Want>,
    exposure: Option<Exposure>,
}

impl Company {
    pub fn lacks(&self, want: Want) -> bool {
        self.without.contains(&want)
    }

    pub fn routine(&self, activity: Activity) -> Routine {
        Routine {
            sleep: if self.lacks(Want::Sleep) { Sleep::Denied } else { Sleep::Nightly },
            supplied: [!self.lacks(Want::Water), !self.lacks(Want::Food)],
            outdoors: self.lacks(Want::Shelter),
            exposure: self.exposure.clone(),
            ..Routine::new(activity)
        }
    }

    pub fn duties(&self, routine: impl Fn(Id) -> Routine) -> Duties {
        self.ids.iter().map(|id| (*id, routine(*id))).collect()
    }
}

impl Director<'_> {
    pub(super) fn company(&self, passing: &mut Passing) -> Result<Company> {
        ensure!(self.world.fight.is_none(), "a fight is on; pass time with `round`, or end it with `peace`");
        let severities = &self.rules.survival.exposure;
        let severity = passing.exposure.as_mut().map(|typed| pick(typed, "exposure", severities)).transpose()?;
        let mut exposure = severity.map(|severity| severities[severity].clone());
        if let Some(exposure) = &mut exposure {
            if let Some(every) = &passing.exposure_every {
                exposure.every = Span(self.rules.units.parse(every)?);
                ensure!(exposure.every.0 > 0, "--exposure-every must be at least a second");
            }
            if let Some(damage) = &passing.exposure_damage {
                exposure.damage = points(damage)?;
            }
        }
        let named = passing.who.is_some();
        let ids = if named { self.any(&mut passing.who)? } else { self.world.party().collect() };
        Ok(Company { ids, named, without: passing.without.clone(), exposure })
    }

    /// Opens the log of an action: "The party: resting in bed for 3 days, without water."
    pub(super) fn announce(&mut self, company: &Company, what: String) {
        let who = if company.named { self.named(&company.ids) } else { "The party".to_owned() };
        let wants = listed(company.without.iter().map(|want| format!("{want:?}").to_lowercase()));
        let without = if wants.is_empty() { wants } else { format!(", without {wants}") };
        let exposed = if company.exposure.is_some() { ", exposed to the elements" } else { "" };
        self.tell(format!("{who}: {what}{without}{exposed}."));
    }

    pub(super) fn wait(&mut self, wait: &mut Wait) -> Result<()> {
        let company = self.company(&mut wait.passing)?;
        let duties = company.duties(|id| {
            let Routine { activity, skill, mounted, .. } = self.world.routine(id, self.rules);
            Routine { skill, mounted, ..company.routine(activity) }
        });
        self.stay(wait, &company, self.rules.routine.wait.says.as_str(), &duties)
    }

    pub(super) fn rest(&mut self, rest: &mut Rest, asleep: bool) -> Result<()> {
        let company = self.company(&mut rest.wait.passing)?;
        ensure!(!(asleep && company.lacks(Want::Sleep)), "nobody can sleep without sleep; use `rest`");
        let mut routine = company.routine(if rest.rough { self.rules.routine.rough } else { self.rules.routine.bed });
        if asleep {
            routine.sleep = Sleep::Throughout;
        }
        let doing = if asleep { "sleeping" } else { routine.activity.says.as_str() };
        self.stay(&mut rest.wait, &company, doing, &company.duties(|_| routine.clone()))
    }

    fn stay(&mut self, wait: &mut Wait, company: &Company, doing: &str, duties: &Duties) -> Result<()> {
        let until = self.after(phrase(&mut wait.span))?;
        self.announce(company, format!("{doing} for {}", self.rules.units.words(until - self.world.now)));
        self.world.members.values_mut().for_each(|member| member.hurried = false);
        let halt = self.spend(until, duties, Larder::Shared)?;
        self.finish(halt.filter(|halt| halt.at < until));
        Ok(())
    }

    /// Lets the party wait; how many of the seconds passed before anything stopped it.
    pub(super) fn bide(&mut self, seconds: i64) -> Result<i64> {
        let from = self.world.now;
        self.wait(&mut Wait { span: vec![format!("{seconds}s")], ..Wait::default() })?;
        Ok(self.world.now - from)
    }

    /// Closes the log of an action that passed time.
    pub(super) fn finish(&mut self, halt: Option<Halt>) {
        if let Some(Halt { at, why }) = halt {
            self.tell(format!("Stopped early, after {}: {why}.", self.rules.units.words(at - self.began)));
            self.stage.stop();
        }
        let time = match &self.world.fight {
            Some(fight) => format!("round {} of the fight", fight.round),
            None => self.rules.calendar.in_full(self.world.now),
        };
        self.stage.tell_time(self.world.now, &time);
    }

    /// Moves the clock on for everyone, in stretches that end wherever a role or the weather may change.
    pub(super) fn spend(&mut self, until: Time, duties: &Duties, larder: Larder) -> Result<Option<Halt>> {
        self.rules.units.within_limit(until - self.began)?;
        let watches =
            |id: &Id| self.stops && (!self.sheet(*id).npc || duties.contains_key(id) || self.world.is_fighting(*id));
        let watched: Vec<_> = self.world.members.keys().copied().filter(watches).collect();
        let from = self.world.now;
        let mut halt = None;
        self.date_perishables();
        if larder != Larder::Closed {
            self.heed_deaths()?;
        }
        if larder == Larder::Split && self.world.party().all(|id| duties.contains_key(&id)) {
            self.set_out();
        }
        while self.world.now < until && halt.is_none() {
            let usual = |id: &Id| (*id, duties.get(id).cloned().unwrap_or_else(|| self.world.routine(*id, self.rules)));
            let mut routines: Duties =
                self.world.on_stage().filter(|id| !self.excused.contains(id)).map(|id| usual(&id)).collect();
            let on_road = |id| larder.is_on_road(id, duties);
            for (id, routine) in
                routines.iter_mut().filter(|(id, _)| duties.contains_key(id) || self.world.is_fighting(**id))
            {
                routine.keep = self.world.keep(*id, self.rules);
                routine.keep.lodging.take_if(|_| on_road(*id));
            }
            let (stocked_until, shortage) = self.draw_stores(&mut routines, duties, larder);
            if self.world.tracking.supplies && !self.world.books.batches.is_empty() {
                self.date_perishables();
            }
            if let Some(why) = shortage.filter(|_| self.stops) {
                halt = Some(Halt { at: self.world.now, why });
                break;
            }
            let (days, reckoning) = self.open_books(&routines, on_road);
            let reminder = self.world.reminders.first().map_or(until, |next| next.at);
            let mut end = until.min(stocked_until).min(reckoning).min(reminder);
            routines.values_mut().for_each(|routine| routine.outdoors &= self.world.tracking.weather);
            if routines.values().any(|routine| routine.outdoors) {
                self.stage.look_up(self.world, false);
                end = end.min((self.world.today() + 1) * DAY);
            }
            self.foresee(&days, end, &mut routines);
            let roles = routines.into_iter().map(|(id, routine)| (id, self.role(id, routine))).collect();
            halt = self.stage.pass(Stretch { from: self.world.now, until: end, roles }, &watched)?;
            self.world.now = halt.as_ref().map_or(end, |halt| halt.at);
            self.ring_reminders();
            let broke = self.close_books(days)?.filter(|_| self.stops);
            halt = halt.filter(|halt| !halt.is_pause()).or(broke.map(|why| Halt { at: self.world.now, why }));
        }
        if larder != Larder::Closed {
            self.start_new_days(from, duties);
        }
        Ok(halt)
    }

    /// Sleep by night, or for a night's length, starts a new day's march.
    fn start_new_days(&mut self, from: Time, duties: &Duties) {
        let (routines, now) = (&self.rules.routine, self.world.now);
        let (night, edge) = routines.night_at(from);
        let by_night = from < now && (night || edge < now);
        for (id, member) in &mut self.world.members {
            let slept = match duties.get(id).map_or(Sleep::Nightly, |routine| routine.sleep) {
                Sleep::Nightly => by_night,
                Sleep::Throughout => by_night || now - from >= routines.night(),
                Sleep::Awake | Sleep::Denied => false,
            };
            if slept {
                member.marched.empty();
            }
        }
    }

    pub(super) fn assign(&mut self, assign: &mut Assign) -> Result<()> {
        let (ids, activities) = (self.all(&mut assign.who)?, &self.rules.routine.standing);
        let typed = phrase(&mut assign.at).clone();
        let activity = match assign.activity.eq_ignore_ascii_case("none") {
            true => None,
            false => Some(pick(&mut assign.activity, "activity", activities)?),
        };
        let is_idle =
            activity.is_some_and(|it| activities[it].learns.is_some()) && self.rules.improvement.training.is_none();
        ensure!(!is_idle, "these rules have no training; choose another activity");
        for id in ids {
            let name = self.world.name(id);
            ensure!(self.world.members[&id].status != Status::Dead, "{name} is dead");
            let at = match activity.map(|activity| activities[activity].practises) {
                Some(_) if typed.is_empty() => None,
                Some(true) => Some(self.sheet(id).score(&typed, self.rules)?),
                Some(false) => Some(label(&typed)?),
                None => None,
            };
            let schooling = activity.zip(at).and_then(|(activity, score)| self.usual_schooling(activity, score));
            self.member(id).standing = activity.map(|activity| Standing { activity, at, schooling });
            self.tell(match self.world.members[&id].doing(self.rules) {
                Some(doing) => format!("{name} is {doing} whenever there is nothing else to do."),
                None => format!("{name} has no standing activity."),
            });
            let routine = self.world.routine(id, self.rules);
            if self.world.lacks_teacher(id, self.rules) {
                self.tell_teacherless(id);
            } else if routine.activity.earns && routine.keep.tracked && self.world.income(id, self.rules) == 0 {
                self.tell("That earns nothing; `live --income` gives a week's pay.".to_owned());
            } else if super::trade::is_taught(&routine) {
                self.tell("Each course is paid for as it begins; `train --assign` gives other terms.".to_owned());
            } else if routine.keep.tracked && routine.skill.is_some() && routine.keep.tuition.is_none() {
                self.tell("No fee is paid, as the list has none; `train --assign --pay` gives one.".to_owned());
            }
        }
        Ok(())
    }
}
