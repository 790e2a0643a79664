use crate::dice;

#[test]
fn bounds_count_a_subtracted_die_as_one() {
    for (text, bounds) in
        [("1d6+1d6-1d4", (-2, 11)), ("1d2-2", (-1, 0)), ("(1d6-3)x(1d4-3)", (-6, 4)), ("2d6rr1", (4, 12))]
    {
        assert_eq!((dice(text).min(), dice(text).max()), bounds, "{text}");
    }
}

#[test]
fn gaps_are_not_totals() {
    for (text, possible, impossible) in [
        ("2d6x10", 30, 25),
        ("1d6!", 7, 6),
        ("1d6rr3", 4, 3),
        ("1d6x1d6", 25, 7),
        ("10000d1000000", 1_234_567_890, 9_999),
        ("9999d6x10+1d4", 345_674, 345_675),
    ] {
        assert!(dice(text).can_total(possible) && !dice(text).can_total(impossible), "{text}");
    }
}

#[test]
fn percentile_dice_are_read_as_they_lie() {
    let d100 = dice("d100");
    for (typed, total) in
        [("37", 37), ("07", 7), (" 7 ", 7), ("00", 100), ("100", 100), ("30 7", 37), ("3 7", 37), ("7 30", 37)]
            .into_iter()
            .chain([("00 2", 2), ("60 0", 60), ("00 0", 100), ("0, 0", 100)])
    {
        assert_eq!(d100.read_total(typed), Ok(total), "{typed}");
    }
    for typed in ["", "0", "101", "-5", "35 7", "30 70", "30 7 1", "lots"] {
        assert!(d100.read_total(typed).is_err(), "{typed}");
    }
}

#[test]
fn zero_is_ten_only_on_a_lone_d10() {
    assert_eq!(dice("d10").read_total("0"), Ok(10));
    assert_eq!(dice("d10-1").read_total("0"), Ok(0));
    assert_eq!(dice("-1d4").read_total("-3"), Ok(-3));
}

#[test]
fn a_bad_total_says_what_is_possible() {
    for (text, typed, message) in [
        ("2d6", "13", "`13` is not possible; 2d6 gives 2 to 12"),
        ("3", "", "nothing was typed; 3 gives only 3"),
        ("1d3x10", "25", "`25` is not possible; 1d3x10 gives 10, 20 or 30"),
        ("1d6rr3", "3", "`3` is not possible; 1d6rr3 gives 1 to 2 or 4 to 6"),
        ("2d6x10", "25", "`25` is not possible; 2d6x10 gives 20, 30, 40, 50, 60 and so on up to 120"),
    ] {
        assert_eq!(dice(text).read_total(typed).unwrap_err().to_string(), message);
    }
}
