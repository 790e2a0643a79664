//! `price`: what something costs, with each step.

use astragal_dice::Ratio;
use astragal_rules::calendar::DAY;
use astragal_rules::economy::{Dealing, Place, Price, Service, Ware};
use astragal_rules::formula::ratio;
use astragal_rules::gear::Possession;
use astragal_rules::name::{counted, either, same};
use astragal_rules::{Name, Result, Rules, ensure, fault};
use clap::Args;
use serde::Serialize;

use super::offer::{Offer, refuse};
use crate::action::{Extent, Particulars};

#[derive(Clone, Debug, Args)]
pub struct PriceQuery {
    /// Anything that `market` lists, with any count before it, or a spell
    #[arg(required = true)]
    pub what: Vec<String>,
    /// What it would fetch
    #[arg(long)]
    pub sell: bool,
    /// How long lodgings, a lifestyle or a hire are for
    #[arg(long = "for", value_name = "SPAN")]
    pub lasting: Option<String>,
    #[command(flatten)]
    pub particulars: Particulars,
}

#[derive(Clone, Debug, Serialize)]
pub struct Quotation {
    /// In the smallest coin.
    pub result: i64,
    pub price: String,
    pub steps: Vec<String>,
    /// The working, and then anything else that a buyer should know.
    pub text: Vec<String>,
}

/// The price of so many.
pub(crate) fn for_all(mut price: Price, count: u32) -> Price {
    price.times(ratio(count), "of them");
    price
}

/// The points of a spell that are meant.
pub(crate) fn points_of(spell: Name, asked: Option<i32>, rules: &Rules) -> Result<i32> {
    let fixed = rules.magic.spells[spell].points;
    let points = asked.or(fixed).unwrap_or(1);
    ensure!(fixed.is_none_or(|fixed| fixed == points), "{spell} is learnt and cast whole; leave out --points");
    Ok(points)
}

impl Quotation {
    pub(super) fn new(query: &PriceQuery, here: Place, rules: &Rules) -> Result<Self> {
        let (economy, particulars, typed) = (&rules.economy, &query.particulars, query.what.join(" "));
        let (count, typed) = Possession::counted(&typed)?;
        let (offer, place) = (Offer::find(typed, rules), particulars.place(here, economy)?);
        // A good that is spelt in full comes before a spell, and a spell before one that is only begun.
        let is_spelt = Ware::read(typed, rules).is_some() || economy.service_spellings().any(|it| same(it.0, typed));
        let spell = rules.magic.spells.spelt(typed).filter(|_| !is_spelt);
        if let Some(spell) =
            spell.or_else(|| rules.magic.spells.find("", typed).ok().filter(|_| offer.is_err() && !is_spelt))
        {
            let idle = [("--sell", query.sell), ("--for", query.lasting.is_some()), ("a count", count.is_some())];
            refuse(spell, particulars.making.flags().into_iter().chain(idle))?;
            return Self::of_spell(spell, particulars, place, rules);
        }
        let (offer, mut count) = (offer?, count.unwrap_or(1));
        let dealing = if query.sell { Dealing::Selling } else { Dealing::Buying };
        let days = query.lasting.as_ref().map(|span| Ok((rules.units.parse(span)? + DAY - 1) / DAY)).transpose()?;
        if let Offer::Lodging(name) | Offer::Lifestyle(name) = offer {
            let flags = particulars.making.flags().into_iter().chain(particulars.service_flags());
            refuse(name, flags.chain([("--sell", query.sell)]))?;
        }
        let (price, remarks) = match offer {
            Offer::Ware(ware) => {
                let ware = particulars.making.apply(ware, economy)?;
                refuse(format_args!("the {}", ware.name(economy)), [("--for", days.is_some())])?;
                count = ware.item.map_or(count, |item| rules.gear.bundles(item, count));
                (particulars.ware_price(&ware, (place, dealing), rules)?, about_ware(&ware, place, rules)?)
            }
            Offer::Service(name) => service(name, particulars, dealing, days, rules)?,
            Offer::Lodging(name) => lodging(name, days.unwrap_or(1), rules),
            Offer::Lifestyle(name) => lifestyle(name, days, rules),
        };
        let price = for_all(price, count);
        let (result, working) = price.settle(dealing, place, economy)?;
        let text = [working].into_iter().chain(remarks).chain(in_barter(result, place, rules)?).collect();
        Ok(Self { result, price: economy.told(result), steps: price.steps, text })
    }

