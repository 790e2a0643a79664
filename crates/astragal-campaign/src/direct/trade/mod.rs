//! Money and goods changing hands.

mod accounts;
mod beasts;
mod keepsakes;
mod lessons;
mod living;
mod magic;
mod shop;
mod till;
mod upkeep;

use astragal_rules::economy::Place;
use astragal_rules::name::{either, same};
use astragal_rules::sheet::label;
use astragal_rules::{Result, ensure, fault};

pub(super) use self::upkeep::is_taught;
use super::{Director, phrase};
use crate::action::{Arrive, TradeAction};
use crate::bazaar::books::Visit;

impl Director<'_> {
    pub(super) fn perform_trade(&mut self, action: &mut TradeAction) -> Result<()> {
        self.date_perishables();
        match action {
            TradeAction::Arrive(it) => self.arrive(it),
            TradeAction::Buy(it) => self.buy(it),
            TradeAction::Sell(it) => self.sell(it),
            TradeAction::Pay(it) => self.pay(it),
            TradeAction::Earn(it) => self.earn(it),
            TradeAction::Exchange(it) => self.exchange(it),
            TradeAction::Give(it) => self.give(it),
            TradeAction::Split(it) => self.split(it),
            TradeAction::Settle(it) => self.settle(it),
            TradeAction::Live(it) => self.live(it),
            TradeAction::Hire(it) => self.hire(it),
            TradeAction::Release(it) => self.release(it),
            TradeAction::Train(it) => self.train(it),
            TradeAction::Commission(it) => self.commission(it),
            TradeAction::Enchant(it) => self.enchant(it),
        }?;
        self.date_perishables();
        Ok(())
    }

    /// The place that some words name. The region stays as it was unless they name another.
    fn place(&self, arrive: &mut Arrive) -> Result<Place> {
        let (economy, here) = (&self.rules.economy, self.world.books.place);
        let typed = phrase(&mut arrive.place).clone();
        if same(&typed, "nowhere") {
            ensure!(arrive.region.is_none() && arrive.name.is_none(), "nowhere has no region or name");
            return Ok(Place::default());
        }
        let size = |typed: &str| economy.settlements.find("size of place", typed);
        let both = || {
            let (first, rest) = typed.split_once(' ')?;
            Some((Some(size(first).ok()?), Some(economy.region(rest.trim_start_matches("in ")).ok()?)))
        };
        let (settlement, region) = match (size(&typed), economy.region(&typed)) {
            _ if typed.is_empty() => (None, None),
            (Ok(size), _) => (Some(size), None),
            (_, Ok(region)) => (None, Some(region)),
            (Err(why), _) => both().ok_or_else(|| fault!("{why} (A region follows --in, and a name --name.)"))?,
        };
        let region = arrive.region.as_ref().map(|typed| economy.region(typed)).transpose()?.or(region);
        // A name is the same place however it is typed.
        let known = |typed: &str| self.world.books.visits.iter().find_map(|it| it.place.name.filter(|it| it.is(typed)));
        Ok(Place {
            name: arrive.name.as_deref().map(|typed| known(typed).map_or_else(|| label(typed), Ok)).transpose()?,
            settlement: settlement.or(economy.settlements.names().next()),
            region: region.or(here.region),
        })
    }

    fn move_to(&mut self, place: Place) {
        let (restocks, stocked) = (self.rules.economy.restocks.0, self.world.stocked(self.rules));
        let (now, books) = (self.world.now, &mut self.world.books);
        books.visits.iter_mut().filter(|visit| visit.place == books.place).for_each(|visit| visit.since = stocked);
        books.visits.retain(|visit| visit.since + restocks > now);
        if books.visits.iter().all(|visit| visit.place != place) {
            books.visits.push(Visit { place, since: now });
        }
        books.place = place;
    }

    /// The whole party takes to the road, and leaves any settlement behind.
    pub(super) fn set_out(&mut self) {
        let (economy, here) = (&self.rules.economy, self.world.books.place);
        let wilds = economy.settlements.iter().find(|(_, it)| it.wild).map(|(name, _)| name);
        if wilds.is_some() && here.settlement.is_some() && !economy.is_wild(here) {
            self.move_to(Place { name: None, settlement: wilds, ..here });
            self.tell(format!("The party leaves {here}; `arrive` says where it comes to."));
            self.world.party().collect::<Vec<_>>().into_iter().for_each(|id| self.tell_teacherless(id));
        }
    }

    fn arrive(&mut self, arrive: &mut Arrive) -> Result<()> {
        let (economy, place) = (&self.rules.economy, self.place(arrive)?);
        self.move_to(place);
        let barter = either(economy.barter_at(place));
        let ways = match economy.coin_at(place) {
            Some(coin) => format!(" Only the {coin} is taken here."),
            None if barter.is_empty() => barter,
            None => format!(" Barter goes by the {barter}."),
        };
        self.tell(format!("The party is in {place}.{ways}"));
        for id in self.world.party().collect::<Vec<_>>() {
            if self.world.tracking.upkeep {
                self.tell_living(id);
            }
            self.tell_teacherless(id);
        }
        Ok(())
    }

    /// Refuses to look for someone in the wilds, unless the game master has overruled that with `flag`.
    fn ensure_peopled(&self, whom: impl std::fmt::Display, (flag, given): (&str, bool)) -> Result<()> {
        let place = self.world.books.place;
        let is_peopled = given || !self.rules.economy.is_wild(place);
        ensure!(is_peopled, "there is no {whom} in {place}; `arrive` somewhere first, or overrule that with {flag}");
        Ok(())
    }
}
