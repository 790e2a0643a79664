//! Fatigue from armour, and from fighting and other all-out effort.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::calendar::{Span, Time};
use crate::fatigue::{Cause, Cure};
use crate::{Actor, DONE, Figure, Note, Outcome, Status};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Exertion {
    /// The time between Fatigue Rolls in a fight or a sprint; left out, there are none while it lasts.
    pub every: Option<Span>,
    /// A fight of more rounds than this calls for a roll at its end.
    pub after_rounds: Option<u8>,
    /// The time between Fatigue Rolls for hard work, which is effort that is no part of a fight or a sprint.
    pub work: Option<Span>,
    /// Heavy armour and a helmet each call for Fatigue Rolls of their own.
    pub armour: bool,
    /// Armour put on no longer ago than this has not tired its wearer yet.
    pub just_donned: Span,
}

impl Figure<'_> {
    /// How much of their present effort calls for a roll.
    fn stint(self) -> Option<Span> {
        let exertion = &self.rules.fatigue.exertion;
        if self.routine.activity.bout { exertion.every } else { exertion.work }
    }

    fn is_exerting(self) -> bool {
        self.routine.activity.exerts && self.status() == Status::Up
    }

    pub(crate) fn exertion_due(self) -> Option<Time> {
        let exerted = self.condition.exerted;
        if exerted.is_full() {
            return Some(self.now);
        }
        self.stint().filter(|_| self.is_exerting()).map(|stint| self.now + exerted.left(stint.0))
    }

    /// What a class lost to exertion takes to come back, if one is coming.
    fn breather(self) -> Option<Span> {
        let lying = || self.rules.routine.pause.breather.filter(|_| self.status() != Status::Up);
        self.needs(Cure::Breather).then(|| self.routine.activity.breather.or_else(lying)).flatten()
    }

    pub(crate) fn breather_due(self) -> Option<Time> {
        self.breather().map(|takes| self.now + self.condition.breather.left(takes.0))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn engage(&mut self, armour_just_donned: bool, helmet_just_donned: bool) -> Outcome {
        self.spoil_week();
        self.condition.active = true;
        self.condition.exerted.empty();
        if self.figure().is_overloaded() {
            self.tell(|me| {
                let (called, load) = (me.rules.load.called, me.burden().weight.load);
                format!("{me} cannot fight while carrying {called} {load}, which is more than a full load.")
            });
        }
        if !self.rules.fatigue.exertion.armour {
            return DONE;
        }
        if self.profile.heavy_armour
            && !armour_just_donned
            && !std::mem::replace(&mut self.condition.armour_rolled, true)
        {
            self.roll_fatigue(Cause::Armour, &"Heavy armour");
        }
        if self.profile.helmet && !helmet_just_donned && !std::mem::replace(&mut self.condition.helmet_rolled, true) {
            self.roll_fatigue(Cause::Armour, &"Helmet");
        }
        DONE
    }

    pub(crate) fn disengage(&mut self, long: bool) -> Outcome {
        self.condition.exerted.empty();
        if long && self.figure().status() == Status::Up {
            self.roll_fatigue(Cause::Exertion, &"After a long fight");
        }
        DONE
    }

    pub(crate) fn doff(&mut self, armour: bool, helmet: bool) -> Outcome {
        self.condition.armour_rolled &= !armour;
        self.condition.helmet_rolled &= !helmet;
        DONE
    }

    pub(crate) fn exert_until(&mut self, to: Time) {
        let span = to - self.now;
        match self.figure().breather() {
            Some(takes) => self.condition.breather.fill(span, takes.0),
            None => self.condition.breather.empty(),
        }
        if let Some(every) = self.figure().stint().filter(|_| self.figure().is_exerting()) {
            self.condition.exerted.fill(span, every.0);
        } else if !self.routine.activity.bout {
            self.condition.exerted.empty();
        }
    }

    pub(crate) fn finish_bout(&mut self) {
        self.condition.exerted.empty();
        if !self.routine.activity.bout {
            // Hours of work take more than a breather to get over.
            self.roll_against(self.figure().fatigue_roll(), Cause::Exertion, Cure::Rest, &"Hard work");
            return;
        }
        self.roll_fatigue(Cause::Exertion, &"Exertion");
        if !self.rules.fatigue.exertion.armour {
            return;
        }
        if self.profile.heavy_armour {
            self.roll_fatigue(Cause::Exertion, &"Exertion in heavy armour");
        }
        if self.profile.helmet {
            self.roll_fatigue(Cause::Exertion, &"Exertion in a helmet");
        }
    }

    pub(crate) fn catch_breath(&mut self) {
        self.condition.breather.empty();
        self.regain(1, |lost| lost.cure == Cure::Breather);
        self.note(|me| format!("{me} gets a breather. Now {}.", me.class()));
    }
}
