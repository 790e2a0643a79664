//! Dice for exact odds.

use std::cmp::Ordering;
use std::hash::Hash;
use std::mem;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::odometer::{Halt, Notch, Odometer, Reading, TooLarge};
use super::pool::Pool;
use super::type_map::TypeMap;
use super::{Ask, Chance, Log, Rolled, Sampling, Silent, SubRule, bands};
use crate::Dice;

/// After every so many branches, a walk that looks set to take [`HOPELESS`] times the budget is given up.
const REVIEW: u64 = 1 << 14;
const HOPELESS: f64 = 4.0;

/// Runs a rule once for every way that its dice can fall.
///
/// A little probability may be *lost*, in no branch: the far tail of exploding dice, and whatever follows a run of
/// luck rarer than one in 10^30.
#[derive(Debug)]
pub struct Enumerating {
    odometer: Odometer,
    /// The probability lost so far in the current walk.
    lost: f64,
    branches: u64,
    budget: u64,
    /// Each sub-rule's [`Tables`], and the results of work that is done once.
    tables: TypeMap,
    /// A rule cannot be interrupted, so a halted run is finished with these. Fixed dice might loop for ever.
    spare: Sampling,
}

/// The distinct results of a rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcomes<T> {
    /// Each result and its probability, in the order that they were first met.
    pub odds: Vec<(T, f64)>,
    /// The probability that is in none of them.
    pub lost: f64,
}

impl Default for Enumerating {
    fn default() -> Self {
        Self::with_budget(u64::MAX)
    }
}

impl Enumerating {
    /// An enumerator that gives up after `budget` branches in all, those of sub-rules included, or sooner if it plainly would.
    pub fn with_budget(budget: u64) -> Self {
        let (odometer, tables) = Default::default();
        Self { odometer, lost: 0.0, branches: 0, budget, tables, spare: Sampling::new(0, 0) }
    }

    /// The branches run so far.
    pub fn branches(&self) -> u64 {
        self.branches
    }

    /// Hands `visit` the result and probability of each branch of `rule`, and returns the probability lost.
    pub fn for_each<T>(
        &mut self,
        mut rule: impl FnMut(&mut Self) -> T,
        mut visit: impl FnMut(T, f64),
    ) -> Result<f64, TooLarge> {
        let mut walk = self.walk();
        while let Some((result, probability)) = walk.next(&mut rule)? {
            visit(result, probability);
        }
        Ok(walk.lost())
    }

    /// The odds of each result of `rule`.
    pub fn outcomes<T: Clone + Eq + Hash>(
        &mut self,
        rule: impl FnMut(&mut Self) -> T,
    ) -> Result<Outcomes<T>, TooLarge> {
        let mut odds = Vec::new();
        let mut places = FxHashMap::default();
        let lost = self.for_each(rule, |result, probability| {
            let place = *places.entry(result).or_insert_with_key(|result| {
                odds.push((result.clone(), 0.0));
                odds.len() - 1
            });
            odds[place].1 += probability;
        })?;
        Ok(Outcomes { odds, lost })
    }

    /// Goes through a rule's branches one call at a time, for a caller that may stop early or lends the rule a buffer.
    #[inline]
    pub fn walk(&mut self) -> Walk<'_> {
        let outer = (mem::take(&mut self.odometer.reading), mem::take(&mut self.lost));
        Walk { first: self.odometer.len(), more: true, run: 0, outer, chance: self }
    }

    /// Makes a choice, or gives `None` if the run is halted. `list` pushes the notches and gives the probability that
    /// they lack; it is called when the choice is first met, and not on the replays.
    #[inline]
    fn choose(&mut self, list: impl FnOnce(&mut Self) -> Result<f64, TooLarge>) -> Option<i64> {
        self.odometer.read().or_else(|| self.discover(list))
    }

    #[inline(never)]
    fn discover(&mut self, list: impl FnOnce(&mut Self) -> Result<f64, TooLarge>) -> Option<i64> {
        if self.odometer.may_grow() {
            match list(self) {
                Ok(lacking) => {
                    self.lost += self.odometer.reading.probability * lacking;
                    self.odometer.add_wheel();
                }
                Err(too_large) => self.odometer.reading.halt = Some(Halt::TooLarge(too_large)),
            }
        }
        self.odometer.read()
    }

    /// Lists the outcomes of a sub-rule, tabulating it if the key is new. A notch's value is a row of the table.
    fn list_table<S: SubRule>(&mut self, rules: &S::Rules, key: &S::Key, who: &str) -> Result<f64, TooLarge> {
        let known = self.tables.get_or_default::<Tables<S>>().by_key.get(key).cloned();
        let (rows, lost) = match known {
            Some(table) => table,
            None => {
                let outcomes = self.outcomes(|chance| S::run(rules, key, who, chance, &mut Silent))?;
                self.tables.get_or_default::<Tables<S>>().add(key.clone(), outcomes)
            }
        };
        let table = &self.tables.get_or_default::<Tables<S>>().rows;
        self.odometer.notches.extend(rows.map(|row| Notch { value: row as i64, probability: table[row].1 }));
        Ok(lost)
    }
}

