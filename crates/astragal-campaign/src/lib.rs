//! An Astragal campaign: one grammar for every door, a journal that can undo anything, and the odds of any action.
//!
//! ```
//! use astragal_campaign::{Answer, Campaign, plan::Shut, usual_layers};
//!
//! let mut campaign = Campaign::create(None, usual_layers()?, 7)?;
//! campaign.say("add Orsa STR=13 CON=13 enc=25", &mut Shut)?;
//!
//! let Answer::Played(roll) = campaign.say("roll 1d8+1", &mut Shut)? else { panic!() };
//! assert!((2..=9).contains(&roll.result.as_i64().unwrap()));
//!
//! let Answer::Forecast(odds) = campaign.say("odds travel 12km --terrain difficult", &mut Shut)? else { panic!() };
//! assert!((odds.characters[0]["fatigue"].odds["Normal"] - 0.52 * 0.52).abs() < 1e-12);
//!
//! let Answer::Played(march) = campaign.say("travel 12km --terrain difficult --dice 30,71", &mut Shut)? else { panic!() };
//! assert!(march.text[2].ends_with("71, missed. Now Winded (+3)."));
//! campaign.undo(1)?;
//! # Ok::<(), astragal_rules::Fault>(())
//! ```

pub mod action;
mod amend;
mod answer;
pub mod backup;
pub mod bazaar;
mod campaign;
mod direct;
pub mod examples;
pub mod export;
pub mod forecast;
pub mod grammar;
pub mod journal;
pub mod lab;
mod live;
mod mounts;
pub mod plan;
mod play;
mod records;
pub mod rulebook;
pub mod spreadsheet;
mod stage;
mod store;
pub mod view;
pub mod why;
pub mod world;

pub use self::answer::{Answer, Venue, answer, usual_layers};
pub use self::campaign::{Campaign, fresh_seed};
pub use self::direct::CONDITION_KEYS;
