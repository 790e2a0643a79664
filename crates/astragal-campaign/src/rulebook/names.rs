//! The names in a record, and the tables of the rules that they come from.

use astragal_rules::load::Node;
use astragal_rules::name::same;
use astragal_rules::{Fault, Result, ensure, fault};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_value::Value as Typed;

pub const SKILLS: &str = "characters.skills";
pub const COINS: &str = "economy.coins";

/// A name that is a row of one of these is taken for that row, whichever other tables mention it.
pub const ON_SHEETS: [&str; 7] =
    ["characters.characteristics", "characters.species", SKILLS, "gear.items", "magic.spells", COINS, "magic.stores"];
pub const AFFLICTIONS: [&str; 4] =
    ["hazards.poison.kinds", "hazards.disease.kinds", "hazards.fire.intensities", "hazards.disease.degrees"];

/// Shows `visit` each name in a record. The JSON keeps the order of the rows, and the typed copy tells names from words.
fn walk(json: &mut Json, typed: &Typed, visit: &mut dyn FnMut(&mut String)) -> Result<()> {
    match (json, typed) {
        (Json::String(name), Typed::Newtype(inner)) if matches!(**inner, Typed::String(_)) => visit(name),
        (json, Typed::Newtype(inner) | Typed::Option(Some(inner))) => walk(json, inner, visit)?,
        (Json::Array(items), Typed::Seq(typed)) => {
            items.iter_mut().zip(typed).try_for_each(|(item, typed)| walk(item, typed, visit))?;
        }
        (Json::Object(rows), Typed::Map(typed)) => {
            for (mut key, mut value) in std::mem::take(rows) {
                let word = Typed::String(key.clone());
                let named = typed.get(&Typed::Newtype(word.clone().into())).inspect(|_| visit(&mut key));
                named.or(typed.get(&word)).map_or(Ok(()), |typed| walk(&mut value, typed, visit))?;
                ensure!(!rows.contains_key(&key), "two things on one sheet would both be \"{key}\"");
                rows.insert(key, value);
            }
        }
        _ => {}
    }
    Ok(())
}

/// A record with its names changed.
pub fn respelt<T: Serialize + DeserializeOwned>(record: &T, mut visit: impl FnMut(&mut String)) -> Result<T> {
    let mut json = serde_json::to_value(record).map_err(Fault::new)?;
    walk(&mut json, &serde_value::to_value(record).map_err(Fault::new)?, &mut visit)?;
    serde_json::from_value(json).map_err(Fault::new)
}

/// The trees of the rules before and after a change.
pub struct Trees {
    pub old: Node,
    pub new: Node,
    /// Each name that is a row in the old rules, with the path of its table, the shallowest first.
    rows: Vec<(String, String)>,
}

/// What becomes of a name.
pub enum Fate {
    Stays,
    Becomes(String),
    /// The new rules lack it in the table at this path.
    Lost(String),
}

impl Trees {
    pub fn new(old: Node, new: Node) -> Self {
        fn tables<'n>((path, node): &(String, &'n Node)) -> Vec<(String, &'n Node)> {
            node.entries().iter().map(|(key, inner)| (format!("{path}.{key}"), inner)).collect()
        }

        // Nothing of how someone was created stays on their sheet.
        let chapters = old.entries().iter().filter(|(chapter, _)| chapter != "creation");
        let outer: Vec<_> = chapters.flat_map(|(chapter, node)| tables(&(chapter.clone(), node))).collect();
        let all = outer.iter().cloned().chain(outer.iter().flat_map(tables));
        let rows = all.flat_map(|(path, node)| node.entries().iter().map(move |(key, _)| (key.clone(), path.clone())));
        Self { rows: rows.collect(), old, new }
    }

    /// The tables that a name comes from: any of the `likely` that have it, or else the shallowest that do.
    fn homes(&self, name: &str, likely: &[&str]) -> Vec<&str> {
        let mut homes: Vec<_> = self.rows.iter().filter(|(row, _)| row == name).map(|(_, path)| &**path).collect();
        let depth = |path: &str| path.split('.').count();
        let is_likely = |path: &&str| likely.iter().any(|it| same(it, path));
        match (homes.iter().any(is_likely), homes.first().copied()) {
            (true, _) => homes.retain(is_likely),
            (false, first) => homes.retain(|path| Some(depth(path)) == first.map(depth)),
        }
        homes
    }

    /// The row of a new table that `typed` spells, by its own name or another that it goes by.
    fn spelt(&self, table: &str, typed: &str) -> Option<&str> {
        let rows = self.new.at(table)?.entries();
        let goes_by = |row: &Node| {
            let others = row.get("also").map(Node::items).unwrap_or_default();
            others.iter().any(|other| other.text().is_ok_and(|other| same(&other, typed)))
        };
        let row = rows.iter().find(|(name, _)| same(name, typed)).or_else(|| rows.iter().find(|(_, row)| goes_by(row)));
        row.map(|(name, _)| name.as_str())
    }

    pub fn fate(&self, name: &str, likely: &[&str], renames: &[(String, String)]) -> Result<Fate> {
        let (homes, mut fate) = (self.homes(name, likely), Fate::Stays);
        let wanted = renames.iter().find(|(old, _)| same(old, name)).map(|(_, new)| new.as_str());
        if let (Some(wanted), Some(home)) = (wanted, homes.first()) {
            let rows = self.new.at(home).map(Node::entries).unwrap_or_default();
            let rows = rows.iter().map(|(row, _)| (row.as_str(), row));
            let new = astragal_rules::name::find(&format!("row of {home}"), wanted, rows)
                .map_err(|fault| fault!("in --rename {name}={wanted}, {fault}"))?;
            return Ok(Fate::Becomes(new.clone()));
        }
        for home in homes {
            match self.spelt(home, name) {
                Some(new) if new == name => {}
                Some(new) => fate = Fate::Becomes(new.to_owned()),
                None if same(home, SKILLS) => fate = Fate::Lost(home.to_owned()),
                None => return Ok(Fate::Lost(home.to_owned())),
            }
        }
        Ok(fate)
    }

    /// Whether a poison or a disease keeps the steps by which its timers count.
    pub fn keeps_its_course(&self, old: &str, new: &str) -> bool {
        fn steps(row: &Node) -> Vec<usize> {
            let nested = row.entries().iter().filter(|(key, _)| same(key, "course") || same(key, "signs"));
            nested.flat_map(|(_, inner)| [vec![inner.items().len()], steps(inner)].concat()).collect()
        }

        let course = |tree: &Node, table: &str, name| tree.at(table).and_then(|rows| rows.get(name)).map(steps);
        AFFLICTIONS
            .iter()
            .all(|table| course(&self.old, table, old).zip(course(&self.new, table, new)).is_none_or(|(a, b)| a == b))
    }

    /// Whether the same value, or none, is at a path in both.
    pub fn agree(&self, path: &str) -> bool {
        self.old.at(path).map(Node::to_string) == self.new.at(path).map(Node::to_string)
    }
}
