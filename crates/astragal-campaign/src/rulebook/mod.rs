//! Questions about the rules themselves.

mod layers;
mod values;

use std::path::PathBuf;

use astragal_rules::load::Layer;
use astragal_rules::{Result, Rules};
use clap::Subcommand;
use serde::Serialize;

pub use self::layers::layers;
pub use self::values::{PackView, RuleView};
use crate::examples::{self, Report};
use crate::plan::Door;
use crate::{Answer, Venue, usual_layers};

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Leaf {
    Packs { packs: Vec<PackView> },
    Values { values: Vec<RuleView> },
    Tests(Report),
}

#[derive(Clone, Debug, Subcommand)]
pub enum RulesQuery {
    /// The built-in packs and their chapters
    List,
    /// Values, each with its basis and where it was set: rules show fatigue.levels
    Show { key: Option<String> },
    /// Load a house-rule file over the rules, and report any fault in it
    Check { file: PathBuf },
    /// Run the worked examples of the packs, and of any house-rule files
    Test,
}

pub(crate) fn answer(query: RulesQuery, venue: &mut dyn Venue, door: &dyn Door) -> Result<Answer> {
    let mut layers = || venue.rules_in_force()?.map_or_else(usual_layers, Ok);
    Ok(match query {
        RulesQuery::List => Answer::Rules(Leaf::Packs { packs: PackView::all()? }),
        RulesQuery::Show { key } => {
            Answer::Rules(Leaf::Values { values: RuleView::under(key.as_deref(), &layers()?)? })
        }
        RulesQuery::Check { file } => {
            let house = Layer::House { file: file.display().to_string(), text: door.read(&file)? };
            let under = layers()?;
            let over: Vec<_> = under.iter().map(Layer::to_string).collect();
            Rules::load(&[under, vec![house]].concat())?;
            Answer::Said { text: vec![format!("{} is sound, over {}.", file.display(), over.join(","))] }
        }
        RulesQuery::Test => Answer::Rules(Leaf::Tests(examples::run(venue.rules_in_force()?.as_deref())?)),
    })
}
