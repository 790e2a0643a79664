//! Reading a d100 as a level of success.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use astragal_dice::chance::{Ask, Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Checks;
use super::luck::{Luck, swapped};
use crate::formula::{Formula, ratio, scope};
use crate::hooks::Sprung;
use crate::table::row_name;
use crate::{Actor, Name, Note};

scope!(AtChance, personal: false, "chance");

row_name!(LevelName, "@checks.levels");

pub(super) const FACES: usize = 100;

/// Chances below this have their levels worked out once.
const REMEMBERED: usize = 256;

/// The position of each roll's level.
type Ladder = [u8; FACES];

pub(super) type Ladders = OnceLock<Box<[OnceLock<Ladder>]>>;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Level {
    /// The level is a success.
    #[serde(default)]
    pub succeeds: bool,
    /// How good the level is against another; higher is better.
    pub rank: i32,
    /// The highest roll that is of this level, at a `chance`.
    pub up_to: Option<Formula<AtChance>>,
    /// The lowest roll that is of this level, at a `chance`.
    pub from: Option<Formula<AtChance>>,
}

impl Level {
    fn beats(&self, face: i64, rival: Option<Standing>) -> bool {
        self.succeeds && Some(Standing { rank: self.rank, face }) > rival
    }
}

/// A roll that others may have to beat: by level, and within a level by the higher face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Standing {
    pub rank: i32,
    pub face: i64,
}

/// What fatigue and pain do to someone's percentile rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handicap {
    pub add: i32,
    pub class: Name,
    /// The highest roll that can succeed, for someone in agony.
    pub ceiling: Option<u8>,
}

impl Handicap {
    /// For a roll that calls for no effort of the body.
    pub fn painless(self) -> Self {
        Self { ceiling: None, ..self }
    }

    /// For a roll that is not theirs to hinder.
    pub fn lifted(self) -> Self {
        Self { add: 0, ..self.painless() }
    }
}

/// A d100 as it fell and as it counts: "02 + 3 (Winded) = 05".
#[derive(Clone, Copy)]
pub struct Throw {
    face: i64,
    counts: i64,
    pub(super) handicap: Handicap,
    /// The hooks that it sets off.
    pub(crate) sprung: Sprung,
}

impl Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Handicap { add, class, ceiling } = self.handicap;
        write!(f, "{:02}", self.face % 100)?;
        if self.counts != self.face {
            write!(f, " + {add} ({class}) = {:02}", self.counts % 100)?;
        } else if add != 0 {
            write!(f, " (natural)")?;
        }
        ceiling
            .filter(|most| self.counts > i64::from(*most))
            .map_or(Ok(()), |most| write!(f, " (over {most}, in agony)"))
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

/// A roll with its level, and how it stands against another.
pub type Graded = (Throw, Name, Standing);

/// What each face of a d100 comes to, for one chance and one handicap.
pub(super) struct Scale<'a> {
    checks: &'a Checks,
    ladder: Ladder,
    handicap: Handicap,
}

impl<'a> Scale<'a> {
    pub fn throw(&self, face: i64) -> Throw {
        let counts = match self.checks.natural.contains(&face) {
            true => face,
            false => (face + i64::from(self.handicap.add)).clamp(1, FACES as i64),
        };
        let throw = Throw { face, counts, handicap: self.handicap, sprung: Sprung::default() };
        match &self.checks.springs[..] {
            [] => throw,
            springs => Throw { sprung: Sprung::by(springs, face, self.row(throw).0), ..throw },
        }
    }

    fn row(&self, throw: Throw) -> (Name, &'a Level) {
        self.checks.levels.nth(self.ladder[throw.counts as usize - 1].into())
    }

    /// A failure's face never matters, so its standing doesn't keep it.
    pub fn grade(&self, face: i64) -> Graded {
        let throw = self.throw(face);
        let (name, level) = self.row(throw);
        (throw, name, Standing { rank: level.rank, face: if level.succeeds { throw.counts } else { 0 } })
    }

    pub fn level(&self, face: i64) -> Name {
        self.row(self.throw(face)).0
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

    pub(super) fn scale(&self, chance: i32, handicap: Handicap) -> Scale<'_> {
        let mut ladder = self.ladder(chance);
        for level in ladder.iter_mut().skip(handicap.ceiling.map_or(FACES, usize::from)) {
            if self.levels.nth((*level).into()).1.succeeds {
                *level = self.levels.len() as u8 - 1;
            }
        }
        Scale { checks: self, ladder, handicap }
    }

    /// The level of an ordinary success or failure, for what is settled without a roll.
    pub(crate) fn plain(&self, succeeds: bool) -> Name {
        let least = self.levels.iter().filter(|(_, level)| succeeds && level.succeeds).min_by_key(|it| it.1.rank);
        least.unwrap_or(self.levels.nth(usize::MAX)).0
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
        let scale = self.scale(chance, handicap);
        let rolled = dice.d100(ask, |face| {
            let throw = scale.throw(face);
            let (name, level) = scale.row(throw);
            (reading(name, level, throw.counts), throw.sprung)
        });
        (scale.throw(rolled.total), rolled.outcome.0)
    }

