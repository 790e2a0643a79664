//! What falls due for someone, and what the mere passing of time does to them.
//!
//! Whoever keeps the time calls [`Actor::resume`], then repeats
//! three calls: [`Figure::next_due`], [`Actor::advance`] to it, [`Actor::meet`] it.

use std::num::NonZeroU32;

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calendar::{NEVER, Time};
use crate::effects::{Effect, Target};
use crate::fatigue::Cure;
use crate::gear::Store;
use crate::hazards::course::Step;
use crate::hazards::disease::Stage;
use crate::hazards::poison::Working;
use crate::healing::Week;
use crate::wounds::Site;
use crate::{Actor, Fault, Figure, Name, Note, Result, fault};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Clock {
    /// The seconds in a round.
    pub round_seconds: NonZeroU32,
    /// What happens first, of the things that fall due for one character at one moment; it lists them all.
    pub order: Order,
}

/// The kinds of thing that fall due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A Fatigue Roll on the road.
    Travel,
    /// A Fatigue Roll for effort.
    Exertion,
    /// Burns, and gear that catches.
    Fire,
    /// Lack of air.
    Air,
    /// A poison's effect.
    Poison,
    /// Bleeding, and death from wounds.
    Bleeding,
    /// Cold or heat.
    Exposure,
    /// Lack of water.
    Thirst,
    /// Lack of food.
    Hunger,
    /// Lack of sleep.
    Sleep,
    /// A disease's toll.
    Disease,
    /// Fatigue that passes, and training.
    Recovery,
    /// Natural healing and convalescence.
    Healing,
    /// The end of an effect, magic and hooks.
    Effect,
    /// Ageing.
    Birthday,
}

const KINDS: usize = Kind::Birthday as usize + 1;

/// Each kind's place among things due at one moment.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<Kind>")]
#[schemars(with = "Vec<Kind>")]
pub struct Order([usize; KINDS]);

impl TryFrom<Vec<Kind>> for Order {
    type Error = Fault;

