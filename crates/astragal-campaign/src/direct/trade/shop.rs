//! Buying, selling and bartering.

use astragal_rules::economy::{Dealing, Place, Price, Ware};
use astragal_rules::formula::ratio;
use astragal_rules::gear::Possession;
use astragal_rules::sheet::label;
use astragal_rules::{Name, Result, Status, ensure, fault};

use super::till::Cause;
use crate::action::Deal;
use crate::bazaar::books::Order;
use crate::bazaar::offer::{Offer, amount, refuse};
use crate::bazaar::{Stall, for_all, restocks};
use crate::direct::{Director, phrase};
use crate::world::Id;

impl Director<'_> {
    /// Someone who can strike a bargain.
    pub(super) fn ensure_alive(&self, id: Id) -> Result<()> {
        ensure!(self.world.members[&id].status != Status::Dead, "{} is dead", self.world.name(id));
        Ok(())
    }

    pub(super) fn place_of(&self, deal: &Deal) -> Result<Place> {
        deal.particulars.place(self.world.books.place, &self.rules.economy)
    }

    /// The game master's price if there is one, and else the list's.
    pub(super) fn agreed(
        &self,
        what: Name,
        typed: Option<&String>,
        listed: impl FnOnce() -> Result<Price>,
    ) -> Result<Price> {
        let economy = &self.rules.economy;
        amount(typed, economy)?.map_or_else(listed, |each| Ok(Price::new(what, ratio(each), economy)))
    }

    /// Rounds a price, and shows its working if it has any.
    pub(super) fn quote(&mut self, price: &Price, dealing: Dealing, place: Place) -> Result<i64> {
        let (amount, working) = price.settle(dealing, place, &self.rules.economy)?;
        if working.contains(" = ") {
            self.tell(format!("{working}."));
        }
        Ok(amount)
    }

    /// The size that armour is fitted to.
    pub(super) fn size(&mut self, id: Id) -> Option<i32> {
        let characteristics = &self.rules.characters.characteristics;
        let position =
            characteristics.position(characteristics.spelt(self.rules.economy.sizing.as_ref()?.by.as_str())?)?;
        Some(self.profile(id).characteristics[position])
    }

    pub(super) fn buy(&mut self, deal: &mut Deal) -> Result<()> {
        let (ids, typed) = (self.all(&mut deal.who)?, phrase(&mut deal.what).clone());
        let (count, typed) = Possession::counted(&typed)?;
        let count = count.unwrap_or(1);
        ensure!(count > 0, "buy at least one");
        let offer = match deal.enc {
            Some(_) => Offer::Ware(Ware::unlisted(label(typed)?, None)),
            None => Offer::find(typed, self.rules)
                .map_err(|why| fault!("{why} (For a thing of your own, give --price and --enc.)"))?,
        };
        for id in ids {
            self.ensure_alive(id)?;
            match &offer {
                Offer::Ware(ware) => self.buy_ware(id, ware.clone(), count, deal)?,
                Offer::Service(name) => self.buy_service(id, *name, count, deal)?,
                Offer::Lodging(name) => {
                    return Err(fault!("{name} is paid for by upkeep: `live WHO --lodging \"{name}\"`"));
                }
                Offer::Lifestyle(name) => return Err(fault!("{name} is a lifestyle: `live WHO {name}`")),
            }
        }
        Ok(())
    }

    /// Refuses what the market hasn't got, or this buyer may not have.
    fn ensure_on_offer(&self, id: Id, ware: &Ware, place: Place) -> Result<()> {
        let (economy, member, name) = (&self.rules.economy, &self.world.members[&id], ware.name(&self.rules.economy));
        if let Some(needs) = ware.listing(economy).and_then(|good| good.needs) {
            let is_activity = self.rules.routine.standing.get(needs).is_some();
            let has = member.standing.is_some_and(|it| it.activity == needs)
                || member.sheet.gear.iter().chain(&member.sheet.stored).any(|thing| thing.name == needs);
            let (who, cure) = (member.sheet.name, if is_activity { "assign" } else { "buy" });
            ensure!(has, "{name} needs {needs}: `{cure} {who} {needs}` first, or waive that with --anyway");
        }
        let stall = Stall::of(ware, self.world, self.rules);
        let why = match stall.roll {
            _ if stall.available || place != self.world.books.place => return Ok(()),
            Some(roll) => {
                format!("before {} ({:02} against {}%)", restocks(self.world, self.rules), roll % 100, stall.chance)
            }
            None => "so `arrive` somewhere larger".to_owned(),
        };
        Err(fault!("there is no {name} to be had in {place}, {why}; --anyway overrules that"))
    }

    fn buy_ware(&mut self, id: Id, ware: Ware, count: u32, deal: &Deal) -> Result<()> {
        let (rules, place, size) = (self.rules, self.place_of(deal)?, self.size(id));
        let ware = deal.particulars.making.apply(ware, &rules.economy)?;
        let (name, good) = (ware.name(&rules.economy), ware.listing(&rules.economy));
        let species = ware.good.and_then(|good| rules.species_for(good));
        let idle = [("--spell", deal.spell.is_some()), ("--name", deal.name.is_some() && species.is_none())];
        refuse(format_args!("the {name}"), idle.into_iter().chain(deal.particulars.service_flags()))?;
        if !deal.anyway {
            self.ensure_on_offer(id, &ware, place)?;
        }
        let listed = || deal.particulars.ware_price(&ware, size, (place, Dealing::Buying), rules);
        let each = self.agreed(name, deal.price.as_ref(), listed)?;
        self.purchase(id, &for_all(each, count), deal, Cause::new("purchases", format_args!("{count} {name}")))?;
        if let Some(species) = species {
            return self.bring_beasts(id, (&ware, species), count, deal);
        }

        let mut thing = ware.possession(count, rules)?;
        if let Some(enc) = &deal.enc {
            thing.enc = Some(enc.parse()?);
        }
        let Some(lead) = good.and_then(|good| good.lead).filter(|_| !deal.anyway) else {
            return self.take_delivery(id, thing);
        };
        let ready = self.world.now + lead.0;
        self.tell(format!("It is made to order, and will be ready on {}.", self.when(ready)));
        self.world.books.orders.push(Order { who: id, thing, ready });
        Ok(())
    }

    pub(super) fn take_delivery(&mut self, id: Id, thing: Possession) -> Result<()> {
        let (name, is_armour) = (thing.name, self.rules.gear.item(thing.kind()).armour.is_some());
        let what = format!("takes {} {name}{}", thing.count, if is_armour { " (`wear` puts it on)" } else { "" });
        self.receive(id, thing)?;
        self.tell_load(id, what);
        Ok(())
    }

    /// Pays a price, in coin or partly in kind.
    pub(super) fn purchase(&mut self, id: Id, price: &Price, deal: &Deal, cause: Cause) -> Result<()> {
        let place = self.place_of(deal)?;
        let amount = self.quote(price, Dealing::Buying, place)?;
        if let Some(typed) = &deal.with {
            let (count, typed) = Possession::counted(typed)?;
            let (name, ware) = self.holding(id, typed, &Deal::default())?;
            let each = self.in_kind(&ware, place)?;
            let enough = (ratio(amount) / each.exact).ceil().clamp(1, self.sheet(id).count(name).into());
            let count = self.part_with(id, name.as_str(), count.or(Some(enough as u32)))?.count;
            let worth = self.quote(&for_all(each, count), Dealing::Selling, place)?;
            self.credit(id, worth, place, Cause::new("sales", format_args!("{count} {name} in barter")))?;
        }
        self.debit_at(id, amount, place, cause)
    }

    /// What one of a ware passes for: its whole price where it is a standard of barter, and else what it would fetch.
    fn in_kind(&self, ware: &Ware, place: Place) -> Result<Price> {
        let economy = &self.rules.economy;
        if let Some(coin) = economy.coin_at(place) {
            return Err(fault!("only the {coin} is taken here; leave out --with"));
        }
        let is_standard = economy.barter_at(place).any(|good| ware.good == Some(good));
        let dealing = if is_standard { Dealing::Buying } else { Dealing::Selling };
        Deal::default().particulars.ware_price(ware, None, (place, dealing), self.rules)
    }

    /// Finds something of someone's, and the ware that it is.
    pub(super) fn holding(&self, id: Id, typed: &str, deal: &Deal) -> Result<(Name, Ware)> {
        let (rules, making) = (self.rules, &deal.particulars.making);
        let named = Ware::read(typed, rules).and_then(|ware| making.apply(ware.ok()?, &rules.economy).ok());
        if let Some(ware) = named.filter(|ware| self.sheet(id).count(ware.name(&rules.economy)) > 0) {
            return Ok((ware.name(&rules.economy), ware));
        }
        let thing = self.owned(id, typed)?;
        let alike = || thing.like.map_or(Ware::unlisted(thing.name, None), |item| Ware::of_item(item, rules));
        let mut ware = Ware::read(thing.name.as_str(), rules).and_then(Result::ok).unwrap_or_else(alike);
        ware.metal = ware.metal.or(thing.metal.filter(|metal| rules.economy.metals.get(*metal).is_some()));
        Ok((thing.name, making.apply(ware, &rules.economy)?))
    }

    pub(super) fn sell(&mut self, deal: &mut Deal) -> Result<()> {
        let (ids, words) = (self.all(&mut deal.who)?, phrase(&mut deal.what).clone());
        refuse("a sale", [("--name", deal.name.is_some()), ("--enc", deal.enc.is_some()), ("--anyway", deal.anyway)])?;
        let place = self.place_of(deal)?;
        ensure!(!self.rules.economy.is_wild(place), "there is nobody to sell to in {place}; `arrive` somewhere first");
        for id in ids {
            self.ensure_alive(id)?;
            let beast = self.world.spelt(&words).filter(|it| !self.world.is_person(*it, self.rules));
            let (what, price) = match beast {
                Some(beast) => self.sell_beast(id, beast, deal)?,
                None => self.sell_things(id, &words, deal)?,
            };
            let amount = self.quote(&price, Dealing::Selling, place)?;
            ensure!(
                amount > 0 || deal.price.is_some(),
                "{what} would fetch nothing; sell more at once, or give a --price"
            );
            self.credit(id, amount, place, Cause::new("sales", &what))?;
            match &deal.with {
                Some(typed) => self.take_in_kind(id, typed, amount, deal)?,
                None => self.tell_load(id, format!("parts with {what}")),
            }
        }
        Ok(())
    }

    /// Takes what is sold from its owner; it in words, and its price.
    fn sell_things(&mut self, id: Id, words: &str, deal: &Deal) -> Result<(String, Price)> {
        if let Some(charm) = self.sheet(id).magic.charms.spelt(words) {
            return self.sell_charm(id, charm, deal);
        }
        let (count, typed) = Possession::counted(words)?;
        let count = count.unwrap_or(1);
        ensure!(count > 0, "sell at least one");
        let holding = self.holding(id, typed, deal);
        let is_listed = holding.as_ref().is_ok_and(|(_, ware)| ware.good.is_some() || deal.price.is_some());
        if let (Ok(Offer::Service(name)), false) = (Offer::find(typed, self.rules), is_listed) {
            return self.sell_service(id, name, count, deal);
        }
        let ((name, ware), at, size) = (holding?, (self.place_of(deal)?, Dealing::Selling), self.size(id));
        let each =
            self.agreed(name, deal.price.as_ref(), || deal.particulars.ware_price(&ware, size, at, self.rules))?;
        self.part_with(id, name.as_str(), Some(count))?;
        Ok((format!("{count} {name}"), for_all(each, count)))
    }

    /// Turns as much of a sale's takings as will go into the goods that pass for money here.
    fn take_in_kind(&mut self, id: Id, typed: &str, amount: i64, deal: &Deal) -> Result<()> {
        let (economy, place, (count, typed)) = (&self.rules.economy, self.place_of(deal)?, Possession::counted(typed)?);
        let standards = economy.good_spellings().filter(|(_, good)| economy.barter_at(place).any(|it| it == *good));
        let ware = Ware::of(astragal_rules::name::find("standard of barter here", typed, standards)?, self.rules);
        let (each, name) = (self.in_kind(&ware, place)?, ware.name(economy));
        let count = count.unwrap_or((ratio(amount) / each.exact).floor().try_into().unwrap_or(u32::MAX));
        ensure!(count > 0, "{} is not enough for one {name}; leave out --with", economy.told(amount));
        let cost = self.quote(&for_all(each, count), Dealing::Buying, place)?;
        self.debit(id, cost, Cause::new("purchases", format_args!("{count} {name} in barter")))?;
        self.take_delivery(id, ware.possession(count, self.rules)?)
    }
}
