//! Carries a campaign's state over to other rules. What they lack is converted, or else refused by name.

use std::sync::Arc;

use astragal_dice::chance::Seeded;
use astragal_rules::amount::bounded;
use astragal_rules::calendar::{Calendar, DAY, Day, Time};
use astragal_rules::clock::Due;
use astragal_rules::condition::Mark;
use astragal_rules::economy::{MOST_COINS, Purse, Trace};
use astragal_rules::load::{Layer, load};
use astragal_rules::name::{listed, same};
use astragal_rules::overrule::Overrule;
use astragal_rules::{Actor, Blind, Condition, Cue, Fault, Name, Result, Rules, ensure, fault, growth};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Edition;
use super::names::{AFFLICTIONS, COINS, Fate, ON_SHEETS, SKILLS, Trees, respelt};
use crate::action::{Action, Date};
use crate::bazaar::books;
use crate::plan::Step;
use crate::play::{Hitch, play, take_stock};
use crate::world::{Id, Member, State, World};

const CAMPAIGN: &str = "the campaign";

struct Conversion<'a> {
    old: &'a Rules,
    new: Arc<Rules>,
    trees: Trees,
    renames: &'a [(String, String)],
    said: IndexSet<String>,
    /// Each thing that stands in the way, with its cure, and who has it.
    refused: IndexMap<(String, String), IndexSet<&'static str>>,
}

impl Edition {
    /// Changes to other layers, and says what was converted. After a fault, `state` is not to be kept.
    pub fn change(
        &mut self,
        layers: Vec<Layer>,
        renames: &[(String, String)],
        state: &mut State,
    ) -> Result<Vec<String>> {
        let ((_, old), (rules, new)) = (load(&self.layers)?, load(&layers)?);
        let (said, refused) = Default::default();
        let trees = Trees::new(old, new);
        let mut conversion = Conversion { old: &self.rules, new: rules.into(), trees, renames, said, refused };
        conversion.run(state)?;
        let Conversion { new: rules, said, .. } = conversion;
        *self = Self { layers, rules };
        Ok(said.into_iter().collect())
    }
}

