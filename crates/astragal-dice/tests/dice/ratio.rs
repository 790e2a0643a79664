use astragal_dice::Ratio;

#[test]
fn rounding_goes_the_named_way() {
    for (n, d, expected) in
        [(5, 2, (2, 3, 3)), (-5, 2, (-3, -2, -2)), (7, -3, (-3, -2, -2)), (1, 3, (0, 1, 0)), (8, 2, (4, 4, 4))]
    {
        let ratio = Ratio::new(n, d);
        assert_eq!((ratio.floor(), ratio.ceil(), ratio.round()), expected, "{ratio}");
    }
}

#[test]
fn display_is_short_and_exact() {
    for (n, d, text) in
        [(20, 2, "10"), (-1, 2, "-0.5"), (201, 20, "10.05"), (1, 16, "0.0625"), (2, -6, "-1/3"), (1, 32, "1/32")]
    {
        assert_eq!(Ratio::new(n, d).to_string(), text);
    }
}

#[test]
fn extremes_saturate() {
    let (most, least, half) = (Ratio::from(i64::MAX), Ratio::from(i64::MIN), Ratio::new(1, 2));
    assert_eq!([most + most, most + half, most / half, least * least, -least, Ratio::new(i64::MIN, -1)], [most; 6]);
    assert_eq!([least - most, least - half, most * least], [least; 3]);
    assert_eq!([half / Ratio::ZERO, -half / Ratio::ZERO, Ratio::new(0, 0)], [most, least, Ratio::ZERO]);
}

#[test]
fn a_fraction_too_fine_to_hold_stays_close() {
    let nearly_one = Ratio::new(i64::MAX - 1, i64::MAX);
    assert_eq!((nearly_one * nearly_one * Ratio::from(1_000_000)).round(), 1_000_000);
}
