//! What someone has chosen for a new character. Flags, files and prompts all write it a key at a time.

use super::pools::{QUICK, skill};
use super::{Level, Method, Rule};
use crate::amount::whole;
use crate::characters::Species;
use crate::name::{either, find, same, unknown};
use crate::sheet::{Field, flag, label};
use crate::{Name, Result, Rules, Sheet, Table, ensure, fault};

/// The most that any one number may be.
const HIGHEST: i32 = 1000;

/// Whatever is left out is settled by lot, or is the usual one.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub name: Option<Name>,
    pub species: Option<Name>,
    pub level: Option<Name>,
    pub method: Option<Name>,
    /// By kind of background.
    pub backgrounds: Table<Name>,
    pub calling: Option<Name>,
    pub cult: Option<Name>,
    pub age: Option<Age>,
    pub quick: bool,
    /// Where the highest scores go.
    pub best: Vec<Name>,
    /// As rolled or bought, before age and magic change them.
    pub characteristics: Table<i32>,
    pub decline: Table<i32>,
    /// By pool, the points on each skill.
    pub points: Table<Table<i32>>,
    /// The points of a spell, a characteristic or a companion, or what is added to a skill's base.
    pub magic: Table<i32>,
    /// The mind of a calling's companion.
    pub companion: Option<i32>,
    /// Strongest first, with their objects.
    pub passions: Table<Name>,
    pub advantages: Vec<Name>,
    pub gear: Vec<crate::gear::Possession>,
    pub waived: Vec<Rule>,
    /// What goes on the sheet just as it is typed.
    pub extras: Vec<(Field, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Age {
    Years(i32),
    /// A row of `creation.ages`.
    Time(Name),
}

const KEYS: [&str; 13] = [
    "name",
    "species",
    "level",
    "method",
    "calling",
    "cult",
    "companion",
    "age",
    QUICK,
    "best",
    "advantages",
    "gear",
    "waive",
];
const EXTRAS: [&str; 6] = ["npc", "birthday", "wealth", "money", "mount", "notes"];
const GROUPS: [&str; 7] = ["backgrounds", "characteristics", "decline", "points", "magic", "passions", "tactics"];

/// A row of a table that these rules may not have at all.
fn row<T>(kind: &str, typed: &str, table: &Table<T>) -> Result<Name> {
    ensure!(!table.is_empty(), "these rules have no {kind} to choose; leave it out");
    table.find(kind, typed)
}

fn list<T>(text: &str, read: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    text.split(',').map(str::trim).filter(|word| !word.is_empty()).map(read).collect()
}

impl Choices {
    /// Writes a value at a key such as `age`, `culture`, `STR` or `points.career.Ride`. A list has commas.
    pub fn write(&mut self, key: &str, text: &str, rules: &Rules) -> Result<()> {
        let (creation, text) = (&rules.creation, text.trim());
        if let Some((group, rest)) = key.split_once('.') {
            return self.write_row(group, rest.trim(), text, rules);
        }
        if creation.backgrounds.spelt(key).is_some() {
            return self.write_row("backgrounds", key, text, rules);
        }
        if rules.characteristic_spellings().any(|(word, _)| same(word, key)) {
            return self.write_row("characteristics", key, text, rules);
        }
        match KEYS.into_iter().chain(EXTRAS).find(|known| same(known, key)) {
            Some("name") => self.name = Some(Sheet::new(text, rules)?.name),
            Some("species") => self.species = Some(rules.characters.species.find("species", text)?),
            Some("level") => self.level = Some(row("level", text, &creation.levels)?),
            Some("method") => self.method = Some(row("method", text, &creation.methods)?),
            Some("calling") => self.calling = Some(row("calling", text, &creation.callings)?),
            Some("cult") => self.cult = Some(row("cult", text, &rules.magic.cults)?),
            Some("companion") => self.companion = Some(whole(text, 1..=HIGHEST)?),
            Some("age") if text.starts_with(char::is_alphabetic) => {
                self.age = Some(Age::Time(creation.ages.find("time of life", text)?));
            }
            Some("age") => self.age = Some(Age::Years(whole(text, 0..=HIGHEST)?)),
            Some(QUICK) => self.go_quick(flag(text)?, rules)?,
            Some("best") => self.best = list(text, |it| find("characteristic", it, rules.characteristic_spellings()))?,
            Some("advantages") => self.advantages = list(text, |it| row("advantage", it, &creation.advantages))?,
            Some("gear") => self.gear = list(text, |it| rules.gear.possession(it, &[]))?,
            Some("waive") => self.waived.extend(list(text, Rule::find)?),
            Some(key) => self.extra(key, text, rules)?,
            None => return Err(Self::unknown(key, rules)),
        }
        Ok(())
    }

    fn unknown(key: &str, rules: &Rules) -> crate::Fault {
        let stages = rules.creation.backgrounds.names().map(Name::as_str);
        match GROUPS.into_iter().find(|group| same(group, key)) {
            Some(group) => fault!("{group} has rows, which go under a heading, or after \"{group}.\""),
            None => unknown("choice in these rules", key, &stages.chain(KEYS).chain(EXTRAS).collect::<Vec<_>>()),
        }
    }

    fn write_row(&mut self, group: &str, key: &str, text: &str, rules: &Rules) -> Result<()> {
        let number = || whole(text, 0..=HIGHEST);
        let characteristic = || find("characteristic", key, rules.characteristic_spellings());
        match find("group of choices", group, GROUPS.map(|group| (group, group)))? {
            "backgrounds" => {
                let stages = &rules.creation.backgrounds;
                let others = stages.names().map(|stage| format!("choose a {stage}")).chain(["leave it out".into()]);
                let stage = stages.spelt(key).ok_or_else(|| fault!("these rules have no {key}; {}", either(others)))?;
                self.backgrounds.insert(stage, stages[stage].kinds.find(stage.as_str(), text)?);
            }
            "characteristics" => self.characteristics.insert(characteristic()?, number()?),
            "decline" => self.decline.insert(characteristic()?, number()?),
            "points" => {
                let creation = &rules.creation;
                let pools = creation.backgrounds.names().chain([creation.free.name]);
                let pools: Vec<_> = pools.chain(creation.quick.as_ref().map(|_| Name::new(QUICK))).collect();
                let no_pool = || {
                    fault!(
                        "points go under one of the pools: {}",
                        either(pools.iter().map(|it| format!("points.{it}")))
                    )
                };
                let (pool, typed) = key.split_once('.').ok_or_else(no_pool)?;
                let pool = find("pool", pool, pools.iter().map(|pool| (pool.as_str(), *pool)))?;
                self.go_quick(self.quick || pool.is(QUICK), rules)?;
                self.spend(pool, skill(typed, rules)?, number()?);
            }
            "magic" => self.magic.insert(super::calling::ware(key, rules)?, number()?),
            "passions" => {
                let passions = rules.checks.passions.as_ref().ok_or_else(|| fault!("these rules have no passions"))?;
                let is_skill = rules.characters.skills.spelt(key).is_some();
                ensure!(!is_skill, "{key} is a skill; name a passion as in \"Love (sister)\"");
                self.passions.insert(label(key)?, passions.bases.find("object of a passion", text)?);
            }
            _ => self.extra(&format!("tactics.{key}"), text, rules)?,
        }
        Ok(())
    }

    fn go_quick(&mut self, quick: bool, rules: &Rules) -> Result<()> {
        ensure!(!quick || rules.creation.quick.is_some(), "these rules have no quick method; leave it out");
        self.quick = quick;
        Ok(())
    }

    /// Tries a value on a blank sheet, so that any fault is found where it was typed.
    fn extra(&mut self, key: &str, text: &str, rules: &Rules) -> Result<()> {
        let mut blank = Sheet::new("blank", rules)?;
        let field = blank.field(key, &[], rules)?;
        blank.write(field, text, rules)?;
        self.extras.push((field, text.to_owned()));
        Ok(())
    }

    /// What a pool has on each skill.
    pub fn spent(&self, pool: Name) -> &Table<i32> {
        static NOTHING: Table<i32> = Table::new();
        self.points.get(pool).unwrap_or(&NOTHING)
    }

    pub(super) fn spend(&mut self, pool: Name, skill: Name, points: i32) {
        let mut spent = self.spent(pool).clone();
        spent.insert(skill, points);
        self.points.insert(pool, spent);
    }

    pub fn species<'r>(&self, rules: &'r Rules) -> (Name, &'r Species) {
        let name = self.species.unwrap_or(rules.characters.default_species.0);
        (name, &rules.characters.species[name])
    }

    pub fn method<'r>(&self, rules: &'r Rules) -> &'r Method {
        let methods = &rules.creation.methods;
        self.method.map_or(methods.nth(0).1, |method| &methods[method])
    }

    pub fn level<'r>(&self, rules: &'r Rules) -> &'r Level {
        static NONE: std::sync::LazyLock<Level> = std::sync::LazyLock::new(Level::default);
        let levels = &rules.creation.levels;
        self.level.map(|level| &levels[level]).or(levels.rows().next()).unwrap_or(&NONE)
    }
}
