//! Experience: the checks and rolls that play earns, and the end of an evening, when they bear fruit.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Due, Trace};
use crate::amount::{MOST, bounded};
use crate::calendar::{Span, Time};
use crate::characters::{AttributeName, CharacteristicName, SkillName};
use crate::checks::LevelName;
use crate::clock;
use crate::condition::Mark;
use crate::formula::{Formula, ratio, scope};
use crate::name::counted;
use crate::table::row_name;
use crate::{Actor, DONE, Figure, Name, Note, Outcome, REFUSED, Rules};

scope!(OfTrial, personal: true, "roll", "score", "modifier");

row_name!(MightName, "@characters.characteristics|characters.attributes");

/// A d100 to see whether a score improves.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Trial {
    /// Whether a `roll` of d100 improves a `score`; `modifier` is that of the skill's category.
    pub succeeds: Formula<OfTrial>,
    /// What the score gains when the experience roll succeeds.
    pub gain: Dice,
    /// The gain that a player may take in place of the dice.
    pub flat: Option<i32>,
    /// What the score gains when the experience roll fails.
    #[serde(default)]
    pub otherwise: i32,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Earning {
    /// Skills that experience cannot teach.
    pub barred: Vec<SkillName>,
    /// The time that must pass between earning a check and rolling for it.
    pub reflection: Option<Reflection>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Reflection {
    /// Whether a check must be reflected on before it is rolled for.
    pub on: bool,
    /// How long the reflection takes.
    pub takes: Span,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Rolls {
    /// The experience rolls for an evening's play, unless the game master says otherwise.
    pub usual: i32,
    /// The attribute that is added to each award of experience rolls.
    pub modifier: Option<AttributeName>,
    /// What a skill gains for having been fumbled.
    pub fumbles: Option<Fumbles>,
    /// The experience rolls that a passion costs when nothing in play gave rise to it.
    pub new_passion: i32,
    /// The experience rolls that it costs to open a professional skill, besides the time.
    pub new_skill: i32,
}

/// What each skill gains for having been fumbled.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fumbles {
    /// The level that teaches by mistake.
    pub level: LevelName,
    /// What a fumbled skill gains.
    pub gain: i32,
}

/// A characteristic that grows by overcoming another's.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Power {
    /// The characteristic that grows by overcoming others.
    pub characteristic: CharacteristicName,
    /// What is matched on the resistance table to earn a check.
    pub tried_by: Vec<MightName>,
    /// The experience roll for that characteristic.
    pub roll: Trial,
}

fn reflection(score: Name) -> clock::Due {
    clock::Due::Growth(Due::Reflection(score))
}

impl Power {
    pub(crate) fn is_tried_by(&self, score: Name) -> bool {
        self.tried_by.contains(&MightName(score))
    }
}

