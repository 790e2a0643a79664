//! Reads the files that game masters have into the rules' own types.
//!
//! ```
//! use astragal_rules::{Rules, load::Layer};
//!
//! let rules = Rules::load(&Layer::list("bronze", |_| unreachable!())?)?;
//! let sheet = astragal_import::character("orsa.toml", "name = 'Orsa'\ngear = ['2 water']", &rules)?;
//! assert_eq!(sheet.gear[0].count, 2);
//! # Ok::<(), astragal_rules::Fault>(())
//! ```

mod character;
mod choices;
mod text;

pub use self::character::{character, write};
pub use self::choices::choices;
pub use self::text::{LARGEST_FILE, read_text};
