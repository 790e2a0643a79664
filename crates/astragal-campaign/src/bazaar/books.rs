//! What the world keeps of money matters: where the party stands, what is on order or on hire, and each one's upkeep.

use astragal_dice::Faces;
use astragal_dice::chance::Seeded;
use astragal_rules::calendar::{DAY, Time};
use astragal_rules::economy::{Keep, Place, Tuition, Ware};
use astragal_rules::gear::Possession;
use astragal_rules::{Name, Result, Rules, Table, fault};
use serde::{Deserialize, Serialize};

use crate::world::{Id, Member, World};

/// Markets take their dice from streams that neither a journal entry nor the weather reaches.
const MARKET_STREAMS: u64 = 1 << 63;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Books {
    pub place: Place,
    /// When the party came to this place, and to any other whose market has not been restocked since they left.
    pub visits: Vec<Visit>,
    /// The day on which upkeep began to be tracked.
    pub opened: i64,
    pub orders: Vec<Order>,
    pub contracts: Vec<Contract>,
    /// Oldest first.
    pub batches: Vec<Batch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub place: Place,
    pub since: Time,
}

/// Goods that are paid for, and being made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub who: Id,
    pub thing: Possession,
    pub ready: Time,
}

/// A wage or a rent, which is paid ahead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contract {
    pub who: Id,
    pub name: Name,
    pub service: Name,
    pub amount: i64,
    pub due: Time,
}

/// So many of something in someone's gear that spoil together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub who: Id,
    pub item: Name,
    pub count: u32,
    pub spoils: Time,
}

/// What someone has chosen, where they may leave it to the rules or do without.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    #[default]
    Usual,
    Nothing,
    This(Name),
}

impl Choice {
    fn or(self, usual: Option<Name>) -> Option<Name> {
        match self {
            Self::Usual => usual,
            Self::Nothing => None,
            Self::This(name) => Some(name),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub lifestyle: Choice,
    pub lodging: Choice,
    /// The percent that they save on it.
    pub frugal: i32,
    /// For a week's work, in place of their Wealth's.
    pub income: Option<i64>,
    /// Who pays for them.
    pub keeper: Option<Id>,
    /// The days of this week that have gone to each thing.
    pub tally: Vec<(Day, i64)>,
    pub arrears: i64,
    /// What a beast was bought as, and the figure that was chosen from the list's range.
    pub bought_as: Option<(Name, Option<i64>)>,
}

/// What a day may count toward.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Day {
    /// Work, at so much for a week.
    Work(i64),
    /// A lifestyle, and the percent that was saved on it.
    Living(Name, i32),
    /// It cost nothing to live.
    Free,
    Lodging(Name),
}

/// The terms of a standing course.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schooling {
    pub tuition: Tuition,
    /// It is paid for even while upkeep is not tracked.
    pub agreed: bool,
    /// The teacher is to hand even in the wilds.
    pub anywhere: bool,
}

