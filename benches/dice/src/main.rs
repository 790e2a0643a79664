//! Times `astragal-dice` beside the fastest other dice crates, for `benches/peers.py`.
//!
//! The argument is `roll` or `distribution`. Each line printed has the dice, our seconds, the peer and its seconds.

use std::hint::black_box;
use std::time::{Duration, Instant};

use astragal_dice::Dice;
use astragal_dice::chance::Seeded;
use tyche::dice::roller::{FastRand, Roller};

/// Our notation, which is tyche's too, and ndm's.
const ROLLS: [(&str, &str); 4] =
    [("1d8+1+1d4", "1d8+1+1d4"), ("4d6kh3", "4d6:H3"), ("1d100", "1d100"), ("100d6", "100d6")];

/// Our notation, and xdy's.
const DISTRIBUTIONS: [(&str, &str); 7] = [
    ("3d6", "3D6"),
    ("100d6", "100D6"),
    ("1000d6", "1000D6"),
    ("4d6kh3", "4D6 drop lowest 1"),
    ("20d10kh10", "20D10 drop lowest 10"),
    ("100d20kh50", "100D20 drop lowest 50"),
    ("50d100", "50D100"),
];

/// The seconds for one call, in the quickest of many short batches, since other work on the machine only ever adds.
fn seconds<T>(mut job: impl FnMut() -> T) -> f64 {
    let (begun, mut calls, mut best) = (Instant::now(), 1, f64::MAX);
    while begun.elapsed() < Duration::from_secs(1) {
        let start = Instant::now();
        (0..calls).for_each(|_| drop(black_box(job())));
        match start.elapsed() {
            brief if brief < Duration::from_micros(200) => calls *= 2,
            long => best = best.min(long.as_secs_f64() / f64::from(calls)),
        }
    }
    best
}

/// Times a way to read and roll `text`, once its mean total is seen to be within five standard errors of the truth.
fn rolling(text: &str, mut roll: impl FnMut() -> i64) -> f64 {
    const SAMPLE: u32 = 100_000;
    let exact = text.parse::<Dice>().unwrap().distribution().unwrap();
    let mean = (0..SAMPLE).map(|_| roll() as f64).sum::<f64>() / f64::from(SAMPLE);
    assert!((mean - exact.mean()).abs() < 5.0 * exact.deviation() / f64::from(SAMPLE).sqrt(), "{text} gave {mean}");
    seconds(roll)
}

fn roll(text: &str, for_ndm: &str) {
    let mut seeded = Seeded::new(1, 0);
    let ours = rolling(text, || black_box(&black_box(text).parse::<Dice>().unwrap().roll(&mut seeded)).total);

    // Each peer has a quicker parser for a lone group of dice, and is given it where that will do.
    let mut fast = FastRand::with_seed(1);
    let (tyche, ndm) = if text.contains('+') {
        let tyche = || {
            let dice = black_box(text).parse::<tyche::Expr>().unwrap();
            black_box(&dice.eval(&mut fast).unwrap()).calc().unwrap().into()
        };
        let ndm = || match black_box(&black_box(for_ndm).parse::<ndm::RollSet>().unwrap()).words.last() {
            Some(&ndm::DiceWords::Total(total)) => total.into(),
            _ => panic!("ndm gave no total"),
        };
        (rolling(text, tyche), rolling(text, ndm))
    } else {
        let tyche = || {
            let dice = black_box(text).parse::<tyche::Dice>().unwrap();
            black_box(&fast.roll(&dice, true).unwrap()).total().unwrap().into()
        };
        let ndm = || black_box(&black_box(for_ndm).parse::<ndm::Dice>().unwrap()).total().into();
        (rolling(text, tyche), rolling(text, ndm))
    };
    println!("{text} {ours} {} {}", if tyche < ndm { "tyche" } else { "ndm" }, tyche.min(ndm));
}

fn distribution(text: &str, for_xdy: &str) {
    let ours = || black_box(text).parse::<Dice>().unwrap().distribution().unwrap();
    let xdy = || {
        let evaluator = xdy::Evaluator::new(xdy::compile(black_box(for_xdy)).unwrap());
        evaluator.plan_distribution([]).unwrap().build(xdy::Budget::UNLIMITED, &xdy::Unobserved).unwrap()
    };
    let (our_weights, their_weights) = (ours(), xdy());
    let our_weights = our_weights.iter().map(|(total, weight)| format!("{total} {weight}"));
    assert!(our_weights.eq(their_weights.iter().map(|(total, weight)| format!("{total} {weight}"))), "{text} differs");
    println!("{text} {} xdy {}", seconds(ours), seconds(xdy));
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("roll") => ROLLS.into_iter().for_each(|(text, for_ndm)| roll(text, for_ndm)),
        Some("distribution") => DISTRIBUTIONS.into_iter().for_each(|(text, for_xdy)| distribution(text, for_xdy)),
        _ => panic!("say `roll` or `distribution`"),
    }
}