impl Chance for Enumerating {
    #[inline]
    fn roll(&mut self, ask: Ask, dice: &Dice) -> i64 {
        let list = |this: &mut Self| {
            let odds = odds_of(dice)?;
            this.odometer.notches.extend(odds.iter().map(|&(value, probability)| Notch { value, probability }));
            Ok(lacking(dice, odds))
        };
        dice.as_constant().or_else(|| self.choose(list)).unwrap_or_else(|| self.spare.roll(ask, dice))
    }

    #[inline]
    fn band<T: Copy + Eq>(&mut self, ask: Ask, dice: &Dice, outcome: impl Fn(i64) -> T) -> Rolled<T> {
        let total = self.choose(|this| {
            let odds = odds_of(dice)?;
            bands::of_dice(&mut this.odometer.notches, odds, &outcome);
            Ok(lacking(dice, odds))
        });
        Rolled::new(total.unwrap_or_else(|| self.spare.roll(ask, dice)), outcome)
    }

    #[inline]
    fn d100<T: Copy + Eq>(&mut self, ask: Ask, outcome: impl Fn(i64) -> T) -> Rolled<T> {
        let face = self.choose(|this| {
            bands::of_d100(&mut this.odometer.notches, &outcome);
            Ok(0.0)
        });
        match face {
            Some(face) => Rolled::new(face, outcome),
            None => self.spare.d100(ask, outcome),
        }
    }

    #[inline]
    fn opposed<A: Copy + Eq, B: Copy + Eq>(
        &mut self,
        first: Ask,
        first_outcome: impl Fn(i64) -> A,
        second: Ask,
        second_outcome: impl Fn(i64) -> B,
    ) -> (Rolled<A>, Rolled<B>, Ordering) {
        let faces = self.choose(|this| {
            bands::of_opposed(&mut this.odometer.notches, &first_outcome, &second_outcome);
            Ok(0.0)
        });
        match faces.map(bands::unpair) {
            Some((a, b)) => (Rolled::new(a, first_outcome), Rolled::new(b, second_outcome), a.cmp(&b)),
            None => self.spare.opposed(first, first_outcome, second, second_outcome),
        }
    }

    #[inline]
    fn once<T: Clone + 'static>(&mut self, work: impl Fn() -> T) -> T {
        // It is a choice with one way to go, and its result is filed under the place of its wheel.
        let place = self.choose(|this| {
            let (place, results) = (this.odometer.len(), this.tables.get_or_default::<Vec<Option<T>>>());
            results.resize(results.len().max(place + 1), None);
            results[place] = Some(work());
            this.odometer.notches.push(Notch { value: place as i64, probability: 1.0 });
            Ok(0.0)
        });
        place
            .and_then(|place| self.tables.get_or_default::<Vec<Option<T>>>()[place as usize].clone())
            .unwrap_or_else(work)
    }

    #[inline]
    fn tabulated<S: SubRule>(
        &mut self,
        rules: &S::Rules,
        key: S::Key,
        who: &str,
        _: &mut impl Log<S::Note>,
    ) -> S::Outcome {
        match self.choose(|this| this.list_table::<S>(rules, &key, who)) {
            Some(row) => self.tables.get_or_default::<Tables<S>>().rows[row as usize].0.clone(),
            None => S::run(rules, &key, who, &mut self.spare, &mut Silent),
        }
    }

    #[inline]
    fn lumped<S: SubRule>(
        &mut self,
        rules: &S::Rules,
        key: S::Key,
        who: &str,
        log: &mut impl Log<S::Note>,
    ) -> S::Outcome {
        self.tabulated::<S>(rules, key, who, log)
    }
}