    fn try_from(kinds: Vec<Kind>) -> Result<Self> {
        let places = (0..KINDS).map(|kind| kinds.iter().position(|listed| *listed as usize == kind));
        let places = places.collect::<Option<Vec<_>>>().and_then(|places| places.try_into().ok());
        places.map(Self).ok_or_else(|| fault!("the order must list all {KINDS} kinds of event"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Timer {
    pub at: Time,
    pub due: Due,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Due {
    // These four come from meters, and are never stored.
    Stride,
    Exertion,
    Recovery,
    Breather,
    /// Classes imposed for a time come back.
    Refresh {
        classes: u8,
    },
    /// A class comes back that needed only time.
    Return(Cure),
    Want(Store),
    Relief(Store),
    Wakeful,
    Wake,
    Exposure,
    Breath {
        round: u8,
    },
    Suffocate,
    Scorch {
        turn: u8,
        location: Site,
        first: bool,
    },
    /// Gear catches fire, or if it is alight already, the fire spreads.
    Kindle {
        alight: bool,
    },
    /// Gear burns on for so many rounds, or with none, until it gutters.
    Smoulder {
        fire: Name,
        location: Site,
        rounds: u8,
    },
    Poison(Working),
    /// Another round of effort, for someone with nausea.
    Retch,
    Antidote {
        poison: Name,
        pot: i32,
    },
    Disease {
        disease: Name,
        stage: Stage,
    },
    Convalesce {
        disease: Name,
        week: Week,
    },
    /// Some sickly lodgings are rolled for.
    Lodging(Name),
    Bleed(Site),
    /// The round ends, in which they were dealt their death.
    Die,
    Magic(crate::magic::Due),
    Growth(crate::growth::Due),
    Succumb(Name),
    /// A location has gone untreated for too long.
    Neglect(Name),
    /// Fatigue from untended wounds.
    Ooze,
    /// Non-lethal damage wears off.
    Rally(Site),
    Regenerate,
    Heal {
        site: Site,
        week: Week,
        /// The stages that set its span, which starts again if they change.
        pace: u8,
    },
    /// Shock ends.
    SleepOff,
    Expire(Effect),
    Hook(Name),
    Birthday,
    /// One of a birthday's rolls.
    Age {
        turn: u16,
    },
    Trial {
        turn: u8,
    },
}

impl Due {
    fn kind(self) -> Kind {
        match self {
            Self::Stride => Kind::Travel,
            Self::Exertion => Kind::Exertion,
            Self::Recovery | Self::Breather | Self::Refresh { .. } | Self::Return(_) => Kind::Recovery,
            Self::Relief(_) | Self::Wake | Self::SleepOff => Kind::Recovery,
            Self::Want(Store::Water) => Kind::Thirst,
            Self::Want(Store::Food) => Kind::Hunger,
            Self::Wakeful => Kind::Sleep,
            Self::Exposure => Kind::Exposure,
            Self::Breath { .. } | Self::Suffocate => Kind::Air,
            Self::Scorch { .. } | Self::Kindle { .. } | Self::Smoulder { .. } => Kind::Fire,
            Self::Poison(_) | Self::Retch => Kind::Poison,
            Self::Disease { .. } | Self::Lodging(_) => Kind::Disease,
            Self::Magic(_) | Self::Hook(_) => Kind::Effect,
            Self::Growth(_) => Kind::Recovery,
            Self::Bleed(_) | Self::Succumb(_) | Self::Ooze | Self::Die => Kind::Bleeding,
            Self::Regenerate | Self::Rally(_) | Self::Heal { .. } | Self::Convalesce { .. } | Self::Neglect(_) => {
                Kind::Healing
            }
            Self::Expire(_) | Self::Antidote { .. } => Kind::Effect,
            Self::Birthday | Self::Age { .. } | Self::Trial { .. } => Kind::Birthday,
        }
    }

    /// Whether only the game master should know that it is coming.
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Poison(_) | Self::Disease { .. })
    }
}

impl std::fmt::Display for Due {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Stride => write!(f, "Fatigue Roll for travel"),
            Self::Exertion => write!(f, "Fatigue Roll for exertion"),
            Self::Recovery | Self::Breather | Self::Refresh { .. } | Self::Return(_) => {
                write!(f, "recovers from fatigue")
            }
            Self::Want(store) => write!(f, "{}, unless there is {store}", store.want()),
            Self::Relief(store) => write!(f, "recovers from {}", store.want()),
            Self::Wakeful => write!(f, "Fatigue Roll, if kept from sleep"),
            Self::Wake => write!(f, "wakes"),
            Self::Exposure => write!(f, "exposure, unless sheltered"),
            Self::Breath { .. } | Self::Suffocate => write!(f, "asphyxiation, if still without air"),
            Self::Scorch { location, .. } => write!(f, "burns ({location}), if still in the fire"),
            Self::Smoulder { location, .. } => write!(f, "burns ({location})"),
            Self::Kindle { .. } => write!(f, "gear burns, if still in the fire"),
            Self::Poison(Working { poison: what, step, .. })
            | Self::Disease { disease: what, stage: Stage::Course(step) } => {
                let does = match step {
                    Step::Onset => "takes effect",
                    Step::Comes(_) => "gets worse",
                    Step::Toll(_) => "takes its toll",
                    Step::Goes(_) => "eases",
                    Step::End => "has run its course",
                };
                write!(f, "{what} {does}")
            }
            Self::Retch => write!(f, "may be sick, if still hard at it"),
            Self::SleepOff => write!(f, "is over the shock, after a whole night's sleep"),
            Self::Antidote { poison, .. } => write!(f, "{poison} antidote wears off"),
            Self::Disease { disease, stage: Stage::Taking { degree, .. } } => {
                write!(f, "{disease} ({degree}) takes its next point")
            }
            Self::Convalesce { disease, .. } => write!(f, "recovers from {disease}"),
            Self::Lodging(lodging) => write!(f, "risks disease, if still in the {lodging}"),
            Self::Bleed(location) => write!(f, "bleeds ({location})"),
            Self::Succumb(location) => write!(f, "dies unless tended ({location})"),
            Self::Neglect(location) => write!(f, "is maimed unless treated ({location})"),
            Self::Die => write!(f, "dies, unless healed this round"),
            Self::Magic(due) => due.fmt(f),
            Self::Growth(due) => due.fmt(f),
            Self::Hook(name) => name.fmt(f),
            Self::Ooze => write!(f, "fatigue from bleeding"),
            Self::Regenerate => write!(f, "regenerates"),
            Self::Rally(site) => write!(f, "non-lethal damage eases ({site})"),
            Self::Heal { site, .. } => write!(f, "heals ({site})"),
            Self::Expire(Effect { label, target: Target::Helpless, .. }) => write!(f, "recovers ({label})"),
            Self::Expire(effect) => write!(f, "{effect} ends"),
            Self::Birthday | Self::Age { .. } | Self::Trial { .. } => write!(f, "birthday"),
        }
    }
}

impl Figure<'_> {
    /// Everything that will fall due for them if nothing changes, in no order.
    pub fn agenda(self) -> impl Iterator<Item = Timer> {
        let meters = [
            (self.stride_due(), Due::Stride),
            (self.exertion_due(), Due::Exertion),
            (self.recovery_due(), Due::Recovery),
            (self.breather_due(), Due::Breather),
        ];
        let meters = meters.into_iter().filter_map(|(at, due)| Some(Timer { at: at?, due })).chain(self.growth_due());
        meters
            .chain(self.condition.timers.iter().copied())
            .filter(move |timer| timer.at < NEVER && !self.condition.dead)
    }