    /// What it costs to learn a spell, and to have it cast. The result is the first of those that has a price.
    fn of_spell(spell: Name, particulars: &Particulars, place: Place, rules: &Rules) -> Result<Self> {
        let (economy, row) = (&rules.economy, &rules.magic.spells[spell]);
        let extent =
            Extent { points: Some(points_of(spell, particulars.extent.points, rules)?), ..particulars.extent.clone() };
        let quote = |does: &str, service: Option<Name>| {
            let service = service.ok_or_else(|| fault!("the list has no price for {} magic", row.kind))?;
            let price = particulars.terms.price_for(service, &extent, rules)?;
            let (result, working) = price.settle(Dealing::Buying, place, economy)?;
            Ok(Self {
                result,
                price: economy.told(result),
                steps: price.steps,
                text: vec![format!("{does}: {working}")],
            })
        };
        let ways = [
            (format!("To learn {spell}"), economy.service(|it| Service::covers(&it.teaches, row.kind))),
            ("To have it cast".to_owned(), economy.service(|it| Service::covers(&it.casts, row.kind))),
        ];
        let quotes: [Result<Self>; 2] = ways.each_ref().map(|(does, service)| quote(does, *service));
        let line = |((does, _), quote): (&(String, _), &Result<Self>)| match quote {
            Ok(quote) => quote.text.concat(),
            Err(why) => format!("{does}: {why}"),
        };
        let (text, [learning, casting]) = (ways.iter().zip(&quotes).map(line).collect(), quotes);
        Ok(Self { text, ..learning.or_else(|why| casting.map_err(|_| why))? })
    }
}

/// What is worth knowing of a ware besides its price, each in a few words.
pub(super) fn notes(ware: &Ware, rules: &Rules) -> Vec<String> {
    let Some(good) = ware.listing(&rules.economy) else { return Vec::new() };
    let notes = [
        ware.item.and_then(|item| rules.gear.item(item).bundle).map(|pieces| format!("by the bundle of {pieces}")),
        good.lead.map(|span| format!("made to order in {}", rules.units.words(span.0))),
        good.needs.map(|needs| format!("needs {needs}")),
        good.keeps.map(|span| format!("keeps {}", rules.units.words(span.0))),
    ];
    notes.into_iter().flatten().collect()
}

fn about_ware(ware: &Ware, place: Place, rules: &Rules) -> Result<Vec<String>> {
    let (economy, thing) = (&rules.economy, ware.possession(1, rules)?);
    let ranged = ware.listing(economy).filter(|good| good.up_to.is_some() || good.or_more);
    let rarity = Some(economy.rarity(ware, place)).filter(|rarity| economy.rarities.position(*rarity) > Some(0));
    let sacrifice = economy
        .enchanting
        .as_ref()
        .filter(|_| ware.enchanted)
        .map(|it| format!("enchanting takes {} {}", it.points_for(ware.weight(rules)), it.sacrifice));
    let facts = [
        ranged.map(|good| format!("listed at {} (--worth chooses)", economy.range(good))),
        rarity.map(|rarity| rarity.to_string()),
        thing.damage.map(|dice| format!("damage {dice}")),
        (thing.fights.attack != 0).then(|| format!("{:+}% to hit", thing.fights.attack)),
        thing.fights.hp.or(thing.fights.ap).map(|points| format!("breaks at {points}")),
        (ware.each_die(economy) > 0).then(|| format!("+{} on each characteristic die", ware.each_die(economy))),
        sacrifice,
    ];
    let facts: Vec<_> = facts.into_iter().flatten().chain(notes(ware, rules)).collect();
    Ok((!facts.is_empty()).then(|| format!("Note: {}.", facts.join("; "))).into_iter().collect())
}

