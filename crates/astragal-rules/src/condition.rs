//! All that the rules change about someone.
//!
//! Exact odds merge equal conditions, so every list here is kept sorted and free of blank entries.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Name;
use crate::calendar::Time;
use crate::clock::{Due, Timer};
use crate::fatigue::Lost;
use crate::meter::Meter;
use crate::wounds::{Cut, Site, Wound};

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Condition {
    pub dead: bool,
    pub age: Option<i32>,
    pub wounds: SmallVec<[Wound; 2]>,
    /// The blows behind the wounds, until the damage at their site is all healed.
    pub cuts: SmallVec<[Cut; 1]>,
    /// Hit points lost for want of each store, which only that store gives back.
    pub wasted: [i32; 2],
    pub fatigue: SmallVec<[Lost; 4]>,
    pub marks: SmallVec<[(Mark, i32); 3]>,
    pub timers: SmallVec<[Timer; 3]>,
    /// Toward the next roll for travel.
    pub stride: Meter,
    /// Toward the next class won back by rest or sleep.
    pub rested: Meter,
    /// Toward the next rolls for exertion.
    pub exerted: Meter,
    /// Toward the next class won back by a breather.
    pub breather: Meter,
    /// Whether this stint of wearing has had its roll.
    pub armour_rolled: bool,
    pub helmet_rolled: bool,
    /// Whether they have trained or adventured since their last birthday.
    pub active: bool,
}

/// Forecasts copy millions, and a `SmallVec` clones its items one by one.
impl Clone for Condition {
    fn clone(&self) -> Self {
        Self {
            wounds: SmallVec::from_slice(&self.wounds),
            cuts: SmallVec::from_slice(&self.cuts),
            fatigue: SmallVec::from_slice(&self.fatigue),
            marks: SmallVec::from_slice(&self.marks),
            timers: SmallVec::from_slice(&self.timers),
            ..*self
        }
    }
}

/// Something lasting that is counted in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// A characteristic or skill, lost for good.
    Lost(Name),
    /// A characteristic or skill, improved for good.
    Gained(Name),
    /// Points of an attribute, such as luck, that have been used up.
    Spent(Name),
    Shock,
    /// A location that its wound has made useless, for as long as that is as bad.
    Useless(Name),
    /// A location that may mend, with the damage that it has; more undoes the treatment.
    Treated(Name),
    Magic(crate::magic::Trace),
    Growth(crate::growth::Trace),
    Trade(crate::economy::Trace),
    /// What a mild disease has taken for now.
    Sapped {
        disease: Name,
    },
    /// A location that a disease has crusted over.
    Scaled {
        disease: Name,
        location: Name,
    },
    /// A scaled location that has been made ready for healing spells.
    Repaired(Name),
    /// Armour points eaten away from an item at a location, or from a shield.
    Corroded {
        item: Name,
        site: Site,
    },
    /// Flasks of an item that have been smashed, and not yet cleared away.
    Broken(Name),
    /// The times that a hook has been set off by the rule now running.
    Sprung(Name),
    /// The seconds that what they have just done takes, which have yet to pass.
    Occupied,
    /// One more than the hit points left to the object that they are in the midst of smashing.
    Smashing,
    Wager(crate::checks::Stake),
    /// Where a poison went in, which some of its symptoms keep to.
    Entered {
        poison: Name,
        location: Name,
    },
    /// A skill used since their last birthday.
    Used(Name),
    /// Ageing rolls that a forecast has put off.
    Owed(Name),
}

impl Condition {
    pub fn mark(&self, mark: Mark) -> i32 {
        self.marks.iter().find(|(other, _)| *other == mark).map_or(0, |(_, points)| *points)
    }

    pub fn set_mark(&mut self, mark: Mark, points: i32) {
        self.marks.retain(|(other, _)| *other != mark);
        if points != 0 {
            self.marks.insert(self.marks.partition_point(|(other, _)| *other < mark), (mark, points));
        }
    }

    pub fn add_mark(&mut self, mark: Mark, points: i32) {
        self.set_mark(mark, self.mark(mark) + points);
    }

    /// Hands over the seconds that their last task takes, for the clock to pass.
    pub fn time_taken(&mut self) -> i64 {
        let seconds = self.mark(Mark::Occupied);
        self.set_mark(Mark::Occupied, 0);
        seconds.into()
    }

    pub fn wound(&self, site: Site) -> Wound {
        self.wounds.iter().find(|wound| wound.site == site).copied().unwrap_or(Wound { site, ..Wound::default() })
    }

    pub fn set_wound(&mut self, wound: Wound) {
        self.wounds.retain(|other| other.site != wound.site);
        self.cuts.retain(|cut| cut.site != wound.site || wound.damage > 0);
        if wound.damage > 0 || wound.severed {
            self.wounds.insert(self.wounds.partition_point(|other| other.site < wound.site), wound);
        }
    }

    pub fn schedule(&mut self, at: Time, due: Due) {
        let timer = Timer { at, due };
        self.timers.insert(self.timers.partition_point(|other| *other < timer), timer);
    }

    /// Keeps `due` scheduled if it is `wanted`, and only then. One that is running already keeps its time.
    pub fn keep(&mut self, wanted: bool, at: Time, due: Due) {
        match (wanted, self.awaits(|other| other == due)) {
            (true, false) => self.schedule(at, due),
            (false, true) => drop(self.cancel(|other| other == due)),
            _ => {}
        }
    }

    pub fn awaits(&self, which: impl Fn(Due) -> bool) -> bool {
        self.timers.iter().any(|timer| which(timer.due))
    }

    /// Whether there was anything to cancel.
    pub fn cancel(&mut self, which: impl Fn(Due) -> bool) -> bool {
        let before = self.timers.len();
        self.timers.retain(|timer| !which(timer.due));
        self.timers.len() < before
    }

    /// Edits the timers in place.
    pub fn retime(&mut self, edit: impl FnMut(&mut Timer)) {
        self.timers.iter_mut().for_each(edit);
        self.timers.sort_unstable();
    }
}
