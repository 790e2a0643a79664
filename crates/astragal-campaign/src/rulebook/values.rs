//! The rules as they are shown.

use astragal_rules::load::{Basis, Layer, Node, Value, load, packs, stack};
use astragal_rules::name::{find, folded, slip_for};
use astragal_rules::schema::dotted;
use astragal_rules::{Place, Result};
use indexmap::IndexMap;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct PackView {
    pub name: &'static str,
    pub follows: String,
    /// It has every chapter. Any other pack lies over one that has.
    pub core: bool,
    pub chapters: Vec<&'static str>,
}

impl PackView {
    pub fn all() -> Result<Vec<Self>> {
        packs()
            .map(|pack| {
                let (follows, chapters) = (pack.about()?.follows, pack.chapters().collect());
                Ok(Self { name: pack.name, follows, core: pack.is_core(), chapters })
            })
            .collect()
    }
}

/// One value of the rules.
#[derive(Clone, Debug, Serialize)]
pub struct RuleView {
    pub key: String,
    /// As TOML.
    pub value: String,
    pub basis: Basis,
    #[serde(flatten)]
    pub place: Place,
    /// The keys and rows that lead to it from the one that was asked about.
    #[serde(skip)]
    pub(super) steps: Vec<String>,
}

impl RuleView {
    /// Every value at or under a dotted key.
    pub fn under(key: Option<&str>, layers: &[Layer]) -> Result<Vec<Self>> {
        Self::within(key, &tree(layers)?)
    }

    fn within(key: Option<&str>, root: &Node) -> Result<Vec<Self>> {
        let (mut node, mut path) = (root, Vec::new());
        for typed in key.into_iter().flat_map(|key| key.split('.')) {
            let keys = node.entries().iter().enumerate().map(|(at, (key, _))| (key.as_str(), at));
            let (key, inner) = &node.entries()[find("key", typed, keys)?];
            path.push(key.as_str());
            node = inner;
        }
        Ok(Self::all_in(path.join("."), node))
    }

    /// Every value at or under the node that is at `key`.
    pub(super) fn all_in(key: String, node: &Node) -> Vec<Self> {
        let mut values = Vec::new();
        Self::gather(key, &[], node, &mut values);
        values
    }

    fn gather(key: String, steps: &[String], node: &Node, values: &mut Vec<Self>) {
        match &node.value {
            Value::Table(entries) if !entries.is_empty() => {
                for (name, node) in entries {
                    Self::gather(dotted(&key, name), &[steps, std::slice::from_ref(name)].concat(), node, values);
                }
            }
            Value::List(rows) if rows.iter().any(|row| !row.entries().is_empty()) => {
                (1..).zip(rows).for_each(|(number, row)| Self::gather(format!("{key}[{number}]"), steps, row, values));
            }
            _ => {
                let (value, steps) = (node.to_string(), steps.to_vec());
                values.push(Self { key, value, basis: node.basis, place: node.place(), steps });
            }
        }
    }
}

/// The tree of some rules, or of one built-in pack that cannot stand alone.
pub(super) fn tree(layers: &[Layer]) -> Result<Node> {
    match layers {
        [pack @ Layer::Pack { .. }] if !pack.is_core() => stack(layers),
        _ => Ok(load(layers)?.1),
    }
}

/// A value that two sets of rules disagree on; `None` where one has none.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub key: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Difference {
    pub fn between(before: &[Layer], after: &[Layer], key: Option<&str>) -> Result<Vec<Self>> {
        Self::within(&tree(before)?, &tree(after)?, key)
    }

    pub(super) fn within(before: &Node, after: &Node, key: Option<&str>) -> Result<Vec<Self>> {
        let (old, new) = match (RuleView::within(key, before), RuleView::within(key, after)) {
            (Err(fault), Err(_)) => return Err(fault),
            (old, new) => (old.unwrap_or_default(), new.unwrap_or_default()),
        };
        let mut all: IndexMap<_, _> = (old.into_iter())
            .map(|it| (folded(&it.key), Self { key: it.key, before: Some(it.value), after: None }))
            .collect();
        for RuleView { key, value, .. } in new {
            all.entry(folded(&key)).or_insert(Self { key, before: None, after: None }).after = Some(value);
        }
        Ok(all.into_values().filter(|it| it.before != it.after).collect())
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|value| value.as_deref().unwrap_or("none"));
        write!(f, "{}: {before} → {after}", self.key)
    }
}

/// A warning for each new row whose name is very like an old one's.
pub(super) fn slips(old: &Node, new: &Node) -> Vec<String> {
    let known: Vec<_> =
        old.entries().iter().map(|(key, _)| key.as_str()).filter(|key| new.get(key).is_some()).collect();
    let warning = |key, node: &Node| {
        Some(format!("{}: \"{key}\" is a new row; did you mean \"{}\"?", node.place(), slip_for(key, &known)?))
    };
    let within = new.entries().iter().flat_map(|(key, node)| match old.get(key) {
        Some(old) => slips(old, node),
        None => Vec::from_iter(warning(key, node)),
    });
    within.collect()
}
