//! Whatever is priced by a formula: teaching, magic, wages, rents and the price of a life.

use std::cell::Cell;

use astragal_dice::Ratio;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::ware::spellings;
use super::{Economy, Price, Sum};
use crate::amount::Quantity;
use crate::calendar::Span;
use crate::formula::ratio;
use crate::name::{counted, find, listed};
use crate::rules::{Flaw, stray};
use crate::schema::{formula_of, single};
use crate::{Name, Result, Table, ensure};

/// The names that a service's formula may use, each with the flag that gives it.
const NAMES: [(&str, &str); 7] = [
    ("points", "--points"),
    ("known", "--known"),
    ("score", "--score"),
    ("days", "--score"),
    ("pay", "--pay"),
    ("income", "--wealth"),
    ("wage", "--wealth"),
];

/// A price in the usual coin. It is not a [`crate::formula::Formula`], since it must tell which names it reads.
#[derive(Debug)]
pub struct Tariff(astragal_dice::Formula);

single!(Tariff, formula_of(&NAMES.map(|(name, _)| name), false), ["string", "number"]);

impl Tariff {
    /// Its value, and the places in [`NAMES`] of the figures that it read.
    fn work_out(&self, figures: &[Option<Ratio>; NAMES.len()]) -> (Ratio, Vec<usize>) {
        let read = [const { Cell::new(false) }; NAMES.len()];
        let value = self.0.value(|slot| {
            read[slot].set(true);
            figures[slot].unwrap_or(ratio(0))
        });
        (value, (0..NAMES.len()).filter(|slot| read[*slot].get()).collect())
    }
}

impl<'de> Deserialize<'de> for Tariff {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Sum::deserialize(deserializer)?.to_string();
        astragal_dice::Formula::parse(&text, &NAMES.map(|(name, _)| name)).map(Self).map_err(de::Error::custom)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Service {
    /// The price in the usual coin; `known` is the points had already, and `days` the length of a course.
    pub price: Tariff,
    /// The service's other names.
    #[serde(default)]
    pub also: Vec<Name>,
    /// What the buyer's standing multiplies the price by.
    #[serde(default)]
    pub standing: Table<Quantity>,
    /// What each degree of danger multiplies the price by.
    #[serde(default)]
    pub danger: Table<Quantity>,
    /// What any other circumstance multiplies the price by; a way of training is one, under its own name.
    #[serde(default)]
    pub terms: Table<Quantity>,
    /// Only the dearest of its terms counts, however many hold.
    #[serde(default)]
    pub terms_overlap: bool,
    /// What the price is multiplied by for each place that a spell stands under its caster's best.
    pub each_place: Option<Quantity>,
    /// The time that it takes, for each point if it has any.
    pub takes: Option<Span>,
    /// How many times as long some of its terms make it take.
    #[serde(default)]
    pub slower: Table<u8>,
    /// The service is hired, and paid for ahead this often.
    pub every: Option<Span>,
    /// Its price is a day's wage, and each payment is for a week's working days.
    #[serde(default)]
    pub daily: bool,
    /// What the service is a course of training in.
    #[serde(default)]
    pub trains: Vec<Subject>,
    /// The kinds of magic that the service teaches; `any` stands for them all.
    #[serde(default)]
    pub teaches: Vec<Name>,
    /// The kinds of magic that the service casts.
    #[serde(default)]
    pub casts: Vec<Name>,
    /// The service is a charm that holds a spell of one of these kinds.
    #[serde(default)]
    pub holds: Vec<Name>,
    /// The service is a charm that is this kind of store for magic points.
    pub store: Option<Name>,
    /// The service is a thing, which its buyer keeps.
    #[serde(default)]
    pub kept: bool,
    /// The characteristic that the seller of the service gives up for good.
    pub sacrifice: Option<Name>,
    /// The share of its price that a seller gets, in place of the usual.
    pub resale: Option<Quantity>,
    /// No money can buy the service.
    #[serde(default)]
    pub priceless: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// Any skill.
    Skills,
    /// Any characteristic that can be trained.
    Characteristics,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Standing {
    /// The standing's other names.
    pub also: Vec<Name>,
    /// The ranks in a cult that give the standing.
    pub ranks: Vec<Name>,
    /// It is the standing of someone who has no rank in the cult.
    pub outside: bool,
}

/// What a service is asked to do, and for whom.
#[derive(Clone, Debug, Default)]
pub struct Brief {
    pub points: Option<i32>,
    pub known: i32,
    /// A skill or characteristic, and the days of a course in it.
    pub course: Option<(i32, i32)>,
    pub pay: Option<i64>,
    pub wealth: Option<i32>,
    pub places: i32,
    pub standing: Option<Name>,
    pub danger: Option<Name>,
    pub terms: Vec<Name>,
}

/// The terms on which someone is taught.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuition {
    pub service: Name,
    /// All that their standing and the circumstances multiply the fee by.
    pub times: Quantity,
    pub pay: Option<i64>,
    /// The teacher's own score, past which they have nothing to teach.
    pub teacher: Option<i32>,
}

impl Service {
    /// Whether one of its lists of kinds of magic has this one.
    pub fn covers(kinds: &[Name], kind: Name) -> bool {
        kinds.iter().any(|it| it.is(kind.as_str()) || it.is("any"))
    }

