//! Riders, and the mounts that bear them.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use smallvec::SmallVec;

use super::bout::Flags;
use super::play::Play;
use super::{Arena, Bout, Report};
use crate::{Blind, Condition, Figure, Name, Profile, Routine, Setting, seen};

/// What a rider has from their mount.
pub(super) struct Steed {
    pub name: Name,
    /// Where it is, if it is in the fight too, and so can be lost.
    pub seat: Option<usize>,
    pub movement: i32,
    /// The damage bonus that it lends to a charge, as it is and with the steps that a charge adds.
    pub bonus: Option<[Dice; 2]>,
    /// Positions among the pack's.
    pub traits: Vec<usize>,
}

impl Arena {
    /// Says what a fighter rides, by what the campaign knows it as. A mount that fights for the foe bears nobody.
    pub fn saddle(&mut self, rider: usize, id: u32, profile: &Profile) {
        let seat = self.seat(id);
        if seat.is_some_and(|seat| self.fighters[seat].side != self.fighters[rider].side) {
            return;
        }
        let (rules, routine, blind) = (&*self.rules, Routine::new(self.rules.routine.fight), Blind::default());
        let setting = Setting { rules, profile, routine: &routine, sky: None, now: self.now, blind: &blind };
        let (mount, movement) =
            (Figure { setting: &setting, condition: &Condition::default() }, &rules.combat.movement);
        let bonus = movement.charge.as_ref().filter(|charge| charge.mounts_bonus).map(|charge| {
            let steps = charge.steps.saturating_add(if mount.has_many_legs() { charge.many_legs } else { 0 });
            [mount.damage_bonus(), mount.damage_bonus_stepped(steps.into())]
        });
        let (name, traits) = (profile.sheet.name, profile.traits.to_vec());
        let steed = Steed { name, seat, movement: mount.attribute(movement.attribute.0).max(0), bonus, traits };
        self.fighters[rider].steed = Some(steed);
        seat.into_iter().for_each(|seat| self.fighters[seat].riders.push(rider));
        self.is_tangled = true;
    }
}

impl Figure<'_> {
    pub(super) fn has_many_legs(self) -> bool {
        self.body().names().filter(|location| self.part(*location).walks).count() > 2
    }
}

impl Bout {
    /// The mount that they are on. Whoever is prone is out of the saddle until they get up.
    #[inline]
    pub(super) fn steed<'a>(&self, arena: &'a Arena, seat: usize) -> Option<&'a Steed> {
        let steed = arena.fighters[seat].steed.as_ref()?;
        (!self.fighters[seat].has(Flags::PRONE | Flags::THROWN) && self.fighters[seat].body.up).then_some(steed)
    }

    /// Those who are riding them.
    pub(super) fn riders(&self, arena: &Arena, seat: usize) -> impl Iterator<Item = usize> {
        let rides = |rider: &usize| self.steed(arena, *rider).is_some() && self.fighters[*rider].is_in();
        arena.fighters[seat].riders.iter().copied().filter(rides)
    }

    /// Someone, and all who go where they go.
    pub(super) fn team(&self, arena: &Arena, seat: usize) -> SmallVec<[usize; 2]> {
        let bearer = self.steed(arena, seat).and_then(|steed| steed.seat).unwrap_or(seat);
        let mut team: SmallVec<_> = [bearer].into_iter().chain(self.riders(arena, bearer)).collect();
        team.extend((!team.contains(&seat)).then_some(seat));
        team
    }

    /// What they would charge with: from the saddle, a weapon that is made for it.
    pub(super) fn charging_weapon(&self, arena: &Arena, seat: usize) -> Option<u8> {
        let weapons = (0..).zip(&arena.fighters[seat].weapons);
        let mut couched = weapons.filter(|(at, held)| held.couched && self.can_use(arena, seat, *at));
        couched
            .next()
            .filter(|_| self.steed(arena, seat).is_some())
            .map(|(at, _)| at)
            .or(self.weapon_for(arena, seat, 0))
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// A rider whose mount is down, prone, lame or gone is on the ground.
    pub fn heed_mount(&mut self, seat: usize) {
        let Some(&Steed { name, seat: Some(mount), .. }) = self.bout.steed(self.arena, seat) else { return };
        if self.of(seat).is_in() && (!self.of(mount).is_in() || self.of(mount).is_prone()) {
            self.set(seat, Flags::PRONE | Flags::THROWN, true);
            self.tell(seat, |me| seen!("{} is thrown from {}, and lies prone.", me, name));
        }
    }
}
