//! Rolls that the game master calls for.

use astragal_rules::amount::MOST;

use super::{HIGHEST, arguments, between, up_to};

#[derive(Clone, Debug, PartialEq, clap::Subcommand, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckAction {
    /// Roll a skill or a multiple: check Orsa scimitar, check Orsa CONx5
    Check(Check),
    /// Roll one skill against another: oppose Orsa deceit Guard insight
    Oppose(Oppose),
    /// Have luck spent whenever a roll to resist a wound, spell, poison or disease is lost: luck Orsa reroll
    Luck(Trust),
    /// Match a characteristic on the resistance table: resist Orsa STR 15, resist Orsa POW Bandit
    Resist(Resist),
    /// Lift something of a given SIZ: lift Orsa 20
    Lift(Lift),
    /// Strike at an object until it breaks: smash Orsa iron door --blows 20
    Smash(Smash),
    /// Try to move in a strong wind: move Orsa --quick
    Move(Move),
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LuckUse {
    /// Roll again, and keep the second roll
    Reroll,
    /// Swap the digits, if that helps
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LuckInHarm {
    /// Roll again for the first roll that is lost
    Reroll,
    /// Swap its digits, if that helps
    Swap,
    /// Keep a wound short of its worst stage
    Soften,
}

impl From<LuckInHarm> for astragal_rules::checks::Wager {
    fn from(luck: LuckInHarm) -> Self {
        match luck {
            LuckInHarm::Reroll => Self::Own(LuckUse::Reroll.into()),
            LuckInHarm::Swap => Self::Own(LuckUse::Swap.into()),
            LuckInHarm::Soften => Self::Soften,
        }
    }
}

impl From<LuckUse> for astragal_rules::checks::Luck {
    fn from(luck: LuckUse) -> Self {
        match luck {
            LuckUse::Reroll => Self::Reroll,
            LuckUse::Swap => Self::Swap,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GroupRoll {
    /// The best of them rolls for all
    Team,
    /// The worst of them rolls for all
    #[value(alias = "inverse-team")]
    Inverse,
    /// Each reads the one roll against their own skill
    Sorting,
    /// One roll tells what share of them succeed
    Proportional,
}

arguments! {
    pub struct Terms {
        /// Added to the chance, after all else
        #[arg(long, default_value_t, allow_negative_numbers = true, value_parser = between(-HIGHEST, HIGHEST))]
        pub modifier: i32,
        /// How hard it is, where the rules have grades: easy, hard ...
        #[arg(long)]
        pub grade: Option<String>,
        /// So many grades harder again, as for a second try
        #[arg(long, default_value_t, value_name = "STEPS", value_parser = between(0, HIGHEST))]
        pub harder: i32,
        /// The location that it is done with, which may be wounded, paralysed or in agony
#[arg(long, value_name = "LOCATION")]
pub using: Option<String>,
/// A skill that it cannot be better than
        #[arg(long, value_name = "SKILL")]
        pub cap: Option<String>,
        /// A passion or skill that helps
        #[arg(long, value_name = "PASSION")]
        pub augment: Option<String>,
    }

    pub struct Check {
        pub who: String,
        /// A skill, or a multiple such as CONx5
        #[arg(required = true)]
        pub what: Vec<String>,
        #[command(flatten)]
        pub terms: Terms,
        /// Spend a luck point if the roll fails
        #[arg(long, ignore_case = true)]
        pub luck: Option<LuckUse>,
        /// Those who spend that luck, if not all of them
#[arg(long, value_name = "WHO", requires = "luck")]
pub lucky: Option<String>,
/// Make one roll for them all
        #[arg(long, ignore_case = true, conflicts_with_all = ["vehicle", "aboard"])]
        pub group: Option<GroupRoll>,
/// They stand for a crowd of so many, for which one proportional roll is made
#[arg(long, value_name = "SIZE", conflicts_with_all = ["vehicle", "aboard"], value_parser = up_to(MOST))]
pub crowd: Option<i32>,
        /// Nothing is at stake, so it earns no experience
        #[arg(long)]
        pub casual: bool,
        /// The size of any penalty that the result brings, as a fumbled dance does
        #[arg(long, value_parser = between(0, HIGHEST))]
        pub penalty: Option<i32>,
        /// A shot beyond point-blank range, in today's wind
        #[arg(long, conflicts_with = "through_dust")]
        pub missile: bool,
        /// Looking through dust or snow that today's wind has raised
        #[arg(long)]
        pub through_dust: bool,
        /// Whoever stands for the vehicle that is driven, or its team
        #[arg(long, value_name = "WHO")]
        pub vehicle: Option<String>,
        /// The movement of a vehicle that has no sheet
        #[arg(long, conflicts_with = "vehicle", value_parser = up_to(HIGHEST))]
        pub movement: Option<i32>,
        /// The driver's passengers
        #[arg(long, value_name = "WHO")]
        pub aboard: Option<String>,
        /// At speed or in a risky manoeuvre, so that a vehicle can overturn
        #[arg(long)]
        pub dangerous: bool,
    }

    pub struct Oppose {
        pub who: String,
        /// A skill, or a multiple such as STRx5
        pub what: String,
        pub foe: String,
        /// Left out, it is the skill that the rules set against the first, or else the same
        pub against: Vec<String>,
        #[command(flatten)]
        pub terms: Terms,
        /// As --modifier, for the foe
        #[arg(long, default_value_t, allow_negative_numbers = true, value_name = "MODIFIER", value_parser = between(-HIGHEST, HIGHEST))]
        pub foe_modifier: i32,
        /// As --grade, for the foe
        #[arg(long, value_name = "GRADE")]
        pub foe_grade: Option<String>,
        /// As --cap, for the foe
        #[arg(long, value_name = "SKILL")]
        pub foe_cap: Option<String>,
        /// As --augment, for the foe
        #[arg(long, value_name = "PASSION")]
        pub foe_augment: Option<String>,
        /// Spend a luck point if the roll fails or is beaten
        #[arg(long, ignore_case = true)]
        pub luck: Option<LuckUse>,
        /// As --luck, for the foe
        #[arg(long, ignore_case = true, value_name = "LUCK")]
        pub foe_luck: Option<LuckUse>,
        /// Count the levels between the two rolls, in place of finding a winner
        #[arg(long)]
        pub differential: bool,
        /// Nothing is at stake, so it earns no experience
        #[arg(long)]
        pub casual: bool,
        /// A race at speed, in which a vehicle can overturn
        #[arg(long)]
        pub dangerous: bool,
    }

    pub struct Trust {
        pub who: String,
        /// What each point does
        #[arg(ignore_case = true, required_unless_present = "off")]
        pub luck: Option<LuckUse>,
        /// Spend none, unless told to
        #[arg(long, conflicts_with = "luck")]
        pub off: bool,
    }

    pub struct Resist {
        pub who: String,
        /// Or an attribute, such as "magic points"
        pub characteristic: String,
        /// The passive figure, or whoever resists
        pub against: String,
        /// What they resist with, if not the same
        pub with: Option<String>,
    }

    pub struct Lift {
        pub who: String,
        #[arg(value_parser = up_to(HIGHEST))]
        pub siz: i32,
    }

    pub struct Smash {
        pub who: String,
        /// One of `combat.objects.kinds`, or anything with --ap and --hp
        #[arg(required = true)]
        pub object: Vec<String>,
        /// The weapon; else the one that hits hardest
        #[arg(long, value_name = "WEAPON")]
        pub with: Option<String>,
        /// The most blows to strike
        #[arg(long, default_value_t = 1, value_parser = up_to(1000))]
        pub blows: i32,
        /// The object's armour points
        #[arg(long, value_parser = between(0, HIGHEST))]
        pub ap: Option<i32>,
        /// The hit points that it has left
        #[arg(long, value_parser = up_to(HIGHEST))]
        pub hp: Option<i32>,
    }

    pub struct Move {
        pub who: String,
        /// The move is quick or complex
        #[arg(long)]
        pub quick: bool,
        /// They are in the air
        #[arg(long)]
        pub flying: bool,
        /// The wind's STR, in place of today's
        #[arg(long, value_name = "STR", value_parser = up_to(HIGHEST))]
        pub wind: Option<i32>,
    }
}
