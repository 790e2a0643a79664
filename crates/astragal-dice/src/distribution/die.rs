//! The weights of one die, after its rerolls and explosions.

use dashu_int::UBig;

use crate::dice::{Band, Pool};

/// Explosions are followed until the chance of going further, over all the dice, is below this.
const CUT_OFF: f64 = 1e-13;

pub(super) struct Die {
    /// The least that it can come to.
    pub least: u32,
    /// Ascending, with values counted from `least`.
    pub bands: Vec<Band<UBig>>,
    /// More than the bands hold, if explosions were cut off.
    pub total_weight: UBig,
}

impl Die {
    /// A die of `pool`, in an expression that has `dice` dice in all.
    pub fn of(pool: &Pool, dice: u32) -> Self {
        let mut bands: Vec<_> = pool
            .first_faces()
            .map(|Band { low, high, weight }| Band { low, high, weight: UBig::from(weight) })
            .collect();
        let mut total_weight: UBig = bands.iter().map(|band| &band.weight * (band.high - band.low + 1)).sum();
        if pool.can_explode() {
            let sides = pool.sides;
            let top_weight = bands[bands.len() - 1].weight.clone();
            let depth = (f64::from(dice) / CUT_OFF).log(sides.into()).ceil() as u32;
            let ways = |throws: u32| UBig::from(sides).pow(throws as usize);
            for band in &mut bands {
                band.high = band.high.min(sides - 1);
                band.weight *= ways(depth);
            }
            bands.retain(|band| band.low <= band.high);
            bands.extend((1..=depth).map(|explosions| Band {
                low: explosions * sides + 1,
                high: explosions * sides + sides - 1,
                weight: &top_weight * ways(depth - explosions),
            }));
            total_weight *= ways(depth);
        }
        let least = bands[0].low;
        bands.iter_mut().for_each(|band| (band.low, band.high) = (band.low - least, band.high - least));
        Self { least, bands, total_weight }
    }

    /// How far its greatest value is above its least.
    pub fn range(&self) -> u32 {
        self.bands[self.bands.len() - 1].high
    }

    /// The weight of every value from the least to the greatest.
    pub fn weights(&self) -> Vec<UBig> {
        let mut weights = vec![UBig::ZERO; self.range() as usize + 1];
        for band in &self.bands {
            weights[band.low as usize..=band.high as usize].fill(band.weight.clone());
        }
        weights
    }

    /// The same die with its high and low values exchanged.
    pub fn mirrored(&self) -> Self {
        let range = self.range();
        let mirror =
            |band: &Band<UBig>| Band { low: range - band.high, high: range - band.low, weight: band.weight.clone() };
        Self {
            least: self.least,
            bands: self.bands.iter().rev().map(mirror).collect(),
            total_weight: self.total_weight.clone(),
        }
    }
}
