//! Expressions that can be rolled.

mod build;
mod echo;
mod extent;
mod pool;
mod roll;
mod sum;
mod totals;
mod typed;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use self::build::{Operand, Substitutions};
use self::extent::Extent;
pub(crate) use self::pool::{Band, Keep, Pool, Reroll};
pub use self::roll::{Face, Faces, Roll};
pub(crate) use self::sum::{Compound, Pairing, Part, Sum, Term};
pub use self::typed::BadTotal;
use crate::distribution::{Distribution, TooLarge};
use crate::error::{ParseError, Problem};
use crate::limits::{MAX_DICE, MAX_SIDES, MAX_TOTAL};
use crate::syntax;

/// An expression that can be rolled, such as `1d8+1+1d4`. Its totals are whole numbers.
///
/// It displays as the canonical echo of how it was read, which reads back as an equal value. The [crate] page has the
/// notation.
#[derive(Clone)]
pub struct Dice {
    sum: Sum,
    extent: Extent,
    odds: OnceLock<Option<Odds>>,
}

type Odds = Arc<[(i64, f64)]>;

impl Dice {
    /// Reads `text`, putting the given dice in place of each name, whatever its case.
    ///
    /// ```
    /// use astragal_dice::Dice;
    ///
    /// let names = [("STR", Dice::constant(13)), ("db", "+1D4".parse()?)];
    /// assert_eq!(Dice::parse_with("STR + 4D10", &names)?.to_string(), "13+4d10");
    /// assert_eq!(Dice::parse_with("1D6+½DB", &names)?.to_string(), "1d6+ceil(1d4/2)");
    /// # Ok::<(), astragal_dice::ParseError>(())
    /// ```
    pub fn parse_with(text: &str, names: &[(&str, Dice)]) -> Result<Self, ParseError> {
        let within = syntax::without_chat_wrapper(text);
        let mut operand = Operand::default();
        syntax::parse(Substitutions(names), text, within.clone(), &mut operand)?;
        operand.settle().map_err(|problem| problem.at(within.clone()))?;
        let extent = Extent::of(&operand.sum).map_err(|problem| problem.at(within))?;
        Ok(Self { sum: operand.sum, extent, odds: OnceLock::new() })
    }

    /// Dice that always total `total`, clamped to ±[`MAX_TOTAL`].
    pub fn constant(total: i64) -> Self {
        Self::new(Sum::number(total.clamp(-MAX_TOTAL, MAX_TOTAL))).expect("the total is within the limit")
    }

    /// One die, with its sides clamped to between 1 and [`MAX_SIDES`].
    pub fn die(sides: u32) -> Self {
        let die = Pool::plain(1, sides.clamp(1, MAX_SIDES));
        Self::new(Sum::of(false, Part::Pool(die))).expect("one die is within the limits")
    }

    #[inline]
    fn new(sum: Sum) -> Result<Self, Problem> {
        Ok(Self { extent: Extent::of(&sum)?, sum, odds: OnceLock::new() })
    }

    /// The sum of `n` independent rolls: three times `1d6+1` is `3d6+3`.
    ///
    /// It fails, with an empty span, if the result would pass a limit.
    pub fn times(&self, n: u32) -> Result<Self, ParseError> {
        match n {
            0 => Ok(Self::constant(0)),
            1 => Ok(self.clone()),
            _ if self.extent.dice.saturating_mul(n) > MAX_DICE => Err(Problem::TooManyDice.at(0..0)),
            _ => Self::new(self.sum.times(n)).map_err(|problem| problem.at(0..0)),
        }
    }

    /// These and some more, as one roll. It fails, with an empty span, if the result would pass a limit.
    pub fn plus(&self, more: &Self) -> Result<Self, ParseError> {
        let terms = self.sum.terms.iter().chain(&more.sum.terms).cloned().collect();
        Self::new(Sum { terms }).map_err(|problem| problem.at(0..0))
    }

