//! Parsing, rolling, exact distributions and formulas.

use std::hint::black_box;
use std::time::Duration;

use astragal_dice::{Dice, Faces, Formula, Ratio};
use criterion::{Criterion, criterion_group, criterion_main};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Unbiased faces from a quick generator, by Lemire's method.
struct Quick(Xoshiro256PlusPlus);

impl Faces for Quick {
    #[inline]
    fn face(&mut self, sides: u32) -> u32 {
        loop {
            let wide = u64::from(self.0.next_u32()) * u64::from(sides);
            if wide as u32 >= sides || wide as u32 >= sides.wrapping_neg() % sides {
                return (wide >> 32) as u32 + 1;
            }
        }
    }
}

fn parse_and_roll(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parse and roll");
    let mut faces = Quick(Xoshiro256PlusPlus::seed_from_u64(1));
    for text in ["1d8+1+1d4", "4d6kh3", "1d100", "100d6"] {
        group.bench_function(text, |b| b.iter(|| black_box(text).parse::<Dice>().unwrap().roll(&mut faces)));
    }
}

fn distribution(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("distribution");
    for text in ["3d6", "100d6", "1000d6", "4d6kh3", "20d10kh10", "100d20kh50", "50d100"] {
        group.bench_function(text, |b| b.iter(|| black_box(text).parse::<Dice>().unwrap().distribution().unwrap()));
    }
}

fn formula(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("formula");
    let values = [13, 16, 9].map(Ratio::from);
    for text in ["ax5", "ceil((a+b)/2)", "if(a>b, 0, max(1, a+b-c))"] {
        let formula = Formula::parse(text, &["a", "b", "c"]).unwrap();
        group.bench_function(text, |b| b.iter(|| black_box(&formula).value(|slot| black_box(&values)[slot])));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = parse_and_roll, distribution, formula
}
criterion_main!(benches);
