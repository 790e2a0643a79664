//! Stopping a fallen friend's wound from killing them, as tactics do it.

use astragal_dice::chance::{Chance, Log, SubRule};

use super::body::Body;
use super::play::Play;
use super::{Arena, Bout, Report};
use crate::clock::Due;
use crate::healing::{self, Aid};
use crate::{Figure, JointCue, seen};

impl Figure<'_> {
    /// Whether they have the hands and the skill to bind a wound.
    pub(super) fn can_tend(self) -> bool {
        let body = self.profile.sheet.body(self.rules);
        body.rows().any(|location| self.rules.wounds.parts[location.part.0].holds)
            && self.rules.healing.skills.names().any(|skill| self.may_try(skill) && self.skill(skill) > 0)
    }
}

impl Bout {
    /// The nearest friend who is down and getting worse, with no foe over them, whom they could get to in a turn.
    pub(super) fn patient(&self, arena: &Arena, seat: usize) -> Option<usize> {
        let needs = |friend: &usize| {
            let body = &self.fighters[*friend].body;
            !body.up
                && body.condition.awaits(|due| matches!(due, Due::Bleed(_) | Due::Succumb(_) | Due::Ooze))
                && self.gap(arena, seat, *friend) <= self.dash(arena, seat, 0)
                && !self.is_engaged(arena, *friend)
                && !self.is_swallowed(arena, *friend)
        };
        let friends = arena.lines[arena.fighters[seat].side].iter().copied();
        friends.filter(|friend| *friend != seat).filter(needs).min_by_key(|friend| self.distance(seat, *friend))
    }
}

struct Tend;

impl SubRule for Tend {
    type Rules = Arena;
    type Key = (Body, Body);
    type Outcome = (Body, Option<Body>);
    type Note = Report;

    fn run(
        arena: &Arena,
        (healer, patient): &Self::Key,
        _: &str,
        chance: &mut impl Chance,
        log: &mut impl Log<Report>,
    ) -> Self::Outcome {
        let cue = JointCue::Care(healing::JointCue::Aid(Aid::default()));
        healer.join(arena, Some(patient), &cue, chance, log)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Gives a turn to a friend's wound, or to getting there.
    pub fn tend(&mut self, seat: usize, friend: usize) {
        let (metres, stride) = (self.bout.distance(seat, friend), self.bout.stride(self.arena, seat));
        self.use_whole_turn(seat);
        if metres > 0 {
            self.advance(seat, friend, metres);
        }
        if metres > stride {
            return self.pay_for(seat, metres);
        }
        let patient = self.name(friend);
        self.say(seat, |me| seen!("{} tends {}.", me, patient));
        let key = (self.body_now(seat), self.body_now(friend));
        let (own, theirs) = self.chance.tabulated::<Tend>(self.arena, key, "", self.log);
        [own].into_iter().chain(theirs).for_each(|body| self.embody(body.seat, body));
    }
}
