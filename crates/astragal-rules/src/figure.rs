//! Someone as they are now: their profile seen through their condition.

use std::cell::Cell;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::calendar::Time;
use crate::characters::{AtZero, Species};
use crate::checks::Grade;
use crate::condition::Mark;
use crate::effects::Target;
use crate::formula::ratio;
use crate::weather::Sky;
use crate::{Condition, Name, Profile, Routine, Rules};

/// Everything that a rule reads and leaves alone.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub rules: &'a Rules,
    pub profile: &'a Profile,
    pub routine: &'a Routine,
    /// Today's weather, if it is tracked and anyone is out in it.
    pub sky: Option<Sky>,
    pub now: Time,
    pub blind: &'a Blind,
}

impl<'a> Setting<'a> {
    pub fn species(&self) -> &'a Species {
        &self.rules.characters.species[self.profile.sheet.species]
    }
}

/// Scores whose ageing rolls a forecast puts off, and only counts, so that it can work each out by itself afterwards.
///
/// That is sound only while no rule reads a score whose rolls were put off, so both are recorded.
#[derive(Debug, Default)]
pub struct Blind {
    scores: Vec<(Name, Cell<bool>, Cell<bool>)>,
}

impl Blind {
    pub fn to(scores: impl IntoIterator<Item = Name>) -> Self {
        Self { scores: scores.into_iter().map(|score| (score, Cell::new(false), Cell::new(false))).collect() }
    }

    /// Whether to put off a roll for this score.
    pub(crate) fn puts_off(&self, score: Name) -> bool {
        self.scores.iter().find(|row| row.0 == score).inspect(|(_, put_off, _)| put_off.set(true)).is_some()
    }

    pub(crate) fn reads(&self, score: Name) {
        if let Some((.., read)) = self.scores.iter().find(|row| row.0 == score) {
            read.set(true);
        }
    }

    /// A rule has run that may have read anything.
    pub fn reads_all(&self) {
        self.scores.iter().for_each(|(.., read)| read.set(true));
    }

    /// Whether a rule read this score, though it had a roll put off.
    pub fn missed(&self, score: Name) -> bool {
        self.scores.iter().any(|(name, put_off, read)| *name == score && put_off.get() && read.get())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Up,
    /// Unconscious or unable to act.
    Down,
    Dead,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Up, Self::Down, Self::Dead];

    pub fn word(self) -> &'static str {
        ["up", "down", "dead"][self as usize]
    }
}

/// Why someone is down or dead.
#[derive(Clone, Copy)]
pub struct Reason {
    pub says: Name,
    /// The location or characteristic at fault.
    pub from: Option<Name>,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.from {
            Some(from) => write!(f, "{} ({from})", self.says),
            None => self.says.fmt(f),
        }
    }
}

/// What a skill on a sheet is made of.
pub(crate) struct Learning {
    pub stated: Option<i32>,
    /// For a stated skill, these two are how far each has moved since it was written.
    pub base: i32,
    pub category: i32,
    pub gained: i32,
    pub lost: i32,
}

/// What is added up for a skill as it is now, and the grade at which the sum is taken.
pub(crate) struct Rating {
    pub learnt: i32,
    pub shock: i32,
    pub tired: i32,
    pub passing: i32,
    pub laden: i32,
    pub grade: Grade,
}

/// Displays as their name.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub setting: &'a Setting<'a>,
    pub condition: &'a Condition,
}

impl<'a> std::ops::Deref for Figure<'a> {
    type Target = Setting<'a>;

    fn deref(&self) -> &Setting<'a> {
        self.setting
    }
}

impl fmt::Display for Figure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.profile.sheet.name.fmt(f)
    }
}

impl<'a> Figure<'a> {
    /// A characteristic, by its position in the pack.
    pub fn characteristic(self, position: usize) -> i32 {
        let (name, _) = self.rules.characters.characteristics.nth(position);
        self.blind.reads(name);
        let lost: i32 = self.condition.marks.iter().map(|&(mark, points)| points * self.toll(mark, name)).sum();
        (self.profile.characteristics[position] - lost + self.boost(Target::Score(name))).max(0)
    }

