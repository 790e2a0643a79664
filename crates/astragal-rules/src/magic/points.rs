//! Magic points: spending them, storing them, and their return.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};

use super::{Charm, Due, Trace};
use crate::amount::bounded;
use crate::calendar::{NEVER, Time};
use crate::clock;
use crate::condition::Mark;
use crate::figure::Reason;
use crate::name::{counted, listed};
use crate::{Actor, DONE, Figure, Name, Note, Outcome, REFUSED};

const REGAIN: clock::Due = clock::Due::Magic(Due::Regain);

fn drawn(charm: Name) -> Mark {
    Mark::Magic(Trace::Drawn(charm))
}

impl<'a> Figure<'a> {
    pub(super) fn magic_points(self) -> i32 {
        self.left(self.rules.magic.points.attribute.0)
    }

    fn max_magic_points(self) -> i32 {
        self.attribute(self.rules.magic.points.attribute.0)
    }

    fn spent(self) -> Mark {
        Mark::Spent(self.rules.magic.points.attribute.0)
    }

    /// "9 of 12 magic points left"
    pub(super) fn reserve(self) -> String {
        format!("{} of {} left", self.magic_points(), counted(self.max_magic_points(), "magic point"))
    }

    /// Why a lack of magic points has them down, if it does. Something that never had any is none the worse.
    pub(crate) fn drained(self) -> Option<Reason> {
        let says = self.rules.magic.points.drained?;
        (self.condition.mark(self.spent()) > 0 && self.magic_points() == 0).then_some(Reason { says, from: None })
    }

    /// Their charms that hold magic points, with what is left in each.
    pub fn stores(self) -> impl Iterator<Item = (Name, &'a Charm, i32)> {
        let charms = self.setting.profile.sheet.magic.charms.iter();
        charms
            .filter(move |(_, charm)| self.rules.magic.stores.get(charm.holds).is_some())
            .map(move |(name, charm)| (name, charm, (charm.points - self.condition.mark(drawn(name))).max(0)))
    }

    /// All the magic points that they can draw on.
    pub(super) fn at_hand(self) -> i32 {
        self.magic_points() + self.stores().map(|(.., left)| left).sum::<i32>()
    }

