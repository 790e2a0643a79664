//! Catching a disease, its course, and getting over it.

use astragal_dice::chance::{Ask, Chance, Log, SubRule};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::course::{Course, Step};
use crate::calendar::Span;
use crate::characters::{CharacteristicName, ScoreName};
use crate::checks::{Handicap, Multiple, Target};
use crate::clock::Due;
use crate::condition::Mark;
use crate::fatigue::Cause;
use crate::healing::{Rate, Week};
use crate::routine::Effort;
use crate::wounds::Site;
use crate::{Actor, DONE, Figure, Name, Note, Outcome, REFUSED, Rules, Table, seen};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Diseases {
    /// The roll to avoid a disease, which is made again after each miss.
    pub avoid: Multiple,
    /// How bad a disease is for one miss, two and so on, each with the time between its losses.
    pub degrees: Table<Span>,
    /// The roll to throw off a disease, which is made after each loss.
    pub recovery: Recovery,
    /// How a mild disease gives back what it took.
    pub convalescence: Rate,
    /// The diseases.
    pub kinds: Table<Disease>,
}

/// The multiple for a recovery roll, by what the patient is doing.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Recovery {
    /// The score that is multiplied for the roll to recover.
    pub of: ScoreName,
    /// The multiple for a patient in bed.
    pub bed: i32,
    /// The multiple for a patient who is up, and doing little.
    pub light: i32,
    /// The multiple for a patient on the road or in camp.
    pub hiking: i32,
    /// The multiple for a patient who is working hard.
    pub strenuous: i32,
    /// The multiple for a wounded patient whatever they are doing, and the least that it can ever be.
    pub wounded: i32,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Disease {
    /// A set course of symptoms, which the disease runs in place of having a degree and taking points.
    pub course: Option<Course>,
    /// The characteristic that the disease takes; left out, it takes classes of fatigue.
    pub affects: Option<CharacteristicName>,
    /// What the disease takes is gone for good.
    #[serde(default)]
    pub serious: bool,
    /// The armour on each location that the disease crusts over; each that shows costs a point.
    pub scales: Option<i32>,
    /// What a player is told in place of the diagnosis.
    pub symptoms: Name,
}

#[derive(Clone, Debug)]
pub struct Contagion {
    pub disease: Name,
    /// Steps taken off the recovery multiple.
    pub vicious: u8,
    /// Rolled for, when left out.
    pub degree: Option<Name>,
    /// For one with a course, in place of its own.
    pub potency: Option<i32>,
}

/// How far a disease has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Taking { degree: Name, vicious: u8 },
    Course(Step),
}

const NOT_CAUGHT: Outcome = "not caught";

/// The rolls to avoid a disease, which come to a number of misses.
struct Misses;

impl SubRule for Misses {
    type Rules = Rules;
    type Key = (Name, Target, Handicap);
    type Outcome = usize;
    type Note = Note;

    fn run(rules: &Rules, key: &Self::Key, who: &str, chance: &mut impl Chance, log: &mut impl Log<Note>) -> usize {
        let (disease, target, handicap) = *key;
        let misses = |_: &usize| {
            let ask = Ask { who, purpose: &format_args!("avoiding {disease}") };
            let roll = rules.checks.attempt(chance, ask, target.chance(), handicap);
            log.note(|| Note {
                routine: true,
                secret: true,
                ..Note::news(format!("{who}, against {disease} ({target}): {roll}."))
            });
            !roll.made
        };
        (0..rules.hazards.disease.degrees.len()).take_while(misses).count()
    }
}

