//! Percentile rolls: levels of success, multiples of a characteristic, and the resistance table.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use astragal_dice::chance::{Ask, Chance, Log};
use serde::Deserialize;

use crate::characters::ScoreName;
use crate::formula::{Formula, Scope, ratio, scope};
use crate::rules::Flaw;
use crate::table::row_name;
use crate::travel::OfSkill;
use crate::wind::Windage;
use crate::{Actor, Figure, Name, Note, Outcome, Table, UNABLE};

scope!(AtChance, personal: false, "chance");
scope!(Opposed, personal: false, "active", "passive");

row_name!(GradeName, "@checks.grades");
row_name!(LevelName, "@checks.levels");

const FACES: usize = 100;

/// Chances below this have their levels worked out once.
const REMEMBERED: usize = 256;

#[derive(Debug, Deserialize)]
pub struct Checks {
    /// A roll takes the first level that it fits, or else the last.
    pub levels: Table<Level>,
    /// Faces that nothing is ever added to.
    pub natural: Vec<i64>,
    pub resistance: Formula<Opposed>,
    /// What lifts more than a full load.
    pub lift: ScoreName,
    /// From easiest to hardest: what each makes of a skill. There are none where difficulty is a plain modifier.
    #[serde(default)]
    pub grades: Table<Formula<OfSkill>>,
    pub standard: Option<GradeName>,
    /// In a contest, whatever the best skill has over this comes off everyone's.
    pub contest_ceiling: Option<i32>,
    #[serde(skip)]
    ladders: OnceLock<Box<[OnceLock<Ladder>]>>,
}

#[derive(Debug, Deserialize)]
pub struct Level {
    #[serde(default)]
    pub succeeds: bool,
    /// Higher is better.
    pub rank: i32,
    pub up_to: Option<Formula<AtChance>>,
    pub from: Option<Formula<AtChance>>,
}

/// A position among the grades.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grade(i32);

impl Grade {
    pub fn harder(self, steps: i32) -> Self {
        Self(self.0 + steps)
    }
}

/// A roll that others may have to beat: by level, and within a level by the higher face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Standing {
    pub rank: i32,
    pub face: i64,
}

/// The position of each roll's level.
type Ladder = [u8; FACES];

/// A roll against so many times a characteristic or skill.
#[derive(Debug, Deserialize)]
#[serde(bound = "S: Scope")]
pub struct Multiple<S = crate::formula::Characteristics> {
    pub of: ScoreName,
    pub times: Formula<S>,
}

/// What fatigue adds to someone's percentile rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handicap {
    pub add: i32,
    pub class: Name,
}

/// A d100 as it fell and as it counts: "02 + 3 (Winded) = 05".
#[derive(Clone, Copy)]
pub struct Throw {
    face: i64,
    counts: i64,
    handicap: Handicap,
}

impl Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Handicap { add, class } = self.handicap;
        write!(f, "{:02}", self.face % 100)?;
        if self.counts != self.face {
            write!(f, " + {add} ({class}) = {:02}", self.counts % 100)
        } else if add != 0 {
            write!(f, " (natural)")
        } else {
            Ok(())
        }
    }
}

/// What a multiple comes to for someone: "CON 13 x4 = 52".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    of: Name,
    score: i32,
    times: i32,
    /// The species whose average stands in.
    average: Option<Name>,
}

impl Target {
    pub fn chance(self) -> i32 {
        self.score.saturating_mul(self.times)
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.of, self.score)?;
        if let Some(species) = self.average {
            write!(f, " [{species} average]")?;
        }
        write!(f, " x{} = {}", self.times, self.chance())
    }
}

/// A roll that is simply made or missed: "71, missed".
#[derive(Clone, Copy)]
pub struct Try {
    pub throw: Throw,
    pub made: bool,
}

impl Display for Try {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {}", self.throw, if self.made { "made" } else { "missed" })
    }
}

impl Checks {
    fn ladder(&self, chance: i32) -> Ladder {
        let chance = chance.max(0);
        let work_out = || {
            let mut ladder = [self.levels.len() as u8 - 1; FACES];
            let edge =
                |formula: &Option<Formula<_>>, open| formula.as_ref().map_or(open, |it| it.given(&[ratio(chance)]));
            for (position, level) in (0..self.levels.len()).rev().zip(self.levels.rows().rev()) {
                for roll in edge(&level.from, 1).max(1)..=edge(&level.up_to, i32::MAX).min(FACES as i32) {
                    ladder[roll as usize - 1] = position as u8;
                }
            }
            ladder
        };
        let ladders = self.ladders.get_or_init(|| (0..REMEMBERED).map(|_| OnceLock::new()).collect());
        ladders.get(chance as usize).map_or_else(work_out, |ladder| *ladder.get_or_init(work_out))
    }

