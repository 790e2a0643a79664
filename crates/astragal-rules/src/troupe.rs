//! Several characters to whom one rule is happening, as when one treats or opposes another.

use astragal_dice::chance::{Chance, Log};

use crate::amount::Distance;
use crate::{Actor, Condition, Figure, Note, Outcome, Setting};

/// What an action asks the rules to do to several characters together. Each kind says which part is whose.
#[derive(Clone, Debug)]
pub enum JointCue {
    Care(crate::healing::JointCue),
    Check(crate::checks::JointCue),
    Load(crate::burden::JointCue),
    Magic(crate::magic::JointCue),
    /// The one part strikes an object.
    Smash(crate::combat::Smash),
}

impl JointCue {
    /// Whether a thing has left a sheet for it already, which only a refusal takes back.
    pub fn uses_a_thing(&self) -> bool {
        matches!(self, Self::Load(_) | Self::Magic(crate::magic::JointCue::Expel { into: Some(_) }))
            || matches!(self, Self::Magic(crate::magic::JointCue::Cast(casting)) if casting.ready_made)
    }

    /// The same in a fight: with its parts so far apart, unless the game master has said how far, and countered only
    /// by someone who has the action for it.
    pub fn placed(mut self, distance: Option<Distance>, can_counter: bool) -> Self {
        if let Self::Magic(crate::magic::JointCue::Cast(casting)) = &mut self {
            casting.distance = casting.distance.or(distance);
            casting.counter = casting.counter.filter(|_| can_counter);
        }
        self
    }
}

pub struct Troupe<'a, C, L> {
    /// For each part, its setting and which of `conditions` is theirs. One character may have two parts.
    pub parts: &'a [(Setting<'a>, usize)],
    pub conditions: &'a mut [&'a mut Condition],
    pub chance: &'a mut C,
    /// Each note comes with the part that it is about.
    pub log: &'a mut L,
}

/// A troupe's log, as one part writes in it.
pub struct Voice<'a, L>(usize, &'a mut L);

impl<L: Log<(usize, Note)>> Log<Note> for Voice<'_, L> {
    fn note(&mut self, note: impl FnOnce() -> Note) {
        self.1.note(|| (self.0, Note { alone: false, ..note() }));
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub fn figure(&self, part: usize) -> Figure<'_> {
        let (setting, condition) = &self.parts[part];
        Figure { setting, condition: self.conditions[*condition] }
    }

    /// Runs a rule for one part.
    pub(crate) fn with<T>(&mut self, part: usize, rule: impl FnOnce(&mut Actor<C, Voice<L>>) -> T) -> T {
        let (setting, condition) = self.parts[part];
        rule(&mut Actor {
            setting,
            condition: self.conditions[condition],
            chance: self.chance,
            log: &mut Voice(part, self.log),
        })
    }

    pub fn take(&mut self, cue: &JointCue) -> Outcome {
        let outcome = match cue {
            JointCue::Care(cue) => self.take_care(cue),
            JointCue::Check(cue) => self.take_check(cue),
            JointCue::Load(cue) => self.take_load(cue),
            JointCue::Magic(cue) => self.take_magic(cue),
            JointCue::Smash(smash) => self.with(0, |actor| actor.smash(smash)),
        };
        (0..self.parts.len()).for_each(|part| self.with(part, |actor| actor.settle_blow()));
        outcome
    }
}
