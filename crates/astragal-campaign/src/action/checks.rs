//! Rolls that the game master calls for.

use super::{HIGHEST, arguments, between, up_to};

#[derive(Clone, Debug, PartialEq, clap::Subcommand, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckAction {
    /// Roll a skill or a multiple: check Orsa scimitar, check Orsa CONx5
    Check(Check),
    /// Match a characteristic on the resistance table: resist Orsa STR 15
    Resist(Resist),
    /// Lift something of a given SIZ: lift Orsa 20
    Lift(Lift),
    /// Try to move in a strong wind: move Orsa --quick
    Move(Move),
}

arguments! {
    pub struct Check {
        pub who: String,
        /// A skill, or a multiple such as CONx5
        #[arg(required = true)]
        pub what: Vec<String>,
        /// Added to the chance
        #[arg(long, default_value_t, allow_negative_numbers = true, value_parser = between(-HIGHEST, HIGHEST))]
        pub modifier: i32,
        /// A shot beyond point-blank range, in today's wind
        #[arg(long, conflicts_with = "through_dust")]
        pub missile: bool,
        /// Looking through dust or snow that today's wind has raised
        #[arg(long)]
        pub through_dust: bool,
    }

    pub struct Resist {
        pub who: String,
        pub characteristic: String,
        /// The passive figure
        #[arg(value_parser = between(0, HIGHEST))]
        pub against: i32,
    }

    pub struct Lift {
        pub who: String,
        #[arg(value_parser = up_to(HIGHEST))]
        pub siz: i32,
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
