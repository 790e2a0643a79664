//! `rules use`: a change of rules as an entry of the journal.

use std::sync::Arc;

use astragal_dice::chance::Entered;
use astragal_rules::load::Layer;
use astragal_rules::name::{counted, find, listed};
use astragal_rules::{DONE, Note, Result, Rules, ensure, fault};
use clap::Args;
use serde_json::Value;

use super::Difference;
use crate::action::Action;
use crate::journal::{Entry, Event};
use crate::plan::Step;
use crate::play::{Hitch, play};
use crate::view::SheetView;
use crate::world::State;

/// The most changed values that are spelt out.
const LISTED: usize = 8;
/// Parts of a sheet whose changes show in its other parts.
const TOLD_ELSEWHERE: [&str; 3] = ["fatigue_by_cause", "wounds", "purse"];

/// Some layers, and the rules that they make.
#[derive(Clone)]
pub(crate) struct Edition {
    pub layers: Vec<Layer>,
    pub rules: Arc<Rules>,
}

#[derive(Clone, Debug, Args)]
pub struct Use {
    /// Files, chapters or packs to lay over the rules; a whole pack starts afresh, and a file in use is read again
    #[arg(required_unless_present = "without")]
    layers: Option<String>,
    /// Take a layer away
    #[arg(long, value_name = "LAYER", value_delimiter = ',')]
    without: Vec<String>,
    /// What a name on a sheet becomes, where the new rules lack it; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = rename)]
    pub(crate) rename: Vec<(String, String)>,
}

pub(crate) fn rename(typed: &str) -> Result<(String, String)> {
    let (old, new) = typed.split_once('=').ok_or_else(|| fault!("write it as OLD=NEW"))?;
    Ok((old.trim().to_owned(), new.trim().to_owned()))
}

/// A layer's name, however its path was typed.
fn spelling(layer: &(impl ToString + ?Sized)) -> String {
    layer.to_string().replace('\\', "/").trim_start_matches("./").to_owned()
}

/// `under` with more layers on it. A whole pack hides all that is under it, and a file that is there keeps its place
/// unless a chapter lies over it.
pub(crate) fn laid_over(under: &[Layer], more: Vec<Layer>) -> Vec<Layer> {
    more.into_iter().fold(under.to_vec(), |mut layers, layer| {
        match layers.iter().position(|old| spelling(old) == spelling(&layer)) {
            Some(at) if layers[at..].iter().all(|it| !it.files().is_empty()) => layers[at] = layer,
            _ if layer.is_core() => layers = vec![layer],
            there => {
                there.map(|at| layers.remove(at));
                layers.push(layer);
            }
        }
        layers
    })
}

impl Use {
    /// The layers that it would leave in place of those `under` it.
    pub(crate) fn layers(&self, under: &[Layer], read: impl Fn(&str) -> Result<Vec<Layer>>) -> Result<Vec<Layer>> {
        let (mut layers, names) = (under.to_vec(), under.iter().map(spelling).collect::<Vec<_>>());
        for typed in &self.without {
            let name = find("layer in use", &spelling(typed), names.iter().map(|name| (name.as_str(), name)))?;
            layers.retain(|layer| spelling(layer) != *name);
        }
        let layers = laid_over(&layers, self.layers.as_deref().map_or(Ok(Vec::new()), read)?);
        ensure!(!layers.is_empty(), "that would leave no rules; name a pack to use instead");
        Ok(layers)
    }
}

impl Edition {
    /// Plays a step as journal entry `number`, whether it is a change of rules or an action under them.
    pub fn play(&mut self, step: &Step, number: i64, dice: Entered, state: &mut State) -> Result<Entry, Hitch> {
        let Action::Rules { layers, renames } = &step.action else {
            return play(step, number, dice, state, &self.rules);
        };
        let (text, at) = (self.recount(layers, renames, state)?, state.world.now);
        let events = text.into_iter().map(|text| Event::new(at, None, Note::news(text))).collect();
        let rolls = dice.finish().map_err(Hitch::Dice)?;
        Ok(Entry { events, rolls, ..step.entry(number, at, &step.action, DONE.into()) })
    }

