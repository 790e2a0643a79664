//! Care, fatigue and hazards under each core.

use super::Case;

const ORSA: &str = "add Orsa STR=13 CON=13 SIZ=12";
const HARDY: &str = "add Orsa STR=13 CON=13 SIZ=12 Endurance=55 Athletics=50";
const HEALER: &str = "add Dunn \"First Aid=60\" Healing=50";

pub const CASES: &[Case] = &[
    ("bronze", &[ORSA, "add Dunn \"First Aid=60\"", "wound Orsa 4 --location head"], &["aid Dunn Orsa", "wait 6min"]),
    ("bronze", &[ORSA], &["toil 7h", "rest 4h"]),
    (
        "heroic",
        &[ORSA, "add Dunn Physik=60", "wound Orsa 9"],
        &["heal Orsa 1d2 --by spell", "aid Dunn Orsa", "wait 1min"],
    ),
    ("heroic", &[ORSA], &["toil 9h", "rest 1h"]),
    ("heroic", &[ORSA, "set Orsa hp 0", "set Orsa hp 11"], &["rest 8d", "check Orsa climb"]),
    ("saga", &[HARDY, HEALER, "wound Orsa 3 --location chest --bleeding"], &["aid Dunn Orsa", "wait 4round"]),
    ("saga", &[HARDY], &["toil 3h", "rest 20min"]),
    ("saga", &[HARDY], &["fall Orsa 4m", "wait 3min"]),
    ("saga", &[HARDY], &["fall Orsa 3m --object 5"]),
    ("saga", &[HARDY], &["asphyxiate Orsa --in water --exerting --rounds 7", "wait 2min"]),
    ("saga", &[HARDY], &["burn Orsa torch --location head", "burn Orsa torch --brief --location head"]),
    ("saga", &[HARDY, "burn Orsa candle --location chest --dice 1,1"], &["smother Orsa"]),
    ("saga", &[HARDY, HEALER], &["poison Orsa snake", "treat Dunn Orsa", "wait 4h"]),
    ("saga", &[HARDY], &["infect Orsa fen", "rest 6d"]),
    ("saga", &["add Orsa age=58 STR=9 CON=9 DEX=9 INT=9 POW=9 CHA=2"], &["wait 3y"]),
    (
        "saga",
        &[HARDY, "poison Orsa widow --onset 0s --dice 30,90"],
        &["check Orsa athletics", "sprint Orsa --rounds 3"],
    ),
    ("saga", &[HARDY], &["wound Orsa 1d8+3 --location chest --with fire --luck reroll", "round 2"]),
];
