//! The arguments of actions on sheets, and of checks.

use super::{HIGHEST, arguments, between, up_to};

arguments! {
    pub struct Who {
        /// A name, several with commas, "Bandit*", or party
        pub who: String,
    }

    pub struct Set {
        pub who: String,
        /// hp, max_hp, fatigue, status, age, birthday, money, enc, STR, skills.NAME, locations.NAME, gear.NAME ...
        pub key: String,
        /// `none` rubs out a value that may be left out
        #[arg(allow_hyphen_values = true)]
        pub value: String,
        /// The rest of a value of several words
        #[arg(hide = true)]
        pub more: Vec<String>,
        /// It is a new skill, however like another its name is
        #[arg(long)]
        pub new: bool,
    }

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
