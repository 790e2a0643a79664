//! One of a species, ready to be met.

use astragal_dice::chance::{Ask, Chance};

use super::Created;
use super::outfit::figures;
use crate::amount::bounded;
use crate::formula::Formula;
use crate::gear::Possession;
use crate::{Name, Rules, Sheet};

/// Fills in a sheet from its species: the characteristics that it lacks, rolled or with no `chance` the average; the
/// skills, which move with those; and the spells and gear, if it has none.
pub fn foe(mut sheet: Sheet, mut chance: Option<&mut impl Chance>, rules: &Rules) -> Created {
    let (characters, species) = (&rules.characters, &rules.characters.species[sheet.species]);
    let mut score = |name: Name| {
        let roll = |dice| match &mut chance {
            Some(chance) => bounded(chance.roll(Ask { who: sheet.name.as_str(), purpose: &name }, dice)).max(0),
            None => species.average(name),
        };
        Some((name, sheet.characteristics.get(name).copied().or_else(|| species.characteristics.get(name).map(roll))?))
    };
    sheet.characteristics = characters.characteristics.names().filter_map(&mut score).collect();

    let name_at = |position| characters.characteristics.nth(position).0;
    let moved = |formula: &Formula| {
        let own = formula.exact(&[], |at| sheet.characteristics.get(name_at(at)).copied().unwrap_or(0));
        bounded(own.round()) - bounded(formula.exact(&[], |at| species.average(name_at(at))).round())
    };
    let skill = |(skill, usual): (Name, &i32)| {
        let row = characters.skills.get(skill);
        let category = row.and_then(|row| row.category).map(|category| &characters.categories[category.0]);
        (skill, (usual + row.map(|row| &row.base).into_iter().chain(category).map(moved).sum::<i32>()).max(0))
    };
    let skills: Vec<_> =
        species.skills.iter().filter(|(name, _)| sheet.skills.get(*name).is_none()).map(skill).collect();
    for (name, percent) in skills {
        sheet.skills.insert(name, percent);
    }
    if sheet.magic.spells.is_empty() {
        let listed = species.spells.iter().filter_map(|spell| rules.magic.spells.spelt(spell.as_str()));
        sheet.magic.spells = listed.map(|spell| (spell, rules.magic.usual_points(spell, 1))).collect();
    }
    if sheet.gear.is_empty() {
        sheet.gear = species.gear.iter().map(|item| Possession::new(item.0, 1)).collect();
    }
    Created { account: vec![figures(&sheet.characteristics)], sheet, rolls: Vec::new() }
}
