//! House rules that hang something on an event: a roll, a wound, a rest or the passing of time.
//!
//! Nothing that a hook does sets off another, so they cannot loop.

mod flaws;
mod upshot;

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use self::upshot::Upshot;
use crate::calendar::Span;
use crate::characters::SkillName;
use crate::checks::{LevelName, Throw};
use crate::clock::Due;
use crate::condition::Mark;
use crate::formula::{Formula, ratio, scope};
use crate::wounds::{PartName, Site};
use crate::{Actor, Figure, Name, Note, Table};

scope!(OfFace, personal: false, "face", "tens", "units");
scope!(OfEvent, personal: true, "fatigue", "hp", "max_hp", "damage", "roll");

/// Some of the hooks, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sprung(u32);

const MOST_HOOKS: usize = u32::BITS as usize;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Hooks(Table<Hook>);

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Hook {
    /// What sets the hook off.
    pub on: Event,
    /// For a roll: what must be true of the d100 as it fell, such as `tens == units`.
    pub face: Option<Formula<OfFace>>,
    /// For a roll: the levels of success that count; any, if left out.
    #[serde(default)]
    pub levels: Vec<LevelName>,
    /// For a roll: the skills that count; any d100, if left out.
    #[serde(default)]
    pub skills: Vec<Name>,
    /// For a wound: the parts of the body that count; any, if left out.
    #[serde(default)]
    pub parts: Vec<PartName>,
    /// For rest or time: how much of it must pass while `when` holds.
    pub every: Option<Span>,
    /// What must be true of the character for the hook to run.
    pub when: Option<Formula<OfEvent>>,
    /// Dice, whose total the hook's test and upshots call `roll`.
    pub roll: Option<Dice>,
    /// The chance of a d100 test, or with `skill`, what is added to that.
    pub test: Option<Formula<OfEvent>>,
    /// The skill that is tested.
    pub skill: Option<SkillName>,
    /// What happens in any case.
    pub then: Option<Upshot>,
    /// What happens if the test is made.
    pub made: Option<Upshot>,
    /// What happens if the test is missed.
    pub missed: Option<Upshot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// A d100 that the character rolls.
    Roll,
    /// A blow, a fall or a burn that does damage.
    Wound,
    /// Time spent at anything restful.
    Rest,
    /// Time spent at anything.
    Time,
}

/// The rolls that set off one hook.
#[derive(Debug)]
pub(crate) struct Spring {
    /// A bit for each face.
    faces: u128,
    levels: Vec<LevelName>,
}

