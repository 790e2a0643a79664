//! `market`: what is on offer where the party stands, and the chance of finding it.

use astragal_rules::calendar::DAY;
use astragal_rules::economy::{Brief, Dealing, Place, Ware};
use astragal_rules::name::{counted, folded, listed};
use astragal_rules::{Name, Result, Rules, ensure, fault};
use clap::Args;
use serde::Serialize;

use super::offer::Offer;
use super::quotation::notes;
use crate::action::Making;
use crate::world::World;

#[derive(Clone, Debug, Args)]
pub struct MarketQuery {
    /// Part of a name or a sort, or one particular make: market fine broadsword
    pub search: Vec<String>,
    /// Leave out what is not to be had
    #[arg(long)]
    pub in_stock: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Market {
    pub place: String,
    /// When the answers are next rolled, if any are rolled here.
    pub restocks: Option<String>,
    pub offers: Vec<Stall>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Stall {
    pub name: Name,
    pub sort: &'static str,
    /// In the smallest coin, where it is one figure.
    pub price: Option<i64>,
    pub price_in_words: String,
    pub available: bool,
    /// The percent chance that it had of being here, and the d100 where that was in doubt.
    pub chance: u8,
    pub roll: Option<u8>,
    pub notes: Vec<String>,
}

impl Stall {
    fn sure(name: Name, sort: &'static str, price: Option<i64>, price_in_words: String, available: bool) -> Self {
        let chance = if available { 100 } else { 0 };
        Self { name, sort, price, price_in_words, available, chance, roll: None, notes: Vec::new() }
    }

    /// One ware, at the party's place.
    pub(crate) fn of(ware: &Ware, world: &World, rules: &Rules) -> Self {
        let (economy, place) = (&rules.economy, world.books.place);
        let (good, chance) = (ware.listing(economy), economy.chance(ware, place));
        let cost = |worth| {
            let mut ware = ware.clone();
            ware.tags.worth = Option::or(worth, ware.tags.worth);
            let price = ware.price(place, rules).ok()?;
            Some(price.settle(Dealing::Buying, place, economy).ok()?.0)
        };
        let most = good.and_then(|good| cost(Some(economy.sum(good.up_to.as_ref()?))));
        let words = [
            Some(cost(None).map_or("not listed".to_owned(), |price| economy.told(price))),
            most.map(|most| format!(" to {}", economy.told(most))),
            good.filter(|good| good.or_more).map(|_| " or more".to_owned()),
        ];
        let roll = (1..100).contains(&chance).then(|| world.market_roll(ware, rules));
        let rarity = Some(economy.rarity(ware, place)).filter(|rarity| economy.rarities.position(*rarity) > Some(0));
        Self {
            name: ware.good.filter(|good| *ware == Ware::of(*good, rules)).unwrap_or_else(|| ware.name(economy)),
            sort: good.map_or("other", |good| good.sort.0.as_str()),
            price: cost(None),
            price_in_words: words.into_iter().flatten().collect(),
            available: roll.map_or(chance > 0, |roll| roll <= chance),
            chance,
            roll,
            notes: rarity.map(|rarity| rarity.to_string()).into_iter().chain(notes(ware, rules)).collect(),
        }
    }

    fn service(name: Name, place: Place, rules: &Rules) -> Self {
        let (economy, service) = (&rules.economy, &rules.economy.services[name]);
        let price = economy.price_of(name, &Brief::default()).ok();
        let price = price.and_then(|(price, _)| Some(price.settle(Dealing::Buying, place, economy).ok()?.0));
        let words = match (price, service.every) {
            _ if service.priceless => "priceless".to_owned(),
            (None, _) => format!("by {}", listed(service.goes_by())),
            (Some(price), None) => economy.told(price),
            (Some(price), _) if service.daily => format!("{} a day", economy.told(price)),
            (Some(price), Some(every)) => format!("{} for {}", economy.told(price), counted(every.0 / DAY, "day")),
        };
        let sort = if service.every.is_some() { "hire" } else { "services" };
        Self::sure(name, sort, price, words, !economy.is_wild(place) && !service.priceless)
    }
}

impl Market {
    pub(super) fn new(query: &MarketQuery, world: &World, rules: &Rules) -> Result<Self> {
        let (economy, place, typed) = (&rules.economy, world.books.place, query.search.join(" "));
        let wanted = folded(&typed);
        let has = |name: Name, also: &[Name], sort: &str| {
            also.iter().chain([&name]).map(|it| it.as_str()).chain([sort]).any(|word| folded(word).contains(&wanted))
        };
        let mut goods: Vec<_> =
            economy.goods.iter().filter(|(name, it)| has(*name, &it.also, it.sort.0.as_str())).collect();
        goods.sort_by_key(|(_, good)| economy.sorts.position(good.sort.0));
        let mut offers: Vec<_> =
            goods.iter().map(|(name, _)| Stall::of(&Ware::of(*name, rules), world, rules)).collect();

        let mut services: Vec<_> = economy.services.names().map(|name| Stall::service(name, place, rules)).collect();
        services.sort_by_key(|stall| stall.sort);
        let lodgings = economy.lodgings.iter().map(|(name, lodging)| {
            let price = economy.sum(&lodging.daily);
            let words = format!("{} a night", economy.told(price));
            Stall::sure(name, "lodgings", Some(price), words, economy.has_lodging(name, place))
        });
        let lifestyles = economy.lifestyles.iter().map(|(name, lifestyle)| {
            let price = economy.sum(&lifestyle.weekly);
            Stall::sure(name, "lifestyles", Some(price), format!("{} a week", economy.told(price)), true)
        });
        offers.extend(services.into_iter().chain(lodgings).chain(lifestyles).filter(|it| has(it.name, &[], it.sort)));
        if offers.is_empty() {
            offers.push(match Offer::find(&typed, rules)? {
                Offer::Ware(ware) => Stall::of(&ware, world, rules),
                Offer::Service(name) | Offer::Lodging(name) | Offer::Lifestyle(name) => {
                    let query = MarketQuery { search: vec![name.to_string()], ..query.clone() };
                    return Self::new(&query, world, rules);
                }
            });
        }
        let restocks = offers.iter().any(|stall| stall.roll.is_some()).then(|| restocks(world, rules));
        offers.retain(|stall| stall.available || !query.in_stock);
        Ok(Self { place: place.to_string(), restocks, offers })
    }
}

/// When the market next has new stock.
pub(crate) fn restocks(world: &World, rules: &Rules) -> String {
    rules.calendar.brief(world.stocked(rules) + rules.economy.restocks.0, world.now)
}

#[derive(Clone, Debug, Args)]
pub struct Hunt {
    /// One of the goods that `market` lists
    #[arg(required = true)]
    pub what: Vec<String>,
    /// A size of place, in place of the party's
    #[arg(long, value_name = "SIZE")]
    pub at: Option<String>,
    /// A region, in place of the party's
    #[arg(long = "in", value_name = "REGION")]
    pub region: Option<String>,
    /// How long they will keep asking, as new stock comes
    #[arg(long = "for", value_name = "SPAN")]
    pub lasting: Option<String>,
    #[command(flatten)]
    pub making: Making,
}

/// The chance that a ware turns up, as if nobody had asked yet, and the question in words.
pub fn chance_of_finding(hunt: &Hunt, world: &World, rules: &Rules) -> Result<(f64, String)> {
    let (economy, here) = (&rules.economy, world.books.place);
    let Offer::Ware(ware) = Offer::find(&hunt.what.join(" "), rules)? else {
        return Err(fault!("only goods are rolled for; `market` lists what else is here"));
    };
    let size = hunt.at.as_ref().map(|typed| economy.settlements.find("size of place", typed)).transpose()?;
    let region = hunt.region.as_ref().map(|typed| economy.region(typed)).transpose()?;
    let name = here.name.filter(|_| size.is_none() && region.is_none());
    let place = Place { name, settlement: size.or(here.settlement), region: region.or(here.region) };
    ensure!(place.settlement.is_some(), "say what size of place it is, with --at or by `arrive`");

    let (ware, every) = (hunt.making.apply(ware, economy)?, economy.restocks.0);
    let span = hunt.lasting.as_ref().map_or(Ok(0), |span| rules.units.parse(span))?;
    let (asks, percent) = (((span + every - 1) / every).max(1), economy.chance(&ware, place));
    let again = if asks > 1 { format!(", {asks} times, {} apart", rules.units.words(every)) } else { String::new() };
    let words =
        format!("Finding {} ({}) in {place}: {percent}%{again}.", ware.name(economy), economy.rarity(&ware, place));
    Ok((1.0 - (1.0 - f64::from(percent) / 100.0).powf(asks as f64), words))
}
