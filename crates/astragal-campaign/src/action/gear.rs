//! The arguments of actions on what is carried, worn and ridden.

use clap::Subcommand;
use serde::{Deserialize, Serialize};

use super::{Who, arguments};

#[derive(Clone, Debug, PartialEq, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GearAction {
    /// Add a thing, or another character, to what someone carries: carry Mule 14 water
    Carry(Carry),
    /// Take a thing or a charm from someone, or turn their beast loose: drop Orsa rope
    Drop(Things),
    /// Put things or coins in a pack, on a beast or at home: stow Orsa rope, 2 water --on Mule
    Stow(Stow),
    /// Take things or coins back to hand: fetch Orsa rope --from Mule
    Fetch(Fetch),
    /// Put on armour that someone carries: wear Orsa helmet
    Wear(Things),
    /// Take armour off, and carry it: doff Orsa helmet
    Doff(Things),
    /// Put someone on a mount: ride Orsa Horse
    Ride(Ride),
    /// Go on foot again: dismount Orsa
    Dismount(Who),
    /// Set how fast a mount goes: gait Horse canter
    Gait(Gait),
    /// Throw a flask: throw Orsa greek fire --at Troll --splash Dunn
    Throw(Throw),
    /// Cross ground that has been strewn with something: tread Bandit caltrops --laid-by Orsa
    Tread(Tread),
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
        /// The unenchanted metal that it is made of, where that hinders magic
        #[arg(long)]
        pub metal: Option<String>,
    }

    pub struct Stow {
        pub who: String,
        /// Items with commas between them, an amount of coin, or `money`
        #[arg(required = true)]
        pub what: Vec<String>,
        /// A place such as the pack, another character, or `home`; left out, the first place with room
        #[arg(long = "in", visible_aliases = ["on", "at"], value_name = "WHERE")]
        pub place: Option<String>,
        /// Who spends the round strapping it on, in a fight
        #[arg(long, value_name = "WHO")]
        pub helped_by: Option<String>,
    }

    pub struct Fetch {
        pub who: String,
        /// Items with commas between them, an amount of coin, or `money`
        #[arg(required = true)]
        pub what: Vec<String>,
        /// Another character, or `home`; left out, their own pack, then the beasts, then home
        #[arg(long, value_name = "WHERE")]
        pub from: Option<String>,
    }

    pub struct Gait {
        /// Mounts, or their riders
        pub who: String,
        pub gait: String,
    }

    pub struct Throw {
        pub who: String,
        #[arg(required = true)]
        pub what: Vec<String>,
        /// Whom it is thrown at
        #[arg(long, value_name = "WHO")]
        pub at: String,
        /// Those who stand close enough to be splashed
        #[arg(long, value_name = "WHO")]
        pub splash: Option<String>,
    }

    pub struct Tread {
        pub who: String,
        #[arg(required = true)]
        pub what: Vec<String>,
        /// They know that it is there
        #[arg(long)]
        pub aware: bool,
        /// They run across, which matters only if they know
        #[arg(long)]
        pub running: bool,
        /// Who uses up a set to strew the ground; left out, it is there already
        #[arg(long, value_name = "WHO")]
        pub laid_by: Option<String>,
    }

    pub struct Ride {
        pub who: String,
        pub mount: String,
    }
}