    /// Rolls a d100 against `chance`; `reading` says what matters about the level that it comes to.
    fn throw<T: Copy + Eq>(
        &self,
        dice: &mut impl Chance,
        ask: Ask,
        chance: i32,
        handicap: Handicap,
        reading: impl Fn(Name, &Level, i64) -> T,
    ) -> (Throw, T) {
        let ladder = self.ladder(chance);
        let counts = |face: i64| match self.natural.contains(&face) {
            true => face,
            false => (face + i64::from(handicap.add)).clamp(1, FACES as i64),
        };
        let rolled = dice.d100(ask, |face| {
            let (name, level) = self.levels.nth(ladder[counts(face) as usize - 1].into());
            reading(name, level, counts(face))
        });
        (Throw { face: rolled.total, counts: counts(rolled.total), handicap }, rolled.outcome)
    }

    pub fn attempt(&self, dice: &mut impl Chance, ask: Ask, chance: i32, handicap: Handicap) -> Try {
        self.beat(dice, ask, chance, handicap, None)
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        let is_open = |level: &Level| level.up_to.is_none() && level.from.is_none();
        let sound = self.levels.rows().position(is_open) == Some(self.levels.len() - 1);
        let flaw = "must end with its one level that has no range, for every other roll; place a new level with before = \"NAME\"";
        (!sound).then(|| ("checks.levels".into(), flaw.into()))
    }

    pub fn grade(&self, name: Name) -> Grade {
        Grade(self.grades.position(name).unwrap_or(0) as i32)
    }

    pub fn standard(&self) -> Grade {
        self.standard.map_or(Grade(0), |name| self.grade(name.0))
    }

    /// Grades don't add up: the hardest holds, and the standard one is only the lack of any other.
    pub fn hardest(&self, a: Grade, b: Grade) -> Grade {
        if a == self.standard() || b == self.standard() { Grade(a.0 + b.0 - self.standard().0) } else { a.max(b) }
    }

    /// What a skill comes to at a grade.
    pub fn graded(&self, skill: i32, grade: Grade) -> i32 {
        match self.grades.is_empty() || grade == self.standard() {
            true => skill.max(0),
            false => self.grades.nth(grade.0.max(0) as usize).1.given(&[ratio(skill.max(0))]).max(0),
        }
    }

    /// The chances of a contest, once any excess has been taken off them all.
    pub fn contested<const N: usize>(&self, chances: [i32; N]) -> [i32; N] {
        let excess =
            self.contest_ceiling.zip(chances.iter().max()).map_or(0, |(ceiling, best)| (best - ceiling).max(0));
        chances.map(|chance| (chance - excess).max(0))
    }

    /// Rolls for a level.
    pub fn level(&self, dice: &mut impl Chance, ask: Ask, chance: i32, handicap: Handicap) -> (Throw, Name) {
        self.throw(dice, ask, chance, handicap, |name, _, _| name)
    }

    /// Rolls for a level that others may have to beat. A failure's face never matters, so it is not kept.
    pub fn standing(
        &self,
        dice: &mut impl Chance,
        ask: Ask,
        chance: i32,
        handicap: Handicap,
    ) -> (Throw, Name, Standing) {
        let reading = |name, level: &Level, face| {
            (name, Standing { rank: level.rank, face: if level.succeeds { face } else { 0 } })
        };
        let (throw, (name, standing)) = self.throw(dice, ask, chance, handicap, reading);
        (throw, name, standing)
    }

    /// Rolls to beat an earlier roll, which takes a success; with none to beat, a success is enough.
    pub fn beat(
        &self,
        dice: &mut impl Chance,
        ask: Ask,
        chance: i32,
        handicap: Handicap,
        other: Option<Standing>,
    ) -> Try {
        let beats = |_, level: &Level, face| level.succeeds && Some(Standing { rank: level.rank, face }) > other;
        let (throw, made) = self.throw(dice, ask, chance, handicap, beats);
        Try { throw, made }
    }

    /// The chance that `active` overcomes `passive`.
    pub fn overcomes(&self, active: i32, passive: i32) -> i32 {
        self.resistance.given(&[ratio(active), ratio(passive)])
    }
}

/// A check that the game master calls for.
#[derive(Clone, Debug)]
pub struct Check {
    pub of: Name,
    /// For a characteristic; a skill has none.
    pub times: Option<i32>,
    pub modifier: i32,
    /// They are on the march, and not moving carefully.
    pub hurried: bool,
    pub windage: Option<Windage>,
}

