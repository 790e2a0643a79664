//! Writing a finished build on a sheet, and telling how it came about.

use astragal_dice::Faces;

use super::calling::Sort;
use super::pools::stem;
use super::{Build, Choices, Rolls};
use crate::amount::bounded;
use crate::formula::ratio;
use crate::gear::{Item, Possession};
use crate::magic::Charm;
use crate::name::{counted, listed};
use crate::{Name, Result, Sheet, Table};

/// "STR 12, CON 9"
pub(super) fn figures(table: &Table<i32>) -> String {
    table.iter().map(|(name, figure)| format!("{name} {figure}")).collect::<Vec<_>>().join(", ")
}

impl Build<'_> {
    /// The gear that comes with a skill.
    pub(super) fn kit(&self, skill: Name) -> Vec<Name> {
        if let Some(kit) = self.rules.creation.kits.get(skill) {
            return kit.gear.iter().map(|item| item.0).collect();
        }
        let stem = stem(skill);
        let is_wielded = |(name, item): &(Name, &Item)| {
            let is_weapon = item.damage.is_some() && !item.fights.natural;
            is_weapon && item.skill.map_or_else(|| name.is(skill.as_str()), |it| it.0 == stem)
        };
        self.rules.gear.items.iter().find(is_wielded).map(|(name, _)| name).into_iter().collect()
    }

    pub(super) fn sheet(&mut self, name: Name, lots: &mut impl Faces) -> Result<Sheet> {
        let (rules, choices) = (self.rules, &self.choices);
        let mut sheet = Sheet::new(name.as_str(), rules)?;
        sheet.species = choices.species(rules).0;
        sheet.age = Some(self.age);
        sheet.characteristics = choices.characteristics.names().map(|name| (name, self.score(name))).collect();
        let rows = choices.points.rows().flat_map(Table::iter);
        let mut skills: Vec<_> = rows
            .filter(|(skill, points)| **points > 0 || self.is_professional(*skill))
            .map(|(skill, _)| skill)
            .collect();
        skills.sort_by_key(|skill| skill.as_str());
        skills.dedup();
        sheet.skills = skills.into_iter().map(|skill| (skill, self.skill(skill))).collect();
        self.equip(&mut sheet)?;
        self.write_magic(&mut sheet);
        self.write_nature(&mut sheet);
        sheet.notes = self.outline() + ".";
        self.fill_purse(&mut sheet, lots);
        self.choices.extras.iter().try_for_each(|(field, text)| sheet.write(*field, text, rules))?;
        Ok(sheet)
    }

    fn equip(&self, sheet: &mut Sheet) -> Result<()> {
        let (creation, backgrounds) = (&self.rules.creation, || self.backgrounds().map(|(.., background)| background));
        let mut skills: Vec<_> =
            sheet.skills.iter().map(|(skill, percent)| (-percent, skill.as_str(), skill)).collect();
        skills.sort_unstable();
        for name in skills.iter().filter_map(|(.., skill)| creation.kits.get(*skill)).flat_map(|kit| &kit.traits) {
            if !sheet.traits.contains(name) {
                sheet.traits.push(*name);
            }
        }
        self.choices.gear.iter().try_for_each(|thing| sheet.take(thing.clone()))?;
        if self.choices.gear.is_empty() {
            let issued = creation.gear.iter().chain(backgrounds().flat_map(|background| &background.gear));
            for item in skills.iter().flat_map(|(.., skill)| self.kit(*skill)).chain(issued.map(|item| item.0)) {
                // Later armour takes the place of earlier that is worn in the same way.
                let fit = |name| Some(self.rules.gear.item(name)).filter(|it| !it.adds).and_then(|it| it.fit);
                sheet.gear.retain(|old| old.name != item && (fit(item).is_none() || fit(old.name) != fit(item)));
                sheet.gear.push(Possession::new(item, 1));
            }
        }
        sheet.wealth = backgrounds().find_map(|background| background.wealth);
        Ok(())
    }

    fn fill_purse(&mut self, sheet: &mut Sheet, lots: &mut impl Faces) {
        let (creation, economy) = (&self.rules.creation, &self.rules.economy);
        let own = self.backgrounds().flat_map(|(.., background)| background.purse.iter());
        let coins: Vec<_> = economy.purse.iter().chain(creation.purse.iter()).chain(own).collect();
        // Another pack's economy may have been laid over this one's.
        for (coin, dice) in coins.into_iter().filter(|(coin, _)| economy.coins.get(*coin).is_some()) {
            sheet.purse.insert(coin, self.throw(coin.as_str(), dice, lots).max(0).into());
        }
    }

    fn write_magic(&self, sheet: &mut Sheet) {
        let (magic, calling) = (&self.rules.magic, self.calling());
        sheet.magic = self.known();
        for (ware, amount) in self.bought() {
            let base = match ware.sort {
                Sort::Craft(kind) => magic.kinds[kind].chance.as_ref(),
                Sort::Skill => calling.map(|calling| &calling.skills[ware.name].base),
                Sort::Companion if amount > 0 => {
                    sheet.magic.charms.insert(ware.name, Charm { holds: ware.name, points: amount, mind: self.lent() });
                    continue;
                }
                _ => continue,
            };
            sheet.skills.insert(ware.name, base.map_or(0, |base| self.figure(base)) + amount);
        }
        // What the calling could not buy is here only by a waiver, which makes a gift of a spell.
        for (spell, points) in self.choices.magic.iter().filter(|(name, _)| magic.spells.get(*name).is_some()) {
            let kind = magic.kind_of(spell);
            if let (Some(_), None) = (&kind.arts, sheet.skills.get(spell)) {
                sheet.skills.insert(spell, kind.chance.as_ref().map_or(0, |base| self.figure(base)) + points);
            }
            if kind.arts.is_some() || *points > 0 {
                sheet.magic.spells.insert(spell, if kind.arts.is_some() { 1 } else { *points });
            }
        }
        let rank = calling.and_then(|calling| calling.rank).filter(|rank| magic.ranks.get(*rank).is_some());
        if let Some((cult, rank)) = self.choices.cult.zip(rank.or(magic.ranks.names().next())) {
            sheet.magic.cults.insert(cult, rank);
        }
    }

    /// Passions, advantages, and what their level does for them.
    fn write_nature(&self, sheet: &mut Sheet) {
        let (rules, level) = (self.rules, self.choices.level(self.rules));
        if let (Some(passions), Some(kinds)) = (&rules.creation.passions, &rules.checks.passions) {
            for (at, (passion, object)) in self.choices.passions.iter().enumerate() {
                let bonus = passions.bonuses.get(at).or(passions.bonuses.last()).unwrap_or(&0);
                sheet.skills.insert(passion, self.figure(&kinds.bases[*object]) + bonus);
            }
        }
        let attribute = |sheet: &Sheet, name| {
            let stated = sheet.attributes.get(name).or(self.choices.species(rules).1.attributes.get(name));
            stated.copied().unwrap_or_else(|| self.figure(&rules.characters.attributes[name]))
        };
        for (name, times) in level.multiplies.iter() {
            sheet.attributes.insert(name, bounded(i64::from(attribute(sheet, name)) * i64::from(*times)));
        }
        let count = [ratio(level.advantages)];
        for advantage in self.choices.advantages.iter().map(|name| &rules.creation.advantages[*name]) {
            for (name, more) in advantage.attributes.iter() {
                sheet.attributes.insert(name, attribute(sheet, name) + more.given(&count));
            }
            for (skill, becomes) in advantage.skills.iter() {
                sheet.skills.insert(skill, becomes.given(&[ratio(self.skill(skill))]));
            }
            sheet.toughness += advantage.toughness.as_ref().map_or(0, |more| more.given(&count));
        }
    }

    /// "Nomadic Hunter, initiate"
    pub fn outline(&self) -> String {
        let backgrounds = self.rules.creation.backgrounds.names().filter_map(|it| self.choices.backgrounds.get(it));
        let backgrounds = backgrounds.map(|name| name.as_str()).collect::<Vec<_>>().join(" ");
        // A calling that comes with a skill goes without saying.
        let calling = self.choices.calling.filter(|_| self.calling().is_some_and(|it| it.skill.is_none()));
        let others = [self.choices.level, calling].into_iter().flatten();
        let others = others.chain(self.choices.advantages.iter().copied()).map(|name| name.to_string());
        Some(backgrounds).into_iter().filter(|it| !it.is_empty()).chain(others).collect::<Vec<_>>().join(", ")
    }

    /// What the log says, beginning with words to follow their name. `chosen` is what the lots began with.
    pub(super) fn account(&self, sheet: &Sheet, chosen: &Choices, rolls: &Rolls) -> Vec<String> {
        let choices = &self.choices;
        let mut lines = vec![format!("{}, aged {}. {}", self.outline(), self.age, figures(&sheet.characteristics))];
        let mut add =
            |heading: &str, text: String| lines.extend((!text.is_empty()).then(|| format!("  {heading}: {text}.")));
        let rolled = match rolls.discarded {
            0 => "Rolled".to_owned(),
            sets => format!("Rolled, after {} that the calling would not admit", counted(sets as i64, "set")),
        };
        add(&rolled, rolls.words());
        add("Lost to age", figures(&choices.decline));
        for (pool, spent) in choices.points.iter() {
            let (sum, own) = (spent.rows().sum::<i32>(), chosen.spent(pool).rows().sum::<i32>());
            let is_fixed = self.rules.creation.backgrounds.get(pool).is_some_and(|stage| stage.points.is_none());
            let by_lot =
                if own > 0 && own < sum && !is_fixed { format!(" ({} at random)", sum - own) } else { String::new() };
            let raised =
                spent.iter().filter(|(_, points)| **points > 0).map(|(skill, points)| format!("{skill} +{points}"));
            add(&format!("{sum} {pool} points{by_lot}"), raised.collect::<Vec<_>>().join(", "));
        }
        let magic = choices.magic.iter().map(|(name, amount)| match sheet.skills.get(name) {
            Some(percent) if self.rules.characters.skills.get(name).is_none() => format!("{name} {percent}%"),
            _ if sheet.characteristics.get(name).is_some() => format!("{name} +{amount}"),
            _ => format!("{name} {amount}"),
        });
        add(&format!("{} of magic", counted(self.magic_cost(), "point")), magic.collect::<Vec<_>>().join(", "));
        add(
            "Passions",
            figures(&choices.passions.names().filter_map(|it| Some((it, *sheet.skills.get(it)?))).collect()),
        );
        add("Gear", listed(sheet.gear.iter().map(|thing| thing.name)));
        for breach in self.breaches() {
            add(&format!("Waived {}", breach.rule), breach.says);
        }
        lines
    }
}
