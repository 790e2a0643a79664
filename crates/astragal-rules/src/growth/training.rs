//! Training, practice and research: courses that fill with the working hours of a standing activity.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use serde::Deserialize;

use super::{Due, Trace};
use crate::amount::bounded;
use crate::calendar::{DAY, Hour, Span, Time};
use crate::clock::{self, Timer};
use crate::formula::{Formula, ratio, scope};
use crate::name::{counted, either, find};
use crate::rules::{Flaw, stray};
use crate::{Actor, Fault, Figure, Name, Note, Result, Rules, Sheet, Status, Table, ensure, fault};

scope!(OfScore, personal: false, "score");

/// Progress is counted in these parts of a second with a teacher, so that slower methods add to it exactly.
const PARTS: i64 = 12;

/// The most days in a course, which keeps its progress within a mark.
const LONGEST: i32 = 2000;

#[derive(Debug, Deserialize)]
pub struct Training {
    /// When each day's work begins, and how long it goes on.
    pub begins: Hour,
    pub daily: Span,
    pub skills: Syllabus,
    pub characteristics: Option<Syllabus>,
    /// The characteristics that can be trained, and how far, from those that the sheet was written with.
    #[serde(default)]
    pub limits: Table<Formula>,
    /// The days that it takes to open a professional skill at its base.
    pub new_skill: Option<i32>,
}

#[derive(Debug, Deserialize)]
pub struct Syllabus {
    /// With a teacher.
    pub days: Formula<OfScore>,
    pub gain: Dice,
}

/// How an activity goes about a course.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Method {
    /// How many times as long it takes as with a teacher.
    pub slower: Slower,
    /// A skill gains nothing by it unless an experience roll succeeds.
    #[serde(default)]
    pub uncertain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "i64")]
pub struct Slower(i64);

impl TryFrom<i64> for Slower {
    type Error = Fault;

    fn try_from(times: i64) -> Result<Self> {
        let sound = || (1..=PARTS).filter(|times| PARTS % times == 0);
        ensure!(sound().any(|it| it == times), "this must be {}", either(sound()));
        Ok(Self(times))
    }
}

/// What someone's next course in a score takes, and what it gives.
struct Course<'a> {
    days: i32,
    reward: Reward<'a>,
}

