//! Coins going in and out of purses. Every one of them passes through here, and so into the ledger.

use astragal_rules::economy::{Place, Purse};
use astragal_rules::gear::Possession;
use astragal_rules::name::listed;
use astragal_rules::sheet::label;
use astragal_rules::{Note, Result, ensure, fault, seen};

use crate::action::{Earn, Exchange, Give, Pay, Settle, Split};
use crate::bazaar::Posting;
use crate::direct::{Director, phrase};
use crate::world::Id;

/// Why money moves.
pub(in crate::direct) struct Cause {
    heading: &'static str,
    /// What the ledger calls it.
    what: String,
    /// The words that end the log's sentence: " for 2 dagger".
    tail: String,
    routine: bool,
}

impl Cause {
    pub fn new(heading: &'static str, what: impl ToString) -> Self {
        let what = what.to_string();
        Self { heading, tail: format!(" for {what}"), what, routine: false }
    }

    /// Left out of the summary of a long skip.
    pub fn routine(self) -> Self {
        Self { routine: true, ..self }
    }

    /// One that goes by any words that the game master gave, and by who is on the other side.
    fn between(heading: &'static str, reason: Option<&String>, other: Option<String>) -> Result<Self> {
        let reason = reason.map(|words| label(words)).transpose()?;
        let tail: String =
            other.into_iter().chain(reason.map(|it| format!("for {it}"))).map(|it| format!(" {it}")).collect();
        let what = if tail.is_empty() { heading } else { tail.trim_start().trim_start_matches("for ") };
        Ok(Self { heading, what: what.to_owned(), tail, routine: false })
    }
}

