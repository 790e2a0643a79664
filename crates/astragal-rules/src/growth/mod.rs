//! Improvement: by experience at the end of an evening's play, and by training as time passes.

mod experience;
mod training;

use std::fmt::Display;

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::experience::{Earning, Power, Rolls, Trial};
pub use self::training::{Method, Prospect, Training};
use crate::checks::Stirring;
use crate::condition::Mark;
use crate::rules::Flaw;
use crate::{Actor, Condition, Figure, Name, Note, Outcome, Rules};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Improvement {
    /// Whether those outside the party learn from what they roll.
    pub npcs: bool,
    /// The experience roll for a skill.
    pub experience: Trial,
    /// Experience checks: a success with a skill earns an experience roll for it.
    pub checks: Option<Earning>,
    /// Experience rolls that the game master awards, to be spent on any skill.
    pub rolls: Option<Rolls>,
    /// A characteristic that grows by overcoming another's.
    pub power: Option<Power>,
    /// Courses of training, practice and research.
    pub training: Option<Training>,
}

impl Improvement {
    pub(crate) fn flaw(&self, rules: &Rules) -> Option<Flaw> {
        None.or_else(|| rules.checks.stray_skill(rules)).or_else(|| self.training.as_ref()?.flaw(rules))
    }
}

#[derive(Clone, Debug)]
pub enum Cue {
    /// Marks a score for an experience roll, or rubs the mark out.
    Tick {
        score: Name,
        on: bool,
    },
    /// Makes the experience roll for a score, or for all that are marked.
    Improve {
        score: Option<Name>,
        flat: bool,
    },
    /// So many experience rolls more, or fewer.
    Award(i32),
    /// The evening's play is over. Those who share in its experience are awarded so many rolls, where there are any.
    Adjourn {
        rolls: Option<i32>,
        flat: bool,
    },
    Passion(Name, Stirring),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Due {
    /// A course of training ends. It comes from the time put in, and is never stored.
    Course(Name),
    /// A teacher wants the fee for a course that has begun. It is never stored either.
    Fee(Name),
    /// They have reflected on an experience check for long enough.
    Reflection(Name),
}

impl Display for Due {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Course(score) => write!(f, "finishes a course in {score}"),
            Self::Reflection(score) => write!(f, "can roll for experience in {score}"),
            Self::Fee(score) => write!(f, "pays for a course in {score}"),
        }
    }
}

/// Something lasting, which a condition counts in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trace {
    /// A score that is marked for an experience roll.
    Ticked(Name),
    Fumbled(Name),
    /// A skill on which an experience roll has been spent since play was last adjourned.
    Raised(Name),
    /// Experience rolls in hand.
    Rolls,
    /// The time put into a course.
    Studied(Name),
    /// What has been paid for that course, in the smallest coin.
    Paid(Name),
    /// A course that waits until they can pay for it.
    Barred(Name),
}

impl Figure<'_> {
    /// The scores that bear one kind of trace, in the order of their names.
    pub fn traced(self, kind: fn(Name) -> Trace) -> Vec<Name> {
        let score = |(mark, _): &(Mark, i32)| match *mark {
            Mark::Growth(trace @ (Trace::Ticked(it) | Trace::Fumbled(it) | Trace::Studied(it))) => {
                (trace == kind(it)).then_some(it)
            }
            _ => None,
        };
        self.condition.marks.iter().filter_map(score).collect()
    }

    pub fn trace(self, trace: Trace) -> i32 {
        self.condition.mark(Mark::Growth(trace))
    }

    /// Looks at them free of fatigue, sickness and passing effects, none of which bears on what they can learn.
    fn at_ease<T>(self, look: impl FnOnce(Figure) -> T) -> T {
        let lasting = self.condition.marks.iter().filter(|(mark, _)| matches!(mark, Mark::Gained(_) | Mark::Lost(_)));
        let condition = Condition { marks: lasting.copied().collect(), ..Condition::default() };
        look(Figure { setting: self.setting, condition: &condition })
    }

    /// A characteristic or a skill, with only its lasting changes.
    fn attained(self, score: Name) -> i32 {
        match self.rules.characters.characteristics.get(score) {
            Some(_) => self.lasting(score),
            None => self.at_ease(|me| me.learnt(score)),
        }
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn take_growth(&mut self, cue: &Cue) -> Outcome {
        match *cue {
            Cue::Tick { score, on } => self.tick(score, on),
            Cue::Improve { score, flat } => self.improve(score, flat),
            Cue::Award(rolls) => self.award(rolls),
            Cue::Adjourn { rolls, flat } => self.adjourn(rolls, flat),
            Cue::Passion(passion, ref stirring) => self.stir(passion, stirring),
        }
    }

    fn set_trace(&mut self, trace: Trace, points: i32) {
        self.condition.set_mark(Mark::Growth(trace), points);
    }

    /// Drops all that was under way for a skill that has left their sheet.
    pub(crate) fn forget_lessons(&mut self, skill: Name) {
        for kind in [Trace::Ticked, Trace::Fumbled, Trace::Raised, Trace::Studied, Trace::Paid, Trace::Barred] {
            self.set_trace(kind(skill), 0);
        }
    }

    /// Changes a score for good, though never to less than nothing.
    pub(crate) fn improve_by(&mut self, score: Name, points: i32, cause: &dyn Display) {
        let was = self.figure().attained(score);
        let is = crate::amount::bounded(i64::from(was) + i64::from(points)).max(0);
        self.condition.add_mark(Mark::Gained(score), is - was);
        self.tell(|me| match is - was {
            0 => format!("{me}'s {score} stays at {was} after {cause}."),
            change => format!("{me}'s {score} goes from {was} to {is} ({change:+}) by {cause}."),
        });
    }
}
