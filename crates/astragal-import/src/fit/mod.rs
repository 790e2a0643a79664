//! Makes sheets of a block under the rules in force. A printed number is final, and missing is not zero.

mod armour;
mod body;
mod damage;
mod lists;
mod species;
mod weapons;

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance};
use astragal_rules::amount::bounded;
use astragal_rules::name::{listed, same};
use astragal_rules::sheet::{Field, HIGHEST_SCORE};
use astragal_rules::wounds::Location;
use astragal_rules::{Blind, Condition, Figure, Name, Profile, Result, Routine, Rules, Setting, Sheet, ensure, fault};

pub(crate) use self::armour::{hindrance, protection};
use crate::block::{Block, Score};
use crate::pattern::pattern;

/// The most people on one line, and the most skills or weapons in one block.
const MOST_ROWS: usize = 500;

/// Skills that are one and the same in different games.
const TWINS: [&[&str]; 3] = [&["Dodge", "Evade"], &["Magic", "Folk Magic"], &["Unarmed", "Brawl", "Fist"]];

/// Which of the dice in a block are rolled; the others give their average.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rolled {
    None,
    /// Those that are printed without an average.
    Bare,
    All,
}

/// A sheet, with what the game master should know about how it was read.
#[derive(Clone, Debug)]
pub struct Newcomer {
    pub sheet: Sheet,
    pub remarks: Vec<String>,
}

/// Looks at someone who is fresh from their sheet.
pub(crate) fn look<T>(sheet: &Sheet, rules: &Rules, look: impl FnOnce(Figure) -> T) -> T {
    let (profile, routine) = (Profile::new(sheet.clone(), 0.into(), rules), Routine::new(rules.routine.wait));
    let setting = Setting { rules, profile: &profile, routine: &routine, sky: None, now: 0, blind: &Blind::default() };
    look(Figure { setting: &setting, condition: &Condition::default() })
}

struct Fitting<'a, C> {
    block: &'a Block,
    rules: &'a Rules,
    /// Which of the block's people this is, and how many it has.
    person: (usize, usize),
    rolled: Rolled,
    chance: &'a mut C,
    sheet: Sheet,
    notes: Vec<String>,
    /// What goes into the notes for want of a rule that reads it.
    unused: Vec<String>,
    unread: Vec<String>,
    remarks: Vec<String>,
}

impl Block {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many it stands for.
    pub fn people(&self) -> usize {
        let people = self.characteristics.iter().map(|(_, score)| score.each.len()).max().unwrap_or(0);
        // By themselves, two figures for hit points are what is left and the most.
        let by_hp = self.hp.as_ref().map(|hp| hp.each.len()).filter(|count| *count > 2 && people < 2);
        by_hp.unwrap_or(people).max(self.names.len()).max(1)
    }

    /// A sheet for each person in the block.
    pub fn sheets(&self, rules: &Rules, rolled: Rolled, chance: &mut impl Chance) -> Result<Vec<Newcomer>> {
        let people = self.people();
        let rows = people.max(self.skills.len()).max(self.weapons.len());
        ensure!(rows <= MOST_ROWS, "{:.40} has more than {MOST_ROWS} people, skills or weapons", self.name);
        let sheet = |person: usize| {
            let name = match self.names.get(person) {
                Some(name) => name.clone(),
                None if people > 1 => format!("{} {}", pattern!(r" #?1\b.*").replace(&self.name, ""), person + 1),
                None => self.name.clone(),
            };
            let sheet = Sheet::new(&name, rules).map_err(|fault| fault!("\"{name:.40}\": {fault}"))?;
            let fitting = Fitting {
                block: self,
                person: (person, people),
                chance: &mut *chance,
                sheet: Sheet { npc: true, ..sheet },
                notes: self.notes.clone(),
                unused: Vec::new(),
                unread: self.unread.clone(),
                remarks: self.doubts.iter().map(|doubt| format!("{doubt}.")).collect(),
                rules,
                rolled,
            };
            Ok(fitting.finish())
        };
        (0..people).map(sheet).collect()
    }
}

