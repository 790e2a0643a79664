//! Finds every fault in someone's files, by leaving out each faulty value in turn and reading the rest again.

use super::reader::NEEDS;
use super::stack::bytes;
use super::{Layer, MOST_FAULTS, Node, attempt};
use crate::name::folded;
use crate::{Fault, fault};

/// The most tries, and the most text that is read over all of them.
const MOST_TRIES: usize = 100;
const MOST_REREAD: usize = 1 << 19;

/// Why one reading failed.
pub(super) struct Failure {
    pub fault: Fault,
    /// The keys that lead to what is wrong.
    pub path: Vec<String>,
    /// Each value is sound, but they don't fit together.
    pub is_flaw: bool,
}

impl Failure {
    pub fn lacks_key(&self) -> bool {
        self.fault.message.starts_with(NEEDS)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self { fault, path: Vec::new(), is_flaw: false }
    }
}

/// Whether a fault is about something of this name.
pub(super) fn names(fault: &Fault, name: &str) -> bool {
    fault.message.split('"').nth(1).is_some_and(|quoted| folded(quoted) == folded(name))
}

pub(super) fn all(layers: &[Layer], first: Failure) -> Fault {
    let files: Vec<_> = layers.iter().flat_map(Layer::files).collect();
    let position =
        |fault: &Fault| files.iter().position(|(file, _)| fault.place.as_ref().is_some_and(|at| at.file == *file));
    // No value can be left out of a file that is not TOML.
    let misread: Vec<_> = files.iter().filter_map(|(file, text)| Node::parse(file, text).err()).collect();
    if let Err(fault) = Fault::gather(misread.iter().flat_map(Fault::all).map(alone)) {
        return fault;
    }

    let (mut told, mut struck, mut holes) = (Vec::<Failure>::new(), Vec::new(), Vec::<Vec<String>>::new());
    let (mut next, mut tries) = (Some(first), (MOST_REREAD / bytes(layers).max(1)).min(MOST_TRIES));
    let mut is_cut_short = false;
    // The new rows that had to be left out whole.
    let mut rows: Vec<String> = Vec::new();
    while let Some(failure) = next.take() {
        let Failure { fault, path, is_flaw } = &failure;
        let can_go_on = position(fault).is_some() && !struck.contains(fault);
        struck.push(fault.clone());
        // What is wrong only for want of a value that was left out is no news.
        let wants = *is_flaw || failure.lacks_key();
        let is_holed = |hole: &Vec<String>| {
            hole.split_last().is_some_and(|(key, table)| table == path && (wants || key.is_empty()))
        };
        let is_echo = holes.iter().any(is_holed) || rows.iter().any(|row| names(fault, row));
        rows.extend(path.last().filter(|_| failure.lacks_key()).cloned());
        holes.extend((!is_flaw).then(|| path.clone()));
        let is_echo = is_echo || (*is_flaw && told.iter().any(|old| old.fault.place == fault.place));
        let is_news = told.is_empty() || (can_go_on && !is_echo);
        match told.iter_mut().find(|old| old.is_flaw && *is_flaw && old.path == *path) {
            // The flaw outlived the value that it was laid at, so that one was not the cause.
            Some(old) if old.fault.message == fault.message && can_go_on => old.fault = failure.fault,
            Some(_) => {}
            None if is_news => told.push(failure),
            None => {}
        }
        is_cut_short = can_go_on && (tries == 0 || told.len() == MOST_FAULTS);
        if can_go_on && !is_cut_short {
            next = attempt(layers, &struck).err();
            tries -= 1;
        }
    }
    let more = is_cut_short.then(|| fault!("there may be more; mend these first"));
    told.sort_by_key(|Failure { fault, .. }| (position(fault), fault.place.as_ref().map(|place| place.line)));
    let faults = told.into_iter().map(|failure| failure.fault).chain(more);
    Fault::gather(faults).expect_err("the first fault is always told")
}

fn alone(fault: &Fault) -> Fault {
    Fault { others: Vec::new(), ..fault.clone() }
}
