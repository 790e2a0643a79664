//! Changes of rules.

use super::Case;

pub const CASES: &[Case] =
    &[("bronze", &["add Orsa CON=13 SIZ=11", "tire Orsa 1"], &["rules use saga/calendar", "wait 2d --without water"])];
