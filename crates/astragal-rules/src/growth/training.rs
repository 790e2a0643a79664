//! Training, practice and research: courses that fill with the working hours of a standing activity.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Due, Trace};
use crate::amount::bounded;
use crate::calendar::{DAY, Hour, Span, Time};
use crate::clock::{self, Timer};
use crate::condition::Mark;
use crate::economy;
use crate::formula::{Formula, ratio, scope};
use crate::name::{counted, either, find};
use crate::rules::{Flaw, stray};
use crate::{Actor, Fault, Figure, Name, Note, Result, Rules, Sheet, Status, Table, ensure, fault};

scope!(OfScore, personal: false, "score");

/// Progress is counted in these parts of a second with a teacher, so that slower methods add to it exactly.
const PARTS: i64 = 12;

/// The most days in a course, which keeps its progress within a mark.
const LONGEST: i32 = 2000;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Training {
    /// When each day's training begins.
    pub begins: Hour,
    /// How long each day's training goes on.
    pub daily: Span,
    /// A course in a skill.
    pub skills: Syllabus,
    /// A course in a characteristic; left out, none can be trained.
    pub characteristics: Option<Syllabus>,
    /// The characteristics that can be trained, and how far, from those that the sheet was written with.
    #[serde(default)]
    pub limits: Table<Formula>,
    /// The gains in a skill that a table may take in place of the dice.
    pub flat: Option<Flat>,
    /// The days that it takes to open a professional skill at its base.
    pub new_skill: Option<i32>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Syllabus {
    /// The days that a course takes with a teacher, from a `score`.
    pub days: Formula<OfScore>,
    /// What a course adds to the score.
    pub gain: Dice,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Flat {
    /// Whether a course in a skill gives a flat gain.
    pub on: bool,
    /// What a course adds to a skill.
    pub gain: i32,
    /// What it adds by a method that takes an experience roll, such as research.
    pub uncertain: i32,
}

/// How an activity goes about a course.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
pub struct Method {
    /// How many times as long a course takes as with a teacher: 1, 2, 3, 4, 6 or 12.
    pub slower: Slower,
    /// A skill gains nothing from the course unless an experience roll succeeds.
    #[serde(default)]
    pub uncertain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "i64")]
#[schemars(with = "i64")]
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
    /// The score that it starts from.
    from: i32,
    days: i32,
    reward: Reward<'a>,
}

/// Someone's next course, as a teacher would quote it.
pub struct Prospect {
    /// The score that it starts from.
    pub from: i32,
    /// With a teacher.
    pub days: i32,
    /// What is still to be paid for it.
    pub owing: i64,
    pub ends: Time,
}

