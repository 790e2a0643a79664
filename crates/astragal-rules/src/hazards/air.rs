//! Drowning, smoke, gas and choking.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::characters::ScoreName;
use crate::checks::Multiple;
use crate::clock::Due;
use crate::effects::Target;
use crate::fatigue::Cause;
use crate::formula::{Formula, ratio, scope};
use crate::name::counted;
use crate::{Actor, Figure, Name, Note, Table};

scope!(InRound, personal: true, "round");
scope!(OfLungs, personal: false, "skill", "surprised", "exerting");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Asphyxiation {
    /// The roll to hold one's breath in each `round`, until one is missed and the damage starts.
    pub hold: Option<Multiple<InRound>>,
    /// The round from which holding on gets no harder, and at which someone caught without a breath begins.
    #[serde(default)]
    pub hardest_round: u8,
    /// The roll for someone surprised to have taken a breath.
    pub luck: Option<Multiple>,
    /// Breath that lasts a time and then costs fatigue, in place of `hold`, `hardest_round` and `luck`.
    pub lungs: Option<Lungs>,
    /// What someone can be without air in, such as water or smoke.
    pub media: Table<Medium>,
}

/// Breath that lasts for a time, after which each round costs fatigue.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Lungs {
    /// The score that sets how long breath lasts, and is rolled each round after.
    pub skill: ScoreName,
    /// The seconds that breath lasts; `surprised` and `exerting` are 1 or 0.
    pub seconds: Formula<OfLungs>,
    /// The classes of fatigue lost each round without breath, by the level that the roll comes to.
    pub classes: Table<Dice>,
    /// The damage each round, once there is no class left to lose and they are still alive.
    pub spent: Dice,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Medium {
    /// The damage each round once breath fails; left out for a gas that does its POT.
    pub damage: Option<Dice>,
    /// The damage comes with each missed roll, in place of every round after the first miss.
    #[serde(default)]
    pub each_miss: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Airless {
    pub medium: Name,
    pub damage: Dice,
    pub surprised: bool,
    /// They were caught hard at work, as anyone in a fight is.
    pub exerting: bool,
}

fn is_breathless(due: Due) -> bool {
    matches!(due, Due::Breath { .. } | Due::Suffocate)
}

impl Figure<'_> {
    pub(crate) fn is_engulfed(self) -> bool {
        self.effects().any(|(effect, _)| effect.target == Target::Engulfed)
    }

    /// If they have no air, whether they were surprised by that, and whether hard at work.
    pub(crate) fn lacks_air(self) -> Option<(bool, bool)> {
        let engulfed = || (self.rules.hazards.air.lungs.is_some() && self.is_engulfed()).then_some((true, true));
        self.routine.airless.as_ref().map(|it| (it.surprised, it.exerting)).or_else(engulfed)
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn heed_air(&mut self) {
        let Some((surprised, exerting)) = self.figure().lacks_air() else {
            if self.condition.cancel(is_breathless) {
                self.note(|me| format!("{me} has air again."));
            }
            return;
        };
        if self.condition.awaits(is_breathless) {
            return;
        }
        let rules = &self.rules.hazards.air;
        if let Some(lungs) = &rules.lungs {
            let exerting = exerting || (surprised && self.routine.activity.exerts);
            let given = [ratio(self.figure().score(lungs.skill.0)), ratio(surprised), ratio(exerting)];
            let (seconds, round) = (i64::from(lungs.seconds.given(&given).max(0)), self.rules.units.round);
            self.note(|me| format!("{me} has breath for {}.", counted(seconds, "second")));
            return self.condition.schedule(self.next_round() + seconds / round * round, Due::Suffocate);
        }
        let mut round = 1;
        if let Some(luck) = rules.luck.as_ref().filter(|_| surprised || exerting) {
            let target = self.figure().multiple(luck, &[]);
            let roll = self.attempt(&"a breath in time", target.chance());
            self.note(|me| format!("{me}, to have taken a breath ({target}): {roll}."));
            round = if roll.made { round } else { rules.hardest_round };
        }
        self.condition.schedule(self.next_round(), Due::Breath { round });
    }

    pub(crate) fn hold_breath(&mut self, round: u8) {
        let rules = &self.rules.hazards.air;
        let Some((airless, hold)) = self.routine.airless.as_ref().zip(rules.hold.as_ref()) else { return };
        let target = self.figure().multiple(hold, &[ratio(round)]);
        let roll = self.attempt(&"holding breath", target.chance());
        self.note(|me| format!("{me}, holding breath ({target}): {roll}."));
        let each_miss = rules.media[airless.medium].each_miss;
        let next = Due::Breath { round: round.saturating_add(1).min(rules.hardest_round) };
        self.condition.schedule(self.next_round(), if roll.made || each_miss { next } else { Due::Suffocate });
        if each_miss && !roll.made {
            self.suffer(&airless.medium, &airless.damage);
        }
    }

    pub(crate) fn suffocate(&mut self) {
        if self.figure().lacks_air().is_some() {
            self.condition.schedule(self.next_round(), Due::Suffocate);
            self.gasp();
            if let Some(airless) = self.routine.airless.as_ref().filter(|it| it.damage.max() > 0) {
                self.suffer(&airless.medium, &airless.damage);
            }
        }
    }

    /// A round with no breath left, where that is paid for in fatigue.
    pub(super) fn gasp(&mut self) {
        let Some(lungs) = &self.rules.hazards.air.lungs else { return };
        let (skill, percent) = (lungs.skill.0, self.figure().score(lungs.skill.0));
        let (throw, level) = self.grade(skill, &format_args!("{skill} without air"), percent);
        self.note(|me| format!("{me}, {skill} {percent} without air: {throw}: {level}."));
        let classes = super::at_level(&lungs.classes, level, self.rules);
        let classes = classes.map_or(0, |(_, dice)| self.points(&"fatigue from lack of air", dice));
        if classes > 0 && self.figure().classes_lost() + 1 >= self.rules.fatigue.levels.len() {
            return self.suffer(&"lack of air", &lungs.spent);
        }
        self.weaken(Cause::Air, classes, &"lack of air");
    }
}
