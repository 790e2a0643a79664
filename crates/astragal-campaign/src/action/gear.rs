//! The arguments of actions on what is carried, worn and ridden.

use clap::Subcommand;
use serde::{Deserialize, Serialize};

use super::{Who, arguments};

#[derive(Clone, Debug, PartialEq, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GearAction {
    /// Add to what someone carries: carry Mule 14 water
    Carry(Carry),
    /// Take from what someone carries: drop Orsa rope
    Drop(Things),
    /// Put on armour that someone carries: wear Orsa helmet
    Wear(Things),
    /// Take armour off, and carry it: doff Orsa helmet
    Doff(Things),
    /// Put someone on a mount: ride Orsa Horse
    Ride(Ride),
    /// Go on foot again: dismount Orsa
    Dismount(Who),
}

arguments! {
    pub struct Things {
        pub who: String,
        #[arg(required = true, allow_negative_numbers = true)]
        pub what: Vec<String>,
    }

    pub struct Carry {
        pub who: String,
        /// An item, with any count before it
        #[arg(required = true)]
        pub what: Vec<String>,
        /// The ENC of each, for a thing that the rules don't list
        #[arg(long)]
        pub enc: Option<String>,
    }

    pub struct Ride {
        pub who: String,
        pub mount: String,
    }
}
