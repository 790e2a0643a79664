//! Reads the files that game masters have into the rules' own types, and writes characters out again.
//!
//! [`characters`] tells by their content a character file, stat blocks, the Mythras Encounter Generator's JSON and a
//! roster. A printed number is final, missing is not zero, and whatever was not understood is reported and kept.
//!
//! ```
//! use astragal_dice::chance::Seeded;
//! use astragal_import::{Found, Rolled, characters};
//! use astragal_rules::{Rules, load::Layer};
//!
//! let rules = Rules::load(&Layer::list("bronze", |_| unreachable!())?)?;
//! let pasted = "Toll Keeper STR 14 SIZ 13, 12 HP, Bonus +1D4. Cudgel 55% 1D6+1D4. Takes bribes.";
//! let Found::Blocks(blocks, _) = characters("paste", pasted.as_bytes(), &rules)? else { panic!() };
//!
//! let keeper = blocks[0].sheets(&rules, Rolled::Bare, &mut Seeded::new(7, 0))?.remove(0);
//! assert_eq!(keeper.sheet.hp, Some(12));
//! assert_eq!(keeper.sheet.gear[0].damage, Some("1d6".parse().unwrap())); // the bonus is never added twice
//! assert_eq!(keeper.sheet.notes, "Takes bribes");
//! print!("{}", astragal_import::out::stat_block(&keeper.sheet, &rules));
//! # Ok::<(), astragal_rules::Fault>(())
//! ```

mod block;
mod character;
mod choices;
mod fit;
mod found;
mod generator;
mod grid;
pub mod out;
mod pattern;
mod prices;
mod roster;
mod scan;
mod text;
mod workbook;

pub use self::block::Block;
pub use self::character::{character, write};
pub use self::choices::choices;
pub use self::fit::{Newcomer, Rolled};
pub use self::found::{Found, characters};
pub use self::prices::{Hints, PriceList, price_list};
pub use self::scan::has_figures;
pub use self::text::{LARGEST_FILE, decode, read_bytes, read_text};
