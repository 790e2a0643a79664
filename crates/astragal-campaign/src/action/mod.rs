//! Everything that changes a campaign, as plain data that is its own grammar.
//!
//! Performing an action rewrites the names in it to their full spelling, so the journal holds what was meant.

mod checks;
mod creation;
mod fight;
mod gear;
mod growth;
mod harm;
mod magic;
mod sheets;
mod time;
mod trade;

use clap::Subcommand;
use serde::{Deserialize, Serialize};

pub use self::checks::*;
pub use self::creation::*;
pub use self::fight::*;
pub use self::gear::*;
pub use self::growth::*;
pub use self::harm::*;
pub use self::magic::*;
pub use self::sheets::*;
pub use self::time::*;
pub use self::trade::*;

#[derive(Clone, Debug, PartialEq, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// A character, already read from their file; or so many of them, numbered.
    #[command(skip)]
    Add { sheet: Box<astragal_rules::Sheet>, count: Option<u32> },
    /// Dice, with any names in them already filled in.
    #[command(skip)]
    Roll(astragal_dice::Dice),
    /// A change of rules, with their files already read.
    #[command(skip)]
    Rules { layers: Vec<astragal_rules::load::Layer>, renames: Vec<(String, String)> },

    /// Overrule any value: set Orsa skills.Scimitar 80
    Set(Set),
    /// Take characters out of the campaign: remove "Bandit*"
    Remove(Who),

    #[command(flatten)]
    Gear(GearAction),
    #[command(flatten)]
    Trade(TradeAction),
    #[command(flatten)]
    Checks(CheckAction),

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
    /// Bring more fighters in on someone's side: reinforce Bandit "Wolf*" --range 20m
    Reinforce(Reinforce),
    /// Strike or shoot: attack Orsa Bandit
    Attack(Attack),
    /// Do something else with a turn in a fight: act Orsa stand
    Act(Act),
    /// Let rounds pass, counting this one: round 10
    Round(Round),
    /// End the fight: peace
    Peace,
    /// Run flat out, or make any all-out effort: sprint Orsa --rounds 10
    Sprint(Sprint),

    #[command(flatten)]
    Harm(HarmAction),

    #[command(flatten)]
    Creation(CreationAction),
    #[command(flatten)]
    Magic(MagicAction),
    #[command(flatten)]
    Growth(GrowthAction),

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

impl Action {
    /// The dice that were rolled for it when it was planned, which belong in its journal entry.
    pub fn rolled(&self) -> &[astragal_dice::chance::Made] {
        match self {
            Self::Creation(CreationAction::Enrol(enrolment)) => &enrolment.rolls,
            _ => &[],
        }
    }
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