    /// The count and sides of the plain dice that it begins with, and the rest: `2d6+1` is 2, 6 and `1`.
    pub fn split_first(&self) -> Option<(u32, u32, Self)> {
        let (Term { negative: false, part: Part::Pool(pool) }, rest) = self.sum.terms.split_first()? else {
            return None;
        };
        let rest = Self::new(Sum { terms: rest.iter().cloned().collect() }).ok()?;
        (*pool == Pool::plain(pool.count, pool.sides)).then_some((pool.count.into(), pool.sides, rest))
    }

    /// The total, if only one is possible.
    #[inline]
    pub fn as_constant(&self) -> Option<i64> {
        (self.min() == self.max()).then_some(self.min())
    }

    /// The least possible total.
    #[inline]
    pub fn min(&self) -> i64 {
        self.extent.min
    }

    /// The greatest possible total. A subtracted die counts as 1, and an exploding one as
    /// [`MAX_EXPLOSIONS`](crate::MAX_EXPLOSIONS) explosions.
    #[inline]
    pub fn max(&self) -> i64 {
        self.extent.max
    }

    /// Whether some roll comes to `total`.
    ///
    /// The answer is exact unless the totals are scattered over millions of gaps, as those of `1d9999x1d9999` are.
    /// Anything from the least to the greatest is then allowed.
    pub fn can_total(&self, total: i64) -> bool {
        (self.min()..=self.max()).contains(&total)
            && totals::list(&self.sum).is_none_or(|runs| runs.iter().any(|&(low, high)| (low..=high).contains(&total)))
    }

    /// The sides, if this is one plain die and nothing else.
    #[inline]
    pub fn sides_if_single(&self) -> Option<u32> {
        match self.sum.terms[..] {
            [Term { negative: false, part: Part::Pool(pool) }] if pool == Pool::plain(1, pool.sides) => {
                Some(pool.sides)
            }
            _ => None,
        }
    }

    /// Rolls for the total alone, without allocating.
    #[inline]
    pub fn total(&self, faces: &mut impl Faces) -> i64 {
        roll::total(&self.sum, faces)
    }

    /// Rolls and remembers the faces. It draws the same faces in the same order as [`Self::total`]: left to right.
    #[inline]
    pub fn roll(&self, faces: &mut impl Faces) -> Roll {
        roll::roll(&self.sum, self.extent.dice, faces)
    }

    /// The working of a roll of these dice, such as `4d6kh3 [5, 4, 3, (1)]`. Faces that do not count are in round
    /// brackets, and those that exploded have a `!`.
    pub fn show(&self, roll: &Roll) -> String {
        echo::echo(&self.sum, Some(roll.faces()))
    }

    /// The exact weight of every total. The cost is estimated first, so a refusal is immediate.
    pub fn distribution(&self) -> Result<Distribution, TooLarge> {
        Distribution::of(&self.sum, self.extent.dice)
    }

    /// The probability of every total in ascending order, or `None` if the distribution is [`TooLarge`].
    ///
    /// It is worked out on first use and kept. Clones made after that share it.
    #[inline]
    pub fn odds(&self) -> Option<&[(i64, f64)]> {
        self.odds.get_or_init(|| Some(self.distribution().ok()?.probabilities().into())).as_deref()
    }
}

impl FromStr for Dice {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse_with(text, &[])
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&echo::echo(&self.sum, None))
    }
}

impl fmt::Debug for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Dice({self})")
    }
}

/// Dice are equal when they display the same, so `1d6+1` is not `1+1d6`.
impl PartialEq for Dice {
    fn eq(&self, other: &Self) -> bool {
        self.sum == other.sum
    }
}

impl Eq for Dice {}

impl Serialize for Dice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Dice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Compact formats do not record types, and only ever hold the string that was written.
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Notation)
        } else {
            deserializer.deserialize_str(Notation)
        }
    }
}

#[cfg(feature = "schemars")]
impl schemars::JsonSchema for Dice {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Dice".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "title": "dice", "type": ["string", "integer"] })
    }
}

struct Notation;

impl de::Visitor<'_> for Notation {
    type Value = Dice;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("dice such as \"1d6+1\", or a whole number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Dice, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, total: i64) -> Result<Dice, E> {
        Dice::new(Sum::number(total)).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, total: u64) -> Result<Dice, E> {
        self.visit_i64(total.try_into().unwrap_or(i64::MAX))
    }
}
