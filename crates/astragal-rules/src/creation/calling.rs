//! The magic that a calling can buy.

use astragal_dice::Faces;

use super::Build;
use super::lots::Lots;

use crate::formula::ratio;
use crate::magic::Known;
use crate::name::find;
use crate::{Name, Result, Rules};

/// The lots raise a skill by so much at a time.
const HANDFUL: i32 = 5;
/// The lots start on something new once in so many purchases, and otherwise build on what they have.
const NOVELTY: u32 = 3;
/// The most purchases that the lots make.
const PURCHASES: usize = 1000;

/// Something that a calling can buy.
#[derive(Clone, Copy)]
pub struct Ware {
    pub name: Name,
    pub sort: Sort,
    /// What it costs to have at all, and then for each point.
    pub opening: i32,
    pub each: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// Of a kind of magic.
    Spell(Name),
    /// A spell that is a skill.
    Craft(Name),
    Skill,
    Characteristic,
    Companion,
}

/// Finds something that any calling can buy.
pub(super) fn ware(typed: &str, rules: &Rules) -> Result<Name> {
    let own = rules.creation.callings.rows().flat_map(|calling| {
        calling.skills.names().chain(calling.raises.names()).chain(calling.companion.as_ref().map(|it| it.name))
    });
    find("spell or other magic", typed, rules.magic.spells.names().chain(own).map(|name| (name.as_str(), name)))
}

