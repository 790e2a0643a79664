//! Experience, and the end of an evening's play.

use super::{HIGHEST, arguments, between};

#[derive(Clone, Debug, PartialEq, clap::Subcommand, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GrowthAction {
    /// End the evening's play with experience rolls, fresh luck and a mark in the journal: adjourn
    Adjourn(Adjourn),
    /// Make experience rolls now: improve Orsa scimitar,dodge
    Improve(Improve),
    /// Mark skills for an experience roll when play is adjourned: tick Orsa scimitar,dodge
    Tick(Tick),
    /// Give experience rolls to spend, or take some back: award party 1
    Award(Award),
    /// Move, begin or turn a passion: passion Orsa love --deepen strong
    Passion(Passion),
}

arguments! {
    pub struct Adjourn {
        /// Those who share in the experience, if not the party
        #[arg(long)]
        pub who: Option<String>,
        /// The experience rolls that each is awarded, where the rules award them
        #[arg(long, value_name = "N", value_parser = between(0, HIGHEST))]
        pub rolls: Option<i32>,
        /// Take the flat gain in place of the dice
        #[arg(long)]
        pub flat: bool,
    }

    pub struct Improve {
        pub who: String,
        /// With commas between them; left out, all that are marked
        pub skills: Vec<String>,
        /// Take the flat gain in place of the dice
        #[arg(long)]
        pub flat: bool,
    }

    pub struct Tick {
        pub who: String,
        /// With commas between them
        #[arg(required = true)]
        pub skills: Vec<String>,
        /// Rub the marks out
        #[arg(long)]
        pub off: bool,
    }

    pub struct Award {
        pub who: String,
        #[arg(allow_negative_numbers = true, value_parser = between(-HIGHEST, HIGHEST))]
        pub rolls: i32,
    }

    #[command(group(clap::ArgGroup::new("change").required(true).args(["deepen", "wane", "flip", "about"])))]
    pub struct Passion {
        pub who: String,
        #[arg(required = true)]
        pub passion: Vec<String>,
        /// It grows: weak, moderate or strong
        #[arg(long, value_name = "STRENGTH")]
        pub deepen: Option<String>,
        /// It fades: weak, moderate or strong
        #[arg(long, value_name = "STRENGTH")]
        pub wane: Option<String>,
        /// It turns into this, at the same value
        #[arg(long, value_name = "OPPOSITE")]
        pub flip: Option<String>,
        /// It is new, and about a person, a group, a place ...
        #[arg(long, value_name = "KIND")]
        pub about: Option<String>,
        /// Nothing in play gave rise to the new passion, so it costs experience
        #[arg(long, conflicts_with_all = ["deepen", "wane", "flip"])]
        pub bought: bool,
    }
}
