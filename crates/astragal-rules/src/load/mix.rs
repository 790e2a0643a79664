//! Fits a chapter to whichever core it lies over.
//!
//! A chapter may have two keys for that. `lends` holds rows for other chapters, which they take if they have none of
//! the name. `stand_ins` says what to read in place of a name that the core lacks.

use super::{Layer, Node, Value, stack};
use crate::Result;
use crate::name::same;

/// The tables whose rows a core names in its own way.
const TERMS: [&str; 3] = ["characters.characteristics", "characters.skills", "checks.levels"];

/// Uses up both keys in every chapter, so it can be run again after further layers.
pub(super) fn fit(root: &mut Node) -> Result<()> {
    // A chapter that is read by itself has no core to fit.
    if root.get("characters").is_none() {
        return Ok(());
    }
    for at in 0..root.entries().len() {
        let chapter = &mut entries(root)[at].1;
        let (lent, stand_ins) = (chapter.take("lends"), chapter.take("stand_ins"));
        lent.map_or(Ok(()), |mut lent| lend(root, &mut lent, &mut Vec::new()))?;
        let has =
            |root: &Node, name: &str| TERMS.iter().any(|path| root.at(path).is_some_and(|it| it.get(name).is_some()));
        for (name, others) in stand_ins.iter().flat_map(Node::entries) {
            if !has(root, name) {
                let other = others.items().iter().filter_map(|it| it.text().ok()).find(|other| has(root, other));
                respell(&mut entries(root)[at].1, name, other.as_deref());
            }
        }
    }
    Ok(())
}

fn entries(node: &mut Node) -> &mut [(String, Node)] {
    if let Value::Table(entries) = &mut node.value { entries } else { &mut [] }
}

fn spells(node: &Node, name: &str) -> bool {
    matches!(&node.value, Value::Text(text) if same(text, name))
}

/// Gives `table`, which is at `path`, whatever it lacks of `lent`.
fn lend(table: &mut Node, lent: &mut Node, path: &mut Vec<String>) -> Result<()> {
    let (Value::Table(own), Value::Table(lent)) = (&mut table.value, &mut lent.value) else { return Ok(()) };
    for (key, mut node) in lent.drain(..) {
        let is_also = |row: &Node| row.get("also").is_some_and(|also| also.items().iter().any(|it| spells(it, &key)));
        let known = own.iter().position(|(name, row)| same(name, &key) || is_also(row));
        path.push(key.clone());
        match (known, node.take("borrows"), node.take("copies")) {
            (Some(at), None, None) if same(&own[at].0, &key) => lend(&mut own[at].1, &mut node, path)?,
            (Some(_), ..) => {}
            (None, Some(pack), _) => {
                let chapter = stack(&[Layer::Pack { pack: pack.text()?, chapter: path.first().cloned() }])?;
                own.extend(chapter.at(&path.join(".")).map(|borrowed| (key, borrowed.clone())));
            }
            (None, None, Some(model)) => {
                if let Some(mut copy) = own.iter().find(|(name, _)| spells(&model, name)).map(|(_, row)| row.clone()) {
                    copy.merge(node, &mut Vec::new())?;
                    own.push((key, copy));
                }
            }
            (None, None, None) => own.push((key, node)),
        }
        path.pop();
    }
    Ok(())
}

/// Puts `other` wherever `name` is a key or a value, or with none, leaves those out.
fn respell(node: &mut Node, name: &str, other: Option<&str>) {
    match &mut node.value {
        Value::Text(text) if same(text, name) => other.into_iter().for_each(|other| *text = other.to_owned()),
        Value::List(items) => {
            let other = other.filter(|other| !items.iter().any(|item| spells(item, other)));
            items.retain(|item| other.is_some() || !spells(item, name));
            items.iter_mut().for_each(|item| respell(item, name, other));
        }
        Value::Table(rows) => {
            match other.filter(|other| !rows.iter().any(|(key, _)| same(key, other))) {
                Some(other) => {
                    rows.iter_mut().filter(|(key, _)| same(key, name)).for_each(|row| row.0 = other.to_owned())
                }
                None => rows.retain(|(key, _)| !same(key, name)),
            }
            rows.iter_mut().for_each(|(_, row)| respell(row, name, other));
        }
        _ => {}
    }
}
