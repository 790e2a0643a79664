//! Winning classes back: by rest and sleep, or by the mere passing of time.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Cure;
use crate::calendar::{HOUR, NEVER, Span, Time};
use crate::clock::Due;
use crate::formula::ratio;
use crate::{Actor, Figure, Note};

/// How long a class takes to come back, whatever they are doing, once its cause has stopped.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Returns {
    /// The time that a class takes to come back once bleeding has stopped.
    blood: Span,
    /// The time that a class takes to come back once there is air again.
    air: Span,
}

impl Figure<'_> {
    /// The stretches of time from now that bring recovery: each one's start, end, and the seconds that a class takes.
    fn restful_spells(self) -> impl Iterator<Item = (Time, Time, i64)> {
        let (rest, sleep) = (self.needs(Cure::Rest), self.needs(Cure::Sleep));
        let spell = move |from| (from, self.sleep_at(from));
        let first = (rest || sleep).then(|| spell(self.now));
        let spells = std::iter::successors(first, move |&(_, (_, until))| (until < NEVER).then(|| spell(until)));
        spells.filter_map(move |(from, (asleep, until))| {
            let hours = match asleep {
                true => &self.rules.fatigue.hours_of_sleep,
                false => Some(&self.rules.fatigue.hours_of_rest).filter(|_| rest && self.routine.activity.restful)?,
            };
            let period = ratio(self.fatigue().1.period.map_or(HOUR, |period| period.0)) / ratio(HOUR);
            let hours = hours.exact(&[period], |position| self.characteristic(position));
            Some((from, until, (hours * ratio(HOUR)).ceil().clamp(1, self.rules.units.year)))
        })
    }

    pub(crate) fn recovery_due(self) -> Option<Time> {
        let mut rested = self.condition.rested;
        if rested.is_full() {
            return Some(self.now);
        }
        self.restful_spells().find_map(|(from, until, class)| {
            let due = from + rested.left(class);
            rested.fill(until.min(due) - from, class);
            (due <= until).then_some(due)
        })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn refresh(&mut self, classes: u8) {
        if self.regain(classes, |lost| lost.cure == Cure::Time) {
            self.tell(|me| format!("{me}'s fatigue wears off. Now {}.", me.class()));
        }
    }

    pub(crate) fn recover_until(&mut self, to: Time) {
        let mut rested = self.condition.rested;
        for (from, until, class) in self.figure().restful_spells().take_while(|(from, ..)| *from < to) {
            rested.fill(until.min(to) - from, class);
        }
        self.condition.rested = rested;
    }

    pub(crate) fn recover(&mut self) {
        self.condition.rested.empty();
        if let Some(multiple) = &self.rules.fatigue.recovery_roll {
            let target = self.figure().multiple(multiple, &[ratio(self.figure().classes_lost() as i64)]);
            let roll = self.attempt(&"recovery from fatigue", target.chance());
            self.note(|me| format!("{me}, recovery from fatigue ({target}): {roll}."));
            if !roll.made {
                return;
            }
        }
        // Waking rest may have filled the meter, so what rest can cure goes first.
        if self.regain(1, |lost| lost.cure == Cure::Rest) || self.regain(1, |lost| lost.cure == Cure::Sleep) {
            self.note(|me| {
                let how = if me.sleep_at(me.now - 1).0 { "slept" } else { "rested" };
                format!("{me} has {how}. Now {}.", me.class())
            });
        }
    }

    /// Starts classes returning whose cause has stopped, and holds back those whose cause has begun again.
    pub(crate) fn heed_returns(&mut self) {
        let Returns { blood, air } = self.rules.fatigue.returns;
        for (cure, every) in [(Cure::Blood, blood), (Cure::Air, air)] {
            let me = self.figure();
            let goes_on = || match cure {
                Cure::Blood => me.condition.awaits(|due| due == Due::Ooze) || me.is_paying(|symptom| symptom.bleeds),
                _ => me.lacks_air().is_some() || me.is_paying(|symptom| symptom.suffocates),
            };
            let returns = me.needs(cure) && !goes_on();
            self.condition.keep(returns, self.after(every), Due::Return(cure));
        }
    }

    pub(crate) fn have_returned(&mut self, cure: Cure) {
        if self.regain(1, |lost| lost.cure == cure) {
            let what = if cure == Cure::Blood { "makes up lost blood" } else { "gets some breath back" };
            self.note(|me| format!("{me} {what}. Now {}.", me.class()));
        }
    }
}
