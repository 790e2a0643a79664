//! The JSON of the Mythras Encounter Generator: creatures, parties and spirits.

use astragal_rules::{Result, ensure, fault};
use serde_json::{Map, Value};

use crate::block::{Block, List, Place, Score, Weapon, items, size_of};
use crate::pattern::{numbers, pattern};

/// An object whose keys are taken out as they are read, whatever their case.
struct Object(Map<String, Value>);

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        _ => value.to_string(),
    }
}

fn number(value: &Value) -> Option<i32> {
    let text = text(value);
    text.trim_end_matches('%').trim_end_matches(".0").parse().ok()
}

impl Object {
    fn new(value: Value) -> Self {
        let entries = if let Value::Object(entries) = value { entries } else { Map::new() };
        Self(entries.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect())
    }

    fn take(&mut self, key: &str) -> Value {
        self.0.shift_remove(key).unwrap_or_default()
    }

    fn text(&mut self, key: &str) -> String {
        text(&self.take(key))
    }

    fn list(&mut self, key: &str) -> Vec<Value> {
        match self.take(key) {
            Value::Array(items) => items,
            Value::Null => Vec::new(),
            one => vec![one],
        }
    }

    /// A whole number; anything else stays, to be reported.
    fn number(&mut self, key: &str) -> Option<i32> {
        number(self.0.get(key)?).inspect(|_| drop(self.take(key)))
    }

    /// The rows of `[{"STR": 6}, {"CON": 13}]`.
    fn scores(&mut self, key: &str, unread: &mut Vec<String>) -> Vec<(String, Score)> {
        let mut scores = Vec::new();
        for row in self.list(key) {
            let Value::Object(row) = row else {
                unread.push(format!("{key}: {row}"));
                continue;
            };
            for (name, value) in row.into_iter().filter(|(_, value)| !value.is_null()) {
                match number(&value) {
                    Some(number) => scores.push((name.trim().to_owned(), number.into())),
                    None => unread.push(format!("{name} {}", text(&value))),
                }
            }
        }
        scores
    }

    /// Whatever has not been taken, and says anything.
    fn rest(self) -> impl Iterator<Item = String> {
        let says = |value: &Value| !matches!(text(value).as_str(), "" | "-" | "[]" | "{}" | "None" | "false");
        self.0
            .into_iter()
            .filter(move |(_, value)| says(value))
            .map(|(key, value)| format!("{} {}", key.replace('_', " "), text(&value)))
    }
}

/// Whether an object is the generator's, and not a character of ours.
pub(crate) fn is_its(json: &Value) -> bool {
    let is_its_key = |key: &String| ["stats", "enemies", "race", "owner"].contains(&key.trim().to_lowercase().as_str());
    json.as_object().is_none_or(|object| object.keys().any(is_its_key))
}

/// The creatures in a file, with their spirits, and anything that is said of them as a party.
pub(crate) fn blocks(file: &str, mut waiting: Vec<Value>) -> Result<(Vec<Block>, Vec<String>)> {
    let (mut blocks, mut remarks) = (Vec::new(), Vec::new());

    waiting.reverse();
    while let Some(next) = waiting.pop() {
        let mut object = Object::new(next);
        if object.0.contains_key("enemies") {
            waiting.extend(object.list("enemies").into_iter().rev());
            let party = object.text("party_name");
            for mut feature in object.list("additional_features").into_iter().map(Object::new) {
                remarks.push(format!("{party}: {}: {}", feature.text("name"), feature.text("feature")));
            }
            continue;
        }
        ensure!(
            object.0.contains_key("stats") || !["race", "owner", "tags"].iter().any(|key| object.0.contains_key(*key)),
            "{file} is the Encounter Generator's catalogue of templates, which has no statistics; generate the \
             creatures that you want there, and save those as JSON"
        );
        ensure!(object.0.contains_key("stats"), "{file} is JSON, but neither a character nor creatures with \"stats\"");
        let spirits = object.list("spirits");
        let mut block = creature(object).map_err(|fault| fault!("{file}: {fault}"))?;
        let names = spirits.iter().filter_map(|spirit| spirit.get("name")).map(text).collect::<Vec<_>>();
        block.notes.extend((!names.is_empty()).then(|| format!("Spirits: {}", names.join("; "))));
        blocks.push(block);
        waiting.extend(spirits.into_iter().rev());
    }
    // A party's features matter to whoever runs any of them.
    blocks.iter_mut().take(1).for_each(|first| first.notes.extend(remarks.clone()));
    Ok((blocks, remarks))
}

