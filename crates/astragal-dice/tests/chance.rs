//! The four forms of `Chance`, against brute force and each other.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use astragal_dice::chance::{
    Ask, Chance, Entered, Enumerating, Log, Made, Sampling, Seeded, Silent, SubRule, TooLarge, Trouble,
};
use astragal_dice::{Dice, Faces};

const ASK: Ask = Ask { who: "Ada", purpose: &"luck" };

type Odds<T> = HashMap<T, f64>;

fn dice(notation: &str) -> Dice {
    notation.parse().unwrap()
}

fn exact<T: Clone + Eq + Hash>(rule: impl FnMut(&mut Enumerating) -> T) -> Odds<T> {
    let outcomes = Enumerating::default().outcomes(rule).unwrap();
    assert_eq!(outcomes.lost, 0.0);
    assert!((outcomes.odds.iter().map(|(_, p)| p).sum::<f64>() - 1.0).abs() < 1e-12);
    outcomes.odds.into_iter().collect()
}

fn shares<T: Eq + Hash>(results: impl Iterator<Item = T>) -> Odds<T> {
    let mut counts = Odds::new();
    let total = results.map(|result| *counts.entry(result).or_default() += 1.0).count() as f64;
    counts.into_iter().map(|(result, count)| (result, count / total)).collect()
}

#[track_caller]
fn assert_close<T: Eq + Hash + Debug>(found: &Odds<T>, expected: &Odds<T>, tolerance: f64) {
    for result in found.keys().chain(expected.keys()) {
        let [p, q] = [found, expected].map(|odds| odds.get(result).copied().unwrap_or(0.0));
        assert!((p - q).abs() < tolerance, "{result:?}: found {p}, expected {q}");
    }
}

/// Ranks a face against a skill. Doubles count for more, so the bands are not runs of faces.
fn rank(skill: i64) -> impl Fn(i64) -> u8 + Copy {
    move |face| u8::from(face <= skill) * (1 + u8::from(face % 11 == 0))
}

/// The damage that gets through some armour.
struct Wound;

impl SubRule for Wound {
    type Rules = Dice;
    type Key = i64;
    type Outcome = i64;
    type Note = i64;

    fn run(weapon: &Dice, armour: &i64, who: &str, chance: &mut impl Chance, log: &mut impl Log<i64>) -> i64 {
        let damage = chance.roll(Ask { who, purpose: &"damage" }, weapon);
        log.note(|| damage);
        (damage - armour).max(0)
    }
}

/// An opposed attack: a sub-rule with another inside it.
struct Attack;

impl SubRule for Attack {
    type Rules = Dice;
    type Key = i64;
    type Outcome = i64;
    type Note = i64;

    fn run(weapon: &Dice, skill: &i64, who: &str, chance: &mut impl Chance, log: &mut impl Log<i64>) -> i64 {
        let (attack, parry, order) = chance.opposed(Ask { who, purpose: &"attack" }, rank(*skill), ASK, rank(40));
        if attack.outcome == 0 || attack.outcome.cmp(&parry.outcome).then(order).is_le() {
            return 0;
        }
        chance.tabulated::<Wound>(weapon, if attack.outcome == 2 { 0 } else { 4 }, who, log)
    }
}

/// Uses every method of `Chance`.
fn round(weapon: &Dice, chance: &mut impl Chance) -> i64 {
    let skill = chance.d100(ASK, |face| if face <= 30 { 90 } else { 55 }).outcome;
    let attacks = chance.band(ASK, weapon, |total| 1 + total % 2).outcome;
    (0..attacks).map(|_| chance.tabulated::<Attack>(weapon, skill, "Ada", &mut Silent)).sum()
}

#[test]
fn all_four_forms_agree() {
    let weapon = dice("2d4+1");
    let expected = exact(|chance| round(&weapon, chance));
    let (mut seeded, mut sampling) = (Seeded::new(1, 0), Sampling::new(1, 0));
    assert_close(&shares((0..100_000).map(|_| round(&weapon, &mut seeded))), &expected, 0.006);
    assert_close(&shares((0..400_000).map(|_| round(&weapon, &mut sampling))), &expected, 0.003);

    for stream in 0..200 {
        let played = round(&weapon, &mut Seeded::new(1, stream));
        let mut recording = Entered::new(Seeded::new(1, stream), Vec::new(), false);
        assert_eq!(round(&weapon, &mut recording), played);
        let totals = recording.finish().unwrap().iter().map(|made| Some(made.total.to_string())).collect();
        let mut replaying = Entered::new(Seeded::new(2, 0), totals, true);
        assert_eq!(round(&weapon, &mut replaying), played);
        assert!(replaying.finish().unwrap().iter().all(|made| made.entered));
    }
}