    /// The first moment from `time` on at which magic points come back, under the present routine.
    fn replenishes_from(self, time: Time) -> Time {
        let (asleep, until) = self.sleep_at(time);
        if !self.rules.magic.points.at_rest || self.routine.activity.restful || asleep { time } else { until }
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Takes up to so many of their own points; how many there were.
    pub(super) fn lose_magic_points(&mut self, points: i32) -> i32 {
        let points = points.min(self.figure().magic_points());
        self.condition.add_mark(self.figure().spent(), points);
        points
    }

    /// Pays for a spell: from their stores first, unless they would use their `own`.
    pub(super) fn pay_magic_points(&mut self, cost: i32, own: bool) {
        if cost <= 0 {
            return;
        }
        let mut owed = cost - if own { self.lose_magic_points(cost) } else { 0 };
        let mut tapped = Vec::new();
        for (name, left) in self.figure().stores().map(|(name, _, left)| (name, left)).collect::<Vec<_>>() {
            let taken = owed.min(left);
            self.condition.add_mark(drawn(name), taken);
            owed -= taken;
            tapped.extend((taken > 0).then_some((name, taken)));
        }
        let paid = cost - owed + self.lose_magic_points(owed);
        self.tell(|me| {
            let from = listed(tapped.iter().map(|(name, taken)| format!("{taken} from the {name}")));
            let from = if from.is_empty() { from } else { format!(" ({from})") };
            format!("{me} spends {}{from}: {}.", counted(paid, "magic point"), me.reserve())
        });
    }

    pub(super) fn be_drained(&mut self, dice: &Dice) -> Outcome {
        let points = bounded(self.chance.roll(self.ask(&"magic points"), dice));
        let moved = if points < 0 { self.restore_magic_points(-points) } else { self.lose_magic_points(points) };
        let verb = if points < 0 { "regains" } else { "loses" };
        self.tell(|me| format!("{me} {verb} {}: {}.", counted(moved, "magic point"), me.reserve()));
        DONE
    }

    /// Gives back up to so many points; how many were missing.
    fn restore_magic_points(&mut self, points: i32) -> i32 {
        let me = self.figure();
        // More may have been spent than they can now hold.
        let (mark, spent) = (me.spent(), (me.max_magic_points() - me.magic_points()).max(0));
        let points = points.min(spent);
        self.condition.set_mark(mark, spent - points);
        points
    }

    /// Keeps a timer for the next point while any can come back. A fight starts none, so that its states merge.
    pub(super) fn heed_magic_points(&mut self) {
        let (me, rule) = (self.figure(), &self.rules.magic.points);
        let spent = self.condition.mark(me.spent());
        let held = || me.spells().filter(|it| it.does.holds).map(|it| it.points).sum();
        let rate = if spent > 0 && spent > held() { rule.returns.of(me, &[]) } else { 0 };
        let from = if rate > 0 { me.replenishes_from(self.now) } else { NEVER };
        let running = self.condition.timers.iter().find(|timer| timer.due == REGAIN).map(|timer| timer.at);
        if from == NEVER || (self.routine.activity.bout && running.is_none()) {
            self.condition.cancel(|due| due == REGAIN);
            return;
        }
        let fresh = from + (rule.every.0 / i64::from(rate)).max(1);
        let at = running.filter(|_| from == self.now).map_or(fresh, |at| at.min(fresh));
        self.condition.cancel(|due| due == REGAIN);
        self.condition.schedule(at, REGAIN);
    }

    pub(super) fn regain_magic_point(&mut self) {
        // They may have been up and about since the timer was set.
        if self.figure().replenishes_from(self.now - 1) < self.now {
            self.restore_magic_points(1);
            self.note(|me| format!("{me} regains a magic point: {}.", me.reserve()));
        }
        self.heed_magic_points();
    }

    /// Keeps a timer for each store that is filling itself.
    pub(super) fn heed_charms(&mut self) {
        let (magic, charms) = (&self.setting.rules.magic, &self.setting.profile.sheet.magic.charms);
        for (name, charm) in charms.iter().filter(|_| !self.setting.routine.activity.bout) {
            if let Some(span) = magic.stores.get(charm.holds).and_then(|store| store.refills) {
                let at = self.now + (span.0 / i64::from(charm.points)).max(1);
                self.condition.keep(self.condition.mark(drawn(name)) > 0, at, clock::Due::Magic(Due::Refill(name)));
            }
        }
    }

    pub(super) fn refill(&mut self, name: Name) {
        // The charm may have left their sheet.
        let Some((size, left)) = self.figure().stores().find(|it| it.0 == name).map(|it| (it.1.points, it.2)) else {
            return self.condition.set_mark(drawn(name), 0);
        };
        let left = (left + 1).min(size);
        self.condition.set_mark(drawn(name), size - left);
        self.note(|me| format!("{me}'s {name} regains a magic point: {left} of {size}."));
        self.heed_charms();
    }

    pub(super) fn charge_store(&mut self, name: Name, points: Option<i32>) -> Outcome {
        if let Some(unable) = self.unable() {
            return unable;
        }
        let me = self.figure();
        let (size, left) = me.stores().find(|it| it.0 == name).map_or((0, 0), |it| (it.1.points, it.2));
        let own = me.magic_points();
        let points = points.unwrap_or(own - 1).min(size - left);
        if left == size {
            return self.decline(REFUSED, |me| format!("{me}'s {name} is full."));
        }
        if !(1..=own).contains(&points) {
            return self.decline(REFUSED, |me| format!("{me} has too few to spare: {}.", me.reserve()));
        }
        self.lose_magic_points(points);
        self.condition.set_mark(drawn(name), size - left - points);
        self.tell(|me| format!("{me} charges the {name} to {} of {size}: {}.", left + points, me.reserve()));
        DONE
    }
}
