//! The fatigue ladder: losing classes, keeping them by cause, and winning them back.

use std::fmt::{self, Display};

use astragal_dice::chance::{Chance, Log};
use serde::{Deserialize, Serialize};

use crate::calendar::{HOUR, NEVER, Span, Time};
use crate::checks::{Handicap, Multiple, Target};
use crate::clock::Due;
use crate::exertion::Exertion;
use crate::formula::{Formula, ratio, scope};
use crate::name::listed;
use crate::rules::Flaw;
use crate::{Actor, DONE, Figure, Name, Note, Outcome, Table};

scope!(Laden, personal: true, "ENC", "mounted");

#[derive(Debug, Deserialize)]
pub struct Fatigue {
    /// From fresh to worst.
    pub levels: Table<Level>,
    pub roll: Multiple<Laden>,
    /// The most ENC that anyone can fight under.
    pub full_load: Formula,
    /// Whether the add also counts against them when a poison tries to overcome them.
    pub weakens_resistance: bool,
    pub hours_of_sleep: Formula,
    pub hours_of_rest: Formula,
    pub cures: Cures,
    pub exertion: Exertion,
    pub bleeding: Bleeding,
}

impl Fatigue {
    pub(crate) fn flaw(&self) -> Option<Flaw> {
        let mut steps = self.levels.iter().zip(self.levels.iter().skip(1));
        let ((last, _), (next, _)) = steps.find(|((_, last), (_, next))| last.down && !next.down)?;
        Some((
            format!("fatigue.levels.{next}"),
            format!("is a new level past {last}; spell an old one, or place it with after = \"NAME\""),
        ))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Level {
    /// Added to every percentile roll.
    pub add: i32,
    /// Added to every skill.
    pub skills: i32,
    /// The one category of skills that `skills` is for.
    pub only: Option<crate::characters::CategoryName>,
    /// The grade of every skill.
    pub grade: Option<crate::checks::GradeName>,
    /// These three tell in a fight.
    pub initiative: i32,
    pub action_points: i32,
    pub movement: Option<Formula<crate::travel::OfDistance>>,
    pub down: bool,
    pub dead: bool,
}

#[derive(Debug, Deserialize)]
pub struct Bleeding {
    /// Whether every wound calls for the rolls, and not just those that the game master says are bleeding.
    pub always: bool,
    pub every: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Travel,
    Armour,
    Exposure,
    Bleeding,
    Sleep,
    Hunger,
    Thirst,
    Exertion,
    Illness,
    Other,
}

impl Cause {
    pub const ALL: [(&str, Self); 10] = [
        ("travel", Self::Travel),
        ("armour", Self::Armour),
        ("exposure", Self::Exposure),
        ("bleeding", Self::Bleeding),
        ("lack of sleep", Self::Sleep),
        ("hunger", Self::Hunger),
        ("thirst", Self::Thirst),
        ("exertion", Self::Exertion),
        ("illness", Self::Illness),
        ("other", Self::Other),
    ];

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cure {
    /// Rest or sleep.
    Rest,
    Sleep,
    Food,
    Water,
    Breather,
    /// A stated time.
    Time,
    /// The end of a disease.
    Convalescence,
    /// Only the game master's word.
    Nothing,
}

impl Cure {
    /// Those that the game master can name.
    pub const STATED: [(&str, Self); 6] = [
        ("rest", Self::Rest),
        ("sleep", Self::Sleep),
        ("food", Self::Food),
        ("water", Self::Water),
        ("breather", Self::Breather),
        ("cured", Self::Nothing),
    ];
}

#[derive(Debug, Deserialize)]
pub struct Cures {
    travel: Cure,
    armour: Cure,
    exposure: Cure,
    bleeding: Cure,
    sleep: Cure,
    hunger: Cure,
    thirst: Cure,
    exertion: Cure,
    illness: Cure,
    other: Cure,
}

impl Cures {
    pub fn of(&self, cause: Cause) -> Cure {
        let Self { travel, armour, exposure, bleeding, sleep, hunger, thirst, exertion, illness, other } = *self;
        [travel, armour, exposure, bleeding, sleep, hunger, thirst, exertion, illness, other][cause as usize]
    }
}

/// Classes lost to one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lost {
    pub cause: Cause,
    pub cure: Cure,
    pub classes: u8,
}

/// Fatigue at the game master's word.
#[derive(Clone, Debug)]
pub struct Tiring {
    pub cause: Cause,
    pub cure: Cure,
    pub classes: u8,
    /// Each class gets a Fatigue Roll to avoid it.
    pub roll: bool,
    /// When they come back, for [`Cure::Time`].
    pub until: Time,
}

/// A class with its penalty: "Winded (+3)".
pub struct Class<'a>(pub Name, pub &'a Level);

impl Display for Class<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self.1 {
            Level { add: 0, skills: 0, .. } | Level { down: true, .. } => write!(f, "{}", self.0),
            Level { add: 0, skills, .. } => write!(f, "{} (skills {skills:+})", self.0),
            Level { add, skills: 0, .. } => write!(f, "{} ({add:+})", self.0),
            Level { add, skills, .. } => write!(f, "{} ({add:+}, skills {skills:+})", self.0),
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

