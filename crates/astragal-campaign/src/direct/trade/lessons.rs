//! Teachers, and their fees.

use astragal_rules::amount::Quantity;
use astragal_rules::economy::{Dealing, Price, Service, Tuition};
use astragal_rules::{Condition, Figure, Name, Result, ensure, fault};

use super::till::Cause;
use crate::action::{Bargain, Extent, Learn, Train};
use crate::bazaar::books::Schooling;
use crate::direct::{Director, phrase, pick};
use crate::world::{Id, Standing};

impl Director<'_> {
    /// Looks at someone with only what they had learnt and lost when the last action left them.
    pub(in crate::direct) fn as_schooled<T>(&mut self, id: Id, look: impl FnOnce(Figure) -> T) -> T {
        let marks = self.world.members[&id].schooling.iter().copied().collect();
        let role = self.role(id, self.world.routine(id, self.rules));
        role.look(self.rules, self.world.now, &Condition { marks, ..Condition::default() }, look)
    }

    /// A teacher's terms for a way of working at a score, and the price of a course from `course`.
    fn tuition(&self, activity: Name, score: Name, terms: &Bargain, course: (i32, i32)) -> Result<(Tuition, Price)> {
        let (rules, economy) = (self.rules, &self.rules.economy);
        let service = economy.trainer(rules.characters.characteristics.get(score).is_some());
        let service = service.ok_or_else(|| fault!("these rules have no price for that training; `assign` is free"))?;
        let mut brief = terms.brief(service, &Extent::default(), rules)?;
        brief.terms.extend(
            economy.services[service]
                .terms
                .get(activity)
                .filter(|_| !brief.terms.contains(&activity))
                .map(|_| activity),
        );
        brief.course = Some(course);
        let times = economy.services[service].factor(&brief);
        // What is free needs no teacher's pay.
        brief.pay = brief.pay.or((times == 0.into()).then_some(0));
        let tuition = Tuition { service, times: Quantity(times), pay: brief.pay, teacher: None };
        Ok((tuition, economy.price_of(service, &brief)?.0))
    }

    /// The usual terms for a standing course, which hold while upkeep is tracked.
    pub(in crate::direct) fn usual_schooling(&self, activity: Name, score: Name) -> Option<Schooling> {
        self.rules.routine.standing[activity].learns?;
        let (tuition, _) = self.tuition(activity, score, &Bargain::default(), (0, 1)).ok()?;
        Some(Schooling { tuition, agreed: false, anywhere: false })
    }

    /// Says so, if someone's course has to wait for a teacher.
    pub(in crate::direct) fn tell_teacherless(&mut self, id: Id) {
        if self.world.lacks_teacher(id, self.rules) {
            let who = self.world.name(id);
            self.tell(format!("{who} has no teacher here, so the course waits; `train --assign --anyway` finds one."));
        }
    }

    pub(super) fn train(&mut self, train: &mut Train) -> Result<()> {
        let (rules, activities) = (self.rules, &self.rules.routine.standing);
        let ways = || activities.iter().filter(|(_, activity)| activity.learns.is_some()).map(|(name, _)| name);
        let activity = match &mut train.by {
            Some(typed) => pick(typed, "way of training", &ways().map(|name| (name, ())).collect())?,
            None => ways().next().ok_or_else(|| fault!("these rules have no training"))?,
        };
        let (ids, typed, mut ends) = (self.all(&mut train.who)?, phrase(&mut train.at).clone(), Vec::new());
        let before: Vec<_> = ids.iter().map(|id| self.world.members[id].standing).collect();
        for &id in &ids {
            self.ensure_alive(id)?;
            let (who, score) = (self.world.name(id), self.sheet(id).score(&typed, rules)?);
            let (tuition, _) = self.tuition(activity, score, &train.terms, (0, 1))?;
            if tuition.times.0 > 0.into() {
                self.ensure_peopled("teacher", ("--anyway", train.anyway))?;
            }
            let tuition = Tuition { teacher: train.teacher, ..tuition };
            let schooling = Schooling { tuition, agreed: true, anywhere: train.anyway };
            self.member(id).standing = Some(Standing { activity, at: Some(score), schooling: Some(schooling) });

            let course = self.as_schooled(id, |me| me.next_course());
            let course = course.map_err(|why| fault!("{who} cannot gain in {score}: {why}"))?;
            let (_, price) = self.tuition(activity, score, &train.terms, (course.from, course.days))?;
            let (_, working) = price.settle(Dealing::Buying, Default::default(), &rules.economy)?;
            self.ensure_cash(id, course.owing, &format!(" for a course in {score}"))?;
            self.tell(format!("{who} is {} ({score}). {working}.", activities[activity].says));
            ends.push((course.ends, id));
        }
        if train.assign {
            return Ok(());
        }
        if let Some(span) = &train.lasting {
            let until = self.after(span)?;
            ends.iter_mut().for_each(|(end, _)| *end = until);
        }
        // Each goes back to what they were doing as their own course ends.
        ends.sort_unstable();
        let mut stopped = false;
        for (end, id) in ends {
            let span = end - self.world.now;
            stopped = stopped || (span > 0 && self.bide(span)? < span);
            self.member(id).standing = ids.iter().position(|other| *other == id).and_then(|at| before[at]);
        }
        Ok(())
    }

    /// Pays ahead for some work, and waits for it. If time stops before it is done, the money comes back.
    pub(in crate::direct) fn pay_and_bide(&mut self, id: Id, fee: i64, what: String, span: i64) -> Result<bool> {
        let place = self.world.books.place;
        self.debit_at(id, fee, place, Cause::new("magic", &what))?;
        let is_done = span == 0 || self.bide(self.rules.units.within_limit(span)?)? == span;
        if !is_done {
            self.credit(id, fee, place, Cause::new("magic", format_args!("unfinished {what}")))?;
        }
        Ok(is_done)
    }

    /// The fee for being taught a spell, and the time that it takes. `standing` is the pupil's with the teacher.
    pub(in crate::direct) fn teaching(
        &mut self,
        (spell, extent): (Name, Extent),
        standing: Option<Name>,
        learn: &Learn,
    ) -> Result<(i64, i64)> {
        let (rules, kind) = (self.rules, self.rules.magic.spells[spell].kind);
        let usual = rules.magic.kinds[kind].study.0;
        let unpaid = (0, usual * i64::from(extent.points.unwrap_or(1)));
        let is_bargained = learn.price.is_some() || learn.terms != Bargain::default();
        ensure!(!(learn.free && is_bargained), "--free goes with no terms or price");
        if learn.free || !(learn.paid || is_bargained || self.world.tracking.upkeep) {
            return Ok(unpaid);
        }
        self.ensure_peopled("teacher for hire", ("--price or --free", learn.price.is_some()))?;
        let mut terms = learn.terms.clone();
        terms.standing = terms.standing.or(standing.map(|it| it.to_string()));
        let service = rules.economy.service(|service| Service::covers(&service.teaches, kind));
        let listed = || {
            let service =
                service.ok_or_else(|| fault!("the list has no price for {kind} magic; give one with --price"))?;
            terms.price_for(service, &extent, rules)
        };
        let price = self.agreed(spell, learn.price.as_ref(), listed);
        let price = price.map_err(|why| fault!("{why} (With --free, no teacher is paid.)"))?;
        let time = |name| Ok(rules.economy.services[name].time(&terms.brief(name, &extent, rules)?, usual));
        Ok((self.quote(&price, Dealing::Buying, self.world.books.place)?, service.map_or(Ok(unpaid.1), time)?))
    }
}
