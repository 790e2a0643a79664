//! What is particular to each skill: what opposes it, and what follows from each level.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::vehicles::Handling;
use super::{AtChance, Checks, Task};
use crate::burden::Feat;
use crate::calendar::Span;
use crate::characters::SkillName;
use crate::clock::Due;
use crate::effects::{Effect, Target};
use crate::formula::{Formula, ratio};
use crate::rules::{Flaw, stray};
use crate::{Actor, Name, Note, Rules, Table};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Particulars {
    /// What the other side rolls in an opposed roll, if not the same skill.
    pub opposed_by: Option<SkillName>,
    /// What so much of the skill amounts to with no roll needed, from the least up.
    #[serde(default)]
    pub fluency: Vec<Fluency>,
    /// How far the skill takes someone under their load, which a check of it tells.
    #[serde(default)]
    pub feats: Table<Feat>,
    /// What follows from each level of success with the skill.
    #[serde(default)]
    pub results: Table<Sequel>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fluency {
    /// The least skill that is so fluent.
    pub from: i32,
    /// What someone so fluent can do, in words that follow their name.
    pub says: Name,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Sequel {
    /// What the log says of the result, in words that follow the character's name.
    pub says: Option<Name>,
    /// A bonus or a penalty that the result leaves on other skills.
    pub sways: Option<Sway>,
    /// What the result does to the vehicle that is being driven.
    pub vehicle: Option<Handling>,
}

/// A bonus or a penalty that a roll leaves on other skills.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Sway {
    /// The name of the bonus or penalty on the sheet.
    pub called: Name,
    /// The skills that it is added to.
    pub skills: Vec<SkillName>,
    /// What is added, by the `chance` that was rolled against.
    pub adds: Formula<AtChance>,
    /// How long the bonus or penalty lasts.
    pub lasts: Span,
    /// The next roll of a skill uses up its bonus or penalty.
    #[serde(default)]
    pub once: bool,
}

impl Particulars {
    pub fn sways(&self) -> impl Iterator<Item = &Sway> {
        self.results.rows().filter_map(|sequel| sequel.sways.as_ref())
    }

    pub fn drives(&self) -> bool {
        self.results.rows().any(|sequel| sequel.vehicle.is_some())
    }

    pub(super) fn flaw(&self, skill: Name, checks: &Checks) -> Option<Flaw> {
        let path = format!("checks.skills.{skill}.results");
        let lacks_rule = self.drives() && checks.vehicles.is_none();
        stray(&path, &self.results, &checks.levels)
            .or_else(|| lacks_rule.then(|| (path, "moves a vehicle, which needs checks.vehicles".into())))
    }
}

impl Rules {
    pub fn particulars(&self, skill: Name) -> Option<&Particulars> {
        self.checks.skills.get(self.listing(skill)?.0)
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Draws all that follows from a task, for someone with nobody else aboard. It has a chance if it was rolled for.
    pub(super) fn conclude_alone(&mut self, task: &Task, chance: Option<i32>, level: Name) {
        for feat in self.setting.rules.particulars(task.of).iter().flat_map(|it| it.feats.rows()) {
            self.note(|me| me.feat(feat));
        }
        let Some(chance) = chance else { return };
        self.conclude(task, chance, level);
        if let Some(height) = self.handle_vehicle(task, level, false) {
            self.leap_clear(height);
        }
    }

    /// Draws what follows from a roll for the one who made it.
    pub(super) fn conclude(&mut self, task: &Task, chance: i32, level: Name) {
        if task.times.is_some() {
            return;
        }
        let (rules, skill) = (self.rules, task.of);
        let particulars = rules.particulars(skill);
        let passions = rules.checks.passions.as_ref().filter(|passions| passions.include(skill));
        let results = particulars.map(|it| &it.results).or(passions.map(|it| &it.results));
        let sequel = results.and_then(|results| results.get(level));

        self.use_up_sways(skill);
        if let Some(says) = sequel.and_then(|sequel| sequel.says) {
            self.tell(|me| format!("{me} {says}."));
        }
        if let Some(sway) = sequel.and_then(|sequel| sequel.sways.as_ref()) {
            self.sway(sway, chance, task.penalty);
        }
        if let Some(band) =
            particulars.and_then(|it| it.fluency.iter().rfind(|it| self.figure().learnt(skill) >= it.from))
        {
            self.tell(|me| format!("Whatever the roll, {me} {}.", band.says));
        }
        self.practise(skill);
        if !task.casual {
            self.learn_from(skill, level);
        }
    }

    fn use_up_sways(&mut self, skill: Name) {
        let sways = self.rules.checks.skills.rows().flat_map(Particulars::sways);
        for sway in sways.filter(|sway| sway.once) {
            let is_it = |effect: Effect| effect.label == sway.called && effect.target == Target::Score(skill);
            self.condition.cancel(|due| matches!(due, Due::Expire(effect) if is_it(effect)));
        }
    }

    /// A second of the same kind takes the place of the first.
    fn sway(&mut self, sway: &Sway, chance: i32, penalty: Option<i32>) {
        let usual = sway.adds.given(&[ratio(chance)]);
        let amount = penalty.filter(|_| usual < 0).map_or(usual, |penalty| -penalty);
        self.condition.cancel(|due| matches!(due, Due::Expire(effect) if effect.label == sway.called));
        for skill in &sway.skills {
            if amount != 0 && !self.figure().has_yet_to_learn(skill.0) {
                let effect = Effect { label: sway.called, target: Target::Score(skill.0), amount };
                self.come_under(effect, self.after(sway.lasts));
            }
        }
    }
}