    pub fn next_due(self) -> Option<Timer> {
        self.agenda().min_by_key(|timer| (timer.at, self.rules.clock.order.0[timer.due.kind() as usize]))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Starts and stops the timers that depend on the routine and the sky, before time passes under them.
    pub fn resume(&mut self) {
        if self.condition.dead {
            return;
        }
        self.heed_stores();
        self.heed_wakefulness();
        self.heed_exposure();
        self.heed_air();
        self.heed_fire();
        self.heed_nausea();
        self.heed_healing();
        self.heed_returns();
        self.heed_sleeping_off();
        self.heed_magic();
        self.heed_growth();
        self.heed_keep();
        self.heed_hooks();
    }

    /// Lets time pass, up to a moment before which nothing is due.
    pub fn advance(&mut self, to: Time) {
        self.keep_until(to);
        if to > self.now && !self.condition.dead {
            let (asleep, until) = self.figure().sleep_at(self.now);
            self.march_until(to);
            self.exert_until(to);
            self.recover_until(to);
            if self.routine.activity.strains {
                self.spoil_week();
            }
            self.grow_until(to);
            self.condition.active |= self.routine.activity.strains;
            if let Some(skill) = self.routine.skill {
                self.practise(skill);
            }
            if asleep || until < to {
                self.sleep();
            }
        }
        self.setting.now = to;
    }

    /// Deals with the first thing that is due now, if anything still is.
    pub fn meet(&mut self) {
        let Some(timer) = self.figure().next_due().filter(|timer| timer.at <= self.now) else { return };
        if let Some(at) = self.condition.timers.iter().position(|other| *other == timer) {
            self.condition.timers.remove(at);
        }
        match timer.due {
            Due::Stride => self.finish_interval(),
            Due::Exertion => self.finish_bout(),
            Due::Recovery => self.recover(),
            Due::Breather => self.catch_breath(),
            Due::Refresh { classes } => self.refresh(classes),
            Due::Return(cure) => self.have_returned(cure),
            Due::Want(store) => self.go_without(store),
            Due::Relief(store) => self.be_relieved(store),
            Due::Wakeful => self.stay_awake(),
            Due::Wake => self.wake(),
            Due::Exposure => self.suffer_exposure(),
            Due::Breath { round } => self.hold_breath(round),
            Due::Suffocate => self.suffocate(),
            Due::Scorch { turn, location, first } => self.scorch(turn, location, first),
            Due::Kindle { alight } => self.kindle(alight),
            Due::Smoulder { fire, location, rounds } => self.smoulder(fire, location, rounds),
            Due::Poison(working) => self.suffer_poison(working),
            Due::Retch => self.retch(),
            Due::Antidote { .. } | Due::Die => {}
            Due::Magic(due) => self.meet_magic(due),
            Due::Growth(due) => self.meet_growth(due),
            Due::Disease { disease, stage } => self.suffer_disease(disease, stage),
            Due::Convalesce { disease, week } => self.convalesce(disease, week),
            Due::Lodging(lodging) => self.risk_lodging(lodging),
            Due::Bleed(location) => self.bleed(location),
            Due::Succumb(location) => self.die(&format_args!("the wound to the {location} went untended")),
            Due::Neglect(location) => self.maim(location, None),
            Due::Ooze => self.ooze(),
            Due::Hook(name) => self.meet_hook(name),
            Due::Regenerate => self.regenerate(),
            Due::Rally(site) => self.rally(site),
            Due::Heal { site, week, .. } => self.heal_naturally(site, week),
            Due::SleepOff => self.sleep_off(),
            Due::Expire(effect) => self.run_out(effect),
            Due::Birthday => self.have_birthday(),
            Due::Age { turn } => self.age(turn),
            Due::Trial { turn } => self.defy_age(turn),
        }
        if !self.condition.dead {
            self.heed_returns();
            self.heed_sleeping_off();
        }
        self.settle();
    }
}

#[cfg(test)]
mod tests {
    /// Exact odds hash and copy millions of these.
    #[test]
    fn what_falls_due_stays_small() {
        assert!(size_of::<super::Due>() <= 32);
    }
}
