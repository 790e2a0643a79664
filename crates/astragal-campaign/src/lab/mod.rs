//! Questions about the odds.

use astragal_rules::calendar::DAY;
use astragal_rules::name::nearest;
use astragal_rules::{Fault, Result, fault};
use clap::{Args, Subcommand};
use serde::Serialize;

use crate::answer::dice_of;
use crate::forecast::{self, Forecast, Method, Settings};
use crate::grammar::{Deed, Grammar, Options, Roll};
use crate::plan::{Door, Planner};
use crate::{Answer, Venue, fresh_seed};

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Finding {}

#[derive(Clone, Debug, Args)]
#[command(subcommand_value_name = "ACTION", subcommand_help_heading = "Actions", disable_help_subcommand = true)]
pub struct Odds {
    #[command(subcommand)]
    pub of: Option<Question>,
    #[command(flatten)]
    pub roll: Roll,
    /// Left out, it is exact where that is quick
    #[arg(long, global = true, ignore_case = true, help_heading = "Options for odds")]
    pub method: Option<Method>,
    /// How many trials to simulate
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000), help_heading = "Options for odds")]
    pub trials: Option<u64>,
    /// How many cores to use; the answer is the same
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), help_heading = "Options for odds")]
    pub threads: Option<u16>,
    /// An action to suppose done first; may be repeated
    #[arg(long = "first", global = true, value_name = "ACTION", help_heading = "Options for odds")]
    pub before: Vec<String>,
    /// An action to suppose done afterwards; may be repeated
    #[arg(long, global = true, value_name = "ACTION", help_heading = "Options for odds")]
    pub then: Vec<String>,
}

#[derive(Clone, Debug, Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is one for each line typed")]
pub enum Question {
    /// Tomorrow's weather, or a later day's
    Weather {
        #[arg(long = "in", value_name = "SPAN", default_value = "1d")]
        after: String,
    },
    #[command(flatten)]
    Deed(Deed),
}

pub(crate) fn answer(question: Odds, options: &Options, venue: &mut dyn Venue, door: &mut dyn Door) -> Result<Answer> {
    Ok(Answer::Forecast(odds(question, options, venue, door)?.into()))
}

fn odds(odds: Odds, options: &Options, venue: &mut dyn Venue, door: &mut dyn Door) -> Result<Forecast> {
    let settings = Settings {
        method: odds.method.or(odds.trials.map(|_| Method::Simulate)),
        trials: odds.trials,
        threads: odds.threads.map(usize::from),
        seed: options.seed.map_or_else(fresh_seed, Ok)?,
    };
    let plain = odds.before.is_empty() && odds.then.is_empty();
    let deed = match odds.of {
        Some(Question::Deed(deed)) if !matches!(deed, Deed::Roll(_)) => deed,
        _ if !plain => return Err(fault!("--first and --then go with the odds of an action")),
        Some(Question::Weather { after }) => {
            let campaign = venue.campaign()?;
            let (rules, world) = (campaign.rules(), campaign.state()?.world);
            return forecast::weather((world.now + rules.units.parse(&after)?).div_euclid(DAY), &world, rules);
        }
        Some(Question::Deed(Deed::Roll(roll))) => return forecast::dice(&dice_of(&roll, venue)?, &settings),
        _ => {
            return forecast::dice(
                &dice_of(&odds.roll, venue).map_err(|fault| misspelt(&odds.roll, fault))?,
                &settings,
            );
        }
    };
    let campaign = venue.campaign()?;
    let mut planner = Planner::new(campaign, options.seed, door);
    odds.before.iter().try_for_each(|line| planner.line(line, None))?;
    planner.deed(deed, options, String::new(), None)?;
    odds.then.iter().try_for_each(|line| planner.line(line, None))?;
    forecast::actions(&planner.steps, &campaign.state()?, campaign.rules(), &settings)
}

/// What `odds` cannot read as dice may be a slip for an action.
fn misspelt(roll: &Roll, fault: Fault) -> Fault {
    let (text, grammar) = (roll.text(), Grammar::default());
    let word = text.split(' ').next().filter(|word| word.chars().all(char::is_alphabetic)).unwrap_or_default();
    let actions = grammar.command().find_subcommand("odds").into_iter().flat_map(clap::Command::get_subcommands);
    if let Some(flag) = text.split(' ').next().filter(|word| word.starts_with("--")) {
        return fault!("`odds` has no flag {flag}; `odds --help` lists them");
    }
    match nearest(word, &actions.map(clap::Command::get_name).collect::<Vec<_>>()) {
        Some(action) => fault!("\"{word}\" is neither dice nor an action; did you mean \"{action}\"?"),
        None => fault,
    }
}
