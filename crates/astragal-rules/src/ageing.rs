//! What birthdays take: from old age, from an idle year, and from skills left unused.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use crate::characters::{CharacteristicName, SkillName};
use crate::checks::GradeName;
use crate::clock::Due;
use crate::condition::Mark;
use crate::formula::{Formula, ratio, scope};
use crate::{Actor, Figure, Name, Note, Sheet, Table};

scope!(OfRoll, personal: false, "roll");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Ageing {
    /// The first birthday on which each characteristic is rolled for.
    #[serde(default)]
    pub from: Table<i32>,
    /// The dice of an ageing roll.
    pub dice: Dice,
    /// The points that an ageing roll takes, by the `roll`.
    pub loss: Formula<OfRoll>,
    /// Further ageing rolls for a year without training or adventure.
    pub idle: Idle,
    /// Ageing rolls for skills on the sheet that went unused all year.
    pub decay: Decay,
    /// The birthdays that bring trials against old age.
    #[serde(default)]
    pub milestones: Vec<Milestone>,
    /// The skill rolls made at a milestone; a failure takes from a characteristic, and kills if it takes all.
    #[serde(default)]
    pub trials: Vec<Trial>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Milestone {
    /// The age that brings the trials.
    pub age: i32,
    /// The grade of difficulty that the trials are rolled at.
    pub grade: GradeName,
    /// Every later birthday is a milestone too.
    #[serde(default)]
    pub yearly: bool,
}

/// A skill roll against old age. A failure takes from one characteristic at random, and kills if it takes all.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Trial {
    /// The skill that is rolled against old age.
    pub skill: SkillName,
    /// The points that a failed trial takes.
    pub takes: Dice,
    /// The characteristics of which one, picked at random, loses them.
    pub from: Vec<CharacteristicName>,
}

/// A year without training or adventure rolls for these at any age, and twice for any that age rolls for.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Idle {
    /// Whether an idle year brings ageing rolls.
    pub on: bool,
    /// Rolled for after an idle year at any age; any that age rolls for is rolled for twice.
    pub characteristics: Vec<CharacteristicName>,
}

/// Each skill on the sheet that went unused all year is rolled for too.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Decay {
    /// Whether unused skills decay.
    pub on: bool,
    /// What an unused skill loses for each point that its ageing roll takes.
    pub percent_per_point: i32,
}

impl Ageing {
    /// Every score that a birthday could roll for.
    pub fn scores<'a>(&'a self, sheet: &'a Sheet) -> impl Iterator<Item = Name> + 'a {
        let idle = self.idle.characteristics.iter().map(|name| name.0).filter(|name| self.from.get(*name).is_none());
        self.from.names().chain(idle).chain(sheet.skills.names().filter(|_| self.decay.on))
    }
}

