//! What the clock does to purses. Days are tallied as they pass, and paid for at the end of each week.

use astragal_rules::calendar::{DAY, NEVER, Time};
use astragal_rules::economy::{Place, Tab};
use astragal_rules::formula::ratio;
use astragal_rules::name::counted;
use astragal_rules::routine::Effort;
use astragal_rules::{Name, Result, Routine, Status};

use super::till::Cause;
use crate::bazaar::books::Day;
use crate::direct::Director;
use crate::direct::passage::Duties;
use crate::world::Id;

/// What each of the party's days count toward, while a stretch of time passes.
pub(in crate::direct) struct Days {
    from: Time,
    each: Vec<(Id, Day)>,
    /// Those who may run up a tab.
    debtors: Vec<Id>,
}

/// Whether a routine runs up a teacher's fees.
pub(in crate::direct) fn is_taught(routine: &Routine) -> bool {
    routine.skill.is_some() && routine.keep.tuition.is_some_and(|tuition| tuition.times.0 > ratio(0))
}

impl Director<'_> {
    /// Whether someone's upkeep feeds them, so that they leave their rations alone.
    pub(in crate::direct) fn is_boarded(&self, id: Id, routine: &Routine, on_road: bool) -> bool {
        let (world, place) = (&*self.world, self.world.books.place);
        let is_settled = || place.settlement.is_some() && !self.rules.economy.is_wild(place);
        let is_kept = || !world.is_person(id, self.rules) || world.lifestyle(id, self.rules).is_some();
        routine.keep.tracked
            && !on_road
            && (routine.keep.lodging.is_some() || (is_settled() && is_kept()))
            && world.members[&world.payer(id, self.rules)].account.arrears == 0
    }

    /// Gets ready for time to pass under some routines; when money next has to be seen to.
    pub(in crate::direct) fn open_books(&self, routines: &Duties, on_road: impl Fn(Id) -> bool) -> (Days, Time) {
        let (economy, now, books) = (&self.rules.economy, self.world.now, &self.world.books);
        let mut days = Days { from: now, each: Vec::new(), debtors: Vec::new() };
        for (&id, routine) in routines {
            days.debtors.extend((routine.keep.tracked || is_taught(routine)).then_some(id));
            if routine.keep.tracked {
                let stays_in = on_road(id) || economy.is_wild(books.place) || routine.activity.effort == Effort::Bed;
                let lifestyle =
                    self.world.lifestyle(id, self.rules).filter(|_| !(economy.upkeep.spent_in_town && stays_in));
                let living =
                    lifestyle.map_or(Day::Free, |name| Day::Living(name, self.world.members[&id].account.frugal));
                let others = [routine.keep.lodging.map(Day::Lodging), routine.activity.earns.then_some(Day::Work)];
                days.each.extend(others.into_iter().flatten().chain([living]).map(|day| (id, day)));
            }
        }
        let reckoning = self.world.tracking.upkeep.then(|| self.world.reckoning(now, self.rules));
        // Fees are taken day by day, so that a long wait pays them as several short ones would.
        let midnight = routines.values().any(is_taught).then(|| (self.world.today() + 1) * DAY);
        let times = (reckoning.into_iter().chain(midnight))
            .chain(books.orders.iter().map(|order| order.ready))
            .chain(books.contracts.iter().filter(|_| self.world.tracking.upkeep).map(|contract| contract.due))
            .chain(books.batches.iter().map(|batch| batch.spoils));
        (days, times.min().map_or(NEVER, |time| time.max(now)))
    }

    /// Sees to whatever has fallen due, now that time has passed; a reason to stop, if a purse has just run out.
    pub(in crate::direct) fn close_books(&mut self, Days { from, each, debtors }: Days) -> Result<Option<String>> {
        let now = self.world.now;
        let is_solvent = |id: &Id| self.world.members[id].account.arrears == 0;
        let solvent: Vec<_> = self.world.party().filter(|_| self.world.tracking.upkeep).filter(is_solvent).collect();
        for (id, day) in each {
            // A day's work is counted at noon, and the rest at midnight.
            let hour = if day == Day::Work { DAY / 2 } else { 0 };
            self.tally(id, day, (now - hour).div_euclid(DAY) - (from - hour).div_euclid(DAY));
        }
        let mut broke = Vec::new();
        for id in debtors {
            broke.extend(self.pay_tab(id)?.then_some(id));
        }
        if self.world.tracking.upkeep && now == self.world.reckoning(from, self.rules) {
            self.settle_week()?;
        }
        self.renew_contracts()?;
        self.deliver_orders()?;
        self.spoil();
        broke.extend(solvent.into_iter().filter(|id| self.world.members[id].account.arrears > 0));
        broke.sort_unstable();
        broke.dedup();
        Ok((!broke.is_empty()).then(|| format!("the money has run out for {}", self.named(&broke))))
    }

    fn tally(&mut self, id: Id, day: Day, days: i64) {
        let tally = &mut self.member(id).account.tally;
        match tally.iter_mut().find(|(other, _)| *other == day) {
            Some((_, count)) => *count += days,
            None if days > 0 => tally.push((day, days)),
            None => {}
        }
    }

    /// Pays what the dice have run up for someone; whether a teacher has turned them away.
    pub(in crate::direct) fn pay_tab(&mut self, id: Id) -> Result<bool> {
        let (tab, score) = (self.stage.close_tab(id), self.world.members[&id].standing.and_then(|it| it.at));
        if tab == Tab::default() {
            return Ok(false);
        }
        let course = score.map_or("a course".to_owned(), |score| format!("a course in {score}"));
        self.charge(id, tab.fees, Cause::new("training", course).routine())?;
        self.charge(id, self.rules.economy.repairs(tab.repairs), Cause::new("repairs", "repairs to their kit"))?;
        Ok(tab.turned_away)
    }

    pub(super) fn lives_above(&self, id: Id, lifestyle: Name) -> bool {
        let lifestyles = &self.rules.economy.lifestyles;
        lifestyles[self.world.class(id, self.rules)].wealth.is_some_and(|own| lifestyles[lifestyle].wealth > Some(own))
    }

    /// What some days of a lifestyle cost someone who saves so many percent. Above their class, every day is paid for.
    pub(super) fn cost_of_living(&self, id: Id, (lifestyle, frugal): (Name, i32), days: i64) -> i64 {
        let economy = &self.rules.economy;
        let week = if self.lives_above(id, lifestyle) {
            economy.upkeep.paid_days.get().into()
        } else {
            self.rules.units.week / DAY
        };
        let weekly = ratio(economy.sum(&economy.lifestyles[lifestyle].weekly));
        (weekly * ratio(days) / ratio(week) * ratio(100 - frugal) / ratio(100)).ceil()
    }

    /// Income comes first, then old debts, and then the week's own.
    fn settle_week(&mut self) -> Result<()> {
        let (rules, upkeep, week) = (self.rules, &self.rules.economy.upkeep, self.rules.units.week / DAY);
        let season = rules.calendar.day_of(self.world.now - 1).season;
        let is_holiday = upkeep.holidays.iter().any(|it| it.is(season.as_str()));
        let (party, mut bills) = (self.world.party().collect::<Vec<_>>(), Vec::new());
        for &id in &party {
            // A week that was tracked only in part is still paid for whole.
            let own = self.world.lifestyle(id, rules).filter(|it| !upkeep.spent_in_town && !self.lives_above(id, *it));
            let account = &self.world.members[&id].account;
            let lived = account.tally.iter().filter(|(day, _)| matches!(day, Day::Living(..) | Day::Free));
            let untallied = (week - lived.map(|(_, days)| days).sum::<i64>()).max(0);
            own.map(|it| Day::Living(it, account.frugal)).into_iter().for_each(|day| self.tally(id, day, untallied));

            let mut tally = std::mem::take(&mut self.member(id).account.tally);
            tally.sort_by_key(|(day, _)| matches!(day, Day::Lodging(_)));
            let payer = self.world.payer(id, rules);
            let whose = if payer == id { String::new() } else { format!(" ({})", self.world.name(id)) };
            for (day, days) in tally {
                let part = |noun| if days < week { format!(", {}", counted(days, noun)) } else { String::new() };
                match day {
                    Day::Work if !is_holiday => {
                        let paid_days = i64::from(upkeep.paid_days.get());
                        let (days, weekly) = (days.min(paid_days), ratio(self.world.income(id, rules)));
                        let cause = Cause::new("income", format_args!("{} of work", counted(days, "day"))).routine();
                        self.credit(id, (weekly * ratio(days) / ratio(paid_days)).floor(), Place::default(), cause)?;
                    }
                    Day::Living(name, frugal) if !is_holiday || self.lives_above(id, name) => {
                        let cause = Cause::new("living", format_args!("{name} living{}{whose}", part("day")));
                        bills.push((payer, self.cost_of_living(id, (name, frugal), days), cause));
                    }
                    Day::Lodging(name) => {
                        let heading = if self.world.is_person(id, rules) { "lodging" } else { "stabling" };
                        let cause = Cause::new(heading, format_args!("{name}{}{whose}", part("night")));
                        bills.push((payer, rules.economy.bill(name, days, week), cause));
                    }
                    _ => {}
                }
            }
        }
        party.into_iter().try_for_each(|id| self.pay_arrears(id))?;
        bills.into_iter().try_for_each(|(payer, amount, cause)| self.charge(payer, amount, cause.routine()))
    }

    /// A payment that falls while upkeep is not tracked is passed over.
    fn renew_contracts(&mut self) -> Result<()> {
        let (now, members) = (self.world.now, &self.world.members);
        self.world.books.contracts.retain(|it| members.get(&it.who).is_some_and(|payer| payer.status != Status::Dead));
        for at in 0..self.world.books.contracts.len() {
            let contract = self.world.books.contracts[at];
            if let Some(every) = self.rules.economy.services[contract.service].every.filter(|_| contract.due <= now) {
                self.world.books.contracts[at].due += ((now - contract.due) / every.0 + 1) * every.0;
                if self.world.tracking.upkeep {
                    self.charge(contract.who, contract.amount, self.cause_of(&contract).routine())?;
                }
            }
        }
        Ok(())
    }

    fn deliver_orders(&mut self) -> Result<()> {
        let now = self.world.now;
        for order in self.world.books.orders.extract_if(.., |order| order.ready <= now).collect::<Vec<_>>() {
            if self.world.members.contains_key(&order.who) {
                // No cue is given, since its outcome would pass for that of whatever action the time is passing in.
                let (who, thing) = (self.world.name(order.who), order.thing);
                self.tell(format!("{who} takes delivery of {} {}.", thing.count, thing.name));
                self.receive(order.who, thing)?;
                self.date_perishables();
            }
        }
        Ok(())
    }
}
