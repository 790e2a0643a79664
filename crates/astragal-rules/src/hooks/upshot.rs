//! What a hook can do to someone.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::OfEvent;
use crate::calendar::{LONGEST, NEVER, Span};
use crate::clock::Due;
use crate::condition::Mark;
use crate::effects::{Effect, Target};
use crate::fatigue::{Cause, Cure};
use crate::formula::Formula;
use crate::hazards::disease::Contagion;
use crate::name::unknown;
use crate::table::row_name;
use crate::{Actor, Cue, Name, Note, Rules, Table};

row_name!(DiseaseName, "@hazards.disease.kinds");

/// The most that one hook can change a score by at once.
const MOST_CHANGE: i32 = 10_000;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Upshot {
    /// Words for the log, which follow the character's name.
    pub says: Option<String>,
    /// Levels of fatigue that are added, or if negative, taken away.
    pub fatigue: Option<Formula<OfEvent>>,
    /// What takes added levels away again; as for any other cause, if left out.
    pub cured_by: Option<Cure>,
    /// Hit points that come back to the worst wound, or if negative, general damage.
    pub hp: Option<Formula<OfEvent>>,
    /// Lasting changes to characteristics and skills, and points of attributes such as magic points given or taken.
    pub change: Table<Formula<OfEvent>>,
    /// A disease that the character is exposed to.
    pub disease: Option<DiseaseName>,
    /// Something that holds for a time.
    pub condition: Option<Passing>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Passing {
    /// The condition's name on the sheet, or else the hook's; it replaces any of the same name.
    pub called: Option<Name>,
    /// How long the condition lasts; until it is cured, if left out.
    pub lasts: Option<Span>,
    /// What the time that the condition lasts is multiplied by.
    pub times: Option<Formula<OfEvent>>,
    /// Added to every skill while the condition lasts.
    pub skills: Option<Formula<OfEvent>>,
    /// Added to particular characteristics, attributes and skills.
    pub scores: Table<Formula<OfEvent>>,
    /// Added to armour while the condition lasts.
    pub protection: Option<Formula<OfEvent>>,
    /// The character cannot act while the condition lasts.
    pub helpless: bool,
}

impl Upshot {
    pub(super) fn formulas(&self) -> impl Iterator<Item = &Formula<OfEvent>> {
        let passing = self
            .condition
            .iter()
            .flat_map(|it| [&it.times, &it.skills, &it.protection].into_iter().flatten().chain(it.scores.rows()));
        self.fatigue.iter().chain(&self.hp).chain(self.change.rows()).chain(passing)
    }

    pub(super) fn flaw(&self, rules: &Rules) -> Option<String> {
        let characters = &rules.characters;
        let scores =
            characters.characteristics.names().chain(characters.attributes.names()).chain(characters.skills.names());
        let mut named = self.change.names().chain(self.condition.iter().flat_map(|it| it.scores.names()));
        let stray = named.find(|name| scores.clone().all(|score| score != *name))?;
        Some(format!(
            "is astray: {}",
            unknown(
                "characteristic, attribute or skill",
                stray.as_str(),
                &scores.map(Name::as_str).collect::<Vec<_>>()
            )
        ))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(super) fn bring_about(&mut self, hook: Name, upshot: &Upshot, given: [i32; 2]) {
        // Every figure is worked out for them as they were before any of it.
        let (setting, before) = (self.setting, self.condition.clone());
        let me = crate::Figure { setting: &setting, condition: &before };
        let reckon = |formula: &Formula<OfEvent>| me.reckon(formula, given).clamp(-MOST_CHANGE, MOST_CHANGE);

        upshot.says.iter().for_each(|says| self.tell(|me| format!("{hook}: {me} {says}.")));
        if let Some(levels) = upshot.fatigue.as_ref().map(reckon) {
            let cure = upshot.cured_by.unwrap_or(self.rules.fatigue.cures.of(Cause::Other));
            let gained = (0..levels).take_while(|_| self.lose_class(Cause::Other, cure)).count() > 0;
            if gained || self.regain((-levels).clamp(0, u8::MAX.into()) as u8, |_| true) {
                self.note(|me| format!("{hook}: {me} is now {}.", me.class()));
            }
        }
        match (upshot.hp.as_ref().map_or(0, reckon), me.worst_wound(None)) {
            (points @ ..=-1, _) => self.suffer(&hook, &Dice::constant((-points).into())),
            (points @ 1.., Some(wound)) => {
                let healed = self.mend(wound.site, points);
                self.note(|me| format!("{hook}: {me} heals {healed}: {}.", me.health()));
            }
            _ => {}
        }
        upshot.change.iter().for_each(|(score, by)| self.change_score(hook, score, reckon(by)));
        if let Some(disease) = upshot.disease {
            self.heed(&Cue::Infect(Contagion { disease: disease.0, vicious: 0, degree: None, potency: None }));
        }
        if let Some(passing) = &upshot.condition {
            self.impose(passing.called.unwrap_or(hook), passing, reckon);
        }
    }

    fn change_score(&mut self, hook: Name, score: Name, by: i32) {
        let is_points = self.rules.characters.attributes.get(score).is_some();
        if is_points {
            let spent = (self.condition.mark(Mark::Spent(score)) - by).min(self.figure().attribute(score));
            self.condition.set_mark(Mark::Spent(score), spent.max(0));
        } else {
            let mark = if by > 0 { Mark::Gained(score) } else { Mark::Lost(score) };
            let points = if by > 0 { by } else { self.figure().score(score).clamp(0, -by) };
            self.condition.set_mark(mark, (self.condition.mark(mark) + points).min(MOST_CHANGE));
        }
        self.tell(|me| {
            format!("{hook}: {me}'s {score} {by:+}, now {}.", if is_points { me.left(score) } else { me.score(score) })
        });
    }

    fn impose(&mut self, label: Name, passing: &Passing, reckon: impl Fn(&Formula<OfEvent>) -> i32) {
        let times = passing.times.as_ref().map_or(1, &reckon);
        let span = passing.lasts.map(|span| span.0.saturating_mul(times.into()).min(LONGEST * self.rules.units.year));
        if span.is_some_and(|span| span <= 0) {
            return;
        }
        let broad = [(Target::Skills, &passing.skills), (Target::Protection, &passing.protection)];
        let broad = broad.into_iter().filter_map(|(target, by)| Some((target, by.as_ref()?)));
        let sized = broad.chain(passing.scores.iter().map(|(score, by)| (Target::Score(score), by)));
        let mut parts: Vec<_> = sized.map(|(target, by)| (target, reckon(by))).collect();
        if passing.helpless || parts.is_empty() {
            parts.push((if passing.helpless { Target::Helpless } else { Target::Nothing }, 0));
        }
        self.condition.cancel(|due| matches!(due, Due::Expire(effect) if effect.label == label));
        for (target, amount) in parts {
            self.come_under(Effect { label, target, amount }, span.map_or(NEVER, |span| self.now + span));
        }
    }
}