#[test]
fn seeded_dice_never_change() {
    // From a separate implementation of ChaCha8. The last die refuses three words in ten.
    fn faces<const N: usize>(seed: u64, stream: u64, sides: u32) -> [u32; N] {
        let mut seeded = Seeded::new(seed, stream);
        std::array::from_fn(|_| seeded.face(sides))
    }
    assert_eq!(faces(0, 0, 100), [19, 84, 91, 64, 77, 24, 54, 12]);
    assert_eq!(faces(0x0123_4567_89ab_cdef, (1 << 40) + 7, 6), [3, 3, 3, 1, 4, 3, 3, 3]);
    assert_eq!(
        faces(42, 1, 3_000_000_000),
        [2_330_591_514, 1_125_980_488, 605_926_656, 2_175_679_755, 323_461_262, 2_648_179_380]
    );
}

#[test]
fn bands_equal_face_by_face() {
    for skill in [0, 1, 55, 99, 100] {
        let found = exact(|chance| chance.d100(ASK, rank(skill)).outcome);
        assert_close(&found, &shares((1..=100).map(rank(skill))), 1e-15);
    }
    let three_d6 = dice("3d6");
    let totals = (0..216).map(|n| 3 + n % 6 + n / 6 % 6 + n / 36);
    let found = exact(|chance| chance.band(ASK, &three_d6, |total| total % 4).outcome);
    assert_close(&found, &shares(totals.clone().map(|total| total % 4)), 1e-15);
    assert_close(&exact(|chance| chance.roll(ASK, &three_d6)), &shares(totals), 1e-15);
}

#[test]
fn opposed_equals_ten_thousand_pairs() {
    for (first, second) in [(60, 40), (50, 50), (0, 100), (1, 99), (100, 100)] {
        let (first, second) = (rank(first), rank(second));
        let pairs = (1..=100).flat_map(|a| (1..=100).map(move |b| (first(a), second(b), a.cmp(&b))));
        let expected = shares(pairs);
        let mut enumerating = Enumerating::default();
        let outcomes = enumerating.outcomes(|chance| {
            let (a, b, order) = chance.opposed(ASK, first, ASK, second);
            (a.outcome, b.outcome, order)
        });
        assert_close(&outcomes.unwrap().odds.into_iter().collect(), &expected, 1e-15);
        assert_eq!(enumerating.branches(), expected.len() as u64);
    }
}

#[test]
fn a_d100_is_grouped_once_however_often_it_is_replayed() {
    let (calls, d20) = (Cell::new(0), dice("d20"));
    exact(|chance| {
        chance.d100(ASK, |face| (calls.set(calls.get() + 1), face <= 50));
        chance.roll(ASK, &d20)
    });
    assert!(calls.get() < 150, "{} calls", calls.get());
}

#[test]
fn tabulated_equals_direct_and_is_done_once() {
    let weapon = dice("2d4+1");
    let direct = exact(|chance| Attack::run(&weapon, &70, "Ada", chance, &mut Silent));
    let tabulated = |chance: &mut Enumerating| chance.tabulated::<Attack>(&weapon, 70, "Ada", &mut Silent);
    assert_close(&exact(tabulated), &direct, 1e-15);

    let mut enumerating = Enumerating::default();
    enumerating.outcomes(tabulated).unwrap();
    let before = enumerating.branches();
    enumerating.outcomes(tabulated).unwrap();
    assert_eq!(enumerating.branches() - before, direct.len() as u64);
}

#[test]
fn a_restarted_sampler_repeats_a_new_one() {
    let weapon = dice("2d4+1");
    let rounds = |chance: &mut Sampling| (0..5_000).map(|_| round(&weapon, chance)).collect::<Vec<_>>();
    let mut used = Sampling::new(7, 0);
    let first = rounds(&mut used);
    used.restart(7, 1);
    let second = rounds(&mut used);
    assert_eq!(second, rounds(&mut Sampling::new(7, 1)));
    assert_ne!(second, first);
}

#[test]
fn the_sampler_runs_a_sub_rule_that_is_too_large_to_tabulate() {
    let (weapon, mut chance) = (dice("d50000"), Sampling::new(1, 0));
    let high = shares((0..20_000).map(|_| chance.tabulated::<Wound>(&weapon, 0, "Ada", &mut Silent) > 25_000));
    assert!((high[&true] - 0.5).abs() < 0.015);
}

