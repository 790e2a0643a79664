use super::Case;

/// Every characteristic is stated, since a forecast is of the very characters that the line would add.
pub const CASES: &[Case] = &[
    ("bronze", &[], &["create Tavra STR=9 CON=9 SIZ=9 INT=9 POW=9 DEX=9 APP=9", "wound Tavra 2d6 --location general"]),
    ("heroic", &[], &["add boar --average", "wound Boar 3d6"]),
    (
        "bronze",
        &["add Asp npc=true CON=9 --group den", "poison Asp snake --pot 9", "wait 1h"],
        &["call den", "wait 2min"],
    ),
    (
        "bronze",
        &["add Rat npc=true hp=2 --count 2", "wound \"Rat 1\" 9 --location general"],
        &["clear", "wound Rat 1d4"],
    ),
];
