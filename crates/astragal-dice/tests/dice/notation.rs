use astragal_dice::{Dice, MAX_DICE, MAX_TOTAL};

use crate::dice;

#[track_caller]
fn assert_echo(read: Dice, echo: &str) {
    assert_eq!(read.to_string(), echo);
    assert_eq!(dice(echo), read);
}

#[test]
fn the_echo_is_canonical() {
    let cases: &[(&[&str], &str)] = &[
        (&["D100", "1d100", "D00", "d%", "1D%"], "1d100"),
        (&["1D8+1+1D4", " d8 + 1 + d4 ", "1d8\u{a0}+1[edge] +1d4[fire]"], "1d8+1+1d4"),
        (&["+1D4", "1 d4", "--d4", "0+1d4", "(1d4)", "1d4x1", "floor(1d4)"], "1d4"),
        (&["-1d4", "−1D4", "–1d4", "0-1d4"], "-1d4"),
        (&["+0", "0", "-0", "none", "Zero", "0d6", "1d6x0"], "0"),
        (&["/r 1d6", "/roll 1d6", "!r 1d6", "[[1d6]]", "/r [[ 1d6[fire] ]] ", "[[1d6[fire]]]"], "1d6"),
        (&["2D6x10", "2d6*10", "2d6 × 10", "10X2d6", "2d6x2x5", "2d6x 10"], "2d6x10"),
        (&["1d8-(1d4+1)", "1d8+-1d4-1"], "1d8-1d4-1"),
        (&["(1d6+1)x2"], "(1d6+1)x2"),
        (&["1d4x1d6", "d4xd6"], "1d4x1d6"),
        (&["1d6/2", "1d6÷2", "½x1d6", "1d6x.5", "ceil(1d6/2)"], "ceil(1d6/2)"),
        (&["1d6x1.5", "1d6x1½", "1d6/2x3"], "ceil(1d6x3/2)"),
        (&["FLOOR((1d6+1) / 2)"], "floor((1d6+1)/2)"),
        (&["4D6KH3"], "4d6kh3"),
        (&["2d20kl", "2d20kl1"], "2d20kl1"),
        (&["4d6kh3!ro1", "4d6ro=1!!kh3", "4d6ro<=1!kh3"], "4d6ro1!kh3"),
        (&["1d6RR>=5"], "1d6rr>=5"),
        (&["max(1d4 - 2, 1)"], "max(1d4-2,1)"),
        (&["7/2", "floor(7/2+1)", "max(1,4,2)", "abs(-4)"], "4"),
    ];
    for (typed, echo) in cases {
        typed.iter().for_each(|typed| assert_echo(dice(typed), echo));
    }
}

#[test]
fn names_are_substituted() {
    for (typed, bonus, echo) in [
        ("STR+DEX+4D10", "0", "13+9+4d10"),
        ("DEXx3", "0", "27"),
        ("str x5%", "0", "65"),
        ("(STR+DEX)/4", "0", "6"),
        ("1d6xDEX", "0", "1d6x9"),
        ("if(STR > 12, 1d6, 1d4)", "0", "1d6"),
        ("1d8+1+db", "+1d4", "1d8+1+1d4"),
        ("1d8+1+DB", "-1d4", "1d8+1-1d4"),
        ("1d8-db", "1d4+1", "1d8-1d4-1"),
        ("2db", "1d4", "1d4x2"),
        ("1d6+db/2", "2d6", "1d6+ceil(2d6/2)"),
        ("1d6+1/2DB", "2d6", "1d6+ceil(2d6/2)"),
        ("1d6+½dm", "2d6", "1d6+ceil(2d6/2)"),
        ("1d6 + 1/2 db", "-1d4", "1d6+ceil(-1d4/2)"),
        ("1d6+floor(db/2)", "1d4", "1d6+floor(1d4/2)"),
        ("1d6+1+db/2", "0", "1d6+1"),
        ("1d6+1+½db", "none", "1d6+1"),
    ] {
        let names = [("STR", Dice::constant(13)), ("DEX", Dice::constant(9)), ("db", dice(bonus)), ("dm", dice(bonus))];
        assert_echo(Dice::parse_with(typed, &names).unwrap(), echo);
    }
}

#[test]
fn times_sums_independent_rolls() {
    for (typed, n, echo) in [
        ("1d6", 3, "3d6"),
        ("1d6", 0, "0"),
        ("2d6-1d4+1", 2, "4d6-2d4+2"),
        ("1d6!x10", 4, "4d6!x10"),
        ("4d6kh3", 2, "4d6kh3+4d6kh3"),
        ("1d6/2", 2, "ceil(1d6/2)+ceil(1d6/2)"),
        ("2", u32::MAX, "8589934590"),
    ] {
        assert_echo(dice(typed).times(n).unwrap(), echo);
    }
    assert!(dice("1d6").times(MAX_DICE).is_ok());
    assert!(dice("2d6").times(MAX_DICE).is_err());
    assert!(dice("2d6kh1").times(1000).is_err());
    assert!(Dice::constant(MAX_TOTAL).times(u32::MAX).is_err());
}

#[test]
fn constants_and_lone_dice_are_recognised() {
    assert_eq!(dice("2+3").as_constant(), Some(5));
    assert_eq!(dice("1d2").as_constant(), None);
    assert_eq!(Dice::constant(i64::MIN).as_constant(), Some(-MAX_TOTAL));
    assert_eq!(Dice::die(0), dice("1d1"));
    assert_eq!(Dice::die(10).sides_if_single(), Some(10));
    for text in ["2d10", "-1d10", "1d10+1", "1d10!", "10"] {
        assert_eq!(dice(text).sides_if_single(), None, "{text}");
    }
}

#[test]
fn dice_are_stored_as_their_echo() {
    assert_eq!(serde_json::to_string(&dice("D6 + 1")).unwrap(), r#""1d6+1""#);
    let read: Vec<Dice> = serde_json::from_str(r#"["2D6", 3, -2]"#).unwrap();
    assert_eq!(read, [dice("2d6"), dice("3"), dice("-2")]);
    for bad in [r#""1d0""#, "1.5", "18446744073709551615", "-9223372036854775808"] {
        assert!(serde_json::from_str::<Dice>(bad).is_err(), "{bad}");
    }
}

#[test]
fn dice_can_cross_threads() {
    fn shareable(_: impl Send + Sync) {}
    shareable(dice("1d6"));
}
