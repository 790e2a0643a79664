use std::cell::RefCell;

use astragal_dice::{Formula, MAX_TERMS, Ratio};

const NAMES: [&str; 7] = ["CON", "DEX", "mounted", "max_hp", "distance", "round", "Größe"];
const VALUES: [i64; 7] = [13, 9, 0, 15, 40, 3, 2];

fn formula(text: &str) -> Formula {
    Formula::parse(text, &NAMES).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn formulas_are_exact() {
    for (text, value) in [
        ("CONx5", "65"),
        ("DEXx3", "27"),
        ("con x5%", "65"),
        ("CON×5", "65"),
        ("CONxDEX", "117"),
        ("CONx(6 - round)", "39"),
        ("CON x (6 - round)", "39"),
        ("DEXx1.5x2", "27"),
        ("max_hpx2", "30"),
        ("GRÖßE", "2"),
        ("1 + 2 * 3 - 4 - 5", "-2"),
        ("distance / 2 / 4", "5"),
        ("-CON / 2", "-6.5"),
        ("DEX / 27", "1/3"),
        ("0.1 + 0.2 == 0.3", "1"),
        ("ceil(CON / 2) + floor(CON / 2) + round(CON / 2)", "20"),
        ("abs(DEX - CON)", "4"),
        ("max(1, DEX, 3) - min(max_hp, 4)", "5"),
        ("(CON < 13) + (CON <= 13) + (CON > 13) + (CON >= 13) + (CON != 13)", "2"),
        ("CON > 1 or DEX > 1 and mounted", "1"),
        ("2 and 3", "1"),
        ("if(mounted, 1, distance + 1)", "41"),
        ("CON / mounted > 1000000", "1"),
    ] {
        assert_eq!(formula(text).value(|slot| VALUES[slot].into()).to_string(), value, "{text}");
        assert_eq!(formula(text).to_string(), text);
    }
}

#[test]
fn only_the_names_needed_are_asked_for() {
    for (text, expected) in [("if(mounted, CON, DEX)", &[2, 1][..]), ("mounted and CON", &[2]), ("DEX or CON", &[1])] {
        let asked = RefCell::new(Vec::new());
        formula(text).value(|slot| {
            asked.borrow_mut().push(slot);
            VALUES[slot].into()
        });
        assert_eq!(*asked.borrow(), expected, "{text}");
    }
}

#[test]
fn mistakes_are_explained() {
    for (text, blamed, phrase) in [
        ("CON + 1D6", "1D6", "cannot roll dice"),
        ("distanse / 2", "distanse", "did you mean `distance`?"),
        ("CON = 3", "=", "`==`"),
        ("1 < CON < 5", "1 < CON < 5", "`and`"),
        ("if(CON, 1)", "if(CON, 1)", "if(condition, then, otherwise)"),
        ("CON / 0", "CON / 0", "zero"),
        ("CON DEX", "DEX", "not joined"),
    ] {
        let error = Formula::parse(text, &NAMES).unwrap_err();
        assert!(error.to_string().contains(phrase), "{text}: {error}");
        assert_eq!(&text[error.span], blamed);
    }
}

#[test]
fn the_longest_formula_fits_the_stack() {
    assert_eq!(formula(&"+CON".repeat(MAX_TERMS as usize)).value(|_| Ratio::ONE), i64::from(MAX_TERMS).into());
}
