//! A fighter's condition as a value that is cheap to copy, hash and ask about.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use astragal_dice::chance::{Chance, Log, Silent, SubRule};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::kit::Kit;
use super::{Arena, Report};
use crate::{Actor, Blind, Condition, Figure, JointCue, Note, Status, Troupe};

/// One fighter's condition in one arena, with what has been worked out from it. Only the condition is compared.
pub(super) struct Shared<T>(Rc<Facts<T>>);

pub(super) struct Facts<T> {
    hash: u64,
    serial: u32,
    pub seat: usize,
    pub condition: Condition,
    facts: T,
}

impl<T> Shared<T> {
    pub fn new(arena: &Arena, seat: usize, condition: Condition, facts: T) -> Self {
        let hash = FxBuildHasher.hash_one((seat, &condition));
        Self(Rc::new(Facts { hash, serial: arena.serial, seat, condition, facts }))
    }

    pub fn look<R>(&self, arena: &Arena, look: impl FnOnce(Figure) -> R) -> R {
        arena.look(self.seat, &self.condition, look)
    }

    /// Runs a rule that rolls for them and changes nothing.
    pub fn act<C: Chance, R>(&self, arena: &Arena, chance: &mut C, rule: impl FnOnce(&mut Actor<C, Silent>) -> R) -> R {
        let (blind, mut condition) = (Blind::default(), self.condition.clone());
        rule(&mut Actor {
            setting: arena.setting(self.seat, &blind),
            condition: &mut condition,
            chance,
            log: &mut Silent,
        })
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        if !Rc::ptr_eq(&self.0, &source.0) {
            *self = source.clone();
        }
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        let label = |it: &Self| (it.0.hash, it.0.serial, it.seat);
        Rc::ptr_eq(&self.0, &other.0) || (label(self) == label(other) && self.condition == other.condition)
    }
}

impl<T> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.hash);
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = Facts<T>;

    fn deref(&self) -> &Facts<T> {
        &self.0
    }
}

impl<T> std::ops::Deref for Facts<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.facts
    }
}

pub(super) type Body = Shared<Form>;

pub(super) struct Form {
    pub kit: Kit,
    pub up: bool,
    pub lame: bool,
    /// How many arms they have lost the use of.
    pub lost_arms: usize,
    /// Their weapon arm, which is the first, is among them.
    pub lost_grip: bool,
    /// All their damage, wherever it is, and what that leaves of their hit points as a percentage.
    pub damage: i32,
    pub health: i32,
    /// The rounds until something falls due, if anything will within a fight.
    pub due_in: Option<u16>,
}

impl Body {
    pub fn of(
        arena: &Arena,
        seat: usize,
        mut condition: Condition,
        old: Option<&Kit>,
        chance: &mut impl Chance,
    ) -> Self {
        if arena.last {
            condition.cuts.clear();
        }
        let form = arena.look(seat, &condition, |me| {
            let damage = me.condition.wounds.iter().map(|wound| wound.damage).chain(me.condition.wasted).sum::<i32>();
            let due = me.next_due().map(|timer| timer.at).filter(|at| arena.is_near(*at));
            let lost_arms: SmallVec<[_; 2]> = me.useless().filter(|location| me.part(*location).holds).collect();
            Form {
                kit: Kit::of(arena, seat, me.condition, old, chance),
                up: me.status() == Status::Up,
                lame: me.is_lame(),
                lost_arms: lost_arms.len(),
                lost_grip: lost_arms.iter().any(|arm| me.weapon_arm() == Some(*arm)),
                health: if damage > 0 {
                    100 - (100 * i64::from(damage) / i64::from(me.max_hp().max(1))) as i32
                } else {
                    100
                },
                due_in: due.map(|at| ((at - arena.now).max(1) as u64).div_ceil(me.rules.units.round as u64) as u16),
                damage,
            }
        });
        Self::new(arena, seat, condition, form)
    }

    /// Does something to another, or to themselves, by the same rule as outside a fight; both bodies after it.
    pub fn join(
        &self,
        arena: &Arena,
        other: Option<&Self>,
        cue: &JointCue,
        chance: &mut impl Chance,
        log: &mut impl Log<Report>,
    ) -> (Self, Option<Self>) {
        let (blind, bodies) = (Blind::default(), [self, other.unwrap_or(self)]);
        let [mut own, mut theirs] = bodies.map(|body| body.condition.clone());
        let parts =
            [(arena.setting(self.seat, &blind), 0), (arena.setting(bodies[1].seat, &blind), other.is_some().into())];
        let log = &mut Seated(bodies.map(|body| body.seat), log);
        Troupe { parts: &parts, conditions: &mut [&mut own, &mut theirs], chance, log }.take(cue);
        let mut after = |body: &Self, condition| Self::of(arena, body.seat, condition, Some(&body.kit), chance);
        (after(self, own), other.map(|other| after(other, theirs)))
    }
}

/// A fight's log, as the parts of a troupe write in it.
struct Seated<'a, L>([usize; 2], &'a mut L);

impl<L: Log<Report>> Log<(usize, Note)> for Seated<'_, L> {
    fn note(&mut self, note: impl FnOnce() -> (usize, Note)) {
        self.1.note(|| {
            let (part, note) = note();
            Report::Note(Some(self.0[part]), Note { routine: true, ..note })
        });
    }
}

/// Makes a body of a condition; a sub-rule for the same reason as [`Equip`].
pub(super) struct Enter;

impl SubRule for Enter {
    type Rules = Arena;
    type Key = (u32, usize, Condition);
    type Outcome = Body;
    type Note = Note;

    fn run(
        arena: &Arena,
        (_, seat, condition): &Self::Key,
        _: &str,
        chance: &mut impl Chance,
        _: &mut impl Log<Note>,
    ) -> Body {
        Body::of(arena, *seat, condition.clone(), None, chance)
    }
}