/// FNV-1a, since the standard hasher may change between releases.
fn hashed(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

impl World {
    /// Whether someone is of the people's build, and so has a lifestyle and not a stall.
    pub fn is_person(&self, id: Id, rules: &Rules) -> bool {
        let body = |species| rules.characters.species[species].body;
        body(self.members[&id].sheet.species) == body(rules.characters.default_species.0)
    }

    /// Who pays for someone: their keeper, or for a beast its rider or else the first of the party's people.
    pub fn payer(&self, id: Id, rules: &Rules) -> Id {
        let (name, people) = (self.name(id), || self.party().filter(|other| self.is_person(*other, rules)));
        let rider = || people().find(|other| self.members[other].sheet.mount == Some(name));
        let keeper = self.members[&id].account.keeper.filter(|keeper| self.party().any(|other| other == *keeper));
        match self.is_person(id, rules) {
            true => keeper.unwrap_or(id),
            false => keeper.or_else(rider).or_else(|| people().next()).unwrap_or(id),
        }
    }

    /// The lifestyle that someone was born to.
    pub fn class(&self, id: Id, rules: &Rules) -> Name {
        let own = self.members[&id].sheet.wealth.and_then(|wealth| rules.economy.class(wealth).ok());
        own.unwrap_or(rules.economy.upkeep.usual.0)
    }

    pub fn lifestyle(&self, id: Id, rules: &Rules) -> Option<Name> {
        self.members[&id].account.lifestyle.or(self.is_person(id, rules).then(|| self.class(id, rules)))
    }

    /// What a week's work earns someone.
    pub fn income(&self, id: Id, rules: &Rules) -> i64 {
        let class = &rules.economy.lifestyles[self.class(id, rules)];
        let earned = class.wealth.filter(|_| self.is_person(id, rules)).map(|_| rules.economy.sum(&class.weekly));
        self.members[&id].account.income.or(earned).unwrap_or(0)
    }

    /// Where someone sleeps when they are not on the road.
    pub fn lodging(&self, id: Id, rules: &Rules) -> Option<Name> {
        rules.economy.lodging_at(self.chosen_lodging(id, rules)?, self.books.place)
    }

    /// Where someone would sleep if the place had it. A beast is stabled while its keeper lodges.
    pub fn chosen_lodging(&self, id: Id, rules: &Rules) -> Option<Name> {
        let economy = &rules.economy;
        let usual = if self.is_person(id, rules) {
            self.lifestyle(id, rules).and_then(|lifestyle| economy.lifestyles[lifestyle].lodging)
        } else {
            let keeper = self.payer(id, rules);
            economy.upkeep.stabling.filter(|_| self.is_person(keeper, rules) && self.lodging(keeper, rules).is_some())
        };
        self.members[&id].account.lodging.or(usual.map(|lodging| lodging.0))
    }

    /// Whether someone's standing course needs a paid teacher, where there are none.
    pub fn lacks_teacher(&self, id: Id, rules: &Rules) -> bool {
        let schooling = self.members[&id].standing.and_then(|standing| standing.schooling);
        rules.economy.is_wild(self.books.place)
            && schooling.is_some_and(|it| !it.anywhere)
            && self.keep(id, rules).tuition.is_some_and(|tuition| tuition.times.0 > 0.into())
    }

    /// How money bears on what someone does when no action says otherwise.
    pub fn keep(&self, id: Id, rules: &Rules) -> Keep {
        let member = &self.members[&id];
        let tracked = self.tracking.upkeep && member.in_party();
        let schooling = member.standing.and_then(|standing| standing.schooling);
        let lodging = tracked.then(|| self.lodging(id, rules)).flatten();
        Keep {
            tracked,
            lodging,
            place: lodging.map_or(0, |_| hashed(&self.books.place.to_string()) as u32),
            week: None,
            tuition: schooling.filter(|it| tracked || it.agreed).map(|it| it.tuition),
            arrears: member.account.arrears,
        }
    }

    /// Refuses other rules that lack something which the books name.
    pub fn ensure_books_fit(&self, rules: &Rules) -> Result<()> {
        fn lacks<T>(table: &Table<T>, kind: &str, names: impl IntoIterator<Item = Name>) -> Result<()> {
            match names.into_iter().find(|name| table.get(*name).is_none()) {
                Some(name) => {
                    Err(fault!("those rules have no {kind} called \"{name}\", which is in use; give it up first"))
                }
                None => Ok(()),
            }
        }

        let (economy, books) = (&rules.economy, &self.books);
        lacks(&economy.regions, "region", books.place.region)?;
        lacks(&economy.settlements, "size of place", books.place.settlement)?;
        lacks(&economy.services, "service", books.contracts.iter().map(|it| it.service))?;
        for Member { account, standing, .. } in self.members.values() {
            lacks(&economy.services, "service", standing.and_then(|it| Some(it.schooling?.tuition.service)))?;
            lacks(&economy.lifestyles, "lifestyle", account.lifestyle.or(None))?;
            lacks(&economy.lodgings, "lodging", account.lodging.or(None))?;
            account.tally.iter().try_for_each(|(day, _)| match *day {
                Day::Living(name, _) => lacks(&economy.lifestyles, "lifestyle", [name]),
                Day::Lodging(name) => lacks(&economy.lodgings, "lodging", [name]),
                Day::Work(_) | Day::Free => Ok(()),
            })?;
        }
        Ok(())
    }

    /// When the week's accounts are first settled after `time`.
    pub fn reckoning(&self, time: Time, rules: &Rules) -> Time {
        let start = if rules.economy.upkeep.by_calendar { 0 } else { self.books.opened * DAY };
        time + rules.units.week - (time - start).rem_euclid(rules.units.week)
    }

    /// When the market here last had new stock, which is counted from the party's coming.
    pub fn stocked(&self, rules: &Rules) -> Time {
        let since = self.books.visits.iter().find(|visit| visit.place == self.books.place).map_or(0, |it| it.since);
        self.now - (self.now - since).rem_euclid(rules.economy.restocks.0)
    }

    /// The market here, with its present stock.
    pub fn market(&self, rules: &Rules) -> Visit {
        Visit { place: self.books.place, since: self.stocked(rules) }
    }

    /// Those whose stock the party has been able to see.
    pub fn known_markets(&self, rules: &Rules) -> Vec<Visit> {
        self.books.visits.iter().copied().chain([self.market(rules)]).collect()
    }

    /// The market's d100 for a ware, which is the same whenever it is asked for until the next stock comes.
    pub fn market_roll(&self, ware: &Ware, rules: &Rules) -> u8 {
        let Place { name, settlement, region } = self.books.place;
        let names = [name, settlement, region, Some(ware.name(&rules.economy))].map(|it| it.map_or("", Name::as_str));
        let question = format!("{}/{}", names.join("/"), self.stocked(rules));
        Seeded::new(self.seed, MARKET_STREAMS | hashed(&question)).face(100) as u8
    }
}

impl Books {
    /// The date has been set, and everything keeps its distance from now.
    pub fn shift(&mut self, later: i64) {
        let times = (self.visits.iter_mut().map(|visit| &mut visit.since))
            .chain(self.orders.iter_mut().map(|order| &mut order.ready))
            .chain(self.contracts.iter_mut().map(|contract| &mut contract.due))
            .chain(self.batches.iter_mut().map(|batch| &mut batch.spoils));
        times.for_each(|time| *time += later);
        self.opened += later / DAY;
    }

    /// All that will fall due, with whom for and what it is.
    pub fn agenda(&self, upkeep: bool, rules: &Rules) -> impl Iterator<Item = (Time, Id, String)> {
        let orders =
            self.orders.iter().map(|it| (it.ready, it.who, format!("{} {} ready", it.thing.count, it.thing.name)));
        let payment =
            |it: &Contract| (it.due, it.who, format!("{} due for {}", rules.economy.told(it.amount), it.name));
        let batches = self.batches.iter().map(|it| (it.spoils, it.who, format!("{} {} will spoil", it.count, it.item)));
        orders.chain(self.contracts.iter().filter(move |_| upkeep).map(payment)).chain(batches)
    }
}
