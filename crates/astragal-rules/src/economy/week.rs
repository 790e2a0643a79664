//! How someone's fate bears on the week's accounts, which are drawn up as if they stayed on their feet.

use astragal_dice::chance::{Chance, Log};

use super::{Economy, Trace};
use crate::calendar::{DAY, Time};
use crate::condition::Mark;
use crate::formula::ratio;
use crate::{Actor, Note, Status};

const IDLE: Mark = Mark::Trade(Trace::Idle);

/// Someone's accounts for the week, as they stand while a stretch of time passes.
#[derive(Debug, PartialEq)]
pub struct Week {
    /// When the stretch begins.
    pub from: Time,
    pub payday: Time,
    /// What a whole week's work earns.
    pub income: i64,
    /// The days of work that came before the stretch.
    pub worked: i64,
    /// What they have run up when it begins, and at each midnight in it.
    pub bills: Vec<i64>,
}

/// A day's living is counted as it ends.
pub fn midnights(from: Time, to: Time) -> i64 {
    to.div_euclid(DAY) - from.div_euclid(DAY)
}

/// A day's work is counted in the middle of it.
pub fn noons(from: Time, to: Time) -> i64 {
    midnights(from - DAY / 2, to - DAY / 2)
}

impl Economy {
    /// What so many days of work in one week earn, where the whole week's earns `weekly`.
    pub fn wages(&self, weekly: i64, days: i64) -> i64 {
        let paid_days = i64::from(self.upkeep.paid_days.get());
        (ratio(weekly) * ratio(days.clamp(0, paid_days)) / ratio(paid_days)).floor()
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Time passes: someone who is down earns nothing, and the books of the dead are closed.
    pub(crate) fn keep_until(&mut self, to: Time) {
        let (routine, economy, now) = (self.setting.routine, &self.setting.rules.economy, self.now);
        let Some(week) = routine.keep.week.as_deref().filter(|_| to > now) else { return };
        let worked = |time| week.worked + if routine.activity.earns { noons(week.from, time) } else { 0 };
        let earned = |time, idle: i32| economy.wages(week.income, worked(time) - i64::from(idle));
        if self.condition.dead {
            if self.condition.estate().is_none() {
                let bills = week.bills.get(midnights(week.from, now) as usize).copied().unwrap_or(0);
                let means = self.figure().means().saturating_add(earned(now, self.condition.mark(IDLE)));
                self.condition.set_mark(Mark::Trade(Trace::Estate(means.saturating_sub(bills))), 1);
            }
            return;
        }
        if routine.activity.earns && week.income > 0 && self.figure().status() != Status::Up {
            self.condition.add_mark(IDLE, noons(now, to) as i32);
        }
        let idle = self.condition.mark(IDLE);
        if to == week.payday && idle > 0 {
            let docked = Mark::Trade(Trace::Docked);
            let lost = i64::from(self.condition.mark(docked)) + earned(to, 0) - earned(to, idle);
            self.condition.set_mark(docked, lost.min(i32::MAX.into()) as i32);
        }
    }

    /// Time is about to pass, and the days that were missed in another week are done with.
    pub(super) fn heed_week(&mut self) {
        if self.routine.keep.week.as_ref().is_some_and(|week| week.worked == 0) {
            self.condition.set_mark(IDLE, 0);
        }
    }
}
