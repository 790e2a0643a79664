//! Drawing water and food from what the party carries, and what goes bad there.

use std::collections::{BTreeMap, BTreeSet};

use astragal_rules::calendar::{DAY, NEVER, Time};
use astragal_rules::gear::Store;
use astragal_rules::name::listed;
use astragal_rules::{Name, Sheet, Status};

use super::Director;
use super::passage::Duties;
use crate::bazaar::books::Batch;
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

impl Larder {
    pub fn is_on_road(self, id: Id, duties: &Duties) -> bool {
        self == Self::Split && duties.contains_key(&id)
    }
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
            let is_boarded = |id: &Id| self.is_boarded(*id, &routines[id], larder.is_on_road(*id, duties));
            let draws = |id: &Id| self.world.tracking.supplies && routines[id].supplied[at] && !is_boarded(id);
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
                self.tell_of(&newly_short, format!("There is not enough {store} for {}.", self.named(&newly_short)));
            }
            shortages.extend(run_out.then_some(store));
            for (id, member) in &mut self.world.members {
                member.lacking[at] = routines.get(id).is_some_and(|routine| !routine.supplied[at]);
            }
        }
        (next, (!shortages.is_empty()).then(|| format!("the {} has run out", listed(shortages))))
    }

    /// Takes a whole ration or nothing, from their own pack first and then from those that are `near` or dead.
    /// What will spoil soonest goes first.
    fn draw(&mut self, id: Id, store: Store, need: u32, near: impl Fn(&Id) -> bool) -> bool {
        let others = self.world.members.iter().filter(|(other, member)| {
            **other != id && !member.sheet.npc && (member.status == Status::Dead || near(other))
        });
        let (mut owed, mut taken) = (need, Vec::new());
        for holder in std::iter::once(id).chain(others.map(|(other, _)| *other)) {
            let mut things: Vec<_> = self.sheet(holder).gear.iter().collect();
            things.retain(|thing| self.rules.gear.item(thing.kind()).store == Some(store));
            let batches = self.world.books.batches.iter().filter(|batch| batch.who == holder);
            things.sort_by_key(|thing| batches.clone().find(|it| it.item == thing.name).map_or(NEVER, |it| it.spoils));
            for thing in things {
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

    /// Brings the batches of perishables into line with what the party has, however it came or went. The oldest are the
    /// first to go; what has only changed hands keeps its date, and anything else is fresh.
    pub(super) fn date_perishables(&mut self) {
        let mut perishables: Vec<_> = self.rules.perishables().collect();
        // A dearer make has a line of its own, and keeps no longer.
        for (plain, keeps) in perishables.clone() {
            let sheets = self.world.members.values().map(|member| &member.sheet);
            let names = sheets.flat_map(|sheet| sheet.gear.iter().chain(&sheet.stored)).map(|thing| thing.name);
            let names = names.chain(self.world.books.batches.iter().map(|batch| batch.item));
            let is_make =
                |name: &Name| name.as_str().strip_prefix(plain.as_str()).is_some_and(|it| it.starts_with(" ("));
            perishables.extend(names.filter(is_make).collect::<BTreeSet<_>>().into_iter().map(|name| (name, keeps)));
        }
        for (item, keeps) in perishables {
            let world = &mut *self.world;
            let holders = world.members.iter().filter(|(_, member)| !member.sheet.npc);
            let held = |sheet: &Sheet| {
                sheet.gear.iter().chain(&sheet.stored).filter(|it| it.name == item).map(|it| it.count).sum()
            };
            let mut undated: BTreeMap<Id, u32> = holders.map(|(id, member)| (*id, held(&member.sheet))).collect();
            let batches = &mut world.books.batches;
            let mut loose = Vec::new();
            for batch in batches.iter_mut().rev().filter(|batch| batch.item == item) {
                let room = undated.entry(batch.who).or_default();
                let kept = batch.count.min(*room);
                loose.push((batch.count - kept, batch.spoils));
                (*room, batch.count) = (*room - kept, kept);
            }
            for (who, mut wanted) in undated {
                let mut fresh = (wanted, world.now + keeps.0);
                for (left, spoils) in loose.iter_mut().rev().chain([&mut fresh]) {
                    let count = wanted.min(*left);
                    (*left, wanted) = (*left - count, wanted - count);
                    match batches.iter_mut().find(|it| (it.who, it.item, it.spoils) == (who, item, *spoils)) {
                        Some(batch) => batch.count += count,
                        None if count > 0 => batches.push(Batch { who, item, count, spoils: *spoils }),
                        None => {}
                    }
                }
            }
            batches.retain(|batch| batch.count > 0);
            batches.sort_by_key(|batch| batch.spoils);
        }
    }

    pub(super) fn spoil(&mut self) {
        let due = self.world.books.batches.partition_point(|batch| batch.spoils <= self.world.now);
        for Batch { who, item, count, .. } in self.world.books.batches.drain(..due).collect::<Vec<_>>() {
            if self.world.members.contains_key(&who) {
                let (sheet, mut left) = (self.sheet_mut(who), count);
                for things in [&mut sheet.gear, &mut sheet.stored] {
                    for thing in things.iter_mut().filter(|thing| thing.name == item) {
                        (thing.count, left) = (thing.count.saturating_sub(left), left.saturating_sub(thing.count));
                    }
                    things.retain(|thing| thing.count > 0);
                }
                self.tell_of(&[who], format!("{count} of {}'s {item} went bad.", self.world.name(who)));
            }
        }
    }
}
