//! The arguments of actions in a fight.

use astragal_rules::checks::Luck;
use astragal_rules::combat::Gamble;

use super::{HIGHEST, arguments, between, up_to};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BlowLuck {
    /// Roll a failure again
    Reroll,
    /// Swap the digits of a failure, if that helps
    Swap,
    /// Roll the damage again, if it is worse for them than the average
    Damage,
    /// For the target: have an attack that hits rolled again
    Attack,
    /// Mend a lost roll to resist a special effect
    Resist,
}

impl From<BlowLuck> for Gamble {
    fn from(luck: BlowLuck) -> Self {
        match luck {
            BlowLuck::Reroll => Self::Own(Luck::Reroll),
            BlowLuck::Swap => Self::Own(Luck::Swap),
            BlowLuck::Damage => Self::Damage,
            BlowLuck::Attack => Self::Attack,
            BlowLuck::Resist => Self::Resist,
        }
    }
}

arguments! {
    pub struct Fight {
        /// WHO vs WHO; left out, the fight that is on
        pub sides: Vec<String>,
        /// Play it to the end, by everyone's tactics
        #[arg(long)]
        pub auto: bool,
        #[command(flatten)]
        pub entrance: Entrance,
    }

    pub struct Reinforce {
        /// Anyone on the side to be joined
        pub side: String,
        /// Who comes in
        pub who: String,
        #[command(flatten)]
        pub entrance: Entrance,
    }

    // How fighters come into a fight.
    pub struct Entrance {
        /// How far they are from the foe; at close quarters, if left out
        #[arg(long, value_name = "DISTANCE")]
        pub range: Option<String>,
        /// These are taken by surprise
        #[arg(long, value_name = "WHO")]
        pub surprised: Option<String>,
        /// These have only just put their armour on, and make no roll for it
        #[arg(long, value_name = "WHO")]
        pub just_donned: Option<String>,
        /// These are in the air
        #[arg(long, value_name = "WHO")]
        pub aloft: Option<String>,
        /// How high they are; a turn's flight, if left out
        #[arg(long, value_name = "DISTANCE", requires = "aloft")]
        pub height: Option<String>,
        /// Rows of combat.situations that hold for every blow, with commas, such as "dim light"
        #[arg(long, value_delimiter = ',')]
        pub situation: Vec<String>,
    }

    pub struct Round {
        #[arg(default_value_t = 1, value_parser = up_to(HIGHEST))]
        pub count: i32,
        /// These do nothing at all
        #[arg(long, value_name = "WHO")]
        pub resting: Option<String>,
        /// These stand still, with a single defence
        #[arg(long, value_name = "WHO")]
        pub guarding: Option<String>,
    }

    pub struct Sprint {
        pub who: String,
        #[arg(long, default_value_t = 1, value_parser = up_to(HIGHEST))]
        pub rounds: i32,
    }

    pub struct Attack {
        pub who: String,
        /// Or several, for a weapon that sweeps or is breathed
        pub target: String,
        /// In place of the weapon that their tactics would pick
        #[arg(long, value_name = "WEAPON")]
        pub with: Option<String>,
        /// parry, dodge or none, in place of the target's tactics
        #[arg(long, alias = "defense")]
        pub defence: Option<String>,
        /// The special effects that the attacker wants, in order, with commas
        #[arg(long)]
        pub effects: Option<String>,
        /// The same for the target
        #[arg(long, value_name = "EFFECTS")]
        pub their_effects: Option<String>,
        /// The effect that the target would prepare a counter to
        #[arg(long, value_name = "EFFECT")]
        pub counter: Option<String>,
        /// Leave an impaling weapon in the wound
        #[arg(long)]
        pub leave_in: bool,
        /// Where to strike, if they win the choice
        #[arg(long)]
        pub location: Option<String>,
        /// What the attacker would spend a luck point on
        #[arg(long, ignore_case = true)]
        pub luck: Option<BlowLuck>,
        /// The same for the target
        #[arg(long, ignore_case = true, value_name = "LUCK")]
        pub their_luck: Option<BlowLuck>,
        /// Added to the chance to hit
        #[arg(long, default_value_t, allow_negative_numbers = true, value_parser = between(-HIGHEST, HIGHEST))]
        pub modifier: i32,
        /// Rows of combat.situations, with commas, such as "from behind"
        #[arg(long, value_delimiter = ',')]
        pub situation: Vec<String>,
        /// The armour points of what the target is behind
        #[arg(long, value_name = "POINTS", value_parser = up_to(HIGHEST))]
        pub cover: Option<i32>,
        /// The locations that the cover leaves open, with commas
        #[arg(long, value_delimiter = ',', value_name = "LOCATIONS", requires = "cover")]
        pub exposed: Vec<String>,
        /// Bear the target down, in place of a blow
        #[arg(long, conflicts_with_all = ["with", "charge", "cover"])]
        pub leap: bool,
        /// At a run, or from high enough, in a dive
        #[arg(long)]
        pub charge: bool,
        /// Carry on past the target, as far as the charge reaches
        #[arg(long, requires = "charge")]
        pub past: bool,
        /// With a weapon that is set against the target's charge
        #[arg(long, conflicts_with_all = ["charge", "leap"])]
        pub set: bool,
        /// Shoot while falling back
        #[arg(long, conflicts_with_all = ["charge", "leap"])]
        pub retreating: bool,
        /// The damage is non-lethal
        #[arg(long)]
        pub subdue: bool,
    }

    pub struct Act {
        pub who: String,
        /// stand, ready, draw, close, withdraw, climb, descend, struggle, trip, outmanoeuvre, aim, hold, brace, ward, drop, luck, wait, flee or yield
        pub what: String,
        /// For hold: the spell to make ready; left out, the one that they have
        pub spell: Option<String>,
        /// How far to close, withdraw, climb or descend; as far as they can, if left out
        #[arg(long, value_name = "DISTANCE")]
        pub by: Option<String>,
    }
}
