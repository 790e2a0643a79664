//! The table, as a game master, a player and a program use it.

#[path = "../common/mod.rs"]
mod common;
mod evening;
mod guards;
mod play;
mod seats;
mod secrets;
mod wording;

const ARLIA: &str = "add Arlia STR=13 CON=13 SIZ=11 INT=14 POW=12 DEX=15 APP=12 Scimitar=77 Dodge=40 enc=25 \
                     \"gear=scimitar,light scale\"";
const TAVRA: &str = "add Tavra STR=10 CON=10 SIZ=10 Scan=60";
