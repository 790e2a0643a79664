//! Drawing water and food from what the party carries.

use astragal_rules::Status;
use astragal_rules::calendar::{DAY, NEVER, Time};
use astragal_rules::gear::Store;
use astragal_rules::name::listed;

use super::Director;
use super::passage::Duties;
use crate::world::Id;

/// Whose stores someone can reach while time passes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Larder {
    /// The whole party's.
    Shared,
    /// Those on the journey share theirs, and those left behind share the rest.
    Split,
    /// Nobody's: the time is counted in rounds, and everyone goes on as they were.
    Closed,
}

impl Director<'_> {
    /// Gives a day's ration to each who is due one, and marks those who go without.
    /// Returns when the next is due, and a reason to stop if a store has just run out.
    pub(super) fn draw_stores(
        &mut self,
        routines: &mut Duties,
        duties: &Duties,
        larder: Larder,
    ) -> (Time, Option<String>) {
        let (mut next, mut shortages) = (NEVER, Vec::new());
        for store in Store::ALL {
            let at = store as usize;
            if larder == Larder::Closed {
                routines
                    .iter_mut()
                    .for_each(|(id, routine)| routine.supplied[at] = !self.world.members[id].lacking[at]);
                continue;
            }
            let draws = |id: &Id| self.world.tracking.supplies && routines[id].supplied[at];
            let mut drawers: Vec<_> =
                self.world.party().filter(draws).map(|id| (self.world.need(id, store, self.rules), id)).collect();
            // People drink before a beast that would take ten shares.
            drawers.sort_unstable();
            let (mut run_out, mut newly_short) = (false, Vec::new());
            for (need, id) in drawers.into_iter().filter(|(need, _)| *need > 0) {
                let (now, member) = (self.world.now, &self.world.members[&id]);
                let (had, was_short) = (member.stocked[at], member.lacking[at]);
                let near =
                    |other: &Id| larder == Larder::Shared || duties.contains_key(other) == duties.contains_key(&id);
                let stocked =
                    had.filter(|until| *until > now).or_else(|| self.draw(id, store, need, near).then_some(now + DAY));
                self.member(id).stocked[at] = stocked;
                next = next.min(stocked.unwrap_or(NEVER));
                if let (None, Some(routine)) = (stocked, routines.get_mut(&id)) {
                    routine.supplied[at] = false;
                    run_out |= had.is_some();
                    newly_short.extend((had.is_some() || !was_short).then_some(id));
                }
            }
            if !newly_short.is_empty() {
                newly_short.sort_unstable();
                self.tell(format!("There is not enough {store} for {}.", self.named(&newly_short)));
            }
            shortages.extend(run_out.then_some(store));
            for (id, member) in &mut self.world.members {
                member.lacking[at] = routines.get(id).is_some_and(|routine| !routine.supplied[at]);
            }
        }
        (next, (!shortages.is_empty()).then(|| format!("the {} has run out", listed(shortages))))
    }

    /// Takes a whole ration or nothing, from their own pack first and then from those that are `near` or dead.
    fn draw(&mut self, id: Id, store: Store, need: u32, near: impl Fn(&Id) -> bool) -> bool {
        let others = self.world.members.iter().filter(|(other, member)| {
            **other != id && !member.sheet.npc && (member.status == Status::Dead || near(other))
        });
        let (mut owed, mut taken) = (need, Vec::new());
        for holder in std::iter::once(id).chain(others.map(|(other, _)| *other)) {
            for thing in
                self.sheet(holder).gear.iter().filter(|thing| self.rules.gear.item(thing.kind()).store == Some(store))
            {
                let share = thing.count.min(owed);
                owed -= share;
                taken.push((holder, thing.name, thing.count - share));
            }
            if owed == 0 {
                break;
            }
        }
        for (holder, item, left) in taken.into_iter().filter(|_| owed == 0) {
            self.sheet_mut(holder).keep(item, left);
        }
        owed == 0
    }
}
