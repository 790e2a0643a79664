//! Laying one file's changes over a tree.

use super::origin::Origin;
use super::{Basis, Node, Value};
use crate::name::{same, unknown};
use crate::{Result, fault};

/// A row or a value that was taken out, and the line that did so.
pub(super) struct Removal {
    pub key: String,
    pub by: Origin,
}

fn position(entries: &[(String, Node)], key: &str) -> Option<usize> {
    entries.iter().position(|(name, _)| same(name, key))
}

impl Node {
    /// Hands each `basis` key down to the values beside and beneath it, and unwraps `{ value, basis }`.
    pub(super) fn spread_basis(&mut self, inherited: Basis) -> Result<()> {
        self.basis = inherited;
        if let Some(stated) = self.take("basis") {
            let text = stated.text()?;
            let basis = Basis::ALL.iter().find(|(name, _)| same(name, &text));
            self.basis = basis.ok_or_else(|| stated.blame(unknown("basis", &text, &Basis::ALL.map(|row| row.0))))?.1;
            if self.entries().len() == 1
                && let Some(inner) = self.take("value")
            {
                self.value = inner.value;
            }
        }
        let basis = self.basis;
        match &mut self.value {
            Value::List(items) => items.iter_mut().try_for_each(|item| item.spread_basis(basis)),
            Value::Table(entries) => entries.iter_mut().try_for_each(|(_, node)| node.spread_basis(basis)),
            _ => Ok(()),
        }
    }

    /// Lays `over` on this tree: tables merge unless they say `replace`, `false` removes a row or a value, and anything
    /// else replaces. A new row goes last, unless it says which it comes `after` or `before`.
    pub(super) fn merge(&mut self, mut over: Node, removals: &mut Vec<Removal>) -> Result<()> {
        let replaces = over.take("replace").map_or(Ok(false), |flag| flag.read())?;
        let (entries, changes) = match (&mut self.value, over.value) {
            (Value::Table(entries), Value::Table(changes)) => (entries, changes),
            (_, value) => {
                *self = Node { value, ..over };
                return Ok(());
            }
        };
        if replaces {
            let gone = entries.drain(..).filter(|(key, _)| position(&changes, key).is_none());
            removals.extend(gone.map(|(key, _)| Removal { key, by: over.origin.clone() }));
            self.origin = over.origin;
        }
        let mut moves = Vec::new();
        for (key, mut change) in changes {
            let beside = change.take("before").map(|row| (row, 0)).or_else(|| Some((change.take("after")?, 1)));
            moves.extend(beside.map(|(neighbour, step)| (key.clone(), neighbour, step)));
            match position(entries, &key) {
                None => {
                    change.take("replace");
                    entries.push((key, change));
                }
                Some(at) if change.is_false() && !matches!(entries[at].1.value, Value::Flag(_)) => {
                    removals.push(Removal { key: entries.remove(at).0, by: change.origin.clone() });
                    // Whatever goes wrong with the table for want of the row is the fault of this line.
                    self.origin = change.origin;
                }
                Some(at) => entries[at].1.merge(change, removals)?,
            }
        }
        arrange(entries, moves)
    }

    pub(super) fn is_false(&self) -> bool {
        matches!(self.value, Value::Flag(false))
    }
}

/// Puts each row before its neighbour or a step after, once that neighbour is in its own place.
fn arrange(entries: &mut Vec<(String, Node)>, mut moves: Vec<(String, Node, usize)>) -> Result<()> {
    let mut waiting = Vec::new();
    while !moves.is_empty() {
        let at = waiting.last().copied().unwrap_or(0);
        let name = moves[at].1.text()?;
        match moves.iter().position(|(key, ..)| same(key, &name)) {
            Some(first) if first == at || waiting.contains(&first) => {
                let (key, neighbour, _) = &moves[at];
                return Err(neighbour.blame(fault!(
                    "{key} is placed by {name}, whose own place depends on {key}; place one by a row that stays put"
                )));
            }
            Some(first) => waiting.push(first),
            None => {
                let (key, neighbour, step) = moves.remove(at);
                waiting.pop();
                waiting.iter_mut().filter(|later| **later > at).for_each(|later| *later -= 1);
                let Some(row) = position(entries, &key).map(|from| entries.remove(from)) else { continue };
                let names = || entries.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>();
                let to = position(entries, &name).ok_or_else(|| neighbour.blame(unknown("row", &name, &names())))?;
                entries.insert(to + step, row);
            }
        }
    }
    Ok(())
}
