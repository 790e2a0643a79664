use std::collections::BTreeMap;

use astragal_dice::{TooLarge, UBig};

use crate::dice;

type Weights = BTreeMap<i64, UBig>;

fn weights(text: &str) -> Weights {
    dice(text).distribution().unwrap().iter().map(|(total, weight)| (total, weight.clone())).collect()
}

/// The slow twin of the recurrences: add one die at a time.
fn convolved(die: &Weights, count: u32) -> Weights {
    (0..count).fold(Weights::from([(0, UBig::ONE)]), |so_far, _| {
        let mut next = Weights::new();
        for (total, weight) in &so_far {
            die.iter().for_each(|(face, ways)| *next.entry(total + face).or_default() += weight * ways);
        }
        next
    })
}

/// The slow twin of keeping: follow the sorted hand of kept dice as each die joins it.
fn ranked(die: &Weights, count: u32, kept: usize, highest: bool) -> Weights {
    let mut hands = BTreeMap::from([(Vec::new(), UBig::ONE)]);
    for _ in 0..count {
        for (hand, weight) in std::mem::take(&mut hands) {
            for (face, ways) in die {
                let mut hand = [&hand[..], &[*face]].concat();
                hand.sort_by_key(|&face| if highest { -face } else { face });
                hand.truncate(kept);
                *hands.entry(hand).or_default() += &weight * ways;
            }
        }
    }
    let mut totals = Weights::new();
    hands.into_iter().for_each(|(hand, weight)| *totals.entry(hand.iter().sum()).or_default() += weight);
    totals
}

fn die(weights: &[u32]) -> Weights {
    (1..).zip(weights).filter(|(_, weight)| **weight > 0).map(|(face, &weight)| (face, weight.into())).collect()
}

/// Rules for one die, with weights counted from the rule itself.
fn unusual_dice() -> [(&'static str, Weights); 5] {
    [
        ("d6ro1", die(&[1, 7, 7, 7, 7, 7])),
        ("d6ro>=5", die(&[8, 8, 8, 8, 2, 2])),
        ("d5rr3", die(&[1, 1, 0, 1, 1])),
        ("d4rr<=2", die(&[0, 0, 1, 1])),
        ("d4rr4!", die(&[1, 1, 1])),
    ]
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-10 * expected.abs(), "{actual} is not {expected}");
}

#[test]
fn plain_dice_match_convolution() {
    for sides in [1, 2, 3, 6, 7, 20] {
        for count in [1, 2, 3, 4, 5, 11, 40] {
            assert_eq!(weights(&format!("{count}d{sides}")), convolved(&die(&vec![1; sides]), count));
        }
    }
}

#[test]
fn other_dice_match_convolution() {
    for (rule, die) in unusual_dice() {
        for count in [1, 2, 3, 30] {
            assert_eq!(weights(&format!("{count}{rule}")), convolved(&die, count), "{count}{rule}");
        }
    }
}

#[test]
fn keeping_matches_sorting() {
    for (rule, die) in unusual_dice().into_iter().chain([("d1", die(&[1])), ("d6", die(&[1; 6]))]) {
        for count in [1, 2, 3, 4, 7, 30] {
            for kept in 1..=count.min(6) {
                for (keep, highest) in [("kh", true), ("kl", false)] {
                    let text = format!("{count}{rule}{keep}{kept}");
                    assert_eq!(weights(&text), ranked(&die, count, kept as usize, highest), "{text}");
                }
            }
        }
    }
}

#[test]
fn explosions_match_their_closed_forms() {
    // An exploding die of s sides averages s(s + 1) / 2(s − 1).
    for (text, mean) in [("1d6!", 4.2), ("30d6!", 126.0), ("1d2!+1d10!", 3.0 + 55.0 / 9.0), ("1d2rr1!", 5.0)] {
        let distribution = dice(text).distribution().unwrap();
        assert_close(distribution.mean(), mean);
        assert!(0.0 < distribution.cut_off() && distribution.cut_off() < 1e-12, "{text}");
    }
    assert_close(dice("1d6!").odds().unwrap().iter().find(|odds| odds.0 == 13).unwrap().1, 1.0 / 216.0);
    let best = dice("2d6!kh1").distribution().unwrap().at_least();
    assert_close(best.iter().find(|odds| odds.0 == 10).unwrap().1, 1.0 - (11.0f64 / 12.0).powi(2));
}

#[test]
fn summaries_match_known_values() {
    let abilities = dice("4d6kh3").distribution().unwrap();
    assert_eq!(abilities.mean(), 15869.0 / 1296.0);
    assert_eq!(abilities.at_least()[0], (3, 1.0));
    assert_eq!(abilities.at_least()[15], (18, 21.0 / 1296.0));
    assert_eq!(abilities.cut_off(), 0.0);
    assert_eq!(dice("2d6/2").distribution().unwrap().mean(), 3.75);
    assert_eq!(dice("-1d4").distribution().unwrap().mean(), -2.5);
    assert_eq!(dice("7").odds(), Some(&[(7, 1.0)][..]));
}

#[test]
fn weights_beyond_f64_still_give_probabilities() {
    let distribution = dice("1000d6").distribution().unwrap();
    assert_eq!(*distribution.total_weight(), UBig::from(6u8).pow(1000));
    assert_close(distribution.mean(), 3500.0);
    assert_close(distribution.deviation(), (1000.0 * 35.0 / 12.0f64).sqrt());
    assert_close(distribution.probabilities().iter().map(|odds| odds.1).sum(), 1.0);
    assert_close(dice("300d6").distribution().unwrap().at_least()[1500].1, 6f64.powi(-300));
}

#[test]
fn large_pools_are_within_reach() {
    for text in ["100d20kh50", "50d100", "1000d6kl3", "1d1000000"] {
        let distribution = dice(text).distribution().unwrap();
        assert_eq!(distribution.iter().map(|(_, weight)| weight).sum::<UBig>(), *distribution.total_weight());
    }
}

#[test]
fn vast_distributions_are_refused() {
    for text in ["10000d1000000", "1000d100kh500", "1d1000000+1d1000000", "1d99999x1d99999", "10000d2!"] {
        assert_eq!(dice(text).distribution(), Err(TooLarge), "{text}");
        assert_eq!(dice(text).odds(), None);
    }
}