impl Sprung {
    pub(crate) fn by(springs: &[Spring], face: i64, level: Name) -> Self {
        let fits =
            |it: &Spring| it.faces >> face & 1 == 1 && (it.levels.is_empty() || it.levels.contains(&LevelName(level)));
        Self(springs.iter().enumerate().fold(0, |bits, (at, spring)| bits | u32::from(fits(spring)) << at))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Hook {
    fn is_tested(&self) -> bool {
        self.test.is_some() || self.skill.is_some()
    }
}

impl Hooks {
    /// One for each hook; or where none is on a roll, none.
    pub(crate) fn springs(&self) -> Vec<Spring> {
        let spring = |hook: &Hook| {
            let holds = |face: i32| {
                hook.face.as_ref().is_none_or(|it| it.given(&[face, face / 10 % 10, face % 10].map(ratio)) != 0)
            };
            let faces =
                (1..=100).filter(|face| hook.on == Event::Roll && holds(*face)).fold(0, |bits, face| bits | 1 << face);
            Spring { faces, levels: hook.levels.clone() }
        };
        let any = self.0.rows().any(|hook| hook.on == Event::Roll);
        self.0.rows().filter(|_| any).take(MOST_HOOKS).map(spring).collect()
    }
}

impl Figure<'_> {
    /// The value of one of a hook's formulas, for an event of so much damage and a roll.
    fn reckon(self, formula: &Formula<OfEvent>, [damage, roll]: [i32; 2]) -> i32 {
        formula.of(self, &[self.classes_lost() as i32, self.hp(), self.max_hp(), damage, roll].map(ratio))
    }

    fn is_subject_to(self, hook: &Hook, damage: i32) -> bool {
        !self.condition.dead && hook.when.as_ref().is_none_or(|when| self.reckon(when, [damage, 0]) != 0)
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// They have rolled a d100. What it sets off waits until the rule that called for it is done.
    #[inline]
    pub(crate) fn heed_roll(&mut self, throw: Throw, skill: Option<Name>) {
        if !throw.sprung.is_empty() {
            self.spring(throw.sprung, skill);
        }
    }

    pub(crate) fn spring(&mut self, Sprung(bits): Sprung, skill: Option<Name>) {
        let rules = self.setting.rules;
        let names = || {
            skill
                .into_iter()
                .flat_map(|skill| [Some(skill), rules.listing(skill).map(|(general, _)| general)])
                .flatten()
        };
        for (_, (name, hook)) in rules.hooks.0.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1) {
            if hook.skills.is_empty() || names().any(|name| hook.skills.iter().any(|it| it.is(name.as_str()))) {
                self.condition.add_mark(Mark::Sprung(name), 1);
            }
        }
    }

    pub(crate) fn heed_wound_hooks(&mut self, site: Site, damage: i32) {
        let part = if let Site::At(location) = site { Some(self.body()[location].part) } else { None };
        for (name, hook) in self.setting.rules.hooks.0.iter().filter(|(_, hook)| hook.on == Event::Wound && damage > 0)
        {
            if hook.parts.is_empty() || part.is_some_and(|part| hook.parts.contains(&part)) {
                self.run_hook(name, hook, damage);
            }
        }
    }

    /// Runs what their rolls have set off, and starts or stops the count for each hook that waits on time.
    pub(crate) fn heed_hooks(&mut self) {
        let hooks = &self.setting.rules.hooks.0;
        for (name, hook) in hooks.iter() {
            for _ in 0..self.condition.mark(Mark::Sprung(name)) {
                self.run_hook(name, hook, 0);
            }
            self.condition.set_mark(Mark::Sprung(name), 0);
        }
        for (name, hook, every) in hooks.iter().filter_map(|(name, hook)| Some((name, hook, hook.every?))) {
            let counts =
                (hook.on == Event::Time || self.routine.activity.restful) && self.figure().is_subject_to(hook, 0);
            self.condition.keep(counts, self.after(every), Due::Hook(name));
        }
    }

    /// A hook's time has come.
    pub(crate) fn meet_hook(&mut self, name: Name) {
        self.setting.rules.hooks.0.get(name).into_iter().for_each(|hook| self.run_hook(name, hook, 0));
    }

    fn run_hook(&mut self, name: Name, hook: &Hook, damage: i32) {
        if !self.figure().is_subject_to(hook, damage) {
            return;
        }
        let is_sprung = |(mark, _): &(Mark, i32)| matches!(mark, Mark::Sprung(_));
        let waiting: Vec<_> = self.condition.marks.iter().copied().filter(is_sprung).collect();
        let rolled =
            hook.roll.as_ref().map(|dice| (crate::amount::bounded(self.chance.roll(self.ask(&name), dice)), dice));
        let given = [damage, rolled.map_or(0, |(total, _)| total)];
        if let Some((total, dice)) = rolled {
            self.note(|me| format!("{name}: {me} rolls {total} on {dice}."));
        }
        hook.then.iter().for_each(|upshot| self.bring_about(name, upshot, given));
        if hook.is_tested() {
            let me = self.figure();
            let chance = hook.skill.map_or(0, |skill| me.skill(skill.0))
                + hook.test.as_ref().map_or(0, |test| me.reckon(test, given));
            let roll = self.attempt(&name, chance);
            let skill = hook.skill.map(|skill| format!("{} ", skill.0));
            self.note(|me| format!("{name}: {me}, {}{chance}%: {roll}.", skill.unwrap_or_default()));
            if roll.made { &hook.made } else { &hook.missed }
                .iter()
                .for_each(|upshot| self.bring_about(name, upshot, given));
        }
        // Its own rolls set nothing off.
        self.condition.marks.retain(|mark| !is_sprung(mark));
        waiting.into_iter().for_each(|(mark, times)| self.condition.set_mark(mark, times));
    }
}
