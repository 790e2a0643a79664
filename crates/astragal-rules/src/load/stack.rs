//! Stacks layers into one tree, in which each value knows its file, line and basis.

use std::path::Path;

use super::merge::Removal;
use super::origin::Origin;
use super::packs::{ABOUT, chapters};
use super::{Basis, Layer, Node, Pack, mix};
use crate::name::{listed, same, unknown};
use crate::{Fault, Result, ensure, fault};

/// For each chapter that can be switched off, the changes that leave it with nothing to do.
const OFF: &str = include_str!("off.toml");
const EXAMPLES: &str = "examples";

/// With these, no file takes long to read.
const MOST_BYTES: usize = 1 << 20;
const MOST_ROWS: usize = 1000;

pub(super) struct Stack<'a> {
    pub root: Node,
    /// What house rules have taken out.
    pub removals: Vec<Removal>,
    /// Faults whose values are to be left out, so that others can be found.
    struck: &'a [Fault],
}

pub fn stack(layers: &[Layer]) -> Result<Node> {
    Ok(Stack::new(layers, &[])?.root)
}

/// How much text someone wrote for these layers.
pub(super) fn bytes(layers: &[Layer]) -> usize {
    layers.iter().flat_map(Layer::files).map(|(_, text)| text.len()).sum()
}

impl<'a> Stack<'a> {
    pub fn new(layers: &[Layer], struck: &'a [Fault]) -> Result<Self> {
        ensure!(bytes(layers) <= MOST_BYTES, "these rules are past the limit of {} MiB of text", MOST_BYTES >> 20);
        let mut stack = Self { root: Node::parse("rules", "")?, removals: Vec::new(), struck };
        for layer in layers {
            match layer {
                Layer::Pack { pack, chapter } => stack.lay_pack(Pack::find(pack)?, chapter.as_deref())?,
                Layer::Folder { files, .. } => stack.lay_folder(files)?,
                Layer::House { file, text } => stack.lay_house(file, text)?,
            }
        }
        mix::fit(&mut stack.root)?;
        Ok(stack)
    }

    fn lay_pack(&mut self, pack: Pack, only: Option<&str>) -> Result<()> {
        for name in pack.chapters().filter(|name| only.is_none_or(|only| only == *name)) {
            self.root.take(name);
            self.root.merge(with_borrowed(pack.chapter(name)?, name)?, &mut Vec::new())?;
        }
        Ok(())
    }

    fn lay_folder(&mut self, files: &[(String, String)]) -> Result<()> {
        let mut own = Node::parse("rules", "")?;
        for (file, text) in files {
            let name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            if name != ABOUT {
                own.merge(with_borrowed(self.read(file, text)?, &name)?, &mut Vec::new())?;
            }
        }
        self.root.retain(|chapter, _| own.get(chapter).is_none());
        self.root.merge(own, &mut Vec::new())
    }

    fn lay_house(&mut self, file: &str, text: &str) -> Result<()> {
        ensure!(!self.root.entries().is_empty(), "{file} changes a pack, so name the pack first, as in PACK,{file}");
        let mut house = self.read(file, text)?;
        house.spread_basis(Basis::House)?;
        let mut faults = Vec::new();
        house.retain(|chapter, node| {
            faults.extend(node.is_false().then(|| switch_off(chapter, node).err()).flatten());
            true
        });
        Fault::gather(faults.into_iter().take(1))?;
        mix::fit(&mut self.root)?;
        self.root.merge(house, &mut self.removals)
    }

    /// Someone's own file, without its examples.
    fn read(&self, file: &str, text: &str) -> Result<Node> {
        let mut node = Node::parse(file, text)?;
        node.take(EXAMPLES);
        node.strike(self.struck);
        node.refuse_long_tables()?;
        node.refuse_twins()?;
        Ok(node)
    }
}

/// A pack's chapter, which may be a built-in pack's with changes.
fn with_borrowed(mut own: Node, name: &str) -> Result<Node> {
    let lender = own.take("borrows");
    own.spread_basis(Basis::House)?;
    let Some(lender) = lender else { return Ok(own) };
    let lent = Pack::find(&lender.text()?).and_then(|pack| pack.chapter(name)).map_err(|fault| lender.blame(fault))?;
    let mut borrowed = with_borrowed(lent, name)?;
    borrowed.merge(own, &mut Vec::new())?;
    Ok(borrowed)
}

pub(crate) fn can_be_off(chapter: &str) -> bool {
    Node::parse("off.toml", OFF).is_ok_and(|all| all.get(chapter).is_some())
}

/// Turns `chapter = false` into the changes that it stands for.
fn switch_off(chapter: &str, line: &mut Node) -> Result<()> {
    let mut all = Node::parse("off.toml", OFF)?;
    let Some(mut changes) = all.take(chapter) else {
        let (known, able): (Vec<_>, _) = (chapters().collect(), listed(all.children().map(|(name, _)| name)));
        return Err(line.blame_key(match known.iter().any(|name| same(name, chapter)) {
            true => fault!("other rules rest on {chapter}, so it cannot be switched off; {able} can"),
            false => unknown("chapter", chapter, &known),
        }));
    };
    changes.credit(&line.origin);
    *line = changes;
    Ok(())
}

impl Node {
    /// The chapters that it needs to be a whole set of rules.
    pub(super) fn lacking(&self) -> Vec<&'static str> {
        chapters().filter(|chapter| self.get(chapter).is_none()).collect()
    }

    fn strike(&mut self, faults: &[Fault]) {
        self.retain(|_, node| {
            node.strike(faults);
            !faults.iter().any(|fault| node.bears(fault))
        });
    }

    fn credit(&mut self, origin: &Origin) {
        self.origin = origin.clone();
        self.retain(|_, node| {
            node.credit(origin);
            true
        });
    }

    fn refuse_long_tables(&self) -> Result<()> {
        if self.children().count() > MOST_ROWS {
            return Err(self.blame(fault!("this is past the limit of {MOST_ROWS} rows")));
        }
        self.children().try_for_each(|(_, node)| node.refuse_long_tables())
    }
}
