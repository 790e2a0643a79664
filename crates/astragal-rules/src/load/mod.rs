//! The one loader: layers of packs, chapters and house rules become [`Rules`].

mod packs;
mod reader;
mod tree;

use serde::{Deserialize, Serialize};

pub use self::packs::{Pack, packs};
use self::reader::Reader;
pub use self::tree::{Basis, Node, Value};
use crate::calendar::{Calendar, Units};
use crate::name::find;
use crate::rules::Flaw;
use crate::{Result, Rules, ensure, fault};

/// One layer of a campaign's rules. Later layers lie over earlier ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// A built-in pack, or one chapter of it, which replaces whole chapters.
    Pack { pack: String, chapter: Option<String> },
    /// A house-rule file, which merges into them.
    House { file: String, text: String },
}

impl Layer {
    /// Reads `bronze,bronze/weather,house.toml`, calling `read` for the text of each file.
    pub fn list(typed: &str, read: impl Fn(&str) -> Result<String>) -> Result<Vec<Self>> {
        let layer = |part: &str| {
            if part.to_lowercase().ends_with(".toml") {
                return Ok(Self::House { file: part.to_owned(), text: read(part)? });
            }
            let (pack, chapter) = part.split_once('/').map_or((part, None), |(pack, chapter)| (pack, Some(chapter)));
            let pack = Pack::find(pack)?;
            let chapter = chapter.map(|typed| find("chapter", typed, pack.chapters().map(|name| (name, name))));
            Ok(Self::Pack { pack: pack.name.to_owned(), chapter: chapter.transpose()?.map(str::to_owned) })
        };
        typed.split(',').map(str::trim).map(layer).collect()
    }
}

impl std::fmt::Display for Layer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Pack { pack, chapter: None } => f.write_str(pack),
            Self::Pack { pack, chapter: Some(chapter) } => write!(f, "{pack}/{chapter}"),
            Self::House { file, .. } => f.write_str(file),
        }
    }
}

/// Stacks the layers into one tree, in which each value knows its file, line and basis.
pub fn stack(layers: &[Layer]) -> Result<Node> {
    let mut root = Node::parse("rules", "")?;
    for layer in layers {
        match layer {
            Layer::Pack { pack, chapter } => {
                let pack = Pack::find(pack)?;
                for name in pack.chapters().filter(|name| chapter.as_deref().is_none_or(|only| only == *name)) {
                    root.take(name);
                    root.merge(chapter_of(pack, name)?)?;
                }
            }
            Layer::House { file, text } => {
                ensure!(!root.entries().is_empty(), "{file} changes a pack, so name the pack first, as in PACK,{file}");
                let house = Node::parse(file, text)?;
                house.refuse_twins()?;
                root.merge(with_basis(house)?)?;
            }
        }
    }
    Ok(root)
}

/// A pack's chapter, which may be another pack's with changes.
fn chapter_of(pack: Pack, name: &str) -> Result<Node> {
    let mut own = pack.chapter(name)?;
    let Some(lender) = own.take("borrows") else { return with_basis(own) };
    let mut borrowed = chapter_of(Pack::find(&lender.text()?)?, name)?;
    borrowed.merge(with_basis(own)?)?;
    Ok(borrowed)
}

fn with_basis(mut file: Node) -> Result<Node> {
    file.spread_basis(Basis::House)?;
    Ok(file)
}

impl Rules {
    pub fn load(layers: &[Layer]) -> Result<Self> {
        let root = &stack(layers)?;
        let house = layers
            .iter()
            .filter_map(|layer| if let Layer::House { file, .. } = layer { Some(file.as_str()) } else { None });
        let house: Vec<_> = house.collect();
        let part = |path: &str| {
            let node = root.at(path).ok_or_else(|| fault!("these rules have no {path}; begin with a whole pack"))?;
            Ok(Reader { node, root, units: None })
        };
        // The packs are sound, so a flaw is laid at the nearest value that a house rule set.
        let blame = |(path, flaw): Flaw| {
            let wider = std::iter::successors(Some(path.as_str()), |path| Some(path.rsplit_once('.')?.0));
            let culprit = wider.filter_map(|path| root.at(path)).chain([root]).find_map(|node| node.first_from(&house));
            culprit.or(root.at(&path)).unwrap_or(root).blame(fault!("{path} {flaw}"))
        };

        // Spans of time in every other chapter are read in these units.
        let calendar: Calendar = part("calendar")?.read()?;
        calendar.flaw().map_or(Ok(()), |flaw| Err(blame(flaw)))?;
        let units = Units::new(&calendar, part("clock.round_seconds")?.read()?);
        let mut rules: Self =
            Reader { node: root, root, units: Some(units) }.read().map_err(|fault| match &fault.place {
                Some(place) if !house.contains(&place.file.as_str()) && !house.is_empty() => {
                    fault!("after the changes in {}, the pack no longer holds together: {fault}", house.join(" and "))
                }
                _ => fault,
            })?;
        rules.units = units;
        rules.flaw().map_or(Ok(rules), |flaw| Err(blame(flaw)))
    }
}
