//! What the players may hear of the journal: no secret, no figure of a foe's, and no name of a poison or a disease.

use std::collections::HashSet;

use astragal_rules::{Name, Rules};

use super::EntryView;
use crate::action::Action;
use crate::journal::{Entry, Event};
use crate::world::World;

/// Actions that only the game master knows of.
const BACKSTAGE: [&str; 10] =
    ["add", "creation", "set", "remove", "rules", "roll", "remind", "forget", "track", "fix-weather"];

/// Where a name stands in a text as a word of its own.
fn places<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let apart = |next: Option<char>| !next.is_some_and(char::is_alphanumeric);
    let all = text.match_indices(name).map(|(at, _)| at);
    all.filter(move |at| apart(text[..*at].chars().next_back()) && apart(text[at + name.len()..].chars().next()))
}

pub(super) fn mentions(text: &str, name: &str) -> bool {
    places(text, name).next().is_some()
}

/// The same words, with each poison and disease called by its kind.
pub fn undiagnosed(text: &str, rules: &Rules) -> String {
    let poisons = rules.hazards.poison.kinds.names().map(|name| (name.as_str(), "poison"));
    let mut kinds: Vec<_> =
        poisons.chain(rules.hazards.disease.kinds.names().map(|it| (it.as_str(), "illness"))).collect();
    // One name may be part of another.
    kinds.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    kinds.into_iter().fold(text.to_owned(), |text, (name, kind)| masked(text, name, kind))
}

/// The same words, without the name of any effect that was laid in secret.
pub(super) fn hushed(text: String, world: &World) -> String {
    world.hushed.iter().fold(text, |text, label| masked(text, label.as_str(), "something unseen"))
}

/// A name is spelt as it is written, or opens a sentence; "shakes off" is no diagnosis.
fn masked(mut text: String, name: &str, mask: &str) -> String {
    let opening = text.get(..name.len()).filter(|start| start.eq_ignore_ascii_case(name)).map(str::to_owned);
    for spelling in opening.as_deref().into_iter().chain([name]) {
        let found: Vec<_> = places(&text, spelling).collect();
        found.into_iter().rev().for_each(|at| text.replace_range(at..at + name.len(), mask));
    }
    text
}

/// "Bandit 2 parries with the spear (45): 01: critical." is heard as "Bandit 2 parries with the spear: critical."
fn without_figures(text: &str, names: &[&str]) -> Option<String> {
    let (mut bare, mut depth) = (String::new(), 0_u32);
    for c in text.trim_end_matches('.').chars() {
        depth += u32::from(c == '(');
        bare.extend((depth == 0).then_some(c));
        depth = depth.saturating_sub(u32::from(c == ')'));
    }
    let names: Vec<_> = names.iter().filter(|name| mentions(&bare, name)).collect();
    let has_figure = |clause: &str| {
        names.iter().fold(clause.to_owned(), |rest, name| rest.replace(**name, "")).contains(char::is_numeric)
    };
    let mut clauses = bare.split(": ").flat_map(|part| part.split("; ")).map(str::trim);
    let first = clauses.next().filter(|first| !has_figure(first))?;
    let heard = std::iter::once(first).chain(clauses.filter(|it| !has_figure(it))).collect::<Vec<_>>().join(": ");
    names.iter().any(|name| heard.contains(**name)).then(|| heard.replace("  ", " ").replace(" ,", ",") + ".")
}

/// Settles what the players hear of each event. That is done as it is played, since a foe or a disease may have left
/// the campaign by the time that anyone reads it.
pub(crate) fn veil(events: &mut [Event], action: &Action, world: &World, rules: &Rules) {
    if matches!(action, Action::Add { .. } | Action::Creation(_)) {
        return;
    }
    veil_foes(events, action, world);
    for event in events.iter_mut().filter(|event| !event.secret) {
        let said = event.heard.as_ref().unwrap_or(&event.text);
        // Nobody knows how long what ails them will last.
        let timeless = said.split_once(", until ").filter(|_| event.who.is_some()).map(|(what, _)| format!("{what}."));
        let heard = hushed(undiagnosed(timeless.as_ref().unwrap_or(said), rules), world);
        event.heard = Some(heard).filter(|heard| *heard != event.text);
    }
}

fn veil_foes(events: &mut [Event], action: &Action, world: &World) {
    let foes = || world.members.values().filter(|member| member.sheet.npc);
    if foes().next().is_none() {
        return;
    }
    let stem = |name: &'static str| {
        name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |it| it.0)
    };
    let stems: HashSet<_> = foes().map(|foe| stem(foe.sheet.name.as_str())).collect();
    let (all, unseen): (HashSet<Name>, HashSet<Name>) = (
        foes().map(|foe| foe.sheet.name).collect(),
        foes().filter(|foe| foe.waiting.is_some()).map(|foe| foe.sheet.name).collect(),
    );
    let mut names: Vec<_> = world.names().map(|(name, _)| name).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let is_open = matches!(action, Action::Fight(_) | Action::Reinforce(_) | Action::Attack(_) | Action::Act(_));
    // Where a foe has a part in any other action, even a line that names nobody may tell of them.
    let asked = if is_open { String::new() } else { serde_json::json!(action).to_string() };
    let is_named = |name: &Name| mentions(&asked, serde_json::json!(name).to_string().trim_matches('"'));
    let (has_a_foe, is_hidden) = (all.iter().any(is_named), unseen.iter().any(is_named));
    for event in events.iter_mut().filter(|event| !event.secret) {
        let is_ours = event.who.is_some_and(|who| !all.contains(&who));
        if has_a_foe || (event.who.is_some() && !is_ours) || stems.iter().any(|stem| mentions(&event.text, stem)) {
            let is_seen = (is_ours && !is_hidden) || (is_open && !event.who.is_some_and(|who| unseen.contains(&who)));
            event.heard = Some(is_seen.then(|| without_figures(&event.text, &names)).flatten().unwrap_or_default());
        }
    }
}

impl EntryView {
    /// An entry with only the events that the players hear, in the words that they hear, if there are any.
    pub fn heard(mut entry: Entry, rules: &Rules) -> Option<Self> {
        if BACKSTAGE.iter().any(|action| entry.action.get(action).is_some()) {
            return None;
        }
        entry.events.retain_mut(|event| {
            event.text = undiagnosed(event.heard.as_ref().unwrap_or(&event.text), rules);
            !event.secret && !event.text.is_empty()
        });
        (!entry.events.is_empty()).then(|| Self::new(entry, rules))
    }
}
