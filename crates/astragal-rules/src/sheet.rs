//! A character sheet: what is written down about someone, and changes only when the game master says so.

mod copy;

use astragal_dice::Dice;
use serde::{Deserialize, Serialize};

use crate::amount::{MOST, Quantity, whole};
use crate::calendar::Day;
use crate::economy::Purse;
use crate::gear::Possession;
use crate::name::{find, same, unknown};
use crate::wounds::Location;
use crate::{Fault, Name, Result, Rules, Table, ensure, fault};

const LONGEST_NAME: usize = 100;
const LONGEST_NOTES: usize = 20_000;
const MOST_ROWS: usize = 1000;
pub const HIGHEST_SCORE: i32 = 10_000;

/// Words that name everyone in the party, so nobody may have them.
pub const PARTY: [&str; 2] = ["party", "all"];

/// Whatever is left out is derived, or taken from the species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub name: Name,
    pub species: Name,
    pub npc: bool,
    pub age: Option<i32>,
    pub birthday: Option<Day>,
    pub wealth: Option<i32>,
    pub purse: Purse,
    pub hp: Option<i32>,
    /// Added to the hit points of each location.
    #[serde(default)]
    pub toughness: i32,
    /// What stops a blow anywhere, in place of the species' hide. Whatever they wear adds to it.
    pub armour: Option<i32>,
    /// A body of their own, in place of the species'.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub locations: Table<Location>,
    pub enc: Option<Quantity>,
    pub damage_bonus: Option<Dice>,
    pub characteristics: Table<i32>,
    /// Final percentages.
    pub skills: Table<i32>,
    #[serde(default)]
    pub attributes: Table<i32>,
    /// Rows of `combat.traits`.
    #[serde(default)]
    pub traits: Vec<Name>,
    #[serde(default)]
    pub magic: crate::magic::Known,
    pub gear: Vec<Possession>,
    /// What they have left at home, where it weighs nothing and is of no use.
    #[serde(default)]
    pub stored: Vec<Possession>,
    #[serde(default)]
    pub savings: Purse,
    /// The row of `load.gaits` that they go at, as a mount.
    #[serde(default)]
    pub gait: Option<Name>,
    /// Whom they ride on a journey.
    pub mount: Option<Name>,
    pub tactics: Table<String>,
    pub notes: String,
}

/// A place on a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Name,
    Species,
    Npc,
    Age,
    Birthday,
    Wealth,
    Money,
    Savings,
    MaxHp,
    Toughness,
    Armour,
    Enc,
    DamageBonus,
    Mount,
    Notes,
    Characteristic(Name),
    Skill(Name),
    Gear(Name),
    Tactic(Name),
    Attribute(Name),
    LocationHp(Name),
    LocationArmour(Name),
    Traits,
    /// A row of one of the groups that the magic chapter keeps.
    Magic(&'static str, Name),
}

impl Field {
    /// The fields that hold one value, by key.
    pub const PLAIN: [(&str, Self); 16] = [
        ("name", Self::Name),
        ("species", Self::Species),
        ("npc", Self::Npc),
        ("age", Self::Age),
        ("birthday", Self::Birthday),
        ("wealth", Self::Wealth),
        ("money", Self::Money),
        ("savings", Self::Savings),
        ("max_hp", Self::MaxHp),
        ("toughness", Self::Toughness),
        ("armour", Self::Armour),
        ("enc", Self::Enc),
        ("damage_bonus", Self::DamageBonus),
        ("mount", Self::Mount),
        ("notes", Self::Notes),
        ("traits", Self::Traits),
    ];

    /// The keys that hold rows.
    pub const GROUPS: [&str; 8] =
        ["characteristics", "skills", "gear", "tactics", "attributes", "spells", "cults", "charms"];
}