/// Their characteristic against a passive figure, on the resistance table.
#[derive(Clone, Debug)]
pub struct Contest {
    pub of: Name,
    pub against: i32,
    /// It takes effort, so they must be up.
    pub strives: bool,
}

impl Figure<'_> {
    pub fn target(self, of: Name, times: i32) -> Target {
        Target { of, score: self.score(of), times, average: self.assumes(of).then_some(self.profile.sheet.species) }
    }

    pub fn multiple<S: Scope>(self, multiple: &Multiple<S>, given: &[astragal_dice::Ratio]) -> Target {
        self.target(multiple.of.0, multiple.times.of(self, given))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Makes or misses a roll against `chance`.
    pub(crate) fn attempt(&mut self, purpose: &dyn Display, chance: i32) -> Try {
        let (ask, handicap) = (self.ask(purpose), self.figure().handicap());
        self.rules.checks.attempt(self.chance, ask, chance, handicap)
    }

    /// Rolls a skill against an earlier roll, such as the attack that dealt a wound; whether they beat it.
    pub(crate) fn withstand(&mut self, skill: Name, what: &dyn Display, other: Option<Standing>) -> bool {
        let (chance, handicap) = (self.figure().skill(skill), self.figure().handicap());
        let purpose = format_args!("{skill} against {what}");
        let roll = self.rules.checks.beat(self.chance, self.setting.ask(&purpose), chance, handicap, other);
        self.note(|me| {
            format!(
                "{me}, {skill} {chance} against {what}: {}, {}.",
                roll.throw,
                if roll.made { "won" } else { "lost" }
            )
        });
        roll.made
    }

    /// Rolls against `chance` for a level of success.
    pub(crate) fn grade(&mut self, purpose: &dyn Display, chance: i32) -> (Throw, Name) {
        let (ask, handicap) = (self.ask(purpose), self.figure().handicap());
        self.rules.checks.level(self.chance, ask, chance, handicap)
    }

    /// The outcome for someone who must act and is down.
    pub(crate) fn unable(&mut self) -> Option<Outcome> {
        if self.condition.dead {
            return Some(self.decline(UNABLE, |me| format!("{me} is dead.")));
        }
        let reason = self.figure().why_down()?;
        Some(self.decline(UNABLE, |me| format!("{me} cannot act: {reason}.")))
    }

    pub(crate) fn check(&mut self, check: &Check) -> Outcome {
        let Check { of, times, modifier, hurried, windage } = *check;
        if let Some(unable) = times.is_none().then(|| self.unable()).flatten() {
            return unable;
        }
        let target = self.figure().target(of, times.unwrap_or(1));
        let marching = self.rules.travel.on_the_march(of, target.chance(), self.rules).filter(|_| hurried);
        let base = marching.unwrap_or(target.chance());
        let wind = windage.map_or(0, |windage| self.figure().windage(windage, base));
        let chance = (base + wind + modifier).max(0);
        let (throw, level) = self.grade(&of, chance);
        if times.is_none() {
            self.practise(of);
        }
        self.tell(|me| {
            let learnt = if times.is_some() { target.score } else { me.learnt(of) };
            let mut working = if times.is_some() { target.to_string() } else { format!("{of} {learnt}") };
            let changes = [
                (target.score - learnt, " from effects"),
                (base - target.chance(), " on the march"),
                (wind, " for wind"),
                (modifier, ""),
            ];
            let changes: Vec<_> =
                changes.iter().filter(|it| it.0 != 0).map(|(by, why)| format!("{by:+}{why}")).collect();
            if !changes.is_empty() {
                working = format!("{working} ({}) = {chance}", changes.join(", "));
            }
            format!("{me}, {working}: {throw}: {level}.")
        });
        level.as_str()
    }

    pub(crate) fn contest(&mut self, &Contest { of, against, strives }: &Contest) -> Outcome {
        if let Some(unable) = strives.then(|| self.unable()).flatten() {
            return unable;
        }
        let score = self.figure().score(of);
        let chance = self.rules.checks.overcomes(score, against);
        let roll = self.attempt(&format_args!("{of} against {against}"), chance);
        self.tell(|me| format!("{me}, {of} {score} against {against} ({chance}%): {roll}."));
        if roll.made { "success" } else { "failure" }
    }
}

#[derive(Clone, Debug)]
pub enum JointCue {}

impl<C: Chance, L: Log<(usize, Note)>> crate::Troupe<'_, C, L> {
    pub(crate) fn take_check(&mut self, cue: &JointCue) -> Outcome {
        match *cue {}
    }
}
