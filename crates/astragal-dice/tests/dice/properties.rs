use astragal_dice::{Dice, Formula, Ratio};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{FromFn, every_roll};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(100), failure_persistence: None, ..ProptestConfig::default() }
}

/// Well-formed expressions over `leaves`.
fn expression(leaves: &'static [&str], depth: u32) -> impl Strategy<Value = String> {
    const FORMS: &[&str] = &[
        "A+B",
        "A-B",
        "(A)x(B)",
        "A*B",
        "-(A)",
        "(A)x3",
        "A/2",
        "(A)/-3",
        "(A)x1.5",
        "floor((A)/2)",
        "round(Ax2/3)",
        "min(A,B)",
        "max(A,B)",
    ];
    select(leaves).prop_map(String::from).prop_recursive(depth, 12, 2, |inner| {
        (select(FORMS), inner.clone(), inner).prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

/// Pieces of the notation in any order.
fn jumble() -> impl Strategy<Value = String> {
    const PIECES: &str = "1 2 0 00 6 999999 999999999999999 d 1d6 4d2 % ! kh kl ro rr r < >= = + - x × / . ½ ( ) [ ] [[ ]] , a é \
         and if( max( floor( /r";
    let pieces: Vec<_> = PIECES.split(' ').chain([" "]).collect();
    prop::collection::vec(select(pieces), 0..9).prop_map(|pieces| pieces.concat())
}

fn awkward_integer() -> impl Strategy<Value = i64> {
    prop_oneof![any::<i64>(), -2..3i64, Just(i64::MIN), Just(i64::MAX)]
}

/// Checks what must hold of any dice, however large.
fn assert_sound(dice: &Dice, seed: u32) {
    assert_eq!(dice.to_string().parse().as_ref(), Ok(dice));
    let faces = || {
        let mut state = seed;
        FromFn(move |sides| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) % sides + 1
        })
    };
    let roll = dice.roll(&mut faces());
    assert_eq!(roll.total, dice.total(&mut faces()));
    assert!((dice.min()..=dice.max()).contains(&roll.total), "{}", dice.show(&roll));
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn no_text_panics(text in prop_oneof![9 => jumble(), 1 => any::<String>()], seed: u32) {
        match Dice::parse_with(&text, &[("a", Dice::die(4))]) {
            Ok(dice) => assert_sound(&dice, seed),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
        match Formula::parse(&text, &["a", "é"]) {
            Ok(formula) => _ = formula.value(|slot| [i64::MIN, 0][slot].into()),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
        _ = Dice::die(100).read_total(&text);
    }

    #[test]
    fn no_arithmetic_panics([a, b, c, d] in prop::array::uniform4(awkward_integer())) {
        let (left, right) = (Ratio::new(a, b), Ratio::new(c, d));
        for result in [left + right, left - right, left * right, left / right] {
            prop_assert!(Ratio::from(result.floor()) <= result && result <= result.ceil().into(), "{result}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn large_expressions_are_sound(
        text in expression(&["0", "7", "999999999999", "1d999999", "9d6!kl2", "3d6rr<=5!", "2d8ro8"], 5),
        seed: u32,
        n in 0..4u32,
    ) {
        if let Ok(dice) = text.parse::<Dice>().and_then(|dice| dice.times(n)) {
            assert_sound(&dice, seed);
        }
    }

    #[test]
    fn odds_and_totals_match_every_roll(
        text in expression(&["0", "5", "d2", "d5", "2d3", "3d2kh2", "2d3kl1", "d3ro1"], 2),
    ) {
        let Ok(dice) = text.parse::<Dice>() else { return Ok(()) };
        let (expected, odds) = (every_roll(&dice), dice.odds().unwrap());
        prop_assert!(odds.iter().map(|(total, _)| total).eq(expected.keys()));
        prop_assert!(odds.iter().all(|(total, chance)| (chance - expected[total]).abs() < 1e-12));
        prop_assert_eq!((dice.min(), dice.max()), (odds[0].0, odds[odds.len() - 1].0));
        for total in (dice.min() - 1..=dice.max() + 1).take(60) {
            prop_assert_eq!(dice.can_total(total), expected.contains_key(&total), "{}", total);
        }
    }
}