enum Reward<'a> {
    Skill(&'a Dice),
    Characteristic { gain: &'a Dice, room: i32 },
    NewSkill { rolls: i32 },
}

impl Training {
    /// The seconds of working hours from the start of the calendar to `time`.
    fn worked_by(&self, time: Time) -> i64 {
        let since = time - self.begins.0;
        since.div_euclid(DAY) * self.daily.0 + since.rem_euclid(DAY).min(self.daily.0)
    }

    /// The first moment by which so many have been worked.
    fn when_worked(&self, seconds: i64) -> Time {
        let last = seconds - 1;
        self.begins.0 + last.div_euclid(self.daily.0) * DAY + last.rem_euclid(self.daily.0) + 1
    }

    fn parts(&self, days: i32) -> i64 {
        i64::from(days) * self.daily.0 * PARTS
    }

    pub(super) fn flaw(&self, rules: &Rules) -> Option<Flaw> {
        let too_long = (self.daily.0 > DAY).then(|| ("improvement.training.daily".into(), "is more than a day".into()));
        too_long.or_else(|| stray("improvement.training.limits", &self.limits, &rules.characters.characteristics))
    }
}

impl Sheet {
    /// Finds a skill or a characteristic.
    pub fn score(&self, typed: &str, rules: &Rules) -> Result<Name> {
        let skills = self.skills.names().chain(rules.characters.skills.names()).map(|name| (name.as_str(), name));
        find("skill or characteristic", typed, rules.characteristic_spellings().chain(skills))
    }
}

impl<'a> Figure<'a> {
    /// Their next course in a score, or why there is none.
    fn course(self, training: &'a Training, score: Name) -> Result<Course<'a>> {
        let (rules, value) = (self.rules, self.attained(score));
        let days = |syllabus: &Syllabus| syllabus.days.given(&[ratio(value)]);
        let (days, reward) = if rules.characters.characteristics.get(score).is_some() {
            let rule = training.characteristics.as_ref().zip(training.limits.get(score));
            let (syllabus, limit) = rule.ok_or_else(|| fault!("it cannot be trained"))?;
            let limit = bounded(limit.exact(&[], |position| self.profile.characteristics[position]).round());
            ensure!(value < limit, "training takes it no further than {limit}");
            (days(syllabus), Reward::Characteristic { gain: &syllabus.gain, room: limit - value })
        } else if let Some(days) = training.new_skill.filter(|_| self.has_yet_to_learn(score)) {
            (days, Reward::NewSkill { rolls: rules.improvement.rolls.as_ref().map_or(0, |rolls| rolls.new_skill) })
        } else {
            ensure!(!rules.checks.passions.iter().any(|it| it.include(score)), "a passion cannot be trained");
            (days(&training.skills), Reward::Skill(&training.skills.gain))
        };
        Ok(Course { days: days.clamp(1, LONGEST), reward })
    }

    /// The days with a teacher that they have put into a course, and the days that it takes.
    pub fn progress(self, score: Name) -> Option<(f64, i32)> {
        let training = self.setting.rules.improvement.training.as_ref()?;
        let days = self.course(training, score).ok()?.days;
        Some((f64::from(self.trace(Trace::Studied(score))) / training.parts(1) as f64, days))
    }

    /// What their routine has them work at, if they are fit to.
    fn study(self) -> Option<(&'a Training, Name, Method)> {
        let (score, method) = self.routine.skill.zip(self.routine.activity.learns)?;
        let training = self.setting.rules.improvement.training.as_ref()?;
        (self.status() == Status::Up).then_some((training, score, method))
    }

    /// The experience rolls that a course costs, if they have too few.
    fn cannot_afford(self, course: &Course) -> Option<i32> {
        match course.reward {
            Reward::NewSkill { rolls } => (self.trace(Trace::Rolls) < rolls).then_some(rolls),
            _ => None,
        }
    }

    /// When their training will next bear fruit, under the present routine.
    pub(crate) fn growth_due(self) -> Option<Timer> {
        let (training, score, method) = self.study()?;
        let course = self.course(training, score).ok().filter(|course| self.cannot_afford(course).is_none())?;
        let parts = (training.parts(course.days) - i64::from(self.trace(Trace::Studied(score)))).max(0);
        let seconds = (parts * method.slower.0 + PARTS - 1) / PARTS;
        let at = training.when_worked(training.worked_by(self.now) + seconds).max(self.now);
        Some(Timer { at, due: clock::Due::Growth(Due::Course(score)) })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Time is about to pass, so the game master should hear of any work that will come to nothing.
    pub(crate) fn heed_growth(&mut self) {
        let me = self.figure();
        let Some((training, score, _)) = me.study() else { return };
        let why = match me.course(training, score).map(|course| me.cannot_afford(&course)) {
            Ok(None) => return,
            Ok(Some(rolls)) => format!("opening it takes {}", counted(rolls, "experience roll")),
            Err(fault) => fault.message,
        };
        self.note(|me| format!("{me} cannot gain in {score}: {why}."));
    }

    /// Time passes under the present routine.
    pub(crate) fn grow_until(&mut self, to: Time) {
        let me = self.figure();
        let Some((training, score, method)) = me.study() else { return };
        let Ok(course) = me.course(training, score) else { return };
        let worked = (training.worked_by(to) - training.worked_by(me.now)) * (PARTS / method.slower.0);
        let parts = (i64::from(me.trace(Trace::Studied(score))) + worked).min(training.parts(course.days));
        self.set_trace(Trace::Studied(score), parts as i32);
    }

    pub(crate) fn meet_growth(&mut self, Due::Course(score): Due) {
        let (setting, before) = (self.setting, self.condition.clone());
        let me = Figure { setting: &setting, condition: &before };
        let Some((training, _, method)) = me.study() else { return };
        let Ok(course) = me.course(training, score) else { return };
        self.set_trace(Trace::Studied(score), 0);
        let gain = match course.reward {
            Reward::Skill(_) if method.uncertain && !self.face_trial(score, &setting.rules.improvement.experience) => 0,
            Reward::Skill(gain) => self.roll_gain(score, gain),
            Reward::Characteristic { gain, room } => self.roll_gain(score, gain).min(room),
            Reward::NewSkill { rolls } => {
                self.spend_rolls(rolls);
                me.at_ease(|me| me.rules.listing(score).map_or(0, |(_, row)| row.base.of(me, &[])))
            }
        };
        let days = i64::from(course.days) * method.slower.0;
        let doing = setting.routine.activity.says;
        self.improve_by(score, gain, &format_args!("{days} day{} of {doing}", if days == 1 { "" } else { "s" }));
    }
}
