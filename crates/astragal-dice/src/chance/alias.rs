//! Drawing from a table of outcomes in constant time, by Walker's alias method.

use std::rc::Rc;

/// Equally likely columns, each shared by two outcomes.
#[derive(Clone)]
pub(super) struct Alias<T>(Rc<[Column<T>]>);

struct Column<T> {
    /// The first outcome's share of the column, out of 2^64.
    share: u64,
    outcomes: [T; 2],
}

impl<T: Clone> Alias<T> {
    /// The weights need not total one.
    pub fn new(weighted: &[(T, f64)]) -> Self {
        let mean = weighted.iter().map(|(_, weight)| weight).sum::<f64>() / weighted.len() as f64;
        let (mut short, mut tall): (Vec<_>, Vec<_>) =
            weighted.iter().map(|(outcome, weight)| (outcome, weight / mean)).partition(|&(_, height)| height < 1.0);
        let column = |first: &T, height: f64, second: &T| Column {
            share: (height * u64::MAX as f64) as u64,
            outcomes: [first.clone(), second.clone()],
        };

        let mut columns = Vec::with_capacity(weighted.len());
        while let Some((donor, spare)) = tall.last_mut()
            && let Some((outcome, height)) = short.pop()
        {
            columns.push(column(outcome, height, donor));
            *spare -= 1.0 - height;
            if *spare < 1.0 {
                short.extend(tall.pop());
            }
        }
        // But for rounding, each of the rest fills a column exactly.
        columns.extend(short.iter().chain(&tall).map(|(outcome, _)| column(outcome, 1.0, outcome)));
        Self(columns.into())
    }

    /// The outcome for a uniformly random word.
    #[inline]
    pub fn draw(&self, word: u64) -> &T {
        let scaled = u128::from(word) * self.0.len() as u128;
        let column = &self.0[(scaled >> 64) as usize];
        // An index, because a branch here could not be predicted.
        &column.outcomes[usize::from(scaled as u64 >= column.share)]
    }
}