fn creature(mut object: Object) -> Result<Block> {
    let mut block = Block { name: object.text("name"), ..Block::default() };
    ensure!(!block.name.is_empty(), "a creature has no \"name\"");
    let scores = object.scores("stats", &mut block.unread);
    block.characteristics = scores.into_iter().map(|(name, score)| (name.to_uppercase(), score)).collect();
    block.skills = object.scores("skills", &mut block.unread);
    attributes(Object::new(object.take("attributes")), &mut block);
    for mut place in object.list("hit_locations").into_iter().map(Object::new) {
        let (name, range) = (place.text("name"), place.text("range"));
        let roll =
            numbers(&range).next().zip(numbers(&range).next_back()).map(|(first, last)| (first.into(), last.into()));
        let (hp, armour) = (place.number("hp"), place.number("ap").map(Score::from));
        block.unread.extend(place.rest().map(|rest| format!("{name} {rest}")));
        block.places.push(Place { name, roll, missile: None, armour, hp });
    }
    let mut styles: Vec<_> = object.list("combat_styles").into_iter().map(Object::new).collect();
    // A weapon under two styles goes with the better.
    styles.sort_by_key(|style| std::cmp::Reverse(style.0.get("value").and_then(number)));
    for mut style in styles {
        let skill = format!("Combat Style ({})", style.text("name"));
        block.skills.extend(style.number("value").map(|value| (skill.clone(), value.into())));
        for weapon in style.list("weapons").into_iter().map(|it| weapon(Object::new(it), &skill)) {
            if !block
                .weapons
                .iter()
                .any(|it| it.name == weapon.name && it.damage == weapon.damage && it.ranges == weapon.ranges)
            {
                block.weapons.push(weapon);
            }
        }
        block.unread.extend(style.rest());
    }
    for (key, list, label) in [
        ("folk_spells", List::Spells, "Folk spells"),
        ("theism_spells", List::Spells, "Theism spells"),
        ("sorcery_spells", List::Spells, "Sorcery spells"),
        ("mysticism_spells", List::Spells, "Mysticism"),
        ("features", List::Traits, "Features"),
    ] {
        let ability = |item: &Value| {
            let text = text(item);
            // A feature reads "Ability: ***Night Sight*** and what it does".
            let name = pattern!(r"^abilit(?:y|ies): *\**([a-z -]+?)\**$").captures(&text).map(|it| it[1].to_owned());
            name.unwrap_or_else(|| text.replace("***", ""))
        };
        block.lists.push((list, label.to_owned(), object.list(key).iter().map(ability).collect()));
    }
    let cults: Vec<_> = object.list("cults").iter().map(text).collect();
    let rank = Some(object.text("cult_rank")).filter(|rank| !matches!(rank.as_str(), "" | "None"));
    block.notes.extend(Some(object.text("notes").replace("***", "").replace('\r', "")).filter(|it| !it.is_empty()));
    block.notes.extend((!cults.is_empty()).then(|| format!("Cults: {}", cults.join("; "))));
    block.notes.extend(rank.map(|rank| format!("Cult rank: {rank}")));
    let total = pattern!(r"\btotal (\d+) ?hit ?points").captures(block.notes.first().map_or("", String::as_str));
    block.hp = total.and_then(|found| numbers(&found[1]).next()).map(Score::from);
    object.take("natural_armor");
    block.unread.extend(object.rest());
    let has_body = |(name, score): &(String, Score)| matches!(name.as_str(), "STR" | "SIZ") && score.each != [0];
    block.bodiless = block.places.is_empty() && !block.characteristics.iter().any(has_body);
    Ok(block)
}

fn attributes(mut object: Object, block: &mut Block) {
    for (key, name) in [
        ("action_points", "action points"),
        ("magic_points", "magic points"),
        ("strike_rank", "initiative"),
        ("movement", "movement"),
    ] {
        let text = object.text(key);
        let text = text.trim_end_matches(".0");
        let found = pattern!(r"^([+-]?\d+)(?:m\b|\b)( ?\(\d+-\d+\)$|$)?")
            .captures(text)
            .filter(|it| !text[it[0].len()..].starts_with(['\'', '’', '.']));
        block
            .attributes
            .extend(found.as_ref().and_then(|it| it[1].parse::<i32>().ok()).map(|number| (name, number.into())));
        match found {
            Some(found) if found.get(2).is_none() => block.notes.push(format!("{name} {text}")),
            None if !text.is_empty() => block.unread.push(format!("{name} {text}")),
            _ => {}
        }
    }
    let bonus = object.text("damage_modifier");
    block.bonus = bonus.parse().into_iter().collect();
    block.unread.extend((block.bonus.is_empty() && !bonus.is_empty()).then(|| format!("damage modifier {bonus}")));
    block.lists.push((List::Traits, "Attributes".to_owned(), object.rest().collect()));
}

fn weapon(mut object: Object, skill: &str) -> Weapon {
    let flat = object.text("add_damage_modifier").eq_ignore_ascii_case("false");
    let (kind, range) = (object.text("type").to_lowercase(), object.text("range"));
    let (ap, hp) = (object.number("ap"), object.number("hp"));
    Weapon {
        name: object.text("name"),
        skill: Some(skill.to_owned()),
        damage: Some(format!("{}{}", object.text("damage"), if flat { "" } else { "+db" })),
        size: size_of(&object.text("size")),
        natural: (ap, hp) == (Some(0), Some(0)) && kind != "ranged",
        shield: kind == "shield",
        ranges: numbers(&range).filter(|_| kind == "ranged").collect(),
        remarks: items(&object.text("effects")).into_iter().filter(|it| it != "None").chain(object.rest()).collect(),
        flat,
        ap,
        hp,
        ..Weapon::default()
    }
}
