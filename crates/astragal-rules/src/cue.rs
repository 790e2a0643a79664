//! What an action asks the rules to do to someone, at once.

use astragal_dice::chance::{Chance, Log};

use crate::calendar::Time;
use crate::checks::{Check, Contest, Luck, Wager};
use crate::combat::Harm;
use crate::effects::Effect;
use crate::fatigue::Tiring;
use crate::hazards::acid::Splash;
use crate::hazards::disease::Contagion;
use crate::hazards::fall::{Debris, Tumble};
use crate::hazards::fire::Blaze;
use crate::hazards::poison::Dose;
use crate::healing::Care;
use crate::overrule::Overrule;
use crate::wind::Move;
use crate::wounds::Blow;
use crate::{Actor, Name, Note};

/// How a cue came out, in a word.
pub type Outcome = &'static str;

/// The outcome of a cue that has no other.
pub const DONE: Outcome = "done";
/// They were in no state to do it, or to have it done.
pub const UNABLE: Outcome = "unable";
/// It makes no sense for them as they are. The last note says why.
pub const REFUSED: Outcome = "refused";

/// They are of a kind that it does not harm.
const IMMUNE: Outcome = "immune";

#[derive(Clone, Debug)]
pub enum Cue {
    Check(Check),
    Resist(Contest),
    /// Another cue, with a luck point in hand.
    Lucky(Wager, Box<Self>),
    /// What they are to do with luck whenever they lose a roll to resist.
    Trust(Option<Luck>),
    Move(Move),
    /// A fight starts.
    Engage {
        armour_just_donned: bool,
        helmet_just_donned: bool,
    },
    /// They have taken off heavy armour or a helmet, which ends the stint.
    Doff {
        armour: bool,
        helmet: bool,
    },
    Tire(Tiring),
    Wound(Blow),
    Heal(Care),
    Tend,
    Repair(Name),
    Restore {
        characteristic: Name,
        points: Option<i32>,
    },
    Fall(Tumble),
    Struck(Debris),
    Acid(Splash),
    /// A flame that is gone at once.
    Flash(Blaze),
    Smother {
        helped: bool,
    },
    /// They are out of the fire, but their gear may not be.
    LeaveFire,
    Poison(Dose),
    Antidote {
        poison: Name,
        pot: i32,
    },
    Infect(Contagion),
    Effect {
        effect: Effect,
        until: Time,
    },
    Cure(Name),
    Overrule(Overrule),
    Magic(crate::magic::Cue),
    Growth(crate::growth::Cue),
    Trade(crate::economy::Cue),
    Load(crate::burden::Cue),
    /// A fight is over; whether it went on long enough to tire.
    Disengage {
        long: bool,
    },
}

impl Cue {
    fn harm(&self) -> Option<Harm> {
        match self {
            Self::Poison(_) => Some(Harm::Poison),
            Self::Infect(_) => Some(Harm::Disease),
            Self::Flash(_) => Some(Harm::Fire),
            Self::Tire(_) => Some(Harm::Fatigue),
            _ => None,
        }
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub fn take(&mut self, cue: &Cue) -> Outcome {
        let outcome = self.heed(cue);
        self.settle_blow();
        outcome
    }

    /// As [`Self::take`], in the midst of another rule.
    pub(crate) fn heed(&mut self, cue: &Cue) -> Outcome {
        match cue {
            Cue::Overrule(overrule) => self.overrule(*overrule),
            Cue::Doff { .. } | Cue::LeaveFire | Cue::Disengage { .. } if self.condition.dead => DONE,
            _ if self.condition.dead => self.decline(UNABLE, |me| format!("{me} is dead.")),
            _ if cue.harm().is_some_and(|harm| self.figure().is_spared(harm)) => {
                self.decline(IMMUNE, |me| format!("That does {me} no harm."))
            }
            Cue::Check(check) => self.check(check),
            Cue::Lucky(wager, cue) => self.take_with_luck(*wager, cue),
            Cue::Trust(luck) => self.trust_to_luck(*luck),
            Cue::Resist(contest) => self.contest(contest),
            Cue::Move(attempt) => self.brave_wind(attempt),
            Cue::Engage { armour_just_donned, helmet_just_donned } => {
                self.heed_armour();
                self.retch();
                self.engage(*armour_just_donned, *helmet_just_donned)
            }
            Cue::Doff { armour, helmet } => self.doff(*armour, *helmet),
            Cue::Tire(tiring) => self.tire(tiring),
            Cue::Wound(blow) => self.take_blow(blow),
            Cue::Heal(care) => self.receive_care(care),
            Cue::Tend => self.tend(),
            Cue::Magic(cue) => self.take_magic(cue),
            Cue::Growth(cue) => self.take_growth(cue),
            Cue::Trade(cue) => self.take_trade(cue),
            Cue::Load(cue) => {
                self.heed_armour();
                self.take_load(cue)
            }
            Cue::Disengage { long } => self.disengage(*long),
            Cue::Repair(what) => self.repair(*what),
            Cue::Restore { characteristic, points } => self.restore(*characteristic, *points),
            Cue::Fall(tumble) => self.fall(tumble),
            Cue::Struck(debris) => self.be_struck(debris),
            Cue::Flash(blaze) => self.flash(blaze),
            Cue::Smother { helped } => self.smother(*helped),
            Cue::Acid(splash) => self.suffer_acid(splash),
            Cue::LeaveFire => self.leave_fire(),
            Cue::Poison(dose) => self.take_poison(dose),
            Cue::Antidote { poison, pot } => self.take_antidote(*poison, *pot),
            Cue::Infect(contagion) => self.infect(contagion),
            Cue::Effect { effect, until } => self.come_under(*effect, *until),
            Cue::Cure(affliction) => self.cure(*affliction),
        }
    }
}