    pub fn handicap(self) -> Handicap {
        let (class, level) = self.fatigue();
        Handicap { add: level.add, class }
    }

    pub fn fatigue_roll(self) -> Target {
        self.multiple(&self.rules.fatigue.roll, &[self.profile.enc, ratio(self.routine.mounted)])
    }

    pub fn is_overloaded(self) -> bool {
        self.profile.enc > ratio(self.rules.fatigue.full_load.of(self, &[]))
    }

    pub(crate) fn needs(self, cure: Cure) -> bool {
        self.condition.fatigue.iter().any(|lost| lost.cure == cure)
    }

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
            let hours = hours.exact(&[], |position| self.characteristic(position));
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
    /// Loses a class, unless there is none left to lose.
    pub(crate) fn lose_class(&mut self, cause: Cause, cure: Cure) -> bool {
        if self.figure().classes_lost() + 1 >= self.rules.fatigue.levels.len() {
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
        self.roll_against(cause, self.rules.fatigue.cures.of(cause), why)
    }

    fn roll_against(&mut self, cause: Cause, cure: Cure, why: &dyn Display) -> bool {
        let target = self.figure().fatigue_roll();
        let roll = self.attempt(&format_args!("Fatigue Roll ({})", cause.word()), target.chance());
        let lost = !roll.made && self.lose_class(cause, cure);
        self.note(|me| {
            let mounted = if me.routine.mounted { ", mounted" } else { "" };
            let now = if lost { format!(" Now {}.", me.class()) } else { String::new() };
            format!("{why}: {me}, Fatigue Roll ({target}; ENC {}{mounted}): {roll}.{now}", me.profile.enc)
        });
        roll.made
    }

    pub(crate) fn tire(&mut self, &Tiring { cause, cure, classes, roll, until }: &Tiring) -> Outcome {
        let before = self.figure().classes_lost();
        for _ in 0..classes {
            match roll {
                true => self.roll_against(cause, cure, &format_args!("Fatigue ({})", cause.word())),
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
        // Waking rest may have filled the meter, so what rest can cure goes first.
        if self.regain(1, |lost| lost.cure == Cure::Rest) || self.regain(1, |lost| lost.cure == Cure::Sleep) {
            self.note(|me| {
                let how = if me.sleep_at(me.now - 1).0 { "slept" } else { "rested" };
                format!("{me} has {how}. Now {}.", me.class())
            });
        }
    }

    pub(crate) fn ooze(&mut self) {
        self.roll_fatigue(Cause::Bleeding, &"Untended wounds");
        self.condition.schedule(self.after(self.rules.fatigue.bleeding.every), Due::Ooze);
    }
}
