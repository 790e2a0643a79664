//! Characters written out, in forms that read back.

mod block;

use astragal_rules::gear::Possession;
use astragal_rules::magic::Charm;
use astragal_rules::{Name, Rules, Sheet};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use toml_writer::{ToTomlKey, ToTomlValue};

pub use self::block::{roster, stat_block};

/// A value without the keys that would read back the same if they were left out.
fn spare<T: Serialize + DeserializeOwned + PartialEq>(thing: &T) -> Value {
    fn paths(value: &Value, path: &str, all: &mut Vec<(String, String)>) {
        for (key, inner) in value.as_object().into_iter().flatten() {
            paths(inner, &format!("{path}/{key}"), all);
            all.push((path.to_owned(), key.clone()));
        }
    }

    let (mut value, mut all) = (json!(thing), Vec::new());
    paths(&value, "", &mut all);
    for (path, key) in all {
        let mut without = value.clone();
        without.pointer_mut(&path).and_then(Value::as_object_mut).map(|object| object.shift_remove(&key));
        if T::deserialize(&without).is_ok_and(|same| same == *thing) {
            value = without;
        }
    }
    value
}

fn things(things: &[Possession], rules: &Rules) -> Value {
    let thing = |thing: &Possession| {
        let typed = if thing.count == 1 { thing.name.to_string() } else { format!("{} {}", thing.count, thing.name) };
        if rules.gear.possession(&typed, &[]).as_ref() == Ok(thing) { typed.into() } else { spare(thing) }
    };
    things.iter().map(thing).collect()
}

fn charm(charm: &Charm, rules: &Rules) -> String {
    let mind = rules.magic.mind.filter(|_| charm.mind > 0);
    mind.map_or_else(|| charm.to_string(), |mind| format!("{charm} {} {}", mind.0, charm.mind))
}

/// A sheet with the keys of a character file.
pub fn document(sheet: &Sheet, rules: &Rules) -> Value {
    let mut document = Map::new();
    for (key, value) in json!(sheet).as_object_mut().map(std::mem::take).unwrap_or_default() {
        let (key, value) = match key.as_str() {
            "purse" => ("money", rules.economy.words(&sheet.purse).into()),
            "savings" => ("savings", rules.economy.words(&sheet.savings).into()),
            "birthday" => ("birthday", json!(sheet.birthday.map(|day| day.to_string()))),
            "gear" => ("gear", things(&sheet.gear, rules)),
            "stored" => ("stored", things(&sheet.stored, rules)),
            "locations" => ("locations", sheet.locations.iter().map(|(name, it)| (name.as_str(), spare(it))).collect()),
            "toughness" if sheet.toughness == 0 => continue,
            "magic" => {
                let charms = sheet.magic.charms.iter().map(|(name, it)| (Name::as_str(name), charm(it, rules)));
                document.extend(value.as_object().cloned().unwrap_or_default());
                ("charms", charms.collect())
            }
            key => (key, value),
        };
        document.insert(key.to_owned(), value);
    }
    document.retain(|_, value| ![json!(null), json!(false), json!(""), json!([]), json!({})].contains(value));
    document.into()
}

pub(crate) fn pair((key, value): (&String, &Value)) -> String {
    format!("{} = {}", key.to_toml_key(), inline(value))
}

fn pairs(table: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.iter().filter(|(_, value)| !value.is_null())
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => text.to_toml_value(),
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(table) if table.is_empty() => "{}".to_owned(),
        Value::Object(table) => format!("{{ {} }}", pairs(table).map(pair).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    }
}

/// A table as TOML: its plain values, and then each table in it with a row to a line.
pub fn toml(document: &Value) -> String {
    let (mut plain, mut tables) = (String::new(), String::new());
    for (key, value) in document.as_object().into_iter().flat_map(pairs) {
        match value {
            Value::Object(table) => {
                tables += &format!("\n[{}]\n", key.to_toml_key());
                tables.extend(pairs(table).map(|row| pair(row) + "\n"));
            }
            Value::Array(items) if items.iter().any(Value::is_object) => {
                let items: String = items.iter().map(|item| format!("  {},\n", inline(item))).collect();
                plain += &format!("{} = [\n{items}]\n", key.to_toml_key());
            }
            _ => plain += &(pair((key, value)) + "\n"),
        }
    }
    plain + &tables
}
