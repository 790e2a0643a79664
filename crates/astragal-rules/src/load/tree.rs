//! A TOML file as a tree whose every value remembers where it was written.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::name::{same, unknown};
use crate::{Fault, Place, Result, fault};

/// What a value rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Stated in the rules that the pack follows.
    Source,
    /// Taken from another published edition.
    Published,
    /// Remembered from another edition, and not confirmed.
    Recalled,
    /// Made up to fit what the rules do state.
    Reconstructed,
    /// Our decision, where the rules leave it open.
    Ruling,
    /// The table's own.
    House,
}

impl Basis {
    const ALL: [(&str, Self); 6] = [
        ("source", Self::Source),
        ("published", Self::Published),
        ("recalled", Self::Recalled),
        ("reconstructed", Self::Reconstructed),
        ("ruling", Self::Ruling),
        ("house", Self::House),
    ];
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(Self::ALL[*self as usize].0)
    }
}

#[derive(Debug)]
struct Source {
    file: String,
    text: String,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub basis: Basis,
    source: Arc<Source>,
    offset: usize,
}

#[derive(Clone, Debug)]
pub enum Value {
    Text(String),
    Whole(i64),
    Decimal(f64),
    Flag(bool),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

impl Source {
    fn place(&self, offset: usize) -> Place {
        let line = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        Place { file: self.file.clone(), line }
    }
}

impl Node {
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let source = Arc::new(Source { file: file.to_owned(), text: text.to_owned() });
        let table = DeTable::parse(text).map_err(|error| {
            let place = source.place(error.span().map_or(0, |span| span.start));
            let line = text.lines().nth(place.line - 1).unwrap_or_default().trim();
            fault!("{}, in `{:.80}`", error.message(), line).at(place)
        })?;
        Self::grow(&source, 0, DeValue::Table(table.into_inner()))
    }

    fn grow(source: &Arc<Source>, offset: usize, value: DeValue) -> Result<Self> {
        let bad = |fault: Fault| fault.at(source.place(offset));
        let value = match value {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::Float(number) => Value::Decimal(number.as_str().parse().map_err(Fault::new).map_err(bad)?),
            DeValue::Integer(number) => {
                Value::Whole(i64::from_str_radix(number.as_str(), number.radix()).map_err(Fault::new).map_err(bad)?)
            }
            DeValue::Array(items) => {
                let grow = |item: Spanned<DeValue>| Self::grow(source, item.span().start, item.into_inner());
                Value::List(items.into_iter().map(grow).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => {
                let mut entries = Vec::with_capacity(table.len());
                for (key, value) in table {
                    let node = Self::grow(source, key.span().start, value.into_inner())?;
                    entries.push((key.into_inner().trim().to_owned(), node));
                }
                Value::Table(entries)
            }
        };
        Ok(Self { value, basis: Basis::House, source: source.clone(), offset })
    }

    pub fn place(&self) -> Place {
        self.source.place(self.offset)
    }

    /// Lays a fault at this value.
    pub fn blame(&self, fault: Fault) -> Fault {
        fault.at(self.place())
    }

    /// A table's entries; anything else has none.
    pub fn entries(&self) -> &[(String, Node)] {
        match &self.value {
            Value::Table(entries) => entries,
            _ => &[],
        }
    }

    /// A list's items; anything else has none.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(name, _)| same(name, key)).map(|(_, node)| node)
    }

    /// The value at a dotted path.
    pub fn at(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(self, Node::get)
    }

    pub fn take(&mut self, key: &str) -> Option<Node> {
        let Value::Table(entries) = &mut self.value else { return None };
        let at = entries.iter().position(|(name, _)| same(name, key))?;
        Some(entries.remove(at).1)
    }

    /// A single value as someone would type it.
    pub fn text(&self) -> Result<String> {
        match &self.value {
            Value::Text(text) => Ok(text.clone()),
            Value::List(_) | Value::Table(_) => Err(self.blame(fault!("expected a single value, not {self:.40}"))),
            _ => Ok(self.to_string()),
        }
    }

    /// Refuses a table in which two keys are the same name, as `STR` and `str` are.
    pub fn refuse_twins(&self) -> Result<()> {
        let mut seen = std::collections::HashSet::new();
        for (key, node) in self.entries() {
            if !seen.insert(crate::name::folded(key)) {
                return Err(node.blame(fault!("\"{key}\" is given twice; keep one")));
            }
            node.refuse_twins()?;
        }
        Ok(())
    }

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

    /// Lays `over` on this tree: tables merge, `false` removes a row or a value, and anything else replaces.
    /// A new row goes last, unless it says which it comes `after` or `before`.
    pub(super) fn merge(&mut self, over: Node) -> Result<()> {
        let (entries, changes) = match (&mut self.value, over.value) {
            (Value::Table(entries), Value::Table(changes)) => (entries, changes),
            (_, value) => {
                *self = Node { value, ..over };
                return Ok(());
            }
        };
        for (key, mut change) in changes {
            let position = |entries: &[(String, Node)], key: &str| entries.iter().position(|(name, _)| same(name, key));
            let beside = change.take("before").map(|row| (row, 0)).or_else(|| Some((change.take("after")?, 1)));
            let at = position(entries, &key).unwrap_or(entries.len());
            match (entries.get(at).map(|(_, node)| &node.value), &change.value) {
                (None, _) => entries.push((key, change)),
                (Some(old), Value::Flag(false)) if !matches!(old, Value::Flag(_)) => {
                    entries.remove(at);
                    // Whatever goes wrong for want of the row is the fault of the line that took it out.
                    (self.source, self.offset) = (change.source, change.offset);
                }
                _ => entries[at].1.merge(change)?,
            }
            if let Some((neighbour, step)) = beside {
                let (row, name) = (entries.remove(at), neighbour.text()?);
                let names: Vec<_> = entries.iter().map(|(name, _)| name.as_str()).collect();
                let to = position(entries, &name).ok_or_else(|| neighbour.blame(unknown("row", &name, &names)))?;
                entries.insert(to + step, row);
            }
        }
        Ok(())
    }

    /// The first value at or under this one that was written in one of `files`.
    pub(super) fn first_from(&self, files: &[&str]) -> Option<&Node> {
        let inner = self.entries().iter().map(|(_, node)| node).find_map(|node| node.first_from(files));
        inner.or(files.contains(&self.source.file.as_str()).then_some(self))
    }
}

/// The value as TOML, on one line.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        f.pad(&match &self.value {
            Value::Text(text) => format!("{text:?}"),
            Value::Whole(number) => number.to_string(),
            Value::Decimal(number) => number.to_string(),
            Value::Flag(flag) => flag.to_string(),
            Value::List(items) => format!("[{}]", joined(items.iter().map(Node::to_string).collect())),
            Value::Table(entries) => {
                format!("{{ {} }}", joined(entries.iter().map(|(key, node)| format!("{key} = {node}")).collect()))
            }
        })
    }
}
