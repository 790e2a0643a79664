//! The shape of a dice expression: a flat sum, which nearly always fits inline, with anything rarer boxed.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Pool;
use crate::ratio::{Ratio, Rounding};

/// Terms added together. With none it is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sum {
    pub terms: SmallVec<[Term; 3]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub negative: bool,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// Always positive.
    Number(i64),
    Pool(Pool),
    /// Always has dice in it.
    Compound(Arc<Compound>),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Compound {
    Scaled(Sum, Scale),
    Pair(Pairing, Sum, Sum),
}

/// Multiplication by a positive fraction, and the way back to a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale {
    pub by: Ratio,
    pub rounding: Rounding,
}

/// How two rolled totals become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pairing {
    Product,
    Min,
    Max,
}

impl Scale {
    pub fn apply(self, total: i64) -> i64 {
        self.rounding.divide(total.saturating_mul(self.by.numerator), self.by.denominator)
    }
}

impl Pairing {
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Product => left.saturating_mul(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }

    /// The bounds of the result, from those of its two independent sides.
    pub fn bounds(self, (a, b): (i64, i64), (c, d): (i64, i64)) -> (i64, i64) {
        let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(left, right)| self.apply(left, right));
        corners.into_iter().fold((i64::MAX, i64::MIN), |(min, max), corner| (min.min(corner), max.max(corner)))
    }
}

impl Term {
    /// What the term adds to its sum when its part comes to `value`.
    #[inline]
    pub fn signed(&self, value: i64) -> i64 {
        if self.negative { -value } else { value }
    }

    /// The inside and the factor of a term such as `2d6x10`, which involves no rounding.
    pub fn as_multiple(&self) -> Option<(&Sum, Scale)> {
        let Part::Compound(compound) = &self.part else { return None };
        match &**compound {
            Compound::Scaled(sum, scale) if scale.by.is_whole() => Some((sum, *scale)),
            _ => None,
        }
    }
}

impl Sum {
    #[inline]
    pub fn of(negative: bool, part: Part) -> Self {
        let mut sum = Self::default();
        sum.push(negative, part);
        sum
    }

    pub fn number(number: i64) -> Self {
        let mut sum = Self::default();
        sum.add_number(number);
        sum
    }

    pub fn compound(negative: bool, compound: Compound) -> Self {
        Self::of(negative, Part::Compound(Arc::new(compound)))
    }

    #[inline(always)]
    pub fn push(&mut self, negative: bool, part: Part) {
        self.terms.push(Term { negative, part });
    }

    /// Zero adds no term, so a bonus of 0 leaves a weapon's dice as they were.
    #[inline]
    pub fn add_number(&mut self, number: i64) {
        if number != 0 {
            self.push(number < 0, Part::Number(number.saturating_abs()));
        }
    }

    /// The total, if there are no dice.
    pub fn as_number(&self) -> Option<i64> {
        self.terms.iter().try_fold(0i64, |total, term| match term.part {
            Part::Number(number) => Some(total.saturating_add(term.signed(number))),
            _ => None,
        })
    }

    pub fn negate(&mut self) {
        self.terms.iter_mut().for_each(|term| term.negative ^= true);
    }

    /// Factors out a leading minus, and says whether there was one. A product then has just one way to be written.
    pub fn take_sign(&mut self) -> bool {
        let negative = self.terms.first().is_some_and(|term| term.negative);
        if negative {
            self.negate();
        }
        negative
    }

    /// The sum of `n` independent rolls. The caller has checked that the dice stay within their limit.
    pub fn times(&self, n: u32) -> Self {
        let mut terms = SmallVec::new();
        for term in &self.terms {
            let part = match (&term.part, term.as_multiple()) {
                (Part::Number(number), _) => Part::Number(number.saturating_mul(n.into())),
                (Part::Pool(pool), _) if pool.keep.is_none() => {
                    Part::Pool(Pool { count: pool.count * n as u16, ..*pool })
                }
                (_, Some((inner, scale))) => Part::Compound(Arc::new(Compound::Scaled(inner.times(n), scale))),
                // Keeping and rounding do not spread over a sum, so each roll needs a term of its own.
                _ => {
                    terms.extend(std::iter::repeat_n(term.clone(), n as usize));
                    continue;
                }
            };
            terms.push(Term { negative: term.negative, part });
        }
        Self { terms }
    }
}