impl Director<'_> {
    pub(super) fn cash(&self, id: Id) -> i64 {
        self.rules.economy.worth(&self.sheet(id).purse)
    }

    fn savings(&self, id: Id) -> i64 {
        self.rules.economy.worth(&self.sheet(id).savings)
    }

    fn post(&mut self, id: Id, amount: i64, does: String, Cause { heading, what, tail, routine }: Cause) {
        let (who, balance) = (self.world.name(id), self.cash(id).saturating_add(self.savings(id)));
        let purse = Some(self.rules.economy.words(&self.sheet(id).purse)).filter(|words| !words.is_empty());
        let text = format!("{who} {does}{tail}. Purse: {}.", purse.as_deref().unwrap_or("empty"));
        let posting = Posting { id, who, heading: heading.to_owned(), what, amount, balance };
        self.stage.post(self.world.now, Note { routine, ..self.news_of(&[id], text) }, posting);
    }

    pub(super) fn ensure_cash(&self, id: Id, amount: i64, tail: &str) -> Result<()> {
        let (economy, has, who) = (&self.rules.economy, self.cash(id), self.world.name(id));
        let [short, cost, has_told] = [amount - has, amount, has].map(|amount| economy.told(amount));
        ensure!(has >= amount, "{who} is {short} short of the {cost}{tail}, having {has_told}{}", self.other_money(id));
        Ok(())
    }

    /// The end of a refusal, which says where else someone has coins.
    fn other_money(&self, id: Id) -> String {
        let beasts = self.beasts_near(id).into_iter().map(|beast| (self.cash(beast), self.world.name(beast).as_str()));
        let hoards = beasts.chain([(self.savings(id), "home")]).filter(|(amount, _)| *amount > 0);
        match listed(hoards.map(|(amount, place)| format!("{} from {place}", self.rules.economy.told(amount)))) {
            none if none.is_empty() => none,
            some => format!("; `fetch` brings {some}"),
        }
    }

    /// Takes an amount from someone's purse, with change; the coins that it came to.
    pub(in crate::direct) fn debit(&mut self, id: Id, amount: i64, cause: Cause) -> Result<Purse> {
        self.ensure_cash(id, amount, &cause.tail)?;
        let economy = &self.rules.economy;
        let (handed, change) = economy.tender(&self.sheet(id).purse, amount);
        if amount == 0 {
            return Ok(handed);
        }
        let purse = &mut self.sheet_mut(id).purse;
        economy.take_out(purse, &handed)?;
        economy.put(purse, &change)?;
        let (told, words) = (economy.told(amount), economy.words(&handed));
        let how = match change.is_empty() {
            true if told == words => String::new(),
            true => format!(" (as {words})"),
            false => format!(" (with {words}, and {} back)", economy.words(&change)),
        };
        self.post(id, -amount, format!("pays {told}{how}"), cause);
        Ok(if change.is_empty() { handed } else { economy.count_out(amount, economy.unit.0) })
    }

    /// As [`Self::debit`], where a place may take only one coin. The amount is a whole number of those.
    pub(super) fn debit_at(&mut self, id: Id, amount: i64, place: Place, cause: Cause) -> Result<()> {
        let economy = &self.rules.economy;
        match economy.coin_at(place).filter(|coin| amount > 0 && amount % economy.value_of(*coin) == 0) {
            Some(coin) => self
                .hand_over(id, &economy.count_out(amount, coin), "pays", cause)
                .map_err(|why| fault!("only the {coin} is taken here, and {why}; `exchange` changes coins")),
            None => self.debit(id, amount, cause).map(drop),
        }
    }

    /// Takes exactly these coins from someone.
    fn hand_over(&mut self, id: Id, coins: &Purse, verb: &str, cause: Cause) -> Result<()> {
        let (economy, who) = (&self.rules.economy, self.world.name(id));
        let taken = economy.take_out(&mut self.sheet_mut(id).purse, coins);
        taken.map_err(|why| fault!("{who} is {why}{}", self.other_money(id)))?;
        self.post(id, -economy.worth(coins), format!("{verb} {}", economy.words(coins)), cause);
        Ok(())
    }

    fn credit_coins(&mut self, id: Id, coins: &Purse, cause: Cause) -> Result<()> {
        let economy = &self.rules.economy;
        economy.put(&mut self.sheet_mut(id).purse, coins)?;
        if !coins.is_empty() {
            self.post(id, economy.worth(coins), format!("gets {}", economy.words(coins)), cause);
        }
        Ok(())
    }

    /// Pays someone an amount in the coin of the place.
    pub(in crate::direct) fn credit(&mut self, id: Id, amount: i64, place: Place, cause: Cause) -> Result<()> {
        let economy = &self.rules.economy;
        self.credit_coins(id, &economy.count_out(amount, economy.coin_at(place).unwrap_or(economy.unit.0)), cause)
    }

    /// Takes what has fallen due from the purse and then from savings. What they cannot pay, they owe.
    pub(super) fn charge(&mut self, id: Id, amount: i64, cause: Cause) -> Result<()> {
        let economy = &self.rules.economy;
        let (fetched, _) = economy.tender(&self.sheet(id).savings, (amount - self.cash(id)).clamp(0, self.savings(id)));
        if !fetched.is_empty() {
            let sheet = self.sheet_mut(id);
            economy.take_out(&mut sheet.savings, &fetched)?;
            economy.put(&mut sheet.purse, &fetched)?;
        }
        let (paid, tail) = (amount.min(self.cash(id)), cause.tail.clone());
        self.debit(id, paid, cause)?;
        if paid < amount {
            let was = self.world.members[&id].account.arrears;
            let owed = was.saturating_add(amount - paid);
            self.member(id).account.arrears = owed;
            let [short, bill, owed] = [amount - paid, amount, owed].map(|amount| economy.told(amount));
            let text = format!("{} is {short} short of the {bill}{tail}, and owes {owed}.", self.world.name(id));
            self.stage.tell(self.world.now, Note { routine: was > 0, ..self.news_of(&[id], text) });
        }
        Ok(())
    }

    /// Pays off as much of someone's arrears as they can.
    pub(super) fn pay_arrears(&mut self, id: Id) -> Result<()> {
        let paid = self.world.members[&id].account.arrears.min(self.cash(id).saturating_add(self.savings(id)));
        self.member(id).account.arrears -= paid;
        self.charge(id, paid, Cause::new("arrears", "arrears of upkeep").routine())
    }

    fn some_amount(&self, words: &mut Vec<String>) -> Result<i64> {
        let amount = self.rules.economy.amount(phrase(words))?;
        ensure!(amount > 0, "an amount must be more than nothing");
        Ok(amount)
    }

    /// Reads an amount as the coins that it names, where it names whole ones.
    fn some_coins(&self, words: &mut Vec<String>) -> Result<Purse> {
        let (economy, amount) = (&self.rules.economy, self.some_amount(words)?);
        Ok(economy.purse(phrase(words)).unwrap_or_else(|_| economy.count_out(amount, economy.unit.0)))
    }

    pub(super) fn transfer(&mut self, (from, to): (Id, Id), amount: i64, reason: Option<&String>) -> Result<()> {
        ensure!(from != to, "{} cannot pay themselves", self.world.name(from));
        let cause =
            |word, other| Cause::between("transfers", reason, Some(format!("{word} {}", self.world.name(other))));
        let (paying, paid) = (cause("to", to)?, cause("from", from)?);
        let coins = self.debit(from, amount, paying)?;
        self.credit_coins(to, &coins, paid)
    }

    pub(super) fn pay(&mut self, pay: &mut Pay) -> Result<()> {
        let (amount, to) = (self.some_amount(&mut pay.amount)?, pay.to.as_mut().map(|typed| self.one(typed)));
        let to = to.transpose().map_err(|why| fault!("{why} (Leave out --to for someone outside the campaign.)"))?;
        for id in self.all(&mut pay.who)? {
            match to {
                Some(to) => self.transfer((id, to), amount, pay.reason.as_ref())?,
                None => drop(self.debit(id, amount, Cause::between("payments", pay.reason.as_ref(), None)?)?),
            }
        }
        Ok(())
    }

    pub(super) fn earn(&mut self, earn: &mut Earn) -> Result<()> {
        let coins = self.some_coins(&mut earn.amount)?;
        for id in self.all(&mut earn.who)? {
            self.credit_coins(id, &coins, Cause::between("earnings", earn.reason.as_ref(), None)?)?;
        }
        Ok(())
    }

    pub(super) fn exchange(&mut self, exchange: &mut Exchange) -> Result<()> {
        let (economy, typed) = (&self.rules.economy, phrase(&mut exchange.coins).clone());
        let largest = economy.coins.names().max_by_key(|coin| economy.value_of(*coin)).unwrap_or(economy.unit.0);
        let into = exchange.into.as_ref().map_or(Ok(largest), |typed| economy.coin(typed))?;
        let place = self.world.books.place;
        ensure!(!economy.is_wild(place), "there is nobody to change coins in {place}; `arrive` somewhere first");
        let mut changed = false;
        for id in self.all(&mut exchange.who)? {
            let (who, mut purse) = (self.world.name(id), self.sheet(id).purse.clone());
            let old = if typed.is_empty() { purse.clone() } else { economy.purse(&typed)? };
            let new = economy.count_out(economy.worth(&old), into);
            economy.take_out(&mut purse, &old).map_err(|why| fault!("{who} is {why}{}", self.other_money(id)))?;
            economy.put(&mut purse, &new)?;
            let [old, new] = [&old, &new].map(|coins| economy.words(coins));
            if old != new {
                (self.sheet_mut(id).purse, changed) = (purse, true);
                self.tell_load(id, format!("changes {old} into {new}"));
            }
        }
        ensure!(changed, "{} would get the same coins back; --into names the largest to take", exchange.who);
        Ok(())
    }

    pub(super) fn give(&mut self, give: &mut Give) -> Result<()> {
        let (from, to, typed) = (self.one(&mut give.who)?, self.one(&mut give.to)?, phrase(&mut give.what).clone());
        ensure!(from != to, "{} has it already", give.who);
        if let Some(beast) = self.beast(from, &typed) {
            return self.give_beast(beast, (from, to));
        }
        if let Some(charm) = self.charm(from, &typed) {
            return self.pass_charm(charm, from, Some(to));
        }
        let counted = Possession::counted(&typed);
        let is_spelt = |name| self.sheet(from).gear.iter().any(|thing| thing.name.is(name));
        if self.rules.economy.amount(&typed).is_ok() && !counted.as_ref().is_ok_and(|(_, name)| is_spelt(name)) {
            let coins = self.some_coins(&mut give.what)?;
            let cause = |other| Cause::between("transfers", None, Some(other));
            self.hand_over(from, &coins, "gives", cause(format!("to {}", give.to))?)
                .map_err(|why| fault!("{why}; `pay` makes change"))?;
            return self.credit_coins(to, &coins, cause(format!("from {}", give.who))?);
        }
        let (count, name) = counted?;
        ensure!(count != Some(0), "give at least one");
        let count = self.count_of(from, name, count)?;
        let thing = self.part_with(from, name, count)?;
        let thing = self.refit(to, thing);
        let what = self.rules.so_many(thing.count, thing.name);
        self.receive(to, Possession { place: None, ..thing })?;
        let seen = seen!("{} gives something to {}.", self.world.name(from), self.world.name(to));
        self.show_load(from, format!("gives {what} to {}", give.to), Some(seen));
        self.tell_load(to, "takes it".to_owned());
        Ok(())
    }

    pub(super) fn split(&mut self, split: &mut Split) -> Result<()> {
        let (economy, mut coins) = (&self.rules.economy, self.some_coins(&mut split.amount)?);
        let mut ids = self.all(split.among.get_or_insert_with(|| "party".to_owned()))?;
        ids.retain(|id| self.world.is_person(*id, self.rules));
        ensure!(!ids.is_empty(), "there are no people to share it; name them with --among");
        let loot = format!("a share of {}", economy.words(&coins));
        let heading = if split.from.is_some() { "transfers" } else { "loot" };
        if let Some(from) = split.from.as_mut().map(|typed| self.one(typed)).transpose()? {
            coins = self.debit(from, economy.worth(&coins), Cause::new(heading, "sharing out"))?;
        }
        for (id, share) in ids.iter().zip(economy.shares(&coins, ids.len())) {
            self.credit_coins(*id, &share, Cause { tail: format!(", {loot}"), ..Cause::new(heading, &loot) })?;
        }
        Ok(())
    }

    pub(super) fn settle(&mut self, settle: &mut Settle) -> Result<()> {
        let mut ids = self.all(&mut settle.who)?;
        ids.retain(|id| self.world.members[id].account.arrears > 0);
        ensure!(!ids.is_empty(), "there are no arrears for {}", settle.who);
        for id in ids {
            let owed = std::mem::take(&mut self.member(id).account.arrears);
            match settle.forgive {
                true => self.tell(format!("{} is let off {}.", self.world.name(id), self.rules.economy.told(owed))),
                false => drop(self.debit(id, owed, Cause::new("arrears", "arrears of upkeep"))?),
            }
        }
        Ok(())
    }
}
