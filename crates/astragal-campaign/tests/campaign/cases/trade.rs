//! Money and goods.

use super::Case;

const PAIR: &[&str] = &[
    "add Orsa STR=13 CON=12 SIZ=12 DEX=14 INT=13 POW=12 APP=9 Climb=20 wealth=2 \"money=300 W\" gear=scimitar",
    "add Dunn STR=9 CON=9 SIZ=10 DEX=9 INT=12 POW=10 APP=9 Climb=20 wealth=1 \"money=19 L\"",
];

const LODGER: &[&str] = &["add Orsa STR=13 CON=12 SIZ=12 DEX=14 INT=13 POW=12 APP=9 \"money=40 g\""];

pub const CASES: &[Case] = &[
    ("bronze", PAIR, &["arrive city --in prax", "buy Orsa chainmail", "sell Orsa pow --points 2", "tire Orsa --roll"]),
    (
        "bronze",
        PAIR,
        &["earn Dunn 5L", "pay Orsa 7C --to Dunn", "split 1W", "exchange Dunn", "give Orsa scimitar --to Dunn"],
    ),
    ("bronze", PAIR, &["train Dunn climb --for 4d", "check Dunn climb"]),
    ("bronze", PAIR, &["wound Dunn 3 --location chest", "commission Orsa heal Dunn --points 2"]),
    ("bronze", PAIR, &["enchant Orsa heal --points 2 --own", "check Orsa POWx5"]),
    (
        "bronze",
        PAIR,
        &["track upkeep on", "hire Orsa trained worker", "wait 2w", "release Orsa trained", "settle Dunn --forgive"],
    ),
    ("bronze,marks", LODGER, &["live Orsa hovel", "track upkeep on", "wait 2d"]),
];
