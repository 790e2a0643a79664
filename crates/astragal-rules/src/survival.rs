//! Going without water, food, sleep or shelter.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::calendar::Span;
use crate::clock::Due;
use crate::fatigue::{Cause, Cure};
use crate::gear::Store;
use crate::routine::Sleep;
use crate::table::row_name;
use crate::wounds::worked;
use crate::{Actor, Name, Note, Setting, Table};

row_name!(ExposureName, "@survival.exposure");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Survival {
    /// Going without water; left out, it does no harm.
    pub thirst: Option<Need>,
    /// Going without food; left out, it does no harm.
    pub hunger: Option<Need>,
    /// Going without sleep; left out, it does no harm.
    pub sleep: Option<Wakefulness>,
    /// What cold or heat does, by severity.
    pub exposure: Table<Exposure>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Need {
    /// Each such time without brings a Fatigue Roll, and the damage whatever the roll.
    pub every: Span,
    /// The hit points lost each time, which only water or food gives back.
    pub damage: Dice,
    /// How someone recovers once they are supplied again.
    pub relief: Relief,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Relief {
    /// The time between recoveries from thirst or hunger.
    pub every: Span,
    /// The hit points that come back each time.
    pub points: Dice,
    /// The classes of fatigue won back each time; left out, all come back at the first mouthful.
    pub classes: Option<u8>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Wakefulness {
    /// Each such time without sleep brings a Fatigue Roll.
    pub every: Span,
    /// The word for someone who can stay awake no longer.
    pub overcome: Name,
    /// How long someone sleeps who can stay awake no longer.
    pub overcome_for: Span,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
pub struct Exposure {
    /// The time between Fatigue Rolls for exposure.
    pub every: Span,
    /// The general damage when a roll for exposure is missed.
    pub damage: Dice,
    /// The damage comes even when the roll is made.
    #[serde(default)]
    pub regardless: bool,
}

impl Store {
    pub const ALL: [Self; 2] = [Self::Water, Self::Food];

    /// What the lack of it is called.
    pub fn want(self) -> &'static str {
        self.cause().word()
    }

    fn cause(self) -> Cause {
        [Cause::Thirst, Cause::Hunger][self as usize]
    }

    fn cure(self) -> Cure {
        [Cure::Water, Cure::Food][self as usize]
    }

    fn need(self, survival: &Survival) -> Option<&Need> {
        [&survival.thirst, &survival.hunger][self as usize].as_ref()
    }
}

impl std::fmt::Display for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(["water", "food"][*self as usize])
    }
}

impl<'a> Setting<'a> {
    fn exposure(&self) -> Option<&'a Exposure> {
        self.routine.exposure.as_ref().or_else(|| {
            let sky = self.sky.filter(|_| self.routine.outdoors)?;
            let by_shelter = &self.rules.weather.temperatures[usize::from(sky.temperature)].exposure;
            Some(&self.rules.survival.exposure[by_shelter.get(usize::from(self.profile.shelter))?.0])
        })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn heed_stores(&mut self) {
        for store in Store::ALL {
            let Some(need) = store.need(&self.rules.survival) else {
                self.be_free_of(store);
                continue;
            };
            let supplied =
                self.routine.supplied[store as usize] && !(store == Store::Food && self.figure().is_off_food());
            if supplied && need.relief.classes.is_none() && self.regain(u8::MAX, |lost| lost.cure == store.cure()) {
                self.note(|me| format!("{me} has {store} again. Now {}.", me.class()));
            }
            let wanting = self.condition.wasted[store as usize] > 0 || self.figure().needs(store.cure());
            self.condition.keep(!supplied, self.after(need.every), Due::Want(store));
            self.condition.keep(supplied && wanting, self.after(need.relief.every), Due::Relief(store));
        }
    }

    /// Where a store is not needed, nothing is left of any want that earlier rules brought on.
    fn be_free_of(&mut self, store: Store) {
        self.condition.cancel(|due| due == Due::Want(store) || due == Due::Relief(store));
        let wasted = std::mem::take(&mut self.condition.wasted[store as usize]);
        if self.regain(u8::MAX, |lost| lost.cause == store.cause() && lost.cure == store.cure()) || wasted > 0 {
            self.note(|me| format!("{me} is over the {}, which these rules do without.", store.want()));
        }
    }

    pub(crate) fn go_without(&mut self, store: Store) {
        let Some(need) = store.need(&self.rules.survival) else { return };
        self.roll_fatigue(store.cause(), &format_args!("No {store}"));
        let points = self.points(&format_args!("{} damage", store.want()), &need.damage);
        self.condition.wasted[store as usize] += points;
        self.note(|me| format!("{me} loses {} to {}: {}.", worked(points, &need.damage), store.want(), me.health()));
        self.heed_stores();
    }

    pub(crate) fn be_relieved(&mut self, store: Store) {
        let Some(Need { relief, .. }) = store.need(&self.rules.survival) else { return };
        if self.regain(relief.classes.unwrap_or(u8::MAX), |lost| lost.cure == store.cure()) {
            self.note(|me| format!("{me} is over some of the {}. Now {}.", store.want(), me.class()));
        }
        if self.condition.wasted[store as usize] > 0 {
            let rolled = self.points(&format_args!("recovery from {}", store.want()), &relief.points);
            let wasted = &mut self.condition.wasted[store as usize];
            let points = rolled.min(*wasted);
            *wasted -= points;
            self.note(|me| format!("With {store}, {me} regains {}: {}.", worked(points, &relief.points), me.health()));
        }
        self.heed_stores();
    }

    pub(crate) fn heed_wakefulness(&mut self) {
        match &self.rules.survival.sleep {
            Some(rule) if self.routine.sleep == Sleep::Denied => {
                self.condition.keep(true, self.after(rule.every), Due::Wakeful)
            }
            Some(_) => {}
            None => drop(self.condition.cancel(|due| matches!(due, Due::Wakeful | Due::Wake))),
        }
    }

    /// Any sleep ends the count of hours awake, the remainder of a march and a stint in armour.
    pub(crate) fn sleep(&mut self) {
        self.condition.cancel(|due| due == Due::Wakeful);
        self.condition.stride.empty();
        self.doff(true, true);
    }

    pub(crate) fn stay_awake(&mut self) {
        if !matches!(self.routine.sleep, Sleep::Denied | Sleep::Awake) {
            return;
        }
        let Some(rules) = &self.rules.survival.sleep else { return };
        if self.roll_fatigue(Cause::Sleep, &"No sleep") || !self.figure().fatigue().1.down {
            self.condition.schedule(self.after(rules.every), Due::Wakeful);
        } else {
            self.condition.schedule(self.after(rules.overcome_for), Due::Wake);
            self.tell(|me| format!("{me} can stay awake no longer, and falls asleep."));
        }
    }

    pub(crate) fn wake(&mut self) {
        self.note(|me| format!("{me} wakes."));
        self.heed_wakefulness();
    }

    pub(crate) fn heed_exposure(&mut self) {
        let next = self.exposure().map(|exposure| self.after(exposure.every));
        self.condition.keep(next.is_some(), next.unwrap_or_default(), Due::Exposure);
        // Worse weather doesn't wait out the longer interval of the milder.
        if let Some(next) = next {
            self.condition
                .retime(|timer| timer.at = if timer.due == Due::Exposure { timer.at.min(next) } else { timer.at });
        }
    }

    pub(crate) fn suffer_exposure(&mut self) {
        let Some(exposure) = self.exposure() else { return };
        if !self.roll_fatigue(Cause::Exposure, &"Exposure") || exposure.regardless {
            self.suffer(&"exposure", &exposure.damage);
        }
        self.heed_exposure();
    }
}
