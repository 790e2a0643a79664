//! What a campaign's rules are made of.

use serde::{Deserialize, Serialize};

use super::Pack;
use crate::Result;
use crate::name::find;

/// One layer of a campaign's rules. Later layers lie over earlier ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// A built-in pack, or one chapter of it, which replaces whole chapters.
    Pack { pack: String, chapter: Option<String> },
    /// A pack of someone's own, as the name and the text of each file.
    Folder { folder: String, files: Vec<(String, String)> },
    /// A house-rule file, which merges into the chapters.
    House { file: String, text: String },
}

impl Layer {
    /// Reads `bronze,bronze/weather,house.toml`, calling `read` for the text of each file.
    pub fn list(typed: &str, read: impl Fn(&str) -> Result<String>) -> Result<Vec<Self>> {
        let layer = |part: &str| match part.to_lowercase().ends_with(".toml") {
            true => Ok(Self::House { file: part.to_owned(), text: read(part)? }),
            false => Self::built_in(part),
        };
        typed.split(',').map(str::trim).map(layer).collect()
    }

    /// Reads `bronze` or `bronze/weather`.
    pub fn built_in(typed: &str) -> Result<Self> {
        let (pack, chapter) = typed.split_once('/').map_or((typed, None), |(pack, chapter)| (pack, Some(chapter)));
        let pack = Pack::find(pack)?;
        let chapter = chapter.map(|typed| find("chapter", typed, pack.chapters().map(|name| (name, name))));
        Ok(Self::Pack { pack: pack.name.to_owned(), chapter: chapter.transpose()?.map(str::to_owned) })
    }

    /// The name and the text of each file that someone wrote for it.
    pub fn files(&self) -> Vec<(&str, &str)> {
        match self {
            Self::Pack { .. } => Vec::new(),
            Self::Folder { files, .. } => files.iter().map(|(file, text)| (file.as_str(), text.as_str())).collect(),
            Self::House { file, text } => vec![(file, text)],
        }
    }

    /// Whether it has every chapter, so that nothing under it shows.
    pub fn is_core(&self) -> bool {
        match self {
            Self::Pack { pack, chapter: None } => Pack::find(pack).is_ok_and(Pack::is_core),
            Self::Folder { .. } => super::stack(std::slice::from_ref(self)).is_ok_and(|root| root.lacking().is_empty()),
            _ => false,
        }
    }

    /// "bronze,house.toml"
    pub fn names(layers: &[Self]) -> String {
        layers.iter().map(Self::to_string).collect::<Vec<_>>().join(",")
    }
}

impl std::fmt::Display for Layer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Pack { pack, chapter: None } => f.write_str(pack),
            Self::Pack { pack, chapter: Some(chapter) } => write!(f, "{pack}/{chapter}"),
            Self::Folder { folder: name, .. } | Self::House { file: name, .. } => f.write_str(name),
        }
    }
}
