//! So many of one die, where a rule works out how many.

use std::sync::OnceLock;

use astragal_dice::Dice;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Fault, Result};

/// The most dice that a rule heaps up; any more are left off.
pub const TALLEST: usize = 1000;

/// A die whose multiples are made once each, so that they keep their worked-out odds.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Dice")]
#[schemars(with = "Dice")]
pub struct Pile {
    die: Dice,
    multiples: OnceLock<Box<[OnceLock<Dice>]>>,
}

impl Pile {
    pub fn of(&self, count: i32) -> &Dice {
        let count = count.clamp(0, TALLEST as i32);
        let multiples = self.multiples.get_or_init(|| (0..=TALLEST).map(|_| OnceLock::new()).collect());
        multiples[count as usize].get_or_init(|| self.die.times(count as u32).expect("the tallest pile was tried"))
    }
}

impl TryFrom<Dice> for Pile {
    type Error = Fault;

    fn try_from(die: Dice) -> Result<Self> {
        die.times(TALLEST as u32).map_err(Fault::new)?;
        Ok(Self { die, multiples: OnceLock::new() })
    }
}
