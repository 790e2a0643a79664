//! The ways in which a hook can be written so that it would never do what was meant.

use super::{Event, Hook, Hooks, MOST_HOOKS};
use crate::name::unknown;
use crate::rules::Flaw;
use crate::wounds::Kept;
use crate::{Name, Rules};

impl Hooks {
    pub(crate) fn flaw(&self, rules: &Rules) -> Option<Flaw> {
        if self.0.len() > MOST_HOOKS {
            return Some(("hooks".to_owned(), format!("may have at most {MOST_HOOKS} rows")));
        }
        self.0.iter().find_map(|(name, hook)| hook.flaw(rules).map(|(key, flaw)| (format!("hooks.{name}{key}"), flaw)))
    }
}

impl Hook {
    /// The key at fault, if one is, and what is wrong.
    fn flaw(&self, rules: &Rules) -> Option<(&'static str, String)> {
        let upshots = || [&self.then, &self.made, &self.missed].into_iter().flatten();
        let formulas = || self.when.iter().chain(&self.test).chain(upshots().flat_map(|it| it.formulas()));
        let reads = |name| formulas().any(|formula| formula.reads(name));
        let (is_timed, has_verdict) =
            (matches!(self.on, Event::Rest | Event::Time), self.made.is_some() || self.missed.is_some());
        let for_rolls = "is only for on = \"roll\"";
        let faults = [
            (is_timed && self.every.is_none(), "", "needs `every`, to say how much time must pass"),
            (!is_timed && self.every.is_some(), ".every", "is only for on = \"rest\" or \"time\""),
            (self.every.is_some_and(|every| every.0 < rules.units.round), "", "needs an `every` of at least a round"),
            (self.on != Event::Roll && self.face.is_some(), ".face", for_rolls),
            (self.on != Event::Roll && !self.levels.is_empty(), ".levels", for_rolls),
            (self.on != Event::Roll && !self.skills.is_empty(), ".skills", for_rolls),
            (
                self.face.as_ref().is_some_and(|it| it.constant().is_some()),
                ".face",
                "needs a test, such as \"face == 100\"",
            ),
            (self.on != Event::Wound && !self.parts.is_empty(), ".parts", "is only for on = \"wound\""),
            (
                !self.parts.is_empty() && rules.wounds.kept == Kept::Pool,
                ".parts",
                "needs hit locations, which these rules lack",
            ),
            (
                self.when.as_ref().is_some_and(|it| it.reads("roll")),
                ".when",
                "comes before any `roll`; test a d100 with `face`, or a roll with if(roll > 3, 1, 0)",
            ),
            (self.roll.is_none() && reads("roll"), "", "uses `roll`, and has no dice; add some, as in roll = \"1d6\""),
            (
                self.on != Event::Wound && reads("damage"),
                "",
                "uses `damage`, which is only for on = \"wound\"; try max_hp - hp",
            ),
            (
                self.is_tested() && !has_verdict,
                "",
                "makes a test, and needs `made` or `missed` to say what comes of it",
            ),
            (!self.is_tested() && has_verdict, "", "needs `test` or `skill` to go with `made` or `missed`"),
            (!self.is_tested() && self.then.is_none(), "", "does nothing; give it `then`"),
        ];
        None.or_else(|| faults.into_iter().find(|(holds, ..)| *holds).map(|(_, key, flaw)| (key, flaw.to_owned())))
            .or_else(|| self.skills.iter().find_map(|skill| Some((".skills", stray_skill(*skill, rules)?))))
            .or_else(|| upshots().find_map(|it| Some(("", it.flaw(rules)?))))
    }
}

fn stray_skill(skill: Name, rules: &Rules) -> Option<String> {
    let skills = &rules.characters.skills;
    if skills.spelt(skill.as_str()).is_some() || rules.listing(skill).is_some() {
        return None;
    }
    let weapon =
        rules.gear.spelt(skill.as_str()).map(|name| rules.gear.item(name)).filter(|item| item.damage.is_some());
    match weapon.map(|item| item.skill.or(rules.combat.weapon_skill)) {
        // It is wielded with a skill of its own name.
        Some(None) => None,
        Some(Some(class)) => Some(format!("names a weapon; the {skill} is wielded with \"{}\"", class.0)),
        None => Some(format!(
            "is astray: {}",
            unknown("skill", skill.as_str(), &skills.names().map(Name::as_str).collect::<Vec<_>>())
        )),
    }
}
