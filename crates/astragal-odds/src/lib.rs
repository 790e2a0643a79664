//! Exact and simulated odds for any procedure that goes step by step and rolls dice.
//!
//! Describe one step as a [`Procedure`], generic over its [`Chance`](astragal_dice::chance::Chance). Then [`run`] plays
//! it, [`solve`] gives the exact odds of every ending, and [`simulate`] estimates them when there are too many.
//!
//! ```
//! use astragal_dice::chance::{Ask, Chance};
//! use astragal_odds::{Limits, Procedure, Trials, Watch, margin, run, simulate, solve};
//!
//! /// A gambler with 3 coins stakes one at a time, at evens, until she has none or 10.
//! struct Gamble;
//!
//! impl Procedure for Gamble {
//!     type State = i32;
//!     type Stage = ();
//!
//!     fn start(&self) -> (i32, Option<()>) {
//!         (3, Some(()))
//!     }
//!
//!     fn step(&self, coins: &mut i32, chance: &mut impl Chance) -> Option<()> {
//!         let bet = Ask { who: "Ada", purpose: &"a bet" };
//!         *coins += chance.d100(bet, |face| if face <= 50 { 1 } else { -1 }).outcome;
//!         (1..10).contains(coins).then_some(())
//!     }
//! }
//!
//! let exact = solve(&Gamble, Limits { branches: 1_000, states: 100 }, &Watch::default())?;
//! let rich: f64 = exact.ends.iter().filter(|(coins, _)| *coins == 10).map(|(_, p)| p).sum();
//! assert!((rich - 0.3).abs() < 1e-12);
//! assert!((exact.mean_steps - 21.0).abs() < 1e-12);
//!
//! let trials = Trials { count: 10_000, seed: 1, threads: None };
//! let play = |chance: &mut _, wins: &mut u64| *wins += u64::from(run(&Gamble, chance) == 10);
//! let (wins, played) = simulate(trials, &Watch::default(), play);
//! assert!((wins as f64 / played as f64 - rich).abs() < 2.0 * margin(played));
//! # Ok::<(), astragal_odds::TooLarge>(())
//! ```

mod procedure;
mod simulate;
mod solve;
mod watch;

pub use procedure::{Leap, Procedure, run};
pub use simulate::{Tally, Trials, margin, simulate};
pub use solve::{Limits, Solution, TooLarge, solve};
pub use watch::{Progress, Watch};
