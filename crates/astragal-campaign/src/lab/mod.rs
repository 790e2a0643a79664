//! Questions about the odds: as things are, under other rules, and over a range of values.

mod compare;
mod gauge;
mod line;
mod range;
mod sweep;
mod twist;
mod words;

use astragal_rules::{Result, ensure};
use clap::{Args, Subcommand};
use serde::Serialize;

pub use self::compare::{Comparison, Shift};
pub use self::gauge::{Gauge, Unit};
pub use self::range::{Goal, Test, Vary};
pub use self::sweep::{Point, Series, Sweep, Verdict};
use self::twist::{Lab, Twist};
use crate::forecast::{Method, Settings};
use crate::grammar::{Deed, Options, Roll};
use crate::plan::Door;
use crate::{Answer, Venue, fresh_seed, rulebook, spreadsheet};

const ODDS: &str = "Options for odds";

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Finding {
    Comparison(Box<Comparison>),
    Sweep(Box<Sweep>),
    Csv { csv: String },
}

#[derive(Clone, Debug, Args)]
#[command(subcommand_value_name = "ACTION", subcommand_help_heading = "Actions", disable_help_subcommand = true)]
pub struct Odds {
    #[command(subcommand)]
    pub of: Option<Question>,
    #[command(flatten)]
    pub roll: Roll,
    /// Left out, it is exact where that is quick
    #[arg(long, global = true, ignore_case = true, help_heading = ODDS)]
    pub method: Option<Method>,
    /// How many trials to simulate
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000), help_heading = ODDS)]
    pub trials: Option<u64>,
    /// How many cores to use; the answer is the same
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), help_heading = ODDS)]
    pub threads: Option<u16>,
    /// An action to suppose done first; may be repeated
    #[arg(long = "first", global = true, value_name = "ACTION", help_heading = ODDS)]
    pub before: Vec<String>,
    /// An action to suppose done afterwards; may be repeated
    #[arg(long, global = true, value_name = "ACTION", help_heading = ODDS)]
    pub then: Vec<String>,
    /// Show the odds before and after laying these rules over the present ones: --compare house.toml
    #[arg(long, global = true, value_name = "LAYERS", help_heading = ODDS)]
    pub compare: Option<String>,
    /// Try each of some values: Orsa.CON=8..16, Bandit=1..6, terrain=ideal,difficult, wounds.down.at=0..2, or x=1..9:2 for {x}
    #[arg(long, global = true, value_name = "WHAT=VALUES", allow_hyphen_values = true, help_heading = ODDS)]
    pub vary: Option<Vary>,
    /// With --vary, find the value that meets a goal: --until "dead < 5%"
    #[arg(id = "goal", long = "until", value_name = "GOAL", help_heading = ODDS)]
    pub until: Option<Goal>,
    /// With --compare or --vary, the figures to show, of which a chart has the first: --show dead,Orsa.hp
    #[arg(id = "figures", long = "show", global = true, value_name = "FIGURES", value_delimiter = ',', help_heading = ODDS)]
    pub show: Vec<String>,
    /// With --compare or --vary, print every figure as CSV
    #[arg(long, global = true, help_heading = ODDS)]
    pub csv: bool,
    /// What a name on a sheet becomes, where the other rules lack it; may be repeated
    #[arg(long, global = true, value_name = "OLD=NEW", value_parser = rulebook::rename, help_heading = ODDS)]
    pub rename: Vec<(String, String)>,
    /// The line itself.
    #[arg(skip)]
    words: Vec<String>,
}

#[derive(Clone, Debug, Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is one for each line typed")]
pub enum Question {
    /// Finding something for sale: odds market silk rope --at town --for 4w
    Market(Box<crate::bazaar::Hunt>),
    /// Tomorrow's weather, or a later day's: odds weather --in 3d
    Weather {
        #[arg(long = "in", value_name = "SPAN", default_value = "1d")]
        after: String,
    },
    #[command(flatten)]
    Deed(Deed),
}

pub(crate) fn answer(odds: Odds, options: &Options, venue: &mut dyn Venue, door: &mut dyn Door) -> Result<Answer> {
    let settings = Settings {
        method: odds.method.or(odds.trials.map(|_| Method::Simulate)),
        trials: odds.trials,
        threads: odds.threads.map(usize::from),
        // Every forecast of one question has this seed, and so meets the same luck.
        seed: options.seed.map_or_else(fresh_seed, Ok)?,
        watch: door.watch(),
    };
    let mut lab = Lab { options, settings, venue, door };
    ensure!(odds.until.is_none() || odds.vary.is_some(), "--until needs something to vary, as in --vary Bandit=1..6");
    ensure!(!odds.csv || !options.json, "choose --csv or --json");
    let (rows, finding) = match (&odds.compare, &odds.vary) {
        (Some(layers), vary) => {
            ensure!(
                vary.is_none(),
                "choose --compare or --vary; to sweep under other rules, add --first \"rules use {layers}\""
            );
            lab.compare(&odds, layers).map(|it| (it.rows(), Finding::Comparison(it.into())))?
        }
        (None, Some(vary)) => lab.sweep(&odds, vary).map(|it| (it.rows(), Finding::Sweep(it.into())))?,
        (None, None) => {
            let is_plain = !odds.csv && odds.show.is_empty() && odds.rename.is_empty();
            ensure!(is_plain, "--csv, --show and --rename go with --compare or --vary");
            return Ok(Answer::Forecast(lab.run(&odds, Twist::None)?.forecast.into()));
        }
    };
    Ok(Answer::Lab(if odds.csv { Finding::Csv { csv: spreadsheet::csv(rows)? } } else { finding }))
}

/// A number for a spreadsheet, without the noise in its last digits.
fn cell(number: f64) -> String {
    ((number * 1e12).round() / 1e12 + 0.0).to_string()
}