    /// Whether their characteristics are sure to be as on the sheet, which spares working out again what follows from them.
    pub(crate) fn is_as_written(self) -> bool {
        let alters = |mark| matches!(mark, Mark::Lost(_) | Mark::Gained(_) | Mark::Sapped { .. } | Mark::Scaled { .. });
        // Until a roll has been put off, no reading can miss one, so none need be recorded.
        !self.blind.scores.iter().any(|(_, put_off, _)| put_off.get())
            && !self.condition.marks.iter().any(|(mark, _)| alters(*mark))
            && self.effects().all(|(effect, _)| {
                matches!(effect.target, Target::Helpless | Target::Defenceless | Target::Proof(_) | Target::Nothing)
            })
    }

    /// A characteristic with only its permanent changes.
    pub(crate) fn lasting(self, characteristic: Name) -> i32 {
        self.blind.reads(characteristic);
        let position = self.rules.characters.characteristics.position(characteristic);
        position.map_or(0, |at| self.profile.characteristics[at]) + self.condition.mark(Mark::Gained(characteristic))
            - self.condition.mark(Mark::Lost(characteristic))
    }

    /// What each point of a mark takes from a characteristic.
    pub(crate) fn toll(self, mark: Mark, characteristic: Name) -> i32 {
        let affects =
            |disease| self.rules.hazards.disease.kinds[disease].affects.is_some_and(|it| it.0 == characteristic);
        i32::from(match mark {
            Mark::Lost(score) => score == characteristic,
            Mark::Gained(score) => return -i32::from(score == characteristic),
            Mark::Sapped { disease } => affects(disease),
            Mark::Scaled { disease, location } => affects(disease) && self.shows(location),
            _ => false,
        })
    }

    /// A skill as it stands on the sheet, before passing effects: it follows the characteristics and may decay.
    pub fn learnt(self, skill: Name) -> i32 {
        let Learning { stated, base, category, gained, lost } = self.learning(skill);
        (stated.unwrap_or(0) + base + category + gained - lost).max(0)
    }

    #[inline]
    pub(crate) fn learning(self, skill: Name) -> Learning {
        self.blind.reads(skill);
        let characters = &self.rules.characters;
        let (listed, stated) = (characters.skills.get(skill), self.profile.sheet.skills.get(skill).copied());
        let category = listed.and_then(|row| row.category).map(|category| &characters.categories[category.0]);
        let (base, category) = match stated {
            Some(_) => (listed.map_or(0, |row| self.drift(&row.base)), category.map_or(0, |it| self.drift(it))),
            None => match listed.filter(|row| !row.professional).map_or(0, |row| row.base.of(self, &[])) {
                0 => (0, 0),
                base => (base, category.map_or(0, |modifier| modifier.of(self, &[]))),
            },
        };
        let [gained, lost] = [Mark::Gained(skill), Mark::Lost(skill)].map(|mark| self.condition.mark(mark));
        Learning { stated, base, category, gained, lost }
    }

    /// The skills on their sheet, and any others that they have improved.
    pub fn known_skills(self) -> impl Iterator<Item = Name> {
        let written = &self.profile.sheet.skills;
        let gained = self
            .condition
            .marks
            .iter()
            .filter_map(|(mark, _)| if let Mark::Gained(name) = mark { Some(*name) } else { None });
        let is_new = move |name: &Name| {
            written.get(*name).is_none() && self.rules.characters.characteristics.get(*name).is_none()
        };
        written.names().chain(gained.filter(is_new))
    }

    /// A skill with all that bears on it now.
    pub fn skill(self, skill: Name) -> i32 {
        self.skill_at(skill, 0, self.rules.checks.standard())
    }

    /// As [`Self::skill`], with something added first, and at a grade unless their own state imposes a harder one.
    pub fn skill_at(self, skill: Name, added: i32, grade: Grade) -> i32 {
        let Rating { learnt, shock, tired, passing, laden, grade } = self.rating(skill, grade);
        self.rules.checks.graded(learnt + shock + tired + passing + laden + added, grade)
    }

