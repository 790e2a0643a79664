//! The rules themselves: looking at them, writing them and changing them.

mod change;
mod convert;
mod layers;
mod names;
mod shown;
mod values;

use std::path::{Path, PathBuf};

use astragal_rules::load::{Layer, Pack};
use astragal_rules::name::{counted, unknown};
use astragal_rules::{Result, ensure, schema};
use clap::Subcommand;
use serde::Serialize;

pub use self::change::Use;
pub(crate) use self::change::{Edition, laid_over, rename};
pub use self::layers::layers;
pub use self::shown::{Explained, KeyView, Shown};
pub use self::values::{Difference, PackView, RuleView};
use crate::examples::{self, Report};
use crate::export::Document;
use crate::grammar::Options;
use crate::plan::{Door, Planner};
use crate::{Answer, Venue, usual_layers};

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Leaf {
    Packs { packs: Vec<PackView> },
    Values(Shown),
    Differences { before: String, after: String, differences: Vec<Difference> },
    Tests(Report),
}

#[derive(Clone, Debug, Subcommand)]
pub enum RulesQuery {
    /// The built-in packs and their chapters: rules list
    List,
    /// Values, each with its meaning, its basis and where it was set: rules show fatigue.levels
    Show { key: Option<String> },
    /// A JSON Schema that gives an editor completion and hover text for house rules: rules schema
    Schema,
    /// Start a house-rule file, or a folder of chapters: rules new house.toml
    New {
        #[arg(default_value = "house.toml")]
        file: PathBuf,
        /// Write this pack's chapters into a folder, to make a pack of your own
        #[arg(long, value_name = "PACK")]
        from: Option<String>,
    },
    /// Report every fault in a house rule, or what it changes: rules check house.toml
    Check { file: String },
    /// The values that differ between two sets of rules: rules diff bronze heroic --key wounds
    Diff {
        /// With one, the rules in force and it; with none, the packs in force and their house rules
        #[arg(num_args = 0..=2)]
        layers: Vec<String>,
        /// Only the values at or under this key
        #[arg(long)]
        key: Option<String>,
    },
    /// Run the worked examples of the packs, and of any house-rule files: rules test house.toml
    Test { file: Option<String> },
    /// Play by other rules from now on: rules use house.toml
    Use(Use),
}

pub(crate) fn answer(
    query: RulesQuery,
    (options, typed): (&Options, String),
    venue: &mut dyn Venue,
    door: &mut dyn Door,
) -> Result<Answer> {
    let mut in_force = || venue.rules_in_force()?.map_or_else(usual_layers, Ok);
    let over = |under: &[Layer], typed: &str| Ok(laid_over(under, layers(typed, Path::new(""), door)?));
    Ok(match query {
        RulesQuery::List => Answer::Rules(Leaf::Packs { packs: PackView::all()? }),
        RulesQuery::Show { key } => Answer::Rules(Leaf::Values(Shown::of(key.as_deref(), &in_force()?)?)),
        RulesQuery::Schema => {
            let schema = schema::for_editors(&values::tree(&in_force()?)?);
            Answer::File(Document::Json(schema))
        }
        RulesQuery::New { file, from } => Answer::Said { text: vec![start(&file, from.as_deref(), door)?] },
        RulesQuery::Check { file } => {
            let under = in_force()?;
            Answer::Said { text: check(&file, &under, &over(&under, &file)?)? }
        }
        RulesQuery::Diff { layers, key } => {
            let now = in_force()?;
            let (before, after) = match &layers[..] {
                [] => (now.iter().filter(|layer| !matches!(layer, Layer::House { .. })).cloned().collect(), now),
                [other] => (now.clone(), over(&now, other)?),
                [one, other, ..] => (over(&now, one)?, over(&now, other)?),
            };
            let differences = Difference::between(&before, &after, key.as_deref())?;
            Answer::Rules(Leaf::Differences { before: Layer::names(&before), after: Layer::names(&after), differences })
        }
        RulesQuery::Test { file: None } => {
            Answer::Rules(Leaf::Tests(examples::run(venue.rules_in_force()?.as_deref())?))
        }
        RulesQuery::Test { file: Some(file) } => {
            Answer::Rules(Leaf::Tests(examples::run(Some(&over(&in_force()?, &file)?))?))
        }
        RulesQuery::Use(change) => {
            let campaign = venue.campaign()?;
            let mut planner = Planner::new(campaign, options.seed, door);
            planner.change_rules(change, options, typed, None)?;
            let steps = planner.steps;
            Answer::Played(campaign.play(steps, options.seed, door)?.remove(0))
        }
    })
}

fn start(path: &Path, from: Option<&str>, door: &mut dyn Door) -> Result<String> {
    let Some(pack) = from else {
        let file = if layers::is_toml(path) { path.to_owned() } else { format!("{}.toml", path.display()).into() };
        let name = file.display().to_string();
        door.write(&file, &include_str!("template.toml").replace("FILE", &name))?;
        return Ok(format!(
            "Wrote {name}. Edit it, and try it with `rules check {name}`. Its first lines tell how to get an editor's help."
        ));
    };
    let (pack, name) = (Pack::find(pack)?, path.display());
    ensure!(!layers::is_toml(path), "a pack is a folder; name one, as in `rules new my-pack --from {}`", pack.name);
    ensure!(door.list(path).is_none_or(|files| files.is_empty()), "{name} exists already, and is never overwritten");
    pack.files().try_for_each(|(chapter, text)| door.write(&path.join(format!("{chapter}.toml")), text))?;
    Ok(format!("Wrote the chapters of {} in {name}. Edit them, and try them with `rules check {name}`.", pack.name))
}

fn check(file: &str, under: &[Layer], layers: &[Layer]) -> Result<Vec<String>> {
    let (old, new) = (values::tree(under)?, values::tree(layers)?);
    let differences = Difference::within(&old, &new, None)?;
    let (over, changes) = (Layer::names(under), counted(differences.len() as i64, "value"));
    let sound = format!("{file} is sound, and changes {changes} of {over}; `rules diff {file}` lists them.");
    Ok([vec![sound], slips(under, layers)?].concat())
}

/// A warning for each row that someone's own files add, and whose name is very like an old one's.
pub(crate) fn slips(under: &[Layer], layers: &[Layer]) -> Result<Vec<String>> {
    // Between two packs, names that are alike are no slips.
    let packs =
        |layers: &[Layer]| layers.iter().filter(|it| !matches!(it, Layer::House { .. })).cloned().collect::<Vec<_>>();
    Ok(if packs(under) == packs(layers) {
        values::slips(&values::tree(under)?, &values::tree(layers)?)
    } else {
        Vec::new()
    })
}

/// Checks that the rows on the way to a key are all there, so that a value for it changes one and adds none.
pub(crate) fn reach(key: &str, layers: &[Layer]) -> Result<()> {
    let (root, rows) = (values::tree(layers)?, key.rsplit_once('.').map_or("", |(rows, _)| rows));
    let mut node = &root;
    for row in rows.split('.') {
        let known = || node.entries().iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>();
        node = node.get(row).ok_or_else(|| unknown("row", row, &known()))?;
    }
    Ok(())
}
