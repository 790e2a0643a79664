//! Improvement.

use astragal_dice::chance::{Chance, Log};
use serde::{Deserialize, Serialize};

use crate::calendar::Time;
use crate::clock::Timer;
use crate::rules::Flaw;
use crate::{Actor, Figure, Name, Note, Outcome, Rules, Troupe};

#[derive(Clone, Debug)]
pub enum Cue {}

#[derive(Clone, Debug)]
pub enum JointCue {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Due {}

impl std::fmt::Display for Due {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {}
    }
}

/// Something lasting, which a condition counts in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trace {}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn take_growth(&mut self, cue: &Cue) -> Outcome {
        match *cue {}
    }

    pub(crate) fn meet_growth(&mut self, due: Due) {
        match due {}
    }

    /// Time is about to pass.
    pub(crate) fn heed_growth(&mut self) {}

    /// Time passes under the present routine.
    pub(crate) fn grow_until(&mut self, _to: Time) {}

    /// They have rolled a skill in earnest, and come to this level.
    pub(crate) fn learn_from(&mut self, _skill: Name, _level: Name) {}
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(crate) fn take_growth(&mut self, cue: &JointCue) -> Outcome {
        match *cue {}
    }
}

#[derive(Debug, Deserialize)]
pub struct Improvement {}

impl Improvement {
    pub(crate) fn flaw(&self, _: &Rules) -> Option<Flaw> {
        None
    }
}

impl Figure<'_> {
    /// When their training will next bear fruit, under the present routine.
    pub(crate) fn growth_due(self) -> Option<Timer> {
        None
    }
}
