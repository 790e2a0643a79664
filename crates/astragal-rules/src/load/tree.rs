//! A TOML file as a tree whose every value remembers where it was written.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::MOST_FAULTS;
use super::origin::Origin;
use crate::name::same;
use crate::{Fault, Place, Result, fault};

/// What a value rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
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
    pub(super) const ALL: [(&str, Self); 6] = [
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

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub basis: Basis,
    pub(super) origin: Origin,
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

/// The deepest that tables and lists may lie within one another.
const DEEPEST: usize = 24;

impl Node {
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let origin = Origin::of(file, text.trim_start_matches('\u{feff}'));
        let (table, errors) = DeTable::parse_recoverable(origin.text());
        let mut faults: Vec<_> = errors.iter().take(MOST_FAULTS).map(|error| origin.misread(error)).collect();
        faults.sort_by_key(|fault| fault.place.as_ref().map(|place| place.line));
        faults.dedup_by_key(|fault| fault.place.clone());
        Fault::gather(faults)?;
        Self::grow(origin.clone(), DeValue::Table(table.into_inner()), 0)
    }

    fn grow(origin: Origin, value: DeValue, depth: usize) -> Result<Self> {
        let bad = |fault: Fault| origin.blame(fault);
        let value = match value {
            _ if depth > DEEPEST => return Err(bad(fault!("this lies more than {DEEPEST} tables deep"))),
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::Float(number) => Value::Decimal(number.as_str().parse().map_err(Fault::new).map_err(bad)?),
            DeValue::Integer(number) => {
                Value::Whole(i64::from_str_radix(number.as_str(), number.radix()).map_err(Fault::new).map_err(bad)?)
            }
            DeValue::Array(items) => {
                let grow = |item: Spanned<DeValue>| {
                    Self::grow(origin.narrowed(item.span(), item.span()), item.into_inner(), depth + 1)
                };
                Value::List(items.into_iter().map(grow).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => {
                let mut entries = Vec::with_capacity(table.len());
                for (key, value) in table {
                    let marked = if value.get_ref().is_table() { key.span() } else { value.span() };
                    let node = Self::grow(origin.narrowed(key.span(), marked), value.into_inner(), depth + 1)?;
                    entries.push((key.into_inner().trim().to_owned(), node));
                }
                Value::Table(entries)
            }
        };
        Ok(Self { value, basis: Basis::House, origin })
    }

    pub fn place(&self) -> Place {
        self.origin.place()
    }

    /// Lays a fault at this value, unless a closer place is known already.
    pub fn blame(&self, fault: Fault) -> Fault {
        self.origin.blame(fault)
    }

    /// As [`Self::blame`], but marks the value's key.
    pub fn blame_key(&self, fault: Fault) -> Fault {
        self.origin.blame_key(fault)
    }

    /// Whether a fault was laid at this very value.
    pub(super) fn bears(&self, fault: &Fault) -> bool {
        self.origin.bears(fault)
    }

    /// A table's entries, or a list's items with no keys.
    pub(super) fn children(&self) -> impl Iterator<Item = (&str, &Node)> {
        let entries = self.entries().iter().map(|(key, node)| (key.as_str(), node));
        entries.chain(self.items().iter().map(|item| ("", item)))
    }

    /// Keeps those of [`Self::children`] that `keep` allows, and lets it change them.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(&str, &mut Node) -> bool) {
        match &mut self.value {
            Value::Table(entries) => entries.retain_mut(|(key, node)| keep(key, node)),
            Value::List(items) => items.retain_mut(|item| keep("", item)),
            _ => {}
        }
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
        const LONGEST_KEY: usize = 100;
        let mut seen = std::collections::HashSet::new();
        for (key, node) in self.entries() {
            if key.chars().count() > LONGEST_KEY {
                return Err(node.blame(fault!("a name may have at most {LONGEST_KEY} characters")));
            }
            if !seen.insert(crate::name::folded(key)) {
                return Err(node.blame_key(fault!("\"{key}\" is given twice; keep one")));
            }
            node.refuse_twins()?;
        }
        Ok(())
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