impl<'a> Figure<'a> {
    fn scaled(self) -> impl Iterator<Item = (Name, Name)> + 'a {
        self.condition.marks.iter().filter_map(|(mark, _)| match *mark {
            Mark::Scaled { disease, location } => Some((disease, location)),
            _ => None,
        })
    }

    pub fn is_scaled(self, location: Name) -> bool {
        self.scaled().any(|(_, scaled)| scaled == location)
    }

    pub(super) fn touches(self, a: Name, b: Name) -> bool {
        self.body()[a].joins.contains(&b) || self.body()[b].joins.contains(&a)
    }

    /// The first clear location that touches one which this disease has scaled.
    fn next_to_scale(self, disease: Name) -> Option<Name> {
        let body = self.body();
        let borders = |clear: &Name| self.scaled().any(|(by, scaled)| by == disease && self.touches(*clear, scaled));
        body.names().filter(|location| !self.is_scaled(*location)).find(borders)
    }

    fn recovery_roll(self, vicious: u8) -> (Target, &'static str) {
        let Recovery { of, bed, light, hiking, strenuous, wounded } = self.rules.hazards.disease.recovery;
        let (times, why) = match self.routine.activity.effort {
            _ if self.is_wounded() => (wounded, "wounded"),
            Effort::Bed => (bed, "in bed"),
            Effort::Light => (light, "not in bed"),
            Effort::Hiking => (hiking, "in the wilds"),
            Effort::Strenuous => (strenuous, "working hard"),
        };
        (self.target(of.0, (times - i32::from(vicious)).max(wounded)), why)
    }

    /// How they stand in whatever a disease takes: "DEX 14", "Weary (+6)".
    fn toll_of(self, disease: Name) -> String {
        match self.rules.hazards.disease.kinds[disease].affects {
            Some(score) => format!("{} {}", score.0, self.score(score.0)),
            None => self.class().to_string(),
        }
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn infect(&mut self, &Contagion { disease, vicious, degree, potency }: &Contagion) -> Outcome {
        let rules = &self.rules.hazards.disease;
        if self.condition.awaits(|due| matches!(due, Due::Disease { disease: had, .. } if had == disease)) {
            self.tell_secretly(|me| format!("{me} has {disease} already."));
            return "already ill";
        }
        if let Some(course) = &rules.kinds[disease].course {
            return self.incubate(disease, course, potency.unwrap_or(course.potency));
        }
        let degree = degree.or_else(|| {
            let key = (disease, self.figure().multiple(&rules.avoid, &[]), self.figure().weariness());
            let who = self.profile.sheet.name.as_str();
            let misses = self.chance.tabulated::<Misses>(self.setting.rules, key, who, self.log);
            misses.checked_sub(1).map(|position| rules.degrees.nth(position).0)
        });
        let Some(degree) = degree else {
            self.tell_secretly(|me| format!("{me} does not catch {disease}."));
            return NOT_CAUGHT;
        };
        let every = rules.degrees[degree];
        self.tell_secretly(|me| {
            format!(
                "{me} catches {disease}, {degree}: a point every {}.",
                me.rules.units.words(every.0).trim_start_matches("1 ")
            )
        });
        self.tell(|me| seen!("{} falls ill: {}.", me, rules.kinds[disease].symptoms));
        self.condition.cancel(|due| matches!(due, Due::Convalesce { disease: from, .. } if from == disease));
        if self.worsen(disease) {
            self.condition
                .schedule(self.after(every), Due::Disease { disease, stage: Stage::Taking { degree, vicious } });
        }
        degree.as_str()
    }

    fn incubate(&mut self, disease: Name, course: &Course, potency: i32) -> Outcome {
        if self.oppose_potency(disease, potency, course.against.0, false) {
            self.tell_secretly(|me| format!("{me} does not catch {disease}."));
            return NOT_CAUGHT;
        }
        let delay = self.lapse(&format_args!("onset of {disease}"), &course.onset);
        self.condition.schedule(self.now + delay, Due::Disease { disease, stage: Stage::Course(Step::Onset) });
        self.tell_secretly(|me| {
            format!("{me} catches {disease} ({}). It shows in {}.", course.route, me.rules.units.words(delay))
        });
        "caught"
    }

    /// Loses a point; whether the disease goes on, which a serious one doesn't once it has taken everything.
    fn worsen(&mut self, disease: Name) -> bool {
        let kind = &self.rules.hazards.disease.kinds[disease];
        let standing = |me: Figure| kind.affects.map_or(me.classes_lost() as i32, |score| me.score(score.0));
        let before = standing(self.figure());
        match kind.affects {
            None => drop(self.lose_class(Cause::Illness, self.rules.fatigue.cures.of(Cause::Illness))),
            Some(_) if kind.scales.is_some() && !self.body().is_empty() => self.spread_scales(disease),
            Some(CharacteristicName(score)) if kind.serious => {
                self.condition.add_mark(Mark::Lost(score), self.figure().lasting(score).clamp(0, 1));
            }
            Some(score) => self.condition.add_mark(Mark::Sapped { disease }, self.figure().score(score.0).min(1)),
        }
        if standing(self.figure()) != before {
            self.note_secretly(|me| format!("{disease} takes its toll of {me}. Now {}.", me.toll_of(disease)));
        }
        !kind.serious || kind.affects.is_none_or(|score| self.figure().lasting(score.0) > 0)
    }

    fn spread_scales(&mut self, disease: Name) {
        let begun = self.figure().scaled().any(|(by, _)| by == disease);
        let next = if begun { self.figure().next_to_scale(disease).map(Site::At) } else { Some(self.roll_location()) };
        if let Some(Site::At(location)) = next {
            self.condition.set_mark(Mark::Scaled { disease, location }, 1);
            self.note(|me| format!("Scales cover {me}'s {location}."));
        }
    }

    pub(crate) fn suffer_disease(&mut self, disease: Name, stage: Stage) {
        if stage == Stage::Course(Step::Onset) {
            self.tell(|me| seen!("{} falls ill: {}.", me, me.rules.hazards.disease.kinds[disease].symptoms));
        }
        let Stage::Taking { degree, vicious } = stage else { return self.run_course(Due::Disease { disease, stage }) };
        if !self.worsen(disease) || self.figure().why_dead().is_some() {
            return;
        }
        let (target, why) = self.figure().recovery_roll(vicious);
        let roll = self.attempt(&format_args!("recovery from {disease}"), target.chance());
        self.note_secretly(|me| format!("{me}, recovery from {disease} ({target}; {why}): {roll}."));
        if roll.made {
            self.throw_off(disease);
            self.tell(|me| format!("{me}'s illness has run its course."));
        } else {
            let next = self.after(self.rules.hazards.disease.degrees[degree]);
            self.condition.schedule(next, Due::Disease { disease, stage });
        }
    }

    /// Ends a disease, and starts any convalescence.
    pub(crate) fn throw_off(&mut self, disease: Name) {
        self.condition.cancel(|due| matches!(due, Due::Disease { disease: it, .. } if it == disease));
        if !self.condition.awaits(|due| matches!(due, Due::Convalesce { disease: it, .. } if it == disease)) {
            self.keep_convalescing(disease);
        }
    }

    fn keep_convalescing(&mut self, disease: Name) {
        let rules = &self.rules.hazards.disease;
        let tired = rules.kinds[disease].affects.is_none()
            && self.condition.fatigue.iter().any(|it| it.cause == Cause::Illness);
        let marked =
            self.condition.mark(Mark::Sapped { disease }) > 0 || self.figure().scaled().any(|it| it.0 == disease);
        if !rules.kinds[disease].serious && (tired || marked) {
            self.condition
                .schedule(self.after(rules.convalescence.every), Due::Convalesce { disease, week: Week::Rested });
        }
    }

    pub(crate) fn convalesce(&mut self, disease: Name, week: Week) {
        let rules = &self.rules.hazards.disease;
        let dice = rules.convalescence.dice(week != Week::Spoilt);
        let points = self.points(&format_args!("convalescence from {disease}"), dice);
        if rules.kinds[disease].affects.is_none() {
            self.regain(points.min(u8::MAX.into()) as u8, |lost| lost.cause == Cause::Illness);
        }
        let sapped = Mark::Sapped { disease };
        self.condition.add_mark(sapped, -points.min(self.condition.mark(sapped)));
        for _ in 0..points {
            let Some((_, location)) = self.figure().scaled().find(|(by, _)| *by == disease) else { break };
            self.condition.set_mark(Mark::Scaled { disease, location }, 0);
            self.condition.set_mark(Mark::Repaired(location), 0);
        }
        self.note(|me| format!("{me} convalesces ({dice}: {points}). Now {}.", me.toll_of(disease)));
        self.keep_convalescing(disease);
    }

    /// Gives back permanent losses, as divine magic can.
    pub(crate) fn restore(&mut self, characteristic: Name, points: Option<i32>) -> Outcome {
        self.blind.reads(characteristic);
        let lost = self.condition.mark(Mark::Lost(characteristic));
        if lost == 0 {
            return self.decline(REFUSED, |me| format!("{me} has lost no {characteristic} for good."));
        }
        let points = points.map_or(lost, |points| points.min(lost));
        self.condition.add_mark(Mark::Lost(characteristic), -points);
        self.tell(|me| {
            format!("{me} has {points} {characteristic} restored. Now {characteristic} {}.", me.score(characteristic))
        });
        DONE
    }
}
