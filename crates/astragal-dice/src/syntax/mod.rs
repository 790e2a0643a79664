//! The one grammar of dice and formulas.
//!
//! The parser builds nothing itself. It hands each piece to a [`Language`], which makes its own tree in the same pass
//! and refuses what it has no meaning for.

mod grammar;
mod pool;
mod token;

pub(crate) use grammar::parse;
pub(crate) use token::without_chat_wrapper;

use crate::dice::Pool;
use crate::error::Problem;
use crate::ratio::{Ratio, Rounding};

/// What the pieces of an expression mean.
///
/// Values are built in place, starting from a `blank` default. Dice keep their terms inline, and passing them back up
/// through the grammar took longer than reading them.
pub(crate) trait Language {
    type Value: Default;

    /// The names that the text may use.
    fn names(&self) -> impl Iterator<Item = &str>;
    /// The value of the name at `index` in [`Self::names`].
    fn name(&self, blank: &mut Self::Value, index: usize);
    fn number(blank: &mut Self::Value, number: Ratio);
    fn pool(blank: &mut Self::Value, pool: Pool) -> Result<(), Problem>;
    fn unary(op: Unary, value: &mut Self::Value) -> Result<(), Problem>;
    /// Replaces `left` with `left op right`, using `right` up.
    fn binary(op: Binary, left: &mut Self::Value, right: &mut Self::Value) -> Result<(), Problem>;
    fn choice(condition: Self::Value, then: Self::Value, otherwise: Self::Value) -> Result<Self::Value, Problem>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Abs,
    Round(Rounding),
}

impl Unary {
    #[inline]
    pub fn apply(self, value: Ratio) -> Ratio {
        match self {
            Self::Negate => -value,
            Self::Abs => value.abs(),
            Self::Round(rounding) => rounding.divide(value.numerator, value.denominator).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
}

impl Binary {
    /// `right` is called only if the answer depends on it.
    #[inline(always)]
    pub fn apply(self, left: Ratio, right: impl FnOnce() -> Ratio) -> Ratio {
        let truth = |holds: bool| Ratio::from(i64::from(holds));
        let right = match (self, left != Ratio::ZERO) {
            (Self::And, false) => return Ratio::ZERO,
            (Self::Or, true) => return Ratio::ONE,
            _ => right(),
        };
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Less => truth(left < right),
            Self::AtMost => truth(left <= right),
            Self::Greater => truth(left > right),
            Self::AtLeast => truth(left >= right),
            Self::Equal => truth(left == right),
            Self::Unequal => truth(left != right),
            Self::And | Self::Or => truth(right != Ratio::ZERO),
        }
    }
}
