//! The states that are held: those of the open stage, of later stages, and the ends.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use indexmap::IndexMap;
use indexmap::map::Keys;
use indexmap::map::raw_entry_v1::{RawEntryApiV1, RawEntryMut};
use rustc_hash::FxBuildHasher;

use super::TooLarge;

/// With more stages waiting than this, a finished stage's room is given back rather than reused. Otherwise every
/// waiting stage could come to hold as much room as the largest ever did.
const FEW_STAGES: usize = 64;

/// The states of one stage, in the order that they were met.
struct Layer<S> {
    states: IndexMap<S, (), FxBuildHasher>,
    /// For each state in turn, its probability at each count.
    shares: Vec<f64>,
}

impl<S> Default for Layer<S> {
    fn default() -> Self {
        Self { states: IndexMap::default(), shares: Vec::new() }
    }
}

const ENDS: usize = 0;

/// Where a state is held.
#[derive(Clone, Copy)]
pub struct Place {
    layer: u32,
    index: u32,
}

pub struct Stages<T, S> {
    layers: Vec<Layer<S>>,
    /// The layer of each stage that is yet to be opened.
    waiting: BTreeMap<T, usize>,
    /// The stage being solved, and its layer.
    open: Option<(T, usize)>,
    /// Layers that are empty and can be used again.
    spare: Vec<usize>,
    /// How many more states may be held.
    room: usize,
    /// How many counts are told apart.
    counts: usize,
}

impl<T: Ord + Copy, S: Clone + Eq + Hash> Stages<T, S> {
    pub fn new(most_states: usize, counts: usize) -> Self {
        let room = most_states.min(u32::MAX as usize);
        Self { layers: vec![Layer::default()], waiting: BTreeMap::new(), open: None, spare: Vec::new(), room, counts }
    }

    /// Finds a state in a stage, or among the ends, adding it with no probability if it is new.
    #[inline]
    pub fn place(&mut self, stage: Option<T>, state: &S) -> Result<Place, TooLarge> {
        let layer = stage.map_or(ENDS, |stage| self.layer_of(stage));
        let hash = FxBuildHasher.hash_one(state);
        let Layer { states, shares } = &mut self.layers[layer];
        let entry = states.raw_entry_mut_v1().from_key_hashed_nocheck(hash, state);
        let index = entry.index();
        if let RawEntryMut::Vacant(vacant) = entry {
            self.room = self.room.checked_sub(1).ok_or(TooLarge::States)?;
            vacant.insert_hashed_nocheck(hash, state.clone(), ());
            shares.resize(shares.len() + self.counts, 0.0);
        }
        Ok(Place { layer: layer as u32, index: index as u32 })
    }

    #[inline]
    fn layer_of(&mut self, stage: T) -> usize {
        match self.open {
            Some((open, layer)) if open == stage => layer,
            _ => *self.waiting.entry(stage).or_insert_with(|| {
                self.spare.pop().unwrap_or_else(|| {
                    self.layers.push(Layer::default());
                    self.layers.len() - 1
                })
            }),
        }
    }

    #[inline]
    pub fn add_probability(&mut self, place: Place, count: usize, probability: f64) {
        self.layers[place.layer as usize].shares[place.index as usize * self.counts + count] += probability;
    }

    /// Forgets the open stage and opens the earliest that is left. False if there is none.
    pub fn open_next(&mut self) -> bool {
        if let Some((_, finished)) = self.open {
            let layer = &mut self.layers[finished];
            self.room += layer.states.len();
            layer.states.clear();
            layer.shares.clear();
            if self.waiting.len() > FEW_STAGES {
                *layer = Layer::default();
            }
            self.spare.push(finished);
        }
        self.open = self.waiting.pop_first();
        self.open.is_some()
    }

    /// Drops the open stage's states that are less likely than `least`, and gives their probability.
    pub fn prune(&mut self, least: f64) -> f64 {
        let open = self.open_layer();
        let Layer { states, shares } = &mut self.layers[open];
        let (mut dropped, mut read, mut kept) = (0.0, 0, 0);
        states.retain(|_, ()| {
            let own = read..read + self.counts;
            let probability: f64 = shares[own.clone()].iter().sum();
            read += self.counts;
            if probability < least {
                dropped += probability;
                self.room += 1;
            } else {
                shares.copy_within(own, kept);
                kept += self.counts;
            }
            probability >= least
        });
        shares.truncate(kept);
        dropped
    }

    /// The states of the open stage, which can be indexed.
    #[inline]
    pub fn open_states(&self) -> Keys<'_, S, ()> {
        self.layers[self.open_layer()].states.keys()
    }

    pub fn open_probabilities(&self, count: usize) -> impl Iterator<Item = f64> {
        self.layers[self.open_layer()].shares.chunks(self.counts).map(move |shares| shares[count])
    }

    #[inline]
    pub fn index_if_open(&self, place: Place) -> Option<usize> {
        (place.layer as usize == self.open_layer()).then_some(place.index as usize)
    }

    #[inline]
    fn open_layer(&self) -> usize {
        self.open.expect("a stage is open").1
    }

    /// Each end with its probability, and their probabilities at each count.
    pub fn into_ends(mut self) -> (Vec<(S, f64)>, Vec<f64>) {
        let Layer { states, shares } = self.layers.swap_remove(ENDS);
        (states.into_keys().zip(shares.chunks(self.counts).map(|shares| shares.iter().sum())).collect(), shares)
    }
}
