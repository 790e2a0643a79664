//! How people live, and whom and what they hire.

use astragal_rules::calendar::DAY;
use astragal_rules::economy::{Dealing, Place};
use astragal_rules::formula::ratio;
use astragal_rules::gear::{Possession, singulars};
use astragal_rules::name::{find, same};
use astragal_rules::sheet::label;
use astragal_rules::{Result, Table, ensure, fault};

use super::till::Cause;
use crate::action::{Hire, Live, Release};
use crate::bazaar::books::{Choice, Contract};
use crate::bazaar::for_all;
use crate::bazaar::offer::amount;
use crate::direct::{Director, phrase, pick};
use crate::world::Id;

fn choice<T>(typed: &mut String, kind: &str, table: &Table<T>) -> Result<Choice> {
    Ok(match typed {
        _ if same(typed, "usual") => Choice::Usual,
        _ if same(typed, "none") => Choice::Nothing,
        _ => Choice::This(pick(typed, kind, table)?),
    })
}

impl Director<'_> {
    pub(super) fn live(&mut self, live: &mut Live) -> Result<()> {
        let (economy, place, typed) = (&self.rules.economy, self.world.books.place, phrase(&mut live.lifestyle));
        let lifestyle = match typed.parse() {
            _ if typed.is_empty() => None,
            Ok(wealth) => Some(Choice::This(economy.class(wealth)?)),
            Err(_) => Some(choice(typed, "lifestyle", &economy.lifestyles)?),
        };
        let lodging = live.lodging.as_mut().map(|typed| choice(typed, "lodging", &economy.lodgings)).transpose()?;
        if let Some(Choice::This(lodging)) = lodging {
            ensure!(
                economy.has_lodging(lodging, place),
                "there is no {lodging} in {place}; `market lodgings` lists them"
            );
        }
        if let Some(frugal @ 1..) = live.frugal {
            let (least, most) = economy.upkeep.frugal.ok_or_else(|| fault!("these rules have no frugal living"))?;
            ensure!((least.into()..=most.into()).contains(&frugal), "frugal living saves from {least} to {most}%");
        }
        let (income, keeper) = (amount(live.income.as_ref(), economy)?, live.kept_by.as_mut().map(|it| self.one(it)));
        let keeper = keeper.transpose()?;
        if let Some(keeper) = keeper {
            ensure!(self.world.members[&keeper].in_party(), "only one of the party can keep someone");
        }
        let ids = self.all(&mut live.who)?;
        // Among several, the beasts have no share in how the people live.
        let is_meant = |id: &&Id| ids.len() == 1 || self.world.is_person(**id, self.rules);
        for id in ids.iter().filter(is_meant).copied().collect::<Vec<_>>() {
            ensure!(
                self.world.members[&id].in_party(),
                "{} is not in the party, and has no upkeep",
                self.world.name(id)
            );
            let account = &mut self.member(id).account;
            account.lifestyle = lifestyle.unwrap_or(account.lifestyle);
            account.lodging = lodging.unwrap_or(account.lodging);
            account.frugal = live.frugal.unwrap_or(account.frugal);
            (account.income, account.keeper) = (income.or(account.income), keeper.or(account.keeper));
            self.tell_living(id);
        }
        if !self.world.tracking.upkeep {
            self.tell("None of that is paid until `track upkeep on`.".to_owned());
        }
        Ok(())
    }

    /// Says what someone's week costs and brings in.
    pub(in crate::direct) fn tell_living(&mut self, id: Id) {
        let (rules, economy, week) = (self.rules, &self.rules.economy, self.rules.units.week / DAY);
        let (frugal, payer) = (self.world.members[&id].account.frugal, self.world.payer(id, rules));
        let living = self.world.lifestyle(id, rules).map(|name| {
            let how = match (frugal, self.lives_above(id, name)) {
                (0, false) => String::new(),
                (0, true) => ", by the day as it is above their class".to_owned(),
                (_, _) => format!(", saving {frugal}%"),
            };
            format!("{name} living {}{how}", economy.told(self.cost_of_living(id, (name, frugal), week, week)))
        });
        let lodging = self.world.lodging(id, rules).map(|name| {
            let lacking = self.world.chosen_lodging(id, rules).filter(|chosen| *chosen != name);
            let why = lacking.map(|chosen| format!(", as there is no {chosen} here")).unwrap_or_default();
            format!("{name} {}{why}", economy.told(economy.bill(name, week, week)))
        });
        let income = Some(self.world.income(id, rules)).filter(|income| *income > 0);
        let parts = [living, lodging, income.map(|income| format!("income {} if at work", economy.told(income)))];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if !parts.is_empty() {
            let paid = if payer == id { String::new() } else { format!(", paid by {}", self.world.name(payer)) };
            self.tell(format!("{}'s week{paid}: {}.", self.world.name(id), parts.join("; ")));
        } else if self.world.is_person(id, rules) {
            self.tell(format!("{}'s week costs nothing.", self.world.name(id)));
        }
    }

    pub(super) fn hire(&mut self, hire: &mut Hire) -> Result<()> {
        let (rules, economy, id) = (self.rules, &self.rules.economy, self.one(&mut hire.who)?);
        self.ensure_alive(id)?;
        let (count, typed) = Possession::counted(phrase(&mut hire.what))?;
        let count = count.unwrap_or(1);
        ensure!(count > 0, "hire at least one");
        let hires = || economy.service_spellings().filter(|(_, name)| economy.services[*name].every.is_some());
        let service = find("hireling or rent", typed, hires())
            .or_else(|why| singulars(typed).find_map(|one| find("", &one, hires()).ok()).ok_or(why))?;
        self.ensure_peopled(service, ("--anyway", hire.anyway))?;
        let usual = if count > 1 { format!("{count} {service}") } else { service.to_string() };
        let name = label(hire.name.as_ref().unwrap_or(&usual))?;
        let is_new = self.world.books.contracts.iter().all(|it| it.who != id || !it.name.is(name.as_str()));
        ensure!(is_new, "{} is paying for {name} already; give this one another --name", hire.who);

        let mut price = self.agreed(service, hire.price.as_ref(), || hire.terms.price(service, &hire.extent, rules))?;
        price.times(ratio(economy.days_paid(service)), "working days");
        let amount = self.quote(&for_all(price, count), Dealing::Buying, Place::default())?;
        let due = self.world.now + economy.services[service].every.map_or(0, |every| every.0);
        let contract = Contract { who: id, name, service, amount, due };
        self.debit(id, amount, self.cause_of(&contract))?;
        let untracked = if self.world.tracking.upkeep { "" } else { ", if upkeep is tracked by then" };
        self.tell(format!("The next payment falls on {}{untracked}.", self.when(due)));
        self.world.books.contracts.push(contract);
        Ok(())
    }

    pub(super) fn cause_of(&self, contract: &Contract) -> Cause {
        let (heading, word) = match self.rules.economy.services[contract.service].daily {
            true => ("wages", "wages"),
            false => ("rents", "rent"),
        };
        Cause::new(heading, format_args!("{word} ({})", contract.name))
    }

    pub(super) fn release(&mut self, release: &mut Release) -> Result<()> {
        let (id, typed) = (self.one(&mut release.who)?, phrase(&mut release.what));
        let theirs = self.world.books.contracts.iter().enumerate().filter(|(_, it)| it.who == id);
        let at = find(
            &format!("hireling or rent of {}'s", release.who),
            typed,
            theirs.map(|(at, it)| (it.name.as_str(), at)),
        )?;
        let name = self.world.books.contracts.remove(at).name;
        *typed = name.to_string();
        self.tell(format!("{} pays for {name} no longer.", release.who));
        Ok(())
    }
}