impl<C: Chance> Fitting<'_, C> {
    fn finish(mut self) -> Newcomer {
        self.species();
        self.characteristics();
        self.attributes();
        self.skills();
        self.body();
        self.weapons();
        self.twins();
        self.lists();
        self.unhinder();
        self.inheritance();
        // Printed skills allow for whatever they carry.
        self.sheet.enc = self.sheet.enc.or((!self.sheet.gear.is_empty()).then(Default::default));
        self.burden();
        self.compare();
        for (says, items) in [("No rule here reads", &self.unused), ("Not understood", &self.unread)] {
            if !items.is_empty() {
                let quoted: Vec<_> = items.iter().map(|item| format!("\"{}\"", brief(item))).collect();
                self.remarks.push(format!("{says}, and kept as a note: {}.", quoted.join(", ")));
            }
        }
        self.sheet.notes = [self.notes, self.unused, self.unread].concat().join("\n");
        Newcomer { sheet: self.sheet, remarks: self.remarks }
    }

    /// This person's number for a score. One that cannot be had is reported.
    fn number(&mut self, label: &str, score: &Score) -> Option<i32> {
        let (person, people) = self.person;
        let printed = match score.each[..] {
            [only] => Some(only),
            _ => score.each.get(person).copied().filter(|_| score.each.len() == people),
        };
        let number = match (&score.formula, self.rolled, printed) {
            (None, ..) | (_, Rolled::None | Rolled::Bare, Some(_)) => printed,
            (Some(formula), ..) => self.work_out(label, formula).map(|it| it.clamp(0, score.most.unwrap_or(i32::MAX))),
        };
        let number = number.filter(|number| number.unsigned_abs() <= HIGHEST_SCORE.unsigned_abs());
        if number.is_none() {
            let each: Vec<_> = score.each.iter().map(i32::to_string).collect();
            self.unread.push(format!("{label} {}", score.formula.clone().unwrap_or(each.join("/"))));
        }
        number
    }

    /// This person's dice, among those of all. Several that are not one for each are reported.
    fn dice(&mut self, label: &str, all: &[Dice]) -> Option<Dice> {
        let (person, people) = self.person;
        if all.len() > 1 && all.len() != people {
            self.unread.push(format!("{label} {}", all.iter().map(Dice::to_string).collect::<Vec<_>>().join("/")));
            return None;
        }
        all.get(person).or(all.first()).cloned()
    }

    fn work_out(&mut self, purpose: &str, formula: &str) -> Option<i32> {
        let given = |(word, name)| Some((word, Dice::constant((*self.sheet.characteristics.get(name)?).into())));
        let names: Vec<_> = self.rules.characteristic_spellings().filter_map(given).collect();
        let dice = Dice::parse_with(formula, &names).ok()?;
        Some(bounded(match self.rolled {
            Rolled::None => (dice.min() + dice.max() + 1) / 2,
            _ => self.chance.roll(Ask { who: self.sheet.name.as_str(), purpose: &purpose }, &dice),
        }))
    }

    fn characteristics(&mut self) {
        for (label, score) in &self.block.characteristics {
            let spelt = |typed| self.rules.characteristic_spellings().find(|(word, _)| same(word, typed));
            // A beast's instinct stands where its intelligence would.
            let name = spelt(label).or_else(|| spelt("INT").filter(|_| label == "INS")).map(|(_, name)| name);
            match (self.number(label, score), name.filter(|name| self.sheet.characteristics.get(*name).is_none())) {
                (Some(number), Some(name)) if number >= 0 => self.sheet.characteristics.insert(name, number),
                (Some(number), _) => self.unused.push(format!("{label} {number}")),
                (None, _) => {}
            }
        }
        let given = std::mem::take(&mut self.sheet.characteristics);
        let in_order = self.rules.characters.characteristics.names();
        self.sheet.characteristics = in_order.filter_map(|name| Some((name, *given.get(name)?))).collect();
        if given.len() >= 5 && given.rows().all(|score| *score >= 15 && score % 5 == 0) {
            self.remarks.push("The characteristics look like percentages, and are kept as printed.".to_owned());
        }
    }

    fn attributes(&mut self) {
        let (block, rules) = (self.block, self.rules);
        let most = |score: &Score| match score.each[..] {
            [left, most] if self.person.1 == 1 && left <= most => most.into(),
            _ => score.clone(),
        };
        // The average of a kind gives way when the one at hand is rolled.
        let is_rolled = self.rolled == Rolled::All && block.characteristics.iter().any(|it| it.1.formula.is_some());
        let hp = block.hp.as_ref().filter(|hp| !(hp.is_average && is_rolled)).map(most);
        let attributes: Vec<_> = block.attributes.iter().map(|(label, score)| (label, most(score))).collect();
        match hp.and_then(|hp| self.number("hit points", &hp)) {
            Some(none @ ..=0) => self.unread.push(format!("hit points {none}")),
            hp => self.sheet.hp = hp,
        }
        self.sheet.damage_bonus = self.dice("damage bonus", &block.bonus);
        for (label, score) in attributes {
            match (self.number(label, &score), rules.characters.attributes.spelt(label)) {
                (Some(number), Some(name)) => self.sheet.attributes.insert(name, number),
                (Some(number), None) => self.unused.push(format!("{label} {number}")),
                (None, _) => {}
            }
        }
        for (key, value) in &block.fields {
            if crate::write(&mut self.sheet, key, value, rules).is_err() {
                self.unread.push(format!("{key}: {value}"));
            }
        }
    }

    fn skills(&mut self) {
        for (name, score) in &self.block.skills {
            // Two figures for one person are an attack and a parry, which the weapon keeps.
            let first = score.each.first().filter(|_| self.person.1 == 1 && score.each.len() == 2);
            if let Some(percent) = first.copied().or_else(|| self.number(name, score)) {
                self.learn(name, percent);
            }
        }
    }

    /// Writes a skill down, and gives the name that it has on the sheet.
    fn learn(&mut self, typed: &str, percent: i32) -> Option<Name> {
        match self.sheet.row("skills", typed, self.rules) {
            Ok(Field::Skill(name)) if self.sheet.skills.get(name).is_none_or(|known| *known == percent) => {
                self.sheet.skills.insert(name, percent.clamp(0, HIGHEST_SCORE));
                Some(name)
            }
            _ => {
                self.unread.push(format!("{typed} {percent}%"));
                None
            }
        }
    }

    /// Gives the pack's name to a skill that it knows by another, so that a foe from one game dodges in the next.
    fn twins(&mut self) {
        let listed = &self.rules.characters.skills;
        for twins in TWINS {
            let own = twins.iter().find_map(|name| self.sheet.skills.spelt(name));
            let wanted = twins.iter().find_map(|name| listed.spelt(name));
            if let Some((own, wanted)) = own.zip(wanted).filter(|(_, it)| self.sheet.skills.get(*it).is_none()) {
                self.sheet.skills.insert(wanted, self.sheet.skills[own]);
            }
        }
    }

    /// Says where a printed load brings a skill below its printed figure.
    fn burden(&mut self) {
        let Some((_, enc)) = self.block.fields.iter().find(|(key, _)| key == "enc") else {
            return;
        };
        let lowered = look(&self.sheet, self.rules, |me| {
            let lowered = self.sheet.skills.names().filter(|name| me.skill(*name) < me.learnt(*name));
            listed(lowered.map(|name| format!("{name} to {}", me.skill(name))))
        });
        if !lowered.is_empty() {
            self.remarks.push(format!(
                "ENC {enc} brings {lowered}; if the printed skills allow for it already, end the line with enc=0."
            ));
        }
    }

    /// Says where the rules would derive another figure than the printed one.
    fn compare(&mut self) {
        let (sheet, rules) = (&self.sheet, self.rules);
        let needed = rules.characters.species[sheet.species].characteristics.len();
        if sheet.characteristics.len() + 1 < needed {
            return;
        }
        let figures = |me: Figure| {
            let hp = [("hit points".to_owned(), me.max_hp().to_string())].into_iter();
            let bonus = [("damage bonus".to_owned(), me.damage_bonus().to_string())];
            let attributes = sheet.attributes.names().map(|name| (name.to_string(), me.attribute(name).to_string()));
            let places = me.body().names().map(|name| (name.to_string(), me.location_max_hp(name).to_string()));
            hp.chain(bonus).chain(attributes).chain(places).collect::<Vec<_>>()
        };
        let mut bare = Sheet { hp: None, damage_bonus: None, attributes: Default::default(), ..sheet.clone() };
        let unstated = |(name, it): (Name, &Location)| (name, Location { hp: None, ..it.clone() });
        bare.locations = sheet.locations.iter().map(unstated).collect();
        let stated = 2 + sheet.attributes.len() + if self.block.places.is_empty() { 0 } else { sheet.locations.len() };
        let pairs = look(sheet, rules, figures).into_iter().zip(look(&bare, rules, figures)).take(stated);
        let differing = pairs.filter(|(printed, derived)| printed != derived);
        let words =
            listed(differing.map(|((name, printed), (_, derived))| format!("{name} {printed} (not {derived})")));
        if !words.is_empty() {
            self.remarks.push(format!("Kept as printed, where these rules derive another figure: {words}."));
        }
    }
}

fn brief(text: &str) -> String {
    if text.chars().count() > 70 { format!("{text:.60}...") } else { text.to_owned() }
}
