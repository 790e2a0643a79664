//! Beasts that are bought, and have sheets of their own.

use astragal_dice::chance::Seeded;
use astragal_rules::amount::bounded;
use astragal_rules::economy::{self, Dealing, Price, Ware};
use astragal_rules::formula::ratio;
use astragal_rules::gear::Possession;
use astragal_rules::{Cue, Name, Result, Sheet, creation, ensure};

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

        let is_taken = deal.name.is_none() && self.world.spelt(&kind).is_some();
        for beast in self.admit(&vec![sheet; count as usize], count > 1 || is_taken)? {
            let account = &mut self.member(beast).account;
            (account.keeper, account.bought_as) = (Some(id), Some((ware.name(economy), worth)));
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

    /// Takes a beast out of the campaign, leaving its load with its seller; it in words, and its price.
    pub(super) fn sell_beast(&mut self, id: Id, beast: Id, deal: &Deal) -> Result<(String, Price)> {
        let (rules, name, species) = (self.rules, self.world.name(beast), self.sheet(beast).species);
        ensure!(beast != id, "{name} cannot sell itself");
        self.ensure_alive(beast)?;
        let (bought_as, worth) = self.world.members[&beast].account.bought_as.unzip();
        let of_species = || rules.economy.goods.names().find(|good| rules.species_for(*good) == Some(species));
        let ware = (bought_as.and_then(|name| Ware::read(name.as_str(), rules)?.ok()))
            .or_else(|| Some(Ware::of(of_species()?, rules)))
            .unwrap_or(Ware::unlisted(species, None));

        let mut particulars = deal.particulars.clone();
        let making = &mut particulars.making;
        making.worth = making.worth.take().or(worth.flatten().map(|worth| rules.economy.told(worth)));
        let (ware, at) = (making.apply(ware, &rules.economy)?, (self.place_of(deal)?, Dealing::Selling));
        let price = self.agreed(name, deal.price.as_ref(), || particulars.ware_price(&ware, None, at, rules))?;

        let Sheet { gear, purse, .. } = self.sheet(beast).clone();
        gear.into_iter().try_for_each(|thing| self.receive(id, Possession { place: None, ..thing }))?;
        if !purse.is_empty() {
            self.transfer((beast, id), self.cash(beast), None)?;
        }
        self.dismiss(&[beast]);
        Ok((name.to_string(), price))
    }
}
