//! An entry in words: in full for the log, and for a long skip, as one summary for each character.

use std::collections::HashMap;

use astragal_rules::calendar::{DAY, Time};
use astragal_rules::name::counted;
use astragal_rules::wounds::Kept;
use astragal_rules::{Rules, Status, Table};
use serde::Serialize;

use super::SheetView;
use crate::journal::{Entry, Event, Heard};
use crate::world::State;

/// The most events that are told in full after a day or more, and after less.
const AFTER_DAYS: usize = 16;
const AFTER_HOURS: usize = 60;
/// The most times that one thing, such as bleeding, is told of someone outside a fight.
const REPEATS: usize = 10;

/// An entry of the journal, with every event in words.
#[derive(Clone, Debug, Serialize)]
pub struct EntryView {
    #[serde(flatten)]
    pub entry: Entry,
    pub date: String,
    pub text: Vec<String>,
}

impl EntryView {
    pub fn new(entry: Entry, rules: &Rules) -> Self {
        Self::ending(entry, None, rules)
    }

    /// An entry with only the events that the players hear, in the words that they hear, if there are any.
    pub fn heard(mut entry: Entry, rules: &Rules) -> Option<Self> {
        entry.events.retain_mut(|event| {
            if let Some(Heard::Only(words)) = &event.heard {
                event.text.clone_from(words);
            }
            event.heard.is_some()
        });
        let ended = entry.events.last()?.at;
        Some(Self::ending(entry, Some(ended), rules))
    }

    fn ending(entry: Entry, ended: Option<Time>, rules: &Rules) -> Self {
        let text = entry.events.iter().map(|event| stamped(event, &entry, ended, rules)).collect();
        Self { date: rules.calendar.dated(entry.at), text, entry }
    }
}

fn is_fight(entry: &Entry) -> bool {
    ["fight", "attack", "act"].iter().any(|action| entry.action.get(action).is_some())
}

/// Whether some routine line comes over and over, with only the figures after its colon changing.
fn drones(entry: &Entry) -> bool {
    let mut counts = HashMap::new();
    entry.events.iter().filter(|event| event.routine).any(|event| {
        let count = counts.entry(event.text.split(':').next()).or_insert(0);
        *count += 1;
        *count > REPEATS
    })
}

/// An event with its time, unless that goes without saying: at the start or end of an entry, or round by round.
fn stamped(event: &Event, entry: &Entry, ended: Option<Time>, rules: &Rules) -> String {
    match is_fight(entry) || event.at == entry.at || (event.who.is_none() && Some(event.at) == ended) {
        true => event.text.clone(),
        false => format!("[{}] {}", rules.calendar.brief(event.at, entry.at), event.text),
    }
}

/// What to tell the table of an action that has just been played.
pub fn recount(entry: &Entry, before: &State, after: &State, rules: &Rules) -> Vec<String> {
    let (began, ended) = (entry.at, after.world.now);
    let tell = |event: &Event| stamped(event, entry, Some(ended), rules);
    let skipped = entry.action.get("date").is_none() && ended > began;
    let is_long = skipped && ended - began >= DAY;
    let most = if is_long { AFTER_DAYS } else { AFTER_HOURS };
    let too_many = skipped && (entry.events.len() > most || (!is_fight(entry) && drones(entry)));
    if !is_long && !too_many {
        return entry.events.iter().map(tell).collect();
    }

    let is_body = |event: &Event| event.at < ended || event.who.is_some() || event.routine;
    let closing = entry.events.iter().rposition(is_body).map_or(0, |last| last + 1);
    let (body, closing) = entry.events.split_at(closing);
    let mut room = match too_many {
        // What follows from a blow makes no sense without the blow, so a fight is told by how it left everyone.
        true if is_fight(entry) => 0,
        true => AFTER_DAYS,
        false => usize::MAX,
    };
    let worth_telling = |event: &&Event| {
        let fits = !(too_many && event.routine) && (room > 0 || event.who.is_none());
        room = room.saturating_sub(fits.into());
        fits
    };
    let mut text: Vec<_> = body.iter().filter(worth_telling).map(tell).collect();
    let untold = body.len() - text.len();
    for (id, member) in &after.world.members {
        let [was, is] = [before, after].map(|state| SheetView::new(*id, state, rules));
        if (is_long && before.world.members[id].in_party()) || was != is {
            let rolls = entry.rolls.iter().filter(|roll| roll.who == member.sheet.name.as_str()).count();
            text.push(summary(&was, &is, rolls, rules));
        }
    }
    text.extend(closing.iter().map(tell));
    text.extend((untold > 0).then(|| format!("`log {}` has {}.", entry.number, counted(untold as i64, "more line"))));
    text
}

/// "Orsa: hit points 12 → 7 of 12; Weary (+6): 2 from thirst; water 4 → 0 (9 rolls)."
fn summary(was: &SheetView, is: &SheetView, rolls: usize, rules: &Rules) -> String {
    fn moved<T: Copy + Default + PartialEq + std::fmt::Display>(was: &Table<T>, is: &Table<T>) -> Vec<String> {
        let change = |(name, old): (_, &T)| {
            let new = is.get(name).copied().unwrap_or_default();
            (new != *old).then(|| format!("{name} {old} → {new}"))
        };
        was.iter().filter_map(change).collect()
    }

    let mut parts = Vec::new();
    if is.status != Status::Up || was.status != is.status {
        parts.push(is.status_in_words());
    }
    if was.hp != is.hp {
        parts.push(format!("hit points {} → {} of {}", was.hp, is.hp, is.max_hp));
    } else if rules.wounds.kept != Kept::Locations || is.hp < is.max_hp {
        parts.push(format!("hit points {} of {}", is.hp, is.max_hp));
    } else if is.status != Status::Dead && is.hurts().next().is_none() {
        // Where wounds go to locations alone, a full total says nothing of them.
        parts.push("unwounded".to_owned());
    }
    parts.extend(is.hurts());
    parts.extend((is.status != Status::Dead).then(|| is.fatigue_in_words.clone()));
    parts.extend(is.age.filter(|_| is.age != was.age).map(|age| format!("aged {age}")));
    parts.extend(
        [moved(&was.characteristics, &is.characteristics), moved(&was.learnt, &is.learnt), moved(&was.gear, &is.gear)]
            .concat(),
    );
    let purse = |sheet: &SheetView| rules.economy.told(sheet.money);
    parts.extend((was.money != is.money).then(|| format!("money {} → {}", purse(was), purse(is))));
    parts.extend(is.conditions.iter().filter(|condition| !condition.ends_with(" lost")).cloned());
    let rolls = if rolls > 0 { format!(" ({})", counted(rolls as i64, "roll")) } else { String::new() };
    format!("{}: {}{rolls}.", is.name, parts.join("; "))
}
