//! The natural world, for one cast under one pack.

use crate::ORSA;

pub const CAST: [&str; 4] = [
    ORSA,
    "carry Orsa rope",
    "add Dunn age=66 STR=9 CON=6 SIZ=10 INT=12 POW=9 DEX=4 APP=9 \"Treat Poison=60\" Jump=50 \"gear=ringmail,helmet,small shield,2 water\"",
    "add Mule species=mule STR=22 CON=12 \"gear=22 water\"",
];

/// A forecast knows today's weather, so it is made the same under every seed.
pub const TODAY: &str = "fix-weather --wind 5 --dry --temperature 15";

/// Lines to play first, and the lines whose odds are compared. Each action comes with whatever shows its effect.
pub const CASES: &[(&[&str], &[&str])] = &[
    (&[], &["add Ketta CON=8", "tire Ketta 3 --roll"]),
    (&[], &["roll 3d6", "check Orsa scimitar"]),
    (&[], &["set Orsa CON 6", "tire Orsa 2 --roll --for 1h", "wait 30min"]),
    (&[], &["remove Mule", "track supplies on", "wait 3d"]),
    (&["track supplies on"], &["carry Orsa 12 water", "drop Mule 5 water", "wait 4d"]),
    (&[], &["doff Dunn helmet", "fight Orsa vs Dunn", "round 20"]),
    (&["doff Dunn ringmail"], &["wear Dunn ringmail", "fight Orsa vs Dunn", "round 12 --guarding Dunn", "peace"]),
    (&[], &["ride Dunn Mule", "travel 22km --terrain hindering", "dismount Dunn", "travel 8km --terrain hindering"]),
    (&["tire Orsa 2"], &["check Orsa CONx3 --modifier 10"]),
    (&[], &["resist Orsa POW 15"]),
    (&[], &["lift Dunn 12"]),
    (&[], &["move Dunn --wind 40"]),
    (&["date Storm 3", TODAY], &["wait 1d", "move Dunn --quick"]),
    (&["date Dark 3", TODAY], &["travel 70km --terrain hindering"]),
    (&[TODAY], &["fix-weather --cloud 90 --in 1d", "travel 45km --terrain hindering"]),
    (&[], &["travel 30km --terrain difficult --push"]),
    (&[], &["wait 4d --without water"]),
    (&[], &["wait 15d --without food", "wait 1d"]),
    (&[], &["wait 4d --without sleep"]),
    (&[], &["wait 5h --exposure mild"]),
    (&[], &["wait 8y"]),
    (&["wound Orsa 3 --location chest", "wound Orsa 4 --location general"], &["rest 1w"]),
    (&["wound Orsa 4 --location chest"], &["assign Orsa train scimitar", "wait 2w"]),
    (&[], &["tire Orsa 4 --roll", "sleep 3h"]),
    (&[], &["sprint Orsa,Dunn --rounds 25"]),
    (&[], &["wound Orsa 2d6", "wait 6min"]),
    (&[], &["wound Orsa 2d6 --with club", "wait 10min"]),
    (&[], &["wound Orsa 2d4 --location head", "tend Orsa", "wait 6min"]),
    (&["wound Orsa 4 --location chest"], &["heal Orsa 1d3"]),
    (&[], &["fall Dunn 5m --skill jump"]),
    (&[], &["asphyxiate Orsa,Dunn --in smoke --rounds 8 --surprised"]),
    (&[], &["burn Dunn small fire --rounds 2", "round 4"]),
    (&[], &["acid Dunn --pot 24 --shield --location chest"]),
    (
        &["acid Dunn --pot 6 --immersed --location chest"],
        &["repair Dunn ringmail", "acid Dunn --pot 9 --location chest"],
    ),
    (&[], &["poison Orsa snake --pot 14", "round 4", "antidote Orsa wyvern --pot 12", "round 6"]),
    (&[], &["poison Orsa snake --pot 14", "treat Dunn Orsa", "round 10"]),
    (&[], &["infect Dunn creeping", "rest 2d"]),
    (&[], &["infect Orsa brittleskin --degree acute", "wait 10d"]),
    (&["infect Orsa fever --degree severe"], &["wait 2h", "infect Orsa pox --degree mild", "cure Orsa pox", "wait 8d"]),
    (&["infect Orsa shakes --degree acute"], &["wait 2d", "restore Orsa DEX 1", "wait 1d"]),
    (&[], &["effect Orsa \"skills -30\" --for 3round", "round 2", "check Orsa scimitar"]),
    (
        &["remind \"the tide\" --in 1h"],
        &["remind dusk --in 5h", "forget the", "date Fire 3", "wait 2d --without water"],
    ),
];