impl Conversion<'_> {
    fn run(&mut self, state: &mut State) -> Result<()> {
        let has = |path| [&self.trees.old, &self.trees.new].map(|tree| tree.at(path).is_some());
        let fights_alike = self.trees.agree("combat.turns") && has("combat.special")[0] == has("combat.special")[1];
        ensure!(state.world.fight.is_none() || fights_alike, "these rules fight in another way; say `peace` first");

        self.revalue(state)?;
        let State { world, conditions, .. } = state;
        let members = std::mem::take(&mut world.members);
        *world = self.carry(world, CAMPAIGN, &ON_SHEETS, &[])?;
        for (id, member) in members {
            let member = self.member(member, conditions.entry(id).or_default())?;
            world.members.insert(id, member);
        }
        self.refuse()?;
        world.ensure_books_fit(&self.new)?;
        conditions.iter_mut().try_for_each(|(id, condition)| self.fit_body(*id, world, condition))?;
        self.refuse()?;
        if !self.trees.agree("calendar.seasons") {
            self.redate(state)?;
        }
        take_stock(state, &self.new);
        Ok(())
    }

    fn refuse(&mut self) -> Result<()> {
        Fault::gather(self.refused.drain(..).map(|((what, cure), who)| {
            let has = if who.len() > 1 { "have" } else { "has" };
            let more = (who.len() > 4).then(|| format!("{} more", who.len() - 4));
            fault!("{} {has} {what}; {cure}", listed(who.iter().take(4).map(|it| it.to_string()).chain(more)))
        }))
    }

    fn hinder(&mut self, who: &'static str, what: String, cure: impl Into<String>) {
        self.refused.entry((what, cure.into())).or_default().insert(who);
    }

    fn lack(&mut self, who: &'static str, name: &str, table: &str) {
        let flag = if name.contains(' ') { format!("\"{name}=NEW\"") } else { format!("{name}=NEW") };
        let cure = format!("take it away first, or say what it becomes with --rename {flag}");
        self.hinder(who, format!("\"{name}\", which is not in the new {table}"), cure);
    }

    /// A record in the names of the new rules, but for those that are `spared`.
    fn carry<T>(&mut self, record: &T, who: &'static str, likely: &[&str], spared: &[Name]) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
    {
        let mut slip = Ok(());
        let carried = respelt(record, |name| {
            if slip.is_ok() && !spared.iter().any(|it| it.as_str() == name) {
                slip = self.carry_name(name, who, likely);
            }
        });
        slip.and(carried)
    }

    fn carry_name(&mut self, name: &mut String, who: &'static str, likely: &[&str]) -> Result<()> {
        let old = name.clone();
        match self.trees.fate(&old, likely, self.renames)? {
            Fate::Stays => {}
            Fate::Becomes(new) => {
                self.said.insert(format!("{old} is now {new}."));
                *name = new;
            }
            Fate::Lost(table) if same(&table, SKILLS) => {
                self.said.insert(format!("{old} is no longer a listed skill, and stays on the sheets that have it."));
            }
            Fate::Lost(table) => self.lack(who, &old, &table),
        }
        if likely == AFFLICTIONS && !self.trees.keeps_its_course(&old, name) {
            let what = format!("\"{old}\", which runs another course under the new rules");
            self.hinder(who, what, "let it end or `cure` it first");
        }
        Ok(())
    }

    fn member(&mut self, mut member: Member, condition: &mut Condition) -> Result<Member> {
        let sheet = &mut member.sheet;
        let mut spared: Vec<_> = sheet.body(self.old).names().chain(sheet.mount).chain([sheet.name]).collect();
        let who = sheet.name.as_str();
        sheet.birthday = sheet.birthday.map(|day| same_day(day, &self.old.calendar, &self.new.calendar));
        spared.extend(sheet.birthday.map(|day| day.season));
        for purse in [&mut sheet.purse, &mut sheet.savings] {
            self.exchange(purse, who)?;
        }
        self.keep_fatigue(condition, who);

        let timers = self.carry(&std::mem::take(&mut condition.timers), who, &AFFLICTIONS, &spared)?;
        *condition =
            Condition { timers, ..self.carry(condition, who, &[&ON_SHEETS[..], &AFFLICTIONS[..2]].concat(), &spared)? };
        condition.marks.sort_unstable();
        condition.timers.sort_unstable();
        let member = self.carry(&member, who, &ON_SHEETS, &spared)?;
        let rules = self.new.clone();
        for (tactic, choice) in member.sheet.tactics.iter().filter(|(name, it)| rules.tactic_choice(*name, it).is_err())
        {
            let cure = format!("`set WHO tactics.{tactic} default` first");
            self.hinder(who, format!("the tactic {tactic} = {choice}, which the new rules lack"), cure);
        }
        Ok(member)
    }

    /// Changes the coins that are lost into those that are not, at the old rates, if that can be done exactly.
    fn exchange(&mut self, purse: &mut Purse, who: &str) -> Result<()> {
        let (mut kept, mut lost, coins) = (Vec::new(), Purse::new(), &self.old.economy.coins);
        for (coin, row) in coins.iter() {
            match (self.trees.fate(coin.as_str(), &[COINS], self.renames)?, purse.get(coin)) {
                (Fate::Lost(_), Some(count)) => lost.insert(coin, *count),
                (Fate::Lost(_), None) => {}
                _ => kept.push((i64::from(row.worth.get()), coin)),
            }
        }
        kept.sort_unstable();
        let (mut owed, mut given) = (self.old.economy.worth(&lost), Purse::new());
        for (worth, coin) in kept.into_iter().rev() {
            if owed >= worth {
                given.insert(coin, owed / worth);
                owed %= worth;
            }
        }
        if owed == 0 && !given.is_empty() {
            let [from, to] = [&lost, &given].map(|coins| self.old.economy.words(coins));
            self.said.insert(format!("{who}'s {from} is changed into {to}."));
            given
                .iter()
                .for_each(|(coin, count)| purse.insert(coin, count.saturating_add(*purse.get(coin).unwrap_or(&0))));
        }
        lost.names().filter(|_| owed == 0).for_each(|coin| purse.remove(coin));
        Ok(())
    }

    /// Wages and debts are kept in the smallest coin, so they follow the smallest one that both rules have.
    fn revalue(&mut self, State { world, conditions, .. }: &mut State) -> Result<()> {
        let mut rates = Vec::new();
        for (coin, old) in self.old.economy.coins.iter() {
            let name = match self.trees.fate(coin.as_str(), &[COINS], self.renames)? {
                Fate::Becomes(name) => Name::new(&name),
                _ => coin,
            };
            rates.extend(self.new.economy.coins.get(name).map(|new| [old, new].map(|it| i128::from(it.worth.get()))));
        }
        let (rate, unit) = (rates.into_iter().min(), self.old.economy.unit.0);
        let mut revalue = |sum: i64| match rate {
            Some([old, new]) => ((i128::from(sum) * new + old / 2) / old).min(MOST_COINS.into()) as i64,
            None if sum == 0 => 0,
            None => {
                let cure = format!("settle them first, or give a rate with --rename {unit}=NEW");
                self.hinder(CAMPAIGN, "wages or debts in coins that the new rules lack".to_owned(), cure);
                sum
            }
        };
        let sums = world.members.values_mut().flat_map(|Member { account, standing, .. }| {
            let price = account.bought_as.as_mut().and_then(|(_, price)| price.as_mut());
            let tuition = standing.as_mut().and_then(|it| it.schooling.as_mut()?.tuition.pay.as_mut());
            let wages = account
                .tally
                .iter_mut()
                .filter_map(|(day, _)| if let books::Day::Work(weekly) = day { Some(weekly) } else { None });
            [Some(&mut account.arrears), account.income.as_mut(), price, tuition].into_iter().flatten().chain(wages)
        });
        sums.chain(world.books.contracts.iter_mut().map(|it| &mut it.amount)).for_each(|sum| *sum = revalue(*sum));
        for condition in conditions.values_mut() {
            for (mark, sum) in condition.marks.clone() {
                if matches!(mark, Mark::Trade(Trace::Fees) | Mark::Growth(growth::Trace::Paid(_))) {
                    condition.set_mark(mark, bounded(revalue(sum.into())));
                }
            }
        }
        Ok(())
    }

    /// Keeps someone at their level of fatigue, or failing that, at the next milder one that both ladders have.
    fn keep_fatigue(&mut self, condition: &mut Condition, who: &'static str) {
        let (old, new) = (&self.old.fatigue.levels, &self.new.fatigue.levels);
        let lost: usize = condition.fatigue.iter().map(|lost| usize::from(lost.classes)).sum();
        let place = |level: Name| {
            let wanted = self.renames.iter().find(|(old, _)| level.is(old)).map_or(level.as_str(), |(_, new)| new);
            new.position(new.spelt(wanted)?)
        };
        let was = old.nth(lost).0;
        let position = (0..=lost).rev().find_map(|step| place(old.nth(step).0));
        let Some(position) = position.or((lost == 0 || new.len() == 1).then_some(0)) else {
            return self.lack(who, was.as_str(), "fatigue.levels");
        };
        let is = new.nth(position).0;
        if lost > 0 && !is.is(was.as_str()) {
            self.said.insert(format!("{who} was {was}, and is now {is}."));
        }
        let (mut left, count) = (position as u8, condition.fatigue.len());
        for (at, lost) in condition.fatigue.iter_mut().enumerate() {
            lost.classes = if at + 1 == count { left } else { lost.classes.min(left) };
            left -= lost.classes;
        }
        condition.fatigue.retain(|lost| lost.classes > 0);
    }

    /// Damage to a location that is gone becomes general. Anything worse there is refused.
    fn fit_body(&mut self, id: Id, world: &World, condition: &mut Condition) -> Result<()> {
        let (rules, who) = (self.new.clone(), world.name(id).as_str());
        let role = world.role(id, &rules);
        let is_gone = |name: &str| role.profile.locations(&rules).names().all(|it| it.as_str() != name);
        for wound in &condition.wounds {
            let site = wound.site.to_string();
            if wound.site == Default::default() || !is_gone(&site) {
                continue;
            }
            let mut marked = false;
            respelt(&condition.marks, |name| marked |= *name == site)?;
            let worsens = |due| matches!(due, Due::Succumb(at) if at.is(&site)) || due == Due::Bleed(wound.site);
            if wound.severed || marked || condition.awaits(worsens) {
                let cure = "tend or heal it first";
                self.hinder(who, format!("a grave wound to the {site}, a location that the new rules lack"), cure);
            }
            self.said.insert(format!("{who}'s {} damage to the {site} becomes general.", wound.damage));
        }
        if self.refused.is_empty() {
            let (blind, mut notes) = (Blind::default(), Vec::new());
            let (setting, chance) = (role.setting(&rules, world.now, &blind), &mut Seeded::new(world.seed, 0));
            Actor { setting, condition, chance, log: &mut notes }.take(&Cue::Overrule(Overrule::Sheet));
            self.said.extend(notes.into_iter().map(|note| note.text));
        }
        Ok(())
    }

    /// Moves the clock to the same day of the same year in the new calendar, with no time passing.
    fn redate(&mut self, state: &mut State) -> Result<()> {
        let (old, new, world) = (&self.old.calendar, &self.new.calendar, &mut state.world);
        let same_time = |time: Time| {
            let day = new.start_of(same_day(old.day_of(time), old, new));
            time.div_euclid(old.year()) * new.year() + day + time.rem_euclid(DAY)
        };
        let now = same_time(world.now);
        let days = now.div_euclid(DAY) - world.today();
        world.reminders.iter_mut().filter(|it| it.dated).for_each(|it| it.at = same_time(it.at).max(now + 1));
        world.weather.iter_mut().for_each(|spell| spell.days = spell.days.start + days..spell.days.end + days);
        let when = format!("{} {}", new.day_of(now), now.div_euclid(new.year()));
        let step = Step::new(Action::Date(Date { when: vec![when] }), String::new());
        if let Err(Hitch::Fault(fault)) = play(&step, 0, step.chance(0, 0), state, &self.new) {
            return Err(fault!("the date cannot be carried over: {fault}"));
        }
        self.said.insert(format!("It is {}.", new.in_full(now)));
        Ok(())
    }
}

/// The day itself if the new calendar has it, or else the one that is as far through the year.
fn same_day(day: Day, old: &Calendar, new: &Calendar) -> Day {
    match new.seasons.get(day.season) {
        Some(season) if day.day <= season.days.get() => day,
        _ => new.day_of(old.start_of(day) / DAY * new.days_in_year() / old.days_in_year() * DAY),
    }
}