fn odds_of(dice: &Dice) -> Result<&[(i64, f64)], TooLarge> {
    dice.odds().ok_or_else(|| TooLarge::Dice(dice.to_string()))
}

/// What the `odds` of exploding dice lack of one. For odds that reach both extremes it would be mere rounding.
fn lacking(dice: &Dice, odds: &[(i64, f64)]) -> f64 {
    match odds {
        [(least, _), .., (most, _)] if (*least, *most) == (dice.min(), dice.max()) => 0.0,
        _ => (1.0 - odds.iter().map(|(_, probability)| probability).sum::<f64>()).max(0.0),
    }
}

/// The tables of one sub-rule, end to end, so that a replay finds its outcome without hashing the key.
struct Tables<S: SubRule> {
    /// Each key's rows, and the probability that they lack.
    by_key: FxHashMap<S::Key, (Range<usize>, f64)>,
    rows: Vec<(S::Outcome, f64)>,
    pool: Pool<S::Outcome>,
}

impl<S: SubRule> Default for Tables<S> {
    fn default() -> Self {
        Self { by_key: FxHashMap::default(), rows: Vec::new(), pool: Pool::default() }
    }
}

impl<S: SubRule> Tables<S> {
    fn add(&mut self, key: S::Key, outcomes: Outcomes<S::Outcome>) -> (Range<usize>, f64) {
        let start = self.rows.len();
        self.rows
            .extend(outcomes.odds.into_iter().map(|(outcome, probability)| (self.pool.share(outcome), probability)));
        let table = (start..self.rows.len(), outcomes.lost);
        self.by_key.insert(key, table.clone());
        table
    }
}

/// A pass through the branches of one rule. See [`Enumerating::walk`].
#[derive(Debug)]
pub struct Walk<'a> {
    chance: &'a mut Enumerating,
    /// The wheels before this belong to the run that a sub-rule's walk interrupts.
    first: usize,
    /// That run's reading and loss, to be put back.
    outer: (Reading, f64),
    more: bool,
    /// The branches of this walk so far.
    run: u64,
}

impl Walk<'_> {
    /// The result and probability of the next branch, if there is one. Give the same rule each time.
    #[inline]
    pub fn next<T>(&mut self, mut rule: impl FnMut(&mut Enumerating) -> T) -> Result<Option<(T, f64)>, TooLarge> {
        let chance = &mut *self.chance;
        while self.more {
            self.run += 1;
            let is_hopeless = || {
                chance.budget < u64::MAX
                    && self.run as f64 / chance.odometer.progress(self.first) > chance.budget as f64 * HOPELESS
            };
            if chance.branches >= chance.budget || (self.run.is_multiple_of(REVIEW) && is_hopeless()) {
                return Err(TooLarge::Branches);
            }
            chance.branches += 1;
            chance.odometer.rewind(self.first);
            let result = rule(chance);
            self.more = chance.odometer.advance(self.first);
            let reading = &mut chance.odometer.reading;
            match reading.halt.take() {
                None => return Ok(Some((result, reading.probability))),
                Some(Halt::Negligible) => chance.lost += reading.probability,
                Some(Halt::TooLarge(too_large)) => return Err(too_large),
            }
        }
        Ok(None)
    }

    /// The probability lost so far.
    #[inline]
    pub fn lost(&self) -> f64 {
        self.chance.lost
    }
}

impl Drop for Walk<'_> {
    #[inline]
    fn drop(&mut self) {
        self.chance.odometer.truncate(self.first);
        (self.chance.odometer.reading, self.chance.lost) = mem::take(&mut self.outer);
    }
}
