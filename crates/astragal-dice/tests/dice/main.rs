//! Dice and formulas, through the public API.

mod distribution;
mod errors;
mod formula;
mod notation;
mod properties;
mod ratio;
mod rolling;
mod totals;

use std::collections::BTreeMap;

use astragal_dice::{Dice, Faces};

#[track_caller]
fn dice(text: &str) -> Dice {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Faces from a function of the die's size.
struct FromFn<F>(F);

impl<F: FnMut(u32) -> u32> Faces for FromFn<F> {
    fn face(&mut self, sides: u32) -> u32 {
        self.0(sides)
    }
}

/// The chance of each total, found by rolling the dice every way that they can fall.
fn every_roll(dice: &Dice) -> BTreeMap<i64, f64> {
    let mut chances = BTreeMap::new();
    let mut path: Vec<(u32, u32)> = Vec::new();
    loop {
        let mut drawn = 0;
        let total = dice.total(&mut FromFn(|sides| {
            if drawn == path.len() {
                path.push((1, sides));
            }
            drawn += 1;
            path[drawn - 1].0
        }));
        *chances.entry(total).or_default() += path.iter().map(|&(_, sides)| 1.0 / f64::from(sides)).product::<f64>();
        while path.pop_if(|(face, sides)| face == sides).is_some() {}
        let Some((face, _)) = path.last_mut() else { return chances };
        *face += 1;
    }
}
