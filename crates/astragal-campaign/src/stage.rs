//! Where an action meets the rules. The director says what happens; a stage plays it, or writes it down to forecast.

use astragal_dice::Dice;
use astragal_rules::calendar::Time;
use astragal_rules::{Cue, Note, Outcome, Result};

use crate::world::{Id, Role, World};

/// Something done to someone at once.
#[derive(Clone, Debug)]
pub struct Call {
    pub who: Id,
    pub role: Role,
    pub now: Time,
    pub cue: Cue,
}

/// Something that one character tries for another, whose cue is made from how it came out.
#[derive(Clone, Debug)]
pub struct Aid {
    pub attempt: Call,
    pub patient: Id,
    pub role: Role,
    pub then: fn(Outcome) -> Cue,
}

/// A stretch of time in which nobody's role changes, nor the weather.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub from: Time,
    pub until: Time,
    /// In order of [`Id`].
    pub roles: Vec<(Id, Role)>,
}

/// Why time stopped passing, and when.
pub struct Halt {
    pub at: Time,
    pub why: String,
}

pub trait Stage {
    fn cue(&mut self, call: Call);

    fn aid(&mut self, aid: Aid);

    /// Lets time pass. It may halt if one of `watched` goes down or dies.
    fn pass(&mut self, stretch: Stretch, watched: &[Id]) -> Result<Option<Halt>>;

    /// Today's weather is about to be read.
    fn look_up(&mut self, world: &World, wind_matters: bool);

    /// A roll that belongs to no rule.
    fn roll(&mut self, now: Time, dice: &Dice);

    fn tell(&mut self, now: Time, note: Note);

    /// The action has ended before its time.
    fn stop(&mut self) {}
}
