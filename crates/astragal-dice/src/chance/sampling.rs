//! Dice for simulation.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use rustc_hash::FxHashMap;

use super::alias::Alias;
use super::pool::Pool;
use super::type_map::TypeMap;
use super::{Ask, Chance, Enumerating, Log, PERCENTILE, Rolled, Silent, SubRule};
use crate::{Dice, Faces};

/// The uses after which a key gets a table. For a key that is seldom used, a table costs more than it saves.
const HOT: u32 = 128;
/// The most branches that one table is worth.
const TABLE_BUDGET: u64 = 10_000;
/// The most keys of one sub-rule whose uses are counted, which bounds memory when keys rarely repeat.
const MOST_KEYS: usize = 1 << 14;

/// The most outcomes of one sub-rule that are remembered because they took no dice.
const MOST_CERTAIN: usize = 1 << 15;

/// Fast dice that record nothing, and draw the outcomes of much-used sub-rules from tables.
///
/// The dice are the same for a seed and stream, but unlike [`Seeded`](super::Seeded)'s may change between releases.
#[derive(Debug)]
pub struct Sampling {
    words: Xoshiro256PlusPlus,
    /// Each sub-rule's [`Uses`] in this stream. They alone decide when a table takes over.
    uses: TypeMap,
    /// What has been [`Built`] for each sub-rule, which outlives the stream.
    built: TypeMap,
}

/// `None` for a key with too many branches.
type Table<S> = Option<Alias<<S as SubRule>::Outcome>>;

struct Uses<S: SubRule>(FxHashMap<S::Key, Use<S>>);

struct Use<S: SubRule> {
    count: u32,
    table: Table<S>,
}

struct Built<S: SubRule> {
    tables: FxHashMap<S::Key, Table<S>>,
    /// Outcomes that took no dice, so that recalling one leaves the stream as running it would.
    certain: FxHashMap<S::Key, S::Outcome>,
    pool: Pool<S::Outcome>,
}

impl<S: SubRule> Default for Uses<S> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<S: SubRule> Default for Built<S> {
    fn default() -> Self {
        Self { tables: FxHashMap::default(), certain: FxHashMap::default(), pool: Pool::default() }
    }
}

#[inline]
fn words(seed: u64, stream: u64) -> Xoshiro256PlusPlus {
    // Scrambled first, so that neighbouring seeds share no streams.
    Xoshiro256PlusPlus::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64().wrapping_add(stream))
}

impl Sampling {
    /// Starts one of a seed's independent streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self { words: words(seed, stream), uses: TypeMap::default(), built: TypeMap::default() }
    }

    /// Goes on exactly as [`new`](Self::new) would, but without having to build the same tables again.
    pub fn restart(&mut self, seed: u64, stream: u64) {
        *self = Self { built: std::mem::take(&mut self.built), ..Self::new(seed, stream) };
    }

    /// Takes its dice from another stream, and goes on counting which sub-rules are worth a table.
    #[inline]
    pub fn switch(&mut self, seed: u64, stream: u64) {
        self.words = words(seed, stream);
    }

    /// Kept out of line so that the caller's loop holds only the draw from a table.
    #[inline(never)]
    fn run_and_count<S: SubRule>(&mut self, rules: &S::Rules, key: S::Key, who: &str) -> S::Outcome {
        if let Some(outcome) = self.built.get_or_default::<Built<S>>().certain.get(&key) {
            return outcome.clone();
        }
        let before = self.words.clone();
        let outcome = S::run(rules, &key, who, self, &mut Silent);
        if self.words == before {
            let Built { certain, pool, .. } = self.built.get_or_default::<Built<S>>();
            if certain.len() >= MOST_CERTAIN {
                return outcome;
            }
            return certain.entry(key).or_insert(pool.share(outcome)).clone();
        }
        let Uses(uses) = self.uses.get_or_default::<Uses<S>>();
        if let Some(used) = uses.get_mut(&key) {
            used.count = used.count.saturating_add(1);
            if used.count == HOT {
                used.table = self.built.get_or_default::<Built<S>>().table(rules, &key, who);
            }
        } else if uses.len() < MOST_KEYS {
            uses.insert(key, Use { count: 1, table: None });
        }
        outcome
    }
}

impl<S: SubRule> Built<S> {
    #[cold]
    fn table(&mut self, rules: &S::Rules, key: &S::Key, who: &str) -> Table<S> {
        let build = || {
            // A fresh enumerator, or whether the budget suffices would depend on the tables built before.
            let mut enumerating = Enumerating::with_budget(TABLE_BUDGET);
            let outcomes = enumerating.outcomes(|chance| S::run(rules, key, who, chance, &mut Silent)).ok()?;
            let shared = outcomes.odds.into_iter().map(|(outcome, weight)| (self.pool.share(outcome), weight));
            Some(Alias::new(&shared.collect::<Vec<_>>()))
        };
        self.tables.entry(key.clone()).or_insert_with(build).clone()
    }
}

impl Faces for Sampling {
    /// No word is refused: with 64 bits the bias is far below anything that a simulation could measure.
    #[inline]
    fn face(&mut self, sides: u32) -> u32 {
        ((u128::from(self.words.next_u64()) * u128::from(sides)) >> 64) as u32 + 1
    }
}

impl Chance for Sampling {
    #[inline]
    fn roll(&mut self, _: Ask, dice: &Dice) -> i64 {
        dice.total(self)
    }

    #[inline]
    fn d100<T: Copy + Eq>(&mut self, _: Ask, outcome: impl Fn(i64) -> T) -> Rolled<T> {
        Rolled::new(self.face(PERCENTILE).into(), outcome)
    }

    #[inline]
    fn tabulated<S: SubRule>(
        &mut self,
        rules: &S::Rules,
        key: S::Key,
        who: &str,
        _: &mut impl Log<S::Note>,
    ) -> S::Outcome {
        match self.uses.get_or_default::<Uses<S>>().0.get(&key) {
            Some(Use { table: Some(table), .. }) => table.draw(self.words.next_u64()).clone(),
            _ => self.run_and_count::<S>(rules, key, who),
        }
    }
}