    /// The figures that its price goes by: "points", "wealth".
    pub fn goes_by(&self) -> Vec<&'static str> {
        let mut flags: Vec<_> = self.price.work_out(&[None; NAMES.len()]).1.iter().map(|slot| NAMES[*slot].1).collect();
        flags.dedup();
        flags.into_iter().map(|flag| flag.trim_start_matches('-')).collect()
    }

    /// What the circumstances multiply its price by, each with its reason.
    fn factors(&self, brief: &Brief) -> impl Iterator<Item = (Ratio, String)> {
        let standing = brief.standing.and_then(|name| Some((self.standing.get(name)?.0, name.to_string())));
        let danger = brief.danger.map(|name| (self.danger[name].0, format!("{name} danger")));
        let mut terms: Vec<_> = brief.terms.iter().map(|name| (self.terms[*name].0, name.to_string())).collect();
        if self.terms_overlap {
            terms = terms.into_iter().max().into_iter().collect();
        }
        let places = self.each_place.filter(|_| brief.places > 0).map(|each| {
            let factor = (0..brief.places).fold(ratio(1), |factor, _| factor * each.0);
            (factor, format!("for {} lower", counted(brief.places, "place")))
        });
        danger.into_iter().chain(terms).chain(places).chain(standing)
    }

    pub fn factor(&self, brief: &Brief) -> Ratio {
        self.factors(brief).fold(ratio(1), |all, (factor, _)| all * factor)
    }

    /// The seconds that it takes, where each point would otherwise take `usual`.
    pub fn time(&self, brief: &Brief, usual: i64) -> i64 {
        let slower = brief.terms.iter().filter_map(|term| self.slower.get(*term)).map(|times| i64::from(*times));
        let each = self.takes.map_or(usual, |span| span.0);
        slower.fold(each.saturating_mul(brief.points.unwrap_or(1).into()), i64::saturating_mul)
    }
}

impl Economy {
    pub(super) fn services_flaw(&self) -> Option<Flaw> {
        let service = |(name, service): (Name, &Service)| {
            let standings = || stray(&format!("economy.services.{name}.standing"), &service.standing, &self.standings);
            let slower = || stray(&format!("economy.services.{name}.slower"), &service.slower, &service.terms);
            standings().or_else(slower)
        };
        let metal = self.enchanting.iter().map(|it| &it.metal_price);
        self.services.iter().find_map(service).or_else(|| self.sums_flaw(format_args!("enchanting"), metal))
    }

    pub fn service_spellings(&self) -> impl Iterator<Item = (&'static str, Name)> + Clone {
        spellings(&self.services, |service| &service.also)
    }

