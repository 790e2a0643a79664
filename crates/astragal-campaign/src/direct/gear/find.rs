//! Finding the thing that some words mean, wherever it is.

use astragal_rules::economy::Ware;
use astragal_rules::gear::Possession;
use astragal_rules::name::either;
use astragal_rules::{Result, fault};

use super::shift::Holder;
use crate::action::Making;
use crate::direct::Director;
use crate::world::Id;

impl Director<'_> {
    /// The ware that `typed` spells, where that is no item's name, and no beast but one that passes for money.
    pub(super) fn ware(&self, typed: &str) -> Option<Result<Ware>> {
        let (rules, economy) = (self.rules, &self.rules.economy);
        let is_money = |good| economy.regions.rows().any(|region| region.barter.iter().any(|it| it.0 == good));
        let is_beast = |ware: &Ware| ware.good.is_some_and(|good| rules.species_for(good).is_some() && !is_money(good));
        let ware = Ware::read(typed, rules).filter(|_| rules.gear.spelt(typed).is_none())?;
        Some(ware.and_then(|ware| Making::default().apply(ware, economy))).filter(|it| !it.as_ref().is_ok_and(is_beast))
    }

    /// Finds something among what someone has. A refusal says where else they have it.
    pub(in crate::direct) fn owned(&self, id: Id, typed: &str) -> Result<&Possession> {
        let (sheet, who) = (self.sheet(id), self.world.name(id));
        self.among(&format!("item of {who}'s"), typed, &sheet.gear).map_err(|why| {
            let is_there = |holder: &Holder| why.message.starts_with("no item") && self.has(*holder, typed);
            let Some(holder) = self.stores_of(id).into_iter().find(is_there) else { return why };
            fault!("{who}'s {typed} is {}; `fetch {who} {typed}` brings it", self.whereabouts_of(holder))
        })
    }

    /// What a count of something of someone's comes to on their sheet.
    pub(in crate::direct) fn count_of(&self, id: Id, typed: &str, count: Option<u32>) -> Result<Option<u32>> {
        let kind = self.owned(id, typed)?.kind();
        Ok(count.map(|count| self.rules.gear.meant(kind, count)))
    }

    /// Finds one of some things by its name, or by as much of what it is as tells it from the others.
    pub(super) fn among<'t>(&self, kind: &str, typed: &str, things: &'t [Possession]) -> Result<&'t Possession> {
        self.rules.gear.among(kind, typed, things).or_else(|fault| {
            let Some(Ok(asked)) = Ware::read(typed, self.rules) else { return Err(fault) };
            let such: Vec<_> = things.iter().filter(|it| Ware::of_thing(it, self.rules).answers(&asked)).collect();
            let label = asked.label(&self.rules.economy);
            match (such.iter().find(|thing| thing.name == label), &such[..]) {
                (Some(thing), _) | (_, [thing]) => Ok(*thing),
                (_, []) => Err(fault),
                _ => Err(fault!("\"{typed}\" could be {}; type more of it", either(such.iter().map(|it| it.name)))),
            }
        })
    }
}
