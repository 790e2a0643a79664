//! Beasts that are bought, and have sheets of their own.

use astragal_dice::chance::Seeded;
use astragal_rules::amount::bounded;
use astragal_rules::economy::{self, Dealing, Place, Price, Tags, Ware};
use astragal_rules::formula::ratio;
use astragal_rules::gear::Possession;
use astragal_rules::name::listed;
use astragal_rules::{Cue, Name, Result, Sheet, Status, creation, ensure};

use super::till::Cause;
use crate::action::Deal;
use crate::bazaar::offer::amount;
use crate::direct::Director;
use crate::world::Id;

/// The most beasts in one purchase.
const MOST_BEASTS: u32 = 1000;

impl Director<'_> {
    /// Has some beasts that are paid for join their buyer.
    pub(super) fn bring_beasts(
        &mut self,
        id: Id,
        (ware, species): (&Ware, Name),
        count: u32,
        deal: &Deal,
    ) -> Result<()> {
        ensure!(count <= MOST_BEASTS, "{count} beasts are past the limit of {MOST_BEASTS}");
        let (rules, economy) = (self.rules, &self.rules.economy);
        let (good, worth) = (ware.listing(economy), amount(deal.particulars.making.worth.as_ref(), economy)?);
        let mut kind = ware.good.unwrap_or(species).to_string();
        kind.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        let blank =
            Sheet { species, npc: self.sheet(id).npc, ..Sheet::new(deal.name.as_ref().unwrap_or(&kind), rules)? };
        let mut sheet = creation::foe(blank, None::<&mut Seeded>, rules).sheet;

        let paid = worth.or(amount(deal.price.as_ref(), economy)?).or(good.map(|good| economy.listed(good)));
        let hp = good.and_then(|good| good.hp.as_ref()).zip(paid).map(|(formula, paid)| {
            bounded(formula.exact(&[ratio(paid) / ratio(economy.value_of(economy.unit.0))], |_| 0).round())
        });
        sheet.hp = hp.map(|hp| hp.clamp(1, astragal_rules::sheet::HIGHEST_SCORE));

        let bought_as = Tags { worth: None, ..ware.tags }.on(ware.name(economy).as_str(), economy);
        let is_taken = deal.name.is_none() && self.world.spelt(&kind).is_some();
        for beast in self.admit(&vec![sheet; count as usize], count > 1 || is_taken)? {
            let account = &mut self.member(beast).account;
            (account.keeper, account.bought_as) = (Some(id), Some((bought_as, worth)));
            // Where the price says how stout it is, the dice have no say.
            let rolled = rules.characters.species[species].characteristics.iter().filter(|_| hp.is_none());
            for (characteristic, _) in rolled.filter(|(_, dice)| dice.as_constant().is_none()) {
                self.cue(beast, Cue::Trade(economy::Cue::Breed { characteristic, added: ware.each_die(economy) }));
            }
            if let Some(hp) = self.sheet(beast).hp {
                self.tell(format!("{} has {hp} hit points, by its price.", self.world.name(beast)));
            }
        }
        Ok(())
    }

    /// Whose a beast is, if it is anyone's in particular: its keeper's, or else its rider's.
    fn owner(&self, beast: Id) -> Option<Id> {
        let (members, name) = (&self.world.members, self.world.name(beast));
        let riders = members.iter().filter(|(_, it)| it.sheet.mount == Some(name)).map(|(id, _)| *id);
        let is_alive = |id: &Id| members.get(id).is_some_and(|it| it.status != Status::Dead);
        members[&beast].account.keeper.into_iter().chain(riders).find(is_alive)
    }

    /// The beasts on someone's side that may bear their things, with their own first.
    pub(in crate::direct) fn beasts_near(&self, id: Id) -> Vec<Id> {
        let is_near = |other: &Id| {
            *other != id && !self.world.is_person(*other, self.rules) && self.sheet(*other).npc == self.sheet(id).npc
        };
        let mut beasts: Vec<_> = self.world.on_stage().filter(is_near).collect();
        beasts.sort_by_cached_key(|beast| self.owner(*beast) != Some(id));
        beasts
    }

    /// The beast that has this name, or else the only one of someone's that is of this kind, if their gear has none.
    pub(in crate::direct) fn beast(&self, id: Id, typed: &str) -> Option<Id> {
        let named = self.world.spelt(typed).filter(|it| !self.world.is_person(*it, self.rules));
        let is_gear = self.owned(id, typed).is_ok_and(|thing| named.is_none() || thing.name.is(typed));
        let only = || <[Id; 1]>::try_from(self.beasts_called(id, typed)).ok().map(|[beast]| beast);
        named.or_else(only).filter(|_| !is_gear)
    }

    /// Someone's living beasts of a kind, or else the one with this name.
    pub(super) fn beasts_called(&self, id: Id, typed: &str) -> Vec<Id> {
        let Some(Ok(asked)) = Ware::read(typed, self.rules) else {
            return self.world.spelt(typed).filter(|it| !self.world.is_person(*it, self.rules)).into_iter().collect();
        };
        let is_theirs =
            |beast: &Id| self.owner(*beast).is_none_or(|owner| owner == id) && self.ensure_alive(*beast).is_ok();
        self.beasts_near(id).into_iter().filter(is_theirs).filter(|it| self.ware_of(*it).answers(&asked)).collect()
    }

    /// What a beast was bought as, or else the plain good of its species.
    fn ware_of(&self, beast: Id) -> Ware {
        let (rules, species) = (self.rules, self.sheet(beast).species);
        let (bought_as, worth) = self.world.members[&beast].account.bought_as.unzip();
        let of_species = || rules.economy.goods.names().find(|good| rules.species_for(*good) == Some(species));
        let mut ware = (bought_as.and_then(|name| Ware::read(name.as_str(), rules)?.ok()))
            .or_else(|| Some(Ware::of(of_species()?, rules)))
            .unwrap_or(Ware::unlisted(species, None));
        ware.tags.worth = worth.flatten();
        ware
    }

    fn ensure_theirs(&self, id: Id, beast: Id) -> Result<()> {
        let [who, name] = [id, beast].map(|id| self.world.name(id));
        ensure!(beast != id, "{name} cannot part with itself");
        let owner = self.world.name(self.owner(beast).unwrap_or(id));
        let npc = self.sheet(id).npc;
        ensure!(self.sheet(beast).npc == npc, "{name} is not on {who}'s side; `set {name} npc {npc}` takes it over");
        ensure!(owner == who, "{name} is {owner}'s; `give {owner} {name} --to {who}` hands it over");
        Ok(())
    }

    /// Takes a beast out of the campaign, with its keep paid up and its load left with its owner.
    pub(in crate::direct) fn let_go(&mut self, id: Id, beast: Id) -> Result<()> {
        self.ensure_theirs(id, beast)?;
        let Sheet { name, gear, purse, .. } = self.sheet(beast).clone();
        if !gear.is_empty() {
            self.tell(format!("{} takes {} off {name}.", self.world.name(id), listed(&gear)));
        }
        for thing in gear {
            let thing = self.part_with(beast, thing.name.as_str(), None)?;
            self.receive(id, Possession { place: None, ..thing })?;
        }
        if !purse.is_empty() {
            self.transfer((beast, id), self.cash(beast), None)?;
        }
        self.settle_accounts(&[(beast, id)])?;
        self.dismiss(&[beast]);
        Ok(())
    }

    pub(super) fn give_beast(&mut self, beast: Id, (from, to): (Id, Id)) -> Result<()> {
        self.ensure_theirs(from, beast)?;
        self.ensure_alive(to)?;
        let [who, name, other] = [from, beast, to].map(|id| self.world.name(id));
        ensure!(self.world.is_person(to, self.rules), "{other} cannot keep a beast; give {name} to a person");
        if self.sheet(from).mount == Some(name) {
            self.unseat(from);
        }
        let npc = self.sheet(to).npc;
        if npc {
            self.settle_accounts(&[(beast, from)])?;
        }
        (self.sheet_mut(beast).npc, self.member(beast).account.keeper) = (npc, Some(to));
        let is_laden = !self.sheet(beast).gear.is_empty() || self.cash(beast) > 0;
        self.tell(format!("{who} gives {name} to {other}{}.", if is_laden { ", with its load" } else { "" }));
        Ok(())
    }

    /// Parts with a beast; it in words, and its price.
    pub(super) fn sell_beast(&mut self, id: Id, beast: Id, deal: &Deal) -> Result<(String, Price)> {
        let (rules, name, ware) = (self.rules, self.world.name(beast), self.ware_of(beast));
        self.ensure_alive(beast)?;
        let (claimed, at) = (deal.particulars.making.apply(ware.clone(), &rules.economy)?, self.place_of(deal)?);
        let label = claimed.label(&rules.economy);
        ensure!(ware.answers(&claimed), "{name} is no {label}; it sells as what it is, unless --price overrules that");
        let listed = || deal.particulars.ware_price(&ware, (at, Dealing::Selling), rules);
        let price = self.agreed(name, deal.price.as_ref(), listed)?;
        self.let_go(id, beast)?;
        Ok((name.to_string(), price))
    }

    /// Turns so many of some beasts into money, or else as many as an amount takes.
    pub(super) fn barter_beasts(
        &mut self,
        id: Id,
        beasts: &[Id],
        count: Option<u32>,
        (mut owed, place): (i64, Place),
    ) -> Result<()> {
        let has = beasts.len();
        ensure!(count.is_none_or(|count| count as usize <= has), "{} has only {has} of those", self.world.name(id));
        for &beast in &beasts[..count.map_or(has, |count| count as usize)] {
            self.ensure_alive(beast)?;
            let worth = self.quote(&self.in_kind(&self.ware_of(beast), place)?, Dealing::Selling, place)?;
            self.credit(id, worth, place, Cause::new("sales", format_args!("{} in barter", self.world.name(beast))))?;
            self.let_go(id, beast)?;
            owed -= worth;
            if count.is_none() && owed <= 0 {
                break;
            }
        }
        Ok(())
    }
}
