//! Exact distributions, in big integers because the tails of many dice underflow floating point.

mod cost;
mod die;
mod keep;
mod power;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;
use thiserror::Error;

use self::die::Die;
use crate::dice::{Compound, Part, Pool, Sum};

/// The distribution would take too much time or memory to work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("these dice have too many outcomes to work out exactly; use fewer or smaller dice, or simulate them")]
pub struct TooLarge;

/// How many of the equally likely ways to roll some dice give each total.
///
/// ```
/// let distribution = "2d6".parse::<astragal_dice::Dice>()?.distribution()?;
/// assert_eq!(distribution.total_weight().to_string(), "36");
/// assert_eq!(distribution.probabilities()[5], (7, 6.0 / 36.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution {
    /// Ascending, and with no zero weights.
    weights: Vec<(i64, UBig)>,
    total_weight: UBig,
}

impl Distribution {
    /// Each possible total with its weight, in ascending order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i64, &UBig)> + ExactSizeIterator {
        self.weights.iter().map(|(total, weight)| (*total, weight))
    }

    /// The weight that stands for certainty: the sum of all the weights, and of any that was [cut off](Self::cut_off).
    pub fn total_weight(&self) -> &UBig {
        &self.total_weight
    }

    /// Each possible total with its probability, in ascending order. One too small for an `f64` is 0.
    pub fn probabilities(&self) -> Vec<(i64, f64)> {
        self.iter().map(|(total, weight)| (total, quotient(weight, &self.total_weight))).collect()
    }

    /// Each possible total with the probability of rolling it or more, in ascending order.
    pub fn at_least(&self) -> Vec<(i64, f64)> {
        let mut tail = self.listed_weight();
        let with_tail = |(total, weight)| {
            let chance = quotient(&tail, &self.total_weight);
            tail -= weight;
            (total, chance)
        };
        self.iter().map(with_tail).collect()
    }

    /// The average total.
    pub fn mean(&self) -> f64 {
        let sum = self.moment(1);
        let sign = if sum < IBig::ZERO { -1.0 } else { 1.0 };
        sign * quotient(&sum.unsigned_abs(), &self.listed_weight())
    }

    /// The standard deviation of the total.
    pub fn deviation(&self) -> f64 {
        let weight = self.listed_weight();
        let spread = self.moment(2) * &weight - self.moment(1).pow(2);
        quotient(&spread.unsigned_abs(), &weight.sqr()).sqrt()
    }

    /// The probability that some die explodes more often than was followed. It is below 1e-12, and 0 if none explode.
    pub fn cut_off(&self) -> f64 {
        quotient(&(&self.total_weight - self.listed_weight()), &self.total_weight)
    }

    fn listed_weight(&self) -> UBig {
        self.iter().map(|(_, weight)| weight).sum()
    }

    fn moment(&self, power: usize) -> IBig {
        self.iter().map(|(total, weight)| IBig::from(total).pow(power) * weight).sum()
    }
}

/// Working a distribution out. `dice` is the number in the whole expression, which share the allowed cut-off.
impl Distribution {
    pub(crate) fn of(sum: &Sum, dice: u32) -> Result<Self, TooLarge> {
        if cost::is_affordable(sum, dice) { Ok(Self::of_sum(sum, dice)) } else { Err(TooLarge) }
    }

    fn of_sum(sum: &Sum, dice: u32) -> Self {
        let mut offset = 0;
        let rolled = sum.terms.iter().filter_map(|term| {
            let mut part = match &term.part {
                Part::Number(number) => {
                    offset += term.signed(*number);
                    return None;
                }
                Part::Pool(pool) => Self::of_pool(pool, dice),
                Part::Compound(compound) => Self::of_compound(compound, dice),
            };
            if term.negative {
                part.weights.reverse();
                part.weights.iter_mut().for_each(|(total, _)| *total = -*total);
            }
            Some(part)
        });
        let mut all = rolled
            .reduce(|left, right| left.paired(&right, |left, right| left + right))
            .unwrap_or_else(|| Self { weights: vec![(0, UBig::ONE)], total_weight: UBig::ONE });
        all.weights.iter_mut().for_each(|(total, _)| *total += offset);
        all
    }

    fn of_compound(compound: &Compound, dice: u32) -> Self {
        match compound {
            Compound::Scaled(sum, scale) => {
                let mut scaled = Self::of_sum(sum, dice);
                scaled.weights.iter_mut().for_each(|(total, _)| *total = scale.apply(*total));
                scaled.weights.dedup_by(|next, first| {
                    let same = next.0 == first.0;
                    if same {
                        first.1 += &next.1;
                    }
                    same
                });
                scaled
            }
            Compound::Pair(pairing, left, right) => {
                Self::of_sum(left, dice).paired(&Self::of_sum(right, dice), |left, right| pairing.apply(left, right))
            }
        }
    }

    fn of_pool(pool: &Pool, dice: u32) -> Self {
        let die = Die::of(pool, dice);
        let (count, kept) = (usize::from(pool.count), usize::from(pool.kept()));
        let weights = match pool.keep {
            Some(keep) if kept < count && keep.highest => keep::highest(&die, count, kept),
            Some(_) if kept < count => keep::lowest(&die, count, kept),
            _ if pool.has_plain_dice() => power::of_plain(pool.sides as usize, count),
            _ => power::of_any(&die.weights(), count),
        };
        let least = i64::from(die.least) * i64::from(pool.kept());
        let mut weights: Vec<_> = (least..).zip(weights).collect();
        weights.retain(|(_, weight)| !weight.is_zero());
        Self { weights, total_weight: die.total_weight.pow(count) }
    }

    /// The distribution of `join` over independent rolls of the two.
    fn paired(&self, other: &Self, join: impl Fn(i64, i64) -> i64) -> Self {
        let mut weights = FxHashMap::<i64, UBig>::default();
        for (left, left_weight) in self.iter() {
            for (right, right_weight) in other.iter() {
                *weights.entry(join(left, right)).or_default() += left_weight * right_weight;
            }
        }
        let mut weights: Vec<_> = weights.into_iter().collect();
        weights.sort_unstable_by_key(|(total, _)| *total);
        Self { weights, total_weight: &self.total_weight * &other.total_weight }
    }
}

/// `numerator / denominator`, even when both are far beyond the range of `f64`.
fn quotient(numerator: &UBig, denominator: &UBig) -> f64 {
    let split = |number: &UBig| {
        let exponent = number.bit_len().saturating_sub(64);
        ((number >> exponent).to_f64().value(), exponent as i32)
    };
    let ((top, top_exponent), (bottom, bottom_exponent)) = (split(numerator), split(denominator));
    // In two steps, since the power alone can underflow when the answer does not.
    let exponent = top_exponent - bottom_exponent;
    top / bottom * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}
