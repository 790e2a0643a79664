//! Checks, experience and training.

use super::Case;

const PAIR: &[&str] = &[
    "add Orsa STR=13 CON=12 SIZ=14 DEX=14 INT=13 POW=9 CHA=7 Deceit=70 Drive=20 Evade=40 \"skills.Love (Dunn)=62\"",
    "add Dunn STR=9 CON=9 SIZ=10 DEX=9 INT=12 POW=12 CHA=9 Insight=50 Evade=120",
];

const RIVALS: &[&str] = &[
    "add Orsa STR=13 CON=12 SIZ=14 DEX=14 INT=13 POW=12 APP=7 Climb=50 Hide=60",
    "add Dunn STR=9 CON=9 SIZ=10 DEX=9 INT=12 POW=10 APP=9 Climb=30",
];

pub const CASES: &[Case] = &[
    ("saga", PAIR, &["check Orsa evade --grade hard --augment love --luck swap"]),
    (
        "saga",
        PAIR,
        &["check Orsa evade --luck reroll", "check Orsa evade --luck reroll", "check Orsa evade --luck reroll"],
    ),
    ("saga", PAIR, &["oppose Orsa deceit Dunn"]),
    ("saga", PAIR, &["oppose Orsa evade Dunn --differential"]),
    ("saga", PAIR, &["check party evade --group inverse"]),
    ("saga", PAIR, &["check Orsa drive --dangerous --movement 6 --aboard Dunn"]),
    ("saga", PAIR, &["passion Orsa love --wane strong", "check Orsa love"]),
    ("saga", PAIR, &["award Orsa 1", "improve Orsa deceit", "check Orsa deceit"]),
    ("saga", PAIR, &["tick Orsa evade", "adjourn", "check Orsa evade"]),
    ("bronze", RIVALS, &["tire Dunn 2", "check party climb --group sorting"]),
    ("bronze", RIVALS, &["resist Orsa POW Dunn", "adjourn"]),
    ("bronze", RIVALS, &["assign Dunn research climb", "wait 2w", "check Dunn climb"]),
    ("heroic", RIVALS, &["oppose Orsa hide Dunn", "adjourn", "check Orsa hide"]),
];