impl Build<'_> {
    pub fn wares(&self) -> Vec<Ware> {
        let (Some(calling), magic) = (self.calling(), &self.rules.magic) else { return Vec::new() };
        let by_point = |name, sort, each| Ware { name, sort, opening: 0, each };
        let as_skill = |name, sort, opening| Ware { name, sort, opening, each: 1 };
        let spells = magic.spells.iter().filter_map(|(name, spell)| {
            let cost = calling.spells.get(spell.kind).filter(|_| spell.comes_in.is_none())?.cost;
            Some(match magic.kind_of(name).arts {
                Some(_) => as_skill(name, Sort::Craft(spell.kind), cost),
                None => by_point(name, Sort::Spell(spell.kind), cost),
            })
        });
        let companion = calling.companion.iter().filter(|it| magic.stores.get(it.name).is_some());
        spells
            .chain(calling.skills.iter().map(|(name, lore)| as_skill(name, Sort::Skill, lore.cost)))
            .chain(calling.raises.iter().map(|(name, raise)| by_point(name, Sort::Characteristic, raise.cost)))
            .chain(companion.map(|it| by_point(it.name, Sort::Companion, it.cost)))
            .collect()
    }

    /// What they have bought, and how much of each.
    pub(super) fn bought(&self) -> Vec<(Ware, i32)> {
        let wares = self.wares();
        let find = |(name, amount): (Name, &i32)| Some((*wares.iter().find(|ware| ware.name == name)?, *amount));
        self.choices.magic.iter().filter_map(find).collect()
    }

    pub fn magic_cost(&self) -> i32 {
        self.bought().into_iter().map(|(ware, amount)| ware.opening + ware.each * amount).sum()
    }

    /// The least and the most points that may go on magic.
    pub fn magic_budget(&self) -> (i32, i32) {
        self.calling().map_or((0, 0), |calling| (calling.least, calling.most.given(&[ratio(self.age)]).max(0)))
    }

    /// Their spells, as a sheet keeps them.
    pub(super) fn known(&self) -> Known {
        let spells = self.bought().into_iter().filter_map(|(ware, amount)| match ware.sort {
            Sort::Spell(_) if amount > 0 => Some((ware.name, amount)),
            Sort::Craft(_) => Some((ware.name, 1)),
            _ => None,
        });
        Known { spells: spells.collect(), ..Known::default() }
    }

    /// The room for spells that a companion lends.
    pub(super) fn lent(&self) -> i32 {
        self.calling().and_then(|calling| calling.companion.as_ref()).and(self.choices.companion).unwrap_or(0)
    }

    /// What their spells take up of their mind, and the room that there is, where there is a limit.
    pub fn mind(&self) -> Option<(i32, i32)> {
        let magic = &self.rules.magic;
        magic.mind.map(|mind| (self.known().filled(magic), self.score(mind.0) + self.lent()))
    }

    /// Whether anyone will teach them a spell.
    pub fn is_taught(&self, spell: Name) -> bool {
        let magic = &self.rules.magic;
        let is_bound = self.calling().is_some_and(|calling| calling.rank.is_some()) && !magic.cults.is_empty();
        let needs_cult = is_bound || (magic.kind_of(spell).sacrifice.is_some() && !magic.cults.is_empty());
        !needs_cult || self.choices.cult.is_some_and(|cult| magic.cults[cult].teaches(spell))
    }

    /// Spends on magic what the calling demands; and all that it allows, if none was chosen.
    pub(super) fn buy_magic(&mut self, lots: &mut impl Faces) {
        let Some(calling) = self.calling() else { return };
        if calling.rank.is_some() && self.choices.cult.is_none() {
            self.choices.cult = lots.one(self.rules.magic.cults.names());
        }
        if let (Some(companion), None) = (&calling.companion, self.choices.companion) {
            self.choices.companion = Some(self.throw(companion.name.as_str(), &companion.mind, lots).max(1));
        }
        let (least, most) = self.magic_budget();
        let pool = self.free_pool();
        let unspent = pool.points.unwrap_or(0) - self.choices.spent(pool.name).rows().sum::<i32>();
        let purse = if calling.apart { most } else { most.min(unspent + self.magic_cost()) };
        let aim = match (self.choices.magic.is_empty(), calling.rolled) {
            (false, _) => least,
            (true, true) => least - 1 + lots.face((most - least + 1).max(1) as u32) as i32,
            (true, false) => most,
        };

        let (wares, chosen) = (self.wares(), self.choices.magic.clone());
        for _ in 0..PURCHASES {
            let owed = self.owed().into_iter().next();
            let left = if owed.is_some() { purse } else { purse.min(aim) } - self.magic_cost();
            let room = self.mind().map_or(i32::MAX, |(filled, room)| room - filled);
            let wanted = wares.iter().filter(|ware| owed.is_none_or(|(sort, _)| ware.sort == sort));
            let mut offers: Vec<_> = wanted.filter_map(|ware| Some((*ware, self.offer(*ware, left, room)?))).collect();
            // What was chosen is left as it is, while there is anything else to buy.
            let is_open = |(ware, _): &(Ware, i32)| chosen.get(ware.name).is_none();
            if offers.iter().any(is_open) {
                offers.retain(is_open);
            }
            let mut sorts: Vec<_> = offers.iter().map(|(ware, _)| ware.sort).collect();
            sorts.dedup();
            // The spells come first, since they are the point of it.
            let Some(sort) = lots.one(sorts.iter().chain(sorts.first()).copied()) else { break };
            offers.retain(|(ware, _)| ware.sort == sort);
            let held = offers.iter().filter(|(ware, _)| self.choices.magic.get(ware.name).is_some());
            let held = if lots.one_in(NOVELTY) { None } else { lots.one(held) };
            if let Some((ware, amount)) = held.or_else(|| lots.one(&offers)) {
                self.choices.magic.insert(ware.name, *amount);
            }
        }
    }

    /// The sorts of which they have less than their calling demands, with that least.
    pub(super) fn owed(&self) -> Vec<(Sort, i32)> {
        let (Some(calling), bought) = (self.calling(), self.bought()) else { return Vec::new() };
        let spells = calling.spells.iter().map(|(kind, price)| (Sort::Spell(kind), price.least));
        let demands = spells.chain(calling.companion.iter().map(|it| (Sort::Companion, it.least)));
        let has = |sort| bought.iter().filter(|(ware, _)| ware.sort == sort).map(|(_, amount)| amount).sum::<i32>();
        demands.filter(|(sort, least)| has(*sort) < *least).collect()
    }

    /// How much of a ware they would have after one more purchase, if the points `left` and their mind's `room` allow.
    fn offer(&self, ware: Ware, left: i32, room: i32) -> Option<i32> {
        let (calling, magic) = (self.calling()?, &self.rules.magic);
        let held = self.choices.magic.get(ware.name).copied();
        let (had, opening) = held.map_or((0, ware.opening), |had| (had, 0));
        let as_skill = if held.is_some() { HANDFUL.min(left).max(1) } else { 0 };
        let (more, allowed) = match ware.sort {
            Sort::Spell(kind) => {
                let fixed = magic.spells[ware.name].points;
                let grows = fixed.is_none() || magic.kinds[kind].used_up;
                let is_modest = calling.spells[kind].usual.is_none_or(|most| had + fixed.unwrap_or(1) <= most);
                (fixed.unwrap_or(1), had == 0 || (grows && is_modest))
            }
            Sort::Craft(_) | Sort::Skill => (as_skill, true),
            Sort::Characteristic => (1, self.score(ware.name) < calling.raises[ware.name].up_to),
            Sort::Companion => (1, true),
        };
        let can_learn = || {
            let fills = |points| if points > 0 { magic.kind_of(ware.name).fills.given(&[ratio(points)]) } else { 0 };
            let grown = match ware.sort {
                Sort::Spell(_) => fills(had + more) - fills(had),
                Sort::Craft(_) => fills(held.is_none().into()),
                _ => return true,
            };
            self.is_taught(ware.name) && grown <= room.max(0)
        };
        (allowed && opening + more * ware.each <= left && can_learn()).then_some(had + more)
    }
}