impl Figure<'_> {
    /// The experience roll for a score, unless experience cannot teach it them.
    fn trial(self, score: Name, rules: &Rules) -> Option<&Trial> {
        let improvement = &rules.improvement;
        if rules.characters.characteristics.get(score).is_some() {
            return improvement.power.as_ref().filter(|it| it.characteristic.0 == score).map(|it| &it.roll);
        }
        let listed = rules.listing(score).map(|(name, _)| SkillName(name));
        let barred = improvement.checks.as_ref().zip(listed).is_some_and(|(it, skill)| it.barred.contains(&skill));
        (!barred && !self.has_yet_to_learn(score) && (improvement.checks.is_some() || improvement.rolls.is_some()))
            .then_some(&improvement.experience)
    }

    /// When they will have reflected on a check for long enough, if they have yet to.
    fn reflects_until(self, score: Name) -> Option<Time> {
        self.condition.timers.iter().find(|timer| timer.due == reflection(score)).map(|timer| timer.at)
    }

    fn learns_from_play(self) -> bool {
        !self.profile.sheet.npc || self.rules.improvement.npcs
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// They have rolled a skill in earnest, and come to this level.
    pub(crate) fn learn_from(&mut self, skill: Name, level: Name) {
        let rules = self.rules;
        if !self.figure().learns_from_play() {
            return;
        }
        if rules.improvement.checks.is_some() && rules.checks.levels.get(level).is_some_and(|level| level.succeeds) {
            self.earn(Trace::Ticked, skill, "earns an experience check");
        }
        if rules.improvement.rolls.iter().flat_map(|it| &it.fumbles).any(|it| it.level.0 == level) {
            self.earn(Trace::Fumbled, skill, "will learn from the mistake");
        }
    }

    /// They have overcome a foe's magic points or will on the resistance table.
    pub(crate) fn learn_from_overcoming(&mut self) {
        if let Some(power) = self.rules.improvement.power.as_ref().filter(|_| self.figure().learns_from_play()) {
            self.earn(Trace::Ticked, power.characteristic.0, "earns an experience check");
        }
    }

    fn earn(&mut self, kind: fn(Name) -> Trace, score: Name, says: &str) {
        if self.figure().trace(kind(score)) == 0 && self.figure().trial(score, self.rules).is_some() {
            self.set_trace(kind(score), 1);
            let rule = self.rules.improvement.checks.as_ref().and_then(|checks| checks.reflection.as_ref());
            if let Some(rule) = rule.filter(|it| it.on && kind(score) == Trace::Ticked(score)) {
                self.condition.keep(true, self.after(rule.takes), reflection(score));
            }
            self.note(|me| format!("{me} {says} in {score}."));
        }
    }

    fn unteachable(&mut self, score: Name) -> Outcome {
        self.decline(REFUSED, |me| {
            format!("Experience cannot teach {me} {score}; name a skill that it can, or try training.")
        })
    }

    pub(super) fn tick(&mut self, score: Name, on: bool) -> Outcome {
        if on && self.figure().trial(score, self.rules).is_none() {
            return self.unteachable(score);
        }
        self.set_trace(Trace::Ticked(score), on.into());
        // The game master's own mark is ready at once.
        self.condition.cancel(|due| due == reflection(score));
        self.tell(|me| format!("{me}'s {score} is {}marked for an experience roll.", if on { "" } else { "not " }));
        DONE
    }

    pub(super) fn award(&mut self, rolls: i32) -> Outcome {
        let had = self.figure().trace(Trace::Rolls);
        let has = (had + rolls).clamp(0, MOST);
        self.set_trace(Trace::Rolls, has);
        self.wear_kit(has - had);
        self.tell(|me| format!("{me} has {} ({:+}).", counted(has, "experience roll"), has - had));
        DONE
    }

    /// The outcome for someone who has too few.
    pub(crate) fn spend_rolls(&mut self, cost: i32) -> Option<Outcome> {
        let has = self.figure().trace(Trace::Rolls);
        if has < cost {
            let rolls = counted(cost, "experience roll");
            return Some(self.decline(REFUSED, |me| format!("{me} needs {rolls}, and has {has}; `award` gives more.")));
        }
        self.set_trace(Trace::Rolls, has - cost.max(0));
        None
    }

    pub(super) fn improve(&mut self, score: Option<Name>, flat: bool) -> Outcome {
        let scores = score.map_or_else(|| self.figure().traced(Trace::Ticked), |score| vec![score]);
        if scores.is_empty() {
            return self
                .decline(REFUSED, |me| format!("{me} has nothing marked for an experience roll; name a skill."));
        }
        let outcomes: Vec<_> = scores.into_iter().map(|score| self.roll_experience(score, flat)).collect();
        if outcomes.contains(&DONE) { DONE } else { REFUSED }
    }

    /// Pays for an experience roll, with a roll in hand where they are awarded or else with a check, and makes it.
    fn roll_experience(&mut self, score: Name, flat: bool) -> Outcome {
        let Some(trial) = self.figure().trial(score, self.rules) else {
            return self.unteachable(score);
        };
        if self.rules.improvement.rolls.is_some() {
            if self.figure().trace(Trace::Raised(score)) > 0 {
                return self
                    .decline(REFUSED, |me| format!("{me} cannot roll for {score} again until play is adjourned."));
            }
            if let Some(refused) = self.spend_rolls(1) {
                return refused;
            }
            self.set_trace(Trace::Raised(score), 1);
        } else if self.figure().trace(Trace::Ticked(score)) == 0 {
            return self.decline(REFUSED, |me| format!("{me} has no experience check in {score}; `tick` gives one."));
        } else if let Some(until) = self.figure().reflects_until(score) {
            return self.decline(REFUSED, |me| {
                let until = me.rules.calendar.brief(until, me.now);
                format!("{me} must reflect on {score} until {until}, and keeps the check; `tick` makes it ready now.")
            });
        } else {
            self.wear_kit(1);
        }
        self.set_trace(Trace::Ticked(score), 0);
        self.learn_from_fumble(score);
        let gain = match (self.face_trial(score, trial), trial.flat.filter(|_| flat)) {
            (false, _) => trial.otherwise,
            (true, Some(flat)) => flat,
            (true, None) => self.roll_gain(score, &trial.gain),
        };
        self.improve_by(score, gain, &"experience");
        DONE
    }

    /// Whether an experience roll succeeds. Nothing is ever added to the die for fatigue.
    pub(super) fn face_trial(&mut self, score: Name, trial: &Trial) -> bool {
        let (me, purpose) =
            (Figure { setting: &self.setting, condition: self.condition }, format_args!("experience ({score})"));
        let category = me.rules.listing(score).and_then(|(_, row)| row.category);
        let (rolled, value) = me.at_ease(|me| {
            let modifier = category.map_or(0, |category| me.rules.characters.categories[category.0].of(me, &[]));
            let value = me.attained(score);
            let succeeds = |roll| trial.succeeds.of(me, &[ratio(roll), ratio(value), ratio(modifier)]) != 0;
            (self.chance.d100(me.ask(&purpose), succeeds), value)
        });
        let word = if rolled.outcome { "made" } else { "missed" };
        self.note(|me| format!("{me}, experience roll for {score} {value}: {:02}, {word}.", rolled.total % 100));
        rolled.outcome
    }

    /// A bad lesson may cost a point, so this can be less than nothing.
    pub(super) fn roll_gain(&mut self, score: Name, dice: &Dice) -> i32 {
        bounded(self.chance.roll(self.setting.ask(&format_args!("gain in {score}")), dice))
    }

    fn learn_from_fumble(&mut self, skill: Name) {
        let fumbles = self.rules.improvement.rolls.as_ref().and_then(|rolls| rolls.fumbles.as_ref());
        if let Some(fumbles) = fumbles.filter(|_| self.figure().trace(Trace::Fumbled(skill)) > 0) {
            self.set_trace(Trace::Fumbled(skill), 0);
            self.improve_by(skill, fumbles.gain, &"having fumbled it");
        }
    }

    pub(super) fn adjourn(&mut self, rolls: Option<i32>, flat: bool) -> Outcome {
        let rules = self.rules;
        if let Some(points) = rules.checks.luck.as_ref().map(|luck| luck.attribute.0)
            && self.condition.mark(Mark::Spent(points)) > 0
        {
            self.condition.set_mark(Mark::Spent(points), 0);
            self.tell(|me| format!("{me} has {} {points} again.", me.left(points)));
        }
        self.condition.marks.retain(|(mark, _)| !matches!(mark, Mark::Growth(Trace::Raised(_))));
        let Some(rolls) = rolls else { return DONE };

        self.figure().traced(Trace::Fumbled).into_iter().for_each(|skill| self.learn_from_fumble(skill));
        if let Some(rule) = rules.improvement.rolls.as_ref().filter(|_| rolls > 0) {
            let modifier = rule.modifier.map_or(0, |name| self.figure().at_ease(|me| me.attribute(name.0)));
            self.award((rolls + modifier).max(0));
        }
        // Marks that there are no rolls left for wait until there are.
        for score in self.figure().traced(Trace::Ticked) {
            if rules.improvement.rolls.is_none() || self.figure().trace(Trace::Rolls) > 0 {
                self.roll_experience(score, flat);
            }
        }
        DONE
    }
}
