//! A sheet that leaves its campaign, or comes from another.

use crate::condition::Mark;
use crate::{Condition, Figure, Name, Result, Rules, Sheet, Table, fault};

impl Figure<'_> {
    /// Their sheet written out afresh, with their age and what they have gained and lost for good, and no wounds.
    pub fn fair_copy(self) -> Sheet {
        let mut condition = Condition { marks: self.condition.marks.clone(), ..Condition::default() };
        condition.marks.retain(|(mark, _)| matches!(mark, Mark::Lost(_) | Mark::Gained(_)));
        let (me, mut sheet) = (Figure { condition: &condition, ..self }, self.profile.sheet.clone());
        for (name, written) in self.rules.characters.characteristics.names().zip(&self.profile.characteristics) {
            if me.score(name) != *written {
                sheet.characteristics.insert(name, me.score(name));
            }
        }
        Sheet {
            age: self.condition.age,
            hp: sheet.hp.map(|_| me.max_hp()),
            skills: me.known_skills().map(|skill| (skill, me.learnt(skill))).collect(),
            attributes: sheet.attributes.names().map(|name| (name, me.attribute(name))).collect(),
            ..sheet
        }
    }
}

impl Sheet {
    /// Makes sure that the rules have everything that a sheet from elsewhere names.
    pub fn check(&self, rules: &Rules) -> Result<()> {
        fn among<T>(table: &Table<T>, kind: &str, names: impl IntoIterator<Item = Name>) -> Result<()> {
            let stray = names.into_iter().find(|name| table.get(*name).is_none());
            stray.map_or(Ok(()), |name| Err(fault!("the rules have no {kind} \"{name}\"")))
        }

        among(&rules.characters.species, "species", [self.species])?;
        among(&rules.characters.attributes, "attribute", self.attributes.names())?;
        among(&rules.economy.coins, "coin", self.purse.names().chain(self.savings.names()))?;
        among(&rules.magic.spells, "spell", self.magic.spells.names())?;
        among(&rules.magic.ranks, "rank", self.magic.cults.rows().copied())?;
        rules.wounds.flaw_in(self.body(rules)).map_or(Ok(()), |flaw| Err(fault!("the body {flaw}")))
    }
}