    #[inline]
    pub(crate) fn rating(self, skill: Name, grade: Grade) -> Rating {
        let (level, learnt) = (self.fatigue().1, self.learnt(skill));
        let shock = self.rules.wounds.shock.as_ref().filter(|_| self.condition.mark(Mark::Shock) > 0);
        let tired = level.skills != 0 && level.only.as_ref().is_none_or(|group| self.is_among(skill, group));
        let (laden, harder) = self.toll_on(skill);
        Rating {
            learnt,
            shock: shock.map_or(0, |shock| shock.skill.given(&[ratio(learnt)]) - learnt),
            tired: if tired { level.skills } else { 0 },
            passing: self.boost(Target::Skills) + self.boost(Target::Score(skill)),
            laden,
            grade: self.rules.checks.hardest(grade, self.grade()).harder(harder),
        }
    }

    /// The grade that fatigue and effects put on all their skills.
    pub fn grade(self) -> Grade {
        let checks = &self.rules.checks;
        let imposed = self
            .effects()
            .filter_map(|(effect, _)| if let Target::Grade(grade) = effect.target { Some(grade) } else { None });
        let named =
            self.fatigue().1.grade.map(|grade| grade.0).into_iter().chain(imposed).map(|name| checks.grade(name));
        named.fold(checks.standard(), |a, b| checks.hardest(a, b)).harder(self.boost(Target::Harder))
    }

    /// A characteristic or a skill.
    pub fn score(self, name: Name) -> i32 {
        match self.rules.characters.characteristics.position(name) {
            Some(position) => self.characteristic(position),
            None => self.skill(name),
        }
    }

    /// How far a derived figure has moved since the sheet was written, which a stated figure moves too.
    pub(crate) fn drift(self, formula: &crate::formula::Formula) -> i32 {
        if self.is_as_written() {
            return 0;
        }
        let written = formula.exact(&[], |position| self.profile.characteristics[position]);
        formula.of(self, &[]) - crate::amount::bounded(written.round())
    }

    /// Whether the species' average stands in for this characteristic.
    pub fn assumes(self, characteristic: Name) -> bool {
        self.rules.characters.characteristics.get(characteristic).is_some()
            && self.profile.sheet.characteristics.get(characteristic).is_none()
    }

    /// The characteristics that they had, have lost entirely, and whose loss is of the kind that `matters`.
    pub fn ruins(self, matters: fn(&AtZero) -> bool) -> impl Iterator<Item = Reason> {
        let altered = (!self.is_as_written()).then(|| self.rules.characters.characteristics.iter().enumerate());
        altered.into_iter().flatten().filter_map(move |(position, (name, row))| {
            let at_zero = row.at_zero.as_ref().filter(|at_zero| matters(at_zero))?;
            let least = || self.species().characteristics.get(name).map_or(1, |dice| dice.min());
            let score = self.characteristic(position);
            // Someone who was written down as smaller than their kind has not wasted away.
            let written = self.profile.characteristics[position];
            let gone = score < written && (score == 0 || (at_zero.under_least && i64::from(score) < least()));
            gone.then_some(Reason { says: at_zero.says, from: Some(name) })
        })
    }

    /// What keeps a living character from acting, if anything does.
    pub fn why_down(self) -> Option<Reason> {
        let (class, level) = self.fatigue();
        None.or_else(|| self.felled_by_wounds())
            .or_else(|| self.helpless())
            .or_else(|| self.drained())
            .or_else(|| level.down.then_some(Reason { says: class, from: None }))
            .or_else(|| self.ruins(|at_zero| at_zero.down).next())
    }

    /// What would kill them as they are now, if anything would.
    pub(crate) fn why_dead(self) -> Option<Reason> {
        let (class, level) = self.fatigue();
        self.killed_by_wounds()
            .or(level.dead.then_some(Reason { says: class, from: None }))
            .or_else(|| self.ruins(|at_zero| at_zero.dead).next())
    }

    pub fn status(self) -> Status {
        if self.condition.dead {
            Status::Dead
        } else if self.why_down().is_some() {
            Status::Down
        } else {
            Status::Up
        }
    }
}
