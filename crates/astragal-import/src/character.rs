//! The character file.

use astragal_rules::gear::Possession;
use astragal_rules::load::{Node, Value};
use astragal_rules::name::{same, unknown};
use astragal_rules::sheet::{Field, label};
use astragal_rules::wounds::{Location, MOST_LOCATIONS, PartName};
use astragal_rules::{Name, Result, Rules, Sheet, ensure, fault};
use serde::Deserialize;

/// On a fresh sheet there is no damage yet, so `hp` is the most that they have.
const HP: &str = "hp";

/// Reads a character from the text of a TOML file.
pub fn character(file: &str, text: &str, rules: &Rules) -> Result<Sheet> {
    let root = Node::parse(file, text)?;
    root.refuse_twins()?;
    let name = root.get("name").ok_or_else(|| root.blame(fault!("a character needs a name, as in name = \"Orsa\"")))?;
    let mut sheet = Sheet::new(&name.text()?, rules).map_err(|fault| name.blame(fault))?;
    // Locations are those of the species, wherever that is given.
    let (first, rest): (Vec<_>, Vec<_>) = root.entries().iter().partition(|(key, _)| same(key, "species"));
    for (key, node) in first.into_iter().chain(rest) {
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

/// The keys that only a file has.
const OTHERS: [&str; 3] = ["locations", "stored", "gait"];

fn read_entry(sheet: &mut Sheet, key: &str, node: &Node, rules: &Rules) -> Result<()> {
    let Some(group) = Field::GROUPS.into_iter().chain(OTHERS).find(|group| same(group, key)) else {
        let plain = Field::PLAIN.map(|(key, _)| key);
        let keys: Vec<_> = [HP].into_iter().chain(Field::GROUPS).chain(plain).chain(OTHERS).collect();
        let text = match &node.value {
            Value::List(names) if same(key, "traits") => {
                names.iter().map(Node::text).collect::<Result<Vec<_>>>().map(|names| names.join(","))
            }
            _ => node.text(),
        };
        // A characteristic or a skill is understood outside its table too.
        let known = same(key, HP) || sheet.field(key, &[], rules).is_ok();
        return if known { write(sheet, key, &text?, rules) } else { Err(unknown("key", key, &keys)) };
    };
    match (&node.value, group) {
        (Value::List(things), "gear") => things.iter().try_for_each(|thing| {
            possession(thing, sheet, rules).and_then(|new| sheet.take(new)).map_err(|fault| thing.blame(fault))
        }),
        (Value::List(things), "stored") => {
            let read = |thing| possession(thing, sheet, rules).map_err(|fault| thing.blame(fault));
            things.iter().map(read).collect::<Result<_>>().map(|things| sheet.stored = things)
        }
        (_, "gait") => rules.load.gaits.find("gait", &node.text()?).map(|gait| sheet.gait = Some(gait)),
        (Value::Table(rows), "locations") => locations(sheet, rows, rules),
        (Value::Table(rows), _) if group != "stored" => rows.iter().try_for_each(|(row, value)| {
            read_row(sheet, group, row, &value.text()?, rules).map_err(|fault| value.blame(fault))
        }),
        (_, "gear" | "stored") => Err(fault!("{group} should be a list, as in {group} = [\"rope\", \"2 water\"]")),
        _ => Err(fault!("{group} should be a table, headed [{group}]")),
    }
}

/// A row of `[locations]`. With a part and a roll it belongs to a body of their own; else to their species'.
#[derive(Deserialize)]
struct Stated {
    part: Option<Name>,
    roll: Option<(i64, i64)>,
    missile: Option<(i64, i64)>,
    #[serde(default)]
    joins: Vec<Name>,
    hp: Option<i32>,
    #[serde(alias = "armor")]
    armour: Option<i32>,
}

fn locations(sheet: &mut Sheet, rows: &[(String, Node)], rules: &Rules) -> Result<()> {
    ensure!(rows.len() <= MOST_LOCATIONS, "a body may have at most {MOST_LOCATIONS} locations");
    let is_own = rows.iter().any(|(_, row)| row.get("roll").is_some());
    for (typed, node) in rows {
        let Stated { part, roll, missile, joins, hp, armour } = node.read()?;
        let mut read = || {
            if is_own {
                let (part, roll) = part.zip(roll).ok_or_else(|| fault!("{typed} needs a part and a roll"))?;
                // A part of other rules' is kept, and counts as the nearest that these have.
                let is_usual = rules.wounds.usual_location(typed).is_some();
                let part = rules
                    .wounds
                    .parts
                    .find("part", part.as_str())
                    .or_else(|it| if is_usual { Ok(part) } else { Err(it) })?;
                let location =
                    Location { part: PartName(part), roll, missile, joins: joins.clone(), hp: None, armour: None };
                sheet.locations.insert(label(typed)?, location);
            }
            let mut figures = [("max_hp", hp), ("armour", armour)].into_iter().filter_map(|(key, it)| Some((key, it?)));
            figures.try_for_each(|(key, figure)| write(sheet, &format!("{key}.{typed}"), &figure.to_string(), rules))
        };
        read().map_err(|fault| node.blame(fault))?;
    }
    rules.wounds.flaw_in(sheet.body(rules)).map_or(Ok(()), |flaw| Err(fault!("this body {flaw}")))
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
    thing.like = thing.like.map(|like| rules.gear.find(like.as_str(), &[])).transpose()?;
    thing.name = match thing.is_described() {
        true if thing.like.is_some() => label(typed)?,
        true => rules.gear.spelt(typed).map_or_else(|| label(typed), Ok)?,
        false => rules.gear.find(typed, &sheet.gear)?,
    };
    Ok(thing)
}
