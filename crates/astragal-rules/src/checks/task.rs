//! What someone is asked to roll, and the chance that it comes to.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Difficulty, Driving, Grade, Handicap};
use crate::characters::Skill;
use crate::condition::Mark;
use crate::effects::Target;
use crate::formula::{Formula, ratio};
use crate::travel::OfSkill;
use crate::wind::Windage;
use crate::{Figure, Name, Rules};

/// One skill lending a hand to another.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Augment {
    /// What a helping `skill` adds to the one that is rolled.
    pub adds: Formula<OfSkill>,
    /// Any skill can augment another, and not only a passion.
    pub any_skill: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub of: Name,
    /// For a characteristic; a skill has none.
    pub times: Option<i32>,
    pub difficulty: Difficulty,
    /// Steps up the ladder from whichever grade holds.
    pub harder: i32,
    /// A skill that it cannot be better than.
    pub cap: Option<Name>,
    pub augment: Option<Name>,
    pub modifier: i32,
    /// The location that it is done with.
    pub using: Option<Name>,
    /// They are on the march, and not moving carefully.
    pub hurried: bool,
    pub windage: Option<Windage>,
    /// Nothing is at stake, so nothing is learnt.
    pub casual: bool,
    /// The game master's figure for any penalty that the result brings.
    pub penalty: Option<i32>,
    pub driving: Driving,
}

/// Whether a task is rolled for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Prospect {
    Roll(i32),
    /// It succeeds or fails without a roll.
    Settled {
        succeeds: bool,
        why: &'static str,
    },
}

impl Prospect {
    pub fn chance(self) -> Option<i32> {
        if let Self::Roll(chance) = self { Some(chance) } else { None }
    }
}

impl Rules {
    /// The pack's row for a skill, or for the skill of which it is a speciality, as in "Lore (Herbs)".
    pub(crate) fn listing(&self, skill: Name) -> Option<(Name, &Skill)> {
        let skills = &self.characters.skills;
        let general = || skills.spelt(skill.as_str().split_once('(')?.0);
        skills.get(skill).map(|row| (skill, row)).or_else(|| general().map(|name| (name, &skills[name])))
    }
}

impl Figure<'_> {
    /// Whether it is a skill that must be learnt before it can be used, and they haven't.
    pub(crate) fn has_yet_to_learn(self, skill: Name) -> bool {
        self.rules.listing(skill).is_some_and(|(_, row)| row.professional) && self.learnt(skill) == 0
    }

    fn grade_for(self, task: &Task) -> Grade {
        let checks = &self.rules.checks;
        let set = if let Difficulty::At(grade) = task.difficulty { grade } else { checks.standard() };
        let wounded = task.using.and_then(|location| self.stages(location, false).map(|stage| stage.hampers).max());
        let grade = if task.times.is_some() { set } else { checks.hardest(set, self.grade()) };
        grade.harder(task.harder + i32::from(wounded.unwrap_or(0)))
    }

    pub(super) fn handicap_for(self, task: &Task) -> Handicap {
        if task.times.is_some() { self.weariness() } else { self.handicap_at(task.of, task.using) }
    }

    /// The chance after each in turn of their condition, the cap, the augment, the grade, the march and the wind.
    fn running_totals(self, task: &Task) -> [i32; 6] {
        let (checks, standard) = (&self.rules.checks, self.rules.checks.standard());
        let helper = task.augment.map(|skill| self.learnt(skill) + self.boost(Target::Score(skill)));
        let help = checks.augment.as_ref().zip(helper).map_or(0, |(rule, skill)| rule.adds.given(&[ratio(skill)]));
        let bare = |added: i32, grade| match task.times {
            Some(times) => checks.graded(self.target(task.of, times).chance().saturating_add(added), grade),
            None => self.skill_at(task.of, added, grade),
        };
        let capped = |added, grade| {
            task.cap.map(|cap| self.skill_at(cap, added, grade)).into_iter().fold(bare(added, grade), i32::min)
        };
        let graded = capped(help, self.grade_for(task));
        let marching = self.rules.travel.on_the_march(task.of, graded, self.rules).filter(|_| task.hurried);
        let marching = marching.unwrap_or(graded);
        let wind = task.windage.map_or(0, |windage| self.windage(windage, marching));
        [bare(0, standard), capped(0, standard), capped(help, standard), graded, marching, marching + wind]
    }

    pub(super) fn prospect(self, task: &Task) -> Prospect {
        let checks = &self.rules.checks;
        let hopeless =
            checks.hopeless.filter(|name| self.grade_for(task).harder(self.toll_on(task.of).1) >= checks.grade(name.0));
        let fails = |why| Prospect::Settled { succeeds: false, why };
        match (checks.automatic.filter(|_| task.difficulty == Difficulty::Automatic), hopeless) {
            _ if self.condition.dead
                || (task.times.is_none() && self.why_down().or_else(|| self.retching()).is_some()) =>
            {
                fails("cannot act")
            }
            _ if self.has_yet_to_learn(task.of) => fails("not learnt"),
            _ if task.using.is_some_and(|location| self.useless().any(|it| it == location)) => {
                fails("that location is useless")
            }
            (Some(word), _) => Prospect::Settled { succeeds: true, why: word.as_str() },
            (_, Some(grade)) => fails(grade.0.as_str()),
            _ => Prospect::Roll((self.running_totals(task)[5] + task.modifier).max(0)),
        }
    }

    /// Why a skill is not as it is written.
    fn cause_of_change(self, skill: Name) -> &'static str {
        let is_worn = self.classes_lost() > 0 || self.condition.mark(Mark::Shock) > 0;
        match (self.toll_on(skill) != (0, 0), self.effects().any(|it| it.0.target != Target::Nothing), is_worn) {
            (true, false, false) => "for load",
            (true, ..) => "from their load and condition",
            (_, true, _) => "from effects",
            _ => "from their condition",
        }
    }

    /// How a task's chance is made up: "Evade 55 (+13 for Love (Dunn), -22 for hard) = 46".
    pub(super) fn working(self, task: &Task) -> String {
        let (opening, mut last) = match task.times.map(|times| self.target(task.of, times)) {
            Some(target) => (target.to_string(), target.chance()),
            None => (format!("{} {}", task.of, self.learnt(task.of)), self.learnt(task.of)),
        };
        if let Prospect::Settled { why, .. } = self.prospect(task) {
            return format!("{opening} ({why})");
        }
        let named = |words, name: Option<Name>| name.map(|name| format!(" {words} {name}")).unwrap_or_default();
        let reasons = [
            format!(" {}", self.cause_of_change(task.of)),
            named("to the cap of", task.cap),
            named("for", task.augment),
            named("for", self.rules.checks.grade_name(self.grade_for(task))),
            " on the march".to_owned(),
            " for wind".to_owned(),
        ];
        let steps = self.running_totals(task).map(|stage| stage - std::mem::replace(&mut last, stage));
        let changes = steps.into_iter().zip(reasons).chain([(task.modifier, String::new())]);
        let changes: Vec<_> = changes.filter(|it| it.0 != 0).map(|(by, why)| format!("{by:+}{why}")).collect();
        match changes.is_empty() {
            true => opening,
            false => format!("{opening} ({}) = {}", changes.join(", "), (last + task.modifier).max(0)),
        }
    }
}
