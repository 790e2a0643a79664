use super::Case;

const ANA: &str = "add Ana hp=5 STR=12 CON=9 SIZ=10 DEX=14 Dodge=30 Sword=70 gear=shortsword";
const BOR: &str = "add Bor hp=4 STR=10 CON=8 SIZ=12 DEX=14 Dodge=20 Club=60 gear=club";
const LOCATED: [&str; 2] = [
    "add Ana STR=12 CON=9 SIZ=10 INT=12 POW=9 DEX=14 skills.dagger=70 gear=dagger",
    "add Bor STR=10 CON=8 SIZ=12 INT=12 POW=3 DEX=11 skills.club=60 \"gear=club,stiff leather\"",
];

pub const CASES: &[Case] = &[
    ("heroic", &[ANA, BOR], &["fight Ana vs Bor --auto"]),
    ("heroic", &[ANA, BOR], &["fight Ana vs Bor --auto --surprised Ana", "wait 1min"]),
    (
        "heroic",
        &[ANA, BOR, "add Cam hp=3 Sling=50 gear=sling", "fight Ana vs Bor"],
        &["reinforce Bor Cam --range 90m", "attack Cam Ana"],
    ),
    ("bronze", &LOCATED, &["attack Ana Bor"]),
    (
        "bronze",
        &[LOCATED[0], LOCATED[1], "fight Ana vs Bor --range 11m"],
        &["act Ana close", "attack Bor Ana --defence dodge"],
    ),
    ("saga", &LOCATED, &["attack Ana Bor --effects trip"]),
    ("saga", &LOCATED, &["smash Bor chair --hp 3 --blows 4"]),
    ("heroic", &[ANA, BOR], &["fight Ana vs Bor --range 12m --auto"]),
    ("bronze", &[LOCATED[0], LOCATED[1], "fight Ana vs Bor --range 9m"], &["act Ana close --by 6m", "attack Bor Ana"]),
    (
        "saga",
        &["add Ana POW=9 Magic=60 spells.Befuddle=1", LOCATED[1], "fight Ana vs Bor"],
        &["act Ana hold Befuddle", "cast Ana Befuddle Bor"],
    ),
];
