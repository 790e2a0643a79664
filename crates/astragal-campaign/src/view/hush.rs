//! What a secret action leaves behind, which the players are not shown for as long as it lasts.

use std::collections::{BTreeMap, BTreeSet};

use astragal_rules::clock::Due;
use astragal_rules::condition::Mark;
use astragal_rules::growth::Trace;
use astragal_rules::{Condition, Name, Rules};

use crate::world::{Id, World};

/// An effect is hushed with its bearer's number, since someone else may have its like openly.
const UPON: &str = " upon #";
/// How the one effect begins whose name has a foe's in it.
const POSSESSED: &str = "possessed by ";

/// All that would be hushed, had a secret action brought it about: effects, experience checks, and foes in a fight.
pub fn hushable(world: &World, conditions: &BTreeMap<Id, Condition>) -> BTreeSet<Name> {
    let effects = conditions.iter().flat_map(|(id, condition)| {
        condition.timers.iter().filter_map(move |timer| match timer.due {
            Due::Expire(effect) => Some(Name::new(&format!("{}{UPON}{id}", effect.label))),
            _ => None,
        })
    });
    let ticks = conditions.iter().flat_map(|(id, condition)| {
        condition.marks.iter().filter_map(|(mark, _)| match *mark {
            Mark::Growth(Trace::Ticked(score)) => Some(tick(*id, score)),
            _ => None,
        })
    });
    effects.chain(ticks).chain(world.fighters().filter(|name| world.is_foe(*name))).collect()
}

/// What someone's experience check is hushed as.
fn tick(id: Id, score: Name) -> Name {
    Name::new(&format!("check of {id} in {score}"))
}

/// Whether a name stands in a text as a word of its own.
pub(super) fn mentions(text: &str, name: &str) -> bool {
    let apart = |next: Option<char>| !next.is_some_and(char::is_alphanumeric);
    let mut places = text.match_indices(name).map(|(at, _)| at);
    places.any(|at| apart(text[..at].chars().next_back()) && apart(text[at + name.len()..].chars().next()))
}

impl World {
    pub(super) fn fighters(&self) -> impl Iterator<Item = Name> {
        self.fight.iter().flat_map(|fight| fight.sides.iter().flatten()).map(|id| self.name(*id))
    }

    pub(super) fn is_foe(&self, name: Name) -> bool {
        self.members.values().any(|member| member.sheet.name == name && member.sheet.npc)
    }

    /// Whether someone's experience check was earned in secret.
    pub fn hides_check(&self, id: Id, score: Name) -> bool {
        self.hushed.contains(&tick(id, score))
    }

    /// Whether that is a foe who has crept into a fight, and has not been noticed yet.
    pub(super) fn is_lurking(&self, name: &str) -> bool {
        self.hushed.iter().any(|foe| foe.as_str() == name && self.is_foe(*foe))
    }

    /// Whether there are foes among some fighters, and the party has noticed none of them.
    pub(super) fn is_ambush(&self, fighters: impl Iterator<Item = Name>) -> bool {
        let mut foes = fighters.filter(|name| self.is_foe(*name)).peekable();
        foes.peek().is_some() && foes.all(|foe| self.is_lurking(foe.as_str()))
    }

    fn secrets(&self) -> impl Iterator<Item = &'static str> {
        self.hushed.iter().map(|it| it.as_str().rsplit_once(UPON).map_or(it.as_str(), |(label, _)| label))
    }

    /// Whether some words, such as what a roll is for, name a foe or anything that has a mask.
    pub fn has_a_secret_in(&self, text: &str, rules: &Rules) -> bool {
        let foes = self.members.values().filter(|member| member.sheet.npc).map(|member| member.sheet.name);
        let ills = rules.hazards.poison.kinds.names().chain(rules.hazards.disease.kinds.names());
        foes.chain(ills).map(Name::as_str).chain(self.secrets()).any(|name| mentions(text, name))
    }

    /// What the players call something whose name they don't know: a poison, a disease, or what was laid in secret.
    pub(super) fn mask(&self, name: &str, rules: &Rules) -> Option<&'static str> {
        let is = |other: Name| other.as_str() == name;
        let masks = [
            (rules.hazards.poison.kinds.names().any(is), "poison"),
            (rules.hazards.disease.kinds.names().any(is), "illness"),
            (self.secrets().any(|secret| secret == name), "something unseen"),
            (name.starts_with(POSSESSED), "possessed by something"),
        ];
        masks.into_iter().find_map(|(applies, mask)| applies.then_some(mask))
    }
}
