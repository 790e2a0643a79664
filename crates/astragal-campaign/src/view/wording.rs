//! Filters on the wording of lines that have no public form.

use astragal_rules::Rules;

use super::hush::{mentions, places};
use crate::world::World;

/// The same words, with each poison and disease called by its kind.
pub(super) fn undiagnosed(text: &str, rules: &Rules) -> String {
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
pub(super) fn without_figures(text: &str, names: &[&str]) -> Option<String> {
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
