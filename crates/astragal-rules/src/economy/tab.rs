//! What the dice run up. A purse is on the sheet, which no rule changes, so such debts wait in the condition.

use serde::{Deserialize, Serialize};

use crate::condition::Mark;
use crate::{Condition, Name};

/// Something lasting, which a condition counts in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trace {
    /// Owed to a teacher, in the smallest coin.
    Fees,
    /// The experience that their kit has yet to be mended after.
    Repairs,
    /// The experience that their kit has been mended after, and so the most that can be taken back.
    Mended,
    /// They have just been turned away by a teacher, for want of the fee.
    TurnedAway,
    /// They have been out of money, even if more has come in since.
    RanShort,
    /// How often some lodgings have made them ill.
    Sickened(Name),
    /// These lodgings, at this place, have made them ill before.
    Tainted(Name, u32),
    /// They are staying in sickly lodgings at this place.
    Staying(u32),
    /// The days of work that they have been down for this week.
    Idle,
    /// The wages that were lost so in past weeks, in the smallest coin.
    Docked,
    /// They are dead, and left this much.
    Estate(i64),
}

/// What someone has run up since it was last asked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tab {
    pub fees: i64,
    pub repairs: i64,
    pub turned_away: bool,
    pub ran_short: bool,
    pub idle: i64,
    pub dead: bool,
}

impl Condition {
    pub fn tab(&self) -> Tab {
        let points = |trace| i64::from(self.mark(Mark::Trade(trace)));
        Tab {
            fees: points(Trace::Fees),
            repairs: points(Trace::Repairs),
            turned_away: points(Trace::TurnedAway) > 0,
            ran_short: points(Trace::RanShort) > 0,
            idle: points(Trace::Idle),
            dead: self.dead,
        }
    }

    pub(super) fn estate(&self) -> Option<i64> {
        self.marks.iter().find_map(|(mark, _)| match mark {
            Mark::Trade(Trace::Estate(left)) => Some(*left),
            _ => None,
        })
    }

    /// Hands the tab over, to be paid from the purse.
    pub fn close_tab(&mut self) -> Tab {
        let tab = self.tab();
        let lasts = |trace: &Trace| matches!(trace, Trace::Mended | Trace::Tainted(..) | Trace::Staying(_));
        self.marks.retain(|(mark, _)| !matches!(mark, Mark::Trade(trace) if !lasts(trace)));
        tab
    }
}
