//! Buying, selling and bartering.

use astragal_rules::economy::{Dealing, Place, Price, Ware};
use astragal_rules::formula::ratio;
use astragal_rules::gear::Possession;
use astragal_rules::name::either;
use astragal_rules::sheet::label;
use astragal_rules::{Name, Result, Status, ensure, fault};

use super::till::Cause;
use crate::action::{Deal, Making};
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
    fn ensure_on_offer(&mut self, id: Id, ware: &Ware, place: Place) -> Result<()> {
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
            Some(_) if place == self.world.books.place && self.stage.supposes_stock(self.world.market(self.rules)) => {
                return Ok(());
            }
            _ if stall.available || place != self.world.books.place => return Ok(()),
            Some(roll) => {
                format!("before {} ({:02} against {}%)", restocks(self.world, self.rules), roll % 100, stall.chance)
            }
            None => "so `arrive` somewhere larger".to_owned(),
        };
        Err(fault!("there is no {name} to be had in {place}, {why}; --anyway overrules that"))
    }

    fn buy_ware(&mut self, id: Id, ware: Ware, count: u32, deal: &Deal) -> Result<()> {
        let (rules, place) = (self.rules, self.place_of(deal)?);
        let ware = self.cut_for(id, deal.particulars.making.apply(ware, &rules.economy)?);
        let (name, good) = (ware.name(&rules.economy), ware.listing(&rules.economy));
        let species = ware.good.and_then(|good| rules.species_for(good));
        let idle = [
            ("--spell", deal.spell.is_some()),
            ("--name", deal.name.is_some() && species.is_none()),
            ("--herd", deal.herd && species.is_none()),
        ];
        refuse(format_args!("the {name}"), idle.into_iter().chain(deal.particulars.service_flags()))?;
        if !deal.anyway {
            self.ensure_on_offer(id, &ware, place)?;
        }
        let count = ware.item.map_or(count, |item| rules.gear.bundles(item, count));
        let listed = || deal.particulars.ware_price(&ware, (place, Dealing::Buying), rules);
        let each = self.agreed(name, deal.price.as_ref(), listed)?;
        self.purchase(id, &for_all(each, count), deal, Cause::new("purchases", rules.so_many(count, name)))?;
        if let Some(species) = species.filter(|_| !deal.herd) {
            return self.bring_beasts(id, (&ware, species), count, deal);
        }

        let mut thing = self.refit(id, ware.possession(count, rules)?);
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
        let what = format!("takes {}{}", self.rules.so_many(thing.count, thing.name), self.wearing_hint(id, &thing));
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
            let (beasts, held) = (self.beasts_called(id, typed), self.holding(id, typed, &Making::default()));
            if held.is_err() && !beasts.is_empty() {
                self.barter_beasts(id, &beasts, count, (amount, place))?;
                return self.debit_at(id, amount, place, cause);
            }
            let (name, ware) = held?;
            let count = self.count_of(id, name.as_str(), count)?;
            let each = self.in_kind(&ware, place)?;
            let enough = (ratio(amount) / each.exact).ceil().clamp(1, self.sheet(id).count(name).into());
            let count = self.part_with(id, name.as_str(), count.or(Some(enough as u32)))?.count;
            let worth = self.quote(&for_all(each, count), Dealing::Selling, place)?;
            self.credit(
                id,
                worth,
                place,
                Cause::new("sales", format_args!("{} in barter", self.rules.so_many(count, name))),
            )?;
        }
        self.debit_at(id, amount, place, cause)
    }

    /// What one of a ware passes for: its whole price where it is a standard of barter, and else what it would fetch.
    pub(super) fn in_kind(&self, ware: &Ware, place: Place) -> Result<Price> {
        let economy = &self.rules.economy;
        if let Some(coin) = economy.coin_at(place) {
            return Err(fault!("only the {coin} is taken here; leave out --with"));
        }
        let is_standard = economy.barter_at(place).any(|good| ware.good == Some(good));
        let dealing = if is_standard { Dealing::Buying } else { Dealing::Selling };
        Deal::default().particulars.ware_price(ware, (place, dealing), self.rules)
    }

    /// Finds something of someone's, and the ware that it is. `making` picks one out, and cannot make it what it is not.
    pub(super) fn holding(&mut self, id: Id, typed: &str, making: &Making) -> Result<(Name, Ware)> {
        let (rules, economy) = (self.rules, &self.rules.economy);
        let (gear, named) = (self.sheet(id).gear.clone(), self.owned(id, typed).cloned());
        let mut held = |thing: &Possession| (thing.name, self.cut_for(id, Ware::of_thing(thing, rules)));
        if *making == Making::default() {
            return named.map(|thing| held(&thing));
        }
        let mut all: Vec<_> = gear.iter().map(held).collect();
        let asked = match Ware::read(typed, rules) {
            Some(ware) => ware?,
            None => Ware::of_thing(&named.clone()?, rules),
        };
        let asked = making.apply(asked, economy)?;
        let label = asked.label(economy);
        all.retain(|(_, ware)| ware.answers(&asked));
        let is_meant = |name: Name| name == label || named.as_ref().is_ok_and(|thing| thing.name == name);
        if let Some(at) = all.iter().position(|(name, _)| is_meant(*name)).or((all.len() == 1).then_some(0)) {
            return Ok(all.swap_remove(at));
        }
        ensure!(all.is_empty(), "that could be {}; type its name", either(all.iter().map(|(name, _)| name)));
        Err(fault!(
            "{} has no {label}; a thing sells as what it is, unless --price overrules that",
            self.world.name(id)
        ))
    }

    pub(super) fn sell(&mut self, deal: &mut Deal) -> Result<()> {
        let (ids, words) = (self.all(&mut deal.who)?, phrase(&mut deal.what).clone());
        refuse(
            "a sale",
            [
                ("--name", deal.name.is_some()),
                ("--enc", deal.enc.is_some()),
                ("--anyway", deal.anyway),
                ("--herd", deal.herd),
            ],
        )?;
        let place = self.place_of(deal)?;
        ensure!(!self.rules.economy.is_wild(place), "there is nobody to sell to in {place}; `arrive` somewhere first");
        for id in ids {
            self.ensure_alive(id)?;
            let (what, price) = match self.beast(id, &words) {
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
        if let Some(charm) = self.charm(id, words) {
            return self.sell_charm(id, charm, deal);
        }
        let (rules, (count, typed)) = (self.rules, Possession::counted(words)?);
        ensure!(count != Some(0), "sell at least one");
        let mut typed = typed.to_owned();
        if let Ok(Offer::Service(name)) = Offer::find(&typed, rules) {
            let service = &rules.economy.services[name];
            if let Some(score) = service.sacrifice.filter(|_| self.sheet(id).gear.iter().all(|it| !it.name.is(&typed)))
            {
                return self.sell_sacrifice(id, (name, score), count.unwrap_or(1), deal);
            }
            if service.kept {
                typed = self.keepsake_title(name, deal)?;
            }
        }
        let (name, ware) = self.holding(id, &typed, &deal.particulars.making)?;
        let (count, at) =
            (self.count_of(id, name.as_str(), count)?.unwrap_or(1), (self.place_of(deal)?, Dealing::Selling));
        let listed = || match self.keepsake_price(name, deal) {
            Some(price) => price,
            None => refuse(format_args!("the {name}"), [("--spell", deal.spell.is_some())])
                .and_then(|()| deal.particulars.ware_price(&ware, at, rules)),
        };
        let each = self.agreed(name, deal.price.as_ref(), listed)?;
        self.part_with(id, name.as_str(), Some(count))?;
        Ok((rules.so_many(count, name), for_all(each, count)))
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
        self.debit(id, cost, Cause::new("purchases", format_args!("{} in barter", self.rules.so_many(count, name))))?;
        self.take_delivery(id, ware.possession(count, self.rules)?)
    }
}
