//! How far an expression reaches, checked against the limits.

use super::sum::{Compound, Pairing, Part, Sum};
use crate::error::Problem;
use crate::limits::{MAX_DICE, MAX_NESTING, MAX_TERMS, MAX_TOTAL};

/// The bounds of an expression's total, and how many dice it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub min: i64,
    pub max: i64,
    pub dice: u32,
}

impl Extent {
    /// Measures `sum`. If this succeeds, rolling it cannot overflow and its display can be read back.
    #[inline(always)]
    pub fn of(sum: &Sum) -> Result<Self, Problem> {
        let mut tally = Tally::default();
        let (min, max) = tally.sum(sum, 0)?;
        match tally {
            Tally { dice, .. } if dice > MAX_DICE => Err(Problem::TooManyDice),
            Tally { terms, .. } if terms > MAX_TERMS => Err(Problem::TooManyTerms),
            Tally { dice, .. } => Ok(Self { min, max, dice }),
        }
    }
}

/// What the display of an expression would hold.
#[derive(Default)]
struct Tally {
    dice: u32,
    terms: u32,
}

impl Tally {
    #[inline(always)]
    fn sum(&mut self, sum: &Sum, nesting: u32) -> Result<(i64, i64), Problem> {
        let (mut min, mut max) = (0i64, 0i64);
        self.terms += u32::from(sum.terms.is_empty());
        for term in &sum.terms {
            self.terms += u32::from(!matches!(term.part, Part::Compound(_)));
            let (low, high) = match &term.part {
                Part::Number(number) => within_limit((*number, *number))?,
                Part::Pool(pool) => {
                    self.dice = self.dice.saturating_add(pool.count.into());
                    let ((least, most), kept) = (pool.die_bounds(), i64::from(pool.kept()));
                    (i64::from(least) * kept, i64::from(most) * kept)
                }
                Part::Compound(compound) => within_limit(self.compound(compound, nesting)?)?,
            };
            (min, max) = within_limit(if term.negative { (min - high, max - low) } else { (min + low, max + high) })?;
        }
        Ok((min, max))
    }

    #[inline(never)]
    fn compound(&mut self, compound: &Compound, nesting: u32) -> Result<(i64, i64), Problem> {
        let deeper = |levels| Some(nesting + levels).filter(|&depth| depth <= MAX_NESTING).ok_or(Problem::TooDeep);
        match compound {
            Compound::Scaled(sum, scale) => {
                // At its longest this is `ceil((…)x3/2)`: two more levels, and two more numbers.
                let extra = if scale.by.is_whole() { 1 } else { 2 };
                self.terms += extra;
                let (min, max) = self.sum(sum, deeper(extra)?)?;
                within_limit(Pairing::Product.bounds((min, max), (scale.by.numerator, scale.by.numerator)))?;
                Ok((scale.apply(min), scale.apply(max)))
            }
            Compound::Pair(pairing, left, right) => {
                Ok(pairing.bounds(self.sum(left, deeper(1)?)?, self.sum(right, deeper(1)?)?))
            }
        }
    }
}

#[inline]
fn within_limit((min, max): (i64, i64)) -> Result<(i64, i64), Problem> {
    if min >= -MAX_TOTAL && max <= MAX_TOTAL { Ok((min, max)) } else { Err(Problem::TooBig) }
}
