//! Dice notation, rolling and exact odds for d100 games.
//!
//! [`Dice`] are read as rulebooks print them, rolled with any source of [`Faces`], and can give their exact
//! [`Distribution`]. A [`Formula`] is the same notation without dice, worked out in exact fractions. The [`chance`]
//! module lets one rule be played, entered by hand, enumerated or sampled.
//!
//! ```
//! use astragal_dice::{Dice, Faces};
//!
//! // A sword, in the hands of someone with a damage bonus.
//! let bonus: Dice = "+1D4".parse()?;
//! let sword = Dice::parse_with("1D8 + 1 + db", &[("db", bonus)])?;
//! assert_eq!(sword.to_string(), "1d8+1+1d4");
//! assert_eq!((sword.min(), sword.max()), (3, 13));
//!
//! // Roll it, here with dice that always show one less than their best.
//! struct Loaded;
//! impl Faces for Loaded {
//!     fn face(&mut self, sides: u32) -> u32 {
//!         (sides - 1).max(1)
//!     }
//! }
//! let roll = sword.roll(&mut Loaded);
//! assert_eq!(roll.total, 11);
//! assert_eq!(sword.show(&roll), "1d8 [7] + 1 + 1d4 [3]");
//!
//! // Or take a player's word for it.
//! assert_eq!(sword.read_total("9"), Ok(9));
//! assert!(sword.read_total("14").is_err());
//!
//! // How often does it do 12 or more?
//! let distribution = sword.distribution()?;
//! assert_eq!(distribution.mean(), 8.0);
//! assert!(distribution.at_least().contains(&(12, 3.0 / 32.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Notation
//!
//! Case does not matter, nor do spaces between terms.
//!
//! | Typed | Meaning |
//! |---|---|
//! | `2d6+6`, `D6`, `-1d4` | Dice and numbers, added or subtracted. A total may be zero or negative |
//! | `d100`, `d%`, `d00` | 1 to 100 |
//! | `0`, `none`, `zero` | Nothing |
//! | `2d6x10`, `2d6*10`, `2d6×10` | Multiply |
//! | `1d6/2`, `floor(1d6/2)`, `round(1d6/2)` | Divide, rounding up, down, or to the nearest |
//! | `4d6kh3`, `2d20kl1` | Keep the highest or the lowest |
//! | `1d6ro1`, `1d6rr<=2`, `1d6ro>=5` | Reroll those faces once (`ro`), or until another shows (`rr`) |
//! | `1d6!`, `1d6!!` | On the highest face, throw again and add |
//! | `min(1d6,4)`, `max(1d4-2,1)` | The least or the greatest |
//! | `STR+4d10`, `CONx5%`, `1d8+db`, `db/2`, `1/2db`, `½db` | Names, given to [`Dice::parse_with`] |
//! | `/r 1d6`, `/roll 1d6`, `!r 1d6`, `[[1d6]]`, `1d6[fire]` | Chat wrappers and labels, which are ignored |
//!
//! Each term is worked out exactly and then rounded up, and the echo shows it: `1d8+1d6x1.5` displays as
//! `1d8+ceil(1d6x3/2)`. Up means toward the larger number, so half of -3 is -1.
//!
//! A die's first throw may be rerolled, it may then explode, and it is kept or dropped together with its explosions.
//! Spellings on which other dice rollers disagree, such as `1d6r1` and `4d6k3`, are refused with the ones to use.
//! The rest of a [`Formula`]'s notation works on numbers and names, as in `if(STR > 12, 1d6, 1d4)`, but not on dice.

pub mod chance;
mod dice;
mod distribution;
mod error;
mod formula;
mod limits;
mod ratio;
mod syntax;

pub use dashu_int::UBig;

pub use crate::dice::{BadTotal, Dice, Face, Faces, Roll};
pub use crate::distribution::{Distribution, TooLarge};
pub use crate::error::ParseError;
pub use crate::formula::Formula;
pub use crate::limits::{
    MAX_DICE, MAX_EXPLOSIONS, MAX_LENGTH, MAX_NESTING, MAX_RANKED, MAX_SIDES, MAX_TERMS, MAX_TOTAL,
};
pub use crate::ratio::Ratio;
