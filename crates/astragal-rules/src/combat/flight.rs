//! Height: climbing, diving and falling.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::bout::Flags;
use super::change::Change;
use super::play::Play;
use super::{Arena, Bout, OfMovement, Report, Trait};
use crate::formula::{Formula, ratio};
use crate::{Name, seen};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Flight {
    /// Their movement in the air, by their `movement` on the ground.
    pub speed: Formula<OfMovement>,
    /// The part of the body that they cannot fly without.
    pub wings: Option<Name>,
}

impl Arena {
    /// Whether they, or what they ride, can fly.
    pub fn flies(&self, seat: usize) -> bool {
        let borne = self.fighters[seat].steed.iter().flat_map(|steed| self.traits_at(&steed.traits));
        self.traits(seat).chain(borne).any(|it| it.flies.is_some())
    }
}

impl Bout {
    /// The traits of whatever bears them: their mount, or their own body.
    fn borne_by<'a>(&self, arena: &'a Arena, seat: usize) -> impl Iterator<Item = &'a Trait> {
        arena.traits_at(self.steed(arena, seat).map_or(arena.fighters[seat].traits(), |steed| &steed.traits))
    }

    /// How they fly, if they now can.
    pub(super) fn flight<'a>(&self, arena: &'a Arena, seat: usize) -> Option<&'a Flight> {
        let flight = self.borne_by(arena, seat).find_map(|it| it.flies.as_ref())?;
        let is_grounded = |flyer: usize| {
            let is_wing = |me: crate::Figure, location| Some(me.body()[location].part.0) == flight.wings;
            let fighter = &self.fighters[flyer];
            !fighter.body.up
                || fighter.has(Flags::PRONE)
                || fighter.body.look(arena, |me| me.useless().any(|location| is_wing(me, location)))
        };
        (!self.steed(arena, seat).map_or(Some(seat), |steed| steed.seat).is_some_and(is_grounded)).then_some(flight)
    }

    pub(super) fn flying_speed(&self, arena: &Arena, seat: usize) -> Option<i32> {
        Some(self.flight(arena, seat)?.speed.given(&[ratio(self.ground_speed(arena, seat))]).clamp(0, i16::MAX.into()))
    }

    /// Whether a charge at a foe would be a dive: a flyer's from far enough above, or a swimmer's from as far off.
    pub(super) fn can_dive(&self, arena: &Arena, seat: usize, foe: usize) -> bool {
        let Some(from) = self.borne_by(arena, seat).find_map(|it| it.dives_from.as_ref()) else { return false };
        let above = i32::from(self.fighters[seat].stance.height) - i32::from(self.fighters[foe].stance.height);
        let drop = if arena.flies(seat) { above } else { self.distance(seat, foe) };
        !self.fighters[seat].has(Flags::DIVED) && drop >= self.reach(arena, seat, from).max(1)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Goes up so many metres, or down if that is less than nothing.
    pub fn climb(&mut self, seat: usize, metres: i32) {
        let from = self.of(seat).stance;
        self.place(seat, from.at.into(), i32::from(from.height) + metres);
        match self.of(seat).stance.height {
            0 => self.say(seat, |me| seen!("{} lands.", me)),
            height => self.say(seat, |me| (format!("{me} is {height} m up."), seen!("{} is in the air.", me))),
        }
    }

    /// Whoever is aloft with nothing to keep them there falls.
    pub fn heed_height(&mut self, seat: usize) {
        let height = self.of(seat).stance.height;
        if height > 0 && self.bout.flight(self.arena, seat).is_none() {
            self.stance(seat).height = 0;
            self.set(seat, Flags::PRONE, self.of(seat).body.up);
            self.tell(seat, |me| (format!("{me} falls {height} m."), seen!("{} falls from the air.", me)));
            self.change(seat, Change::Fall(height));
        }
    }
}
