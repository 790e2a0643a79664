//! What the clock does to purses. Days are tallied as they pass, and paid for at the end of each week.

use astragal_rules::calendar::{NEVER, Time};
use astragal_rules::economy::{Place, Tab, midnights, noons};
use astragal_rules::formula::ratio;
use astragal_rules::routine::Effort;
use astragal_rules::{Result, Routine, Status};

use super::accounts::tally;
use super::till::Cause;
use crate::bazaar::books::Day;
use crate::direct::Director;
use crate::direct::passage::Duties;
use crate::world::Id;

/// What each of the party's days count toward, while a stretch of time passes.
pub(in crate::direct) struct Days {
    pub(super) from: Time,
    pub(super) each: Vec<(Id, Day)>,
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
                let work = routine.activity.earns.then(|| Day::Work(self.world.income(id, self.rules)));
                let others = [routine.keep.lodging.map(Day::Lodging), work];
                days.each.extend(others.into_iter().flatten().chain([living]).map(|day| (id, day)));
            }
        }
        let reckoning = self.world.tracking.upkeep.then(|| self.world.reckoning(now, self.rules));
        let times = (reckoning.into_iter())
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
        let (mut broke, mut idle) = (Vec::new(), Vec::new());
        for id in debtors {
            let tab = self.pay_tab(id)?;
            broke.extend(tab.turned_away.then_some(id));
            idle.extend((tab.idle > 0).then_some((id, tab.idle)));
        }
        for (id, day) in each {
            let days = match day {
                Day::Work(_) => noons(from, now) - idle.iter().find(|it| it.0 == id).map_or(0, |it| it.1),
                _ => midnights(from, now),
            };
            tally(&mut self.member(id).account.tally, day, days);
        }
        if self.world.tracking.upkeep {
            self.close_accounts()?;
            if now == self.world.reckoning(from, self.rules) {
                let party = self.world.party().map(|id| (id, self.world.payer(id, self.rules)));
                self.settle_accounts(&party.collect::<Vec<_>>())?;
            }
        }
        self.renew_contracts()?;
        self.deliver_orders()?;
        self.spoil();
        broke.extend(solvent.into_iter().filter(|id| self.world.members[id].account.arrears > 0));
        broke.sort_unstable();
        broke.dedup();
        Ok((!broke.is_empty()).then(|| format!("the money has run out for {}", self.named(&broke))))
    }

    /// Pays what the dice have run up for someone, and takes them out of the party if the dice have killed them.
    pub(in crate::direct) fn pay_tab(&mut self, id: Id) -> Result<Tab> {
        let (tab, score) = (self.stage.close_tab(id), self.world.members[&id].standing.and_then(|it| it.at));
        if tab.fees > 0 {
            let course = score.map_or("a course".to_owned(), |score| format!("a course in {score}"));
            self.charge(id, tab.fees, Cause::new("training", course).routine())?;
        }
        match self.rules.economy.repairs(tab.repairs) {
            0 => {}
            cost @ 1.. => self.charge(id, cost, Cause::new("repairs", "repairs to their kit"))?,
            cost => {
                self.credit(id, cost.saturating_neg(), Place::default(), Cause::new("repairs", "needless repairs"))?
            }
        }
        if tab.dead {
            self.member(id).status = Status::Dead;
        }
        Ok(tab)
    }

    /// Time is about to pass, and whoever has died since it last did has no part in its upkeep.
    pub(in crate::direct) fn heed_deaths(&mut self) -> Result<()> {
        if !self.world.tracking.upkeep {
            return Ok(());
        }
        self.world.party().collect::<Vec<_>>().into_iter().try_for_each(|id| self.pay_tab(id).map(drop))?;
        self.close_accounts()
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
                self.tell_of(
                    &[order.who],
                    format!("{who} takes delivery of {}.", self.rules.so_many(thing.count, thing.name)),
                );
                self.receive(order.who, thing)?;
                self.date_perishables();
            }
        }
        Ok(())
    }
}
