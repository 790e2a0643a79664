//! Grouping the totals of a roll by what a rule makes of them.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::PERCENTILE;
use super::odometer::Notch;

const FACES: i64 = PERCENTILE as i64;

/// Lists one notch for each distinct outcome, valued as the first to have it and weighing as much as all that do.
fn group<T: Eq>(notches: &mut Vec<Notch>, out_of: f64, weighted: impl Iterator<Item = (T, i64, f64)>) {
    let start = notches.len();
    let mut seen = SmallVec::<[T; 16]>::new();
    weighted.for_each(|(outcome, value, weight)| match seen.iter().rposition(|other| *other == outcome) {
        Some(index) => notches[start + index].probability += weight,
        None => {
            seen.push(outcome);
            notches.push(Notch { value, probability: weight });
        }
    });
    // Counts are divided only once they are summed, so that they stay exact.
    notches[start..].iter_mut().for_each(|notch| notch.probability /= out_of);
}

/// The bands of any dice. A notch's value is a total.
pub(super) fn of_dice<T: Eq>(notches: &mut Vec<Notch>, odds: &[(i64, f64)], outcome: impl Fn(i64) -> T) {
    group(notches, 1.0, odds.iter().map(|&(total, probability)| (outcome(total), total, probability)));
}

/// The bands of a d100. A notch's value is a face.
pub(super) fn of_d100<T: Copy + Eq>(notches: &mut Vec<Notch>, outcome: impl Fn(i64) -> T) {
    group(notches, FACES as f64, runs(outcome).map(|run| (run.outcome, run.low, run.len() as f64)));
}

/// The bands of two d100s, split by which face is higher. A notch's value is [two faces](unpair).
pub(super) fn of_opposed<A: Copy + Eq, B: Copy + Eq>(
    notches: &mut Vec<Notch>,
    first: impl Fn(i64) -> A,
    second: impl Fn(i64) -> B,
) {
    let seconds: SmallVec<[_; 8]> = runs(second).collect();
    let weighted = runs(first).flat_map(|a| seconds.iter().flat_map(move |&b| contests(a, b)));
    group(notches, (FACES * FACES) as f64, weighted);
}

/// Each way that a face of `a` can compare with a face of `b`, with an example and the number of such pairs.
fn contests<A: Copy, B: Copy>(a: Run<A>, b: Run<B>) -> impl Iterator<Item = ((A, B, Ordering), i64, f64)> {
    let shared = a.low.max(b.low);
    let ties = (a.high.min(b.high) - shared + 1).max(0);
    // Pairs x > y with x up to `top` and y from `bottom` make a triangle; four of them mark out the two runs.
    let triangle = |top: i64, bottom: i64| (top - bottom).max(0) * (top - bottom + 1) / 2;
    let above = |top| triangle(top, b.low) - triangle(top, b.high + 1);
    let higher = above(a.high) - above(a.low - 1);
    [
        (Ordering::Less, pair(a.low, b.high), a.len() * b.len() - ties - higher),
        (Ordering::Equal, pair(shared, shared), ties),
        (Ordering::Greater, pair(a.high, b.low), higher),
    ]
    .into_iter()
    .filter(|&(.., count)| count > 0)
    .map(move |(order, faces, count)| ((a.outcome, b.outcome, order), faces, count as f64))
}

fn pair(first: i64, second: i64) -> i64 {
    first * (FACES + 1) + second
}

#[inline]
pub(super) fn unpair(faces: i64) -> (i64, i64) {
    (faces / (FACES + 1), faces % (FACES + 1))
}

/// Neighbouring faces of a d100 with one outcome.
#[derive(Clone, Copy)]
struct Run<T> {
    low: i64,
    high: i64,
    outcome: T,
}

impl<T> Run<T> {
    fn len(&self) -> i64 {
        self.high - self.low + 1
    }
}

fn runs<T: Copy + Eq>(outcome_of: impl Fn(i64) -> T) -> impl Iterator<Item = Run<T>> {
    let mut next = 1;
    std::iter::from_fn(move || {
        let low = next;
        let outcome = (low <= FACES).then(|| outcome_of(low))?;
        next = (low + 1..FACES + 1).find(|&face| outcome_of(face) != outcome).unwrap_or(FACES + 1);
        Some(Run { low, high: next - 1, outcome })
    })
}
