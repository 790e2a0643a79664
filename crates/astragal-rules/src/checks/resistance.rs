//! The resistance table.

use astragal_dice::chance::{Chance, Log};

use super::Checks;
use crate::formula::{ratio, scope};
use crate::{Actor, Figure, Name, Note, Outcome, Troupe, seen};

scope!(Opposed, personal: false, "active", "passive");

/// Their characteristic or attribute against a passive figure.
#[derive(Clone, Debug)]
pub struct Contest {
    pub of: Name,
    pub against: i32,
    /// It takes effort, so they must be up.
    pub strives: bool,
}

impl Checks {
    /// The chance that `active` overcomes `passive`.
    pub fn overcomes(&self, active: i32, passive: i32) -> i32 {
        self.resistance.given(&[ratio(active), ratio(passive)])
    }
}

impl Figure<'_> {
    /// A score, or what is left of an attribute.
    fn might(self, name: Name) -> i32 {
        if self.rules.characters.attributes.get(name).is_some() { self.left(name) } else { self.score(name) }
    }
}

fn outcome(made: bool) -> Outcome {
    if made { "success" } else { "failure" }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn contest(&mut self, &Contest { of, against, strives }: &Contest) -> Outcome {
        strives.then(|| self.unable()).flatten().unwrap_or_else(|| outcome(self.pit(of, against, &"")))
    }

    fn pit(&mut self, of: Name, against: i32, whose: &dyn std::fmt::Display) -> bool {
        let score = self.figure().might(of);
        let chance = self.rules.checks.overcomes(score, against);
        let roll = self.attempt(&format_args!("{of} against {whose}{against}"), chance);
        self.tell(|me| {
            (
                format!("{me}, {of} {score} against {whose}{against} ({chance}%): {roll}."),
                seen!("{}, {}: {}.", me, of, outcome(roll.made)),
            )
        });
        roll.made
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(super) fn match_scores(&mut self, active: Name, passive: Name) -> Outcome {
        let foe = self.figure(0);
        let (name, against, lives) = (foe.profile.sheet.name, foe.might(passive), !foe.condition.dead);
        self.with(1, |actor| {
            actor.unable().unwrap_or_else(|| {
                let made = actor.pit(active, against, &format_args!("{name}'s {passive} "));
                let is_power = |score| actor.rules.improvement.power.as_ref().is_some_and(|it| it.is_tried_by(score));
                if made && lives && is_power(active) && is_power(passive) {
                    actor.learn_from_overcoming();
                }
                outcome(made)
            })
        })
    }
}
