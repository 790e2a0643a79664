//! What is carried.

use super::Case;

pub const CASES: &[Case] = &[
    (
        "bronze",
        &["add Orsa STR=10 CON=12 SIZ=12 gear=ringmail,rope,pack", "add Mule species=mule"],
        &["stow Orsa rope", "stow Orsa ringmail --on Mule", "fetch Orsa rope", "travel 20km"],
    ),
    (
        "saga,marks",
        &["add Orsa SIZ=12", "add Bess species=palfrey", "ride Orsa Bess"],
        &["gait Bess trot", "travel 20km"],
    ),
    (
        "heroic,marks",
        &["add Orsa Throw=60 'gear=greek fire'", "add Troll hp=14"],
        &["throw Orsa greek fire --at Troll", "round 2"],
    ),
    ("bronze,marks", &["add Dunn POW=10"], &["tread Dunn caltrops"]),
    (
        "heroic,marks",
        &["add Orsa hp=20 'gear=bandolier,4 greek fire'", "stow Orsa greek fire --in bandolier"],
        &["fall Orsa 3m"],
    ),
];
