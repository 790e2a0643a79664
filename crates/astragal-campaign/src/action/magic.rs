//! Magic.

use astragal_rules::magic::MOST_POINTS;

use super::{Bargain, HIGHEST, LuckUse, Who, arguments, between, up_to};

/// The most levels of duration or range.
const MOST_LEVELS: i32 = 100;

#[derive(Clone, Debug, PartialEq, clap::Subcommand, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MagicAction {
    /// Cast a spell, on oneself unless there is a target: cast Orsa heal Dunn --points 2
    Cast(Box<Cast>),
    /// Set spirit against spirit, until one is beaten: spirit-combat Ghost Orsa --rounds 1
    SpiritCombat(SpiritCombat),
    /// Bind a beaten spirit into a trap that one carries: bind Orsa "Spirit 1"
    Bind(Bind),
    /// Have a spirit take over someone that it has beaten: possess "Spirit 1" Orsa
    Possess(Possess),
    /// Use up a scroll, a pot of woad or a thunderstone, on oneself unless there is a target: use Orsa scroll Dunn
    Use(UseUp),
    /// Call on a god: intervene Orsa
    Intervene(Who),
    /// Pray for spells that have been used up: pray Orsa 3d
    Pray(Pray),
    /// Enter a cult, or change rank in it: join Orsa "Ford Wardens" --as initiate
    Join(Join),
    /// Learn a spell, or more points of one: learn Orsa bladesharp --points 2
    Learn(Box<Learn>),
    /// Put one's own magic points in a crystal: charge Orsa "blue stone"
    Charge(Charge),
    /// Take magic points away, or give them back: drain Orsa 1d3, drain Orsa -5
    Drain(Drain),
}

arguments! {
    pub struct Cast {
        pub caster: String,
        pub spell: String,
        pub target: Option<String>,
        /// The points of a variable spell: all that are known, or 1 where they are used up or shaped
        #[arg(long, visible_alias = "intensity", value_parser = up_to(MOST_POINTS))]
        pub points: Option<i32>,
        /// Further magic points, to get past wards or to heal with
        #[arg(long, value_parser = between(0, MOST_POINTS))]
        pub boost: Option<i32>,
        /// The weapon, characteristic, thing or other spell that it is cast on
        #[arg(long)]
        pub on: Option<String>,
        /// Where it heals or strikes, in place of the worst wound or a roll
        #[arg(long)]
        pub location: Option<String>,
        /// Levels of duration
        #[arg(long, default_value_t, value_parser = between(0, MOST_LEVELS))]
        pub duration: i32,
        /// Levels of range
        #[arg(long, default_value_t, value_parser = between(0, MOST_LEVELS))]
        pub range: i32,
        /// Further spells, cast as one with it
        #[arg(long, value_name = "SPELLS", value_delimiter = ',')]
        pub with: Vec<String>,
        /// Rounds of ceremony before the casting
        #[arg(long, value_name = "ROUNDS", value_parser = up_to(HIGHEST))]
        pub ceremony: Option<i32>,
        /// Added to the chance
        #[arg(long, default_value_t, allow_negative_numbers = true, value_parser = between(-HIGHEST, HIGHEST))]
        pub modifier: i32,
        /// The target is placed but not sensed, which is a grade harder
        #[arg(long)]
        pub unseen: bool,
        /// How far off the target is; within range when left out
        #[arg(long)]
        pub distance: Option<String>,
        /// The target does not resist
        #[arg(long)]
        pub willing: bool,
        /// Spend the caster's own magic points before any that are stored
        #[arg(long)]
        pub own: bool,
        /// How long it lasts, in place of the usual
        #[arg(long = "for", value_name = "SPAN")]
        pub lasting: Option<String>,
        /// The cloud overhead in percent, in place of today's
        #[arg(long, value_parser = between(0, 100))]
        pub cloud: Option<i32>,
        /// Someone who casts a spell to stop it
        #[arg(long, value_name = "WHO")]
        pub countered_by: Option<String>,
        /// Spend a luck point if the casting fails
        #[arg(long, ignore_case = true)]
        pub luck: Option<LuckUse>,
        /// As --luck, for a target who fails to resist
        #[arg(long, ignore_case = true, value_name = "LUCK")]
        pub their_luck: Option<LuckUse>,
    }

    pub struct SpiritCombat {
        pub first: String,
        pub second: String,
        /// Stop after so many
        #[arg(long, value_parser = up_to(MOST_POINTS))]
        pub rounds: Option<i32>,
    }

    pub struct Bind {
        pub who: String,
        pub spirit: String,
    }

    pub struct Possess {
        pub spirit: String,
        pub host: String,
    }

    pub struct UseUp {
        pub who: String,
        pub thing: String,
        pub target: Option<String>,
        /// The weapon, characteristic, thing or other spell that its spell is cast on
        #[arg(long)]
        pub on: Option<String>,
        /// Where it heals or strikes, in place of the worst wound or a roll
        #[arg(long)]
        pub location: Option<String>,
        /// The target does not resist
        #[arg(long)]
        pub willing: bool,
    }

    pub struct Pray {
        pub who: String,
        /// How long; enough for one point when left out
        pub span: Option<String>,
        /// The spell to win back first
        #[arg(long)]
        pub spell: Option<String>,
    }

    pub struct Join {
        pub who: String,
        #[arg(required = true)]
        pub cult: Vec<String>,
        /// The rank; the next one up when left out
        #[arg(long = "as", value_name = "RANK")]
        pub rank: Option<String>,
    }

    pub struct Learn {
        pub who: String,
        #[arg(required = true)]
        pub spell: Vec<String>,
        /// The points of a variable spell to add
        #[arg(long, value_parser = up_to(MOST_POINTS))]
        pub points: Option<i32>,
        /// The teacher is a shaman, a book or the like, and not one of their cults
        #[arg(long)]
        pub privately: bool,
        /// The study is done already, so no time passes
        #[arg(long)]
        pub at_once: bool,
        /// The cult that teaches it, which need not be one of theirs
        #[arg(long, value_name = "CULT", conflicts_with = "privately")]
        pub from: Option<String>,
        /// Pay the teacher, as is done anyway while upkeep is tracked
        #[arg(long)]
        pub paid: bool,
        /// Pay nothing
        #[arg(long, conflicts_with = "paid")]
        pub free: bool,
        /// The fee, in place of the list's
        #[arg(long, value_name = "AMOUNT")]
        pub price: Option<String>,
        #[command(flatten)]
        pub terms: Bargain,
    }

    pub struct Charge {
        pub who: String,
        /// The first that needs charging by hand, when left out
        pub charm: Vec<String>,
        /// How many; all that it has room for and they can spare, when left out
        #[arg(long, value_parser = up_to(MOST_POINTS))]
        pub points: Option<i32>,
    }

    pub struct Drain {
        pub who: String,
        #[arg(allow_hyphen_values = true)]
        pub points: String,
    }
}
