//! Percentile rolls: levels of success, multiples of a characteristic, and the resistance table.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use astragal_dice::chance::{Ask, Chance, Log};
use serde::Deserialize;

use crate::characters::ScoreName;
use crate::formula::{Formula, Scope, ratio, scope};
use crate::rules::Flaw;
use crate::wind::Windage;
use crate::{Actor, Figure, Name, Note, Outcome, Table, UNABLE};

scope!(AtChance, personal: false, "chance");
scope!(Opposed, personal: false, "active", "passive");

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
    #[serde(skip)]
    ladders: OnceLock<Box<[OnceLock<Ladder>]>>,
}

#[derive(Debug, Deserialize)]
pub struct Level {
    #[serde(default)]
    pub succeeds: bool,
    pub up_to: Option<Formula<AtChance>>,
    pub from: Option<Formula<AtChance>>,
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
        reading: impl Fn(Name, &Level) -> T,
    ) -> (Throw, T) {
        let ladder = self.ladder(chance);
        let counts = |face: i64| match self.natural.contains(&face) {
            true => face,
            false => (face + i64::from(handicap.add)).clamp(1, FACES as i64),
        };
        let rolled = dice.d100(ask, |face| {
            let (name, level) = self.levels.nth(ladder[counts(face) as usize - 1].into());
            reading(name, level)
        });
        (Throw { face: rolled.total, counts: counts(rolled.total), handicap }, rolled.outcome)
    }

    pub fn attempt(&self, dice: &mut impl Chance, ask: Ask, chance: i32, handicap: Handicap) -> Try {
        let (throw, made) = self.throw(dice, ask, chance, handicap, |_, level| level.succeeds);
        Try { throw, made }
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        let is_open = |level: &Level| level.up_to.is_none() && level.from.is_none();
        let sound = self.levels.rows().position(is_open) == Some(self.levels.len() - 1);
        let flaw = "must end with its one level that has no range, for every other roll; place a new level with before = \"NAME\"";
        (!sound).then(|| ("checks.levels".into(), flaw.into()))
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

    /// Rolls against `chance` for a level of success.
    pub(crate) fn grade(&mut self, purpose: &dyn Display, chance: i32) -> (Throw, Name) {
        let (ask, handicap) = (self.ask(purpose), self.figure().handicap());
        self.rules.checks.throw(self.chance, ask, chance, handicap, |level, _| level)
    }

    /// The outcome for someone who must act and is down.
    pub(crate) fn unable(&mut self) -> Option<Outcome> {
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
