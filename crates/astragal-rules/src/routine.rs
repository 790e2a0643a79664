//! What someone is doing while time passes. A routine schedules nothing: night and day are read off the clock.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::calendar::{DAY, Hour, NEVER, Span, Time};
use crate::clock::Due;
use crate::economy::Keep;
use crate::growth::Method;
use crate::hazards::air::Airless;
use crate::hazards::fire::Blaze;
use crate::rules::Flaw;
use crate::survival::Exposure;
use crate::travel::Leg;
use crate::{Figure, Name, Table};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Routines {
    /// When everyone goes to sleep.
    pub bedtime: Hour,
    /// When everyone wakes.
    pub waking: Hour,
    /// What waiting counts as, for someone with nothing else to do.
    pub wait: Activity,
    /// What resting in bed counts as.
    pub bed: Activity,
    /// What resting rough counts as.
    pub rough: Activity,
    /// What travelling counts as.
    pub march: Activity,
    /// What the halts of a journey count as.
    pub camp: Activity,
    /// What fighting counts as.
    pub fight: Activity,
    /// What standing still in a fight, with a single defence, counts as.
    pub guard: Activity,
    /// What doing nothing at all in a fight counts as.
    pub pause: Activity,
    /// What going all out counts as.
    pub sprint: Activity,
    /// What someone can be assigned to do whenever they have nothing else to.
    pub standing: Table<Activity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
pub struct Activity {
    /// The words for doing the activity, such as "resting in bed".
    pub says: Name,
    /// How hard the activity is on the sick, which picks their multiple to recover.
    pub effort: Effort,
    /// The activity's waking hours count as rest from fatigue.
    #[serde(default)]
    pub restful: bool,
    /// A week that holds any of the activity is not a week of rest, nor the year an idle one.
    #[serde(default)]
    pub strains: bool,
    /// The activity counts toward the rolls for exertion.
    #[serde(default)]
    pub exerts: bool,
    /// The activity is part of a fight or a sprint, so the count of rounds stands.
    #[serde(default)]
    pub bout: bool,
    /// The activity is done at a skill, which counts as used.
    #[serde(default)]
    pub practises: bool,
    /// The activity earns someone's income, where upkeep is tracked.
    #[serde(default)]
    pub earns: bool,
    /// How the activity improves the skill or characteristic that it is done at.
    pub learns: Option<Method>,
    /// How much of the activity wins back a class lost to exertion.
    pub breather: Option<Span>,
}

/// How hard an activity is on the sick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    /// Lying in bed.
    Bed,
    /// Up, and doing little.
    Light,
    /// On the road or in camp.
    Hiking,
    /// Working hard.
    Strenuous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sleep {
    /// From bedtime to waking.
    Nightly,
    Throughout,
    /// Busy for now, but not going short.
    Awake,
    Denied,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Routine {
    pub activity: Activity,
    /// The skill or characteristic that it works at, and keeps in use.
    pub skill: Option<Name>,
    pub sleep: Sleep,
    /// Whether they have enough of each [`crate::gear::Store`].
    pub supplied: [bool; 2],
    pub mounted: bool,
    /// Out in the weather, which is tracked.
    pub outdoors: bool,
    pub leg: Option<Leg>,
    /// The game master's word on exposure, which overrules the weather's.
    pub exposure: Option<Exposure>,
    pub airless: Option<Airless>,
    pub fire: Option<Blaze>,
    pub keep: Keep,
}

impl Routine {
    /// An activity, with sleep, food and drink as usual.
    pub fn new(activity: Activity) -> Self {
        Self {
            activity,
            skill: None,
            sleep: Sleep::Nightly,
            supplied: [true; 2],
            mounted: false,
            outdoors: false,
            leg: None,
            exposure: None,
            airless: None,
            fire: None,
            keep: Keep::default(),
        }
    }
}

impl Routines {
    /// Whether `time` is in the hours of sleep, and until when that holds.
    pub fn night_at(&self, time: Time) -> (bool, Time) {
        let (bedtime, waking) = (self.bedtime.after(time), self.waking.after(time));
        (waking < bedtime, waking.min(bedtime))
    }

    /// The length of a night's sleep.
    pub fn night(&self) -> i64 {
        (self.waking.0 - self.bedtime.0).rem_euclid(DAY)
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        (self.night() == 0).then(|| ("routine.waking".into(), "must differ from bedtime".into()))
    }
}

impl Figure<'_> {
    /// Whether they are asleep at `time`, and until when that holds.
    pub(crate) fn sleep_at(self, time: Time) -> (bool, Time) {
        let overcome = self.condition.timers.iter().find(|timer| timer.due == Due::Wake && timer.at > time);
        match (overcome, self.routine.sleep) {
            (Some(wake), _) => (true, wake.at),
            (_, Sleep::Nightly) => self.rules.routine.night_at(time),
            (_, Sleep::Throughout) => (true, NEVER),
            (_, Sleep::Awake | Sleep::Denied) => (false, NEVER),
        }
    }
}
