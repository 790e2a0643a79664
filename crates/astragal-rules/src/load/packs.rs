//! The packs that are built in.

use include_dir::{Dir, File, include_dir};
use serde::Deserialize;

use super::Node;
use crate::name::find;
use crate::{Result, fault};

static PACKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/packs");

/// The file that describes a pack; its other files are chapters.
pub(super) const ABOUT: &str = "about";

/// A folder of chapters, with its worked examples.
#[derive(Clone, Copy, PartialEq)]
pub struct Pack {
    pub name: &'static str,
    folder: &'static Dir<'static>,
}

#[derive(Deserialize)]
pub struct About {
    /// The published rules that the pack follows.
    pub follows: String,
    #[serde(default)]
    usual: bool,
}

pub fn packs() -> impl Iterator<Item = Pack> {
    PACKS.dirs().filter_map(|folder| Some(Pack { name: folder.path().to_str()?, folder }))
}

/// The chapters that a whole set of rules has.
pub fn chapters() -> impl Iterator<Item = &'static str> {
    packs().max_by_key(|pack| pack.chapters().count()).into_iter().flat_map(Pack::chapters)
}

fn stem(file: &'static File) -> Option<&'static str> {
    file.path().file_stem()?.to_str()
}

fn parse(file: &File) -> Result<Node> {
    Node::parse(&file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default())
}

impl Pack {
    pub fn find(typed: &str) -> Result<Self> {
        find("pack", typed, packs().map(|pack| (pack.name, pack)))
    }

    pub fn chapters(self) -> impl Iterator<Item = &'static str> {
        self.folder.files().filter_map(stem).filter(|name| *name != ABOUT)
    }

    /// Whether it has every chapter, and so can stand alone. Any other pack lies over one that can.
    pub fn is_core(self) -> bool {
        chapters().all(|chapter| self.chapters().any(|own| own == chapter))
    }

    /// Each chapter's name and text.
    pub fn files(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.folder.files().filter_map(|file| Some((stem(file).filter(|name| *name != ABOUT)?, file.contents_utf8()?)))
    }

    pub(super) fn chapter(self, name: &str) -> Result<Node> {
        let file = self.folder.files().find(|file| stem(file) == Some(name));
        parse(file.ok_or_else(|| fault!("{} has no {name}.toml", self.name))?)
    }

    pub fn about(self) -> Result<About> {
        self.chapter(ABOUT)?.read()
    }

    /// The pack for a campaign that names none.
    pub fn usual() -> Result<Self> {
        packs()
            .find(|pack| pack.about().is_ok_and(|about| about.usual))
            .ok_or_else(|| fault!("name a pack with --rules"))
    }

    /// The files of worked examples.
    pub fn examples(self) -> impl Iterator<Item = Result<Node>> {
        self.folder.dirs().flat_map(Dir::files).map(parse)
    }
}
