use astragal_dice::chance::Seeded;
use astragal_dice::{Faces, MAX_EXPLOSIONS};

use crate::{FromFn, dice};

#[test]
fn scripted_rolls_show_their_working() {
    let cases: &[(&str, &[u32], i64, &str)] = &[
        ("1d8+1+1d4", &[6, 2], 9, "1d8 [6] + 1 + 1d4 [2]"),
        ("4d6kh3", &[5, 4, 3, 1], 12, "4d6kh3 [5, 4, 3, (1)]"),
        ("3d6kl1", &[2, 5, 2], 2, "3d6kl1 [2, (5), (2)]"),
        ("9d6kh2", &[1, 5, 2, 6, 3, 5, 4, 1, 2], 11, "9d6kh2 [(1), 5, (2), 6, (3), (5), (4), (1), (2)]"),
        ("-1d4-1d4", &[1, 3], -4, "-1d4 [1] - 1d4 [3]"),
        ("2d6ro1", &[1, 1, 4], 5, "2d6ro1 [(1), 1, 4]"),
        ("1d6rr<=2", &[1, 2, 3], 3, "1d6rr<=2 [(1), (2), 3]"),
        ("2d6!", &[6, 6, 1, 2], 15, "2d6! [6!, 6!, 1, 2]"),
        ("2d6ro1!kl1", &[1, 6, 1, 5], 5, "2d6ro1!kl1 [(1), (6!), (1), 5]"),
        ("(1d6+1)x10", &[3], 40, "(1d6 [3] + 1) x 10"),
        ("1d6/2+floor(1d6/2)", &[3, 3], 3, "ceil(1d6 [3] / 2) + floor(1d6 [3] / 2)"),
        ("round(1d6/4)", &[6], 2, "round(1d6 [6] / 4)"),
        ("-1d4/2", &[3], -1, "ceil(-1d4 [3] / 2)"),
        ("max(1d4-2,1d2)", &[1, 2], 2, "max(1d4 [1] - 2, 1d2 [2])"),
        ("3", &[], 3, "3"),
    ];
    for &(text, script, total, working) in cases {
        let dice = dice(text);
        let scripted = || {
            let mut faces = script.iter();
            FromFn(move |_| *faces.next().expect("no more dice than the script has"))
        };
        let roll = dice.roll(&mut scripted());
        assert_eq!((roll.total, dice.total(&mut scripted()), dice.show(&roll).as_str()), (total, total, working));
        assert!(roll.faces().iter().map(|die| &die.face).eq(script));
    }
}

#[test]
fn a_stuck_source_cannot_roll_for_ever() {
    assert_eq!(dice("1d6!").total(&mut FromFn(|sides| sides)), 6 * i64::from(MAX_EXPLOSIONS + 1));
    assert_eq!(dice("1d6rr<=2").total(&mut FromFn(|_| 1)), 3);
    assert_eq!(dice("1d6rr6").total(&mut FromFn(|sides| sides)), 5);
}

#[test]
fn showing_the_wrong_roll_is_harmless() {
    let roll = dice("1d4+1d6").roll(&mut FromFn(|_| 1));
    assert_eq!(dice("1d8").show(&roll), "1d8 [1]");
}

#[test]
fn dice_thrown_together_fall_as_they_would_apart() {
    let (mut together, mut apart) = (Seeded::new(3, 1), Seeded::new(3, 1));
    // The last die refuses three words in ten.
    for sides in [1, 6, 1_000_000, 3_000_000_000] {
        for count in [0, 1, 5, 64, 65, 200] {
            let mut faces = vec![0; count];
            together.fill(sides, &mut faces);
            assert!(faces.iter().all(|&face| face == apart.face(sides)), "{count}d{sides}");
        }
    }
    let roll = dice("150d6").roll(&mut together);
    let faces: Vec<_> = (0..150).map(|_| apart.face(6)).collect();
    assert!(roll.faces().iter().map(|die| &die.face).eq(&faces));
    assert_eq!(roll.total, faces.into_iter().map(i64::from).sum::<i64>());
}
