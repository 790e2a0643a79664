//! Things and coins that change hands, or go to and from home.

use astragal_rules::burden::Reach;
use astragal_rules::economy::{MOST_COINS, Purse, Ware};
use astragal_rules::gear::Possession;
use astragal_rules::name::same;
use astragal_rules::{Fault, Result, Sheet, ensure, fault};

use crate::direct::Director;
use crate::world::Id;

/// Stands for every coin that there is to move.
const MONEY: &str = "money";

/// Someone, or their home.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub id: Id,
    pub at_home: bool,
}

impl Holder {
    pub fn person(id: Id) -> Self {
        Self { id, at_home: false }
    }

    pub fn home(id: Id) -> Self {
        Self { id, at_home: true }
    }
}

impl Director<'_> {
    /// Where someone may have left things: on the beasts, and at home.
    pub(super) fn stores_of(&self, id: Id) -> Vec<Holder> {
        self.beasts_near(id).into_iter().map(Holder::person).chain([Holder::home(id)]).collect()
    }

    /// "on Mule", "at home"
    pub(super) fn whereabouts_of(&self, holder: Holder) -> String {
        if holder.at_home { "at home".to_owned() } else { format!("on {}", self.world.name(holder.id)) }
    }

    fn goods_of(&self, holder: Holder) -> (&[Possession], &Purse) {
        let sheet = self.sheet(holder.id);
        if holder.at_home { (&sheet.stored, &sheet.savings) } else { (&sheet.gear, &sheet.purse) }
    }

    fn kept_by(&self, holder: Holder, typed: &str) -> Result<&Possession> {
        let kind =
            format!("item {} {}'s", if holder.at_home { "at home of" } else { "of" }, self.world.name(holder.id));
        self.among(&kind, typed, self.goods_of(holder).0)
    }

    /// Whether a holder has the thing or the coins that some words name.
    pub(super) fn has(&self, holder: Holder, typed: &str) -> bool {
        let (economy, purse) = (&self.rules.economy, self.goods_of(holder).1);
        let has_coins = |coins: Purse| economy.take_out(&mut purse.clone(), &coins).is_ok();
        let is_ambiguous = |fault: Fault| fault.message.ends_with("more of it");
        (same(typed, MONEY) && !purse.is_empty())
            || economy.purse(typed).is_ok_and(has_coins)
            || Possession::counted(typed)
                .is_ok_and(|(_, name)| self.kept_by(holder, name).err().is_none_or(is_ambiguous))
    }

    /// Moves a thing or some coin from one holder to another; what was moved, in words.
    pub(super) fn shift(&mut self, typed: &str, from: Holder, to: Holder) -> Result<String> {
        let (count, name) = Possession::counted(typed).unwrap_or((None, typed));
        // Of several sizes, the one that fits is meant.
        let asked = Ware::read(name, self.rules).and_then(Result::ok).map(|ware| self.cut_for(to.id, ware));
        let (economy, (things, purse)) = (&self.rules.economy, self.goods_of(from));
        let label = asked.filter(|ware| ware.tags.size.is_some()).map(|ware| ware.label(economy));
        let fitting = things.iter().find(|thing| Some(thing.name) == label && self.world.is_person(to.id, self.rules));
        let thing = fitting.map_or_else(|| self.kept_by(from, name), Ok).cloned();
        let unit = typed.trim_start_matches(|c: char| !c.is_alphabetic());
        let is_coin = economy.purse(typed).is_ok() || (unit != typed && economy.purse(&format!("1 {unit}")).is_ok());
        if (is_coin || same(typed, MONEY)) && !thing.as_ref().is_ok_and(|thing| thing.name.is(name)) {
            let coins = if is_coin { economy.purse(typed)? } else { purse.clone() };
            ensure!(!is_coin || !coins.is_empty(), "\"{typed}\" is nothing to move");
            return self.shift_coins(&coins, from, to);
        }
        let thing = thing?;
        ensure!(count != Some(0), "\"{typed}\" is nothing to move");
        let count = count.map(|count| self.rules.gear.meant(thing.kind(), count));
        let contents = self.rules.load.contents(&thing, count, things);
        if !from.at_home {
            self.within_reach(from.id, &thing, Reach::Round)?;
        }
        let moved = self.convey(&Possession { place: None, ..thing }, count, from, to)?;
        for inner in &contents {
            self.convey(inner, None, from, to)?;
        }
        Ok(if contents.is_empty() { moved } else { format!("{moved} (with all that is in it)") })
    }

    /// Moves so many of a thing, or all, and puts them in the place that it names; what was moved, in words.
    fn convey(&mut self, thing: &Possession, count: Option<u32>, from: Holder, to: Holder) -> Result<String> {
        let moved = match from {
            Holder { id, at_home: false } => {
                Possession { place: thing.place, ..self.part_with(id, thing.name.as_str(), count)? }
            }
            Holder { id, at_home: true } => {
                let count = count.unwrap_or(thing.count);
                let left = thing.count.checked_sub(count).ok_or_else(|| fault!("there is only {thing} at home"))?;
                self.at_home(id, |home| home.keep(thing.name, left));
                Possession { count, ..thing.clone() }
            }
        };
        let moved = self.refit(to.id, moved);
        let words = if moved.count == 1 { moved.to_string() } else { self.rules.so_many(moved.count, moved.name) };
        match to {
            Holder { id, at_home: false } => self.shoulder(id, moved)?,
            Holder { id, at_home: true } => self.at_home(id, |home| home.take(moved))?,
        }
        Ok(words)
    }

    /// Changes what someone has at home, as if it were their gear.
    fn at_home<T>(&mut self, id: Id, change: impl FnOnce(&mut Sheet) -> T) -> T {
        let sheet = self.sheet_mut(id);
        std::mem::swap(&mut sheet.gear, &mut sheet.stored);
        let outcome = change(sheet);
        std::mem::swap(&mut sheet.gear, &mut sheet.stored);
        outcome
    }

    fn shift_coins(&mut self, coins: &Purse, from: Holder, to: Holder) -> Result<String> {
        let (economy, who) = (&self.rules.economy, self.world.name(from.id));
        let (words, there) = (economy.words(coins), if from.at_home { " at home" } else { "" });
        ensure!(!coins.is_empty(), "{who} has no coins{there} to move");
        for (Holder { id, at_home }, sign) in [(from, -1), (to, 1)] {
            let sheet = self.sheet_mut(id);
            let purse = if at_home { &mut sheet.savings } else { &mut sheet.purse };
            let had = if purse.is_empty() { "no coins".to_owned() } else { economy.words(purse) };
            for (coin, count) in coins.iter() {
                match purse.get(coin).unwrap_or(&0) + sign * count {
                    ..0 => return Err(fault!("{who} has {had}{there}, and so not the coins for {words}")),
                    0 => purse.remove(coin),
                    count @ ..=MOST_COINS => purse.insert(coin, count),
                    _ => return Err(fault!("that is past the limit of {MOST_COINS} coins")),
                }
            }
        }
        Ok(words)
    }
}
