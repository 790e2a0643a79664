//! The file of choices for a new character.

use astragal_rules::creation::Choices;
use astragal_rules::load::{Node, Value};
use astragal_rules::{Result, Rules, ensure};

/// Reads choices from the text of a TOML file.
pub fn choices(file: &str, text: &str, rules: &Rules) -> Result<Choices> {
    let root = Node::parse(file, text)?;
    root.refuse_twins()?;
    ensure!(!root.entries().is_empty(), "{file} has no choices in it; leave out --from to roll them all");
    let mut choices = Choices::default();
    root.entries().iter().try_for_each(|(key, node)| read(&mut choices, key, node, rules))?;
    Ok(choices)
}

fn read(choices: &mut Choices, key: &str, node: &Node, rules: &Rules) -> Result<()> {
    let text = match &node.value {
        Value::Table(rows) => {
            return rows.iter().try_for_each(|(row, node)| read(choices, &format!("{key}.{row}"), node, rules));
        }
        Value::List(items) => items.iter().map(Node::text).collect::<Result<Vec<_>>>()?.join(","),
        _ => node.text()?,
    };
    choices.write(key, &text, rules).map_err(|fault| node.blame(fault))
}