    /// The first service that is so.
    pub fn service(&self, such: impl Fn(&Service) -> bool) -> Option<Name> {
        self.services.iter().find(|(_, service)| such(service)).map(|(name, _)| name)
    }

    /// The service that trains a characteristic, or a skill.
    pub fn trainer(&self, is_characteristic: bool) -> Option<Name> {
        let subject = if is_characteristic { Subject::Characteristics } else { Subject::Skills };
        self.service(|service| service.trains.contains(&subject))
    }

    /// How many times a hire's price is paid at once.
    pub fn days_paid(&self, service: Name) -> u32 {
        if self.services[service].daily { self.upkeep.paid_days.get() } else { 1 }
    }

    pub fn standing(&self, typed: &str) -> Result<Name> {
        ensure!(!self.standings.is_empty(), "in these rules standing has no bearing on a price; leave out --as");
        find("standing", typed, spellings(&self.standings, |standing| &standing.also))
    }

    /// The standing that goes with a rank in a cult, or with having none.
    pub fn standing_of(&self, rank: Option<Name>) -> Option<Name> {
        let gives = |it: &Standing| rank.map_or(it.outside, |rank| it.ranks.iter().any(|it| it.is(rank.as_str())));
        self.standings.iter().find(|(_, standing)| gives(standing)).map(|(name, _)| name)
    }

    /// What a service costs, and the flags whose figures went into that.
    pub fn price_of(&self, name: Name, brief: &Brief) -> Result<(Price, Vec<&'static str>)> {
        let (service, unit) = (&self.services[name], ratio(self.value_of(self.unit.0)));
        ensure!(!service.priceless, "{name} has no price; name one with --price");
        let weekly =
            brief.wealth.map(|wealth| Ok(ratio(self.sum(&self.lifestyles[self.class(wealth)?].weekly)) / unit));
        let (weekly, upkeep) = (weekly.transpose()?, &self.upkeep);
        let figures = [
            brief.points.map(ratio),
            Some(ratio(brief.known)),
            brief.course.map(|(score, _)| ratio(score)),
            brief.course.map(|(_, days)| ratio(days)),
            brief.pay.map(|pay| ratio(pay) / unit),
            weekly.map(|weekly| weekly * ratio(upkeep.weeks_a_year)),
            weekly.map(|weekly| weekly / ratio(upkeep.paid_days.get())),
        ];
        let (base, slots) = service.price.work_out(&figures);
        let read = || slots.iter().copied();
        let mut missing: Vec<_> = read().filter(|slot| figures[*slot].is_none()).map(|slot| NAMES[slot].1).collect();
        missing.dedup();
        ensure!(missing.is_empty(), "the price of {name} needs {}", listed(missing));

        let said = |slot: usize| match (NAMES[slot].0, figures[slot]?) {
            (_, figure) if figure == ratio(0) => None,
            ("points", points) => Some(counted(points.floor(), "point")),
            ("days", days) => Some(counted(days.floor(), "day")),
            ("score", score) => Some(format!("at {score}")),
            ("known", known) => Some(format!("{known} known")),
            (name, money) => Some(format!("{name} {}", self.told((money * unit).round()))),
        };
        let said = read().filter_map(said).collect::<Vec<_>>().join(", ");
        let what = if said.is_empty() { name.to_string() } else { format!("{name} ({said})") };
        let mut price = Price::new(what, (base * unit).max(ratio(0)), self);
        service.factors(brief).for_each(|(factor, why)| price.times(factor, why));
        Ok((price, read().map(|slot| NAMES[slot].1).collect()))
    }

    /// The fee for a course of so many days in a score.
    pub fn fee(&self, tuition: Tuition, course: (i32, i32)) -> i64 {
        let price =
            self.price_of(tuition.service, &Brief { course: Some(course), pay: tuition.pay, ..Brief::default() });
        price.map_or(0, |(price, _)| (price.exact * tuition.times.0).ceil())
    }
}
