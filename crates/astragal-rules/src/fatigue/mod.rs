//! The fatigue ladder: losing classes, keeping them by cause, and winning them back.

mod causes;
mod recovery;

use std::fmt::{self, Display};

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::causes::{Cause, Cure, Cures, Lost};
use self::recovery::Returns;
use crate::calendar::{Span, Time};
use crate::checks::{Handicap, Multiple, Target};
use crate::clock::Due;
use crate::combat::Harm;
use crate::exertion::Exertion;
use crate::formula::{Formula, ratio, scope};
use crate::name::listed;
use crate::rules::Flaw;
use crate::{Actor, DONE, Figure, Name, Note, Outcome, Table};

scope!(Laden, personal: true, "ENC", "mounted");
scope!(OfPeriod, personal: true, "period");
scope!(OfLevels, personal: true, "levels");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fatigue {
    /// The levels of fatigue, from fresh to worst; each class that is lost is a step down.
    pub levels: Table<Level>,
    /// The Fatigue Roll, which avoids losing a class; `mounted` is 1 for a rider.
    pub roll: Multiple<Laden>,
    /// The most ENC that anyone can fight under.
    pub full_load: Formula,
    /// A level's `add` also counts against someone when a poison tries to overcome them.
    pub weakens_resistance: bool,
    /// The hours of sleep that win back a class; `period` is the hours that the present level gives.
    pub hours_of_sleep: Formula<OfPeriod>,
    /// The hours of waking rest that win back a class; `period` is the hours that the present level gives.
    pub hours_of_rest: Formula<OfPeriod>,
    /// A roll without which those hours win nothing back; `levels` is how many have been lost.
    pub recovery_roll: Option<Multiple<OfLevels>>,
    /// How long a class takes to come back by itself, once its cause has stopped.
    pub returns: Returns,
    /// What wins back the classes that are lost to each cause.
    pub cures: Cures,
    /// Fatigue from armour, and from fighting and other all-out effort.
    pub exertion: Exertion,
    /// Fatigue from wounds that go untended.
    pub bleeding: Bleeding,
}

impl Fatigue {
    pub(crate) fn flaw(&self) -> Option<Flaw> {
        for (key, hours) in [("hours_of_sleep", &self.hours_of_sleep), ("hours_of_rest", &self.hours_of_rest)] {
            if hours.constant().is_some_and(|hours| hours <= ratio(0)) {
                return Some((format!("fatigue.{key}"), "must be more than 0".to_owned()));
            }
        }
        let mut steps = self.levels.iter().zip(self.levels.iter().skip(1));
        let ((last, _), (next, _)) = steps.find(|((_, last), (_, next))| last.down && !next.down)?;
        Some((
            format!("fatigue.levels.{next}"),
            format!("is a new level past {last}; spell an old one, or place it with after = \"NAME\""),
        ))
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Level {
    /// Added to the die of every percentile roll at this level, so that more is worse.
    pub add: i32,
    /// Added to every skill at this level.
    pub skills: i32,
    /// The only skills that the level's `skills` is added to.
    pub only: Option<crate::burden::Group>,
    /// The grade of difficulty of every skill at this level.
    pub grade: Option<crate::checks::GradeName>,
    /// Added to initiative in a fight at this level.
    pub initiative: i32,
    /// Added to the actions in a round at this level.
    pub action_points: i32,
    /// What is left of movement in a fight, which is `distance`; with none left, they cannot march either.
    pub movement: Option<Formula<crate::travel::OfDistance>>,
    /// What the time to recover from this level is reckoned by; an hour, if left out.
    pub period: Option<Span>,
    /// Someone at this level cannot act.
    pub down: bool,
    /// Someone at this level dies.
    pub dead: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Bleeding {
    /// Every wound to a location tires, and not just those that the game master says are bleeding.
    pub always: bool,
    /// The time between classes lost to bleeding.
    pub every: Span,
    /// A Fatigue Roll can avoid each class lost to bleeding.
    pub roll: bool,
}

/// Fatigue at the game master's word.
#[derive(Clone, Debug)]
pub struct Tiring {
    pub cause: Cause,
    pub cure: Cure,
    pub classes: u8,
    /// Each class gets a Fatigue Roll to avoid it.
    pub roll: bool,
    /// What they roll in place of the usual.
    pub skill: Option<Name>,
    /// When they come back, for [`Cure::Time`].
    pub until: Time,
}

/// A class with its penalty: "Winded (+3)".
pub struct Class<'a>(pub Name, pub &'a Level);

impl Display for Class<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Level { add, skills, ref only, grade, down, .. } = *self.1;
        let which = only.as_ref().map(|only| format!("{} ", only.says)).unwrap_or_default();
        let penalties = [
            (add != 0).then(|| format!("{add:+}")),
            (skills != 0).then(|| format!("{which}skills {skills:+}")),
            grade.map(|grade| format!("skills {}", grade.0)),
        ];
        match penalties.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            penalties if down || penalties.is_empty() => write!(f, "{}", self.0),
            penalties => write!(f, "{} ({penalties})", self.0),
        }
    }
}

impl<'a> Figure<'a> {
    pub fn classes_lost(self) -> usize {
        self.condition.fatigue.iter().map(|lost| usize::from(lost.classes)).sum()
    }

    pub fn fatigue(self) -> (Name, &'a Level) {
        self.rules.fatigue.levels.nth(self.classes_lost())
    }

