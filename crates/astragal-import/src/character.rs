//! The character file.

use astragal_rules::gear::Possession;
use astragal_rules::load::{Node, Value};
use astragal_rules::name::{same, unknown};
use astragal_rules::sheet::{Field, label};
use astragal_rules::{Result, Rules, Sheet, ensure, fault};

/// On a fresh sheet there is no damage yet, so `hp` is the most that they have.
const HP: &str = "hp";

/// Reads a character from the text of a TOML file.
pub fn character(file: &str, text: &str, rules: &Rules) -> Result<Sheet> {
    let root = Node::parse(file, text)?;
    root.refuse_twins()?;
    let name = root.get("name").ok_or_else(|| root.blame(fault!("a character needs a name, as in name = \"Orsa\"")))?;
    let mut sheet = Sheet::new(&name.text()?, rules).map_err(|fault| name.blame(fault))?;
    for (key, node) in root.entries() {
        read_entry(&mut sheet, key, node, rules).map_err(|fault| node.blame(fault))?;
    }
    Ok(sheet)
}

/// Writes one typed `KEY=VALUE` on a fresh sheet. `gear` takes a list with commas.
pub fn write(sheet: &mut Sheet, key: &str, value: &str, rules: &Rules) -> Result<()> {
    if same(key, "gear") {
        return value.split(',').try_for_each(|thing| sheet.take(rules.gear.possession(thing, &sheet.gear)?));
    }
    let field = if same(key, HP) { Field::MaxHp } else { sheet.field(key, &[HP, "gear"], rules)? };
    sheet.write(field, value, rules)
}

fn read_entry(sheet: &mut Sheet, key: &str, node: &Node, rules: &Rules) -> Result<()> {
    let Some(group) = Field::GROUPS.into_iter().find(|group| same(group, key)) else {
        let keys: Vec<_> = [HP].into_iter().chain(Field::GROUPS).chain(Field::PLAIN.map(|(key, _)| key)).collect();
        // A characteristic or a skill is understood outside its table too.
        let known = same(key, HP) || sheet.field(key, &[], rules).is_ok();
        return if known { write(sheet, key, &node.text()?, rules) } else { Err(unknown("key", key, &keys)) };
    };
    match (&node.value, group) {
        (Value::List(things), "gear") => things.iter().try_for_each(|thing| {
            possession(thing, sheet, rules).and_then(|new| sheet.take(new)).map_err(|fault| thing.blame(fault))
        }),
        (Value::Table(rows), _) => rows.iter().try_for_each(|(row, value)| {
            read_row(sheet, group, row, &value.text()?, rules).map_err(|fault| value.blame(fault))
        }),
        (_, "gear") => Err(fault!("gear should be a list, as in gear = [\"rope\", \"2 water\"]")),
        _ => Err(fault!("{group} should be a table, headed [{group}]")),
    }
}

fn read_row(sheet: &mut Sheet, group: &str, row: &str, value: &str, rules: &Rules) -> Result<()> {
    // TOML puts every key under the last heading, so one that was added at the end would pass for a new skill.
    let astray = same(row, HP) || Field::PLAIN.iter().any(|(key, _)| same(key, row));
    ensure!(!astray, "\"{row}\" is under [{group}]; move it above the first heading");
    let field = sheet.row(group, row, rules)?;
    if let Field::Characteristic(name) = field {
        ensure!(sheet.characteristics.get(name).is_none(), "{name} is given twice; keep one");
    }
    sheet.write(field, value, rules)
}

fn possession(node: &Node, sheet: &Sheet, rules: &Rules) -> Result<Possession> {
    if let Value::Text(text) = &node.value {
        return rules.gear.possession(text, &sheet.gear);
    }
    let mut thing: Possession = node.read()?;
    let typed = thing.name.as_str();
    thing.name = match thing.is_described() {
        true => rules.gear.spelt(typed).map_or_else(|| label(typed), Ok)?,
        false => rules.gear.find(typed, &sheet.gear)?,
    };
    Ok(thing)
}
