//! The one loader: layers of packs, chapters and house rules become [`Rules`].

mod faults;
mod layer;
mod merge;
mod mix;
mod origin;
mod packs;
mod reader;
mod stack;
mod tree;

use self::faults::{Failure, names};
pub use self::layer::Layer;
use self::merge::Removal;
pub use self::packs::{Pack, chapters, packs};
use self::reader::{NEEDS, Reader};
use self::stack::Stack;
pub(crate) use self::stack::can_be_off;
pub use self::stack::stack;
pub use self::tree::{Basis, Node, Value};
use crate::calendar::{Calendar, Units};
use crate::name::{either, listed, same};
use crate::rules::Flaw;
use crate::{Fault, Result, Rules, fault};

/// The most faults that are told at once.
const MOST_FAULTS: usize = 20;

impl Rules {
    pub fn load(layers: &[Layer]) -> Result<Self> {
        Ok(load(layers)?.0)
    }
}

/// The rules, and the tree that they were read from.
pub fn load(layers: &[Layer]) -> Result<(Rules, Node)> {
    attempt(layers, &[]).map_err(|first| faults::all(layers, first))
}

/// Reads the layers without the values at which the `struck` faults lie.
fn attempt(layers: &[Layer], struck: &[Fault]) -> Result<(Rules, Node), Failure> {
    let Stack { mut root, removals, .. } = Stack::new(layers, struck)?;
    let own: Vec<_> = layers.iter().flat_map(Layer::files).map(|(file, _)| file).collect();
    refuse_gaps(&root, layers)?;
    loop {
        let failure = match read(&root) {
            Ok(rules) => return Ok((rules, root)),
            Err(failure) => failure,
        };
        // A row that is removed goes from the lists that name it too.
        let removal = removals.iter().rfind(|removal| names(&failure.fault, &removal.key));
        if !removal.is_some_and(|removal| !failure.lacks_key() && root.forget(removal, &failure.fault, false)) {
            return Err(Failure { fault: laid_on_house(&failure, removal, &root, &own), ..failure });
        }
    }
}

fn refuse_gaps(root: &Node, layers: &[Layer]) -> Result<()> {
    let (lacking, typed) = (root.lacking(), Layer::names(layers));
    let cores = || either(packs().filter(|pack| pack.is_core()).map(|pack| format!("{},{typed}", pack.name)));
    let has: Vec<_> = root.children().map(|(chapter, _)| chapter).collect();
    if let Some((key, node)) =
        root.children().find(|(key, _)| !lacking.is_empty() && !chapters().any(|it| same(it, key)))
    {
        return Err(node.blame_key(crate::name::unknown("chapter", key, &chapters().collect::<Vec<_>>())));
    }
    match lacking.len() {
        0 => Ok(()),
        few if few < has.len() => Err(fault!("{typed} lacks {}; put a whole pack first: {}", listed(lacking), cores())),
        _ => Err(fault!("{typed} has only {}; put a whole pack first: {}", listed(has), cores())),
    }
}

fn read(root: &Node) -> Result<Rules, Failure> {
    let misread = |fault: Fault| Failure { path: root.path_to(&fault).unwrap_or_default(), fault, is_flaw: false };
    let flawed = |(path, flaw): Flaw| {
        let wider = std::iter::successors(Some(path.as_str()), |path| Some(path.rsplit_once('.')?.0));
        let fault = wider.filter_map(|path| root.at(path)).next().unwrap_or(root).blame(fault!("{path} {flaw}"));
        Failure { is_flaw: true, ..misread(fault) }
    };
    let part = |path: &str| {
        let step = |table, key| Node::get(table, key).ok_or_else(|| table.blame(fault!("{NEEDS} \"{key}\"")));
        let node = path.split('.').try_fold(root, step)?;
        Ok(Reader { node, root, units: None })
    };

    // Spans of time in every other chapter are read in these units.
    let calendar: Calendar = part("calendar").and_then(Reader::read).map_err(misread)?;
    calendar.flaw().map_or(Ok(()), |flaw| Err(flawed(flaw)))?;
    let units = Units::new(&calendar, part("clock.round_seconds").and_then(Reader::read).map_err(misread)?);
    let mut rules: Rules = Reader { node: root, root, units: Some(units) }.read().map_err(misread)?;
    rules.units = units;
    rules.checks.springs = rules.hooks.springs();
    rules.flaw().map_or(Ok(rules), |flaw| Err(flawed(flaw)))
}

/// The packs are sound, so a fault in one is laid at the nearest line of someone's `own` files.
fn laid_on_house(failure: &Failure, removal: Option<&Removal>, root: &Node, own: &[&str]) -> Fault {
    let (fault, path) = (&failure.fault, failure.path.join("."));
    let is_own = fault.place.as_ref().is_some_and(|place| own.contains(&place.file.as_str()));
    match removal {
        Some(Removal { key, by }) if failure.lacks_key() => {
            return by.blame(fault!("{path} cannot do without \"{key}\"; give it another value"));
        }
        Some(Removal { key, by }) if !is_own => {
            let path = path.trim_end_matches('.');
            return by.blame(fault!("\"{key}\" is removed, but {path} needs it; change or remove that too"));
        }
        _ if own.is_empty() || (is_own && !failure.is_flaw) => return fault.clone(),
        _ => {}
    }
    let message = if failure.is_flaw { fault.message.clone() } else { format!("{path} no longer holds: {fault}") };
    let culprit = (0..=failure.path.len()).rev().find_map(|depth| {
        let node = failure.path[..depth].iter().try_fold(root, |node, key| node.get(key))?;
        // A row that is all their own goes whole, or what it then lacked would be told as a fault too.
        let is_new_row = depth == failure.path.len() && own.contains(&node.origin.file()) && !node.is_mixed(own);
        if is_new_row { Some(node) } else { node.first_from(own) }
    });
    culprit.map_or_else(|| fault.clone(), |node| node.blame(Fault::new(message)))
}

impl Node {
    /// The keys that lead to the value at which a fault lies; a list's item has an empty one.
    fn path_to(&self, fault: &Fault) -> Option<Vec<String>> {
        let inner = self.children().find_map(|(key, node)| Some([vec![key.to_owned()], node.path_to(fault)?].concat()));
        inner.or_else(|| self.bears(fault).then(Vec::new))
    }

    /// Whether anything in it was written outside `files`.
    fn is_mixed(&self, files: &[&str]) -> bool {
        self.children().any(|(_, node)| !files.contains(&node.origin.file()) || node.is_mixed(files))
    }

    /// The first value at or under this one that was written in one of `files`.
    fn first_from(&self, files: &[&str]) -> Option<&Node> {
        let inner = self.entries().iter().find_map(|(_, node)| node.first_from(files));
        inner.or(files.contains(&self.origin.file()).then_some(self))
    }

    /// Takes a removed row out of the lists and tables at or `within` a fault, but for the remover's own. Whether any
    /// had it.
    fn forget(&mut self, removal: &Removal, fault: &Fault, within: bool) -> bool {
        let (within, mut found) = (within || self.bears(fault), false);
        self.retain(|key, node| {
            let is_it = match &node.value {
                // A key that is set to the row is no mention in a list, whatever the key is called.
                Value::Text(text) if same(text, &removal.key) => key.is_empty(),
                _ => same(key, &removal.key),
            };
            let goes = is_it && (within || node.bears(fault)) && node.origin.file() != removal.by.file();
            found |= goes || node.forget(removal, fault, within);
            !goes
        });
        found
    }
}
