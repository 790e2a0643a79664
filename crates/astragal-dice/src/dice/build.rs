//! What the grammar means for dice, whose totals are whole numbers.

use std::mem::take;

use super::sum::{Compound, Pairing, Part, Scale, Sum};
use super::{Dice, Pool};
use crate::error::Problem;
use crate::limits::MAX_TOTAL;
use crate::ratio::{Ratio, Rounding};
use crate::syntax::{Binary, Language, Unary};

/// The language of dice, in which a name stands for other dice.
pub(super) struct Substitutions<'a>(pub &'a [(&'a str, Dice)]);

/// `sum` times `factor`, not yet rounded.
///
/// Rounding waits until the term is complete, so that `1/2 x db` halves the bonus and `floor()` can choose the way.
pub(super) struct Operand {
    pub sum: Sum,
    /// Always positive.
    factor: Ratio,
    /// Whether a division in `sum` has been rounded up without being asked.
    rounded_up: bool,
}

impl Default for Operand {
    #[inline]
    fn default() -> Self {
        Self { sum: Sum::default(), factor: Ratio::ONE, rounded_up: false }
    }
}

impl Operand {
    fn number(number: Ratio) -> Self {
        let mut operand = Self::default();
        Substitutions::number(&mut operand, number);
        operand
    }

    fn as_number(&self) -> Option<Ratio> {
        self.sum.as_number().map(|number| Ratio::from(number) * self.factor)
    }

    /// Completes the term, rounding up.
    #[inline]
    pub fn settle(&mut self) -> Result<(), Problem> {
        if self.factor == Ratio::ONE {
            return Ok(());
        }
        self.rounded_up |= !self.factor.is_whole();
        self.round(Rounding::Up)
    }

    fn round(&mut self, rounding: Rounding) -> Result<(), Problem> {
        if let Some(number) = self.as_number() {
            self.sum = Sum::number(rounding.divide(within_limit(number)?.numerator, number.denominator));
        } else if !self.factor.is_whole() {
            self.sum = Sum::compound(false, Compound::Scaled(take(&mut self.sum), Scale { by: self.factor, rounding }));
        } else if self.factor != Ratio::ONE {
            let scale = Scale { by: self.factor, rounding: Rounding::Up };
            self.sum = Sum::compound(self.sum.take_sign(), Compound::Scaled(take(&mut self.sum), scale));
        }
        self.factor = Ratio::ONE;
        Ok(())
    }

    /// Takes the factor back out of a lone `2d6x10`, so that factors gather in one place.
    fn unsettle(&mut self) -> Result<(), Problem> {
        if let [term] = &self.sum.terms[..]
            && let Some((inner, scale)) = term.as_multiple()
        {
            let by = Ratio::from(term.signed(1)) * scale.by;
            self.sum = inner.clone();
            self.scale(by)?;
        }
        Ok(())
    }

    fn scale(&mut self, by: Ratio) -> Result<(), Problem> {
        if by == Ratio::ZERO {
            *self = Self::default();
            return Ok(());
        }
        if by < Ratio::ZERO {
            self.sum.negate();
        }
        // The two parts are checked unreduced, before a fraction too fine to hold could be approximated.
        let by = within_limit(by)?.abs();
        by.denominator.checked_mul(self.factor.denominator).ok_or(Problem::TooBig)?;
        self.factor = within_limit(self.factor * by)?;
        Ok(())
    }

    fn multiply(&mut self, other: &mut Self) -> Result<(), Problem> {
        if other.as_number().is_none() && self.as_number().is_some() {
            std::mem::swap(self, other);
        }
        self.unsettle()?;
        other.unsettle()?;
        self.rounded_up |= other.rounded_up;
        if let Some(number) = other.as_number() {
            return self.scale(number);
        }
        let negative = self.sum.take_sign() ^ other.sum.take_sign();
        self.sum = Sum::compound(negative, Compound::Pair(Pairing::Product, take(&mut self.sum), take(&mut other.sum)));
        self.scale(other.factor)
    }

    fn divide(&mut self, other: &Self) -> Result<(), Problem> {
        match other.as_number() {
            None => Err(Problem::DivisionByDice),
            Some(Ratio::ZERO) => Err(Problem::DivisionByZero),
            Some(divisor) => self.multiply(&mut Self::number(Ratio::ONE / within_limit(divisor)?)),
        }
    }

    /// Any operation that needs whole totals on both sides, unless both are numbers.
    #[inline]
    fn join(&mut self, op: Binary, other: &mut Self) -> Result<(), Problem> {
        let is_sum = matches!(op, Binary::Add | Binary::Subtract);
        // Whole numbers in a sum stay apart, so that the echo of `STR+DEX+4d10` shows each.
        let stays_apart = is_sum && self.factor.is_whole() && other.factor.is_whole();
        if !stays_apart && let (Some(left), Some(right)) = (self.as_number(), other.as_number()) {
            *self = Self::number(within_limit(op.apply(within_limit(left)?, || right))?);
            return Ok(());
        }
        self.settle()?;
        other.settle()?;
        self.rounded_up |= other.rounded_up;
        if is_sum {
            if op == Binary::Subtract {
                other.sum.negate();
            }
            self.sum.terms.append(&mut other.sum.terms);
            return Ok(());
        }
        let pairing = match op {
            Binary::Min => Pairing::Min,
            Binary::Max => Pairing::Max,
            _ => return Err(Problem::NeedsNumbers),
        };
        self.sum = Sum::compound(false, Compound::Pair(pairing, take(&mut self.sum), take(&mut other.sum)));
        Ok(())
    }
}

fn within_limit(number: Ratio) -> Result<Ratio, Problem> {
    let fits = (-MAX_TOTAL..=MAX_TOTAL).contains(&number.numerator) && number.denominator <= MAX_TOTAL;
    if fits { Ok(number) } else { Err(Problem::TooBig) }
}

impl Language for Substitutions<'_> {
    type Value = Operand;

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| *name)
    }

    fn name(&self, blank: &mut Operand, index: usize) {
        blank.sum = self.0[index].1.sum.clone();
    }

    #[inline]
    fn number(blank: &mut Operand, number: Ratio) {
        blank.sum.add_number(number.numerator);
        blank.factor.denominator = number.denominator;
    }

    #[inline(always)]
    fn pool(blank: &mut Operand, pool: Pool) -> Result<(), Problem> {
        if pool.count > 0 {
            blank.sum.push(false, Part::Pool(pool));
        }
        Ok(())
    }

    fn unary(op: Unary, value: &mut Operand) -> Result<(), Problem> {
        match op {
            Unary::Negate => value.sum.negate(),
            Unary::Abs => {
                *value = Operand::number(within_limit(value.as_number().ok_or(Problem::NeedsNumbers)?)?.abs())
            }
            Unary::Round(rounding) if value.rounded_up && rounding != Rounding::Up => {
                return Err(Problem::AlreadyRounded(rounding.name()));
            }
            Unary::Round(rounding) => {
                value.round(rounding)?;
                value.rounded_up = false;
            }
        }
        Ok(())
    }

    #[inline]
    fn binary(op: Binary, left: &mut Operand, right: &mut Operand) -> Result<(), Problem> {
        match op {
            Binary::Multiply => left.multiply(right),
            Binary::Divide => left.divide(right),
            _ => left.join(op, right),
        }
    }

    fn choice(condition: Operand, then: Operand, otherwise: Operand) -> Result<Operand, Problem> {
        Ok(if condition.as_number().ok_or(Problem::NeedsNumbers)? == Ratio::ZERO { otherwise } else { then })
    }
}
