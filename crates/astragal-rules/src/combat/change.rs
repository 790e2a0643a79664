//! What a fight does to a body, by the same rules as hold outside one.

use astragal_dice::chance::{Chance, Log, SubRule};

use super::Arena;
use super::body::Body;
use crate::amount::Distance;
use crate::calendar::NEVER;
use crate::clock::Due;
use crate::condition::Mark;
use crate::effects::{Effect, Target};
use crate::fatigue::Cause;
use crate::hazards::fall::Tumble;
use crate::hooks::Sprung;
use crate::wounds::{Manner, Site};
use crate::{Actor, Blind, Name, Note};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Change {
    /// Only the time that it has been left alone.
    CatchUp,
    Hurt(Site, i32, Hurting),
    Mark(Mark, i32),
    Effect(Effect, Option<u16>),
    Jar(Site),
    BloodLoss,
    /// A class of fatigue, from an effort.
    Strain,
    Learn {
        skill: Name,
        level: Name,
    },
    Spring(Sprung, Option<Name>),
    /// By a percent chance.
    Kindle(Site, i32),
    /// From so many metres.
    Fall(i16),
    /// They are swallowed, or let out.
    Engulf(bool),
    Loose,
    Threaten,
    Disengage {
        long: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Hurting {
    pub manner: Manner,
    /// They would spend luck on the worst of wounds.
    pub lucky: bool,
}

/// Brings a body up to date by so many rounds, and changes it.
pub(super) struct Undergo;

impl SubRule for Undergo {
    type Rules = Arena;
    type Key = (Body, u16, Change);
    type Outcome = Body;
    type Note = Note;

    fn run(
        arena: &Arena,
        (body, idle, change): &Self::Key,
        _: &str,
        chance: &mut impl Chance,
        log: &mut impl Log<Note>,
    ) -> Body {
        let (blind, mut condition) = (Blind::default(), body.condition.clone());
        let mut actor = Actor { setting: arena.setting(body.seat, &blind), condition: &mut condition, chance, log };
        actor.catch_up(arena, *idle, body.due_in.is_some_and(|due| due <= *idle));
        if !actor.condition.dead {
            actor.undergo(*change);
            actor.settle_blow();
        }
        Body::of(arena, body.seat, condition, Some(&body.kit), chance)
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Lives through some rounds, and then winds the clock back, so that the state doesn't tell which round it is.
    fn catch_up(&mut self, arena: &Arena, rounds: u16, any_due: bool) {
        let span = i64::from(rounds) * self.rules.units.round;
        if span == 0 {
            return;
        }
        while any_due && let Some(timer) = self.figure().next_due().filter(|timer| timer.at <= arena.now + span) {
            self.advance(timer.at.max(self.now));
            self.meet();
        }
        self.advance(arena.now + span);
        self.condition.retime(|timer| timer.at -= if arena.is_near(timer.at) { span } else { 0 });
        self.setting.now = arena.now;
    }

    fn undergo(&mut self, change: Change) {
        match change {
            Change::CatchUp => {}
            Change::Hurt(site, points, Hurting { manner, lucky }) => {
                let points = if lucky { self.soften(site, points) } else { points };
                self.hurt(site, points, manner);
            }
            Change::Mark(mark, points) => self.condition.add_mark(mark, points),
            Change::Effect(effect, rounds) => {
                let until = rounds.map_or(NEVER, |rounds| self.now + i64::from(rounds) * self.rules.units.round);
                self.condition.schedule(until, Due::Expire(effect));
            }
            Change::Strain => self.weaken(Cause::Exertion, 1, &"the effort"),
            Change::Jar(site) => self.jar(site),
            Change::BloodLoss => self.start_blood_loss(),
            Change::Learn { skill, level } => {
                self.practise(skill);
                self.learn_from(skill, level);
            }
            Change::Spring(sprung, skill) => self.spring(sprung, skill),
            Change::Kindle(site, percent) => self.risk_kindling(site, percent),
            Change::Fall(metres) => {
                let height = Distance { millimetres: i64::from(metres) * 1000 };
                self.fall(&Tumble {
                    height,
                    soft: false,
                    stake: false,
                    horizontal: false,
                    skill: None,
                    location: None,
                });
            }
            Change::Engulf(is_inside) => {
                let effect = Effect { label: Name::new("swallowed"), target: Target::Engulfed, amount: 0 };
                self.condition.keep(is_inside, NEVER, Due::Expire(effect));
                self.heed_air();
                self.heed_returns();
            }
            Change::Loose => self.spend_missile_spells(),
            Change::Threaten => self.break_fragile_spells(),
            Change::Disengage { long } => drop(self.disengage(long)),
        }
    }

    /// Spends a point of luck, if they have one, to keep a wound just short of its worst stage.
    pub(crate) fn soften(&mut self, site: Site, points: i32) -> i32 {
        let (Site::At(location), Some(luck)) = (site, self.rules.checks.luck()) else {
            return points;
        };
        let worst = self.part(location).stages.iter().map(|stage| stage.at).max().unwrap_or(0);
        let room = worst * self.figure().location_max_hp(location) - 1 - self.condition.wound(site).damage;
        if points <= room || room < 0 || self.figure().left(luck) == 0 {
            return points;
        }
        self.condition.add_mark(Mark::Spent(luck), 1);
        self.tell(|me| format!("{me} spends a point of luck, and the {points} damage is only {room}."));
        room
    }
}
