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

/// Lemire's method: scale a word to the die. The second answer is true if the word may be one of the few that would
/// favour some faces, and its being false nearly always saves a division.
#[inline]
fn scaled(word: u32, sides: u32) -> (u32, bool) {
    let scaled = u64::from(word) * u64::from(sides);
    ((scaled >> 32) as u32 + 1, (scaled as u32) < sides)
}

#[inline]
fn fair(word: u32, sides: u32) -> Option<u32> {
    let (face, doubtful) = scaled(word, sides);
    (!doubtful || word.wrapping_mul(sides) >= sides.wrapping_neg() % sides).then_some(face)
}

impl Faces for Seeded {
    #[inline]
    fn face(&mut self, sides: u32) -> u32 {
        loop {
            if let Some(face) = fair(self.0.next_u32(), sides) {
                return face;
            }
        }
    }

    /// Scales all the words without a branch, so that several go at once, and does it again if any is in doubt.
    #[inline]
    fn fill(&mut self, sides: u32, faces: &mut [u32]) {
        let mut bytes = [[0; 4]; 64];
        for faces in faces.chunks_mut(bytes.len()) {
            let bytes = &mut bytes[..faces.len()];
            self.0.fill_bytes(bytes.as_flattened_mut());
            let words = bytes.iter().map(|&word| u32::from_le_bytes(word));
            let mut any_doubt = false;
            for (face, (scaled, doubtful)) in faces.iter_mut().zip(words.clone().map(|word| scaled(word, sides))) {
                (*face, any_doubt) = (scaled, any_doubt | doubtful);
            }
            if any_doubt {
                let mut fair = words.filter_map(|word| fair(word, sides));
                faces.fill_with(|| fair.next().unwrap_or_else(|| self.face(sides)));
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
