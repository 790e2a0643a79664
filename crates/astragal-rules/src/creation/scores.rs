//! Characteristics: rolled, placed or bought, and then what age takes from them.

use astragal_dice::chance::{Ask, Chance};
use astragal_dice::{Dice, Faces};

use super::lots::Lots;
use super::{Build, Choices};
use crate::amount::bounded;
use crate::{Name, Rules, Table};

/// How many sets are rolled in search of one that a chosen calling admits.
const SETS: usize = 200;

/// The dice of the characteristics that were not chosen.
#[derive(Clone, Debug, Default)]
pub struct Rolls {
    /// In the pack's order, which they keep unless they may be placed.
    pub scores: Table<i32>,
    pub may_be_placed: bool,
    /// Sets that were thrown out before this one.
    pub discarded: usize,
}

/// `3d6+6` with one more die is `4d6kh3+6`. Dice of any other shape are left alone.
fn with_extra(dice: &Dice, extra: u32) -> Option<Dice> {
    let text = dice.to_string();
    let (count, rest) = text.split_once('d').filter(|_| extra > 0)?;
    let count: u32 = count.parse().ok()?;
    let (sides, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    format!("{}d{sides}kh{count}{rest}", count + extra).parse().ok()
}

/// Some characteristics, in groups that have the same dice.
fn alike(names: impl Iterator<Item = Name>, dice: &Table<Dice>) -> Vec<Vec<Name>> {
    let mut groups: Vec<Vec<Name>> = Vec::new();
    for name in names {
        match groups.iter_mut().find(|group| dice[group[0]] == dice[name]) {
            Some(group) => group.push(name),
            None => groups.push(vec![name]),
        }
    }
    groups
}

/// Rolls whatever was not chosen. With `again`, a set that the chosen calling would not admit is rolled afresh.
pub fn roll(choices: &Choices, again: bool, rules: &Rules, chance: &mut impl Chance) -> Rolls {
    let needs = choices.calling.map(|calling| &rules.creation.callings[calling].needs);
    let needed: Vec<_> = needs.into_iter().flat_map(Table::names).collect();
    let mut discarded = 0;
    loop {
        let rolls = Rolls { discarded, ..roll_once(choices, rules, chance) };
        let placed = rolls.placed(&needed, &choices.species(rules).1.characteristics);
        let short = |(name, least): (Name, &i32)| placed.get(name).is_some_and(|score| score < least);
        if !again || discarded == SETS || !needs.into_iter().flat_map(Table::iter).any(short) {
            return rolls;
        }
        discarded += 1;
    }
}

fn roll_once(choices: &Choices, rules: &Rules, chance: &mut impl Chance) -> Rolls {
    let (method, level, all) = (choices.method(rules), choices.level(rules), &choices.species(rules).1.characteristics);
    if method.bought {
        return Rolls::default();
    }
    let who = choices.name.map_or("the new character", Name::as_str);
    let mut one = |name: Name, purpose: &dyn std::fmt::Display| {
        let generous = with_extra(&all[name], method.extra_dice.max(level.extra_dice));
        bounded(chance.roll(Ask { who, purpose }, generous.as_ref().unwrap_or(&all[name]))).max(0)
    };
    let open = |name: &Name| all.get(*name).is_some() && choices.characteristics.get(*name).is_none();
    let names = rules.characters.characteristics.names().filter(open);
    let mut scores: Table<_> = names.map(|name| (name, one(name, &name))).collect();
    for group in alike(scores.names(), all) {
        for _ in 0..level.spare_rolls {
            let spare = one(group[0], &"a spare roll");
            let lowest = group.iter().copied().min_by_key(|name| scores[*name]).unwrap_or(group[0]);
            scores.insert(lowest, spare.max(scores[lowest]));
        }
    }
    Rolls { scores, may_be_placed: method.placed || level.placed, discarded: 0 }
}

impl Rolls {
    /// The scores, with the highest swapped into `best` in turn as far as the method allows.
    fn placed(&self, best: &[Name], dice: &Table<Dice>) -> Table<i32> {
        let mut scores = self.scores.clone();
        for mut group in alike(self.scores.names().filter(|_| self.may_be_placed), dice) {
            for wanted in best {
                let Some(at) = group.iter().position(|name| name == wanted) else { continue };
                group.remove(at);
                let higher = group.iter().copied().filter(|name| scores[*name] > scores[*wanted]);
                if let Some(other) = higher.max_by_key(|name| scores[*name]) {
                    let (low, high) = (scores[*wanted], scores[other]);
                    scores.insert(*wanted, high);
                    scores.insert(other, low);
                }
            }
        }
        scores
    }

    /// "STR 12, CON 9"
    pub fn words(&self) -> String {
        super::outfit::figures(&self.scores)
    }
}

impl Build<'_> {
    /// What bought characteristics add up to: the level's total, moved by how the species differs from the usual one.
    pub fn total(&self) -> i32 {
        let sum = |species: &crate::characters::Species| {
            species.characteristics.names().map(|name| species.average(name)).sum::<i32>()
        };
        let characters = &self.rules.characters;
        let usual = &characters.species[characters.default_species.0];
        self.choices.level(self.rules).total + sum(self.choices.species(self.rules).1) - sum(usual)
    }

    fn needs(&self, name: Name) -> i32 {
        self.calling().and_then(|calling| calling.needs.get(name)).copied().unwrap_or(0)
    }

    pub(super) fn settle_scores(&mut self, rolls: &Rolls, lots: &mut impl Faces) {
        let dice = &self.choices.species(self.rules).1.characteristics;
        let mut best: Vec<_> = self.calling().into_iter().flat_map(|calling| calling.needs.names()).collect();
        best.extend(&self.choices.best);
        if self.choices.best.is_empty() {
            best.extend(self.backgrounds().flat_map(|(.., background)| &background.best).map(|name| name.0));
        }
        let open = match self.choices.method(self.rules).bought {
            true => self.buy(&best, dice, lots),
            false => rolls.placed(&best, dice),
        };
        let score = |name| Some((name, *self.choices.characteristics.get(name).or(open.get(name))?));
        self.choices.characteristics = self.rules.characters.characteristics.names().filter_map(score).collect();
        self.settle_decline(lots);
    }

    /// Starts each at its average and moves them a point at a time, in favour of the `best`.
    fn buy(&self, best: &[Name], dice: &Table<Dice>, lots: &mut impl Faces) -> Table<i32> {
        let (chosen, species) = (&self.choices.characteristics, self.choices.species(self.rules).1);
        let least = |name| bounded(dice[name].min()).max(self.needs(name));
        let start = |name| (name, (species.average(name) - 2).max(least(name)));
        let mut open: Table<_> = dice.names().filter(|name| chosen.get(*name).is_none()).map(start).collect();
        let short = self.total() - chosen.rows().chain(open.rows()).sum::<i32>();
        let step = short.signum();
        for _ in 0..short.abs() {
            let favoured = best.iter().copied().filter(|name| step > 0 && open.get(*name).is_some());
            let fits = |name: &Name| (least(*name)..=bounded(dice[*name].max())).contains(&(open[*name] + step));
            let Some(name) = lots.one(open.names().chain(favoured).filter(fits)) else { break };
            open.insert(name, open[name] + step);
        }
        open
    }

    fn settle_decline(&mut self, lots: &mut impl Faces) {
        for _ in self.choices.decline.rows().sum()..self.decline() {
            let spared = |name| self.rules.creation.never_declines.iter().any(|it| it.0 == name);
            let can_spare = |name: &Name| !spared(*name) && self.score(*name) > self.needs(*name).max(1);
            let Some(name) = lots.one(self.choices.characteristics.names().filter(can_spare)) else { break };
            self.choices.decline.insert(name, self.choices.decline.get(name).unwrap_or(&0) + 1);
        }
    }
}
