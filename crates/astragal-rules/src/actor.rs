//! Someone to whom rules are happening, with the dice and the log at hand.

use std::fmt::Display;

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Log};

use crate::amount::bounded;
use crate::calendar::{Span, Time};
use crate::clock::Due;
use crate::figure::Reason;
use crate::{Condition, Figure, Outcome, Seen, Setting, seen};

/// A line of the log, in the game's words. A rule gives it as a `String`, as a [`Seen`] if it has no figure, or as a pair
/// of them: the working, and what an onlooker sees of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub text: String,
    /// Left out of the summary of a long skip.
    pub routine: bool,
    /// For the game master alone.
    pub secret: bool,
    /// What the party is told in place of a text that knows a diagnosis or a hidden time.
    pub felt: Option<Seen>,
    /// What an onlooker sees. Where a foe has a part, the players hear this or nothing.
    pub seen: Option<Seen>,
    /// It was written by a rule for one character, which knew nobody else's figures.
    pub alone: bool,
}

impl Setting<'_> {
    pub(crate) fn ask<'p>(&self, purpose: &'p dyn Display) -> Ask<'p> {
        Ask { who: self.profile.sheet.name.as_str(), purpose }
    }

    pub(crate) fn after(&self, span: Span) -> Time {
        self.now + span.0
    }

    pub(crate) fn next_round(&self) -> Time {
        self.now + self.rules.units.round
    }
}

impl Note {
    pub fn news(text: String) -> Self {
        Self { text, routine: false, secret: false, felt: None, seen: None, alone: false }
    }

    /// A line that knows more than the one whom it is about.
    pub fn undiagnosed(text: String, felt: Seen) -> Self {
        Self { felt: Some(felt), ..Self::news(text) }
    }
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self::news(text)
    }
}

impl From<Seen> for Note {
    fn from(seen: Seen) -> Self {
        Self { seen: Some(seen.clone()), ..Self::undiagnosed(seen.to_string(), seen) }
    }
}

impl From<(String, Seen)> for Note {
    fn from((text, seen): (String, Seen)) -> Self {
        Self { seen: Some(seen), ..Self::news(text) }
    }
}

pub struct Actor<'a, C, L> {
    pub setting: Setting<'a>,
    pub condition: &'a mut Condition,
    pub chance: &'a mut C,
    pub log: &'a mut L,
}

impl<'a, C, L> std::ops::Deref for Actor<'a, C, L> {
    type Target = Setting<'a>;

    fn deref(&self) -> &Setting<'a> {
        &self.setting
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub fn figure(&self) -> Figure<'_> {
        Figure { setting: &self.setting, condition: self.condition }
    }

    /// Rolls damage, healing or the like, which is never less than nothing.
    pub(crate) fn points(&mut self, purpose: &dyn Display, dice: &Dice) -> i32 {
        bounded(self.chance.roll(self.ask(purpose), dice)).max(0)
    }

    fn write<N: Into<Note>>(&mut self, routine: bool, secret: bool, text: impl FnOnce(Figure) -> N) {
        let figure = Figure { setting: &self.setting, condition: self.condition };
        self.log.note(|| Note { routine, secret, alone: true, ..text(figure).into() });
    }

    /// Logs the everyday working of a rule.
    pub(crate) fn note<N: Into<Note>>(&mut self, text: impl FnOnce(Figure) -> N) {
        self.write(true, false, text);
    }

    /// Logs what the table should hear however long the skip.
    pub(crate) fn tell<N: Into<Note>>(&mut self, text: impl FnOnce(Figure) -> N) {
        self.write(false, false, text);
    }

    /// As [`Self::note`], for the game master alone.
    pub(crate) fn note_secretly(&mut self, text: impl FnOnce(Figure) -> String) {
        self.write(true, true, text);
    }

    /// As [`Self::tell`], for the game master alone.
    pub(crate) fn tell_secretly(&mut self, text: impl FnOnce(Figure) -> String) {
        self.write(false, true, text);
    }

    /// Gives up on a cue, saying why.
    pub(crate) fn decline<N: Into<Note>>(&mut self, outcome: Outcome, why: impl FnOnce(Figure) -> N) -> Outcome {
        self.tell(why);
        outcome
    }

    /// Draws the consequences that follow from any change.
    pub(crate) fn settle(&mut self) {
        self.heed_hooks();
        self.heed_shock();
        if let Some(reason) = self.figure().why_dead().filter(|_| !self.condition.dead) {
            self.die(&reason);
        }
    }

    /// As [`Self::settle`], for something that happens in the middle of a round.
    pub(crate) fn settle_blow(&mut self) {
        self.heed_hooks();
        self.heed_shock();
        let waits = self.rules.wounds.death_waits && self.routine.activity.bout && !self.condition.dead;
        match self.figure().why_dead() {
            Some(Reason { says, from: None }) if waits && says == self.rules.wounds.dead.says => {
                if !self.condition.awaits(|due| due == Due::Die) {
                    self.condition.schedule(self.next_round(), Due::Die);
                    self.tell(|me| format!("{me} will be dead at the end of the round."));
                }
            }
            _ => self.settle(),
        }
    }

    pub(crate) fn die(&mut self, reason: &dyn Display) {
        self.tell(|me| Note { text: format!("{me} is dead: {reason}."), ..seen!("{} is dead.", me).into() });
        // Only what a sheet shows, or would matter to someone brought back, is kept.
        self.condition.cancel(|due| !matches!(due, Due::Birthday | Due::Convalesce { .. }));
        let Condition { age, wounds, wasted, fatigue, marks, timers, .. } = std::mem::take(self.condition);
        *self.condition = Condition { dead: true, age, wounds, wasted, fatigue, marks, timers, ..Condition::default() };
    }
}
