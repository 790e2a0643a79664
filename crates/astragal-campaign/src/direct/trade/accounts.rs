//! What a tally of days earns and costs.

use std::collections::BTreeMap;

use astragal_rules::calendar::{DAY, Time};
use astragal_rules::economy::{Place, Week, midnights};
use astragal_rules::formula::ratio;
use astragal_rules::name::counted;
use astragal_rules::{Name, Result};

use super::till::Cause;
use super::upkeep::Days;
use crate::bazaar::books::Day;
use crate::direct::Director;
use crate::direct::passage::Duties;
use crate::world::Id;

/// Counts some more days toward something.
pub(super) fn tally(tally: &mut Vec<(Day, i64)>, day: Day, days: i64) {
    match tally.iter_mut().find(|(other, _)| *other == day) {
        Some((_, count)) => *count += days,
        None if days > 0 => tally.push((day, days)),
        None => {}
    }
}

fn days_of(tally: &[(Day, i64)], such: fn(&Day) -> bool) -> i64 {
    tally.iter().filter(|(day, _)| such(day)).map(|(_, days)| days).sum()
}

impl Director<'_> {
    pub(super) fn lives_above(&self, id: Id, lifestyle: Name) -> bool {
        let lifestyles = &self.rules.economy.lifestyles;
        lifestyles[self.world.class(id, self.rules)].wealth.is_some_and(|own| lifestyles[lifestyle].wealth > Some(own))
    }

    /// What some `days` of a lifestyle cost someone who saves so many percent, out of those `lived` in a week. A class
    /// is paid for as it is earned, by the day up to a week's working days; above their own, every day is paid for.
    pub(super) fn cost_of_living(&self, id: Id, (lifestyle, frugal): (Name, i32), days: i64, lived: i64) -> i64 {
        let economy = &self.rules.economy;
        let (row, paid_days) = (&economy.lifestyles[lifestyle], i64::from(economy.upkeep.paid_days.get()));
        let days_to_a_week = match row.wealth {
            None => self.rules.units.week / DAY,
            Some(_) if self.lives_above(id, lifestyle) => paid_days,
            Some(_) => paid_days.max(lived),
        };
        (ratio(economy.sum(&row.weekly)) * ratio(days) / ratio(days_to_a_week) * ratio(100 - frugal) / ratio(100))
            .ceil()
    }

    fn is_holiday(&self, time: Time) -> bool {
        let season = self.rules.calendar.day_of(time).season;
        self.rules.economy.upkeep.holidays.iter().any(|it| it.is(season.as_str()))
    }

    /// What one line of someone's tally costs.
    fn bill(&self, id: Id, (day, days): (Day, i64), tally: &[(Day, i64)], is_holiday: bool) -> i64 {
        match day {
            Day::Living(name, frugal) if !is_holiday || self.lives_above(id, name) => {
                let lived = days_of(tally, |day| matches!(day, Day::Living(..) | Day::Free));
                self.cost_of_living(id, (name, frugal), days, lived)
            }
            Day::Lodging(name) => self.rules.economy.bill(name, days, self.rules.units.week / DAY),
            _ => 0,
        }
    }

    /// Tells the rules how each one's week stands up to `until`, so that a forecast can allow for whoever falls.
    pub(in crate::direct) fn foresee(&self, &Days { from, ref each, .. }: &Days, until: Time, routines: &mut Duties) {
        if each.is_empty() {
            return;
        }
        let (rules, is_holiday, nights) = (self.rules, self.is_holiday(from), midnights(from, until) as usize);
        let mut bills = BTreeMap::<Id, Vec<i64>>::new();
        for days in each.chunk_by(|one, next| one.0 == next.0) {
            let id = days[0].0;
            let mut so_far = self.world.members[&id].account.tally.clone();
            for total in bills.entry(self.world.payer(id, rules)).or_insert_with(|| vec![0; nights + 1]) {
                let lines = so_far.iter().map(|line| self.bill(id, *line, &so_far, is_holiday));
                *total = lines.fold(*total, i64::saturating_add);
                days.iter().for_each(|(_, day)| tally(&mut so_far, *day, 1));
            }
        }
        for (&id, routine) in routines.iter_mut().filter(|(_, routine)| routine.keep.tracked) {
            let week = Week {
                from,
                payday: self.world.reckoning(from, rules),
                income: if is_holiday { 0 } else { self.world.income(id, rules) },
                worked: days_of(&self.world.members[&id].account.tally, |day| matches!(day, Day::Work(_))),
                bills: bills.remove(&id).unwrap_or_default(),
            };
            routine.keep.week = Some(week.into());
        }
    }

    /// Settles the part of a week that the dead have left, with that of the beasts that were theirs to pay for.
    pub(super) fn close_accounts(&mut self) -> Result<()> {
        let gone = self.world.members.iter().filter(|(_, it)| !it.in_party() && !it.account.tally.is_empty());
        for id in gone.map(|(id, _)| *id).collect::<Vec<_>>() {
            let (world, rules) = (&*self.world, self.rules);
            let is_theirs = |beast: &Id| {
                !world.is_person(*beast, rules)
                    && world.is_person(id, rules)
                    && (world.members[beast].account.keeper == Some(id) || world.payer(*beast, rules) == *beast)
            };
            let beasts = world.party().filter(is_theirs).map(|beast| (beast, id));
            self.settle_accounts(&[(id, world.payer(id, rules))].into_iter().chain(beasts).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Settles each one's tally with whoever pays for them. Income comes first, then old debts, and then the new.
    pub(super) fn settle_accounts(&mut self, accounts: &[(Id, Id)]) -> Result<()> {
        let (rules, economy, week) = (self.rules, &self.rules.economy, self.rules.units.week / DAY);
        let (is_holiday, mut bills) = (self.is_holiday(self.world.now - 1), Vec::new());
        for &(id, payer) in accounts {
            let mut tally = std::mem::take(&mut self.member(id).account.tally);
            tally.sort_by_key(|(day, _)| matches!(day, Day::Lodging(_)));
            let whose = if payer == id { String::new() } else { format!(" ({})", self.world.name(id)) };
            let mut unpaid = i64::from(economy.upkeep.paid_days.get());
            for &(day, days) in &tally {
                let part = |noun| if days < week { format!(", {}", counted(days, noun)) } else { String::new() };
                let cause = match day {
                    Day::Work(weekly) if !is_holiday => {
                        let days = days.min(unpaid);
                        unpaid -= days;
                        let cause = Cause::new("income", format_args!("{} of work", counted(days, "day"))).routine();
                        self.credit(id, economy.wages(weekly, days), Place::default(), cause)?;
                        continue;
                    }
                    Day::Living(name, _) => Cause::new("living", format_args!("{name} living{}{whose}", part("day"))),
                    Day::Lodging(name) => {
                        let heading = if self.world.is_person(id, rules) { "lodging" } else { "stabling" };
                        Cause::new(heading, format_args!("{name}{}{whose}", part("night")))
                    }
                    _ => continue,
                };
                bills.push((payer, self.bill(id, (day, days), &tally, is_holiday), cause));
            }
        }
        accounts.iter().try_for_each(|(id, _)| self.pay_arrears(*id))?;
        bills.into_iter().try_for_each(|(payer, amount, cause)| self.charge(payer, amount, cause.routine()))
    }
}
