//! The species that a block is taken for, and what that gives beyond what is printed.

use astragal_dice::chance::Chance;
use astragal_rules::Name;
use astragal_rules::name::listed;

use super::armour::sites;
use super::{Fitting, look};

impl<C: Chance> Fitting<'_, C> {
    pub(super) fn species(&mut self) {
        let (rules, block) = (self.rules, self.block);
        let all = &rules.characters.species;
        let is_bodiless =
            |name: &Name| all[*name].traits.iter().any(|it| rules.combat.traits.get(*it).is_some_and(|it| it.bodiless));
        let stated = block.fields.iter().find(|(key, _)| key == "species").and_then(|(_, name)| all.spelt(name));
        let named =
            block.name.split(['(', '/', ',']).next().map(|name| name.trim_end_matches(|c: char| !c.is_alphabetic()));
        let named = named.and_then(|name| all.spelt(name)).filter(|name| !is_bodiless(name));
        let bodiless = all.names().find(is_bodiless).filter(|_| block.bodiless);
        let beast = all.spelt("creature").filter(|_| self.is_beast());
        self.sheet.species = stated.or(bodiless).or(named).or(beast).unwrap_or(self.sheet.species);
    }

    /// Says what comes of a species that was only inferred.
    pub(super) fn inheritance(&mut self) {
        let (sheet, rules, block) = (&self.sheet, self.rules, self.block);
        let usual = rules.characters.default_species.0;
        if sheet.species == usual || block.bodiless || block.fields.iter().any(|(_, it)| sheet.species.is(it)) {
            return;
        }
        let species = &rules.characters.species[sheet.species];
        let mut bare = sheet.clone();
        bare.armour = bare.armour.or(Some(0));
        let hides =
            |sheet| look(sheet, rules, |me| sites(me).into_iter().map(|it| me.natural_armour(it)).collect::<Vec<_>>());
        let hide = hides(sheet).into_iter().zip(hides(&bare)).map(|(with, without)| with - without).max();
        let hide = hide.filter(|points| *points > 0).map(|points| format!("armour {points}"));
        let is_unprinted = |name: &&Name| !block.lists.iter().flat_map(|it| &it.2).any(|item| name.is(item));
        let traits = species.traits.iter().filter(is_unprinted).map(Name::to_string);
        let has_own = sheet.gear.iter().any(|it| it.fights.natural == Some(true));
        let is_new = |name: &Name| !has_own && !rules.characters.species[usual].weapons.iter().any(|it| it.0 == *name);
        let weapons = species.weapons.iter().map(|it| it.0).filter(is_new).map(|it| it.to_string());
        let attributes = species.attributes.iter().filter(|(name, _)| sheet.attributes.get(*name).is_none());
        let attributes = attributes.map(|(name, value)| format!("{name} {value}"));
        let gains = listed(hide.into_iter().chain(traits).chain(weapons).chain(attributes));
        if !gains.is_empty() {
            self.remarks.push(format!(
                "Taken for the rules' {}, which adds what is not printed: {gains}. To overrule that, end the line with \
                 armour=N or species=NAME.",
                sheet.species
            ));
        }
    }
}
