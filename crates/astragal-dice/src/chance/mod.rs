//! Write a rule once, and run it four ways.
//!
//! A rule is a function generic over [`Chance`], the source of its dice:
//!
//! | Form | Use |
//! |---|---|
//! | [`Seeded`] | play: the same seed gives the same dice on every platform |
//! | [`Entered`] | the table's real dice, with a record of every roll |
//! | [`Enumerating`] | exact odds: the rule is run once for every way it can go |
//! | [`Sampling`] | simulated odds |
//!
//! ```
//! use astragal_dice::Dice;
//! use astragal_dice::chance::{Ask, Chance, Entered, Enumerating, Seeded};
//!
//! fn attack(weapon: &Dice, chance: &mut impl Chance) -> i64 {
//!     let hit = chance.d100(Ask { who: "Ada", purpose: &"attack" }, |face| face <= 60);
//!     if hit.outcome { chance.roll(Ask { who: "Ada", purpose: &"damage" }, weapon) } else { 0 }
//! }
//!
//! let sword: Dice = "1d8+1".parse()?;
//!
//! // The player rolled 42 to hit and 7 for damage.
//! let mut table = Entered::new(Seeded::new(1, 0), vec![Some("42".into()), Some("7".into())], false);
//! assert_eq!(attack(&sword, &mut table), 7);
//! assert_eq!(table.finish()?[1].purpose, "damage");
//!
//! // The same function gives the exact mean, from nine branches.
//! let mut mean = 0.0;
//! Enumerating::default().for_each(|chance| attack(&sword, chance), |damage, p| mean += damage as f64 * p)?;
//! assert!((mean - 0.6 * 5.5).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Exact odds cost a run per branch, so a rule should ask for no more than it needs: a [band](Chance::band) rather
//! than a total, and a [sub-rule](SubRule) where many rolls come to few outcomes.

mod alias;
mod bands;
mod entered;
mod enumerating;
mod odometer;
mod pool;
mod sampling;
mod seeded;
mod sub_rule;
mod type_map;

use std::cmp::Ordering;
use std::fmt::Display;

pub use entered::{Entered, Made, Trouble};
pub use enumerating::{Enumerating, Outcomes, Walk};
pub use odometer::TooLarge;
pub use sampling::Sampling;
pub use seeded::Seeded;
pub use sub_rule::{Log, Silent, SubRule};

use crate::Dice;

/// The sides of the die that [`Chance::d100`] rolls.
const PERCENTILE: u32 = 100;

/// Who makes a roll, and what for.
#[derive(Clone, Copy)]
pub struct Ask<'a> {
    /// The name of the one who rolls.
    pub who: &'a str,
    /// Formatted only when the roll is recorded or asked for.
    pub purpose: &'a dyn Display,
}

/// A roll and what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rolled<T> {
    /// For the log only: under [`Enumerating`], one total stands for all that share its outcome.
    pub total: i64,
    /// What the rule made of the total.
    pub outcome: T,
}

impl<T> Rolled<T> {
    #[inline]
    fn new(total: i64, outcome: impl Fn(i64) -> T) -> Self {
        Self { total, outcome: outcome(total) }
    }
}

/// Where a rule's dice come from.
///
/// A rule must do the same thing whenever it is given the same dice, and an `outcome` function must depend on the
/// total alone: both may be run many times.
pub trait Chance: Sized {
    /// Rolls dice for their total. A constant is no roll: it is not recorded and takes no entered value.
    fn roll(&mut self, ask: Ask, dice: &Dice) -> i64;

    /// Rolls dice of which only the `outcome` matters. Totals with the same outcome are one branch.
    #[inline]
    fn band<T: Copy + Eq>(&mut self, ask: Ask, dice: &Dice, outcome: impl Fn(i64) -> T) -> Rolled<T> {
        Rolled::new(self.roll(ask, dice), outcome)
    }

    /// [`band`](Self::band) for one die with the faces 1 to 100.
    fn d100<T: Copy + Eq>(&mut self, ask: Ask, outcome: impl Fn(i64) -> T) -> Rolled<T>;

    /// Rolls two d100s in turn, and tells how the first face compares with the second.
    #[inline]
    fn opposed<A: Copy + Eq, B: Copy + Eq>(
        &mut self,
        first: Ask,
        first_outcome: impl Fn(i64) -> A,
        second: Ask,
        second_outcome: impl Fn(i64) -> B,
    ) -> (Rolled<A>, Rolled<B>, Ordering) {
        let first = self.d100(first, first_outcome);
        let second = self.d100(second, second_outcome);
        (first, second, first.total.cmp(&second.total))
    }

    /// Does work that rolls nothing and changes nothing. An enumerator does it once for all the branches that follow.
    #[inline]
    fn once<T: Clone + 'static>(&mut self, work: impl Fn() -> T) -> T {
        work()
    }

    /// Runs a sub-rule, or draws its outcome from a table made by running it.
    ///
    /// Only [`Seeded`] and [`Entered`] are sure to write to `log`. Tables are found by `key` alone, so one chance
    /// must be given the same `rules` for as long as it lives.
    #[inline]
    fn tabulated<S: SubRule>(
        &mut self,
        rules: &S::Rules,
        key: S::Key,
        who: &str,
        log: &mut impl Log<S::Note>,
    ) -> S::Outcome {
        S::run(rules, &key, who, self, log)
    }

    /// As [`tabulated`](Self::tabulated), for a sub-rule with too many keys for a simulation to gain by tables. Exact
    /// odds still do, as its branches with the same outcome become one.
    #[inline]
    fn lumped<S: SubRule>(
        &mut self,
        rules: &S::Rules,
        key: S::Key,
        who: &str,
        log: &mut impl Log<S::Note>,
    ) -> S::Outcome {
        S::run(rules, &key, who, self, log)
    }
}
