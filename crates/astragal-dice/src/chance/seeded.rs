//! Dice for play.

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

use super::{Ask, Chance, PERCENTILE, Rolled};
use crate::{Dice, Faces};

/// Fair dice that are the same for a seed and stream on every platform and in every release.
///
/// The words come from ChaCha8. The steps from seed to key and from word to face are made here, because libraries
/// reserve the right to change theirs. Whoever knows the seed can predict the dice.
#[derive(Debug)]
pub struct Seeded(ChaCha8Rng);

impl Seeded {
    /// Starts one of a seed's independent streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut words = ChaCha8Rng::from_seed(key);
        words.set_stream(stream);
        Self(words)
    }
}

impl Faces for Seeded {
    /// Lemire's method: scale a word to the die, and refuse the few words that would favour some faces.
    #[inline]
    fn face(&mut self, sides: u32) -> u32 {
        loop {
            let scaled = u64::from(self.0.next_u32()) * u64::from(sides);
            let fraction = scaled as u32;
            // The first test nearly always saves the division.
            if fraction >= sides || fraction >= sides.wrapping_neg() % sides {
                return (scaled >> 32) as u32 + 1;
            }
        }
    }
}

impl Chance for Seeded {
    #[inline]
    fn roll(&mut self, _: Ask, dice: &Dice) -> i64 {
        dice.total(self)
    }

    #[inline]
    fn d100<T: Copy + Eq>(&mut self, _: Ask, outcome: impl Fn(i64) -> T) -> Rolled<T> {
        Rolled::new(self.face(PERCENTILE).into(), outcome)
    }
}