impl Figure<'_> {
    /// The grade of this birthday's trials, if it has any.
    fn milestone(self) -> Option<Name> {
        let (age, milestones) = (self.condition.age?, self.rules.ageing.milestones.iter());
        let reached = milestones.filter(|it| it.age == age || (it.yearly && it.age < age));
        reached.max_by_key(|it| it.age).map(|it| it.grade.0)
    }

    /// The scores to roll for on this birthday, in order; one may come twice.
    fn years_toll(self) -> impl Iterator<Item = Name> {
        let ageing = &self.rules.ageing;
        let idle = ageing.idle.on && !self.condition.active;
        ageing.scores(&self.profile.sheet).flat_map(move |score| {
            let old = ageing.from.get(score).is_some_and(|from| self.condition.age >= Some(*from));
            let rusty = idle && (old || ageing.idle.characteristics.contains(&CharacteristicName(score)));
            let is_skill = self.rules.characters.characteristics.get(score).is_none();
            let unused = is_skill && self.condition.mark(Mark::Used(score)) == 0;
            std::iter::repeat_n(score, usize::from(old) + usize::from(rusty) + usize::from(unused))
        })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn practise(&mut self, skill: Name) {
        if self.rules.ageing.decay.on {
            self.condition.set_mark(Mark::Used(skill), 1);
        }
    }

    pub(crate) fn have_birthday(&mut self) {
        self.condition.schedule(self.now + self.rules.units.year, Due::Birthday);
        if let Some(age) = &mut self.condition.age {
            *age += 1;
        }
        self.note(|me| me.condition.age.map_or(format!("It is {me}'s birthday."), |age| format!("{me} turns {age}.")));
        self.queue_ageing(0);
        if self.figure().milestone().is_some() {
            for turn in (0..=u8::MAX).take(self.rules.ageing.trials.len()) {
                self.condition.schedule(self.now, Due::Trial { turn });
            }
        }
    }

    pub(crate) fn defy_age(&mut self, turn: u8) {
        let (checks, me) = (&self.rules.checks, self.figure());
        let Some((trial, grade)) = self.rules.ageing.trials.get(usize::from(turn)).zip(me.milestone()) else { return };
        // It stands for years, so how they happen to feel on the day is no matter.
        let (skill, fresh) = (trial.skill.0, me.weariness().lifted());
        let percent = checks.graded(me.learnt(skill), checks.grade(grade));
        let purpose = format_args!("{skill} against age");
        let roll = (percent > 0).then(|| checks.attempt(self.chance, self.setting.ask(&purpose), percent, fresh));
        self.note(|me| {
            let roll = roll.map_or("no chance".to_owned(), |roll| roll.to_string());
            format!("{me}, {skill} {percent} ({grade}) against age: {roll}.")
        });
        if roll.is_some_and(|roll| roll.made) || trial.from.is_empty() {
            return;
        }
        let which = self.points(&"what age takes", &Dice::die(trial.from.len() as u32));
        let score = trial.from[which.max(1) as usize - 1].0;
        let had = self.figure().lasting(score);
        let lost = self.points(&format_args!("ageing ({score})"), &trial.takes).min(had).max(0);
        self.condition.add_mark(Mark::Lost(score), lost);
        self.tell(|me| format!("{me} loses {lost} {score} to age. Now {score} {}.", me.score(score)));
        if lost > 0 && lost == had {
            self.die(&"old age");
        }
    }

    /// Each roll is a step of its own, so that exact odds can merge between them.
    fn queue_ageing(&mut self, from: usize) {
        let toll: SmallVec<[Name; 16]> = self.figure().years_toll().skip(from).collect();
        for (turn, score) in (from..).zip(toll) {
            if !self.blind.puts_off(score) {
                return self.condition.schedule(self.now, Due::Age { turn: turn as u16 });
            }
            self.condition.add_mark(Mark::Owed(score), 1);
        }
        self.condition.active = false;
        self.condition.marks.retain(|(mark, _)| !matches!(mark, Mark::Used(_)));
    }

    pub(crate) fn age(&mut self, turn: u16) {
        let Some(score) = self.figure().years_toll().nth(turn.into()) else { return };
        self.roll_ageing(score);
        // Whoever has died of it makes no more rolls.
        if self.figure().why_dead().is_none() {
            self.queue_ageing(usize::from(turn) + 1);
        }
    }

    /// One ageing roll, which reads and changes nothing but what this score has lost.
    pub fn roll_ageing(&mut self, score: Name) {
        let ageing = &self.rules.ageing;
        let loss = |roll| ageing.loss.given(&[ratio(roll)]).max(0);
        let rolled = self.chance.band(self.ask(&format_args!("ageing ({score})")), &ageing.dice, loss);
        let lost = match self.profile.sheet.skills.get(score) {
            Some(stated) => {
                let left = stated - self.condition.mark(Mark::Lost(score));
                rolled.outcome.saturating_mul(ageing.decay.percent_per_point).min(left)
            }
            None => rolled.outcome.min(self.figure().lasting(score)),
        };
        self.condition.add_mark(Mark::Lost(score), lost);
        self.note(|me| {
            let toll =
                if lost > 0 { format!("loses {lost}. Now {score} {}", me.score(score)) } else { "no loss".to_owned() };
            format!("{me}, ageing ({score}, {}): {}, {toll}.", ageing.dice, rolled.total)
        });
    }
}
