//! Poisons and diseases that win one contest of potency, and then run a set course of symptoms.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::disease::{Contagion, Stage};
use super::poison::{Dose, Working};
use super::symptoms::Symptom;
use crate::calendar::{Span, Time};
use crate::characters::ScoreName;

use crate::clock::Due;
use crate::effects::{Effect, Target};
use crate::fatigue::Cause;

use crate::table::row_name;
use crate::{Actor, Cue, Figure, Name, Note, Outcome, Rules, Troupe, seen};

row_name!(SymptomName, "@hazards.symptoms");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Course {
    /// How the poison or disease is taken in.
    pub route: Name,
    /// The percent chance that it rolls against its victim.
    pub potency: i32,
    /// The score that the victim opposes its potency with.
    pub against: ScoreName,
    /// How long it takes to show.
    pub onset: Lapse,
    /// How long it lasts, from the onset.
    pub lasts: Lapse,
    /// The symptoms that it brings, and when.
    pub signs: Vec<Sign>,
    /// A healer can end it, if it is a disease.
    #[serde(default)]
    pub treatable: bool,
}

/// A span that is rolled: so many `of` a unit.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Lapse {
    /// The dice for how many units of time.
    pub dice: Dice,
    /// The unit of time that the dice count.
    pub of: Span,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Sign {
    /// The symptom that comes.
    pub is: SymptomName,
    /// How long after the onset the symptom comes; at once, if left out.
    pub after: Option<Span>,
    /// The time between the symptom's tolls; a round, if left out.
    pub every: Option<Span>,
}

/// A point in a course. The numbers are positions among its signs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    #[default]
    Onset,
    Comes(u8),
    Toll(u8),
    Goes(u8),
    End,
}

/// A timer, read as a step in the course of a poison or a disease.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub name: Name,
    pub step: Step,
    course: &'a Course,
    potency: i32,
    due: Due,
    rules: &'a Rules,
}

impl<'a> Case<'a> {
    pub fn of(due: Due, rules: &'a Rules) -> Option<Self> {
        let hazards = &rules.hazards;
        let (name, step, course, potency) = match due {
            Due::Poison(it) => {
                (it.poison, it.step, hazards.poison.kinds[it.poison].course.as_ref()?, hazards.poison.left(it))
            }
            Due::Disease { disease, stage: Stage::Course(step) } => {
                let course = hazards.disease.kinds[disease].course.as_ref()?;
                (disease, step, course, course.potency)
            }
            _ => return None,
        };
        Some(Self { name, step, course, potency, due, rules })
    }

    fn at(self, step: Step) -> Due {
        match self.due {
            Due::Poison(working) => Due::Poison(Working { step, ..working }),
            _ => Due::Disease { disease: self.name, stage: Stage::Course(step) },
        }
    }

    pub fn sign(self) -> Option<&'a Sign> {
        let (Step::Comes(at) | Step::Toll(at) | Step::Goes(at)) = self.step else { return None };
        self.course.signs.get(usize::from(at))
    }

    fn symptom(self) -> Option<&'a Symptom> {
        self.sign().map(|sign| &self.rules.hazards.symptoms[sign.is.0])
    }
}

impl<'a> Figure<'a> {
    fn cases(self) -> impl Iterator<Item = (Case<'a>, Time)> {
        let rules = self.setting.rules;
        self.condition.timers.iter().filter_map(move |timer| Some((Case::of(timer.due, rules)?, timer.at)))
    }

    /// Whether a symptom of this kind is still taking its toll.
    pub(crate) fn is_paying(self, kind: fn(&Symptom) -> bool) -> bool {
        self.cases().any(|(case, _)| matches!(case.step, Step::Toll(_)) && case.symptom().is_some_and(kind))
    }