fn service(
    name: Name,
    particulars: &Particulars,
    dealing: Dealing,
    days: Option<i64>,
    rules: &Rules,
) -> Result<(Price, Vec<String>)> {
    let (economy, service) = (&rules.economy, &rules.economy.services[name]);
    let mut price = particulars.service_price(name, dealing, rules)?;
    let Some(every) = service.every.map(|span| span.0) else {
        return refuse(name, [("--for", days.is_some())]).map(|()| (price, Vec::new()));
    };
    let (paid_days, span) = (economy.days_paid(name), rules.units.words(every));
    let remark = match days {
        Some(days) => {
            ensure!(days > 0, "--for needs at least a day");
            let payments = (days * DAY + every - 1) / every;
            price.times(ratio(paid_days), "working days");
            price.times(ratio(payments), "payments");
            format!("It is paid ahead, for {span} at a time.")
        }
        None if service.daily => {
            format!("That is for a day; {paid_days} of them are paid ahead, for {span} at a time.")
        }
        None => format!("That is for {span}, paid ahead."),
    };
    Ok((price, vec![remark]))
}

fn lodging(name: Name, nights: i64, rules: &Rules) -> (Price, Vec<String>) {
    let (economy, week) = (&rules.economy, rules.units.week / DAY);
    let (bill, row) = (|nights| economy.bill(name, nights, week), &economy.lodgings[name]);
    let remarks = [
        Some(format!("A night is {}, and a week {}.", economy.told(bill(1)), economy.told(bill(week)))),
        (row.sickly > 0).then(|| format!("A stay has a {}% chance of disease.", row.sickly)),
        (!row.found_in.is_empty()).then(|| format!("Only a {} has one.", either(row.found_in.iter().map(|it| it.0)))),
    ];
    let price = Price::new(format_args!("{name} for {}", counted(nights, "night")), ratio(bill(nights)), economy);
    (price, remarks.into_iter().flatten().collect())
}

/// A week of it; or so many days, at the rate for someone who is living above their class.
fn lifestyle(name: Name, days: Option<i64>, rules: &Rules) -> (Price, Vec<String>) {
    let (economy, row) = (&rules.economy, &rules.economy.lifestyles[name]);
    let (weekly, week) = (ratio(economy.sum(&row.weekly)), rules.units.week / DAY);
    let daily = weekly / ratio(if row.wealth.is_some() { economy.upkeep.paid_days.get().into() } else { week });
    let price = match days {
        Some(days) => {
            Price::new(format_args!("{name} living for {}", counted(days, "day")), daily * ratio(days), economy)
        }
        None => Price::new(format_args!("{name} living for a week"), weekly, economy),
    };
    let above = days.filter(|_| row.wealth.is_some()).map(|_| {
        "That is the rate for living above one's class, which is paid for every day; one's own class costs:".to_owned()
    });
    let told = |amount: Ratio| economy.told(amount.ceil());
    let figures = row.wealth.map(|wealth| {
        let season = weekly * Ratio::new(rules.units.season, rules.units.week);
        let [day, week, season, year] = [daily, weekly, season, weekly * ratio(economy.upkeep.weeks_a_year)].map(told);
        format!("Wealth {wealth}: {day} a day, {week} a week, {season} a season, {year} a year.")
    });
    let lodging =
        row.lodging.map(|it| format!("{}, {} a week more", it.0, economy.told(economy.bill(it.0, week, week))));
    let words = [("Food", &row.food), ("Housing", &row.housing), ("Clothing", &row.clothing), ("Lodging", &lodging)];
    let words = words.into_iter().filter_map(|(label, words)| Some(format!("{label}: {}.", words.as_ref()?)));
    (price, above.into_iter().chain(figures).chain(words).collect())
}

/// "In barter: 2.4 cow (100 L each)."
fn in_barter(amount: i64, place: Place, rules: &Rules) -> Result<Option<String>> {
    let measure = |good| {
        let each = Ware::of(good, rules).price(place, rules)?.exact;
        let count = Ratio::new((ratio(amount) * ratio(100) / each).round(), 100);
        Ok(format!("{count} {good} at {}", rules.economy.told(each.floor())))
    };
    let measures = rules.economy.barter_at(place).map(measure).collect::<Result<Vec<_>>>()?;
    Ok((!measures.is_empty()).then(|| format!("In barter: {}.", either(measures))))
}
