//! Characteristics, attributes and skills.

use super::{Part, Why};
use crate::Name;
use crate::checks::Grade;
use crate::condition::Mark;
use crate::effects::Target;
use crate::figure::{Learning, Rating};
use crate::formula::ratio;
use crate::name::counted;

impl Why<'_> {
    pub(super) fn characteristic(&self, name: Name) -> Part {
        let (me, species) = (self.me, self.sheet.species);
        let start = match self.sheet.characteristics.get(name) {
            Some(stated) => Part::written("as written", *stated),
            None => self.ruled(
                format_args!("{species} average"),
                me.species().average(name),
                ("characters.species.*.characteristics.*", &[species, name]),
            ),
        };
        let marks = me.condition.marks.iter().map(|&(mark, points)| {
            let change = -points * me.toll(mark, name);
            let sick = |label, disease| {
                Part::played(label, change).under(self.cite("hazards.disease.kinds.*.affects", &[disease]))
            };
            match mark {
                Mark::Sapped { disease } => sick(disease.to_string(), disease),
                Mark::Scaled { disease, location } => sick(format!("{disease} on the {location}"), disease),
                _ => Part::played(if change > 0 { "gained" } else { "lost" }, change),
            }
        });
        Part::total(name, [start]).and(marks).and(self.boosts(name, false)).comes_to(me.score(name), Some(0))
    }

    /// What is left of an attribute, and what fatigue makes of it in a fight.
    pub(super) fn attribute(&self, name: Name) -> Vec<Part> {
        let (me, most) = (self.me, self.most(name));
        let spent = Part::played("spent", -me.condition.mark(Mark::Spent(name)));
        let left = match me.left(name) == me.attribute(name) {
            true => most,
            false => Part::total(name, [most.called("at most"), spent])
                .comes_to(me.left(name), Some(me.attribute(name).min(0))),
        };
        let (combat, (class, level)) = (&me.rules.combat, me.fatigue());
        let label = format!("{class}, in a fight");
        let tiring = |by: i32, key| (by != 0).then(|| self.ruled(&label, by, (key, &[class])));
        let tired = if combat.turns.action_points.is_some_and(|it| it.0 == name) {
            tiring(level.action_points, "fatigue.levels.*.action_points")
        } else if combat.turns.bonus.is_some_and(|it| it.0 == name) {
            tiring(level.initiative, "fatigue.levels.*.initiative")
        } else {
            level.movement.as_ref().filter(|_| combat.movement.attribute.0 == name).map(|formula| {
                let (fresh, key) = (me.attribute(name), ("fatigue.levels.*.movement", &[class][..]));
                self.whole(&label, key, formula, &[ratio(fresh)]).moving(fresh, formula.given(&[ratio(fresh)]).max(0))
            })
        };
        [left].into_iter().chain(tired).collect()
    }

    pub(super) fn most(&self, name: Name) -> Part {
        let (me, species) = (self.me, self.sheet.species);
        let (formula, key) = (&me.rules.characters.attributes[name], ("characters.attributes.*", &[name][..]));
        let printed = me.species().attributes.get(name).map(|printed| {
            self.ruled(
                format_args!("for a {species}"),
                *printed,
                ("characters.species.*.attributes.*", &[species, name]),
            )
        });
        let start = match self.sheet.attributes.get(name).map(|it| Part::written("as written", *it)).or(printed) {
            Some(stated) => vec![stated, self.drift("its formula", key, formula)],
            None => vec![self.whole("by the rule", key, formula, &[])],
        };
        let sum = Part::total(name, start).and(self.boosts(name, false));
        sum.and(self.burden_on_attribute(name)).comes_to(me.attribute(name), None)
    }

    fn learnt(&self, skill: Name) -> Part {
        let (me, characters) = (self.me, &self.me.rules.characters);
        let (Learning { stated, base, category, gained, lost }, row) =
            (me.learning(skill), characters.skills.get(skill));
        let mut parts = Vec::from_iter(stated.map(|stated| Part::written("as written", stated)));
        if let Some(row) = row {
            let key = ("characters.skills.*.base", &[skill][..]);
            parts.push(match stated {
                Some(_) => self.drift("its base", key, &row.base),
                None if row.professional => {
                    self.ruled("not learnt", base, ("characters.skills.*.professional", &[skill]))
                }
                None => self.whole("base", key, &row.base, &[]),
            });
        }
        if let Some(name) = row.and_then(|row| row.category).map(|it| it.0).filter(|_| category != 0) {
            let (formula, key) = (&characters.categories[name], ("characters.categories.*", &[name][..]));
            let what = format_args!("{name} modifier");
            let part =
                if stated.is_some() { self.drift(what, key, formula) } else { self.whole(what, key, formula, &[]) };
            parts.push(part.under(self.cite("characters.skills.*.category", &[skill])));
        }
        if parts.is_empty() {
            parts.push(Part::written("not learnt", 0));
        }
        let changes = [Part::played("gained", gained), Part::played("lost", -lost)];
        Part::total(skill, parts).and(changes).comes_to(me.learnt(skill), Some(0))
    }

    pub(super) fn skill(&self, skill: Name) -> Part {
        let (me, class) = (self.me, self.me.fatigue().0);
        let Rating { learnt, shock, tired, passing, laden, grade } = me.rating(skill, me.rules.checks.standard());
        let shocked = me.rules.wounds.shock.as_ref().map(|rule| {
            self.whole("shock", ("wounds.shock.skill", &[]), &rule.skill, &[ratio(learnt)])
                .moving(learnt, learnt + shock)
        });
        let sum = (learnt + shock + tired + passing + laden).max(0);
        (self.learnt(skill).and(shocked))
            .and([self.ruled(class, tired, ("fatigue.levels.*.skills", &[class]))])
            .and(self.boosts(skill, true))
            .and(self.burden_on_skill(skill))
            .comes_to(sum, Some(0))
            .and(self.graded(skill, sum, grade))
            .comes_to(me.skill(skill), None)
    }

    /// What a grade makes of a skill, and whatever imposes it.
    fn graded(&self, skill: Name, sum: i32, grade: Grade) -> Option<Part> {
        let (me, checks, (class, level)) = (self.me, &self.me.rules.checks, self.me.fatigue());
        let name = checks.grade_name(grade).filter(|_| grade != checks.standard())?;
        let (formula, key) = match checks.simplified.as_ref().filter(|it| it.on).and_then(|it| it.grades.get(name)) {
            Some(simplified) => (simplified, "checks.simplified.grades.*"),
            None => (&checks.grades[name], "checks.grades.*"),
        };
        let steps = |harder: i32| {
            format!("{} {}", counted(harder.abs(), "grade"), if harder < 0 { "easier" } else { "harder" })
        };
        let tired =
            level.grade.map(|grade| self.ruled(class, 0, ("fatigue.levels.*.grade", &[class])).in_words(grade.0));
        let imposed = me.effects().filter_map(|(effect, _)| match effect.target {
            Target::Grade(grade) => Some(Part::played(effect.label, 0).in_words(grade)),
            Target::Harder => Some(Part::played(effect.label, effect.amount).in_words(steps(effect.amount))),
            _ => None,
        });
        let (harder, step) = (me.toll_on(skill).1, me.step().0);
        let laden = (harder != 0).then(|| self.of_step(step, harder, "harder").in_words(steps(harder)));
        let part = self.whole(format_args!("{name} grade"), (key, &[name]), formula, &[ratio(sum)]);
        Some(part.moving(sum, checks.graded(sum, grade)).given(tired.into_iter().chain(imposed).chain(laden)))
    }

    /// What fatigue adds to the dice, which is no part of any chance.
    pub(super) fn handicap(&self) -> Option<Part> {
        let (class, level) = self.me.fatigue();
        let label = format_args!("{class}, added to each roll");
        (level.add != 0).then(|| self.ruled(label, level.add, ("fatigue.levels.*.add", &[class])))
    }

    /// A characteristic or a skill.
    pub(super) fn score(&self, name: Name) -> Part {
        match self.me.rules.characters.characteristics.get(name) {
            Some(_) => self.characteristic(name),
            None => self.skill(name),
        }
    }

    pub(super) fn training(&self, score: Name) -> Option<Part> {
        let (done, days) = self.me.progress(score)?;
        let key = match self.me.rules.characters.characteristics.get(score) {
            Some(_) => "improvement.training.characteristics.days",
            None if self.me.has_yet_to_learn(score) && self.node(("improvement.training.new_skill", &[])).is_some() => {
                "improvement.training.new_skill"
            }
            None => "improvement.training.skills.days",
        };
        let done = astragal_dice::Ratio::new((done * 100.0).round() as i64, 100);
        Some(Part::played(format_args!("days of training in {score}"), done).given([self.ruled(
            "the course",
            days,
            (key, &[]),
        )]))
    }
}