    fn recount(&mut self, layers: &[Layer], renames: &[(String, String)], state: &mut State) -> Result<Vec<String>> {
        let sheets = |state: &State, rules: &Rules| -> Vec<_> {
            state.world.members.keys().map(|id| serde_json::json!(SheetView::new(*id, state, rules))).collect()
        };
        let (before, differences) = (sheets(state, &self.rules), Difference::between(&self.layers, layers, None)?);
        let slips = super::slips(&self.layers, layers)?;
        let converted = self.change(layers.to_vec(), renames, state)?;

        let changed = counted(differences.len() as i64, "value");
        let mut text = vec![format!("The rules are now {}, with {changed} changed.", Layer::names(layers))];
        text.extend(differences.iter().filter(|_| differences.len() <= LISTED).map(|it| format!("  {it}")));
        text.extend(slips.into_iter().chain(converted));
        let changed = before.iter().zip(sheets(state, &self.rules)).map(|(was, is)| changes(was, &is));
        let changed: Vec<_> = state.world.names().zip(changed).filter(|(_, changes)| !changes.is_empty()).collect();
        for alike in changed.chunk_by(|a, b| a.1 == b.1) {
            text.push(format!("{}:", listed(alike.iter().map(|((name, _), _)| name))));
            text.extend(alike[0].1.iter().map(|change| format!("  {change}")));
        }
        text.extend((changed.is_empty() && !before.is_empty()).then(|| "No figure on any sheet changes.".to_owned()));
        Ok(text)
    }
}

/// What differs between two sheets as JSON: "max hp 12 → 14", "locations: chest 2/5 → 3/6, head 4/4 → 5/5".
fn changes(was: &Value, is: &Value) -> Vec<String> {
    let (old, new) = (was.as_object().into_iter().flatten(), is.as_object().into_iter().flatten());
    let keys = old.chain(new.filter(|(key, _)| was.get(key).is_none())).map(|(key, _)| key);
    // What is told in words need not be told in figures too.
    let keys =
        keys.filter(|key| !TOLD_ELSEWHERE.contains(&key.as_str()) && was.get(format!("{key}_in_words")).is_none());
    let change = |key: &String| {
        let (label, was, is) = (key.trim_end_matches("_in_words").replace('_', " "), &was[key], &is[key]);
        let (old, new) = (words(was), words(is));
        match was.is_object() && is.is_object() && share(was).is_none() {
            _ if old == new => None,
            true if new != "none" => Some(format!("{label}: {}", changes(was, is).join(", "))),
            true => Some(format!("{label}: none now")),
            false => Some(format!("{label} {old} → {new}")),
        }
    };
    keys.filter_map(change).collect()
}

/// "2/5", for what is left of a location or an attribute.
fn share(value: &Value) -> Option<String> {
    let pair = |left, most| Some(format!("{}/{}", value.get(left)?, value.get(most)?));
    let armour = value.get("armour").filter(|it| **it != 0).map(|it| format!(" (armour {})", words(it)));
    let state = value.get("state").map(|it| format!(" ({})", words(it)));
    Some(pair("now", "most").or(pair("hp", "max_hp"))? + &armour.unwrap_or_default() + &state.unwrap_or_default())
}

fn words(value: &Value) -> String {
    let joined = |parts: Vec<String>, gap| if parts.is_empty() { "none".to_owned() } else { parts.join(gap) };
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::Array(items) => joined(items.iter().map(words).collect(), ", "),
        Value::Object(rows) => share(value).unwrap_or_else(|| {
            let told = rows.iter().filter(|(_, it)| !it.is_null() && **it != false);
            joined(
                told.map(|(key, it)| if key == "name" { words(it) } else { format!("{key} {}", words(it)) }).collect(),
                " ",
            )
        }),
    }
}