enum Reward<'a> {
    Skill(&'a Dice),
    Characteristic { gain: &'a Dice, room: i32 },
    NewSkill { rolls: i32 },
}

impl Syllabus {
    fn days(&self, score: i32) -> i32 {
        self.days.given(&[ratio(score)]).clamp(1, LONGEST)
    }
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

    /// The days with a teacher that a course takes, from a score.
    pub fn days(&self, is_characteristic: bool, score: i32) -> Option<i32> {
        let syllabus = if is_characteristic { self.characteristics.as_ref()? } else { &self.skills };
        Some(syllabus.days(score))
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
        if let Some(teacher) = self.routine.keep.tuition.and_then(|tuition| tuition.teacher) {
            ensure!(value < teacher, "a teacher at {teacher} has nothing to teach someone at {value}");
        }
        let (days, reward) = if rules.characters.characteristics.get(score).is_some() {
            let rule = training.characteristics.as_ref().zip(training.limits.get(score));
            let (syllabus, limit) = rule.ok_or_else(|| fault!("it cannot be trained"))?;
            let limit = bounded(limit.exact(&[], |position| self.profile.characteristics[position]).round());
            ensure!(value < limit, "training takes it no further than {limit}");
            (syllabus.days(value), Reward::Characteristic { gain: &syllabus.gain, room: limit - value })
        } else if let Some(days) = training.new_skill.filter(|_| self.has_yet_to_learn(score)) {
            (days, Reward::NewSkill { rolls: rules.improvement.rolls.as_ref().map_or(0, |rolls| rolls.new_skill) })
        } else {
            ensure!(!rules.checks.passions.iter().any(|it| it.include(score)), "a passion cannot be trained");
            (training.skills.days(value), Reward::Skill(&training.skills.gain))
        };
        Ok(Course { from: value, days: days.clamp(1, LONGEST), reward })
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

    /// What is still to be paid for a course.
    fn owing(self, score: Name, course: &Course) -> i64 {
        let fee = self.routine.keep.tuition.map(|tuition| self.rules.economy.fee(tuition, (course.from, course.days)));
        (fee.unwrap_or(0).min(i32::MAX.into()) - i64::from(self.trace(Trace::Paid(score)))).max(0)
    }

    fn course_ends(self, (training, score, method): (&Training, Name, Method), course: &Course) -> Time {
        let parts = (training.parts(course.days) - i64::from(self.trace(Trace::Studied(score)))).max(0);
        let seconds = (parts * method.slower.0 + PARTS - 1) / PARTS;
        training.when_worked(training.worked_by(self.now) + seconds).max(self.now)
    }

    /// The course that their routine has them take, or why it would come to nothing.
    pub fn next_course(self) -> Result<Prospect> {
        let study @ (training, score, _) = self.study().ok_or_else(|| fault!("these rules have no such training"))?;
        let course = self.course(training, score)?;
        if let Some(rolls) = self.cannot_afford(&course) {
            return Err(fault!("opening it takes {}", counted(rolls, "experience roll")));
        }
        let (owing, ends) = (self.owing(score, &course), self.course_ends(study, &course));
        Ok(Prospect { from: course.from, days: course.days, owing, ends })
    }

    /// When their training will next bear fruit or cost money, under the present routine.
    pub(crate) fn growth_due(self) -> Option<Timer> {
        let (training, score, _) = self.study().filter(|(_, score, _)| self.trace(Trace::Barred(*score)) == 0)?;
        let prospect = self.next_course().ok()?;
        // A fee falls due once work has begun, so that none is paid at the very end of a wait.
        let (at, due) = match (prospect.owing, self.trace(Trace::Studied(score))) {
            (0, _) => (prospect.ends, Due::Course(score)),
            (_, 0) => (training.when_worked(training.worked_by(self.now) + 1), Due::Fee(score)),
            _ => (self.now, Due::Fee(score)),
        };
        Some(Timer { at, due: clock::Due::Growth(due) })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Time is about to pass, so the game master should hear of any work that will come to nothing.
    pub(crate) fn heed_growth(&mut self) {
        let me = self.figure();
        let Some((_, score, _)) = me.study() else { return };
        match me.next_course() {
            Ok(prospect) if me.trace(Trace::Barred(score)) > 0 && prospect.owing <= me.means().max(0) => {
                self.set_trace(Trace::Barred(score), 0);
            }
            Ok(_) => {}
            Err(why) => self.note(|me| format!("{me} cannot gain in {score}: {why}.")),
        }
    }

    /// Time passes under the present routine.
    pub(crate) fn grow_until(&mut self, to: Time) {
        let me = self.figure();
        let Some((training, score, method)) = me.study().filter(|it| me.trace(Trace::Barred(it.1)) == 0) else {
            return;
        };
        let Ok(course) = me.course(training, score) else { return };
        // Nothing is taught on credit while a course waits for experience rolls.
        if me.cannot_afford(&course).is_some() && me.owing(score, &course) > 0 {
            return;
        }
        let worked = (training.worked_by(to) - training.worked_by(me.now)) * (PARTS / method.slower.0);
        let parts = (i64::from(me.trace(Trace::Studied(score))) + worked).min(training.parts(course.days));
        self.set_trace(Trace::Studied(score), parts as i32);
    }

    pub(crate) fn meet_growth(&mut self, due: Due) {
        match due {
            Due::Course(score) => self.finish_course(score),
            Due::Fee(score) => self.pay_teacher(score),
            Due::Reflection(score) => {
                self.note(|me| format!("{me} has reflected on {score}, and can roll for experience."))
            }
        }
    }

    fn pay_teacher(&mut self, score: Name) {
        let (me, economy) = (self.figure(), &self.setting.rules.economy);
        let owing = me.next_course().map_or(0, |prospect| prospect.owing);
        let (short, fees) = (owing - me.means().max(0), me.condition.tab().fees + owing);
        if short > 0 {
            self.set_trace(Trace::Barred(score), 1);
            self.condition.set_mark(Mark::Trade(economy::Trace::TurnedAway), 1);
            let [short, fee] = [short, owing].map(|amount| economy.told(amount));
            return self.tell(|me| format!("{me} is {short} short of the {fee} for a course in {score}."));
        }
        self.set_trace(Trace::Paid(score), me.trace(Trace::Paid(score)) + owing as i32);
        self.condition.set_mark(Mark::Trade(economy::Trace::Fees), fees.min(i32::MAX.into()) as i32);
    }

    fn finish_course(&mut self, score: Name) {
        let (setting, before) = (self.setting, self.condition.clone());
        let me = Figure { setting: &setting, condition: &before };
        let Some((training, _, method)) = me.study() else { return };
        let Ok(course) = me.course(training, score) else { return };
        self.set_trace(Trace::Studied(score), 0);
        self.set_trace(Trace::Paid(score), 0);
        let gain = match course.reward {
            Reward::Skill(_) if method.uncertain && !self.face_trial(score, &setting.rules.improvement.experience) => 0,
            Reward::Skill(gain) => match training.flat.as_ref().filter(|flat| flat.on) {
                Some(flat) if method.uncertain => flat.uncertain,
                Some(flat) => flat.gain,
                None => self.roll_gain(score, gain),
            },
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