    pub fn attempt(&self, dice: &mut impl Chance, ask: Ask, chance: i32, handicap: Handicap) -> Try {
        self.beat(dice, ask, chance, handicap, None)
    }

    /// Rolls for a level.
    pub fn level(&self, dice: &mut impl Chance, ask: Ask, chance: i32, handicap: Handicap) -> (Throw, Name) {
        self.throw(dice, ask, chance, handicap, |name, _, _| name)
    }

    /// Rolls for a level that others may have to beat.
    pub fn standing(&self, dice: &mut impl Chance, ask: Ask, chance: i32, handicap: Handicap) -> Graded {
        let scale = self.scale(chance, handicap);
        let rolled = dice.d100(ask, |face| {
            let (throw, name, standing) = scale.grade(face);
            (name, standing, throw.sprung)
        });
        scale.grade(rolled.total)
    }

    /// As [`Self::standing`], for a roll that luck may mend, whose every digit matters.
    pub fn first_try(&self, dice: &mut impl Chance, ask: Ask, chance: i32, handicap: Handicap) -> Graded {
        self.scale(chance, handicap).grade(dice.d100(ask, |face| face).total)
    }

    /// Whether a roll with no chance at all can be of this level.
    pub(crate) fn can_befall(&self, level: Name) -> bool {
        self.levels.position(level).is_some_and(|position| self.ladder(0).contains(&(position as u8)))
    }

    /// What a roll would have come to at another chance.
    pub(crate) fn regraded(&self, throw: Throw, chance: i32) -> Graded {
        self.scale(chance, throw.handicap).grade(throw.face)
    }

    /// What a point of luck makes of a roll that has failed or been beaten, where it is worth spending.
    pub fn second_try(
        &self,
        dice: &mut impl Chance,
        ask: Ask,
        chance: i32,
        (first, rival): (Graded, Option<Standing>),
        luck: Luck,
    ) -> Option<Graded> {
        let Throw { face, handicap, .. } = first.0;
        match luck {
            _ if self.prevails(first, rival) => None,
            Luck::Reroll => Some(self.standing(dice, ask, chance, handicap)),
            Luck::Swap => Some(self.scale(chance, handicap).grade(swapped(face)))
                .filter(|swap| swap.2.rank > first.2.rank || self.prevails(*swap, rival)),
        }
    }

    pub(super) fn prevails(&self, (_, level, standing): Graded, rival: Option<Standing>) -> bool {
        self.levels[level].succeeds && Some(standing) > rival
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
        let (throw, made) = self.throw(dice, ask, chance, handicap, |_, level, face| level.beats(face, other));
        Try { throw, made }
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Makes or misses a roll against `chance`.
    pub(crate) fn attempt(&mut self, purpose: &dyn Display, chance: i32) -> Try {
        let (ask, handicap) = (self.ask(purpose), self.figure().weariness());
        let roll = self.rules.checks.attempt(self.chance, ask, chance, handicap);
        self.heed_roll(roll.throw, None);
        roll
    }

    /// Rolls a score to resist something by beating its roll, and gives the level too.
    pub(crate) fn defy(
        &mut self,
        of: Name,
        what: &dyn Display,
        (chance, rival): (i32, Option<Standing>),
        luck: Option<Luck>,
    ) -> (Try, Name) {
        let (checks, handicap) = (&self.setting.rules.checks, self.figure().weariness());
        let purpose = format_args!("{of} against {what}");
        let (throw, (made, level)) = match luck {
            Some(luck) => {
                let roll = self.gamble((of, &purpose), (chance, handicap), rival, luck);
                (roll.0, (checks.prevails(roll, rival), roll.1))
            }
            None => checks.throw(self.chance, self.setting.ask(&purpose), chance, handicap, |name, level, face| {
                (level.beats(face, rival), name)
            }),
        };
        (Try { throw, made }, level)
    }

    /// Rolls a skill against an earlier roll, such as the attack that dealt a wound; whether they beat it.
    pub(crate) fn withstand(&mut self, skill: Name, what: &dyn Display, other: Option<Standing>) -> bool {
        let chance = self.figure().skill(skill);
        let (roll, _) = self.defy(skill, what, (chance, other), self.figure().hedge(None));
        self.heed_roll(roll.throw, Some(skill));
        self.note(|me| {
            format!(
                "{me}, {skill} {chance} against {what}: {}, {}.",
                roll.throw,
                if roll.made { "won" } else { "lost" }
            )
        });
        roll.made
    }

    /// Rolls a skill at `chance` for a level of success.
    pub(crate) fn grade(&mut self, skill: Name, purpose: &dyn Display, chance: i32) -> (Throw, Name) {
        let (ask, handicap) = (self.ask(purpose), self.figure().handicap_at(skill, None));
        let (throw, level) = match self.figure().wager_now() {
            Some(luck) => {
                let (throw, level, _) = self.gamble((skill, purpose), (chance, handicap), None, luck);
                (throw, level)
            }
            None => self.rules.checks.level(self.chance, ask, chance, handicap),
        };
        self.heed_roll(throw, Some(skill));
        (throw, level)
    }
}
