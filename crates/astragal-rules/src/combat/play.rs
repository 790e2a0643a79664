//! A bout as it is being played: its dice, its log, and the changes to its bodies.

use astragal_dice::chance::{Chance, Log};

use super::body::Body;
use super::bout::{Fighting, Flags, Stance};
use super::change::{Change, Undergo};
use super::{Arena, Bout, Report};
use crate::hooks::Sprung;
use crate::{Name, Note, seen};

/// A fight's log, as the rules for one fighter write in it.
pub(super) struct Voice<'a, L>(pub usize, pub &'a mut L);

impl<L: Log<Report>> Log<Note> for Voice<'_, L> {
    fn note(&mut self, note: impl FnOnce() -> Note) {
        self.1.note(|| Report::Note(Some(self.0), note()));
    }
}

/// A bout with the dice and the log at hand.
pub(super) struct Play<'a, C, L> {
    pub arena: &'a Arena,
    pub bout: &'a mut Bout,
    pub chance: &'a mut C,
    pub log: &'a mut L,
    /// The hooks that each roll so far has set off, with whose it was and at what skill.
    sprung: Vec<(usize, Sprung, Option<Name>)>,
    /// Those who have spent luck on this action, which they may do once.
    pub gambled: Vec<usize>,
}

impl<'a, C: Chance, L: Log<Report>> Play<'a, C, L> {
    pub fn new(arena: &'a Arena, bout: &'a mut Bout, chance: &'a mut C, log: &'a mut L) -> Self {
        Self { arena, bout, chance, log, sprung: Vec::new(), gambled: Vec::new() }
    }

    /// Someone has rolled a d100. What it sets off waits for [`Self::heed_hooks`].
    pub fn heed_roll(&mut self, seat: usize, sprung: Sprung, skill: Option<Name>) {
        if !sprung.is_empty() {
            self.sprung.push((seat, sprung, skill));
        }
    }

    pub fn heed_hooks(&mut self) {
        for (seat, sprung, skill) in std::mem::take(&mut self.sprung) {
            self.change(seat, Change::Spring(sprung, skill));
        }
    }

    pub fn name(&self, seat: usize) -> &'static str {
        self.arena.fighters[seat].name.as_str()
    }

    pub fn of(&self, seat: usize) -> &Fighting {
        &self.bout.fighters[seat]
    }

    pub fn stance(&mut self, seat: usize) -> &mut Stance {
        &mut self.bout.fighters[seat].stance
    }

    pub fn set(&mut self, seat: usize, flags: Flags, on: bool) {
        self.stance(seat).flags.set(flags, on);
    }

    /// Logs something about a fighter, whose name `text` is given.
    pub fn say<N: Into<Note>>(&mut self, seat: usize, text: impl FnOnce(&'static str) -> N) {
        let name = self.name(seat);
        self.log.note(|| Report::Note(Some(seat), Note { routine: true, ..text(name).into() }));
    }

    /// As [`Self::say`], for what is worth telling however long the fight.
    pub fn tell<N: Into<Note>>(&mut self, seat: usize, text: impl FnOnce(&'static str) -> N) {
        let name = self.name(seat);
        self.log.note(|| Report::Note(Some(seat), text(name).into()));
    }

    pub fn change(&mut self, seat: usize, change: Change) {
        let body = self.changed(seat, change);
        self.embody(seat, body);
    }

    /// The body that a change leaves them with, which they must then be given.
    pub fn changed(&mut self, seat: usize, change: Change) -> Body {
        let (arena, name) = (self.arena, self.name(seat));
        let fighter = &mut self.bout.fighters[seat];
        let key = (fighter.body.clone(), std::mem::take(&mut fighter.idle), change);
        self.chance.tabulated::<Undergo>(arena, key, name, &mut Voice(seat, self.log))
    }

    /// Their body, once it has been told of any rounds that have passed.
    pub fn body_now(&mut self, seat: usize) -> Body {
        if self.of(seat).idle > 0 {
            self.change(seat, Change::CatchUp);
        }
        self.of(seat).body.clone()
    }

    /// Their body is now this one.
    pub fn embody(&mut self, seat: usize, body: Body) {
        let (arena, fighter) = (self.arena, &mut self.bout.fighters[seat]);
        let was_up = std::mem::replace(&mut fighter.body, body).up;
        if fighter.body.up && fighter.lose_grip(arena) {
            self.say(seat, |me| seen!("{} drops their weapon, and must take it in the other hand.", me));
        } else if was_up && !fighter.body.up {
            // How the fallen stood no longer matters, unless they have a blow still to strike.
            let Stance { flags, at, height, initiative, .. } = fighter.stance;
            if fighter.before.is_none() {
                fighter.stance = Stance {
                    flags: flags & (Flags::YIELDED | Flags::FLED | Flags::SPENT | Flags::THROWN),
                    at,
                    height,
                    initiative,
                    ..Stance::default()
                };
            }
            fighter.stance.flags |= Flags::FALLEN;
            let body = fighter.body.clone();
            if !body.condition.dead {
                let why = |me: crate::Figure| me.why_down().map(|why| seen!(": {}", why));
                self.tell(seat, |me| seen!("{} is down{}.", me, body.look(arena, why)));
            }
            self.let_go();
        }
        // Only a solver asks how far the fight has got.
        if self.bout.rounds.is_none() {
            let damage = self.bout.fighters.iter().map(|fighter| fighter.body.damage).fold(0, i32::saturating_add);
            self.bout.worst = self.bout.worst.max(damage);
        }
    }
}
