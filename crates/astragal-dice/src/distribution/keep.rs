//! The sum of the best few of many like dice. Weights count from the least total.
//!
//! Fix the value of the worst die kept, and the number j of dice that beat it. The total is then that value for every
//! kept die, plus the excess of those j. With A as the polynomial of one die's excess, the weights for the value are
//! Σ ways(j)·Aʲ, which Horner's rule evaluates.

use dashu_int::UBig;

use super::die::Die;
use crate::dice::Band;

pub(super) fn lowest(die: &Die, count: usize, kept: usize) -> Vec<UBig> {
    let mut weights = highest(&die.mirrored(), count, kept);
    weights.reverse();
    weights
}

pub(super) fn highest(die: &Die, count: usize, kept: usize) -> Vec<UBig> {
    let dropped = count - kept;
    let choices = binomials(count, kept);
    let mut weights = vec![UBig::ZERO; kept * die.range() as usize + 1];
    let mut below = UBig::ZERO;
    for (index, band) in die.bands.iter().enumerate() {
        for value in band.low..=band.high {
            let no_higher = &below + &band.weight;
            // `ways` is the weight of `rest` dice being no higher than the value, with at most `dropped` below it.
            // Adding a die spoils that only if it is below, and exactly `dropped` already were: that is `spoilt`.
            let mut ways = no_higher.pow(dropped);
            let mut spoilt = below.pow(dropped + 1);
            let mut excess = Vec::new();
            for rest in dropped + 1..=count {
                ways = ways * &no_higher - &spoilt;
                spoilt = spoilt * &band.weight * rest / (rest - dropped);
                excess = with_higher_die(&excess, &die.bands[index..], value);
                excess[0] = &choices[count - rest] * &ways;
            }
            weights[kept * value as usize..].iter_mut().zip(excess).for_each(|(weight, more)| *weight += more);
            below = no_higher;
        }
    }
    weights
}

/// Multiplies `excess` by the excess over `value` of a die that beats it. The constant term comes out as zero.
fn with_higher_die(excess: &[UBig], bands: &[Band<UBig>], value: u32) -> Vec<UBig> {
    if excess.is_empty() {
        return vec![UBig::ZERO];
    }
    let mut product = vec![UBig::ZERO; excess.len() + (bands[bands.len() - 1].high - value) as usize];
    for band in bands.iter().filter(|band| band.high > value) {
        // Equal weights turn the convolution into a sliding sum.
        let (low, high) = ((band.low.max(value + 1) - value) as usize, (band.high - value) as usize);
        let mut window = UBig::ZERO;
        for (at, sum) in product[low..excess.len() + high].iter_mut().enumerate() {
            if let Some(entering) = excess.get(at) {
                window += entering;
            }
            if let Some(leaving) = at.checked_sub(high - low + 1) {
                window -= &excess[leaving];
            }
            *sum += if band.weight.is_one() { window.clone() } else { &window * &band.weight };
        }
    }
    product
}

/// The number of ways to choose 0, 1, … `len − 1` things from `n`.
fn binomials(n: usize, len: usize) -> Vec<UBig> {
    let mut row = vec![UBig::ONE];
    for k in 1..len {
        row.push(&row[k - 1] * (n + 1 - k) / k);
    }
    row
}