/// Checks that text will do as the name of someone or something.
pub fn label(text: &str) -> Result<Name> {
    let text = text.trim();
    ensure!(text.chars().any(char::is_alphanumeric), "a name needs at least one letter or digit");
    ensure!(text.chars().count() <= LONGEST_NAME, "a name may have at most {LONGEST_NAME} characters");
    ensure!(!text.chars().any(char::is_control), "a name must be one line of plain text");
    Ok(Name::new(text))
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn character_name(text: &str) -> Result<Name> {
    let name = label(text)?;
    ensure!(!PARTY.iter().any(|word| name.is(word)), "\"{name}\" means the whole party; choose another name");
    Ok(name)
}

impl Sheet {
    pub fn new(name: &str, rules: &Rules) -> Result<Self> {
        Ok(Self {
            name: character_name(name)?,
            species: rules.characters.default_species.0,
            npc: false,
            age: None,
            birthday: None,
            wealth: None,
            purse: Purse::new(),
            hp: None,
            toughness: 0,
            armour: None,
            locations: Table::new(),
            enc: None,
            damage_bonus: None,
            characteristics: Table::new(),
            skills: Table::new(),
            attributes: Table::new(),
            traits: Vec::new(),
            magic: Default::default(),
            gear: Vec::new(),
            stored: Vec::new(),
            savings: Purse::new(),
            gait: None,
            mount: None,
            tactics: Table::new(),
            notes: String::new(),
        })
    }

    /// Finds the field at a key such as `age`, `STR`, `skills.Scimitar`, `armour.chest` or `gear.water`.
    /// `others` are further keys that the caller knows, to suggest for a slip.
    pub fn field(&self, key: &str, others: &[&str], rules: &Rules) -> Result<Field> {
        if let Some((group, row)) = key.split_once('.') {
            let location = || self.body(rules).find("location", row);
            return match group {
                _ if same(group, "max_hp") => location().map(Field::LocationHp),
                _ if same(group, "armour") => location().map(Field::LocationArmour),
                _ => self.row(group, row, rules),
            };
        }
        let characteristics = rules.characteristic_spellings().map(|(word, name)| (word, Field::Characteristic(name)));
        let skills = self.skills.names().chain(rules.characters.skills.names());
        let skills = skills.map(|name| (name.as_str(), Field::Skill(name)));
        let known: Vec<_> = Field::PLAIN.into_iter().chain(characteristics).chain(skills).collect();
        let words = || others.iter().copied().chain(known.iter().map(|(word, _)| *word)).collect::<Vec<_>>();
        let found = known.iter().find(|(word, _)| same(word, key));
        found.map(|(_, field)| *field).ok_or_else(|| unknown("value on a sheet", key, &words()))
    }

    /// Finds a row of one of [`Field::GROUPS`]. A skill that nobody lists is a new one.
    pub fn row(&self, group: &str, row: &str, rules: &Rules) -> Result<Field> {
        Ok(match find("part of a sheet", group, Field::GROUPS.map(|group| (group, group)))? {
            "characteristics" => Field::Characteristic(find("characteristic", row, rules.characteristic_spellings())?),
            "skills" => {
                Field::Skill(self.skills.spelt(row).or(rules.characters.skills.spelt(row)).unwrap_or(label(row)?))
            }
            "gear" => Field::Gear(rules.gear.find(row, &self.gear)?),
            "attributes" => Field::Attribute(rules.characters.attributes.find("attribute", row)?),
            "tactics" => Field::Tactic(rules.combat.tactic(row)?),
            group => Field::Magic(group, rules.magic.row(group, row)?),
        })
    }

    /// Writes a value as someone typed it. `none` rubs out one that may be left out.
    pub fn write(&mut self, field: Field, text: &str, rules: &Rules) -> Result<()> {
        let stated = Some(text.trim()).filter(|text| !text.eq_ignore_ascii_case("none"));
        let number = |least, most| stated.map(|text| whole(text, least..=most)).transpose();
        let score = |table: &mut Table<i32>, name| {
            match number(0, HIGHEST_SCORE)? {
                Some(score) => table.insert(name, score),
                None => table.remove(name),
            }
            Ok(())
        };
        match field {
            Field::Name => self.name = character_name(text)?,
            Field::Species => self.species = rules.characters.species.find("species", text)?,
            Field::Npc => self.npc = flag(text)?,
            Field::Age => self.age = number(0, HIGHEST_SCORE)?,
            Field::Birthday => self.birthday = stated.map(|text| rules.calendar.parse_day(text)).transpose()?,
            Field::Wealth => self.wealth = number(0, HIGHEST_SCORE)?,
            Field::Money => self.purse = rules.economy.purse(stated.unwrap_or("0"))?,
            Field::Savings => self.savings = rules.economy.purse(stated.unwrap_or("0"))?,
            Field::MaxHp => self.hp = number(1, HIGHEST_SCORE)?,
            Field::Toughness => self.toughness = number(0, HIGHEST_SCORE)?.unwrap_or(0),
            Field::Armour => self.armour = number(0, HIGHEST_SCORE)?,
            Field::LocationHp(name) => {
                let hp = number(1, HIGHEST_SCORE)?;
                self.change_location(name, rules, |old| Location { hp, ..old });
            }
            Field::LocationArmour(name) => {
                let armour = number(0, HIGHEST_SCORE)?;
                self.change_location(name, rules, |old| Location { armour, ..old });
            }
            Field::Enc => self.enc = stated.map(str::parse).transpose()?,
            // Stat blocks say "none" for a bonus of 0, so it takes another word to go back to the table.
            Field::DamageBonus if text.trim().eq_ignore_ascii_case("derived") => self.damage_bonus = None,
            Field::DamageBonus => self.damage_bonus = Some(text.parse().map_err(Fault::new)?),
            Field::Mount => self.mount = stated.map(character_name).transpose()?,
            Field::Notes => {
                ensure!(text.chars().count() <= LONGEST_NOTES, "notes may have at most {LONGEST_NOTES} characters");
                self.notes = stated.unwrap_or_default().to_owned();
            }
            Field::Characteristic(name) => score(&mut self.characteristics, name)?,
            Field::Attribute(name) => score(&mut self.attributes, name)?,
            Field::Traits => {
                let names = stated.into_iter().flat_map(|text| text.split(','));
                self.traits = names.map(|name| rules.combat.traits.find("trait", name)).collect::<Result<_>>()?;
            }
            Field::Magic(group, name) => self.magic.write(group, name, stated, rules)?,
            Field::Skill(name) => score(&mut self.skills, name)?,
            Field::Gear(name) => self.keep(name, number(0, MOST)?.unwrap_or(0) as u32),
            // Here "none" is a choice, of defence or of effects.
            Field::Tactic(name) if text.trim().eq_ignore_ascii_case("default") => self.tactics.remove(name),
            Field::Tactic(name) => self.tactics.insert(name, rules.tactic_choice(name, text.trim())?),
        }
        self.refuse_excess()
    }

    fn refuse_excess(&self) -> Result<()> {
        let rows = [
            self.skills.len(),
            self.gear.len(),
            self.magic.spells.len(),
            self.magic.cults.len(),
            self.magic.charms.len(),
        ];
        ensure!(
            rows.iter().all(|rows| *rows <= MOST_ROWS),
            "a sheet may have at most {MOST_ROWS} skills, kinds of thing, spells or charms"
        );
        Ok(())
    }

    /// How many of a thing they carry.
    pub fn count(&self, item: Name) -> u32 {
        self.gear.iter().find(|thing| thing.name == item).map_or(0, |thing| thing.count)
    }

    /// Leaves them with exactly `count` of a thing.
    pub fn keep(&mut self, item: Name, count: u32) {
        match self.gear.iter_mut().find(|thing| thing.name == item) {
            Some(thing) => thing.count = count,
            None => self.gear.push(Possession::new(item, count)),
        }
        self.gear.retain(|thing| thing.count > 0);
    }

    /// Adds to their gear, on the line that it has already if there is one.
    pub fn take(&mut self, new: Possession) -> Result<()> {
        let count = self.count(new.name).saturating_add(new.count);
        ensure!(count <= MOST as u32, "{count} {} is past the limit of {MOST}", new.name);
        match self.gear.iter().find(|old| old.name == new.name) {
            None => self.gear.push(new.clone()),
            Some(old) => {
                let alike =
                    Possession { count: old.count, packed: old.packed, place: old.place, ..new.clone() } == *old;
                ensure!(alike || !new.is_described(), "two different things are called \"{}\"; rename one", new.name);
            }
        }
        self.keep(new.name, count);
        self.refuse_excess()
    }

    /// Finds a skill on this sheet or in the pack.
    pub fn skill(&self, typed: &str, rules: &Rules) -> Result<Name> {
        let skills = self.skills.names().chain(rules.characters.skills.names());
        find("skill", typed, skills.map(|name| (name.as_str(), name)))
    }
}

pub(crate) fn flag(text: &str) -> Result<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err(fault!("\"{text}\" should be true or false")),
    }
}
