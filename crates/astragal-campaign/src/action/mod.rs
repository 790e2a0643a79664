//! Everything that changes a campaign, as plain data that is its own grammar.
//!
//! Performing an action rewrites the names in it to their full spelling, so the journal holds what was meant.

mod harm;
mod sheets;
mod time;

use clap::Subcommand;
use serde::{Deserialize, Serialize};

pub use self::harm::*;
pub use self::sheets::*;
pub use self::time::*;

#[derive(Clone, Debug, PartialEq, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// A character, already read from their file; or so many of them, numbered.
    #[command(skip)]
    Add { sheet: Box<astragal_rules::Sheet>, count: Option<u32> },
    /// Dice, with any names in them already filled in.
    #[command(skip)]
    Roll(astragal_dice::Dice),

    /// Overrule any value: set Orsa skills.Scimitar 80
    Set(Set),
    /// Take characters out of the campaign: remove "Bandit*"
    Remove(Who),
    /// Add to what someone carries: carry Mule 14 water
    Carry(Carry),
    /// Take from what someone carries: drop Orsa rope
    Drop(Things),
    /// Put on armour that someone carries: wear Orsa helmet
    Wear(Things),
    /// Take armour off, and carry it: doff Orsa helmet
    Doff(Things),
    /// Put someone on a mount: ride Orsa Horse
    Ride(Ride),
    /// Go on foot again: dismount Orsa
    Dismount(Who),

    /// Roll a skill or a multiple: check Orsa scimitar, check Orsa CONx5
    Check(Check),
    /// Match a characteristic on the resistance table: resist Orsa STR 15
    Resist(Resist),
    /// Lift something of a given SIZ: lift Orsa 20
    Lift(Lift),
    /// Try to move in a strong wind: move Orsa --quick
    Move(Move),

    /// March or ride: travel 12km --terrain difficult
    Travel(Travel),
    /// Let time pass, with everyone at their standing activity: wait 4d --without water
    Wait(Wait),
    /// Rest in bed: rest 3w
    Rest(Rest),
    /// Sleep for the whole time: sleep 2h
    Sleep(Rest),
    /// Give someone a standing activity, or `none`: assign Orsa train scimitar
    Assign(Assign),
    /// Start a fight: fight Orsa,Dunn vs Bandit
    Fight(Fight),
    /// Let rounds pass, counting this one: round 10
    Round(Round),
    /// End the fight
    Peace,
    /// Run flat out, or make any all-out effort: sprint Orsa --rounds 10
    Sprint(Sprint),

    /// Deal damage that has got past armour: wound Orsa 5 --location chest
    Wound(Wound),
    /// Cost someone fatigue classes: tire Orsa 2 --until sleep
    Tire(Tire),
    /// Fall: fall Orsa 7m --skill jump
    Fall(Fall),
    /// Go without air: asphyxiate Orsa --in water --rounds 8
    Asphyxiate(Asphyxiate),
    /// Be caught in a fire: burn Orsa "small fire" --rounds 2
    Burn(Burn),
    /// Be splashed with acid: acid Orsa --pot 20
    Acid(Acid),
    /// Be exposed to a poison: poison Orsa "snake venom" --pot 14
    Poison(Poison),
    /// Be exposed to a disease: infect Orsa shakes
    Infect(Infect),
    /// Improvise an effect that expires by itself: effect Orsa "skills -20" --for 3round
    Effect(Effect),

    /// Heal a wound at once: heal Orsa 1d3 --location chest
    Heal(Heal),
    /// Stop wounds from bleeding or killing: tend Orsa
    Tend(Who),
    /// Take an antidote: antidote Orsa "snake venom" --pot 10
    Antidote(Antidote),
    /// Try to neutralise a poison before it takes effect: treat Dunn Orsa
    Treat(Treat),
    /// End a disease, a poison, an effect, `fire` or imposed `fatigue`: cure Orsa shakes
    Cure(Things),
    /// Give back a characteristic lost for good, as divine magic can: restore Orsa DEX
    Restore(Restore),
    /// Mend corroded armour, or ready a scaled location for healing spells: repair Orsa "light scale"
    Repair(Things),

    /// Be reminded of something when its time comes: remind "the tide turns" --in 5h
    Remind(Remind),
    /// Drop a reminder: forget "the tide"
    Forget(Forget),
    /// Set the date and hour, with no time passing: date Fire 12 1625 14:00
    Date(Date),
    /// Choose what the clock keeps track of: track supplies on
    Track(Track),
    /// Settle some of the weather: fix-weather --rain --temperature 5 --in 1d --for 1w
    FixWeather(FixWeather),
}

/// Declares the arguments of an action.
macro_rules! arguments {
    ($($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, clap::Args, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        $(#[$meta])*
        pub struct $name { $($fields)* }
    )*};
}
use arguments;

/// A whole number from 1 to `most`.
pub(crate) fn up_to(most: i32) -> impl clap::builder::TypedValueParser<Value = i32> {
    between(1, most)
}

fn between(least: i32, most: i32) -> impl clap::builder::TypedValueParser<Value = i32> {
    move |typed: &str| astragal_rules::amount::whole(typed, least..=most)
}

/// The most that a POT, a SIZ or a number of rounds may be.
const HIGHEST: i32 = 10_000;