    /// The cases that show a symptom of this kind now.
    fn showing(self, kind: fn(&Symptom) -> bool) -> impl Iterator<Item = Case<'a>> {
        self.cases()
            .map(|(case, _)| case)
            .filter(move |case| matches!(case.step, Step::Goes(_)) && case.symptom().is_some_and(kind))
    }

    pub(crate) fn shows_symptom(self, kind: fn(&Symptom) -> bool) -> bool {
        self.showing(kind).next().is_some()
    }

    pub(crate) fn is_off_food(self) -> bool {
        self.shows_symptom(|it| it.starves)
    }

    /// What anyone who touches them is exposed to.
    pub(crate) fn contagions(self) -> Vec<Cue> {
        let cue = |case: Case| match case.due {
            Due::Poison(_) => Cue::Poison(Dose { poison: case.name, pot: case.potency, onset: None, location: None }),
            _ => Cue::Infect(Contagion { disease: case.name, vicious: 0, degree: None, potency: None }),
        };
        self.showing(|it| it.contagious).map(cue).collect()
    }

    /// A toll that one of these skills could stop, and that skill.
    pub(crate) fn crisis(self, skills: &[Name]) -> Option<(Due, Name)> {
        let mut tolls = self.cases().filter(|(case, _)| matches!(case.step, Step::Toll(_)));
        tolls.find_map(|(case, _)| Some((case.due, case.symptom()?.eased_by.filter(|it| skills.contains(&it.0))?.0)))
    }

    /// When a later step of the same course is due.
    fn time_of(self, case: Case, step: Step) -> Option<Time> {
        self.cases().filter(|(other, _)| (other.name, other.step) == (case.name, step)).map(|(_, at)| at).max()
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Rolls a span, in seconds.
    pub(super) fn lapse(&mut self, purpose: &dyn std::fmt::Display, lapse: &Lapse) -> i64 {
        i64::from(self.points(purpose, &lapse.dice)).saturating_mul(lapse.of.0).min(self.rules.units.year)
    }

    /// Opposes a potency with a score; whether they come off better. If both fail they do, unless they `must_win`.
    pub(super) fn oppose_potency(&mut self, what: Name, potency: i32, score: Name, must_win: bool) -> bool {
        let (checks, handicap) = (&self.rules.checks, self.figure().weariness());
        let [potency, chance] = checks.contested([potency, self.figure().score(score)]);
        let its = format_args!("potency of {what}");

        let (throw, level, standing) = checks.standing(self.chance, self.setting.ask(&its), potency, handicap.lifted());
        self.note_secretly(|_| format!("The {what}, potency {potency}: {throw}: {level}."));
        if !checks.levels[level].succeeds && !must_win {
            return true;
        }
        // A healer is not resisting, and spends luck only when told to.
        let luck = if must_win { self.figure().wager_now() } else { self.figure().hedge(Some(what)) };
        let (roll, _) = self.defy(score, &what, (chance, Some(standing)), luck);
        self.heed_roll(roll.throw, None);
        let end = if roll.made { "won" } else { "lost" };
        self.note_secretly(|me| format!("{me}, {score} {chance} against the {what}: {}, {end}.", roll.throw));
        roll.made
    }

    pub(crate) fn run_course(&mut self, due: Due) {
        let Some(case) = Case::of(due, self.setting.rules) else { return };
        match (case.step, case.sign().zip(case.symptom())) {
            (Step::Onset, _) => self.sicken(case),
            (Step::Comes(at), Some((sign, symptom))) => self.show_sign(case, at, sign, symptom),
            (Step::Toll(at), Some((sign, symptom))) => self.pay_toll(case, at, sign, symptom),
            (Step::End, _) => self.tell(|me| format!("{me}'s sickness has run its course.")),
            _ => {}
        }
        if case.step == Step::End {
            self.forget_dose(case.name);
        }
        self.heed_stores();
    }

    fn sicken(&mut self, case: Case) {
        let lasts = self.lapse(&format_args!("duration of {}", case.name), &case.course.lasts);
        self.tell_secretly(|me| format!("The {} takes hold of {me}, for {}.", case.name, me.rules.units.words(lasts)));
        self.condition.schedule(self.now + lasts, case.at(Step::End));
        for (at, sign) in (0..=u8::MAX).zip(&case.course.signs) {
            match sign.after {
                None => self.run_course(case.at(Step::Comes(at))),
                Some(after) if after.0 <= lasts => self.condition.schedule(self.after(after), case.at(Step::Comes(at))),
                Some(_) => {}
            }
        }
    }

    fn show_sign(&mut self, case: Case, at: u8, sign: &Sign, symptom: &Symptom) {
        let end = self.figure().time_of(case, Step::End).unwrap_or(self.now);
        self.condition.schedule(end, case.at(Step::Goes(at)));
        let entered = self.figure().entry_of(case.name);
        self.tell(|me| {
            let confined = symptom.targets(me, entered).any(|it| matches!(it, Target::Agony(_) | Target::Numb(_)));
            let at = entered.filter(|_| confined).map(|at| seen!(" in the {}", at));
            seen!("{} is stricken with {}{}.", me, sign.is.0, at)
        });
        self.heed_nausea();
        for target in symptom.targets(self.figure(), entered) {
            // It goes by the name of its cause, so that curing that ends it too.
            self.condition.schedule(end, Due::Expire(Effect { label: case.name, target, amount: 0 }));
        }
        match &symptom.dies_in {
            Some(rounds) => {
                let left = i64::from(rounds.of(self.figure(), &[]).max(0)) * self.rules.units.round;
                self.condition.schedule(self.now + left, case.at(Step::Toll(at)));
            }
            None if symptom.bleeds || symptom.suffocates => self.await_toll(case, at, sign),
            None => {}
        }
    }

    fn await_toll(&mut self, case: Case, at: u8, sign: &Sign) {
        let next = sign.every.map_or(self.next_round(), |every| self.after(every));
        if Some(next) <= self.figure().time_of(case, Step::Goes(at)) {
            self.condition.schedule(next, case.at(Step::Toll(at)));
        }
    }

    fn pay_toll(&mut self, case: Case, at: u8, sign: &Sign, symptom: &Symptom) {
        if symptom.dies_in.is_some() {
            return self.die(&case.name);
        }
        if symptom.bleeds {
            self.weaken(Cause::Bleeding, 1, &"loss of blood");
        }
        if symptom.suffocates {
            self.gasp();
        }
        self.await_toll(case, at, sign);
    }

    /// A poison that has been neutralised does no more than it has done.
    pub(super) fn stop_spent_courses(&mut self) {
        let rules = self.setting.rules;
        let is_spent = |case: Case| case.potency <= 0 && matches!(case.step, Step::Comes(_) | Step::Toll(_));
        self.condition.cancel(|due| Case::of(due, rules).is_some_and(is_spent));
    }

    /// Ends the diseases that a healer can.
    pub(super) fn end_treatable(&mut self) {
        let treatable = |case: &Case| case.course.treatable && matches!(case.due, Due::Disease { .. });
        let first = |me: Figure| me.cases().map(|(case, _)| case).find(treatable).map(|case| case.name);
        while let Some(name) = first(self.figure()) {
            self.throw_off(name);
            self.condition.cancel(|due| matches!(due, Due::Expire(effect) if effect.label == name));
            self.tell_secretly(|me| format!("{me} is cured of {name}."));
        }
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    /// The first part tries to stop a toll that is due from the second.
    pub(crate) fn ease(&mut self, due: Due, skill: Name) -> Outcome {
        let Some(case) = Case::of(due, self.parts[1].0.rules) else { return crate::DONE };
        self.with(0, |healer| healer.practise(skill));
        if !self.with(0, |healer| healer.oppose_potency(case.name, case.potency, skill, true)) {
            self.with(1, |patient| patient.tell(|me| seen!("{} does not help {}.", skill, me)));
            return "failure";
        }
        self.with(1, |patient| {
            patient.condition.cancel(|other| other == due);
            patient.tell(|me| seen!("{} keeps {} alive until it passes.", skill, me));
        });
        "success"
    }
}
