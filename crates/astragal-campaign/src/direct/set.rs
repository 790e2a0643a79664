//! Overruling any value on a sheet.

use astragal_rules::amount::{MOST, whole};
use astragal_rules::name::{find, same, slip_for};
use astragal_rules::overrule::Overrule;
use astragal_rules::sheet::Field;
use astragal_rules::{Cue, Name, Result, Status, ensure, fault};

use super::Director;
use crate::action::Set;
use crate::world::Id;

/// The keys that stand for someone's condition, and not for what is written on their sheet.
pub const CONDITION_KEYS: [&str; 4] = ["hp", "fatigue", "status", "locations"];

impl Director<'_> {
    pub(super) fn set(&mut self, set: &mut Set) -> Result<()> {
        set.value = std::iter::once(set.value.clone()).chain(set.more.drain(..)).collect::<Vec<_>>().join(" ");
        let (key, value) = (set.key.trim(), set.value.trim());
        for id in self.all(&mut set.who)? {
            self.tell(format!("{}: {key} is set to {value}.", self.world.name(id)));
            match self.overruling(id, key, value)? {
                Some(overrule) => self.cue(id, Cue::Overrule(overrule)),
                None => self.write(id, self.field(id, key, set.new)?, value)?,
            }
        }
        Ok(())
    }

    /// What a key of [`CONDITION_KEYS`] asks for; `None` for any other key.
    fn overruling(&mut self, id: Id, key: &str, value: &str) -> Result<Option<Overrule>> {
        let (head, rest) = key.split_once('.').unwrap_or((key, ""));
        let points = || whole(value, -MOST..=MOST);
        Ok(Some(match CONDITION_KEYS.into_iter().find(|known| same(known, head)) {
            Some("hp") => Overrule::Hp(points()?),
            Some("status") => Overrule::Status(find("status", value, Status::ALL.map(|it| (it.word(), it)))?),
            Some("fatigue") => {
                let levels = self.rules.fatigue.levels.names().enumerate();
                Overrule::Fatigue(find(
                    "fatigue class",
                    value,
                    levels.map(|(position, name)| (name.as_str(), position)),
                )?)
            }
            Some(_) => {
                let location = self.profile(id).locations(self.rules).find("location", rest.trim_end_matches(".hp"))?;
                match value.to_lowercase().as_str() {
                    "severed" => Overrule::Severed(location, true),
                    "whole" => Overrule::Severed(location, false),
                    _ => Overrule::LocationHp(location, points()?),
                }
            }
            None => return Ok(None),
        }))
    }

    /// A skill is a new one only if it is like none that is known, or the game master says that it is.
    fn field(&self, id: Id, key: &str, new: bool) -> Result<Field> {
        let (sheet, listed) = (self.sheet(id), &self.rules.characters.skills);
        let field = sheet.field(key, &CONDITION_KEYS, self.rules)?;
        let (Field::Skill(typed), false) = (field, new) else { return Ok(field) };
        let known: Vec<_> = sheet.skills.names().chain(listed.names()).map(Name::as_str).collect();
        match sheet.skill(typed.as_str(), self.rules) {
            Ok(skill) => Ok(Field::Skill(skill)),
            Err(fault) if slip_for(typed.as_str(), &known).is_some() => {
                Err(fault!("{fault} (--new adds it as typed.)"))
            }
            Err(_) => Ok(field),
        }
    }

    fn write(&mut self, id: Id, field: Field, value: &str) -> Result<()> {
        let old = self.sheet(id).clone();
        let mut new = old.clone();
        new.write(field, value, self.rules)?;
        let overrule = match field {
            // A 0 on a sheet is for something that never had any.
            Field::Characteristic(score) if new.characteristics.get(score) == Some(&0) => {
                new = old.clone();
                Overrule::Ruin(score)
            }
            Field::Characteristic(score) | Field::Skill(score) => Overrule::Score(score),
            Field::Age => Overrule::Age(new.age.take()),
            _ => Overrule::Sheet,
        };
        match (field, new.mount) {
            (Field::Mount, Some(mount)) => return self.seat(id, self.world.find(mount.as_str())?),
            (Field::Name, _) => {
                let is_free = self.world.spelt(new.name.as_str()).is_none_or(|other| other == id);
                ensure!(is_free, "{} is here already; choose another name", new.name);
                self.remount(old.name, Some(new.name));
            }
            _ => {}
        }
        match field {
            Field::Gear(_) => self.change_gear(id, |sheet| *sheet = new),
            _ => *self.sheet_mut(id) = new,
        }
        self.cue(id, Cue::Overrule(overrule));
        self.heed_birthday(id);
        Ok(())
    }
}
