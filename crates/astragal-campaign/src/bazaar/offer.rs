//! Finding what someone means to buy or sell, and pricing it by the flags that they gave.

use astragal_rules::economy::{Brief, Dealing, Economy, Place, Price, Service, Tags, Ware};
use astragal_rules::gear::singulars;
use astragal_rules::name::{find, listed, same};
use astragal_rules::{Name, Result, Rules, Table, ensure, fault};

use crate::action::{Bargain, Extent, Making, Particulars};

/// Anything that has a price.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    Ware(Ware),
    Service(Name),
    Lodging(Name),
    Lifestyle(Name),
}

/// An offer before its ware has been looked up, which is too slow to do for every name.
#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Good(Name),
    Item(Name),
    Service(Name),
    Lodging(Name),
    Lifestyle(Name),
}

impl Offer {
    pub fn find(typed: &str, rules: &Rules) -> Result<Self> {
        let economy = &rules.economy;
        let others = || {
            (economy.service_spellings().map(|(word, name)| (word, Entry::Service(name))))
                .chain(economy.lodgings.names().map(|name| (name.as_str(), Entry::Lodging(name))))
                .chain(economy.lifestyles.names().map(|name| (name.as_str(), Entry::Lifestyle(name))))
        };
        let spelt = |typed: &str| others().find(|(word, _)| same(word, typed)).map(|(_, entry)| entry);
        let entry = match spelt(typed).or_else(|| singulars(typed).find_map(|one| spelt(&one))) {
            Some(entry) => entry,
            None => {
                if let Some(ware) = Ware::read(typed, rules) {
                    return ware.map(Self::Ware);
                }
                let goods = economy.good_spellings().map(|(word, name)| (word, Entry::Good(name)));
                let items = rules.gear.items.iter().filter(|(_, item)| !item.fights.natural);
                let items = items.filter(|(name, _)| economy.goods.spelt(name.as_str()).is_none());
                let items = items.map(|(name, _)| (name.as_str(), Entry::Item(name)));
                find("good or service", typed, goods.chain(others()).chain(items))?
            }
        };
        Ok(match entry {
            Entry::Good(good) => Self::Ware(Ware::of(good, rules)),
            Entry::Item(item) => Self::Ware(Ware::of_item(item, rules)),
            Entry::Service(name) => Self::Service(name),
            Entry::Lodging(name) => Self::Lodging(name),
            Entry::Lifestyle(name) => Self::Lifestyle(name),
        })
    }
}