#[test]
fn a_budget_stops_one_huge_rule() {
    let d6 = dice("d6");
    let mut enumerating = Enumerating::with_budget(1_000);
    let outcomes = enumerating.outcomes(|chance| (0..30).map(|_| chance.roll(ASK, &d6)).sum::<i64>());
    assert_eq!((outcomes, enumerating.branches()), (Err(TooLarge::Branches), 1_000));

    let inside = Enumerating::with_budget(3).outcomes(|chance| chance.tabulated::<Wound>(&d6, 0, "Ada", &mut Silent));
    assert_eq!(inside, Err(TooLarge::Branches));
}

#[test]
fn dice_without_odds_are_too_large_and_do_no_lasting_harm() {
    let (huge, d6) = (dice("1000d100000"), dice("d6"));
    let mut enumerating = Enumerating::default();
    let outcomes =
        enumerating.outcomes(|chance| chance.roll(ASK, &d6) + chance.tabulated::<Wound>(&huge, 0, "Ada", &mut Silent));
    assert_eq!(outcomes, Err(TooLarge::Dice(huge.to_string())));
    assert_eq!(enumerating.outcomes(|chance| chance.roll(ASK, &d6)).unwrap().odds.len(), 6);
}

#[test]
fn rolling_again_for_ever_ends_and_accounts_for_what_is_lost() {
    let tries = |chance: &mut Enumerating| (1..1_000_000).find(|_| chance.d100(ASK, |face| face > 50).outcome);
    let outcomes = Enumerating::default().outcomes(tries).unwrap();
    assert!(outcomes.odds.iter().all(|&(tries, p)| p == 0.5_f64.powi(tries.unwrap())));
    assert_eq!(outcomes.lost, 0.5_f64.powi(outcomes.odds.len() as i32));
}

fn entered(given: &[&str], ask_for_more: bool) -> Entered {
    let given = given.iter().map(|&value| (value != "_").then(|| value.to_owned())).collect();
    Entered::new(Seeded::new(5, 0), given, ask_for_more)
}

/// Three rolls and a constant.
fn turn(mut chance: Entered) -> Result<Vec<Made>, Trouble> {
    chance.d100(Ask { who: "Ada", purpose: &"attack" }, |_| ());
    assert_eq!(chance.roll(ASK, &dice("3")), 3);
    chance.roll(Ask { who: "Ada", purpose: &"damage" }, &dice("2d6"));
    chance.d100(Ask { who: "Bo", purpose: &"endurance" }, |_| ());
    chance.finish()
}

#[test]
fn entered_values_go_to_the_rolls_in_order() {
    let own = turn(entered(&[], false)).unwrap();
    assert_eq!(own.iter().map(|made| made.faces.is_some()).collect::<Vec<_>>(), [false, true, false]);
    assert_eq!((own[2].who.as_str(), own[2].purpose.as_str(), own[2].entered), ("Bo", "endurance", false));

    let given = |made: &Made, total| Made { total, entered: true, faces: None, ..made.clone() };
    let mixed = [given(&own[0], 30), own[1].clone(), given(&own[2], 100)];
    assert_eq!(turn(entered(&["30", "_", "00"], true)).unwrap(), mixed);
    assert_eq!(turn(entered(&["_", "12"], false)).unwrap(), [own[0].clone(), given(&own[1], 12), own[2].clone()]);
    assert_eq!(turn(entered(&["_"; 4], false)).unwrap(), own);
}

#[test]
fn the_first_trouble_is_the_one_reported() {
    let message = |given, ask_for_more| turn(entered(given, ask_for_more)).unwrap_err().to_string();
    assert_eq!(message(&["30"], true), "Ada has yet to roll 2d6 for damage; give its total, or _ to have it rolled");
    assert!(message(&["30", "13", "x", "1"], true).starts_with("value 2 does not fit Ada's roll of 2d6 for damage: "));
    assert!(message(&["30", "7", "1", "8", "9"], false).starts_with("8, 9 left over after 3 rolls; "));
}

#[test]
fn play_runs_a_sub_rule_itself_and_logs_it() {
    let (mut chance, mut log) = (entered(&["50", "90", "7"], true), Vec::new());
    assert_eq!(chance.tabulated::<Attack>(&dice("2d4+1"), 70, "Ada", &mut log), 3);
    assert_eq!((log, chance.finish().unwrap().len()), (vec![7], 3));
}
