//! What a distribution would cost, found before any of it is worked out.
//!
//! The estimate follows the same steps as the work. It depends only on the expression, so the same dice are accepted
//! on every machine.

use dashu_int::ops::BitTest;

use super::die::Die;
use crate::dice::{Compound, Pairing, Part, Pool, Sum};

/// Work is counted in operations on one machine word, of roughly a nanosecond each.
const MAX_WORK: f64 = 2e9;
/// The cost of any operation on big integers, however short.
const OVERHEAD: f64 = 30.0;
/// The most memory for one list of weights.
const MAX_BYTES: f64 = 128e6;

pub(super) fn is_affordable(sum: &Sum, dice: u32) -> bool {
    let mut estimate = Estimate { dice, work: 0.0, bytes: 0.0 };
    estimate.sum(sum);
    estimate.work <= MAX_WORK && estimate.bytes <= MAX_BYTES
}

/// Upper bounds on the size of a distribution.
#[derive(Clone, Copy)]
struct Size {
    totals: f64,
    /// Of any total, for bounding products.
    magnitude: f64,
    /// From the least total to the greatest.
    range: f64,
    /// In one weight.
    words: f64,
}

struct Estimate {
    dice: u32,
    work: f64,
    bytes: f64,
}

impl Estimate {
    fn sum(&mut self, sum: &Sum) -> Size {
        let (mut all, mut offset) = (None, 0.0);
        for term in &sum.terms {
            let next = match &term.part {
                Part::Number(number) => {
                    offset += *number as f64;
                    continue;
                }
                Part::Pool(pool) => self.pool(pool),
                Part::Compound(compound) => self.compound(compound),
            };
            all = Some(all.map_or(next, |all: Size| {
                self.paired(all, next, all.magnitude + next.magnitude, all.range + next.range)
            }));
        }
        let all = all.unwrap_or(Size { totals: 1.0, magnitude: 0.0, range: 0.0, words: 0.0 });
        Size { magnitude: all.magnitude + offset, ..all }
    }

    fn compound(&mut self, compound: &Compound) -> Size {
        match compound {
            Compound::Scaled(sum, scale) => {
                let (size, by) = (self.sum(sum), scale.by.numerator as f64 / scale.by.denominator as f64);
                let range = (size.range * by).ceil();
                self.stored(Size {
                    totals: size.totals.min(range + 1.0),
                    magnitude: (size.magnitude * by).ceil(),
                    range,
                    ..size
                })
            }
            Compound::Pair(pairing, left, right) => {
                let (left, right) = (self.sum(left), self.sum(right));
                if *pairing == Pairing::Product {
                    let range = left.range * right.magnitude + right.range * left.magnitude;
                    self.paired(left, right, left.magnitude * right.magnitude, range)
                } else {
                    self.paired(left, right, left.magnitude.max(right.magnitude), left.range.max(right.range))
                }
            }
        }
    }

    fn pool(&mut self, pool: &Pool) -> Size {
        let die = Die::of(pool, self.dice);
        let (count, kept, faces) = (f64::from(pool.count), f64::from(pool.kept()), f64::from(die.range()) + 1.0);
        let range = kept * (faces - 1.0);
        let words = count * die.total_weight.bit_len() as f64 / 64.0;
        let operations = if kept < count {
            // For each value, Horner's rule slides every band over a list that grows with each kept die.
            let sliding = die.bands.len() as f64 * (kept - 1.0) * range / 2.0;
            faces * (sliding + (kept + 4.0) * (4.0 + words / 4.0))
        } else if pool.has_plain_dice() || pool.count == 1 {
            3.0 * range
        } else {
            2.0 * range * faces
        };
        self.work += operations * (OVERHEAD + words);
        self.stored(Size { totals: range + 1.0, magnitude: kept * f64::from(die.least) + range, range, words })
    }

    fn paired(&mut self, left: Size, right: Size, magnitude: f64, range: f64) -> Size {
        let (pairs, words) = (left.totals * right.totals, left.words + right.words);
        self.work += pairs * (OVERHEAD + words + left.words * right.words);
        self.stored(Size { totals: pairs.min(range + 1.0), magnitude, range, words })
    }

    fn stored(&mut self, size: Size) -> Size {
        self.work += size.totals * (4.0 * OVERHEAD + size.words);
        self.bytes = self.bytes.max(size.totals * (48.0 + 8.0 * size.words));
        size
    }
}
