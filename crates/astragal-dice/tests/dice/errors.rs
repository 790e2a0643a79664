use astragal_dice::{Dice, MAX_LENGTH, MAX_NESTING, MAX_TERMS};

/// Checks the part of `text` that is blamed, and a phrase of the message.
#[track_caller]
fn assert_refused(text: &str, blamed: &str, phrase: &str) {
    let error = Dice::parse_with(text, &[("STR", Dice::constant(10)), ("db", Dice::die(4))]).expect_err(text);
    assert!(error.to_string().contains(phrase), "{text}: {error}");
    assert_eq!(&text[error.span], blamed, "{text}");
}

#[test]
fn other_dialects_get_our_spelling() {
    assert_refused("1d6r2", "r2", "`ro2` to reroll once or `rr2`");
    assert_refused("4d6k3", "k3", "`kh3`");
    assert_refused("4d6d1", "d1", "`kh3`");
    assert_refused("4d6dl", "dl", "`kh3`");
    assert_refused("5d6pl2", "pl2", "`kh3`");
    assert_refused("4d6dh1", "dh1", "`kl3`");
    assert_refused("1d6x", "x", "`!`");
    assert_refused("1d6x + 1", "x", "`!`");
    assert_refused("1d6xo", "xo", "`!`");
    assert_refused("1d6e6", "e6", "`!`");
    assert_refused("1d6ro<3", "ro<3", "`<=`");
    assert_refused("5d6>4", "5d6>4", "cannot be compared");
}

#[test]
fn impossible_dice_are_refused() {
    assert_refused("1+1d0", "1d0", "0 sides");
    assert_refused("2d", "d", "no size");
    assert_refused("1d1!", "!", "could never stop");
    assert_refused("1d1rr1", "rr1", "could never stop");
    assert_refused("1d6rr<=6", "rr<=6", "could never stop");
    assert_refused("1d6ro7", "ro7", "from 1 to 6");
    assert_refused("2d6kh3", "kh3", "from 1 to 2");
    assert_refused("4d6kh3kl1", "kl1", "already");
    assert_refused("1+1d6/0 ", "1d6/0", "zero");
    assert_refused("6/1d6", "6/1d6", "divide by a number");
    assert_refused("floor(1d6/2+1)", "floor(1d6/2+1)", "round the division itself");
}

#[test]
fn slips_are_pointed_at() {
    assert_refused("", "", "nothing to read");
    assert_refused("1d6+", "", "stops too soon");
    assert_refused("1d6 2", "2", "not joined");
    assert_refused("1d6+*2", "*", "where a value should be");
    assert_refused("(1d6+1", "(", "never closed");
    assert_refused("1d6[fire", "[", "add `]`");
    assert_refused("1d6)", ")", "never opened");
    assert_refused("/r ½db+SRT", "SRT", "did you mean `STR`?");
    assert_refused("flor(1d6/2)", "flor", "did you mean `floor`?");
    assert_refused("max(1d6)", "max(1d6)", "max(a, b");
}

#[test]
fn limits_are_enforced() {
    assert_refused("99999999999999999999999d6", "99999999999999999999999d6", "too many dice");
    assert_refused("6000d6+6000d6", "6000d6+6000d6", "too many dice");
    assert_refused("1d1000001", "1d1000001", "too many sides");
    assert_refused("1001d6kh1", "kh1", "too many dice");
    assert_refused("1+99999999999999999999", "99999999999999999999", "too large");
    assert_refused("d999999xd999999xd999999xd999999", "d999999xd999999xd999999xd999999", "too large");

    let nested = |depth: u32| format!("{}1{}", "(".repeat(depth as usize), ")".repeat(depth as usize));
    assert!(nested(MAX_NESTING).parse::<Dice>().is_ok());
    assert_refused(&nested(MAX_NESTING + 1), "(", "too deep");
    assert!("+1".repeat(MAX_TERMS as usize).parse::<Dice>().is_ok());
    assert_refused(&"+1".repeat(MAX_TERMS as usize + 1), "1", "too many terms");
    let long = "-".repeat(MAX_LENGTH + 1);
    assert_refused(&long, &long, "too long");
}

#[test]
fn substitution_cannot_pass_the_limits() {
    for (seed, step) in [("1d6", "a+a"), ("1", "a+a"), ("1d2", "a/2+1"), ("9", "a*a")] {
        let grown = (0..100).try_fold(crate::dice(seed), |dice, _| Dice::parse_with(step, &[("a", dice)]));
        assert!(grown.is_err(), "{seed}, {step}");
    }
}
