//! The arguments of actions that pass time or keep it.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::{HIGHEST, arguments, between};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Want {
    Water,
    Food,
    Sleep,
    Shelter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tracked {
    #[default]
    Weather,
    Supplies,
    Upkeep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Switch {
    #[default]
    On,
    Off,
}

arguments! {
    // Who spends the time, and in what conditions.
    pub struct Passing {
        /// Only these, in place of the party; the clock runs for all
        #[arg(long)]
        pub who: Option<String>,
        /// What they go without
        #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "WANTS")]
        pub without: Vec<Want>,
        /// Exposure to the elements, by one of the rules' severities, such as mild or extreme
        #[arg(long, value_name = "SEVERITY")]
        pub exposure: Option<String>,
        /// The time between its rolls, in place of that severity's
        #[arg(long, requires = "exposure", value_name = "SPAN")]
        pub exposure_every: Option<String>,
        /// Its damage, in place of that severity's
        #[arg(long, requires = "exposure", value_name = "DICE")]
        pub exposure_damage: Option<String>,
    }

    pub struct Travel {
        /// Such as 12km
        #[arg(required = true, allow_negative_numbers = true)]
        pub distance: Vec<String>,
        /// One of the rules' terrains; the best, if left out
        #[arg(long)]
        pub terrain: Option<String>,
        /// Keep perception skills whole; the going is one step worse
        #[arg(long)]
        pub careful: bool,
        /// The going is one step worse
        #[arg(long)]
        pub bad_weather: bool,
        /// The going is one step worse
        #[arg(long)]
        pub poor_sight: bool,
        /// Go on past the daily maximum and through the night, in place of camping
        #[arg(long)]
        pub push: bool,
        #[command(flatten)]
        pub passing: Passing,
    }

    pub struct Wait {
        /// Such as 1round, 2min, 4h, 3d, 2w, 1season or 1y
        #[arg(required = true, allow_negative_numbers = true)]
        pub span: Vec<String>,
        #[command(flatten)]
        pub passing: Passing,
    }

    pub struct Rest {
        #[command(flatten)]
        pub wait: Wait,
        /// Not in a bed
        #[arg(long)]
        pub rough: bool,
    }

    pub struct Assign {
        pub who: String,
        /// rest, work, train, practise, research or none
        pub activity: String,
        /// At what
        pub at: Vec<String>,
    }

    pub struct Remind {
        #[arg(required = true)]
        pub text: Vec<String>,
        /// After this long
        #[arg(long = "in", value_name = "SPAN", required_unless_present = "at", conflicts_with = "at")]
        pub after: Option<String>,
        /// At this hour or date: 14:00, "Fire 12"
        #[arg(long, value_name = "WHEN")]
        pub at: Option<String>,
    }

    pub struct Forget {
        /// The start of its text
        #[arg(required = true)]
        pub text: Vec<String>,
    }

    pub struct Date {
        /// Any of a season and day, a year, and an hour
        #[arg(required = true)]
        pub when: Vec<String>,
    }

    pub struct Track {
        #[arg(ignore_case = true)]
        pub what: Tracked,
        #[arg(ignore_case = true)]
        pub switch: Switch,
    }

    pub struct FixWeather {
        /// The wind's STR
        #[arg(long, value_name = "STR", value_parser = between(0, HIGHEST))]
        pub wind: Option<i32>,
        /// Where it blows to
        #[arg(long)]
        pub direction: Option<String>,
        /// A major storm
        #[arg(long)]
        pub storm: bool,
        /// Cloud cover
        #[arg(long, value_name = "PERCENT", value_parser = between(0, 100))]
        pub cloud: Option<i32>,
        /// It rains
        #[arg(long, conflicts_with = "dry")]
        pub rain: bool,
        /// It doesn't
        #[arg(long)]
        pub dry: bool,
        /// In degrees Celsius
        #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = between(-HIGHEST, HIGHEST))]
        pub temperature: Option<i32>,
        /// Starting after this long, in place of today
        #[arg(long = "in", value_name = "SPAN")]
        pub after: Option<String>,
        /// For this long, in place of one day
        #[arg(long = "for", value_name = "SPAN")]
        pub lasting: Option<String>,
    }
}
