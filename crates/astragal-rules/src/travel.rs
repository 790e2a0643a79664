//! Marching and riding.

use astragal_dice::chance::{Chance, Log};
use astragal_dice::{Dice, Ratio};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::amount::Distance;
use crate::calendar::{Hour, Span, Time};
use crate::characters::CategoryName;
use crate::combat::Harm;
use crate::fatigue::Cause;
use crate::formula::{Formula, ratio, scope};
use crate::rules::Flaw;
use crate::table::row_name;
use crate::{Actor, Figure, Name, Note, Rules, Status, Table};

row_name!(TerrainName, "@travel.terrains");
scope!(OfDistance, personal: false, "distance");
scope!(OfSkill, personal: false, "skill");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Travel {
    /// The kinds of going; a step worse is to the one with the next shorter interval.
    #[serde(deserialize_with = "best_first")]
    pub terrains: Table<Terrain>,
    /// The terrain of a journey that names none.
    pub usual: TerrainName,
    /// What a step worse than the worst terrain makes of its distances.
    pub past_worst: Formula<OfDistance>,
    /// What riding makes of the distance between rolls.
    pub riding: Formula<OfDistance>,
    /// The time that a full day's march takes.
    pub days_march: Span,
    /// When each day's march begins.
    pub breaks_camp: Hour,
    /// The damage for a missed Fatigue Roll past the daily maximum.
    pub forced_damage: Dice,
    /// What the march does to skills, unless the party moves carefully.
    pub hurried: Hurried,
}

/// A step worse is to the terrain with the next shorter interval, wherever it was written.
fn best_first<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Table<Terrain>, D::Error> {
    let mut rows: Vec<_> =
        Table::<Terrain>::deserialize(deserializer)?.iter().map(|(name, row)| (name, *row)).collect();
    rows.sort_by_key(|(_, terrain)| std::cmp::Reverse(terrain.interval));
    Ok(rows.into_iter().collect())
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Terrain {
    /// The distance between Fatigue Rolls.
    pub interval: Distance,
    /// The most that can be covered in a day without a forced march.
    pub daily: Distance,
}

/// What the march does to skills, unless the party moves carefully.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Hurried {
    /// The category of the skills that suffer on the march.
    pub category: CategoryName,
    /// What is left of such a `skill` on the march.
    pub skill: Formula<OfSkill>,
}

/// A stretch of marching at one pace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    pub start: Time,
    pub seconds: i64,
    pub length: Distance,
    /// How far the journey had gone before it.
    pub behind: Distance,
    /// Steps down the list of terrains, which may be one past the last.
    pub going: usize,
    /// Whether foul weather would make the going worse; it doesn't if something else has already.
    pub weather_tells: bool,
    /// Past the daily maximum.
    pub forced: bool,
    /// What the mounts' gait multiplies their rolls by.
    pub haste: u32,
}

impl Leg {
    pub fn covered(&self, time: Time) -> Distance {
        let millimetres =
            i128::from(self.length.millimetres) * i128::from(time - self.start) / i128::from(self.seconds);
        Distance { millimetres: millimetres as i64 }
    }

    fn reaches(&self, millimetres: i64) -> Option<Time> {
        let seconds = (millimetres as u128 * self.seconds as u128).div_ceil(self.length.millimetres as u128);
        (millimetres <= self.length.millimetres).then(|| self.start + seconds as i64)
    }
}

fn scaled(distance: Distance, formula: &Formula<OfDistance>) -> Distance {
    let metres: Ratio = formula.exact(&[distance.metres()], |_| 0);
    Distance { millimetres: (metres * ratio(1000)).round().clamp(SHORTEST, LONGEST) }
}

/// The range of a terrain's distances, in millimetres, within which a meter is exact to well under a metre.
const SHORTEST: i64 = 10_000;
const LONGEST: i64 = 1_000_000_000;

impl Terrain {
    /// The day's march for a party that its loads leave only a share of it.
    pub fn daily_at(self, pace: Ratio) -> Distance {
        Distance { millimetres: (ratio(self.daily.millimetres) * pace).round().clamp(SHORTEST, LONGEST) }
    }
}

impl Travel {
    /// The distances for a going, which may be one step worse than the worst terrain.
    pub fn going(&self, going: usize) -> Terrain {
        let terrain = *self.terrains.nth(going).1;
        match going < self.terrains.len() {
            true => terrain,
            false => Terrain {
                interval: scaled(terrain.interval, &self.past_worst),
                daily: scaled(terrain.daily, &self.past_worst),
            },
        }
    }

    /// What a skill comes to on the march, if it is one that suffers.
    pub(crate) fn on_the_march(&self, skill: Name, percent: i32, rules: &Rules) -> Option<i32> {
        let category = rules.characters.skills.get(skill)?.category?;
        (category == self.hurried.category).then(|| self.hurried.skill.given(&[ratio(percent)]))
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        let sound = |distance: Distance| (SHORTEST..=LONGEST).contains(&distance.millimetres);
        let (name, _) = self.terrains.iter().find(|(_, terrain)| !sound(terrain.interval) || !sound(terrain.daily))?;
        let [least, most] = [SHORTEST, LONGEST].map(|millimetres| Distance { millimetres });
        Some((format!("travel.terrains.{name}"), format!("needs distances from {least} to {most}")))
    }
}

impl Figure<'_> {
    /// The leg that they are walking or riding, and the millimetres between their rolls. The fallen are carried.
    fn marching(self) -> Option<(Leg, i64)> {
        let leg = self.routine.leg?;
        let spent = || self.fatigue().1.movement.as_ref().is_some_and(|left| left.given(&[ratio(LONGEST)]) <= 0);
        if self.status() != Status::Up || (!self.routine.mounted && (self.is_lame() || spent())) {
            return None;
        }
        let travel = &self.rules.travel;
        let foul = leg.weather_tells && self.routine.outdoors && self.sky.is_some_and(|sky| sky.foul);
        let interval = travel.going(leg.going + usize::from(foul)).interval;
        Some(match self.routine.mounted {
            true => (leg, scaled(interval, &travel.riding).millimetres),
            false => (leg, (interval.millimetres / i64::from(leg.haste)).max(SHORTEST)),
        })
    }

    pub(crate) fn stride_due(self) -> Option<Time> {
        let stride = self.condition.stride;
        if stride.is_full() {
            return Some(self.now);
        }
        let (leg, interval) = self.marching()?;
        leg.reaches(leg.covered(self.now).millimetres + stride.left(interval))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn march_until(&mut self, to: Time) {
        if let Some((leg, interval)) = self.figure().marching() {
            let walked = leg.covered(to).millimetres - leg.covered(self.now).millimetres;
            self.condition.stride.fill(walked, interval);
        }
    }

    pub(crate) fn finish_interval(&mut self) {
        self.condition.stride.spend();
        let Some(leg) = self.routine.leg.filter(|_| !self.figure().is_spared(Harm::Fatigue)) else { return };
        let far = Distance { millimetres: leg.behind.millimetres + leg.covered(self.now).millimetres };
        if !leg.forced {
            self.roll_fatigue(Cause::Travel, &format_args!("At {far}"));
            return;
        }
        self.lose_class(Cause::Travel, self.rules.fatigue.cures.of(Cause::Travel));
        self.note(|me| format!("At {far}: {me} is past the daily maximum, and loses a class. Now {}.", me.class()));
        if !self.roll_fatigue(Cause::Travel, &"Forced march") {
            self.suffer(&"the forced march", &self.setting.rules.travel.forced_damage);
        }
    }
}
