//! A count is told apart from a size in the name of a thing.

use astragal_rules::gear::Possession;

#[test]
fn a_size_is_no_count() {
    for (typed, count, name) in [
        ("10 foot pole", None, "10 foot pole"),
        ("50 ft. rope", None, "50 ft. rope"),
        ("2 10 foot pole", Some(2), "10 foot pole"),
        ("10 foot pole x3", Some(3), "10 foot pole"),
        ("10 foot soldiers", Some(10), "foot soldiers"),
        ("12 water", Some(12), "water"),
    ] {
        assert_eq!(Possession::counted(typed).unwrap(), (count, name), "{typed}");
    }
}
