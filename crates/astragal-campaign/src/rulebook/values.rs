//! The rules as they are shown.

use astragal_rules::load::{Basis, Layer, Node, Value, packs, stack};
use astragal_rules::name::find;
use astragal_rules::{Place, Result};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct PackView {
    pub name: &'static str,
    pub follows: String,
    pub chapters: Vec<&'static str>,
}

impl PackView {
    pub fn all() -> Result<Vec<Self>> {
        packs()
            .map(|pack| {
                Ok(Self { name: pack.name, follows: pack.about()?.follows, chapters: pack.chapters().collect() })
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
}

impl RuleView {
    /// Every value at or under a dotted key.
    pub fn under(key: Option<&str>, layers: &[Layer]) -> Result<Vec<Self>> {
        let mut root = stack(layers)?;
        root.take("examples");
        let (mut node, mut path) = (&root, Vec::new());
        for typed in key.into_iter().flat_map(|key| key.split('.')) {
            let keys = node.entries().iter().enumerate().map(|(at, (key, _))| (key.as_str(), at));
            let (key, inner) = &node.entries()[find("key", typed, keys)?];
            path.push(key.as_str());
            node = inner;
        }
        let mut values = Vec::new();
        Self::gather(path.join("."), node, &mut values);
        Ok(values)
    }

    fn gather(key: String, node: &Node, values: &mut Vec<Self>) {
        let inner =
            |name: &dyn std::fmt::Display| if key.is_empty() { name.to_string() } else { format!("{key}.{name}") };
        match &node.value {
            Value::Table(entries) => entries.iter().for_each(|(name, node)| Self::gather(inner(name), node, values)),
            Value::List(rows) if rows.iter().any(|row| !row.entries().is_empty()) => {
                (1..).zip(rows).for_each(|(number, row)| Self::gather(format!("{key}[{number}]"), row, values));
            }
            _ => values.push(Self { key, value: node.to_string(), basis: node.basis, place: node.place() }),
        }
    }
}