/// Refuses any flag that was given, since a price that ignored it would mislead.
pub fn refuse(what: impl std::fmt::Display, flags: impl IntoIterator<Item = (&'static str, bool)>) -> Result<()> {
    let given = listed(flags.into_iter().filter(|(_, given)| *given).map(|(flag, _)| flag));
    ensure!(given.is_empty(), "{what} does not go by {given}; leave that out");
    Ok(())
}

pub fn amount(typed: Option<&String>, economy: &Economy) -> Result<Option<i64>> {
    typed.map(|typed| economy.amount(typed)).transpose()
}

impl Making {
    pub fn flags(&self) -> [(&'static str, bool); 6] {
        [
            ("--quality", !self.quality.is_empty()),
            ("--metal", self.metal.is_some()),
            ("--enchanted", self.enchanted),
            ("--siz", self.siz.is_some()),
            ("--from", self.from.is_some()),
            ("--worth", self.worth.is_some()),
        ]
    }

    pub fn apply(&self, mut ware: Ware, economy: &Economy) -> Result<Ware> {
        self.quality.iter().try_for_each(|typed| ware.make_with(typed, economy))?;
        self.metal.iter().try_for_each(|typed| ware.make_of(typed, economy))?;
        if self.enchanted {
            ware.enchant(economy)?;
        }
        let from = self.from.as_ref().map(|typed| economy.region(typed)).transpose()?;
        let Tags { size, worth, from } =
            Tags { size: self.siz, worth: amount(self.worth.as_ref(), economy)?, from }.or(ware.tags);
        refuse(format_args!("the {}", ware.name(economy)), [("--siz", size.is_some() && !economy.is_fitted(&ware))])?;
        // What the list says already needs no tag.
        let good = ware.listing(economy);
        ware.tags = Tags {
            size,
            worth: worth.filter(|worth| good.is_none_or(|good| economy.listed(good) != *worth)),
            from: from.filter(|from| good.and_then(|good| good.from).is_none_or(|home| home.0 != *from)),
        };
        Ok(ware)
    }
}

impl Extent {
    fn flags(&self) -> [(&'static str, bool); 4] {
        let Self { points, known, score, wealth } = self;
        [("--points", points), ("--known", known), ("--score", score), ("--wealth", wealth)]
            .map(|(flag, figure)| (flag, figure.is_some()))
    }
}

impl Bargain {
    pub fn flags(&self) -> [(&'static str, bool); 6] {
        [
            ("--as", self.standing.is_some()),
            ("--danger", self.danger.is_some()),
            ("--terms", !self.terms.is_empty()),
            ("--one-use", self.one_use),
            ("--pay", self.pay.is_some()),
            ("--places", self.places.is_some()),
        ]
    }

    /// What a service is asked for on these terms.
    pub fn brief(&self, name: Name, extent: &Extent, rules: &Rules) -> Result<Brief> {
        let (economy, service) = (&rules.economy, &rules.economy.services[name]);
        let idle = [
            ("--danger", self.danger.is_some() && service.danger.is_empty()),
            ("--terms", !self.terms.is_empty() && service.terms.is_empty()),
            ("--one-use", self.one_use && service.terms.spelt(ONE_USE).is_none()),
            ("--places", self.places.is_some() && service.each_place.is_none()),
        ];
        refuse(name, idle)?;
        let row = |table: &Table<_>, kind: &str, typed: &str| table.find(&format!("{kind} of {name}"), typed);
        let typed = self.terms.iter().map(String::as_str).chain(self.one_use.then_some(ONE_USE));
        let mut terms = typed.map(|typed| row(&service.terms, "term", typed)).collect::<Result<Vec<_>>>()?;
        terms.sort_by_key(|term| service.terms.position(*term));
        terms.dedup();
        let course = |score| {
            let is_characteristic = economy.trainer(false) != Some(name) && !service.trains.is_empty();
            let days = rules.improvement.training.as_ref().and_then(|it| it.days(is_characteristic, score));
            Ok((score, days.ok_or_else(|| fault!("these rules have no such training"))?))
        };
        Ok(Brief {
            points: extent.points,
            known: extent.known.unwrap_or(0),
            course: extent.score.map(course).transpose()?,
            pay: amount(self.pay.as_ref(), economy)?,
            wealth: extent.wealth,
            places: self.places.unwrap_or(0),
            standing: self.standing.as_ref().map(|typed| economy.standing(typed)).transpose()?,
            danger: self.danger.as_ref().map(|typed| row(&service.danger, "danger", typed)).transpose()?,
            terms,
        })
    }

    /// The price of a service, of which the game master gave every particular.
    pub fn price(&self, name: Name, extent: &Extent, rules: &Rules) -> Result<Price> {
        self.price_heeding(name, extent, &extent.flags(), rules)
    }

    /// The price of a service whose extent the action has worked out, and which need not go by all of it.
    pub fn price_for(&self, name: Name, extent: &Extent, rules: &Rules) -> Result<Price> {
        self.price_heeding(name, extent, &[], rules)
    }

    fn price_heeding(
        &self,
        name: Name,
        extent: &Extent,
        flags: &[(&'static str, bool)],
        rules: &Rules,
    ) -> Result<Price> {
        let (price, read) = rules.economy.price_of(name, &self.brief(name, extent, rules)?)?;
        let flags = flags.iter().copied().chain([("--pay", self.pay.is_some())]);
        refuse(name, flags.filter(|(flag, _)| !read.contains(flag)))?;
        Ok(price)
    }
}

/// The term that has a flag of its own.
const ONE_USE: &str = "one-use";

impl Particulars {
    /// The place whose prices hold.
    pub fn place(&self, here: Place, economy: &Economy) -> Result<Place> {
        let region = self.region.as_ref().map(|typed| economy.region(typed)).transpose()?;
        Ok(if region.is_none() || region == here.region { here } else { Place { region, ..Place::default() } })
    }

    pub fn service_flags(&self) -> impl Iterator<Item = (&'static str, bool)> {
        self.extent.flags().into_iter().chain(self.terms.flags())
    }

    /// The price of one of a ware.
    pub fn ware_price(&self, ware: &Ware, at: (Place, Dealing), rules: &Rules) -> Result<Price> {
        let (economy, name) = (&rules.economy, ware.name(&rules.economy));
        refuse(format_args!("the {name}"), self.service_flags())?;
        let mut price = ware.price(at.0, rules)?;
        if at.1 == Dealing::Selling {
            let unsaleable = ware.listing(economy).is_some_and(|good| economy.sorts[good.sort.0].unsaleable);
            ensure!(!unsaleable, "nobody will buy {name}");
            price.times(economy.resale.0, "to sell");
        }
        Ok(price)
    }

    pub fn service_price(&self, name: Name, dealing: Dealing, rules: &Rules) -> Result<Price> {
        refuse(name, self.making.flags())?;
        let (mut price, service) = (self.terms.price(name, &self.extent, rules)?, &rules.economy.services[name]);
        if dealing == Dealing::Selling {
            ensure!(is_thing(service) || service.sacrifice.is_some(), "{name} cannot be sold; `earn` takes in money");
            price.times(service.resale.unwrap_or(rules.economy.resale).0, "to sell");
        }
        Ok(price)
    }
}

/// Whether a service leaves its buyer with something to keep.
fn is_thing(service: &Service) -> bool {
    service.kept || service.store.is_some() || !service.holds.is_empty()
}
