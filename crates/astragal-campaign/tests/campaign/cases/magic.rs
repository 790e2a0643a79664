use super::Case;

const YSOLT: &str = "add Ysolt STR=10 CON=10 SIZ=10 INT=12 POW=9 DEX=10 APP=10 spells.Disruption=1 spells.Strength=3 \
    spells.Shield=7 \"spells.Heal Body=3\" \"cults.Ford Wardens=priest\" \"charms.stone=crystal 2\"";
const SHADE: &str = "add Shade STR=10 CON=10 SIZ=10 INT=10 POW=5 DEX=10 APP=10";
const ILSE: &str = "add Ilse STR=10 CON=10 SIZ=10 INT=10 POW=12 DEX=10 CHA=10 Magic=60 spells.Sleep=1 spells.Avert=1";
const BRAN: &str = "add Bran STR=10 CON=10 SIZ=10 INT=10 POW=10 DEX=10 CHA=10 Magic=30 spells.Avert=1";

pub const CASES: &[Case] = &[
    ("bronze", &[YSOLT, SHADE], &["cast Ysolt disruption Shade"]),
    ("bronze", &[YSOLT], &["drain Ysolt 1d8", "cast Ysolt strength --ceremony 2 --own", "wait 4min"]),
    ("bronze", &[YSOLT, SHADE], &["spirit-combat Shade Ysolt --rounds 6"]),
    ("bronze", &[YSOLT], &["intervene Ysolt"]),
    ("bronze", &[YSOLT], &["cast Ysolt shield --points 7", "pray Ysolt 2d"]),
    ("heroic", &[SHADE], &["join Shade ford --as initiate", "learn Shade shield --points 2"]),
    ("heroic", &[YSOLT, "cast Ysolt strength --dice 30"], &["charge Ysolt", "drain Ysolt 1d6", "wait 30min"]),
    ("saga", &[ILSE, BRAN], &["cast Ilse sleep Bran --countered-by Bran", "round 2"]),
    ("saga", &[ILSE, BRAN], &["luck Bran reroll", "cast Ilse sleep Bran", "round 3"]),
    (
        "bronze",
        &[YSOLT, SHADE, "earn Ysolt 2000 L", "buy Ysolt thunderstone --points 1"],
        &["use Ysolt thunderstone Shade"],
    ),
    (
        "bronze",
        &[YSOLT, "add spirit name=Wisp POW=2", "earn Ysolt 2000 L", "buy Ysolt spirit-trap --points 1", "drain Wisp 2"],
        &["bind Ysolt Wisp"],
    ),
    ("bronze", &[SHADE, "add spirit name=Wisp", "drain Shade 5"], &["possess Wisp Shade"]),
];
