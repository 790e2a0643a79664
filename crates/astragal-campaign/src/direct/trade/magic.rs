//! Services that are bought, and the magic that money can buy: castings, charms and enchantments.

use astragal_rules::economy::{self, Dealing, Price, Service, Tags};
use astragal_rules::formula::ratio;
use astragal_rules::gear::Possession;
use astragal_rules::sheet::label;
use astragal_rules::{Cue, Name, Result, Sheet, ensure, fault};

use super::till::Cause;
use crate::action::{Cast, Commission, Deal, Enchant, Extent, MagicAction, Making};
use crate::bazaar::offer::refuse;
use crate::bazaar::{for_all, points_of};
use crate::direct::magic::ensure_castable;
use crate::direct::{Director, phrase, pick};
use crate::world::{Id, Member};

/// What a caster who is not in the campaign is called while they work.
const STRANGER: &str = "The hired caster";
/// Their skill at whatever the spell takes.
const MASTERY: i32 = 100;

impl Director<'_> {
    /// The cue for giving up some of a characteristic. It is refused here, as the money moves whatever the cue comes to.
    fn sacrifice(&mut self, id: Id, score: Name, points: i32) -> Result<Cue> {
        let characteristic = self.rules.characters.characteristics.find("characteristic", score.as_str())?;
        let has = self.as_schooled(id, |me| me.score(characteristic));
        ensure!(has > points, "{} cannot give up {points} {score} and have any left", self.world.name(id));
        Ok(Cue::Trade(economy::Cue::Sacrifice { characteristic, points }))
    }

    pub(super) fn buy_service(&mut self, id: Id, name: Name, count: u32, deal: &Deal) -> Result<()> {
        let (rules, service) = (self.rules, &self.rules.economy.services[name]);
        let elsewhere = [
            (service.every.is_some(), "`hire` takes that on"),
            (!service.trains.is_empty(), "`train` pays for that, and passes the time"),
            (!service.teaches.is_empty(), "`learn --paid` pays for that, and teaches the spell"),
            (deal.spell.is_some() && !service.casts.is_empty(), "`commission` pays for that, and casts the spell"),
        ];
        if let Some((_, cure)) = elsewhere.iter().find(|(so, _)| *so) {
            return Err(fault!("{name} is not simply bought; {cure}"));
        }
        let (is_matrix, place) = (!service.holds.is_empty(), self.place_of(deal)?);
        let is_charm = is_matrix || service.store.is_some();
        let spirits = rules.magic.spirits.as_ref();
        let [summons, banishes] =
            spirits.map_or([false; 2], |it| [it.summoned_by, it.banished_by].map(|it| it == name));
        let (is_named, is_bottled) =
            (is_charm || summons || banishes, rules.magic.spells.rows().any(|it| it.comes_in == Some(name)));
        let unspelt = ("--spell", deal.spell.is_some() && !is_matrix && (!service.kept || is_bottled));
        refuse(name, [unspelt, ("--herd", deal.herd), ("--name", deal.name.is_some() && !is_named)])?;
        ensure!(count == 1 || !is_named, "buy one {name} at a time");
        ensure!(deal.anyway || !rules.economy.is_wild(place), "there is no {name} in {place}; --anyway overrules that");

        let mut particulars = deal.particulars.clone();
        let mut holds =
            service.store.map(|it| rules.magic.stores.find("store of magic points", it.as_str())).transpose()?;
        if is_matrix {
            let typed = deal.spell.as_ref().ok_or_else(|| fault!("say what the {name} holds, with --spell"))?;
            let spell = rules.magic.spells.find("spell", typed)?;
            ensure_castable(spell, rules)?;
            let kind = rules.magic.spells[spell].kind;
            ensure!(Service::covers(&service.holds, kind), "a {name} cannot hold {spell}, which is {kind} magic");
            particulars.extent.points = Some(points_of(spell, particulars.extent.points, rules)?);
            holds = Some(spell);
        }
        let unwanted = banishes.then(|| self.spirit(deal.name.as_deref())).transpose()?;
        if let Some((spirit, size)) = unwanted {
            let points = *particulars.extent.points.get_or_insert(size);
            ensure!(points >= size, "it takes {size} points to banish {}; leave out --points", self.world.name(spirit));
        }
        ensure!(!summons || particulars.extent.points.is_some(), "say how large a spirit, with --points");
        let each =
            self.agreed(name, deal.price.as_ref(), || particulars.service_price(name, Dealing::Buying, rules))?;
        self.purchase(id, &for_all(each, count), deal, Cause::new("services", name))?;
        if let Some((spirit, _)) = unwanted {
            self.tell(format!("{} is driven away.", self.world.name(spirit)));
            return self.expel(spirit, id, None);
        }
        match holds {
            Some(holds) => {
                let terms = particulars.terms.brief(name, &particulars.extent, rules)?.terms;
                self.add_charm(id, (deal.name.as_ref(), &terms), holds, particulars.extent.points.unwrap_or(1))
            }
            None if service.kept => self.take_delivery(id, self.keepsake(name, count, deal)?),
            None if summons => self.summon(deal.name.as_deref(), particulars.extent.points.unwrap_or(1)),
            None => Ok(()),
        }
    }

    /// Sells some of a characteristic; it in words, and its price.
    pub(super) fn sell_sacrifice(
        &mut self,
        id: Id,
        (name, score): (Name, Name),
        count: u32,
        deal: &Deal,
    ) -> Result<(String, Price)> {
        let listed = || deal.particulars.service_price(name, Dealing::Selling, self.rules);
        let each = self.agreed(name, deal.price.as_ref(), listed)?;
        let points = deal.particulars.extent.points.unwrap_or(1).saturating_mul(count as i32);
        let cue = self.sacrifice(id, score, points)?;
        self.cue(id, cue);
        Ok((format!("{points} {score}"), for_all(each, count)))
    }

    /// Brings on a caster with the best characteristics that their species can have, and the one spell.
    fn stranger(&mut self, spell: Name, points: i32) -> Result<Id> {
        let (rules, kind) = (self.rules, self.rules.magic.kind_of(spell));
        ensure!(!rules.magic.spells[spell].lasting.personal, "{spell} stays with its caster; name one with --by");
        ensure!(self.world.spelt(STRANGER).is_none(), "{STRANGER} is here already; name them with --by");
        let mut sheet = Sheet { npc: true, ..Sheet::new(STRANGER, rules)? };
        let scores = rules.characters.species[sheet.species].characteristics.iter();
        sheet.characteristics =
            scores.map(|(name, dice)| (name, astragal_rules::amount::bounded(dice.max()))).collect();
        let arts = kind.arts.iter().flat_map(|arts| [Some(spell), arts.intensity]).flatten();
        sheet.skills = kind.skill.map(|it| it.0).into_iter().chain(arts).map(|skill| (skill, MASTERY)).collect();
        sheet.magic.spells.insert(spell, if kind.arts.is_some() { 1 } else { points });
        let id = self.world.next_id;
        self.world.next_id += 1;
        self.world.members.insert(id, Member::new(sheet));
        Ok(id)
    }

    pub(super) fn commission(&mut self, order: &mut Commission) -> Result<()> {
        ensure!(self.world.fight.is_none(), "a fight is on; `cast` the spell, and `pay` for it afterwards");
        let (rules, id, place) = (self.rules, self.one(&mut order.who)?, self.world.books.place);
        self.ensure_alive(id)?;
        self.ensure_peopled("caster for hire", ("--anyway", order.anyway || order.by.is_some()))?;
        let target = order.target.as_mut().map_or(Ok(id), |typed| self.one(typed))?;
        let spell = pick(&mut order.spell, "spell", &rules.magic.spells)?;
        ensure_castable(spell, rules)?;
        let (kind, points) = (rules.magic.spells[spell].kind, points_of(spell, order.points, rules)?);
        let listed = || {
            let service = rules.economy.service(|service| Service::covers(&service.casts, kind));
            let service =
                service.ok_or_else(|| fault!("the list has no price for {kind} magic; give one with --price"))?;
            order.terms.price_for(service, &Extent { points: Some(points), ..Extent::default() }, rules)
        };
        let price = self.agreed(spell, order.price.as_ref(), listed)?;
        let (fee, what) = (self.quote(&price, Dealing::Buying, place)?, format!("a casting of {spell}"));
        let caster = match order.by.as_mut().map(|typed| self.one(typed)).transpose()? {
            Some(caster) => self.transfer((id, caster), fee, Some(&what)).map(|()| caster)?,
            None => {
                self.debit_at(id, fee, place, Cause::new("magic", what)).and_then(|()| self.stranger(spell, points))?
            }
        };
        let cast = Cast {
            caster: self.world.name(caster).to_string(),
            spell: spell.to_string(),
            target: Some(self.world.name(target).to_string()),
            points: Some(points),
            on: order.on.clone(),
            location: order.location.clone(),
            willing: !self.sheet(target).npc,
            ..Cast::default()
        };
        self.perform_magic(&mut MagicAction::Cast(cast.into()))?;
        if order.by.is_none() {
            self.dismiss(&[caster]);
        }
        Ok(())
    }

    pub(super) fn enchant(&mut self, order: &mut Enchant) -> Result<()> {
        let (rules, economy, id) = (self.rules, &self.rules.economy, self.one(&mut order.who)?);
        let rule = economy.enchanting.as_ref().ok_or_else(|| fault!("these rules have no enchanting"))?;
        self.ensure_alive(id)?;
        self.ensure_peopled("enchanter", ("--anyway", order.anyway || order.own))?;
        let typed = phrase(&mut order.what).clone();
        let metal = match rules.magic.spells.spelt(&typed) {
            Some(_) => None,
            None => self.holding(id, &typed, &Making::default()).ok(),
        };
        let (what, points, listed) = match &metal {
            Some((name, ware)) => {
                ensure!(!ware.enchanted, "the {name} is enchanted already");
                ware.clone().enchant(economy)?;
                let flags = [("--points", order.points.is_some()), ("--name", order.name.is_some())];
                refuse("enchanting metal", flags.into_iter().chain(order.terms.flags()))?;
                let weight = ware.weight(rules) * economy.fitting(ware.tags.size);
                let fee = weight * ratio(economy.sum(&rule.metal_price));
                (*name, rule.points_for(weight), Ok(Price::new(name, fee, economy)))
            }
            None => {
                let spell = rules.magic.spells.find("spell or item of theirs", &typed)?;
                ensure_castable(spell, rules)?;
                let each = rule.spells.get(rules.magic.spells[spell].kind).copied().unwrap_or(1);
                let points = points_of(spell, order.points, rules)? * i32::from(each);
                (
                    spell,
                    points,
                    order.terms.price_for(rule.service.0, &Extent { points: Some(points), ..Extent::default() }, rules),
                )
            }
        };

        let sacrifice = order.own.then(|| self.sacrifice(id, rule.sacrifice, points)).transpose()?;
        let mut fee = 0;
        if !order.own {
            let price = self.agreed(what, order.price.as_ref(), || listed)?;
            fee = self.quote(&price, Dealing::Buying, self.world.books.place)?;
        }
        self.tell(format!("The enchanting takes {points} {}.", rule.sacrifice));
        if !self.pay_and_bide(id, fee, format!("enchanting ({what})"), rule.takes.0.saturating_mul(points.into()))? {
            return Ok(());
        }
        sacrifice.into_iter().for_each(|cue| self.cue(id, cue));
        let Some((name, mut ware)) = metal else {
            return self.add_charm(id, (order.name.as_ref(), &[]), what, points_of(what, order.points, rules)?);
        };
        // It keeps whatever figures it had, and a name of its owner's own choosing.
        let ((stem, tags), old) = (Tags::split(name.as_str(), economy), self.owned(id, name.as_str())?.clone());
        let is_plain = ware.name(economy).is(stem);
        ware.enchanted = true;
        let new = if is_plain { ware.name(economy) } else { label(&format!("{} {stem}", rule.says))? };
        let new = tags.on(new.as_str(), economy);
        let sheet = self.sheet_mut(id);
        sheet.keep(name, old.count - 1);
        sheet.take(Possession { name: new, count: 1, metal: None, like: ware.item.or(old.like), ..old })?;
        self.tell_load(id, format!("now has the {new}"));
        Ok(())
    }
}
