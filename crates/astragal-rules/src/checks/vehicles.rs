//! What a driver's roll does to the vehicle, and to those aboard.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Check, Task};
use crate::amount::Distance;
use crate::calendar::{NEVER, Span};
use crate::characters::{AttributeName, SkillName};
use crate::clock::Due;
use crate::effects::{Effect, Target};
use crate::formula::{Formula, ratio, scope};
use crate::hazards::fall::Tumble;
use crate::{Actor, Cue, Name, Note, Outcome, Status, Troupe};

scope!(OfMovement, personal: false, "movement");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Vehicles {
    /// The attribute that is a vehicle's movement.
    pub attribute: AttributeName,
    /// The movement of a vehicle that has no sheet.
    pub usual: i32,
    /// The metres of a fall from a vehicle that overturns.
    pub fall: Formula<OfMovement>,
    /// The skills whose best is rolled to leap clear of a vehicle that overturns.
    pub leap: Vec<SkillName>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Handling {
    /// The word for the vehicle's state.
    pub called: Name,
    /// What becomes of the vehicle's `movement`.
    pub movement: Formula<OfMovement>,
    /// How long that lasts, unless the driver rolls again sooner; until it is cured, if left out.
    pub lasts: Option<Span>,
    /// In a dangerous manoeuvre the vehicle overturns, and is called this.
    pub overturned: Option<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Driving {
    /// Of a vehicle that has no sheet.
    pub movement: Option<i32>,
    /// At speed, or in a risky manoeuvre.
    pub dangerous: bool,
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Puts a driver's result on the vehicle; how far those aboard fall, if it overturns.
    ///
    /// For a vehicle that has no sheet, the driver's bears the word.
    pub(super) fn handle_vehicle(&mut self, task: &Task, level: Name, is_vehicle: bool) -> Option<Distance> {
        let rules = self.rules;
        let (vehicles, results) = (rules.checks.vehicles.as_ref()?, &rules.particulars(task.of)?.results);
        for passing in results.rows().filter_map(|it| it.vehicle.as_ref()).filter(|it| it.lasts.is_some()) {
            self.condition.cancel(|due| matches!(due, Due::Expire(effect) if effect.label == passing.called));
        }
        let handling = results.get(level)?.vehicle.as_ref()?;
        let overturned = handling.overturned.filter(|_| task.driving.dangerous);
        let (label, attribute) = (overturned.unwrap_or(handling.called), vehicles.attribute.0);
        self.condition.cancel(|due| matches!(due, Due::Expire(effect) if effect.label == label));

        let unwritten = task.driving.movement.unwrap_or(vehicles.usual);
        let was = if is_vehicle { self.figure().attribute(attribute).max(0) } else { unwritten };
        let is = handling.movement.given(&[ratio(was)]).max(0);
        self.tell(|_| format!("The vehicle's {attribute} goes from {was} to {is}."));
        let (target, amount) = if is_vehicle { (Target::Score(attribute), is - was) } else { (Target::Nothing, 0) };
        self.come_under(Effect { label, target, amount }, handling.lasts.map_or(NEVER, |span| self.after(span)));
        overturned.map(|_| Distance { millimetres: i64::from(vehicles.fall.given(&[ratio(was)]).max(0)) * 1000 })
    }

    pub(super) fn leap_clear(&mut self, height: Distance) {
        let skills = self.rules.checks.vehicles.iter().flat_map(|it| &it.leap).map(|skill| skill.0);
        let me = self.figure();
        let usable = skills.filter(|skill| me.status() == Status::Up && !me.has_yet_to_learn(*skill));
        if let Some((chance, skill)) = usable.map(|skill| (me.skill(skill), skill)).max() {
            let (throw, level) = self.grade(skill, &format_args!("{skill} to leap clear"), chance);
            self.tell(|me| format!("{me}, {skill} {chance} to leap clear: {throw}: {level}."));
            self.practise(skill);
            self.learn_from(skill, level);
            if self.rules.checks.levels[level].succeeds {
                return;
            }
        }
        let tumble = Tumble { height, soft: false, stake: false, horizontal: false, skill: None, location: None };
        self.take(&Cue::Fall(tumble));
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(super) fn drive(&mut self, Check { task, luck }: &Check, has_vehicle: bool) -> Outcome {
        let driver = self.parts.len() - 1;
        if let Some(unable) = self.with(driver, |actor| actor.unfit_for(task)) {
            return unable;
        }
        let (level, chance) = self.with(driver, |actor| actor.try_task(task, *luck));
        let Some(chance) = chance else { return level.as_str() };
        self.with(driver, |actor| actor.conclude(task, chance, level));
        let bearer = if has_vehicle { 0 } else { driver };
        if let Some(height) = self.with(bearer, |actor| actor.handle_vehicle(task, level, has_vehicle)) {
            for part in std::iter::once(driver).chain(usize::from(has_vehicle)..driver) {
                self.with(part, |actor| actor.leap_clear(height));
            }
        }
        level.as_str()
    }
}
