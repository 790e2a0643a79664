//! The rules of d100 games: packs of figures, their loader, and the mechanisms that the figures drive.
//!
//! A rule is a method of [`Actor`], generic over where its dice come from and over a log that may do nothing, so the
//! one rule is played, solved and simulated. It reads a [`Profile`] and a [`Routine`], and changes only a
//! [`Condition`]. Nothing here keeps the time, touches the disk or owns any dice.
//!
//! ```
//! use astragal_dice::chance::Seeded;
//! use astragal_rules::{load::Layer, wounds::Blow, *};
//!
//! let rules = Rules::load(&Layer::list("bronze", |_| unreachable!())?)?;
//! let profile = Profile::new(Sheet::new("Orsa", &rules)?, 0.into(), &rules);
//! let routine = Routine::new(rules.routine.wait);
//! let blind = Blind::default();
//! let setting = Setting { rules: &rules, profile: &profile, routine: &routine, sky: None, now: 0, blind: &blind };
//!
//! let (mut condition, mut notes) = (Condition::default(), Vec::new());
//! let mut orsa = Actor { setting, condition: &mut condition, chance: &mut Seeded::new(7, 0), log: &mut notes };
//! orsa.take(&Cue::Wound(Blow::general("3".parse().unwrap())));
//! assert_eq!(orsa.figure().hp(), 9);
//! # Ok::<(), Fault>(())
//! ```

mod actor;
pub mod ageing;
pub mod amount;
pub mod armour;
pub mod burden;
pub mod calendar;
pub mod characters;
pub mod checks;
pub mod clock;
pub mod combat;
pub mod condition;
pub mod creation;
mod cue;
pub mod economy;
pub mod effects;
pub mod exertion;
pub mod fatigue;
mod fault;
mod figure;
pub mod formula;
pub mod gear;
pub mod growth;
pub mod hazards;
pub mod healing;
pub mod hooks;
pub mod load;
pub mod magic;
pub mod meter;
pub mod name;
pub mod overrule;
mod pile;
pub mod profile;
pub mod routine;
mod rules;
pub mod schema;
mod seen;
pub mod sheet;
pub mod survival;
mod table;
pub mod travel;
mod troupe;
pub mod weather;
pub mod why;
pub mod wind;
pub mod wounds;

pub use self::actor::{Actor, Note};
pub use self::condition::Condition;
pub use self::cue::{Cue, DONE, Outcome, REFUSED, UNABLE};
pub use self::fault::{Fault, Place, Result};
pub use self::figure::{Blind, Figure, Setting, Status};
pub use self::name::Name;
pub use self::profile::Profile;
pub use self::routine::Routine;
pub use self::rules::Rules;
pub use self::seen::Seen;
pub use self::sheet::Sheet;
pub use self::table::Table;
pub use self::troupe::{JointCue, Troupe};