    pub fn class(self) -> Class<'a> {
        let (name, level) = self.fatigue();
        Class(name, level)
    }

    /// "2 from travel and 1 from thirst"
    pub fn fatigue_by_cause(self) -> String {
        listed(self.condition.fatigue.iter().map(|lost| match lost.cause {
            Cause::Other => format!("{} imposed", lost.classes),
            cause => format!("{} from {}", lost.classes, cause.word()),
        }))
    }

    /// What fatigue alone does to their rolls.
    pub(crate) fn weariness(self) -> Handicap {
        let (class, level) = self.fatigue();
        Handicap { add: level.add, class, ceiling: None }
    }

    pub fn fatigue_roll(self) -> Target {
        self.multiple(&self.rules.fatigue.roll, &[self.burden().enc, ratio(self.routine.mounted)])
    }

    pub fn is_overloaded(self) -> bool {
        self.burden().enc > ratio(self.rules.fatigue.full_load.of(self, &[]))
    }

    pub(crate) fn needs(self, cure: Cure) -> bool {
        self.condition.fatigue.iter().any(|lost| lost.cure == cure)
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Loses a class, unless there is none left to lose.
    pub(crate) fn lose_class(&mut self, cause: Cause, cure: Cure) -> bool {
        let me = self.figure();
        if me.classes_lost() + 1 >= me.rules.fatigue.levels.len() || me.is_spared(Harm::Fatigue) {
            return false;
        }
        let fatigue = &mut self.condition.fatigue;
        match fatigue.binary_search_by_key(&(cause, cure), |lost| (lost.cause, lost.cure)) {
            Ok(at) => fatigue[at].classes += 1,
            Err(at) => fatigue.insert(at, Lost { cause, cure, classes: 1 }),
        }
        true
    }

    /// Wins back up to `most` classes of the kinds that `which` picks; whether there were any.
    pub(crate) fn regain(&mut self, most: u8, which: impl Fn(&Lost) -> bool) -> bool {
        let mut left = most;
        self.condition.fatigue.retain(|lost| {
            let back = if which(lost) { lost.classes.min(left) } else { 0 };
            left -= back;
            lost.classes -= back;
            lost.classes > 0
        });
        if !self.figure().needs(Cure::Rest) && !self.figure().needs(Cure::Sleep) {
            self.condition.rested.empty();
        }
        if !self.figure().needs(Cure::Breather) {
            self.condition.breather.empty();
        }
        left < most
    }

    /// Makes a Fatigue Roll, and loses a class on a miss. `why` opens the line in the log.
    pub(crate) fn roll_fatigue(&mut self, cause: Cause, why: &dyn Display) -> bool {
        self.roll_against(self.figure().fatigue_roll(), cause, self.rules.fatigue.cures.of(cause), why)
    }

    pub(crate) fn roll_against(&mut self, target: Target, cause: Cause, cure: Cure, why: &dyn Display) -> bool {
        if self.figure().is_spared(Harm::Fatigue) || self.rules.fatigue.levels.len() == 1 {
            return true;
        }
        let roll = self.attempt(&format_args!("Fatigue Roll ({})", cause.word()), target.chance());
        let lost = !roll.made && self.lose_class(cause, cure);
        self.note(|me| {
            let mounted = if me.routine.mounted { ", mounted" } else { "" };
            let now = if lost { format!(" Now {}.", me.class()) } else { String::new() };
            let (called, load) = (me.rules.load.called, me.burden().weight.load);
            format!("{why}: {me}, Fatigue Roll ({target}; {called} {load}{mounted}): {roll}.{now}")
        });
        roll.made
    }

    pub(crate) fn tire(&mut self, &Tiring { cause, cure, classes, roll, skill, until }: &Tiring) -> Outcome {
        let before = self.figure().classes_lost();
        for _ in 0..classes {
            let target = |me: Figure| skill.map_or_else(|| me.fatigue_roll(), |skill| me.target(skill, 1));
            match roll {
                true => {
                    self.roll_against(target(self.figure()), cause, cure, &format_args!("Fatigue ({})", cause.word()))
                }
                false => self.lose_class(cause, cure),
            };
        }
        let classes = (self.figure().classes_lost() - before) as u8;
        if cure == Cure::Time && classes > 0 {
            self.condition.schedule(until, Due::Refresh { classes });
        }
        if !roll {
            self.tell(|me| format!("{me} is now {}: {}.", me.class(), me.fatigue_by_cause()));
        }
        DONE
    }

    /// They lose blood, and classes with it, until they are tended.
    pub(crate) fn start_blood_loss(&mut self) {
        if !self.condition.dead && !self.condition.awaits(|due| due == Due::Ooze) {
            self.condition.schedule(self.after(self.rules.fatigue.bleeding.every), Due::Ooze);
            self.tell(|me| format!("{me} is losing blood, and will weaken until tended."));
        }
    }

    pub(crate) fn ooze(&mut self) {
        let bleeding = &self.rules.fatigue.bleeding;
        match bleeding.roll {
            true => drop(self.roll_fatigue(Cause::Bleeding, &"Untended wounds")),
            false => self.weaken(Cause::Bleeding, 1, &"loss of blood"),
        }
        self.condition.schedule(self.after(bleeding.every), Due::Ooze);
    }

    /// Loses classes with no roll to avoid it.
    pub(crate) fn weaken(&mut self, cause: Cause, classes: i32, why: &dyn Display) {
        let cure = self.rules.fatigue.cures.of(cause);
        if (0..classes).take_while(|_| self.lose_class(cause, cure)).count() > 0 {
            self.note(|me| format!("{me} weakens from {why}. Now {}.", me.class()));
        }
    }
}
